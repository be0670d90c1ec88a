//! `skirmish tune`

use std::path::PathBuf;

use clap::Args;
use skirmish_lab::{Case, Rows, Span, Target, Varied, set_or_varied};
use skirmish_rules::FileKind;

use super::check::ron_files;
use super::measure::{Measure, target};
use crate::Scenario;
use crate::cli::args::Settings;
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::players::default_battles;
use crate::cli::session::{Outputs, Session};

/// The most scenarios of one `tune`, all of which are held in memory.
const MAX_CASES: usize = 1_000;

/// Find the value of a setting that reaches a target, or of several that meet `expect` lists; exit 1 if none is found
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish tune battle.ron --vary characters.Orc.stats.max_health=50..300 --target 70%\n  \
    skirmish tune battle.ron --vary constants.armor_rate=0.0..1.0 --metric 'mana left' --target 20\n  \
    skirmish tune encounters --expect --vary classes.Orc.stats.max_health=60..140 --vary classes.Orc.stats.strength=8..20"
)]
pub(crate) struct Tune {
    /// The scenario, or - for standard input; with --expect, any number of them, or folders
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// A path as for --set, with its range: 1..20 for whole numbers, 1.0..20.0 for fractions; with --expect, any number
    #[arg(long, value_name = "PATH=LOW..HIGH", required = true)]
    vary: Vec<Span>,
    /// Aim at every entry of the scenarios' `expect` lists, in place of one target
    #[arg(long, conflicts_with_all = ["target", "tolerance", "team", "metric"])]
    expect: bool,
    /// With --expect, take each row of this sheet as a scenario, as sweep does
    #[arg(long, value_name = "FILE.csv")]
    rows: Option<PathBuf>,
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
        match (&self.files[..], &self.vary[..], &self.rows) {
            _ if self.expect => self.fit(session),
            ([file], [span], None) => {
                let scenario = self.settings.scenario(&session.engine, file)?;
                set_or_varied(&scenario, &self.settings.settings, &[span.path()])?;
                self.search(session, &self.measure.casting.apply(&scenario)?, span)
            }
            _ => Err(Failure::new(
                "one target settles one number of one scenario",
                "for more, write the targets in `expect` lists and add `--expect`",
            )),
        }
    }

    /// Several numbers, for the `expect` lists.
    fn fit(&self, session: &Session) -> Ended {
        let (files, loader, measure) =
            (ron_files(&self.files)?, self.settings.loader(&session.engine), &self.measure);
        let scenarios = files.iter().map(|file| loader.file(file, None)).collect::<Result<Vec<_>, _>>()?;
        let inputs: Vec<PathBuf> =
            scenarios.iter().flat_map(Scenario::files).chain(self.rows.clone()).collect();
        let delivery = self.outputs.claim_beside(&inputs)?;
        // A folder holds rulesets too.
        let scenarios = scenarios.iter().filter(|it| it.program().kind() == FileKind::Scenario);
        let scenarios = scenarios.map(|it| measure.casting.apply(it)).collect::<Result<Vec<_>, _>>()?;
        let scenarios: Vec<&Scenario> = scenarios.iter().collect();
        let Some(first) = scenarios.first() else {
            return Err(Failure::new(
                "there is no scenario among these files",
                "name one that has an `expect` list",
            ));
        };
        let (cases, method) =
            (self.cases(&scenarios)?, measure.method(first, default_battles(&scenarios, 20_000)));
        let fit = measure.in_lab(session, measure.work(false), |lab| lab.fit(cases, &self.vary, method))?;
        let mut provenance = session.provenance(&scenarios, measure.seed(first));
        provenance.files.extend(self.rows.iter().map(|path| path.display().to_string()));
        delivery.deliver(&fit, &provenance, Verdict::passed(fit.reached))
    }

    /// Each scenario, or each of its rows.
    fn cases(&self, scenarios: &[&Scenario]) -> Result<Vec<Case>, Failure> {
        let (rows, mut cases) = (self.rows.as_deref().map(Rows::read).transpose()?, Vec::new());
        let varied = Vec::from_iter(self.vary.iter().map(Span::path));
        for &scenario in scenarios {
            rows.iter().try_for_each(|rows| {
                rows.check_paths(scenario, &self.settings.settings, Varied::Tuned(&varied))
            })?;
            let file = scenario.program().name();
            cases.extend(rows.is_none().then(|| Case { name: file.into(), scenario: scenario.clone() }));
            for row in rows.iter().flat_map(|rows| rows.apply(scenario)).take(MAX_CASES + 1) {
                let (row, scenario) = row?;
                let name = if scenarios.len() > 1 { format!("{file}, {}", row.name) } else { row.name };
                cases.push(Case { name, scenario });
            }
            if cases.len() > MAX_CASES {
                let message = "these scenarios are past the limit of 1,000 in one `tune`";
                return Err(Failure::new(message, "tune one group of encounters at a time"));
            }
        }
        Ok(cases)
    }

    /// One number, for one target.
    fn search(&self, session: &Session, scenario: &Scenario, span: &Span) -> Ended {
        let measure = &self.measure;
        if measure.metric.is_none() && self.tolerance.is_some_and(|tolerance| tolerance > 1.0) {
            return Err(Failure::new(
                "the tolerance of a win rate is a number from 0 to 1",
                "for 2.5 percentage points, write `--tolerance 2.5%` or `--tolerance 0.025`",
            ));
        }
        let target = self.target.or(measure.metric.is_none().then_some(0.5));
        let target = target.ok_or_else(|| Failure::new("a metric needs a target", "add `--target VALUE`"))?;
        let (watched, method) = (measure.watched(scenario, Some(target))?, measure.method(scenario, 100_000));
        let delivery = self.outputs.claim(&[scenario])?;
        let tuning = measure.in_lab(session, measure.work(false), |lab| {
            lab.tune(scenario, span, method, Target { watched, value: target, tolerance: self.tolerance })
        })?;
        let provenance = session.provenance(&[scenario], measure.seed(scenario));
        delivery.deliver(&tuning, &provenance, Verdict::passed(tuning.reached))
    }
}

fn tolerance(text: &str) -> Result<f64, String> {
    target(text)
        .ok()
        .filter(|number| *number >= 0.0)
        .ok_or_else(|| "expected a number from 0, such as 0.01 or 1%".into())
}
