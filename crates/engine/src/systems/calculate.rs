//! The stretch of a list of effects between one deed and the next, which only calculates.

use rustc_hash::FxHashMap;
use skirmish_rules::program::{Address, DEALT, Deed, Op, Party};

use crate::eval::{Eval, Sight};
use crate::rules::Effect;
use crate::scene::Scene;
use crate::state::{Agenda, Battle, Blow, Task, Way};

/// Past this many paths through one calculation, they are not merged.
const MAX_PATHS: usize = 100_000;

/// Why a list of effects has stopped calculating.
pub(super) enum Stop<'a> {
    /// It has put a hit in flight.
    Hit,
    /// It has come to another deed, for a party, quiet or not.
    Deed(&'a Deed, Party, bool),
    /// It has come to an instruction of a loop.
    Loop(&'a Op),
    /// There is nothing more to do just now.
    Rest,
}

impl<'a> Scene<'a, '_> {
    /// Runs the list on top for as long as it only calculates. Returns where it has stopped, and why.
    #[inline(always)]
    pub(super) fn calculate(&mut self) -> (Address, Stop<'a>) {
        if self.battle.dice.tape.is_some() { self.calculate_by_ways() } else { self.advance::<false>() }
    }

    #[inline(always)]
    fn advance<const ON_TAPE: bool>(&mut self) -> (Address, Stop<'a>) {
        let (program, lenient) = (self.program, self.lenient());
        let Battle { flow, roster, agenda, dice, journal, .. } = self.battle;
        let Agenda { tasks, locals, effects, pass, .. } = agenda;
        let Some(Task::Run { frame }) = tasks.last_mut() else { return (0, Stop::Rest) };
        let (locals, recording) = (&mut locals[frame.locals as usize..], journal.recording);
        let sight = Sight { program, flow, roster, characters: &*self.characters };
        let mut eval = Eval::new(sight, dice, journal, frame.parties, &[]).on(frame.occasion);
        let mut address = frame.address;
        let stop = loop {
            let op = &program.code[address as usize];
            if op.is_effect() {
                if ON_TAPE && eval.wants_break() {
                    frame.address = address;
                    return (address, Stop::Rest);
                }
                *effects += 1;
            }
            match *op {
                Op::Jump(to) => address = to,
                Op::Set { slot, ref value } => {
                    locals[slot as usize] = eval.answer_with(value, locals).value();
                    address += 1;
                }
                Op::Branch { ref when, otherwise } => {
                    address = if eval.answer_with(when, locals).holds() { address + 1 } else { otherwise }
                }
                Op::StartCount { .. } | Op::Count { .. } | Op::Select { .. } | Op::NextTarget { .. } => {
                    break Stop::Loop(op);
                }
                Op::Return(_) => {
                    frame.finished = true;
                    break Stop::Rest;
                }
                Op::Do { ref deed, to, quiet, last } => {
                    frame.finished = last;
                    let &Deed::Damage { ref amount, kind, mitigated, one_of_several } = deed else {
                        let is_idle = matches!(deed, Deed::Say(_)) && !recording;
                        break if is_idle { Stop::Rest } else { Stop::Deed(deed, to, quiet) };
                    };
                    let effect = Effect::of(program, frame, to, quiet);
                    if !roster.is_up(effect.who, lenient) {
                        locals[DEALT] = if one_of_several { locals[DEALT] } else { 0.0 };
                        break Stop::Rest;
                    }
                    let amount = eval.answer_with(amount, locals).value();
                    pass.blow =
                        Some(Blow { kind, mitigated, one_of_several, ..effect.blow(eval.store(amount)) });
                    break Stop::Hit;
                }
            }
        };
        frame.address = address + 1;
        (address, stop)
    }

    #[inline(never)]
    fn advance_on_tape(&mut self) -> (Address, Stop<'a>) {
        self.advance::<true>()
    }

    /// For exact odds. Of the 190 ways that a d20 attack can go, only about 20 differ in their result.
    /// A calculation changes so little that all can be tried here, and a pass replayed only for those.
    #[cold]
    fn calculate_by_ways(&mut self) -> (Address, Stop<'a>) {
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
            let (_, stop) = self.advance_on_tape();
            let Battle { agenda, journal, dice, .. } = self.battle;
            let reached = std::mem::replace(agenda.top_mut(), frame);
            let amount =
                agenda.pass.blow.filter(|_| matches!(stop, Stop::Hit)).map(|blow| blow.amount.millionths());
            result.clear();
            result.extend([
                reached.address.into(),
                reached.finished.into(),
                amount.unwrap_or(-1) as u64,
                journal.fault.take().is_some().into(),
            ]);
            let changed = &mut agenda.locals[frame.locals as usize..];
            if !reached.finished || matches!(stop, Stop::Deed(..)) {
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
