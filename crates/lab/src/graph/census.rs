//! Estimates how many states a scenario has, so that one with far too many is refused at once.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::{Pace, Policy, Snapshot};

use super::Graph;
use crate::arenas::opening;
use crate::{Lab, LabError};

const BYTES_A_SAMPLE: usize = 1_000;
/// The estimate needs several battles that have come as far as one another.
const FEWEST_BATTLES: usize = 8;

/// So many stages of a battle are told apart for each doubling of its turns.
const STAGES_A_DOUBLING: f64 = 4.0;

/// What the samples have shown of one state.
struct Visits {
    /// How many battles have been in it, and the last of them.
    battles: u32,
    last: u64,
    /// After how many turns the first of them was.
    turns: u32,
}

/// A lower bound, from how seldom battles meet in about this many `samples` of their states (Chao's
/// estimator of unseen species). It grows with the samples where most states are rare.
pub(super) fn estimate_states(
    lab: &Lab<'_>,
    graph: &Graph,
    policies: &[Policy],
    samples: usize,
) -> Result<f64, LabError> {
    // Any move may be made at a decision.
    let by_chance = |policy: &Policy| if *policy == Policy::Driver { Policy::Random } else { *policy };
    let (scenario, policies) = (&graph.scenario, Vec::from_iter(policies.iter().map(by_chance)));
    // Arenas of one battle each take turns, so that one endless battle cannot take all the samples.
    let arena = |_| {
        let mut arena = lab.arena(scenario, false)?;
        let opening = opening(&mut arena, scenario);
        arena.set_policies(0, &policies);
        arena.set_pace(0, Pace::Turns);
        Ok::<_, LabError>((opening, arena, None))
    };
    let count = (320_000 / scenario.program().script.cast.len().max(1)).clamp(2, FEWEST_BATTLES);
    let mut arenas = (0..count).map(arena).collect::<Result<Vec<_>, _>>()?;
    let mut visits: FxHashMap<u64, Visits> = FxHashMap::default();
    let (mut copy, mut key, mut battles, mut seen, mut read) = (Snapshot::default(), Vec::new(), 0.., 0, 0);
    while seen < samples && read < samples * BYTES_A_SAMPLE {
        for (opening, arena, running) in &mut arenas {
            let (number, turns) = running.get_or_insert_with(|| {
                let number = battles.next().unwrap_or_default();
                arena.restore(0, opening, Some((0, number)));
                (number, 0)
            });
            *turns += 1;
            arena.finish_turn(0);
            arena.copy(0, &mut copy);
            graph.key(&copy, &mut key)?;
            let first = Visits { battles: 1, last: *number, turns: *turns };
            let visit = visits.entry(FxBuildHasher.hash_one(&key)).or_insert(first);
            (visit.battles, visit.last) = (visit.battles + u32::from(visit.last != *number), *number);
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
    Ok(visits.len() as f64 + unseen(visits.values()))
}

/// Each stage is estimated by itself, or the few states in which battles begin would hide the many that follow.
fn unseen<'a>(visits: impl Iterator<Item = &'a Visits>) -> f64 {
    let mut stages = BTreeMap::<u32, [f64; 2]>::new();
    for visit in visits.filter(|visit| visit.battles <= 2) {
        let stage = (STAGES_A_DOUBLING * libm::log2(visit.turns.into())) as u32;
        stages.entry(stage).or_default()[visit.battles as usize - 1] += 1.0;
    }
    // That few battles have met may be luck, so it is taken that two standard deviations more could have.
    let of_stage =
        |[once, twice]: [f64; 2]| once * (once - 1.0) / (2.0 * ((twice + 1.0).sqrt() + 1.0).powi(2));
    stages.into_values().map(of_stage).sum()
}
