//! Battles in which a person chooses, and what a search would do in that person's place.

use bevy_ecs::entity::Entity;
use skirmish_engine::control::{self, Start};
use skirmish_engine::{Arena, Choice, Chooser, Event, Plan, Prompt, Sighting, Snapshot};
use skirmish_rules::Scenario;
use skirmish_rules::program::{Id, Strategy, TeamId};

use super::{Mind, Occasion, Search, Thought};
use crate::{Lab, LabError};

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
    fn of(thought: &Thought, prompt: &Prompt) -> Self {
        let (playouts, value) = thought.moves[thought.choice];
        Self { choice: prompt.choices()[thought.choice].clone(), value: (playouts > 0).then_some(value) }
    }
}

/// One battle, in which a person plays some teams and the scenario's players the others.
pub struct Match {
    arena: Arena,
    battle: Entity,
    own: Vec<TeamId>,
    /// It takes the person for a search, which is also what gives hints.
    mind: Mind,
    occasion: Occasion,
}

impl Lab<'_> {
    /// Begins battle 0 of a seed, with a person playing at least one team.
    pub fn begin_match(&self, scenario: &Scenario, own: &[TeamId], seed: u64) -> Result<Match, LabError> {
        let (program, mut players) = (scenario.program(), scenario.program().script.players.clone());
        players.resize(program.script.teams.len(), Strategy::Tactics);
        own.iter().for_each(|team| players[team.index()] = Strategy::Search(Strategy::DEFAULT_PLAYOUTS));
        let players = self.cast(scenario, players)?;
        let mind =
            players.mind(self, scenario)?.ok_or_else(|| LabError::new("nobody plays", "name a team"))?;
        let mut arena = Arena::new(self.extensions, Plan { only: Some(&program.uses), ..Plan::default() })?;
        let battle = arena.add(scenario, &Start { seed, record: true, ..Start::default() });
        players.seat(&mut arena, 0);
        Ok(Match {
            arena,
            battle,
            own: own.into(),
            mind,
            occasion: Occasion { seed, battle: 0, decisions: 0 },
        })
    }

    /// What a search would answer to the prompt of the battle in an arena's first slot, if it has one. That leaves
    /// the battle of no use.
    pub fn suggest(
        &self,
        arena: &mut Arena,
        scenario: &Scenario,
        playouts: u32,
    ) -> Result<Option<Suggestion>, LabError> {
        let Some(decision) = arena.take_over_prompt(0) else { return Ok(None) };
        let (mut choosers, mut copy) = (vec![Chooser::Tactics; decision.team.index()], Snapshot::default());
        choosers.push(Chooser::Driver);
        arena.copy(0, &mut copy);
        let seed = Occasion { seed: 0, battle: 0, decisions: 0 }.thinking_seed();
        let thought = Search::new(self, scenario, &choosers)?.think(&copy, playouts.max(1), seed)?;
        Ok(Some(Suggestion::of(&thought, &arena.prompt(0))))
    }
}

impl Match {
    /// Goes on until the person must choose or the battle is over, handing each event to `sink`. It stops at the
    /// sink's first error, which is the inner one.
    pub fn advance<E>(
        &mut self,
        mut sink: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<Result<Option<Prompt>, E>, LabError> {
        loop {
            let mut events = control::take_events(&mut self.arena.world, self.battle).into_iter();
            if let Err(error) = events.try_for_each(|(_, event)| sink(event)) {
                return Ok(Err(error));
            }
            control::status(&self.arena.world, self.battle)?;
            match self.arena.decision(0) {
                Some(decision) if self.own.contains(&decision.team) => {
                    return Ok(Ok(Some(self.arena.prompt(0))));
                }
                Some(decision) => {
                    self.mind.decide((&mut self.arena, 0), decision, self.occasion, false)?;
                    self.occasion.decisions += 1;
                }
                None if self.arena.is_done(0) => return Ok(Ok(None)),
                None => self.arena.pass(),
            }
        }
    }

    /// Answers the prompt with the choice at this place.
    pub fn choose(&mut self, place: usize) {
        self.arena.decide(0, place);
    }

    /// Answers it with a walk to any square in reach, and says whether it could. Against `best` it cannot, since
    /// that has worked out its replies only to the prompt's choices.
    pub fn walk(&mut self, square: [u32; 2]) -> bool {
        self.mind.players.best.is_none() && self.arena.walk(0, square)
    }

    /// What a search would answer. Asking changes nothing in the battle.
    pub fn hint(&mut self) -> Result<Suggestion, LabError> {
        let Mind { search, copy, .. } = &mut self.mind;
        self.arena.copy(0, copy);
        let search = search.as_mut().expect("the person is taken for a search");
        let thought = search.think(copy, Strategy::DEFAULT_PLAYOUTS, self.occasion.thinking_seed())?;
        Ok(Suggestion::of(&thought, &self.arena.prompt(0)))
    }

    /// Everybody who is in the battle.
    pub fn sightings(&mut self) -> Vec<Sighting> {
        self.arena.sightings(0)
    }
}
