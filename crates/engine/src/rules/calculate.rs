//! The part of a list of effects that only calculates: `Let`, `If`, and the amount of the hit that they lead to.

use rustc_hash::FxHashMap;
use skirmish_formula::{Fixed, number};
use skirmish_rules::program::{Effect, Op};

use crate::chance::{Chance, Way};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;

/// Past this many paths or results, those of a calculation are not merged.
const MAX_PATHS: f64 = 1e7;
const MAX_WAYS: usize = 100_000;

/// What a calculation has come to. The list's address is that of the instruction which is to be done next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reached {
    /// A `Damage` of this amount, whose victim can be hit.
    Hit(Fixed),
    /// Any other effect, a part of a loop, or the end.
    Instruction,
    /// Nothing yet: it has too many paths to go on with in this pass.
    Break,
}

/// Runs the list on top for as long as it only calculates.
#[inline(always)]
pub(super) fn calculate(combat: &mut Combat<impl Mode>) -> Reached {
    if combat.dice.tape().is_some() { by_ways(combat) } else { along_one_path(combat) }
}

#[inline(always)]
fn along_one_path(combat: &mut Combat<impl Mode>) -> Reached {
    let (mut eval, frame, locals) = combat.split_list();
    let (program, mut address, mut effects) = (eval.program, frame.address, 0);
    let reached = loop {
        let op = &program.code[address as usize];
        match *op {
            Op::Jump(to) => {
                address = to;
                continue;
            }
            Op::Set { .. } | Op::Branch { .. } | Op::Do { .. } if effects > 0 && eval.dice.wants_break() => {
                break Reached::Break;
            }
            Op::Set { slot, ref value } => locals[slot as usize] = eval.value_with(value, locals),
            Op::Branch { ref when, otherwise } if !number::holds(eval.value_with(when, locals)) => {
                address = otherwise - 1
            }
            Op::Branch { .. } => {}
            Op::StartCount { slot, ref times } => {
                locals[slot as usize] = eval.count_with(times, locals).into()
            }
            Op::Do { effect: Effect::Say(_), .. } if eval.observer.log().is_none() => {}
            Op::Do { effect: Effect::Damage { ref amount, .. }, to, .. }
                if eval.flow.is_up(program, eval.roster, eval.parties[to as usize]) =>
            {
                let amount = eval.value_with(amount, locals);
                break Reached::Hit(eval.store(amount));
            }
            _ => break Reached::Instruction,
        }
        (address, effects) = (address + 1, effects + 1);
    };
    frame.address = address;
    eval.guard.effects += effects;
    reached
}

/// For exact odds: goes one of the ways that have different results.
///
/// Of the 190 paths of a d20 attack, only about 20 differ in their result. A calculation changes so little
/// that all can be tried on the spot, and the whole pass replayed only for those.
#[inline(never)]
fn by_ways(combat: &mut Combat<impl Mode>) -> Reached {
    if combat.dice.tape().is_some_and(|tape| tape.is_at_end()) {
        combat.dice.tape().into_iter().for_each(|tape| tape.begin_calculation());
        let ways = find_ways(combat).unwrap_or_default();
        if let Some(tape) = combat.dice.tape() {
            tape.end_calculation(ways);
        }
    }
    let Some(way) = combat.dice.tape().and_then(|tape| tape.take_way()) else {
        return along_one_path(combat);
    };
    let (frame, locals) = combat.state.agenda.top();
    locals.copy_from_slice(&way.locals);
    frame.address = way.address;
    combat.state.guard.effects += way.effects;
    way.hit.map_or(if way.breaks { Reached::Break } else { Reached::Instruction }, Reached::Hit)
}

/// Goes down every path of the calculation, unless there are too many, and leaves its list as it was. A fault
/// on any of them stays, since it is in a battle that can happen.
fn find_ways(combat: &mut Combat<impl Mode>) -> Option<Vec<Way>> {
    let (code, guard) = (&combat.program.code, &combat.state.guard);
    let (counts, (frame, locals)) = ((guard.effects, guard.work), combat.state.agenda.top());
    let (start, before) = (frame.address, locals.to_vec());
    let (mut ways, mut places, mut result) = (Vec::<Way>::new(), FxHashMap::default(), Vec::new());
    loop {
        let reached = along_one_path(combat);
        let (frame, locals) = combat.state.agenda.top();
        let (address, hit) =
            (frame.address, if let Reached::Hit(amount) = reached { Some(amount) } else { None });
        // A list that ends here has no more use for its locals.
        if let (Op::Return(_), _) | (Op::Do { last: true, .. }, Some(_)) = (&code[address as usize], hit) {
            locals.fill(0.0);
        }
        result.clear();
        result.extend([address.into(), hit.map_or(u64::MAX >> 1, |amount| amount.millionths() as u64)]);
        result.extend(locals.iter().map(|local| local.to_bits()));
        let place = places.get(&result).copied().unwrap_or(ways.len());
        if place == ways.len() {
            places.insert(result.clone(), place);
            let (effects, breaks) = (combat.state.guard.effects - counts.0, reached == Reached::Break);
            ways.push(Way { address, effects, hit, breaks, locals: locals.to_vec(), probability: 0.0 });
        }
        locals.copy_from_slice(&before);
        (frame.address, (combat.state.guard.effects, combat.state.guard.work)) = (start, counts);
        let tape = combat.dice.tape().filter(|tape| tape.width() <= MAX_PATHS && ways.len() <= MAX_WAYS)?;
        ways[place].probability += tape.probability();
        if combat.state.guard.has_failed() || !tape.advance() {
            return Some(ways);
        }
    }
}
