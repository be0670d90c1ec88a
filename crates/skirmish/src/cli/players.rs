//! The flags that say who plays.

use clap::Args;
use skirmish_lab::{DEFAULT_MAX_STATES, Lab};
use skirmish_rules::Aim;
use skirmish_rules::program::Strategy;

use super::args;
use crate::{LoadError, Scenario};

/// The battles of a command in which a team searches, unless it is told otherwise.
pub(super) const SEARCHED_BATTLES: u64 = 200;

#[derive(Args, Clone, Copy)]
pub(super) struct MaxStates {
    /// Give up on exact odds and on `best` past this many states; `advise` takes a tenth of the default
    #[arg(long, value_name = "N", value_parser = args::battles, default_value_t = DEFAULT_MAX_STATES as u64)]
    max_states: u64,
}

impl MaxStates {
    pub(super) fn get(self) -> usize {
        usize::try_from(self.max_states).unwrap_or(usize::MAX)
    }

    /// The same lab, held to this limit.
    pub(super) fn on<'a>(self, lab: &Lab<'a>) -> Lab<'a> {
        Lab { max_states: self.get(), ..*lab }
    }
}

/// Who plays, and for what.
#[derive(Args, Clone)]
pub(super) struct Casting {
    /// Have a team play by tactics, random, search, search:PLAYOUTS or best; may be repeated
    #[arg(long, value_name = "TEAM=HOW", value_parser = team_and_player)]
    play: Vec<(String, Strategy)>,
    /// Have the team that looks ahead play for the most of this metric or formula, in place of a win
    #[arg(long, value_name = "X", allow_hyphen_values = true, conflicts_with = "minimize")]
    maximize: Option<String>,
    /// The same for the least
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    minimize: Option<String>,
    #[command(flatten)]
    pub(super) limit: MaxStates,
}

fn team_and_player(text: &str) -> Result<(String, Strategy), String> {
    let (team, how) = text.rsplit_once('=').ok_or("expected TEAM=HOW, such as heroes=search")?;
    Ok((team.trim().into(), how.parse::<Strategy>().map_err(|error| error.to_string())?))
}

impl Casting {
    pub(super) fn goal(&self) -> Option<Aim<'_>> {
        self.maximize.as_deref().map(Aim::Maximize).or(self.minimize.as_deref().map(Aim::Minimize))
    }

    /// The scenario, played so.
    pub(super) fn apply(&self, scenario: &Scenario) -> Result<Scenario, LoadError> {
        self.apply_for(scenario, self.goal())
    }

    /// The same with another goal, or with none but the scenario's.
    pub(super) fn apply_for(
        &self,
        scenario: &Scenario,
        goal: Option<Aim<'_>>,
    ) -> Result<Scenario, LoadError> {
        let players: Vec<_> = self.play.iter().map(|(team, player)| (team.as_str(), *player)).collect();
        if players.is_empty() && goal.is_none() {
            Ok(scenario.clone())
        } else {
            scenario.program().played(&players, goal)
        }
    }

    /// Its flags, for a command that replays a battle.
    pub(super) fn arguments(&self, with_goal: bool) -> Vec<String> {
        let play = self.play.iter().map(|(team, player)| ("--play", Some(format!("{team}={player}"))));
        let goal = [("--maximize", self.maximize.clone()), ("--minimize", self.minimize.clone())];
        let limit = (self.limit.get() != DEFAULT_MAX_STATES).then(|| self.limit.get().to_string());
        let all = play.chain(goal.into_iter().filter(|_| with_goal)).chain([("--max-states", limit)]);
        all.filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
    }
}

/// The battles to run of these scenarios unless told otherwise: the `usual` number, or far fewer with a search.
pub(super) fn default_battles(scenarios: &[&Scenario], usual: u64) -> u64 {
    if scenarios.iter().any(|scenario| scenario.program().script.has_search()) {
        SEARCHED_BATTLES
    } else {
        usual
    }
}
