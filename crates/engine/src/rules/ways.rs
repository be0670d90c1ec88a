//! For exact odds: the different results that a [calculation](super::calculate) can have.
//!
//! Of the 190 paths of a d20 attack, only about 20 differ in their result. A calculation changes so little
//! that all can be tried on the spot, and the whole turn replayed only for those. It reads the battle only
//! through its *givens*, the parts of its formulas without dice or locals, so its results are kept under the
//! values of those.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use skirmish_rules::program::{Address, Effect, Op, Program};
use smallvec::SmallVec;

use crate::chance::{Chance, Reached, Tape, Way};
use crate::combat::Combat;
use crate::eval::Mode;

/// Past this many paths, or different results at one point, those of a calculation are not merged.
const MAX_PATHS: usize = 20_000_000;
const MAX_WAYS: usize = 1_000_000;

type Key = SmallVec<[u64; 24]>;

/// Places in a calculation by their locals, each with its probability and the effects that led to it.
type Table<K> = IndexMap<K, (f64, u32), FxBuildHasher>;

fn tape<'c>(combat: &'c mut Combat<'_, impl Mode>) -> &'c mut Tape {
    combat.dice.tape().expect("only a tape has ways")
}

/// Goes one of the ways of the list on top. `calculate` goes along one path.
pub(super) fn take_one<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    calculate: impl Fn(&mut Combat<'a, M>) -> Reached + Copy,
) -> Reached {
    let (program, start) = (combat.program, combat.state.agenda.top().0.address);
    let extent = tape(combat).calculations.extents.entry(start).or_insert_with(|| extent(program, start));
    if extent.is_empty() {
        return calculate(combat);
    }
    let extent = extent.clone();
    let new = tape(combat).is_at_end().then(|| distribution(combat, &extent, calculate));
    let Some(way) = combat.dice.tape().and_then(|tape| tape.take_way(new)) else { return calculate(combat) };
    let (frame, locals) = combat.state.agenda.top();
    locals.copy_from_slice(&way.locals);
    frame.address = way.address;
    combat.state.guard.effects += way.effects;
    way.reached
}

/// The instructions that a calculation can come to, or none if none of them rolls dice.
fn extent(program: &Program, start: Address) -> Arc<[Address]> {
    let (mut found, mut open) = (BTreeSet::new(), vec![start]);
    while let Some(address) = open.pop() {
        let next = match program.code[address as usize] {
            Op::Jump(to) => [Some(to), None],
            Op::Branch { otherwise, .. } => [Some(address + 1), Some(otherwise)],
            Op::Set { .. } | Op::StartCount { .. } | Op::Do { effect: Effect::Say(_), .. } => {
                [Some(address + 1), None]
            }
            Op::Do { effect: Effect::Damage { .. }, .. } => [None, None],
            _ => continue,
        };
        if found.insert(address) {
            open.extend(next.into_iter().flatten());
        }
    }
    let rolls = found.iter().any(|address| program.inputs[*address as usize].rolls);
    found.into_iter().filter(|_| rolls).collect()
}

/// The results of the calculation, whose list is left as it was. A fault on any path stays, since it is in a
/// battle that can happen.
fn distribution<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    extent: &[Address],
    calculate: impl Fn(&mut Combat<'a, M>) -> Reached,
) -> Arc<[Way]> {
    if combat.state.guard.has_failed() {
        return Arc::new([]);
    }
    let counts = (combat.state.guard.effects, combat.state.guard.work);
    tape(combat).begin_calculation();
    let key = key(combat, extent);
    let ways = key.as_ref().and_then(|key| tape(combat).calculations.find(key)).unwrap_or_else(|| {
        let (frame, locals) = combat.state.agenda.top();
        let (start, before, mut paths) = (frame.address, locals.to_vec(), 0);
        let ways = go_through(combat, calculate, &mut paths).unwrap_or_default().into();
        let (frame, locals) = combat.state.agenda.top();
        frame.address = start;
        locals.copy_from_slice(&before);
        let key = key.as_deref().filter(|_| !combat.state.guard.has_failed());
        tape(combat).calculations.add(key, &ways, paths);
        ways
    });
    tape(combat).end_calculation();
    (combat.state.guard.effects, combat.state.guard.work) = counts;
    ways
}

