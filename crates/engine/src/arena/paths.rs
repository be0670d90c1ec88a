//! For exact odds: takes a battle down every path that its dice allow, as far as the next state.

use std::cell::Cell;

use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;
use skirmish_rules::program::{FightId, PoolSet, TeamId};
use skirmish_rules::{Diagnostic, Program};

use super::{Arena, Decision, IS_BATTLE};
use crate::chance::{Chance, Dice, Effort, Tape};
use crate::character::{ColumnData, Columns, Fused, Watched};
use crate::combat::{BattleData, Combat};
use crate::extend::OwnColumns;
use crate::observe::Unobserved;
use crate::saved::SaveError;
use crate::schedule::{FusedSystems, ScheduleKind, Stop, run_on_tape};
use crate::snapshot::{OwnKey, Progress, Snapshot, encode_own, key_of};
use crate::state::{BattleState, Ending, Intent, Next, Pace, Roster};

/// What the paths of a fused arena borrow.
pub(super) type FusedParts = (
    Query<'static, 'static, BattleData>,
    Query<'static, 'static, ColumnData>,
    Option<Res<'static, FusedSystems>>,
    Option<ResMut<'static, OwnColumns>>,
);

const HAS_TAPE: &str = "it has been given a tape";

/// One way that a battle can go, and the state that it comes to.
pub struct Path<'a> {
    /// The path's probability.
    pub probability: f64,
    /// How many paths there would be, if all branched as this one has.
    pub width: f64,
    /// Whether a rule has read the round on the way.
    pub has_read_round: bool,
    /// The state's [key](Snapshot::key).
    pub key: &'a mut Vec<u8>,
    /// How far the battle has come.
    pub progress: Progress,
    /// Whether the path has stopped within a turn only to be merged with other paths.
    pub is_cut: bool,
    is_run: bool,
    state: &'a BattleState,
}

/// The end of a battle, as far as a [`Path`] knows it.
#[derive(Clone, Debug)]
pub struct End {
    /// How the battle has ended.
    pub ending: Ending,
    /// How each fight that it reached has.
    pub fights: Vec<Ending>,
    /// Which fights those were, if it is a run.
    pub route: Vec<FightId>,
    /// The teams that have taken part, if it is a run.
    pub teams: Vec<TeamId>,
    /// The value of each metric.
    pub metrics: Vec<Fixed>,
    /// Whether some `Expect` action did not hold.
    pub failed: bool,
}

impl<'a> Path<'a> {
    /// The one that a tape has just taken, unless that does not count.
    fn taken(
        tape: &mut Tape,
        program: &Program,
        state: &'a mut BattleState,
        key: &'a mut Vec<u8>,
    ) -> Option<Self> {
        Some(Self {
            probability: tape.probability()?,
            width: tape.width(),
            has_read_round: tape.take_round_was_read(),
            key,
            progress: Progress::of(&state.flow, program),
            is_cut: is_within_turn(state.next()),
            is_run: program.script.runner.is_some(),
            state,
        })
    }

    /// The rule that has had no answer, if any.
    pub fn fault(&self) -> Option<&Diagnostic> {
        self.state.guard.fault.as_deref()
    }

    /// The decision that the battle has stopped at, if any.
    pub fn decision(&self) -> Option<Decision> {
        Decision::of(self.state)
    }

    /// How the battle has ended, if it has.
    pub fn end(&self) -> Option<End> {
        let (ending, results) = (self.state.flow.ending()?, &self.state.flow.results);
        let (fights, metrics) = (results.fights.clone(), results.metrics.clone());
        let (route, roster) = (self.state.flow.route().into(), &self.state.roster);
        let teams = roster.teams_that_came().take_while(|_| self.is_run).collect();
        Some(End { ending, fights, route, teams, metrics, failed: !results.failed.is_empty() })
    }
}

fn is_within_turn(next: Next) -> bool {
    next.is_active() && next != Next::BeginTurn
}

/// Whether a battle has come to a state: it is between two turns, needs a decision, is over, or has more paths
/// ahead than its tape wants to take together.
fn has_arrived(next: Next, dice: &mut impl Chance) -> bool {
    !is_within_turn(next) || dice.wants_break()
}

impl Arena {
    /// Has a tape take the place of the dice of its one slot, and each pass end with its turn.
    pub fn use_tape(&mut self) {
        *self.world.get_mut::<Dice>(self.slots[0]).expect(IS_BATTLE) = Dice::Tape(Box::default());
        self.set_pace(0, Pace::Turns);
    }

    fn tape(&mut self) -> &mut Tape {
        self.world.get_mut::<Dice>(self.slots[0]).expect(IS_BATTLE).into_inner().tape().expect(HAS_TAPE)
    }

    /// The calculations that its paths have gone through since this was last asked.
    pub fn take_efforts(&mut self) -> Vec<Effort> {
        self.tape().take_efforts()
    }

