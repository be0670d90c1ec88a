//! One battle, driven from code.

use bevy_ecs::prelude::*;
use skirmish_engine::control::{self, Start};
use skirmish_engine::{Arena, Extensions, Pace, Plan, host};

use crate::{
    Action, ActionError, CharacterSheet, Choice, ChoiceError, Diagnostic, Event, LookAheadError, Preview,
    Prompt, RestoreError, SaveError, SavedBattle, Scenario, SetupError, Status,
};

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

    /// Makes `battle` this battle.
    pub(crate) fn start_in(&self, world: &mut World, battle: Entity) -> Result<(), StartError> {
        let program = self.scenario.program();
        world.resource::<Extensions>().check_for(program)?;
        let (seed, number) = (self.seed.unwrap_or(self.scenario.seed()), self.number.unwrap_or(0));
        #[cfg(feature = "lab")]
        let models = self.trained.iter().map(|(name, player)| {
            let team = program.team(name).ok_or_else(|| StartError::UnknownTeam(name.clone()))?;
            let foreign = |error: skirmish_lab::LabError| {
                StartError::ForeignPlayer(error.diagnostics()[0].clone().into())
            };
            Ok((team, player.source_for(program, team).map_err(foreign)?))
        });
        #[cfg(feature = "lab")]
        let models = models.collect::<Result<Vec<_>, StartError>>()?;
        if let Some(saved) = &self.saved {
            skirmish_engine::restore(world, battle, &self.scenario, saved)?;
            if self.seed.or(self.number).is_some() {
                control::reseed(world, battle, seed, number);
            }
        } else {
            let start = Start { seed, number, record: true, pace: Pace::Steps, ..Start::default() };
            control::start(world, battle, &self.scenario, &start);
        }
        #[cfg(feature = "lab")]
        models.iter().for_each(|(team, source)| control::set_model(world, battle, *team, source));
        for name in &self.players {
            let (who, _) = control::character(world, battle, name)
                .ok_or_else(|| StartError::UnknownPlayer(name.clone()))?;
            control::add_player(world, battle, who);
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
    /// A trained player's team is not in the scenario.
    #[error("the scenario has no team `{0}` for a trained player")]
    UnknownTeam(String),
    /// A trained player is of a wholly different game.
    #[error("{0}")]
    ForeignPlayer(Box<Diagnostic>),
}

/// A battle in a `World` of its own.
///
/// ```
/// use skirmish::{BattleSetup, CharacterBuilder, Choice, ChoiceError, Engine, ScenarioBuilder, Status};
///
/// let engine = Engine::new();
/// let builder = ScenarioBuilder::new("heroes")
///     .character(CharacterBuilder::new("Hero", "Mage"))
///     .character(CharacterBuilder::new("Orc", "Rogue"));
/// let scenario = engine.build(&builder)?;
/// let mut battle = engine.start(BattleSetup::new(&scenario).player("Hero"))?;
///
/// assert_eq!(battle.run()?, Status::Waiting);
/// assert_eq!(battle.prompt().choices(), [Choice::attack("Orc")]);
/// assert_eq!(battle.submit(&Choice::attack("Hero")), Err(ChoiceError::IllegalTarget));
///
/// // It can be saved here, and restored by this program or another.
/// let text = battle.save()?.to_string();
/// let mut battle = engine.start(BattleSetup::restore(&scenario, text.parse()?))?;
/// battle.submit(&Choice::attack("Orc"))?;
/// battle.step()?;
/// assert_eq!(battle.take_events()[1].text, "Orc takes 6.0 damage (HP 94.0)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Battle {
    arena: Arena,
    entity: Entity,
}

impl Battle {
    pub(crate) fn new(extensions: &Extensions, setup: &BattleSetup) -> Result<Self, StartError> {
        let mut arena = Arena::new(extensions, Plan::default())?;
        let entity = arena.add_empty();
        setup.start_in(&mut arena.world, entity)?;
        arena.settle(entity);
        Ok(Self { arena, entity })
    }

    /// A copy of a battle in any `World`.
    pub(crate) fn copy_of(world: &World, battle: Entity) -> Result<Self, SaveError> {
        let extensions = world.get_resource::<Extensions>().ok_or(SaveError::NoBattle)?;
        let mut arena = Arena::new(extensions, Plan::default()).expect("its schedule has been built before");
        let entity = arena.add_empty();
        skirmish_engine::fork(world, battle, (&mut arena.world, entity))?;
        arena.settle(entity);
        Ok(Self { arena, entity })
    }

    /// Goes on to the end of the next turn or queued action, or until a player must choose.
    ///
    /// The error is a rule that has no answer, such as a division by zero. It ends the battle.
    pub fn step(&mut self) -> Result<Status, Box<Diagnostic>> {
        control::resume(&mut self.arena.world, self.entity);
        self.arena.settle(self.entity);
        self.status()
    }

