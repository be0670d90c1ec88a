//! What the driver of an arena's battle needs: the decision that it has stopped at, the legal moves, and a way to
//! make one. A driver's moves are opaque, so it needs no change for a new kind of move.

use std::cell::Cell;
use std::sync::Arc;

use skirmish_rules::Diagnostic;
use skirmish_rules::program::{CharacterId, State, TeamId};

use super::{Arena, IS_BATTLE};
use crate::chance::Dice;
use crate::character::{Columns, Queries, Read, Watched};
use crate::combat::{Combat, Enumerated, Hosted, Sampled};
use crate::narrate;
use crate::observe::{Log, Unobserved, Vitals};
use crate::prompt::{Choice, Prompt};
use crate::rules::{consult, decide, interject, moves, observation};
use crate::schedule::ScheduleKind;
use crate::secrets::sees_hand;
use crate::state::{BattleState, Input, Intent, Model, Next, Observation, Policy, Question};
use crate::texts;
use crate::world::control;

/// What a battle waits for its driver to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Who must choose.
    pub who: CharacterId,
    /// The character's team.
    pub team: TeamId,
    /// What the character is asked.
    pub question: Question,
    /// How many rounds have begun, in all fights.
    pub rounds: u64,
}

impl Decision {
    pub(super) fn of(state: &BattleState) -> Option<Self> {
        let crate::state::Decision { who, question, .. } =
            state.agenda.awaited().filter(|_| !state.guard.has_failed())?;
        Some(Self { who, team: state.roster[who].team, question, rounds: state.flow.counters.rounds })
    }
}

/// A character who is in a battle, as a player sees it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Sighting {
    /// The character's name.
    pub name: Arc<str>,
    /// The name of the character's team.
    pub team: Arc<str>,
    /// Whether the character is in reserve.
    pub in_reserve: bool,
    /// The character's square, if it is on a map.
    pub at: Option<[u32; 2]>,
    /// The character's state.
    pub vitals: Vitals,
    /// How many cards it holds that cannot be seen, and so are not among its vitals.
    pub hidden_cards: u32,
    /// The name and the `text` of its class, and of each ability, item, status and visible card that has one.
    pub texts: Vec<(Arc<str>, String)>,
}

/// Evaluates `$work` with a slot's battle as a `$combat` that keeps no log. Searches and practice do so for every
/// decision, so under the fused schedule it reaches the characters by their columns.
macro_rules! ask {
    ($arena:ident[$slot:ident], |$combat:ident| $work:expr) => {
        if $arena.kind == ScheduleKind::Fused {
            let (battles, columns) = $arena.columns.get_mut(&mut $arena.world).expect(IS_BATTLE);
            let battle = battles.get_inner($arena.slots[$slot]).expect(IS_BATTLE);
            let (program, state, characters) =
                (battle.rulebook.scenario.program(), battle.state.into_inner(), Columns::of(columns));
            match battle.dice.into_inner() {
                Dice::Stream(dice) => {
                    let $combat = &mut Combat::<Sampled> { program, state, characters, dice, observer: None };
                    $work
                }
                Dice::Tape(dice) => {
                    let (characters, observer) = (Watched(characters, &Cell::default()), Unobserved);
                    let $combat = &mut Combat::<Enumerated> { program, state, characters, dice, observer };
                    $work
                }
            }
        } else {
            $arena.with_combat($slot, |$combat| $work)
        }
    };
}

impl Arena {
    /// Gives each team in a slot its policy, whatever is restored there. A decision that waits is asked afresh.
    /// A team's model is that of the player that the scenario has for it.
    pub fn set_policies(&mut self, slot: usize, policies: &[Policy]) {
        let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
        policies.clone_into(&mut battle.state.policies);
        let program = battle.rulebook.scenario.program();
        for (team, _) in program.script.teams.ids().zip(policies).filter(|(_, it)| **it != Policy::Tactics) {
            if !battle.state.has_seat(team)
                && let Some(source) = program.assigned_player(team).and_then(|it| it.model.downcast_ref())
            {
                battle.state.seat(program, team, source);
            }
        }
        if *battle.next == Next::Decision {
            battle.state.agenda.ask_again();
            *battle.next = battle.state.next();
        }
    }

