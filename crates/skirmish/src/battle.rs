//! One battle, driven from code.

use bevy_ecs::prelude::*;
use skirmish_engine::control::{self, Start};
use skirmish_engine::{Arena, Extensions, Plan, host};

use crate::{
    Choice, ChoiceError, Diagnostic, Engine, Event, Prompt, RestoreError, SaveError, SavedBattle, Scenario,
    SetupError, Status,
};

/// Which battle to start: give it to [`Engine::start`], or spawn it in an `App`.
#[derive(Component, Clone, Debug)]
#[must_use]
pub struct BattleSetup {
    scenario: Scenario,
    seed: u64,
    number: u64,
    players: Vec<String>,
    saved: Option<Box<SavedBattle>>,
}

impl BattleSetup {
    /// The battle that `skirmish run` gives for this scenario.
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            scenario: scenario.clone(),
            seed: scenario.seed(),
            number: 0,
            players: Vec::new(),
            saved: None,
        }
    }

    /// A saved battle, with the dice and players that it had. `scenario` must be the one that it was
    /// saved under; [`Engine::scenario_of`] gives that.
    pub fn restore(scenario: &Scenario, saved: SavedBattle) -> Self {
        Self { saved: Some(Box::new(saved)), ..Self::new(scenario) }
    }

    /// Uses another seed than the scenario's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes it battle `number` of a `sim` with that seed, rather than battle 0.
    pub fn number(self, number: u64) -> Self {
        Self { number, ..self }
    }

    /// Has the battle stop and ask whenever this character must choose in a fight.
    pub fn player(mut self, name: &str) -> Self {
        self.players.push(name.into());
        self
    }

    /// Makes `battle` this battle.
    pub(crate) fn start_in(&self, world: &mut World, battle: Entity) -> Result<(), StartError> {
        let program = self.scenario.program();
        world.resource::<Extensions>().check_for(program)?;
        if let Some(saved) = &self.saved {
            return Ok(skirmish_engine::restore(world, battle, &self.scenario, saved)?);
        }
        let player =
            |name: &String| program.character(name).ok_or_else(|| StartError::UnknownPlayer(name.clone()));
        let players = self.players.iter().map(player).collect::<Result<_, _>>()?;
        control::start(
            world,
            battle,
            &self.scenario,
            &Start {
                seed: self.seed,
                number: self.number,
                record: true,
                stepwise: true,
                open: false,
                players,
            },
        );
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
    pub(crate) fn new(engine: &Engine, setup: &BattleSetup) -> Result<Self, StartError> {
        let mut arena = Arena::new(&engine.extensions, Plan::default())?;
        let entity = arena.add_empty();
        setup.start_in(&mut arena.world, entity)?;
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
