//! `compare`: two scenarios on the same seeds.
//!
//! Battle K of one is paired with battle K of the other. What both share by luck then cancels, so
//! the interval on the difference is narrower than those of the two rates would suggest.

use indexmap::IndexSet;
use serde::Serialize;
use skirmish_engine::{Ending, Finished};
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;

use crate::statistics::Moments;
use crate::workers::{Collector, Workers};
use crate::{Lab, LabError};

/// How many battles' results are held at once.
const CHUNK: u64 = 32_768;
const ONE: i64 = 1_000_000;

/// The result of `compare`.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The battles of each scenario.
    pub battles: u64,
    /// Their seed.
    pub seed: u64,
    /// Whether it was stopped before all that were asked for.
    pub partial: bool,
    /// Win rates first, then other endings, length and metrics.
    pub differences: Vec<Difference>,
}

/// The kinds of thing that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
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
pub enum Change {
    /// It is the same in every battle.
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
    /// What that amounts to.
    pub change: Change,
}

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
    /// Compares `b` with `a`. Teams and metrics are matched by name.
    pub fn compare(
        &self,
        a: &Scenario,
        b: &Scenario,
        seed: u64,
        battles: u64,
    ) -> Result<Comparison, LabError> {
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
        let mut totals = vec![[Moments::default(); 3]; subjects.len()];
        [a, b].into_iter().try_for_each(|scenario| self.check_determinism(scenario, seed))?;
        let mut sides =
            [Workers::<Vec<Record>>::new(self, a, seed, false)?, Workers::new(self, b, seed, false)?];
        let mut done = 0;
        while done < battles && !self.stopped() {
            let mut records = [Vec::new(), Vec::new()];
            for ((workers, records), side) in
                sides.iter_mut().zip(&mut records).zip(["the first", "the second"])
            {
                workers
                    .run(done..(done + CHUNK).min(battles))
                    .map_err(|error| error.during(&format!("in {side} scenario")))?;
                workers.all.iter_mut().for_each(|worker| records.append(&mut worker.collected));
                records.sort_unstable_by_key(|record| record.number);
            }
            for (&(quantity, name), totals) in subjects.iter().zip(&mut totals) {
                let [read_a, read_b] = [a, b].map(|scenario| reader(scenario, quantity, name));
                for (a, b) in records[0].iter().map(&read_a).zip(records[1].iter().map(&read_b)) {
                    totals.iter_mut().zip([a, b, b - a]).for_each(|(total, value)| total.add(value));
                }
            }
            done += records[0].len().min(records[1].len()) as u64;
        }
        let differences = subjects.into_iter().zip(totals).map(|((quantity, name), totals)| {
            let [a, b, difference] = totals.map(|total| total.estimate());
            let change = match difference.interval {
                _ if totals[2].range() == [0.0; 2] => Change::Identical,
                // A handful of battles that all differ alike prove nothing.
                _ if done < 10 => Change::Unclear,
                [low, _] if low > 0.0 => Change::Higher,
                [_, high] if high < 0.0 => Change::Lower,
                _ => Change::Unclear,
            };
            Difference {
                quantity,
                name: name.into(),
                first: a.value,
                second: b.value,
                difference: difference.value,
                interval: difference.interval,
                change,
            }
        });
        Ok(Comparison { battles: done, seed, partial: done < battles, differences: differences.collect() })
    }
}