    /// Runs passes until the battle in a slot, whose pace is [`Pace::Turns`], has come to its next state.
    pub fn finish_turn(&mut self, slot: usize) {
        loop {
            self.pass();
            let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
            if has_arrived(*battle.next, &mut *battle.dice) {
                return;
            }
        }
    }

    /// Calls `visit` with each path from a battle to its next state. If it waits for a decision, that gets the
    /// `answer`. The arena must [use a tape](Self::use_tape). Returns the pools that any path may have touched.
    pub fn each_path<E: From<SaveError>>(
        &mut self,
        from: &Snapshot,
        answer: Option<Intent>,
        key: &mut Vec<u8>,
        mut visit: impl FnMut(Path<'_>) -> Result<(), E>,
    ) -> Result<PoolSet, E> {
        self.tape().reset();
        let (mut reached, mut touched) = (None, PoolSet::default());
        loop {
            if self.kind == ScheduleKind::Fused {
                match self.each_plain_path(from, answer, key, &mut visit)? {
                    Some(pools) => return Ok(touched.union(pools)),
                    None => self.tape().rewind(),
                }
            }
            touched = PoolSet::ALL;
            self.restore(0, from, None);
            if let Some(intent) = answer {
                self.apply(0, intent);
            }
            self.finish_turn(0);
            let mut battle = self.battles.get_mut(&mut self.world, self.slots[0]).expect(IS_BATTLE);
            battle.state.agenda.forget_dead_locals(battle.rulebook.scenario.program());
            let reached = reached.get_or_insert_with(Snapshot::default);
            self.copy(0, reached);
            let mut battle = self.battles.get_mut(&mut self.world, self.slots[0]).expect(IS_BATTLE);
            let (program, tape) = (battle.rulebook.scenario.program(), battle.dice.tape().expect(HAS_TAPE));
            reached.key(program, &self.extensions, key)?;
            Path::taken(tape, program, &mut battle.state, key).map(&mut visit).transpose()?;
            if !tape.advance() {
                return Ok(touched);
            }
        }
    }

    /// Goes through the rest of the paths with the components borrowed just once, since nearly all of a pass goes into
    /// borrowing them. It gives `None` at a path on which characters are spawned or despawned, which needs the `World`.
    fn each_plain_path<E: From<SaveError>>(
        &mut self,
        from: &Snapshot,
        answer: Option<Intent>,
        key: &mut Vec<u8>,
        visit: &mut impl FnMut(Path<'_>) -> Result<(), E>,
    ) -> Result<Option<PoolSet>, E> {
        let roster = &self.world.get::<BattleState>(self.slots[0]).expect(IS_BATTLE).roster;
        let has_summons = |roster: &Roster| roster.all().last().is_some_and(|last| last.summoned.is_some());
        if has_summons(roster) || has_summons(&from.roster) {
            self.restore(0, from, None);
        }
        let (battles, columns, systems, own) = self.own.get_mut(&mut self.world).expect(IS_BATTLE);
        let (battle, mut characters) =
            (battles.get_inner(self.slots[0]).expect(IS_BATTLE), Columns::of(columns));
        let (program, state, dice) =
            (battle.rulebook.scenario.program(), battle.state.into_inner(), battle.dice.into_inner());
        let (tape, touched) = (dice.tape().expect(HAS_TAPE), Cell::default());
        let (own, mut own_key) = (own.expect("a fused arena has columns").into_inner(), OwnKey::new());
        loop {
            from.put_state(state);
            from.put_characters(&mut characters);
            if systems.is_some() {
                own.put(&from.own);
            }
            if let Some(intent) = answer {
                state.agenda.answer(intent);
            }
            let mut next = state.next();
            loop {
                let (watched, observer) = (Watched(characters.reborrow(), &touched), Unobserved);
                let combat = Combat { program, state, characters: watched, dice: tape, observer };
                next = match &systems {
                    Some(systems) => systems.run_on_tape(combat, own, (next, Stop::BetweenPasses)).0,
                    None => run_on_tape(combat, next),
                };
                if next == Next::Spawn || state.roster.all().len() != characters.spawned() {
                    // The roster must match the entities again, for `restore` to see which of them it can keep.
                    from.put_state(state);
                    return Ok(None);
                } else if has_arrived(next, tape) {
                    break;
                }
            }
            state.agenda.forget_dead_locals(program);
            if systems.is_some() {
                let cells = own.cells(state.roster.all().len());
                own_key = encode_own(
                    &self.extensions,
                    cells.filter_map(|(kind, who)| Some((kind, who, own.0[kind].get(who)?))),
                )?;
            }
            key_of(program, state, &characters, &own_key, key);
            Path::taken(tape, program, state, key).map(&mut *visit).transpose()?;
            if !tape.advance() {
                return Ok(Some(touched.get()));
            }
        }
    }
}