    /// Steps until the battle is over or a player must choose.
    pub fn run(&mut self) -> Result<Status, Box<Diagnostic>> {
        while self.step()? == Status::Running {}
        self.status()
    }

    /// Where it stands.
    pub fn status(&self) -> Result<Status, Box<Diagnostic>> {
        control::status(&self.arena.world, self.entity)
    }

    /// What has happened since this was last called.
    pub fn take_events(&mut self) -> Vec<Event> {
        control::take_events(&mut self.arena.world, self.entity).into_iter().map(|(_, event)| event).collect()
    }

    /// Who must choose, and among what. It is empty unless the status is [`Status::Waiting`].
    pub fn prompt(&self) -> &Prompt {
        self.arena.world.get(self.entity).expect("a battle has a prompt")
    }

    /// Makes a player's choice; the next step carries it out. An illegal one changes nothing.
    pub fn submit(&mut self, choice: &Choice) -> Result<(), ChoiceError> {
        control::submit(&mut self.arena.world, self.entity, choice)
    }

    /// Carries out any action of a queue but a `Fight`, at once, also while a player is being asked. It takes
    /// nobody's turn, and the player is asked afresh.
    ///
    /// One that cannot be done just now, such as healing the defeated, gives a `Refused` event as it would in a queue.
    pub fn act(&mut self, action: &Action) -> Result<(), ActionError> {
        skirmish_engine::act(&mut self.arena.world, self.entity, action)?;
        self.arena.settle(self.entity);
        Ok(())
    }

    /// Has it stop and ask from now on whenever this character must choose, as for a reinforcement. False if
    /// there is no such character.
    #[must_use]
    pub fn add_player(&mut self, name: &str) -> bool {
        let found = control::character(&self.arena.world, self.entity, name);
        found.map(|(who, _)| control::add_player(&mut self.arena.world, self.entity, who)).is_some()
    }

    /// What the character with this name takes into another battle, as it stands.
    pub fn sheet(&self, name: &str) -> Result<CharacterSheet, SaveError> {
        let (_, entity) =
            control::character(&self.arena.world, self.entity, name).ok_or(SaveError::NoCharacter)?;
        skirmish_engine::sheet(&self.arena.world, entity)
    }

    /// An independent copy. It has the same dice, and so the same future, until it is [reseeded](Self::reseed).
    pub fn fork(&self) -> Result<Self, SaveError> {
        Self::copy_of(&self.arena.world, self.entity)
    }

    /// Gives it other dice from here on.
    pub fn reseed(&mut self, seed: u64) {
        control::reseed(&mut self.arena.world, self.entity, seed, 0);
    }

    /// What one of the prompt's choices and the reactions to it would do, from so many tries. They have dice of
    /// their own, so this neither changes nor foretells the battle's.
    pub fn preview(&self, choice: &Choice, tries: u32) -> Result<Preview, LookAheadError> {
        let mut copy = self.fork()?;
        let intent = control::intent(&copy.arena.world, copy.entity, choice)?;
        crate::preview::preview(&mut copy.arena, intent, tries)
    }

    /// The choice that a search with so many playouts would answer the prompt with. It never sees the battle's dice.
    #[cfg(feature = "lab")]
    pub fn suggest(&self, playouts: u32) -> Result<skirmish_lab::Suggestion, LookAheadError> {
        let (world, mut copy) = (&self.arena.world, self.fork()?);
        let scenario = control::scenario(world, self.entity).ok_or(SaveError::NoBattle)?;
        let found = skirmish_lab::Lab::new(world.resource(), 1).suggest(&mut copy.arena, scenario, playouts);
        Ok(found.map_err(|error| Box::new(error.diagnostics()[0].clone()))?.ok_or(ChoiceError::NotWaiting)?)
    }

    /// The battle as it stands. Events that have not been taken are not part of it.
    pub fn save(&self) -> Result<SavedBattle, SaveError> {
        skirmish_engine::save(&self.arena.world, self.entity)
    }

    /// A component of the character with this name.
    pub fn get<T: Component>(&self, name: &str) -> Option<&T> {
        self.arena.world.get(control::character(&self.arena.world, self.entity, name)?.1)
    }

    /// Changes a component of the character with this name, and returns what `change` does, unless there is
    /// no such character or component.
    ///
    /// What follows from the change happens at once: a character left without health is defeated, a defeated
    /// one with some stands again, and a waiting player is asked afresh.
    pub fn modify<T: Component, R>(&mut self, name: &str, change: impl FnOnce(&mut T) -> R) -> Option<R> {
        let (who, entity) = control::character(&self.arena.world, self.entity, name)?;
        let result = self.arena.world.entity_mut(entity).modify_component(change)?;
        host::review(&mut self.arena.world, self.entity, who);
        self.arena.settle(self.entity);
        Some(result)
    }

    /// The `World` that holds it.
    pub fn world(&self) -> &World {
        &self.arena.world
    }
}

impl std::fmt::Debug for Battle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Battle").field(&self.status()).finish()
    }
}