    /// The decision that the battle in a slot has stopped at, if any.
    pub fn decision(&self, slot: usize) -> Option<Decision> {
        Decision::of(self.world.get(self.slots[slot])?)
    }

    /// The legal moves of that decision, or the fault of a rule that was asked about them.
    pub fn moves(&mut self, slot: usize) -> Result<Vec<Intent>, Box<Diagnostic>> {
        ask!(self[slot], |combat| {
            let moves = combat.state.agenda.awaited().map(|decision| moves::legal(combat, decision));
            combat.state.guard.fault.clone().map_or(Ok(moves.unwrap_or_default()), Err)
        })
    }

    /// The moves of the prompt, if the decision is a player's.
    pub fn prompted_moves(&self, slot: usize) -> &[Intent] {
        &self.world.get::<Prompt>(self.slots[slot]).expect(IS_BATTLE).intents
    }

    /// Answers the decision with one of its moves, which the next pass makes.
    pub fn apply(&mut self, slot: usize, intent: Intent) {
        let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
        battle.state.agenda.answer(intent);
        *battle.next = battle.state.next();
    }

    /// Makes a move of the prompt, and runs the battle until all reactions to it are done. An action takes no turn, and
    /// tactics answer the choices on the way.
    pub fn try_out(&mut self, slot: usize, intent: Intent) -> Result<(), Box<Diagnostic>> {
        let (battle, mut first) = (self.slots[slot], Some(intent));
        loop {
            self.with_combat(slot, |combat| match (combat.state.agenda.awaited(), first.take()) {
                (Some(decision), intent) if decision.question.choice().is_some() => {
                    let intent = intent.unwrap_or_else(|| decide::by_tactics(combat, decision));
                    combat.state.agenda.answer(intent);
                    decide::settle_top(combat, decide::Systems::Done);
                }
                (Some(decision), Some(intent)) if decision.question != Question::Replacement => {
                    combat.state.agenda.ask_again();
                    interject::act(combat, decision.who, intent);
                }
                _ => {}
            });
            control::steer(&mut (&mut self.world).into(), battle, |state| state.is_resting = true);
            self.settle(battle);
            control::take_events(&mut self.world, battle);
            if self.decision(slot).is_none() {
                return control::status(&self.world, battle).map(drop);
            }
        }
    }

    /// The place among a decision's `moves` of the one that the character's own tactics would make. They may draw on
    /// the slot's dice.
    pub fn move_of_tactics(&mut self, slot: usize, moves: &[Intent]) -> Option<usize> {
        ask!(self[slot], |combat| {
            let decision = combat.state.agenda.awaited()?;
            let made = decide::by_tactics(combat, decision);
            moves::place_of(combat, decision, moves, made)
        })
    }

    /// The place among a decision's `moves` of the move that the team's own model would make, if it has a model.
    pub fn usual_move(&mut self, slot: usize, moves: &[Intent]) -> Option<usize> {
        ask!(self[slot], |combat| {
            let decision = combat.state.agenda.awaited()?;
            let made = decide::by_tactics(combat, decision);
            let by_model = consult::by_seated_model(combat, decision, (moves, made));
            by_model.or_else(|| moves::place_of(combat, decision, moves, made))
        })
    }

    /// The place among a decision's `moves` of the one that a model makes. `seen` is room for what it is shown.
    pub fn move_of_model(
        &mut self,
        slot: usize,
        moves: &[Intent],
        model: &mut dyn Model,
        seen: &mut Observation,
    ) -> Option<usize> {
        ask!(self[slot], |combat| {
            let decision = combat.state.agenda.awaited()?;
            let usual = decide::by_tactics(combat, decision);
            Some(consult::by_model(combat, decision, (moves, usual), model, seen))
        })
    }

