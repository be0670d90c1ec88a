//! `tune`, for one target or for `expect` lists.

use std::path::PathBuf;
use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use skirmish_lab::{Case, Span, Target, Varied, set_or_varied};
use skirmish_report::html::Provenance;
use skirmish_report::{Document, Report};
use skirmish_rules::FileKind;

#[cfg(feature = "cli")]
use super::flags;
use super::limits::TOLERANCE;
use super::measure::varied;
use super::{Job, Measure, Players, Request, inputs, refusal, require};
use crate::Scenario;
use crate::lab::{Answer, Fit, Lab, LabError, Stage, Tuning, Verdict};

/// The most scenarios of one `tune`, all of which are held in memory.
const MAX_CASES: usize = 1_000;
/// The battles for each value, unless the request says otherwise: for one target, and for `expect` lists.
const BATTLES_FOR_A_TARGET: u64 = 100_000;
const BATTLES_FOR_LISTS: u64 = 20_000;

/// Finds the value of a setting that reaches a target, or of several that meet `expect` lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TuneRequest {
    /// The scenario, or - for standard input; with --expect, any number of them, or folders
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "FILE"))]
    pub files: Vec<PathBuf>,
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub set: Vec<String>,
    /// A path as for --set, with its range: 1..20 for whole numbers, 1.0..20.0 for fractions; with --expect, any number
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=LOW..HIGH", value_parser = flags::text_of::<Span>, required = true))]
    pub vary: Vec<String>,
    /// Aim at every entry of the scenarios' `expect` lists, in place of one target
    #[cfg_attr(feature = "cli", arg(long, conflicts_with_all = ["target", "tolerance", "team", "metric"]))]
    pub expect: bool,
    /// With --expect, take each row of this sheet as a scenario, as sweep does
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE.csv"))]
    pub rows: Option<PathBuf>,
    /// The win rate or mean to reach [default: 0.5 for a win rate]
    #[cfg_attr(feature = "cli", arg(long, value_name = "VALUE", value_parser = flags::target, allow_negative_numbers = true))]
    pub target: Option<f64>,
    /// How far off the answer may be, where the range steps over the target [default: up to 2.5%, or a twentieth of a mean]
    #[cfg_attr(feature = "cli", arg(long, value_name = "VALUE", value_parser = flags::tolerance))]
    pub tolerance: Option<f64>,
    /// What is measured, and how
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub measure: Measure,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
}

/// The result of a [`TuneRequest`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Tuned {
    /// One number, for one target.
    Target(Tuning),
    /// Several numbers, for `expect` lists.
    Lists(Fit),
}

impl Request for TuneRequest {
    type Result = Tuned;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Tuned>, LabError> {
        let (spans, lab) = (varied::<Span>(&self.vary)?, self.players.limit(lab)?);
        require(!spans.is_empty(), "there is no number to tune", "give `vary` a path and its range")?;
        match (&self.files[..], &spans[..], &self.rows) {
            _ if self.expect => self.for_lists(lab, spans),
            ([file], [span], None) => {
                let scenario = lab.scenario(file, &self.set)?;
                set_or_varied(&scenario, &self.set, &[span.path()])?;
                self.for_target(self.players.apply(&lab, &scenario)?, lab, span.clone())
            }
            _ => Err(refusal(
                "one target settles one number of one scenario",
                "for more, write the targets in `expect` lists and add `--expect`",
            )),
        }
    }
}

