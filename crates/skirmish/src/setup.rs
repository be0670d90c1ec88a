//! Which battle to start, and who plays it.

use bevy_ecs::prelude::*;
use skirmish_engine::control::{self, Start};
use skirmish_engine::{Extensions, Pace};

use crate::{Diagnostic, RestoreError, SavedBattle, Scenario, SetupError};

/// Which battle to start: give it to [`Engine::start`](crate::Engine::start), or spawn it in an `App`.
#[derive(Component, Clone, Debug)]
#[must_use]
pub struct BattleSetup {
    scenario: Scenario,
    seed: Option<u64>,
    number: Option<u64>,
    players: Vec<String>,
    saved: Option<Box<SavedBattle>>,
    #[cfg(feature = "lab")]
    trained: Vec<(String, skirmish_lab::TrainedPlayer)>,
    /// The teams that a search plays, each with its most playouts.
    searched: Vec<(String, u32)>,
}

impl BattleSetup {
    /// The battle that `skirmish run` gives for this scenario.
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            scenario: scenario.clone(),
            seed: None,
            number: None,
            players: Vec::new(),
            saved: None,
            #[cfg(feature = "lab")]
            trained: Vec::new(),
            searched: Vec::new(),
        }
    }

    /// A saved battle, with the dice and players that it had. `scenario` must be the one that it was
    /// saved under; [`Engine::scenario_of`](crate::Engine::scenario_of) gives that.
    ///
    /// With [`seed`](Self::seed) or [`number`](Self::number) it goes on with new dice, and
    /// [`player`](Self::player) adds to its players.
    pub fn restore(scenario: &Scenario, saved: SavedBattle) -> Self {
        Self { saved: Some(Box::new(saved)), ..Self::new(scenario) }
    }

    /// Uses another seed than the scenario's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Makes it battle `number` of a `sim` with that seed, rather than battle 0.
    pub fn number(self, number: u64) -> Self {
        Self { number: Some(number), ..self }
    }

    /// Has the battle stop and ask whenever this character must choose in a fight.
    pub fn player(mut self, name: &str) -> Self {
        self.players.push(name.into());
        self
    }

    /// Has a trained player play a team, apart from the characters that a [`player`](Self::player) controls. A saved
    /// battle does not hold it, so give it again with [`restore`](Self::restore).
    #[cfg(feature = "lab")]
    pub fn trained(mut self, team: &str, player: &crate::lab::TrainedPlayer) -> Self {
        self.trained.push((team.into(), player.clone()));
        self
    }

    /// Has a search of at most so many playouts play a team, apart from the characters that a [`player`](Self::player)
    /// controls. In an `App` it thinks on a thread of its own, while the battle waits. A saved battle does not hold it.
    #[cfg(feature = "lab")]
    pub fn search(mut self, team: &str, playouts: u32) -> Self {
        self.searched.push((team.into(), playouts));
        self
    }

    /// Makes `battle` this battle. All is checked first, so that after an error the entity is as it was.
    pub(crate) fn start_in(&self, world: &mut World, battle: Entity) -> Result<(), StartError> {
        let (program, extensions) = (self.scenario.program(), world.resource::<Extensions>());
        extensions.check_for(program)?;
        let team_named =
            |name: &String| program.team(name).ok_or_else(|| StartError::UnknownTeam(name.clone()));
        #[cfg(feature = "lab")]
        let models = self.trained.iter().map(|(name, player)| {
            let foreign = |error: skirmish_lab::LabError| {
                StartError::ForeignPlayer(error.diagnostics()[0].clone().into())
            };
            let team = team_named(name)?;
            Ok((team, player.source_for(program, team).map_err(foreign)?))
        });
        #[cfg(feature = "lab")]
        let models = models.collect::<Result<Vec<_>, StartError>>()?;
        let searched = self.searched.iter().map(|(name, playouts)| Ok((team_named(name)?, *playouts)));
        let searched = searched.collect::<Result<Vec<_>, StartError>>()?;
        let restored =
            self.saved.as_ref().map(|saved| skirmish_engine::restore(extensions, &self.scenario, saved));
        let restored = restored.transpose()?;
        let is_there = |name: &str| {
            restored.as_ref().map_or(program.character(name).is_some(), |it| it.has_character(name))
        };
        if let Some(name) = self.players.iter().find(|name| !is_there(name)) {
            return Err(StartError::UnknownPlayer(name.clone()));
        }

        let (seed, number) = (self.seed.unwrap_or(self.scenario.seed()), self.number.unwrap_or(0));
        if let Some(restored) = restored {
            restored.put(world, battle);
            if self.seed.or(self.number).is_some() {
                control::reseed(world, battle, seed, number);
            }
        } else {
            let start = Start { seed, number, record: true, pace: Pace::Steps, ..Start::default() };
            control::start(world, battle, &self.scenario, &start);
        }
        #[cfg(feature = "lab")]
        models.iter().for_each(|(team, source)| control::set_model(world, battle, *team, source));
        searched.into_iter().for_each(|(team, playouts)| control::add_search(world, battle, team, playouts));
        for name in &self.players {
            if let Some((who, _)) = control::character(world, battle, name) {
                control::add_player(world, battle, who);
            }
        }
        Ok(())
    }
}

/// Why a battle could not be started.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The engine is set up wrongly.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The saved battle does not fit.
    #[error(transparent)]
    Restore(#[from] RestoreError),
    /// A player's character is not in the scenario.
    #[error("the scenario has no character `{0}` for a player to control")]
    UnknownPlayer(String),
    /// The team of a trained player or a search is not in the scenario.
    #[error("the scenario has no team `{0}` for a trained player or a search")]
    UnknownTeam(String),
    /// A trained player is of a wholly different game.
    #[error("{0}")]
    ForeignPlayer(Box<Diagnostic>),
}
