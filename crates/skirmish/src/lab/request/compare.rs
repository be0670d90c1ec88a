//! `compare`

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use skirmish_report::html::{Page, Provenance, Sides};

#[cfg(feature = "cli")]
use super::flags;
use super::parts::{USUAL_BATTLES, battles};
use super::{Job, Players, Request, inputs, require};
use crate::lab::{Answer, Comparison, Lab, LabError, Stage, Unit, Verdict};

/// Shows what a change does: two scenarios, or one without and with `set`, on the same seeds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompareRequest {
    /// The first scenario
    pub first: PathBuf,
    /// The second, to which --set applies [default: the first]
    pub second: Option<PathBuf>,
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub set: Vec<String>,
    /// Change a value in both; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub both: Vec<String>,
    /// How many battles of each [default: 10000, or 200 with a search]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
}

impl Request for CompareRequest {
    type Result = Comparison;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Comparison>, LabError> {
        let help = "give a second one, or a change with `--set PATH=VALUE`";
        require(
            self.second.is_some() || !self.set.is_empty(),
            "there is nothing to compare this scenario with",
            help,
        )?;
        let first = lab.scenario(&self.first, &self.both)?;
        let second = match &self.second {
            // Standard input can be read only once.
            None if self.first.as_os_str() == "-" => first.with_settings(&self.set)?,
            second => {
                lab.scenario(second.as_ref().unwrap_or(&self.first), &[&self.both[..], &self.set].concat())?
            }
        };
        let both = [self.players.apply(lab, &first)?, self.players.apply(lab, &second)?];
        let (battles, lab) = (battles(self.battles, &both, USUAL_BATTLES)?, self.players.limit(lab)?);
        Ok(Job::new(inputs(&both, &[]), move || {
            let ([first, second], seed) = (&both, self.seed.or(lab.seed));
            let sets_seed = self.set.iter().any(|it| it.split('=').next().map(str::trim) == Some("seed"));
            let seeds = [seed, if sets_seed { Some(second.seed()) } else { seed }];
            let stage = Stage::partial(Unit::Battles, Some(2 * battles));
            let comparison = lab.stage(stage, |lab| lab.compare(first, second, seeds, battles))?;
            let verdict = Verdict::Done.unless_partial(comparison.partial);
            let provenance = lab.invocation.provenance(&both, &[], Some(lab.seed_for(seed, first)));
            Ok(Answer::new(comparison, verdict).with_page_by(move |comparison| {
                let files = both.each_ref().map(|scenario| scenario.program().name().into());
                let sides = Some(Sides { files, edits: both[0].program().edits(both[1].program()) });
                Ok(comparison.html(&Provenance { sides, ..provenance.clone() }))
            }))
        }))
    }
}
