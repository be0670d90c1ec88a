//! The parts that many requests have: a scenario, and who plays it.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use skirmish_rules::Aim;

#[cfg(feature = "cli")]
use super::flags;
use super::limits::count_or;
use super::require;
use crate::lab::{Lab, LabError, Strategy, TrainedPlayer};
use crate::{Diagnostic, Scenario};

/// The battles of a request, unless it says otherwise: of most, and of any in which a team searches.
pub(super) const USUAL_BATTLES: u64 = 10_000;
pub(super) const SEARCHED_BATTLES: u64 = 200;

/// A scenario to load, with changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Input {
    /// The scenario, or - for standard input
    pub file: PathBuf,
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub set: Vec<String>,
}

impl Input {
    /// The `run` command of this scenario, with these flags.
    pub(super) fn replay_command(&self, lab: &Lab, flags: &[String]) -> String {
        let (file, settings) =
            (self.file.to_string_lossy(), self.set.iter().flat_map(|setting| ["--set", setting]));
        lab.invocation
            .command(["run", &file].into_iter().chain(flags.iter().map(String::as_str)).chain(settings))
    }
}

/// Who plays, and for what.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Players {
    /// Have a team play by tactics, random, trained, trained:BATTLES, search, search:PLAYOUTS, best, or the file of a trained player; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEAM=HOW", value_parser = flags::team_and_player))]
    #[serde(serialize_with = "write_map", deserialize_with = "read_map")]
    pub play: Vec<(String, String)>,
    /// Have the team that looks ahead play for the most of this metric or formula, in place of a win
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "X", allow_hyphen_values = true, conflicts_with = "minimize")
    )]
    pub maximize: Option<String>,
    /// Have it play for the least of this
    #[cfg_attr(feature = "cli", arg(long, value_name = "X", allow_hyphen_values = true))]
    pub minimize: Option<String>,
    /// Give up on exact odds and on `best` past this many states [default: 5000000, or a tenth of that for `advise`]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = flags::count))]
    pub max_states: Option<u64>,
}

fn write_map<S: Serializer>(pairs: &[(String, String)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(pairs.iter().map(|(team, player)| (team, player)))
}

fn read_map<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, String)>, D::Error> {
    IndexMap::<_, _>::deserialize(from).map(Vec::from_iter)
}

impl Players {
    pub(super) fn goal(&self) -> Result<Option<Aim<'_>>, LabError> {
        let (most, least) = (self.maximize.as_deref(), self.minimize.as_deref());
        require(
            most.and(least).is_none(),
            "a team plays for one goal",
            "leave out `maximize` or `minimize`",
        )?;
        Ok(most.map(Aim::Maximize).or(least.map(Aim::Minimize)))
    }

    /// A scenario, played so.
    pub(crate) fn apply(&self, lab: &Lab, scenario: &Scenario) -> Result<Scenario, LabError> {
        self.seat(lab, scenario, self.goal()?)
    }

    /// A scenario with these players, who have this goal.
    pub(super) fn seat(
        &self,
        lab: &Lab,
        scenario: &Scenario,
        goal: Option<Aim<'_>>,
    ) -> Result<Scenario, LabError> {
        let (mut strategies, mut saved) = (Vec::new(), IndexMap::new());
        for (team, how) in &self.play {
            saved.shift_remove(team);
            match how.parse::<Strategy>() {
                Ok(strategy) => strategies.push((team.clone(), strategy)),
                Err(error) if !names_a_file(lab, how) => return Err(Box::new(Diagnostic::from(error)).into()),
                Err(_) => {
                    strategies.push((team.clone(), Strategy::Trained(None)));
                    saved.insert(team, how);
                }
            }
        }
        saved.into_iter().try_fold(lab.played(scenario, &strategies, goal)?, |scenario, (team, file)| {
            let player = TrainedPlayer::parse(file, &lab.loader(&[]).text_of(Path::new(file))?)?;
            player.playing(&scenario, team).map_err(|error| error.during(&format!("in `{file}`")))
        })
    }

    /// A request's scenario, played so.
    pub(super) fn load(&self, lab: &Lab, input: &Input) -> Result<Scenario, LabError> {
        self.apply(lab, &lab.scenario(&input.file, &input.set)?)
    }

    /// The lab that does the work, held to these players' limit on states.
    pub(crate) fn limit(&self, lab: &Lab) -> Result<Lab, LabError> {
        limited(lab, self.max_states)
    }

    /// Their flags, and the lab's own, for a command that replays a battle.
    pub(crate) fn arguments(&self, lab: &Lab, with_goal: bool) -> Vec<String> {
        let play = lab
            .strategies
            .iter()
            .map(|(team, how)| (team.clone(), how.to_string()))
            .chain(self.play.iter().cloned())
            .map(|(team, how)| ("--play", Some(format!("{team}={how}"))));
        let goal = [("--maximize", self.maximize.clone()), ("--minimize", self.minimize.clone())];
        let limit = ("--max-states", self.max_states.map(|states| states.to_string()));
        let all = play.chain(goal.into_iter().filter(|_| with_goal)).chain([limit]);
        all.filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
    }
}

/// Whether a player that is no [`Strategy`] is meant as a file, and is not just misspelt.
fn names_a_file(lab: &Lab, how: &str) -> bool {
    (how.contains(['.', '/', '\\']) && !how.starts_with("search:") && !how.starts_with("trained:"))
        || lab.loader(&[]).text_of(Path::new(how)).is_ok()
}

/// A lab with another limit on states, if one is given.
pub(super) fn limited(lab: &Lab, max_states: Option<u64>) -> Result<Lab, LabError> {
    let states = count_or("max_states", max_states, lab.max_states as u64)?;
    Ok(lab.clone().max_states(usize::try_from(states).unwrap_or(usize::MAX)))
}

/// The battles to run of these scenarios: those `given`, or else the `usual` number, or far fewer with a search.
pub(super) fn battles(given: Option<u64>, scenarios: &[Scenario], usual: u64) -> Result<u64, LabError> {
    let has_search = scenarios.iter().any(|scenario| scenario.program().script.has_search());
    count_or("battles", given, if has_search { SEARCHED_BATTLES } else { usual })
}
