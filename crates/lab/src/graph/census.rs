//! Estimates how many states a scenario has, so that one with far too many is refused at once.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::{Chooser, Snapshot};

use super::Graph;
use crate::arenas::opening;
use crate::{Lab, LabError};

const BYTES_A_SAMPLE: usize = 1_000;
/// The estimate needs several battles that have come as far as one another.
const FEWEST_BATTLES: usize = 8;

/// A lower bound, from how seldom battles meet in about this many `samples` of their states (Chao's
/// estimator of unseen species). It grows with the samples where most states are rare.
pub(super) fn estimate_states(
    lab: &Lab<'_>,
    graph: &Graph,
    choosers: &[Chooser],
    samples: usize,
) -> Result<f64, LabError> {
    // Any move may be made at a decision.
    let by_chance = |chooser: &Chooser| if *chooser == Chooser::Driver { Chooser::Chance } else { *chooser };
    let (scenario, choosers) = (&graph.scenario, Vec::from_iter(choosers.iter().map(by_chance)));
    // Arenas of one battle each take turns, so that one endless battle cannot take all the samples.
    let arena = |_| {
        let mut arena = lab.arena(scenario, false)?;
        let opening = opening(&mut arena, scenario);
        arena.set_choosers(0, &choosers);
        Ok::<_, LabError>((opening, arena, None))
    };
    let count = (320_000 / scenario.program().script.cast.len().max(1)).clamp(2, FEWEST_BATTLES);
    let mut arenas = (0..count).map(arena).collect::<Result<Vec<_>, _>>()?;
    // For each state: how many battles have been in it, and the last of them.
    let mut visits: FxHashMap<u64, (u32, u64)> = FxHashMap::default();
    let (mut copy, mut key, mut battles, mut seen, mut read) = (Snapshot::default(), Vec::new(), 0.., 0, 0);
    while seen < samples && read < samples * BYTES_A_SAMPLE {
        for (opening, arena, running) in &mut arenas {
            let number = *running.get_or_insert_with(|| {
                let number = battles.next().unwrap_or_default();
                arena.restore(0, opening, Some((0, number)));
                number
            });
            arena.finish_turn(0);
            arena.copy(0, &mut copy);
            graph.key(&copy, &mut key)?;
            let visit = visits.entry(FxBuildHasher.hash_one(&key)).or_insert((1, number));
            *visit = (visit.0 + u32::from(visit.1 != number), number);
            (seen, read) = (seen + 1, read + key.len());
            if arena
                .result(0)
                .map_err(|fault| LabError::from(fault).during("in a battle that can happen"))?
                .is_some()
            {
                *running = None;
            }
        }
    }
    let [once, twice] =
        [1, 2].map(|battles| visits.values().filter(|visit| visit.0 == battles).count() as f64);
    Ok(visits.len() as f64 + once * (once - 1.0) / (2.0 * (twice + 1.0)))
}
