//! Battles in which a person chooses, and what a search would do in that person's place.

use std::sync::Arc;

use bevy_ecs::entity::Entity;
use skirmish_engine::control::{self, Start, Status};
use skirmish_engine::{
    Arena, BattleView, Choice, Decision, Event, Input, Intent, Outcome, Pace, Plan, Policy, SavedBattle,
    Sighting, Snapshot,
};
use skirmish_rules::Scenario;
use skirmish_rules::program::{ChoiceKind, Id, Strategy, TeamId};

use super::decider::{Decider, Occasion};
use super::players::Players;
use super::playout::SearchResult;
use super::search::Search;
use crate::{Lab, LabError};

/// A menu lists every square to walk to only if there are no more than this.
const FEW_SQUARES: usize = 12;

/// The move that a search would make.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// One of the prompt's choices.
    pub choice: Choice,
    /// The share of its playouts that were won, or the mean of the scenario's goal. The only choice has none.
    pub value: Option<f64>,
}

impl Suggestion {
    fn of(result: &SearchResult, choices: &[Choice]) -> Self {
        let (playouts, value) = result.moves[result.choice];
        Self { choice: choices[result.choice].clone(), value: (playouts > 0).then_some(value) }
    }
}

/// What a person is asked.
pub struct Menu {
    /// The name of the character who must choose.
    pub who: Arc<str>,
    /// The choices that are worth a line. Of many walks, that is just the one that the tactics would take.
    pub listed: Vec<Choice>,
    /// The `text` behind each of those.
    pub texts: Vec<Option<String>>,
    /// If a rule has stopped for the answer, what kind of choice it asks, and its name.
    pub topic: Option<(ChoiceKind, Arc<str>)>,
    /// The place among [`Match::choices`] of the move that the tactics would make.
    pub usual: Option<usize>,
}

/// One battle, in which a person plays some teams and the scenario's players the others.
pub struct Match {
    arena: Arena,
    battle: Entity,
    scenario: Scenario,
    own: Vec<TeamId>,
    players: Players,
    /// The other players take the person for a search, which is also what gives hints.
    decider: Decider,
    occasion: Occasion,
    /// The battle at the person's decision, and its legal moves with their names.
    copy: Snapshot,
    moves: Vec<Intent>,
    choices: Vec<Choice>,
}

impl Lab<'_> {
    /// Begins battle 0 of a seed, with a person playing at least one team.
    pub fn begin_match(&self, scenario: &Scenario, own: &[TeamId], seed: u64) -> Result<Match, LabError> {
        let scenario = &self.practised(scenario)?;
        let (program, mut players) = (scenario.program(), scenario.program().script.players.clone());
        players.resize(program.script.teams.len(), Strategy::Tactics);
        own.iter().for_each(|team| players[team.index()] = Strategy::Search(Strategy::DEFAULT_PLAYOUTS));
        self.seat_match(scenario, own, self.cast(scenario, players)?, seed)
    }

    /// A copy of a match, with the same dice. It has yet to [advance](Match::advance) to the person's decision.
    pub fn copy_match(&self, game: &Match) -> Result<Match, LabError> {
        let mut copy =
            self.seat_match(&game.scenario, &game.own, game.players.clone(), game.occasion.seed)?;
        copy.restore(&game.save()?)?;
        copy.occasion = game.occasion;
        Ok(copy)
    }

    fn seat_match(
        &self,
        scenario: &Scenario,
        own: &[TeamId],
        players: Players,
        seed: u64,
    ) -> Result<Match, LabError> {
        let decider =
            players.decider(self, scenario)?.ok_or_else(|| LabError::new("nobody plays", "name a team"))?;
        let mut arena =
            Arena::new(self.extensions, Plan { only: Some(scenario.program()), ..Plan::default() })?;
        let battle = arena.add_empty();
        let (occasion, copy) = (Occasion { seed, battle: 0, decisions: 0 }, Snapshot::default());
        let mut game = Match {
            scenario: scenario.clone(),
            players,
            arena,
            battle,
            own: own.into(),
            decider,
            occasion,
            copy,
            moves: Vec::new(),
            choices: Vec::new(),
        };
        game.restart(seed);
        Ok(game)
    }

    /// What a search would answer to the prompt of the battle in an arena's first slot, if it has one.
    pub fn suggest(
        &self,
        arena: &mut Arena,
        scenario: &Scenario,
        playouts: u32,
    ) -> Result<Option<Suggestion>, LabError> {
        let moves = arena.prompted_moves(0).to_vec();
        let Some(decision) = arena.decision(0).filter(|_| !moves.is_empty()) else { return Ok(None) };
        let result = self.search_among(arena, scenario, decision, &moves, playouts)?;
        Ok(Some(Suggestion::of(&result, &arena.names(0, decision.who, &moves).1)))
    }

    /// The move that a search makes at the decision that the battle in an arena's first slot has stopped at.
    pub fn searched_move(
        &self,
        arena: &mut Arena,
        scenario: &Scenario,
        playouts: u32,
    ) -> Result<Intent, LabError> {
        let decision =
            arena.decision(0).ok_or_else(|| LabError::new("this battle waits for no decision", "run it"))?;
        let moves = arena.moves(0)?;
        Ok(moves[self.search_among(arena, scenario, decision, &moves, playouts)?.choice])
    }

    fn search_among(
        &self,
        arena: &mut Arena,
        scenario: &Scenario,
        decision: Decision,
        moves: &[Intent],
        playouts: u32,
    ) -> Result<SearchResult, LabError> {
        let (mut policies, mut copy) =
            (vec![Policy::Tactics; scenario.program().script.teams.len()], Snapshot::default());
        policies[decision.team.index()] = Policy::Driver;
        arena.copy(0, &mut copy);
        let (extensions, seed) =
            (&self.extensions.pinned(), Occasion { seed: 0, battle: 0, decisions: 0 }.own_seed());
        Search::new(&Lab { extensions, ..*self }, scenario, &policies)?.think(
            &copy,
            moves,
            playouts.max(1),
            seed,
        )
    }
}