    /// What a model would be shown of the state at a decision, without the moves. It draws no dice.
    pub fn state_inputs(&mut self, slot: usize) -> Vec<(Input, f32)> {
        let mut seen = Observation::default();
        ask!(self[slot], |combat| {
            if let Some(decision) = combat.state.agenda.awaited() {
                let battle = (combat.program, &*combat.state, &combat.characters);
                observation::observe(battle, decision, (&[], 0), &mut seen);
            }
        });
        seen.inputs
    }

    /// Has each later turn in a slot get dice of its own, which follow from those that the slot has now. Playouts that
    /// start with the same dice then keep having the same luck, however many their moves use up.
    pub fn start_playout(&mut self, slot: usize) {
        let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
        battle.state.turn_seed = Some(battle.dice.state()[3]);
    }

    /// A character's name, and those of some of its moves.
    pub fn names(&mut self, slot: usize, who: CharacterId, moves: &[Intent]) -> (Arc<str>, Vec<Choice>) {
        self.with_combat(slot, |combat| {
            (combat.name(who), moves.iter().map(|intent| Choice::of(combat, who, *intent)).collect())
        })
    }

    /// The `text` behind each of some moves of the decision that a slot's battle has stopped at.
    pub fn texts(&mut self, slot: usize, moves: &[Intent]) -> Vec<Option<String>> {
        self.with_combat(slot, |combat| {
            let decision = combat.state.agenda.awaited();
            moves.iter().map(|intent| texts::of_move(combat, decision?, *intent)).collect()
        })
    }

    /// The characters who have joined a slot's battle, in the order listed. A hand shows if any of `teams` sees it.
    pub fn sightings(&mut self, slot: usize, teams: &[TeamId]) -> Vec<Sighting> {
        self.with_combat(slot, |combat| {
            let (program, roster) = (combat.program, &combat.state.roster);
            let present = Vec::from_iter(roster.ids().filter(|who| roster[*who].is_present()));
            let sighting = |who| {
                let roster = &combat.state.roster;
                let mut vitals = narrate::vitals(&program.rules, &combat.characters, who);
                let sees =
                    |team: &TeamId| sees_hand(program, roster, *team, who, combat.characters.abilities(who));
                let hidden = vitals.hand.take_if(|_| !teams.iter().any(sees));
                Sighting {
                    name: combat.name(who),
                    team: program.script.teams[roster[who].team].clone(),
                    in_reserve: roster[who].is(State::Reserve),
                    at: combat.locate(who).map(|(_, square)| square.xy()),
                    vitals,
                    hidden_cards: hidden.as_ref().map_or(0, |hand| hand.values().sum()),
                    texts: texts::of_character(combat, who, hidden.is_none()),
                }
            };
            present.into_iter().map(sighting).collect()
        })
    }

    /// Adds lines to the working of the next event, if the battle explains itself.
    pub fn explain(&mut self, slot: usize, lines: impl IntoIterator<Item = String>) {
        if let Some(mut log) = self.world.get_mut::<Log>(self.slots[slot]).filter(|log| log.explaining) {
            let room = Log::MAX_WORKING.saturating_sub(log.working.len());
            log.working.extend(lines.into_iter().take(room));
        }
    }

    fn with_combat<T>(&mut self, slot: usize, work: impl FnOnce(&mut Hosted<'_, &mut Queries>) -> T) -> T {
        let (battles, mut queries) = self.by_entity.get_mut(&mut self.world).expect(IS_BATTLE);
        let mut battle = battles.get_inner(self.slots[slot]).expect(IS_BATTLE);
        // Whatever is asked here leaves no trace in the log.
        battle.log = None;
        work(&mut battle.combat(&mut queries, None))
    }
}