/// All that the calculation's results depend on, if that is known.
fn key(combat: &mut Combat<impl Mode>, extent: &[Address]) -> Option<Key> {
    let (mut eval, frame, locals) = combat.split_list();
    let (program, mut key) = (eval.program, Key::new());
    program.inputs[frame.address as usize].dead.clear(locals);
    key.extend([
        frame.address.into(),
        u64::from(frame.target_was_down) << 1 | u64::from(frame.owner_was_down),
    ]);
    locals.iter().for_each(|local| key.push(local.to_bits()));
    for &address in extent {
        let inputs = Some(&program.inputs[address as usize]).filter(|inputs| !inputs.is_opaque)?;
        if let Op::Do { effect: Effect::Damage { .. }, to, .. } = program.code[address as usize] {
            key.push(eval.flow.is_up(program, eval.roster, eval.parties[to as usize]).into());
        }
        for given in &inputs.givens {
            let value = given.value(locals, &mut eval);
            // Having no answer is a fault only on a path that asks for one.
            key.push(eval.guard.fault.take().map_or(value, |_| f64::NAN).to_bits());
        }
    }
    // A `sum` may have dice within it.
    (tape(combat).width() == 1.0).then_some(key)
}

/// Goes down every path, unless there are too many. Those that come to the same instruction with the same
/// locals go on as one.
fn go_through<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    calculate: impl Fn(&mut Combat<'a, M>) -> Reached,
    paths: &mut usize,
) -> Option<Vec<Way>> {
    let bits = |locals: &[f64]| locals.iter().map(|local| local.to_bits()).collect::<Vec<_>>();
    let (inputs, work, (frame, locals)) =
        (&combat.program.inputs, combat.state.guard.work, combat.state.agenda.top());
    // A calculation only ever jumps forward.
    let mut open = BTreeMap::from([(frame.address, Table::from_iter([(bits(locals), (1.0, 0))]))]);
    let mut results = Table::default();
    while let Some((start, table)) = open.pop_first() {
        for (before, (chance, effects)) in table {
            tape(combat).reset();
            loop {
                let (frame, locals) = combat.state.agenda.top();
                locals.iter_mut().zip(&before).for_each(|(local, bits)| *local = f64::from_bits(*bits));
                (frame.address, combat.state.guard.effects, combat.state.guard.work) = (start, effects, work);
                let (reached, path) = (calculate(combat), tape(combat));
                *paths += 1;
                let (probability, width) = (chance * path.probability()?, path.width());
                let (entry, (frame, locals)) = ((0.0, combat.state.guard.effects), combat.state.agenda.top());
                let has_hit = matches!(reached, Reached::Hit(_));
                inputs[frame.address as usize + usize::from(has_hit)].dead.clear(locals);
                let size = if reached == Reached::Break {
                    let table = open.entry(frame.address).or_default();
                    table.entry(bits(locals)).or_insert(entry).0 += probability;
                    table.len()
                } else {
                    results.entry((reached, frame.address, bits(locals))).or_insert(entry).0 += probability;
                    results.len()
                };
                if combat.state.guard.has_failed()
                    || size > MAX_WAYS
                    || *paths as f64 + width > MAX_PATHS as f64
                {
                    return None;
                }
                if !tape(combat).advance() {
                    break;
                }
            }
        }
    }
    let way = |((reached, address, locals), (probability, effects)): ((_, _, Vec<u64>), _)| Way {
        reached,
        address,
        effects,
        locals: locals.into_iter().map(f64::from_bits).collect(),
        probability,
    };
    Some(results.into_iter().map(way).collect())
}
