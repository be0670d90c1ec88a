//! What one worker counts as its battles end.

use std::collections::BTreeMap;

use skirmish_engine::{Ending, Finished};
use skirmish_rules::program::Id;

use super::totals::{Distribution, Occurrences};
use crate::statistics::bucket;
use crate::workers::Collector;

#[derive(Clone, Default)]
pub(crate) struct Counts {
    pub(crate) actions: u64,
    pub(super) rounds: u64,
    /// By how they ended and about how many rounds they took.
    pub(super) battles: BTreeMap<(Ending, i64), Occurrences>,
    pub(super) metrics: Vec<Distribution>,
    /// By team and metric, its sum over the battles that the team has won.
    pub(super) when_won: Vec<Vec<i128>>,
    /// The lowest numbers of the battles in which the last metric was not 0, and how many there were.
    pub(super) found: (Vec<u64>, u64),
    /// By `Expect` action.
    pub(super) failed: BTreeMap<u32, Occurrences>,
    /// The smallest share of its health that a winner had left, in billionths, and the battle.
    pub(super) closest: Option<(u64, u64)>,
}

/// How many battles `--find` lists.
pub(super) const FOUND_LISTED: usize = 20;

/// Adds `number` to a sorted list of the lowest few.
pub(super) fn keep_lowest(list: &mut Vec<u64>, number: u64) {
    let place = list.partition_point(|listed| *listed < number);
    if place < FOUND_LISTED {
        list.truncate(FOUND_LISTED - 1);
        list.insert(place, number);
    }
}

impl Collector for Counts {
    fn collect(&mut self, number: u64, result: &Finished<'_>) {
        let once = Occurrences::once(number);
        self.actions += result.actions;
        self.rounds += result.rounds;
        self.battles.entry((result.ending, bucket(result.rounds as i64))).or_default().merge(&once);
        self.metrics.resize_with(result.metrics.len(), Distribution::default);
        self.metrics
            .iter_mut()
            .zip(result.metrics)
            .for_each(|(metric, value)| metric.add(value.millionths()));
        if result.metrics.last().is_some_and(|value| value.millionths() != 0) {
            keep_lowest(&mut self.found.0, number);
            self.found.1 += 1;
        }
        result.failed.iter().for_each(|check| self.failed.entry(*check).or_default().merge(&once));
        if let Ending::Win(team) = result.ending {
            if !result.metrics.is_empty() {
                self.when_won.resize(self.when_won.len().max(team.index() + 1), Vec::new());
                let sums = &mut self.when_won[team.index()];
                sums.resize(result.metrics.len(), 0);
                sums.iter_mut().zip(result.metrics).for_each(|(sum, it)| *sum += i128::from(it.millionths()));
            }
            let [left, most] = result.health_left(team);
            let margin = ((left as f64 / most.max(1) as f64 * 1e9) as u64, number);
            self.closest = Some(self.closest.map_or(margin, |closest| closest.min(margin)));
        }
    }
}
