//! A trained player, and how it is assigned to a team of a scenario.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use skirmish_engine::{Model, ModelSource};
use skirmish_rules::program::{Id, Strategy, TeamId};
use skirmish_rules::{AssignedPlayer, Program, Scenario};

use super::differences::Differences;
use super::network::Network;
use super::policy::TrainedPolicy;
use super::result::Practice;
use crate::LabError;

/// A player that has practised. It prints as the file that `skirmish train --save` writes, and is parsed from one.
/// Cloning it is cheap.
#[derive(Clone)]
pub struct TrainedPlayer(pub(super) Arc<Skill>);

/// What a team has learned.
#[derive(Clone)]
pub(super) struct Skill {
    /// One for each independent practice. The first plays.
    pub(super) networks: Vec<Arc<Network>>,
    pub(super) differences: Arc<Differences>,
    pub(super) mixes: bool,
    pub(super) repertoire: Repertoire,
    pub(super) practice: Practice,
}

/// The names of a team's classes, and of the abilities, cards and items that it starts with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Repertoire {
    classes: BTreeSet<String>,
    actions: BTreeSet<String>,
}

impl Repertoire {
    pub(super) fn of(program: &Program, team: TeamId) -> Self {
        let (script, mut repertoire) = (&program.script, Self::default());
        let profiles =
            BTreeSet::from_iter(script.cast.iter().filter(|it| it.team == team).map(|it| it.profile));
        for profile in profiles.into_iter().map(|profile| &script.profiles[profile]) {
            let (cards, items) = (profile.deck.iter().map(|it| it.0), profile.items.iter().map(|it| it.item));
            let grants = profile.abilities.iter().copied().chain(cards).chain(items);
            let actions = grants.filter(|grant| program.rules.feature(*grant).is_action);
            repertoire.classes.insert(program.class_name(profile.class).to_string());
            repertoire.actions.extend(actions.map(|grant| program.rules.label(grant).to_string()));
        }
        repertoire
    }

    /// The kind of name of which this shares none with another, and its own names of that kind.
    fn foreign_to(&self, other: &Self) -> Option<(&'static str, String)> {
        let kinds = [("classes", &self.classes, &other.classes), ("actions", &self.actions, &other.actions)];
        let (kind, own, _) = kinds
            .into_iter()
            .find(|(_, own, other)| !own.is_empty() && !other.is_empty() && own.is_disjoint(other))?;
        Some((kind, Vec::from_iter(own.iter().take(5).map(|name| format!("`{name}`"))).join(", ")))
    }
}

impl ModelSource for Skill {
    fn model(&self, program: &Program) -> Option<Box<dyn Model>> {
        let network = self.networks.first().filter(|_| !self.practice.tactics_play)?.clone();
        Some(Box::new(TrainedPolicy::new(network, self.differences.terms(program), self.mixes)))
    }
}

impl TrainedPlayer {
    /// How its practice has turned out.
    pub fn practice(&self) -> &Practice {
        &self.0.practice
    }

    /// The player of a team that plays `trained` or `search`, once it has one.
    pub(crate) fn of(program: &Program, team: TeamId) -> Option<Self> {
        let (Strategy::Trained(_) | Strategy::Search(_)) = program.script.players.get(team.index())? else {
            return None;
        };
        let source: &Arc<dyn ModelSource> = program.assigned_player(team)?.model.downcast_ref()?;
        (source.clone() as Arc<dyn Any + Send + Sync>).downcast().ok().map(Self)
    }

    /// What the engine consults for a team of a program, unless that is of a wholly different game.
    #[doc(hidden)]
    pub fn source_for(&self, program: &Program, team: TeamId) -> Result<Arc<dyn ModelSource>, LabError> {
        let Some((kind, known)) = self.0.repertoire.foreign_to(&Repertoire::of(program, team)) else {
            return Ok(self.0.clone());
        };
        let team = &program.script.teams[team];
        Err(LabError::new(
            format!("this trained player knows none of the {kind} of `{team}`, but others, such as {known}"),
            "give it the team that it was trained for, or train one for this team with `skirmish train`",
        ))
    }

    /// A copy of a scenario in which it plays a team.
    #[doc(hidden)]
    pub fn playing(&self, scenario: &Scenario, team: &str) -> Result<Scenario, LabError> {
        let scenario = scenario.program().played(&[(team, Strategy::Trained(None))], None)?;
        let program = scenario.program();
        self.source_for(program, program.team(team).expect("it has just been given a strategy"))?;
        let practice = Practice { team: team.into(), ..self.0.practice.clone() };
        let skill = Self(Arc::new(Skill { practice, ..Skill::clone(&self.0) }));
        Ok(program
            .with_assigned_players([AssignedPlayer { fingerprint: self.checksum(), ..skill.assigned() }]))
    }

    fn assigned(&self) -> AssignedPlayer {
        let source: Arc<dyn ModelSource> = self.0.clone();
        AssignedPlayer {
            team: self.0.practice.team.clone(),
            fingerprint: String::new(),
            model: Arc::new(source),
        }
    }
}

impl std::fmt::Debug for TrainedPlayer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("TrainedPlayer").field(self.practice()).finish()
    }
}

/// The players that have come out of one course of practice. It is empty if no team had to practise.
#[derive(Default)]
pub(crate) struct Squad(pub(super) Vec<TrainedPlayer>);

impl Squad {
    /// A copy of a scenario that has these players, as its variants will too.
    pub(crate) fn assign(&self, scenario: &Scenario) -> Scenario {
        if self.0.is_empty() {
            return scenario.clone();
        }
        scenario.program().with_assigned_players(self.0.iter().map(TrainedPlayer::assigned))
    }

    /// How their practice has turned out, and that of any saved players of the scenario.
    pub(crate) fn practice(&self, scenario: &Scenario) -> Vec<Practice> {
        let saved = Practice::all_in(scenario.program()).into_iter().filter(|practice| practice.saved);
        saved.chain(self.0.iter().map(|player| player.practice().clone())).collect()
    }
}

/// A copy of a scenario for each of the independent practices that its players have had, or else just the scenario.
pub(crate) fn by_practice(scenario: &Scenario) -> Vec<Scenario> {
    let program = scenario.program();
    let players = program.script.teams.ids().filter_map(|team| TrainedPlayer::of(program, team));
    let players = Vec::from_iter(players.filter(|it| it.0.networks.len() > 1 && !it.practice().tactics_play));
    let only = |practice: usize| {
        let only = |player: &TrainedPlayer| {
            let networks = vec![player.0.networks[practice].clone()];
            TrainedPlayer(Arc::new(Skill { networks, ..Skill::clone(&player.0) }))
        };
        Squad(players.iter().map(only).collect()).assign(scenario)
    };
    (0..players.first().map_or(1, |player| player.0.networks.len())).map(only).collect()
}
