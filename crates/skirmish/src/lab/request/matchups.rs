//! `matchups`

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use skirmish_lab::MatchupsOptions;

#[cfg(feature = "cli")]
use super::flags;
use super::limits::{COUNT, LEVEL, count_or};
use super::parts::{SEARCHED_BATTLES, limited};
use super::{Job, Request};
use crate::lab::{Answer, Lab, LabError, Matchups, Stage, Strategy, Unit, Verdict};

/// The battles for each pair from each side, unless the request says otherwise: of duellists, and of teams.
const BATTLES: u64 = 2_000;
const TEAM_BATTLES: u64 = 1_000;

/// Plays every class, or teams of classes, against each other, and finds the mix that nothing beats.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchupsRequest {
    /// A built-in ruleset, a ruleset file, or a scenario: duels take its rules, and --teams the places of its two teams [default: standard]
    pub rules: Option<PathBuf>,
    /// Play teams of this many different classes, in place of duels
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = flags::count))]
    pub teams: Option<u64>,
    /// The classes, by name or by tag [default: all]
    #[cfg_attr(feature = "cli", arg(long, value_delimiter = ',', value_name = "A,B"))]
    pub classes: Vec<String>,
    /// Everybody's level [default: 1, or that of the member whose place it takes]
    #[cfg_attr(feature = "cli", arg(long, value_parser = flags::level))]
    pub level: Option<u32>,
    /// How many battles for each pair, from each side [default: 2000, or 1000 for teams; 200 with a search]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// Have both sides play by tactics, random, trained, trained:BATTLES, search, search:PLAYOUTS or best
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
        COUNT.check("teams", self.teams.map(|size| size as f64))?;
        let (rules, lab) = (lab.rules(self.rules.as_deref(), &self.set)?, limited(lab, self.max_states)?);
        let usual = if matches!(self.play, Strategy::Search(_)) {
            SEARCHED_BATTLES
        } else {
            self.teams.map_or(BATTLES, |_| TEAM_BATTLES)
        };
        let (seed, battles) = (lab.seed_for(self.seed, &rules), count_or("battles", self.battles, usual)?);
        let team_size = self.teams.map(|size| usize::try_from(size).unwrap_or(usize::MAX));
        let options = MatchupsOptions {
            classes: &self.classes,
            team_size,
            level: self.level,
            player: self.play,
            seed,
            battles,
        };
        Ok(Job::new(rules.files(), move || {
            let stage = Stage::whole(Unit::Battles);
            let matchups = lab.stage(stage, |lab| lab.matchups(&rules, &options))?;
            Ok(Answer::new(matchups, Verdict::Done).with_page(lab.invocation.provenance(
                &[rules],
                &[],
                Some(seed),
            )))
        }))
    }
}
