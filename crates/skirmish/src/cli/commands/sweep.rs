//! `skirmish sweep` and `skirmish tune`

use clap::Args;
use skirmish_lab::{Axis, Method, Span, Target, Watched};

use super::odds::MaxStates;
use crate::Scenario;
use crate::cli::args::{self, Input, Seed};
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::session::{Outputs, Session, Threads, Work};

/// What is measured, and how.
#[derive(Args)]
struct Measure {
    /// The team whose win rate matters [default: the first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// The metric whose mean matters, in place of a win rate; `rounds` and `actions` need not be declared
    #[arg(long, value_name = "NAME", conflicts_with = "team")]
    metric: Option<String>,
    /// How many battles for each value [default: 10000 for sweep, 100000 for tune]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    #[command(flatten)]
    seed: Seed,
    /// Use exact odds in place of sampling
    #[arg(long, conflicts_with = "battles")]
    exact: bool,
    #[command(flatten)]
    limit: MaxStates,
    #[command(flatten)]
    threads: Threads,
}

impl Measure {
    fn watched(&self, scenario: &Scenario, target: Option<f64>) -> Result<Watched, Failure> {
        if self.metric.is_none() && target.is_some_and(|target| !(0.0..=1.0).contains(&target)) {
            return Err(Failure::new(
                "a target win rate is a number from 0 to 1",
                "write `--target 0.6` or `--target 60%`",
            ));
        }
        Ok(Watched::of(scenario, self.team.as_deref(), self.metric.as_deref())?)
    }

    fn method(&self, scenario: &Scenario, battles: u64) -> Method {
        match self.exact {
            true => Method::Exact { max_states: self.limit.get() },
            false => {
                Method::Sampled { seed: self.seed.of(scenario), battles: self.battles.unwrap_or(battles) }
            }
        }
    }

    fn seed(&self, scenario: &Scenario) -> Option<u64> {
        (!self.exact).then(|| self.seed.of(scenario))
    }

    fn work(&self) -> Work {
        Work::whole(if self.exact { "states" } else { "battles" })
    }
}

fn target(text: &str) -> Result<f64, String> {
    let number = text
        .strip_suffix('%')
        .map_or_else(|| text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    number
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| "expected a number, such as 0.5 or 50%".into())
}

fn tolerance(text: &str) -> Result<f64, String> {
    target(text)
        .ok()
        .filter(|number| *number >= 0.0)
        .ok_or_else(|| "expected a number from 0, such as 0.01 or 1%".into())
}

/// Measure a scenario at each of some values of one or two settings
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish sweep battle.ron --vary characters.Orc.level=1..10\n  \
    skirmish sweep battle.ron --vary constants.crit=0..0.5:0.05 --vary characters.Orc.count=1,2,4 --html map.html")]
pub(crate) struct Sweep {
    #[command(flatten)]
    input: Input,
    /// A path as for --set, with its values: LOW..HIGH, LOW..HIGH:STEP or A,B,C; once or twice
    #[arg(long, value_name = "PATH=VALUES", required = true)]
    vary: Vec<Axis>,
    /// A win rate or mean to mark
    #[arg(long, value_name = "VALUE", value_parser = target, allow_negative_numbers = true)]
    target: Option<f64>,
    #[command(flatten)]
    measure: Measure,
    #[command(flatten)]
    outputs: Outputs,
}

impl Sweep {
    pub(super) fn run(&self, session: &Session) -> Ended {
        if self.vary.len() > 2 {
            return Err(Failure::new("a sweep varies one or two settings", "fix the others with `--set`"));
        }
        let (scenario, measure) = (self.input.load(&session.engine)?, &self.measure);
        let (watched, method) = (measure.watched(&scenario, self.target)?, measure.method(&scenario, 10_000));
        let work = match method {
            Method::Sampled { battles, .. } => Work::battles(Some(
                self.vary.iter().fold(battles, |total, axis| total.saturating_mul(axis.values.len() as u64)),
            )),
            Method::Exact { .. } => Work { stoppable: true, ..measure.work() },
        };
        let delivery = self.outputs.claim(&[&scenario])?;
        let sweep = session.in_lab(measure.threads, work, |lab| {
            lab.sweep(&scenario, &self.vary, method, watched, self.target)
        })?;
        let provenance = session.provenance(&[&scenario], measure.seed(&scenario));
        delivery.deliver(&sweep, &provenance, Verdict::Done.unless_partial(sweep.partial))
    }
}

/// Find the value of a setting that reaches a target win rate or metric; exit 1 if none is found
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish tune battle.ron --vary characters.Orc.stats.max_health=50..300 --target 70%\n  \
    skirmish tune battle.ron --vary constants.armor_rate=0.0..1.0 --metric 'mana left' --target 20"
)]
pub(crate) struct Tune {
    #[command(flatten)]
    input: Input,
    /// A path as for --set, with its range: 1..20 for whole numbers, 1.0..20.0 for fractions
    #[arg(long, value_name = "PATH=LOW..HIGH")]
    vary: Span,
    /// The win rate or mean to reach [default: 0.5 for a win rate]
    #[arg(long, value_name = "VALUE", value_parser = target, allow_negative_numbers = true)]
    target: Option<f64>,
    /// How far off the answer may be, where the range steps over the target [default: up to 2.5%, or a twentieth of a mean]
    #[arg(long, value_name = "VALUE", value_parser = tolerance)]
    tolerance: Option<f64>,
    #[command(flatten)]
    measure: Measure,
    #[command(flatten)]
    outputs: Outputs,
}

impl Tune {
    pub(super) fn run(&self, session: &Session) -> Ended {
        let (scenario, measure) = (self.input.load(&session.engine)?, &self.measure);
        let target = self.target.or(measure.metric.is_none().then_some(0.5));
        let target = target.ok_or_else(|| Failure::new("a metric needs a target", "add `--target VALUE`"))?;
        let (watched, method) =
            (measure.watched(&scenario, Some(target))?, measure.method(&scenario, 100_000));
        let delivery = self.outputs.claim(&[&scenario])?;
        let tuning = session.in_lab(measure.threads, measure.work(), |lab| {
            lab.tune(
                &scenario,
                &self.vary,
                method,
                Target { watched, value: target, tolerance: self.tolerance },
            )
        })?;
        let provenance = session.provenance(&[&scenario], measure.seed(&scenario));
        delivery.deliver(&tuning, &provenance, Verdict::passed(tuning.reached))
    }
}
