//! `matchups`

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
use super::flags;
use super::limits::{LEVEL, count_or};
use super::parts::{SEARCHED_BATTLES, limited};
use super::{Job, Request};
use crate::lab::{Answer, Lab, LabError, Matchups, Stage, Strategy, Unit, Verdict};

/// The battles for each pair from each side, unless the request says otherwise.
const BATTLES: u64 = 2_000;

/// Has every class duel every class, from both sides.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchupsRequest {
    /// A built-in ruleset, a ruleset file, or a scenario whose rules are meant [default: standard]
    pub rules: Option<PathBuf>,
    /// The classes [default: all]
    #[cfg_attr(feature = "cli", arg(long, value_delimiter = ',', value_name = "A,B"))]
    pub classes: Vec<String>,
    /// The level of both duellists [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_parser = flags::level))]
    pub level: Option<u32>,
    /// How many battles for each pair, from each side [default: 2000, or 200 with a search]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// Have both duellists play by tactics, random, trained, trained:BATTLES, search, search:PLAYOUTS or best
    #[cfg_attr(feature = "cli", arg(long, value_name = "HOW", default_value_t))]
    pub play: Strategy,
    /// Give up on exact odds and on `best` past this many states [default: 5000000, or a tenth of that for `advise`]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = flags::count))]
    pub max_states: Option<u64>,
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub set: Vec<String>,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
}

impl Request for MatchupsRequest {
    type Result = Matchups;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Matchups>, LabError> {
        LEVEL.check("level", self.level.map(f64::from))?;
        let (rules, lab) = (lab.rules(self.rules.as_deref(), &self.set)?, limited(lab, self.max_states)?);
        let usual = if matches!(self.play, Strategy::Search(_)) { SEARCHED_BATTLES } else { BATTLES };
        let (seed, battles) = (lab.seed_for(self.seed, &rules), count_or("battles", self.battles, usual)?);
        let duellist = (self.level.unwrap_or(1), self.play);
        Ok(Job::new(rules.files(), move || {
            let stage = Stage::whole(Unit::Battles);
            let matchups =
                lab.stage(stage, |lab| lab.matchups(&rules, &self.classes, duellist, seed, battles))?;
            Ok(Answer::new(matchups, Verdict::Done).with_page(lab.invocation.provenance(
                &[rules],
                &[],
                Some(seed),
            )))
        }))
    }
}
