//! `skirmish sweep`

use std::path::PathBuf;

use clap::Args;
use skirmish_lab::{Axis, Method, Rows, Varied, set_or_varied};

use super::measure::{Measure, target};
use crate::cli::args::Input;
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::session::{Outputs, Session, Work};

/// Measure a scenario at each of some values of one or two settings, or at each row of a sheet
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish sweep battle.ron --vary characters.Orc.level=1..10\n  \
    skirmish sweep battle.ron --vary constants.crit=0..0.5:0.05 --vary characters.Orc.count=1,2,4 --html map.html\n  \
    skirmish sweep battle.ron --rows levels.csv --html curve.html")]
pub(crate) struct Sweep {
    #[command(flatten)]
    input: Input,
    /// A path as for --set, with its values: LOW..HIGH, LOW..HIGH:STEP or A,B,C; once or twice
    #[arg(long, value_name = "PATH=VALUES", required_unless_present = "rows")]
    vary: Vec<Axis>,
    /// A sheet with paths as headings and an optional column `name`, to run a row at a time; without --vary, exit 1 if a row is not as expected
    #[arg(long, value_name = "FILE.csv")]
    rows: Option<PathBuf>,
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
        if self.vary.len() + usize::from(self.rows.is_some()) > 2 {
            return Err(Failure::new(
                "a sweep varies one or two settings, or the rows and one",
                "fix the others with `--set`",
            ));
        }
        let (scenario, measure) =
            (self.measure.casting.apply(&self.input.load(&session.engine)?)?, &self.measure);
        let (watched, method) = (measure.watched(&scenario, self.target)?, measure.method(&scenario, 10_000));
        let inputs = [scenario.files(), Vec::from_iter(self.rows.clone())].concat();
        let delivery = self.outputs.claim_beside(&inputs)?;
        let (settings, varied) =
            (&self.input.settings.settings, Vec::from_iter(self.vary.iter().map(|axis| &*axis.path)));
        set_or_varied(&scenario, settings, &varied)?;
        let rows = self.rows.as_deref().map(Rows::read).transpose()?;
        rows.iter().try_for_each(|rows| rows.check_paths(&scenario, settings, Varied::Swept(&varied)))?;
        let rows = rows.map(|rows| Axis::of_rows(&rows, &scenario)).transpose()?;
        let axes: Vec<Axis> = rows.into_iter().chain(self.vary.iter().cloned()).collect();
        let work = match method {
            Method::Sampled { battles, .. } => Work::battles(Some(
                axes.iter().fold(battles, |total, axis| total.saturating_mul(axis.values.len() as u64)),
            )),
            Method::Exact { .. } => measure.work(true),
        };
        let sweep =
            measure.in_lab(session, work, |lab| lab.sweep(&scenario, &axes, method, watched, self.target))?;
        let mut provenance =
            session.provenance(&[&scenario], measure.seed(&scenario).filter(|_| !sweep.varies_seed()));
        provenance.files.extend(self.rows.iter().map(|path| path.display().to_string()));
        // A grid is there to look for values, so most of its cells are meant to miss.
        let is_off =
            self.vary.is_empty() && sweep.points.iter().flat_map(|it| &it.expected).any(|it| !it.passed);
        delivery.deliver(&sweep, &provenance, Verdict::passed(!is_off).unless_partial(sweep.partial))
    }
}
