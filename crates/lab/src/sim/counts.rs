//! What one worker counts as its battles end.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use skirmish_engine::{Ending, Finished, Offered};
use skirmish_rules::program::{Id, Script, TeamId, Word};

use super::totals::{Distribution, Occurrences, OptionTotals};
use crate::runs::{Journey, JourneyEnd};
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
    /// Of runs: how many won each number of fights, how many ended in each way, and how many reached each fight.
    pub(super) fights_won: BTreeMap<u32, u64>,
    pub(super) ends: BTreeMap<JourneyEnd, u64>,
    pub(super) reached: BTreeMap<usize, u64>,
    /// By the names of a choice and of its option.
    pub(super) options: FxHashMap<(Word, Word), OptionTotals>,
}

impl Counts {
    #[inline(never)]
    fn count_journey(&mut self, script: &Script, runner: TeamId, result: &Finished<'_>) {
        let journey = Journey::of(script, runner, result.route, result.fights, result.ending);
        *self.fights_won.entry(journey.fights_won as u32).or_default() += 1;
        *self.ends.entry(journey.end).or_default() += 1;
        journey.reached.into_iter().for_each(|row| *self.reached.entry(row).or_default() += 1);
    }

    #[inline(never)]
    fn count_offers(&mut self, result: &Finished<'_>) {
        let mut offers = result.offers.to_vec();
        offers.sort_unstable();
        for alike in offers.chunk_by(|a, b| a == b) {
            let Offered { choice, option, team, is_picked } = alike[0];
            let totals = self.options.entry((choice, option)).or_default();
            totals.offered += alike.len() as u64;
            if is_picked {
                totals.picked += alike.len() as u64;
                totals.runs += 1;
                totals.wins += u64::from(result.ending == Ending::Win(team));
            }
        }
    }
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
        let script = &result.scenario.program().script;
        if let Some(runner) = script.runner {
            self.count_journey(script, runner, result);
        }
        if !result.offers.is_empty() {
            self.count_offers(result);
        }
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
