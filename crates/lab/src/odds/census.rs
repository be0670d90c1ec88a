//! Estimates how many states a scenario has, so that one with far too many is refused at once.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Plan};
use skirmish_rules::Scenario;

use crate::workers::{Opening, batch_for};
use crate::{Lab, LabError};

const BYTES_A_SAMPLE: usize = 1_000;
/// The estimate needs several battles that have come as far as one another.
const FEWEST_BATTLES: usize = 8;

/// A lower bound, from how seldom battles meet in about this many `samples` of their states (Chao's
/// estimator of unseen species). It grows with the samples where most states are rare.
pub(super) fn estimate_states(lab: &Lab<'_>, scenario: &Scenario, samples: usize) -> Result<f64, LabError> {
    let mut arena = Arena::new(lab.extensions, Plan { only: Some(&scenario.program().uses), timed: false })?;
    let opening = Opening::of(&mut arena, scenario)?;
    let slots = batch_for(scenario).clamp(2, FEWEST_BATTLES);
    (1..slots).for_each(|_| _ = arena.add(scenario, &Start::default()));
    // For each state: how many battles have been in it, and the last of them.
    let mut visits: FxHashMap<u64, (u32, u64)> = FxHashMap::default();
    let (mut numbers, mut next, mut finished) = (vec![0; slots], 0, Vec::from_iter(0..slots));
    let (mut bytes, mut seen, mut read) = (Vec::new(), 0, 0);
    while seen < samples && read < samples * BYTES_A_SAMPLE {
        for slot in finished.drain(..) {
            arena.result(slot).map_err(|fault| LabError::in_battle(*fault, 0, numbers[slot]))?;
            arena.restart(slot, &opening.bytes, &opening.position, 0, next);
            (numbers[slot], next) = (next, next + 1);
        }
        arena.pass();
        for (slot, number) in numbers.iter().enumerate() {
            arena.snapshot(slot, &mut bytes)?;
            let visit = visits.entry(FxBuildHasher.hash_one(&bytes)).or_insert((1, *number));
            *visit = (visit.0 + u32::from(visit.1 != *number), *number);
            (seen, read) = (seen + 1, read + bytes.len());
        }
        arena.finished_slots(&mut finished);
    }
    let [once, twice] =
        [1, 2].map(|battles| visits.values().filter(|visit| visit.0 == battles).count() as f64);
    Ok(visits.len() as f64 + once * (once - 1.0) / (2.0 * (twice + 1.0)))
}
