//! `compare`: two scenarios on the same seeds.
//!
//! Battle K of one is paired with battle K of the other. What both share by luck then cancels, so
//! the interval on the difference is narrower than those of the two rates would suggest.

use std::ops::Range;

use indexmap::IndexSet;
use serde::Serialize;
use skirmish_engine::{Ending, Finished};
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;

use crate::statistics::{Moments, Z};
use crate::workers::{Collector, Workers};
use crate::{Estimate, Lab, LabError, Players, Watched};

/// How many battles' results are held at once.
const CHUNK: u64 = 32_768;
const ONE: i64 = 1_000_000;

/// The result of `compare`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The battles of each scenario.
    pub battles: u64,
    /// The seed of the first.
    pub seed: u64,
    /// The seed of the second, which is the same unless seeds are what is compared.
    pub second_seed: u64,
    /// The second scenario's own seed, if it differs from the first one's and was not used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unused_seed: Option<u64>,
    /// Whether it was stopped before all that were asked for.
    pub partial: bool,
    /// Whether the differences are exact: neither scenario has chance in it, or the two are the same.
    pub exact: bool,
    /// Win rates first, then other endings, length and metrics.
    pub differences: Vec<Difference>,
}

/// The kinds of thing that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Quantity {
    /// A team's win rate.
    WinRate,
    /// The share of draws, or of timeouts.
    Rate,
    /// The mean of rounds, or of actions.
    Length,
    /// The mean of a metric that both have.
    Metric,
}

/// What can be said of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Change {
    /// It is known to be the same in every battle.
    Identical,
    /// Its interval includes 0.
    Unclear,
    /// The second is higher.
    Higher,
    /// The second is lower.
    Lower,
}

/// One number in both scenarios.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// What kind of number it is.
    pub quantity: Quantity,
    /// The team or metric, or `draws`, `timeouts`, `rounds` or `actions`.
    pub name: String,
    /// Its value in the first.
    pub first: f64,
    /// Its value in the second.
    pub second: f64,
    /// The second less the first.
    pub difference: f64,
    /// The 95% interval of that.
    pub interval: [f64; 2],
    /// In how many pairs of battles it differed.
    pub differing: u64,
    /// What that amounts to.
    pub change: Change,
}

#[derive(Clone)]
struct Record {
    number: u64,
    ending: Ending,
    rounds: u64,
    actions: u64,
    metrics: Vec<Fixed>,
}

impl Collector for Vec<Record> {
    fn collect(&mut self, number: u64, result: &Finished<'_>) {
        let Finished { ending, rounds, actions, metrics, .. } = *result;
        self.push(Record { number, ending, rounds, actions, metrics: metrics.into() });
    }
}

/// Runs these battles, and returns their records in order.
fn run(workers: &mut Workers<'_, Vec<Record>>, battles: Range<u64>) -> Result<Vec<Record>, LabError> {
    workers.run(battles)?;
    let mut records = Vec::new();
    workers.all.iter_mut().for_each(|worker| records.append(&mut worker.collected));
    records.sort_unstable_by_key(|record| record.number);
    Ok(records)
}

/// Reads one number, in millionths, from a battle of one of the scenarios.
type Reader = Box<dyn Fn(&Record) -> i64>;

fn reader(scenario: &Scenario, quantity: Quantity, name: &str) -> Reader {
    let program = scenario.program();
    let is = |ending: Option<Ending>| {
        Box::new(move |record: &Record| ONE * i64::from(Some(record.ending) == ending)) as Reader
    };
    match (quantity, name) {
        (Quantity::WinRate, _) => is(program.team(name).map(Ending::Win)),
        (Quantity::Rate, _) => is(Some(if name == "draws" { Ending::Draw } else { Ending::Timeout })),
        (Quantity::Length, "rounds") => Box::new(|record| ONE * record.rounds as i64),
        (Quantity::Length, _) => Box::new(|record| ONE * record.actions as i64),
        (Quantity::Metric, _) => {
            let index = program.script.metrics.iter().position(|metric| metric.name == name).unwrap_or(0);
            Box::new(move |record| record.metrics[index].millionths())
        }
    }
}

