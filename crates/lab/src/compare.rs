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
use crate::trained::{Spread, blocks, by_practice};
use crate::workers::{Collector, Workers};
use crate::{Estimate, Lab, LabError, Players, Practice, Watched};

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
    /// Whether the comparison was stopped before it had all its battles.
    pub partial: bool,
    /// Whether the differences are exact: neither scenario has chance in it, or the two are the same.
    pub exact: bool,
    /// Win rates first, then other endings, length and metrics.
    pub differences: Vec<Difference>,
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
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
    /// The quantity's value in the first.
    pub first: f64,
    /// The quantity's value in the second.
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

/// Runs the battles of one scenario. It has workers for the players of each practice.
struct Recorder<'a>(Vec<Workers<'a, Vec<Record>>>);

impl<'a> Recorder<'a> {
    fn new(lab: &Lab<'a>, practices: &'a [Scenario], seed: u64) -> Result<Self, LabError> {
        practices.iter().map(|it| Workers::new(lab, it, seed, false)).collect::<Result<_, _>>().map(Self)
    }

    /// The records of these battles, in order. If the lab is stopped they are the first so many, or none where that
    /// would leave a practice out.
    fn run(&mut self, battles: Range<u64>) -> Result<Vec<Record>, LabError> {
        let (mut records, practices) = (Vec::new(), self.0.len());
        for (workers, block) in self.0.iter_mut().zip(blocks(battles.clone(), practices)) {
            workers.run(block)?;
            workers.all.iter_mut().for_each(|worker| records.append(&mut worker.collected));
        }
        if practices > 1 && (records.len() as u64) < battles.end - battles.start {
            records.clear();
        }
        records.sort_unstable_by_key(|record| record.number);
        Ok(records)
    }

    /// The watched number in each of these battles, in millionths. `None` means that the lab was stopped first.
    fn outcomes(
        mut self,
        scenario: &Scenario,
        watched: &Watched,
        battles: Range<u64>,
    ) -> Result<Option<Vec<i64>>, LabError> {
        watched.check(scenario)?;
        let read = match (watched, watched.undeclared_length(scenario)) {
            (_, Some(length)) => reader(scenario, Quantity::Length, length),
            (Watched::Team(team), _) => reader(scenario, Quantity::WinRate, team),
            (Watched::Metric(metric), _) => reader(scenario, Quantity::Metric, metric),
        };
        let records = self.run(battles.clone())?;
        Ok((records.len() as u64 == battles.end - battles.start).then(|| records.iter().map(read).collect()))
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
    /// The watched number in each of these battles, in millionths. `None` means that the lab was stopped first.
    pub(crate) fn outcomes(
        &self,
        scenario: &Scenario,
        watched: &Watched,
        seed: u64,
        battles: Range<u64>,
    ) -> Result<Option<Vec<i64>>, LabError> {
        Recorder::new(self, &by_practice(scenario), seed)?.outcomes(scenario, watched, battles)
    }

    /// The outcomes of a scenario's battles with these players.
    pub(crate) fn outcomes_of(
        &self,
        players: Players,
        scenario: &Scenario,
        watched: &Watched,
        seed: u64,
        battles: Range<u64>,
    ) -> Result<Option<Vec<i64>>, LabError> {
        Recorder(vec![Workers::played_by(players, self, scenario, seed, false)?])
            .outcomes(scenario, watched, battles)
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
        let mut totals = vec![([Moments::default(); 3], Spread::default(), 0); subjects.len()];
        [a, b].into_iter().try_for_each(|scenario| self.check_determinism(scenario, seed))?;
        let squad = self.practise_across([a, b].map(Scenario::clone), true)?;
        let (practice, [a, b]) = (squad.practice(a), &[a, b].map(|scenario| squad.assign(scenario)));
        let practices = [a, b].map(by_practice);
        let mut sides =
            [Recorder::new(self, &practices[0], seed)?, Recorder::new(self, &practices[1], second_seed)?];
        let mut done = 0;
        while done < battles && !self.stopped() {
            let mut records = Vec::new();
            for (recorder, side) in sides.iter_mut().zip(["the first", "the second"]) {
                let ran = recorder.run(done..(done + CHUNK).min(battles));
                records.push(ran.map_err(|error| error.during(&format!("in {side} scenario")))?);
            }
            for (&(quantity, name), (totals, spread, differing)) in subjects.iter().zip(&mut totals) {
                let [read_a, read_b] = [a, b].map(|scenario| reader(scenario, quantity, name));
                let pairs = || records[0].iter().map(&read_a).zip(records[1].iter().map(&read_b));
                for (a, b) in pairs() {
                    totals.iter_mut().zip([a, b, b - a]).for_each(|(total, value)| total.add(value));
                    *differing += u64::from(a != b);
                }
                let differences = pairs().map(|(a, b)| (b - a) as f64 / ONE as f64);
                spread.add_all(differences, practices[0].len().max(practices[1].len()));
            }
            done += records[0].len().min(records[1].len()) as u64;
        }
        let uniform = totals.iter().flat_map(|(totals, ..)| totals).all(|total| !total.varies());
        let exact = done > 0
            && ((are_alike && seed == second_seed)
                || (uniform && self.has_no_chance(a, seed)? && self.has_no_chance(b, seed)?));
        let differences =
            subjects.into_iter().zip(totals).map(|((quantity, name), (totals, spread, differing))| {
                let [a, b, difference] = totals;
                let difference = match quantity {
                    _ if exact => Estimate::exact(difference.mean()),
                    Quantity::WinRate | Quantity::Rate => {
                        spread.widen(difference.paired(Z, 1.0), Z).within(1.0)
                    }
                    Quantity::Length | Quantity::Metric => spread.widen(difference.paired(Z, a.step()), Z),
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
            practice,
        })
    }
}
