//! Estimates how many states a scenario has, so that one with far too many is refused at once.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::{Pace, Policy, Snapshot};

use super::stepper::{Bounds, Stepper};
use super::{Graph, Kind, State};
use crate::arenas::opening;
use crate::{Lab, LabError};

const BYTES_A_SAMPLE: usize = 1_000;
/// Cuts are sampled in a few batches of so many replays.
const REPLAYS_A_BATCH: usize = 200_000;
const MAX_BATCHES: usize = 6;
/// A sampled turn is followed for no more paths than this.
const MAX_PATHS: usize = 10_000;
/// The estimate needs several battles that have come as far as one another.
const FEWEST_BATTLES: usize = 8;

/// So many stages of a battle are told apart for each doubling of its turns.
const STAGES_A_DOUBLING: f64 = 4.0;

/// A battle between two turns.
struct Sample<'a> {
    battle: &'a Snapshot,
    key: &'a [u8],
    /// The number of the battle, and how many turns it has had.
    number: u64,
    turns: u32,
}

/// What the samples have shown of one state.
struct Visits {
    /// How many battles have been in it, and the last of them.
    battles: u32,
    last: u64,
    /// After how many turns the first of them was.
    turns: u32,
}

/// The states that have been seen, by the hashes of their keys.
#[derive(Default)]
struct Seen(FxHashMap<u64, Visits>);

impl Seen {
    fn add(&mut self, key: &[u8], &Sample { number, turns, .. }: &Sample<'_>) {
        let first = Visits { battles: 1, last: number, turns };
        let visit = self.0.entry(FxBuildHasher.hash_one(key)).or_insert(first);
        (visit.battles, visit.last) = (visit.battles + u32::from(visit.last != number), number);
    }

    /// A lower bound on all states, from how seldom battles have met in these (Chao's estimator of unseen species).
    /// The states have been seen about so many `at_a_time`.
    fn estimate(&self, at_a_time: f64) -> Estimate {
        // Each stage is estimated by itself, or the few states in which battles begin would hide the many that follow.
        let mut stages = BTreeMap::<u32, [f64; 3]>::new();
        for visit in self.0.values() {
            stages.entry(stage(visit.turns)).or_default()[visit.battles.min(3) as usize - 1] += 1.0;
        }
        // A low count of states that two battles both met may be luck, so it is raised by two standard deviations.
        let most_twice = |twice: f64| at_a_time * ((twice / at_a_time + 1.0).sqrt() + 1.0).powi(2);
        let of_stage = |&[once, twice, more]: &[f64; 3]| {
            once + twice + more + once * (once - 1.0) / (2.0 * most_twice(twice))
        };
        let (states, mut so_far) = (stages.values().map(of_stage).sum(), 0.0);
        let bulk = stages.iter().find(|(_, counts)| {
            so_far += of_stage(counts);
            so_far >= states / 10.0
        });
        Estimate { states, bulk_from: bulk.map_or(0, |(stage, _)| *stage) }
    }
}

fn stage(turns: u32) -> u32 {
    (STAGES_A_DOUBLING * libm::log2(turns.into())) as u32
}

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    /// A lower bound, which grows with the samples where most states are rare.
    pub(super) states: f64,
    /// Nine in ten of those states are in this stage of a battle or a later one.
    bulk_from: u32,
}

/// Estimates the states between turns, from about this many `samples` of them.
pub(super) fn estimate_states(
    lab: &Lab<'_>,
    graph: &Graph,
    policies: &[Policy],
    samples: usize,
) -> Result<Estimate, LabError> {
    let (mut seen, mut taken, mut read) = (Seen::default(), 0, 0);
    sample_turns(lab, graph, policies, |sample| {
        seen.add(sample.key, sample);
        (taken, read) = (taken + 1, read + sample.key.len());
        taken < samples && read < samples * BYTES_A_SAMPLE
    })?;
    Ok(seen.estimate(1.0))
}

