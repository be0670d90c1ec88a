//! `list`

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
use super::flags;
use super::limits::LEVEL;
use super::{Job, Request};
use crate::lab::{Answer, Catalogue, Lab, LabError, Verdict};

const USUAL_LEVELS: &[u32] = &[1, 2, 3, 5, 10];

/// Shows what a ruleset holds, merged, with each class's final stats by level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ListRequest {
    /// A built-in ruleset, a ruleset file, or a scenario whose rules are meant [default: standard]
    pub rules: Option<PathBuf>,
    /// The levels to show [default: 1,2,3,5,10]
    #[cfg_attr(feature = "cli", arg(long, value_delimiter = ',', value_parser = flags::level))]
    pub levels: Vec<u32>,
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub set: Vec<String>,
}

impl Request for ListRequest {
    type Result = Catalogue;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Catalogue>, LabError> {
        LEVEL.check("levels", self.levels.iter().copied().map(f64::from))?;
        let rules = lab.rules(self.rules.as_deref(), &self.set)?;
        let levels = if self.levels.is_empty() { USUAL_LEVELS } else { &self.levels };
        Ok(Job::new(rules.files(), move || {
            Ok(Answer::new(skirmish_lab::catalogue(&lab.engine.extensions, &rules, levels)?, Verdict::Done))
        }))
    }
}
