//! `sweep`

use std::path::PathBuf;
use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use skirmish_lab::{Axis, Method, Varied, set_or_varied};

#[cfg(feature = "cli")]
use super::flags;
use super::measure::varied;
use super::parts::USUAL_BATTLES;
use super::{Input, Job, Measure, Players, Request, inputs, require};
use crate::lab::{Answer, Lab, LabError, Stage, Sweep, Verdict};

/// Measures a scenario at each of some values of one or two settings, or at each row of a sheet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SweepRequest {
    /// The scenario, and changes to it
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,
    /// A path as for --set, with its values: LOW..HIGH, LOW..HIGH:STEP or A,B,C; once or twice
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUES", value_parser = flags::text_of::<Axis>, required_unless_present = "rows"))]
    pub vary: Vec<String>,
    /// A sheet with paths as headings and an optional column `name`, to run a row at a time; without --vary, exit 1 if a row is not as expected
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE.csv"))]
    pub rows: Option<PathBuf>,
    /// A win rate or mean to mark
    #[cfg_attr(feature = "cli", arg(long, value_name = "VALUE", value_parser = flags::target, allow_negative_numbers = true))]
    pub target: Option<f64>,
    /// What is measured, and how
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub measure: Measure,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
}

impl Request for SweepRequest {
    type Result = Sweep;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Sweep>, LabError> {
        let (vary, sheets, measure) = (varied::<Axis>(&self.vary)?, self.rows.as_slice(), &self.measure);
        let is_flat = (1..=2).contains(&(vary.len() + sheets.len()));
        require(
            is_flat,
            "a sweep varies one or two settings, or the rows and one",
            "fix the others with `--set`",
        )?;
        let (scenario, lab) = (self.players.load(lab, &self.input)?, self.players.limit(lab)?);
        let watched = measure.watched(&scenario, self.target)?;
        let method = measure.method(&lab, from_ref(&scenario), USUAL_BATTLES)?;
        Ok(Job::new(inputs(from_ref(&scenario), sheets), move || {
            let (settings, paths) = (&self.input.set, Vec::from_iter(vary.iter().map(|axis| &*axis.path)));
            set_or_varied(&scenario, settings, &paths)?;
            let rows = lab.rows(self.rows.as_deref())?;
            rows.iter().try_for_each(|rows| rows.check_paths(&scenario, settings, Varied::Swept(&paths)))?;
            let rows = rows.map(|rows| Axis::of_rows(&rows, &scenario)).transpose()?;
            let axes = Vec::from_iter(rows.into_iter().chain(vary));
            let of_grid =
                |each| axes.iter().fold(each, |all: u64, axis| all.saturating_mul(axis.values.len() as u64));
            let total =
                if let Method::Sampled { battles, .. } = method { Some(of_grid(battles)) } else { None };
            let stage = Stage::partial(measure.unit(), total);
            let sweep = lab.stage(stage, |lab| lab.sweep(&scenario, &axes, method, watched, self.target))?;
            // A grid is there to look for values, so most of its cells are meant to miss.
            let is_off =
                self.vary.is_empty() && sweep.points.iter().flat_map(|it| &it.expected).any(|it| !it.passed);
            let verdict = Verdict::passed(!is_off).unless_partial(sweep.partial);
            let seed = measure.seed(&lab, &scenario).filter(|_| !sweep.varies_seed());
            Ok(Answer::new(sweep, verdict).with_page(lab.invocation.provenance(&[scenario], sheets, seed)))
        }))
    }
}