impl Lab<'_> {
    /// The watched number in each of these battles, in millionths. `None` means that the lab was stopped first.
    pub(crate) fn outcomes(
        &self,
        scenario: &Scenario,
        watched: &Watched,
        seed: u64,
        battles: Range<u64>,
    ) -> Result<Option<Vec<i64>>, LabError> {
        self.outcomes_of(self.players_of(scenario)?, scenario, watched, seed, battles)
    }

    /// The same with these players.
    pub(crate) fn outcomes_of(
        &self,
        players: Players,
        scenario: &Scenario,
        watched: &Watched,
        seed: u64,
        battles: Range<u64>,
    ) -> Result<Option<Vec<i64>>, LabError> {
        watched.check(scenario)?;
        let read = match (watched, watched.undeclared_length(scenario)) {
            (_, Some(length)) => reader(scenario, Quantity::Length, length),
            (Watched::Team(team), _) => reader(scenario, Quantity::WinRate, team),
            (Watched::Metric(metric), _) => reader(scenario, Quantity::Metric, metric),
        };
        let records = run(&mut Workers::played_by(players, self, scenario, seed, false)?, battles.clone())?;
        Ok((records.len() as u64 == battles.end - battles.start).then(|| records.iter().map(read).collect()))
    }

    /// Compares `b` with `a`. Teams and metrics are matched by name.
    ///
    /// Each runs on its entry of `seeds`. Without one, the first runs on its own seed. The second then shares that,
    /// since pairs on the same dice show a difference best, unless the two differ in nothing but their seeds.
    pub fn compare(
        &self,
        a: &Scenario,
        b: &Scenario,
        seeds: [Option<u64>; 2],
        battles: u64,
    ) -> Result<Comparison, LabError> {
        let (seed, are_alike) =
            (seeds[0].unwrap_or(a.seed()), a.program().identity() == b.program().identity());
        let second_seed = seeds[1].unwrap_or(if are_alike && a.seed() != b.seed() { b.seed() } else { seed });
        let unused_seed =
            Some(b.seed()).filter(|own| seeds[1].is_none() && ![a.seed(), second_seed].contains(own));
        let scripts = [a, b].map(|scenario| &scenario.program().script);
        let teams: IndexSet<&str> =
            scripts.iter().flat_map(|script| script.teams.iter().map(|team| &**team)).collect();
        let metrics = scripts[0]
            .metrics
            .iter()
            .map(|metric| metric.name.as_str())
            .filter(|name| scripts[1].metrics.iter().any(|other| other.name == *name));
        let common = [
            (Quantity::Rate, "draws"),
            (Quantity::Rate, "timeouts"),
            (Quantity::Length, "rounds"),
            (Quantity::Length, "actions"),
        ];
        let subjects: Vec<_> = teams
            .into_iter()
            .map(|team| (Quantity::WinRate, team))
            .chain(common)
            .chain(metrics.map(|name| (Quantity::Metric, name)))
            .collect();
        let mut totals = vec![([Moments::default(); 3], 0); subjects.len()];
        [a, b].into_iter().try_for_each(|scenario| self.check_determinism(scenario, seed))?;
        let mut sides =
            [Workers::<Vec<Record>>::new(self, a, seed, false)?, Workers::new(self, b, second_seed, false)?];
        let mut done = 0;
        while done < battles && !self.stopped() {
            let mut records = Vec::new();
            for (workers, side) in sides.iter_mut().zip(["the first", "the second"]) {
                let ran = run(workers, done..(done + CHUNK).min(battles));
                records.push(ran.map_err(|error| error.during(&format!("in {side} scenario")))?);
            }
            for (&(quantity, name), (totals, differing)) in subjects.iter().zip(&mut totals) {
                let [read_a, read_b] = [a, b].map(|scenario| reader(scenario, quantity, name));
                for (a, b) in records[0].iter().map(&read_a).zip(records[1].iter().map(&read_b)) {
                    totals.iter_mut().zip([a, b, b - a]).for_each(|(total, value)| total.add(value));
                    *differing += u64::from(a != b);
                }
            }
            done += records[0].len().min(records[1].len()) as u64;
        }
        let uniform = totals.iter().flat_map(|(totals, _)| totals).all(|total| !total.varies());
        let exact = done > 0
            && ((are_alike && seed == second_seed)
                || (uniform && self.has_no_chance(a, seed)? && self.has_no_chance(b, seed)?));
        let differences = subjects.into_iter().zip(totals).map(|((quantity, name), (totals, differing))| {
            let [a, b, difference] = totals;
            let difference = match quantity {
                _ if exact => Estimate::exact(difference.mean()),
                Quantity::WinRate | Quantity::Rate => difference.paired(Z, 1.0).within(1.0),
                Quantity::Length | Quantity::Metric => difference.paired(Z, a.step()),
            };
            let change = match difference.interval {
                _ if exact && differing == 0 => Change::Identical,
                // A handful of battles that all differ alike prove nothing.
                _ if !exact && done < 10 => Change::Unclear,
                [low, _] if low > 0.0 => Change::Higher,
                [_, high] if high < 0.0 => Change::Lower,
                _ => Change::Unclear,
            };
            Difference {
                quantity,
                name: name.into(),
                first: a.mean(),
                second: b.mean(),
                difference: difference.value,
                interval: difference.interval,
                differing,
                change,
            }
        });
        Ok(Comparison {
            battles: done,
            seed,
            second_seed,
            unused_seed,
            partial: done < battles,
            exact,
            differences: differences.collect(),
        })
    }
}