/// A lower bound on the states at which turns are cut, if none is folded. It samples the stages that have the bulk
/// of the states `between_turns`, for as long as there is a prospect of finding `enough`.
pub(super) fn estimate_cuts(
    lab: &Lab<'_>,
    graph: &Graph,
    policies: &[Policy],
    between_turns: Estimate,
    enough: f64,
) -> Result<f64, LabError> {
    let mut stepper = Stepper::new(lab, &graph.scenario, policies)?;
    let bounds = Bounds { graph, max_states: MAX_PATHS, max_paths: MAX_PATHS as f64 };
    let (mut seen, mut work, mut batches, mut estimate) = (Seen::default(), 0, 0, 0.0);
    // The sum of the cuts that each turn has shown, and of their squares.
    let (mut sum, mut squares) = (0.0, 0.0);
    sample_turns(lab, graph, policies, |sample| {
        let (cuts, replays) = match stage(sample.turns) >= between_turns.bulk_from {
            true => follow_turn(&mut stepper, &bounds, sample, &mut seen),
            false => (0.0, 0),
        };
        (sum, squares) = (sum + cuts, squares + cuts * cuts);
        work += (1 + replays) * sample.key.len().div_ceil(BYTES_A_SAMPLE);
        if work < (batches + 1) * REPLAYS_A_BATCH {
            return batches < MAX_BATCHES;
        }
        batches += 1;
        estimate = if sum == 0.0 { 0.0 } else { seen.estimate(squares / sum).states };
        // An estimate grows at most with the square of its samples.
        if estimate > enough || estimate * (MAX_BATCHES as f64 / batches as f64).powi(2) < enough {
            batches = MAX_BATCHES;
        }
        batches < MAX_BATCHES
    })?;
    Ok(estimate)
}

/// Follows one path through the turn after a sample, and sees every cut that branches off from that path. Returns
/// how many cuts that is, and the replays that it took.
fn follow_turn(
    stepper: &mut Stepper,
    bounds: &Bounds<'_>,
    sample: &Sample<'_>,
    seen: &mut Seen,
) -> (f64, usize) {
    let state = State::new(sample.battle.progress(bounds.graph.scenario.program()), Kind::Chance);
    let (mut from, mut found, mut replays) =
        (stepper.begin(bounds.graph, sample.key, &state, state.progress.round), 0, 0);
    while replays < MAX_PATHS {
        // Exploring reports any obstacle, if it comes that far.
        let Ok(step) = stepper.step(&from, None, bounds) else { return (found as f64, MAX_PATHS) };
        let cuts = Vec::from_iter(step.outcomes.iter().filter(|outcome| stepper.is_cut(outcome)));
        for cut in &cuts {
            seen.add(stepper.key_after(&from, &step, cut), sample);
        }
        (found, replays) = (found + cuts.len(), replays + step.replays);
        let pick = FxBuildHasher.hash_one((sample.number, sample.turns, replays)) as u32 as usize;
        let Some(cut) = cuts.get(pick % step.outcomes.len()) else { break };
        from = stepper.cut_after(&from, &step, cut);
    }
    (found as f64, replays)
}

/// Plays battles and calls `visit` after each turn, until that has returned false.
fn sample_turns(
    lab: &Lab<'_>,
    graph: &Graph,
    policies: &[Policy],
    mut visit: impl FnMut(&Sample<'_>) -> bool,
) -> Result<(), LabError> {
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
    let (mut copy, mut key, mut battles, mut goes_on) = (Snapshot::default(), Vec::new(), 0.., true);
    while goes_on {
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
            let sample = Sample { battle: &copy, key: &key, number: *number, turns: *turns };
            let result =
                arena.result(0).map_err(|fault| LabError::from(fault).during("in a battle that can happen"));
            if result?.is_some() {
                *running = None;
            }
            goes_on &= visit(&sample);
        }
    }
    Ok(())
}