impl TuneRequest {
    fn for_target(&self, scenario: Scenario, lab: Lab, span: Span) -> Result<Job<'_, Tuned>, LabError> {
        let Self { ref measure, tolerance, .. } = *self;
        TOLERANCE.check("tolerance", tolerance)?;
        require(
            measure.metric.is_some() || tolerance.is_none_or(|tolerance| tolerance <= 1.0),
            "the tolerance of a win rate is a number from 0 to 1",
            "for 2.5 percentage points, write `--tolerance 2.5%` or `--tolerance 0.025`",
        )?;
        let value = self.target.or(measure.metric.is_none().then_some(0.5));
        let value = value.ok_or_else(|| refusal("a metric needs a target", "add `--target VALUE`"))?;
        let target = Target { watched: measure.watched(&scenario, Some(value))?, value, tolerance };
        let method = measure.method(&lab, from_ref(&scenario), BATTLES_FOR_A_TARGET)?;
        Ok(Job::new(scenario.files(), move || {
            let tuning =
                lab.stage(Stage::whole(measure.unit()), |lab| lab.tune(&scenario, &span, method, target))?;
            let (verdict, seed) = (Verdict::passed(tuning.reached), measure.seed(&lab, &scenario));
            Ok(Answer::new(Tuned::Target(tuning), verdict).with_page(lab.invocation.provenance(
                &[scenario],
                &[],
                seed,
            )))
        }))
    }

    fn for_lists(&self, lab: Lab, spans: Vec<Span>) -> Result<Job<'_, Tuned>, LabError> {
        let (loader, measure, sheets) = (lab.loader(&self.set), &self.measure, self.rows.as_slice());
        let has_target =
            self.target.or(self.tolerance).is_some() || measure.team.is_some() || measure.metric.is_some();
        require(
            !has_target,
            "`expect` lists have their own targets",
            "leave out `target`, `tolerance`, `team` and `metric`",
        )?;
        let files = loader.file_system.ron_files(&self.files)?;
        let loaded = files.iter().map(|file| loader.file(file, None)).collect::<Result<Vec<_>, _>>()?;
        // A folder holds rulesets too.
        let scenarios = loaded.iter().filter(|it| it.program().kind() == FileKind::Scenario);
        let scenarios = scenarios.map(|it| self.players.apply(&lab, it)).collect::<Result<Vec<_>, _>>()?;
        require(
            !scenarios.is_empty(),
            "there is no scenario among these files",
            "name one that has an `expect` list",
        )?;
        let method = measure.method(&lab, &scenarios, BATTLES_FOR_LISTS)?;
        Ok(Job::new(inputs(&loaded, sheets), move || {
            let cases = self.cases(&lab, &scenarios, &spans)?;
            let fit = lab.stage(Stage::whole(measure.unit()), |lab| lab.fit(cases, &spans, method))?;
            let (verdict, seed) = (Verdict::passed(fit.reached), measure.seed(&lab, &scenarios[0]));
            Ok(Answer::new(Tuned::Lists(fit), verdict)
                .with_page(lab.invocation.provenance(&scenarios, sheets, seed)))
        }))
    }

    /// Each scenario, or each of its rows.
    fn cases(&self, lab: &Lab, scenarios: &[Scenario], spans: &[Span]) -> Result<Vec<Case>, LabError> {
        let (rows, mut cases) = (lab.rows(self.rows.as_deref())?, Vec::new());
        let paths = Vec::from_iter(spans.iter().map(Span::path));
        for scenario in scenarios {
            rows.iter().try_for_each(|rows| rows.check_paths(scenario, &self.set, Varied::Tuned(&paths)))?;
            let file = scenario.program().name();
            cases.extend(rows.is_none().then(|| Case { name: file.into(), scenario: scenario.clone() }));
            for row in rows.iter().flat_map(|rows| rows.apply(scenario)).take(MAX_CASES + 1) {
                let (row, scenario) = row?;
                let name = if scenarios.len() > 1 { format!("{file}, {}", row.name) } else { row.name };
                cases.push(Case { name, scenario });
            }
            let message = "these scenarios are past the limit of 1,000 in one `tune`";
            require(cases.len() <= MAX_CASES, message, "tune one group of encounters at a time")?;
        }
        Ok(cases)
    }
}

impl Report for Tuned {
    fn document(&self, provenance: &Provenance) -> Document {
        match self {
            Self::Target(tuning) => tuning.document(provenance),
            Self::Lists(fit) => fit.document(provenance),
        }
    }

    fn csv(&self) -> String {
        match self {
            Self::Target(tuning) => tuning.csv(),
            Self::Lists(fit) => fit.csv(),
        }
    }
}
