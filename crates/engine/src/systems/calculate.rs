//! The stretch of a list of effects between one deed and the next, which only calculates.

use rustc_hash::FxHashMap;
use skirmish_formula::number;
use skirmish_rules::program::{DEALT, Deed, Op};

use crate::eval::{Eval, Sight};
use crate::rules::Effect;
use crate::scene::Scene;
use crate::state::{Agenda, Battle, Blow, Task, Way};

/// Past this many paths through one calculation, they are not merged.
const MAX_PATHS: usize = 100_000;

/// Why a list of effects has stopped calculating.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// It has put a hit in flight.
    Hit,
    /// The instruction before its address is another deed or part of a loop, and is yet to be done.
    Other,
    /// There is nothing more to do just now.
    Rest,
}

impl Scene<'_, '_> {
    /// Runs the list on top for as long as it only calculates.
    #[inline(always)]
    pub(super) fn calculate(&mut self) -> Stop {
        if self.battle.dice.tape.is_some() { self.calculate_by_ways() } else { self.advance::<false>() }
    }

    #[inline(always)]
    fn advance<const ON_TAPE: bool>(&mut self) -> Stop {
        let (program, Battle { flow, roster, agenda, dice, journal, .. }) = (self.program, &mut *self.battle);
        let Agenda { tasks, locals, effects, pass, .. } = agenda;
        let Some(Task::Run { frame }) = tasks.last_mut() else { return Stop::Rest };
        let locals = &mut locals[frame.locals as usize..];
        let sight = Sight { program, flow, roster, characters: &*self.characters };
        let mut eval = Eval::new(sight, dice, journal, frame.parties, &[]).on(frame.occasion);
        loop {
            let op = &program.code[frame.address as usize];
            if ON_TAPE && op.is_effect() && eval.wants_break() {
                return Stop::Rest;
            }
            frame.address += 1;
            let formula = match op {
                Op::Set { value: formula, .. } | Op::Branch { when: formula, .. } => formula,
                Op::Do { deed: Deed::Damage { amount, one_of_several, .. }, to, last, .. } => {
                    frame.finished = *last;
                    if !roster.is_up(eval.party(*to), || flow.is_lenient(program)) {
                        locals[DEALT] = if *one_of_several { locals[DEALT] } else { 0.0 };
                        *effects += 1;
                        return Stop::Rest;
                    }
                    amount
                }
                Op::Jump(to) => {
                    frame.address = *to;
                    continue;
                }
                Op::Return(_) => {
                    frame.finished = true;
                    return Stop::Rest;
                }
                Op::Do { deed, last, .. } => {
                    (frame.finished, *effects) = (*last, *effects + 1);
                    let is_idle = matches!(deed, Deed::Say(_)) && !eval.is_recording();
                    return if is_idle { Stop::Rest } else { Stop::Other };
                }
                Op::StartCount { .. } | Op::Count { .. } | Op::Select { .. } | Op::NextTarget { .. } => {
                    *effects += u32::from(op.is_effect());
                    return Stop::Other;
                }
            };
            *effects += 1;
            let value = eval.value_with(formula, locals);
            match *op {
                Op::Set { slot, .. } => locals[slot as usize] = value,
                Op::Branch { otherwise, .. } if !number::holds(value) => frame.address = otherwise,
                Op::Do { deed: Deed::Damage { kind, mitigated, one_of_several, .. }, to, quiet, .. } => {
                    let blow = Effect::of(program, frame, eval.party(to), quiet).blow(eval.store(value));
                    pass.blow = Some(Blow { kind, mitigated, one_of_several, ..blow });
                    return Stop::Hit;
                }
                _ => {}
            }
        }
    }

    #[inline(never)]
    fn advance_on_tape(&mut self) -> Stop {
        self.advance::<true>()
    }

    /// For exact odds. Of the 190 ways that a d20 attack can go, only about 20 differ in their result.
    /// A calculation changes so little that all can be tried here, and a pass replayed only for those.
    #[cold]
    fn calculate_by_ways(&mut self) -> Stop {
        let mut outer = self.battle.dice.tape.take().unwrap_or_default();
        if outer.is_at_end() {
            self.battle.dice.tape = Some(outer.lend());
            outer.ask_among(self.find_ways().unwrap_or_default());
            outer.inner = self.battle.dice.tape.take();
        }
        let Some(inner) = outer.take_way() else {
            self.battle.dice.tape = Some(outer);
            return self.advance_on_tape();
        };
        self.battle.dice.tape = Some(inner);
        let stop = self.advance_on_tape();
        outer.inner = self.battle.dice.tape.take();
        self.battle.dice.tape = Some(outer);
        stop
    }

    /// Goes down every path of the calculation, unless there are too many, and leaves all as it was.
    fn find_ways(&mut self) -> Option<Vec<Way>> {
        let Battle { agenda, journal, .. } = &*self.battle;
        let (frame, before) = (*agenda.top(), (agenda.pass.blow, agenda.effects, journal.effort));
        let locals = agenda.locals[frame.locals as usize..].to_vec();
        let (mut ways, mut places, mut result) = (Vec::<Way>::new(), FxHashMap::default(), Vec::new());
        for _ in 0..MAX_PATHS {
            let stop = self.advance_on_tape();
            let Battle { agenda, journal, dice, .. } = self.battle;
            let reached = std::mem::replace(agenda.top_mut(), frame);
            let amount = agenda.pass.blow.filter(|_| stop == Stop::Hit).map(|blow| blow.amount.millionths());
            result.clear();
            result.extend([
                reached.address.into(),
                stop as u64,
                amount.unwrap_or(-1) as u64,
                journal.fault.take().is_some().into(),
            ]);
            let changed = &mut agenda.locals[frame.locals as usize..];
            if !reached.finished || stop == Stop::Other {
                result.extend(changed.iter().map(|local| local.to_bits()));
            }
            changed.copy_from_slice(&locals);
            (agenda.pass.blow, agenda.effects, journal.effort) = before;
            let tape = dice.tape.as_mut().filter(|tape| tape.width() <= MAX_PATHS as f64)?;
            let place = places.get(&result).copied().unwrap_or(ways.len());
            if place == ways.len() {
                places.insert(result.clone(), place);
                ways.push(tape.way());
            }
            ways[place].probability += tape.probability();
            if !tape.advance() {
                return Some(ways);
            }
        }
        None
    }
}