impl Match {
    /// Begins again, with battle 0 of a seed.
    pub fn restart(&mut self, seed: u64) {
        let start = Start { seed, record: true, audience: self.own.clone(), ..Start::default() };
        control::start(&mut self.arena.world, self.battle, &self.scenario, &start);
        self.players.seat(&mut self.arena, 0);
        self.occasion = Occasion { seed, battle: 0, decisions: 0 };
    }

    /// The battle as it stands.
    pub fn save(&self) -> Result<SavedBattle, LabError> {
        Ok(skirmish_engine::save(&self.arena.world, self.battle)?)
    }

    /// Goes on from a saved battle of the same scenario.
    pub fn restore(&mut self, saved: &SavedBattle) -> Result<(), LabError> {
        let restored = skirmish_engine::restore(self.arena.world.resource(), &self.scenario, saved).map_err(
            |error| LabError::new(error.to_string(), "restore it in the game that it was saved from"),
        )?;
        restored.put(&mut self.arena.world, self.battle);
        control::set_audience(&mut self.arena.world, self.battle, &self.own);
        self.arena.set_pace(0, Pace::Free);
        self.players.seat(&mut self.arena, 0);
        self.occasion.decisions = 0;
        Ok(())
    }

    /// Goes on until the person must choose or the battle is over, handing each event to `sink`. It stops at the
    /// sink's first error, which is the inner one.
    pub fn advance<E>(
        &mut self,
        mut sink: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<Result<Option<Menu>, E>, LabError> {
        loop {
            let mut events = control::take_events(&mut self.arena.world, self.battle).into_iter();
            if let Err(error) = events.try_for_each(|(_, event)| sink(event)) {
                return Ok(Err(error));
            }
            control::status(&self.arena.world, self.battle)?;
            match self.arena.decision(0) {
                Some(decision) if self.own.contains(&decision.team) => {
                    return Ok(Ok(Some(self.menu(decision)?)));
                }
                Some(decision) => {
                    self.decider.decide((&mut self.arena, 0), decision, self.occasion, false)?;
                    self.occasion.decisions += 1;
                }
                None if self.arena.is_done(0) => return Ok(Ok(None)),
                None => self.arena.pass(),
            }
        }
    }

    fn menu(&mut self, decision: Decision) -> Result<Menu, LabError> {
        self.arena.copy(0, &mut self.copy);
        self.moves = self.arena.moves(0)?;
        let (who, choices) = self.arena.names(0, decision.who, &self.moves);
        let search = self.decider.search.as_mut().expect("the person is taken for a search");
        let usual = search.usual_move(&self.copy, &self.moves, 0);
        let are_few = self.moves.iter().filter(|intent| intent.is_walk()).count() <= FEW_SQUARES;
        let listed = (0..choices.len())
            .filter(|place| are_few || !self.moves[*place].is_walk() || usual == Some(*place));
        let listed =
            indexmap::IndexMap::<_, _>::from_iter(listed.map(|it| (choices[it].clone(), self.moves[it])));
        let (listed, moves): (_, Vec<_>) = listed.into_iter().unzip();
        let program = control::scenario(&self.arena.world, self.battle).map(Scenario::program);
        let choice =
            decision.question.choice().zip(program).map(|(choice, program)| &program.choices[choice]);
        let topic = choice.map(|choice| (choice.kind, choice.name.clone()));
        self.choices = choices;
        Ok(Menu { who, listed, texts: self.arena.texts(0, &moves), topic, usual })
    }

    /// Makes a move, listed or not, and says whether it is a legal one.
    pub fn choose(&mut self, choice: &Choice) -> bool {
        let place = self.choices.iter().position(|legal| legal == choice);
        place.map(|place| self.arena.apply(0, self.moves[place])).is_some()
    }

    /// What a search would answer. Asking changes nothing in the battle.
    pub fn hint(&mut self) -> Result<Suggestion, LabError> {
        let search = self.decider.search.as_mut().expect("the person is taken for a search");
        // The other players have their own chance, of which a hint must give nothing away.
        let seed = !self.occasion.own_seed();
        Ok(Suggestion::of(
            &search.think(&self.copy, &self.moves, Strategy::DEFAULT_PLAYOUTS, seed)?,
            &self.choices,
        ))
    }

    /// Every legal move of the person's decision.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// The `text` behind each of those.
    pub fn texts(&mut self) -> Vec<Option<String>> {
        self.arena.texts(0, &self.moves)
    }

    /// The team whose decision it is.
    pub fn deciding_team(&self) -> Option<TeamId> {
        self.arena.decision(0).map(|decision| decision.team)
    }

    /// What a trained player would be shown of the state at that decision.
    pub fn state_inputs(&mut self) -> Vec<(Input, f32)> {
        self.arena.state_inputs(0)
    }

    /// How the battle has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        if let Ok(Status::Over(outcome)) = control::status(&self.arena.world, self.battle) {
            Some(outcome)
        } else {
            None
        }
    }

    /// The battle's map and tooltips.
    pub fn view(&self) -> Option<BattleView<'_>> {
        skirmish_engine::view(&self.arena.world, self.battle)
    }

    /// Everybody who is in the battle, as the person sees them.
    pub fn sightings(&mut self) -> Vec<Sighting> {
        self.arena.sightings(0, &self.own)
    }
}
