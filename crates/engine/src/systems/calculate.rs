//! The stretch of a list of effects between one deed and the next, which only calculates.

use std::mem::take;

use skirmish_formula::{Fixed, Progress, number};
use skirmish_rules::program::{CharacterId, DEALT, Deed, Id, Op, Program};

use super::resolve::MAX_EFFECTS;
use crate::character::Characters;
use crate::eval::{Eval, Nearby, Sight};
use crate::rules::Effect;
use crate::scene::Scene;
use crate::state::{Agenda, Battle, Blow, Frame, Roster, Task};

/// Why a list of effects has stopped calculating.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// It has put a hit in flight.
    Hit,
    /// The instruction before its address is another deed or starts a loop, and is yet to be done.
    Other,
    /// There is nothing more to do just now.
    Rest,
    /// The task on top is no list, or one that has yet to start.
    NotRunning,
}

impl Scene<'_, '_> {
    /// Runs the list on top for as long as it only calculates.
    #[inline(always)]
    pub(super) fn calculate(&mut self) -> Stop {
        if self.battle.dice.tape.is_some() {
            return self.apart(Scene::calculate_by_ways);
        }
        advance::<false>(self.program, self.battle, self.characters, Progress::default())
            .unwrap_or_else(|progress| self.apart(|scene| scene.calculate_from(progress)))
    }

    /// Calculates with all that a formula can need, and for the first of them from `progress` on.
    #[inline(never)]
    pub(super) fn calculate_from(&mut self, progress: Progress) -> Stop {
        advance::<true>(self.program, self.battle, self.characters, progress).unwrap_or(Stop::Rest)
    }
}

/// Unless it has a `WHOLE` evaluation, it has only what is [`Nearby`], and so makes no calls. It then gives
/// up within a formula that needs more, with the list's address still at that formula.
#[inline(always)]
fn advance<const WHOLE: bool>(
    program: &Program,
    battle: &mut Battle,
    characters: &Characters<'_>,
    mut progress: Progress,
) -> Result<Stop, Progress> {
    let Battle { flow, roster, agenda, dice, journal, .. } = battle;
    let Agenda { tasks, locals, picked, effects, pass, .. } = agenda;
    let Some(Task::Run { frame: frame @ Frame { pending: false, .. } }) = tasks.last_mut() else {
        return Ok(Stop::NotRunning);
    };
    let (locals, parties) = (&mut locals[frame.locals as usize..], &mut frame.parties.by_bank());
    loop {
        let op = &program.code[frame.address as usize];
        if WHOLE && op.is_effect() && dice.wants_break() {
            return Ok(Stop::Rest);
        }
        macro_rules! value {
            ($formula:expr) => {
                if WHOLE {
                    let sight = Sight { program, flow, roster, characters };
                    let mut eval = Eval::new(sight, dice, journal, frame.parties, locals).on(frame.occasion);
                    eval.finish($formula, take(&mut progress))
                } else {
                    $formula.code.attempt(locals, &mut Nearby { roster, parties, dice })?
                }
            };
        }
        let stop = match *op {
            Op::Throw { slot, sides } => {
                let Some(face) = (if WHOLE {
                    Some(dice.below(sides.into()))
                } else {
                    dice.stream().map(|stream| stream.below(sides.into()))
                }) else {
                    return Err(progress);
                };
                locals[slot as usize] = (face as i64 + 1) as f64;
                None
            }
            Op::Set { slot, ref value } => {
                locals[slot as usize] = value!(value);
                None
            }
            Op::Branch { ref when, otherwise } => {
                if !number::holds(value!(when)) {
                    frame.address = otherwise - 1;
                }
                None
            }
            Op::Do { deed: Deed::Damage { one_of_several, .. }, to, last, .. }
                if !roster.is_up(parties[to as usize], || flow.is_lenient(program)) =>
            {
                locals[DEALT] = if one_of_several { locals[DEALT] } else { 0.0 };
                frame.finished = last;
                Some(Stop::Rest)
            }
            Op::Do { deed: Deed::Damage { ref amount, .. }, .. } => {
                let value = value!(amount);
                let amount = journal.store(program, amount, value);
                pass.blow = blow(program, frame, op, parties, amount, journal.recording);
                Some(Stop::Hit)
            }
            Op::Do { ref deed, last, .. } => {
                frame.finished = last;
                Some(if matches!(deed, Deed::Say(_)) && !journal.recording {
                    Stop::Rest
                } else {
                    Stop::Other
                })
            }
            Op::StartCount { .. } | Op::Select { .. } => Some(Stop::Other),
            // These are no effects, and do not count as such.
            Op::Jump(to) => {
                frame.address = to;
                continue;
            }
            Op::Count { .. } | Op::NextTarget { .. } if *effects > MAX_EFFECTS || journal.fault.is_some() => {
                return Ok(Stop::Rest);
            }
            Op::Count { slot, exit } => {
                let left = &mut locals[slot as usize];
                (frame.address, *left) =
                    if *left < 1.0 { (exit, *left) } else { (frame.address + 1, *left - 1.0) };
                continue;
            }
            Op::NextTarget { slot, exit } => {
                let has_next = next_target(frame, &locals[slot as usize..], picked, roster);
                (frame.address, *parties) =
                    (if has_next { frame.address + 1 } else { exit }, frame.parties.by_bank());
                continue;
            }
            Op::Return(_) => {
                (frame.address, frame.finished) = (frame.address + 1, true);
                return Ok(Stop::Rest);
            }
        };
        (frame.address, *effects) = (frame.address + 1, *effects + 1);
        if let Some(stop) = stop {
            return Ok(stop);
        }
    }
}

/// The hit that a `Damage` effect deals. Its fields are read only now, or they would be kept in
/// registers all through its formula.
#[inline(always)]
fn blow(
    program: &Program,
    frame: &mut Frame,
    op: &Op,
    parties: &[CharacterId; 3],
    amount: Fixed,
    recording: bool,
) -> Option<Blow> {
    let Op::Do { deed: Deed::Damage { kind, mitigated, one_of_several, .. }, to, quiet, last } = *op else {
        return None;
    };
    frame.finished = last;
    let blow = Effect::of(program, frame, parties[to as usize], quiet).blow(amount);
    // Only a list that goes on, or its messages, can read what the hit has dealt.
    Some(Blow { kind, mitigated, one_of_several, locals: blow.locals.filter(|_| !last || recording), ..blow })
}

/// Binds a loop's next target, passing over any who have fallen since they were picked. After the last
/// it binds the one from before the loop, which is `remembered` with where its targets start.
#[inline(always)]
fn next_target(
    frame: &mut Frame,
    remembered: &[f64],
    picked: &mut Vec<(CharacterId, bool)>,
    roster: &Roster,
) -> bool {
    while picked.len() as u32 as f64 > remembered[2]
        && let Some((who, was_down)) = picked.pop()
    {
        if was_down || roster.stands(who) {
            (frame.parties.target, frame.target_was_down) = (who, was_down);
            return true;
        }
    }
    (frame.parties.target, frame.target_was_down) =
        (CharacterId::new(remembered[0] as u32 as usize), remembered[1] != 0.0);
    false
}
