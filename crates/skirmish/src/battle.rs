//! One battle, driven from code.

use bevy_ecs::prelude::*;
use skirmish_engine::{Arena, Extensions, Plan, control, host};

use crate::{
    Action, ActionError, BattleSetup, BattleView, CharacterSheet, Choice, ChoiceError, Diagnostic, Event,
    LookAheadError, Preview, Prompt, SaveError, SavedBattle, StartError, Status,
};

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
        #[cfg(feature = "lab")]
        while let Some(due) = control::due_search(&self.arena.world, self.entity) {
            let answer = Self::search(self.fork(), due.playouts);
            control::answer(&mut self.arena.world, self.entity, answer);
            self.arena.settle(self.entity);
        }
        self.status()
    }

    /// The move that a search makes at the decision that a copy of a battle waits for.
    #[cfg(feature = "lab")]
    pub(crate) fn search(
        copy: Result<Self, SaveError>,
        playouts: u32,
    ) -> Result<skirmish_engine::Intent, Box<Diagnostic>> {
        let cannot_copy =
            |error| Diagnostic::plain(format!("a search cannot copy the battle: {error}"), "mend that first");
        let Self { mut arena, entity } = copy.map_err(cannot_copy)?;
        let scenario = control::scenario(&arena.world, entity).expect("a battle has a scenario").clone();
        let extensions = arena.world.resource::<Extensions>().clone();
        let found = skirmish_lab::Lab::new(&extensions, 1).searched_move(&mut arena, &scenario, playouts);
        found.map_err(|error| Box::new(error.diagnostics()[0].clone()))
    }

    /// Puts another battle in its place, as for undo or for loading a game. After [`BattleSetup::restore`], each character
    /// that is in both keeps its entity. After an error the battle is as it was.
    pub fn load(&mut self, setup: BattleSetup) -> Result<(), StartError> {
        setup.start_in(&mut self.arena.world, self.entity)?;
        self.arena.settle(self.entity);
        Ok(())
    }

    /// Tooltips, the map, walks and areas, for a battle screen.
    pub fn view(&self) -> BattleView<'_> {
        skirmish_engine::view(&self.arena.world, self.entity).expect("it is a battle")
    }

    /// Steps until the battle is over or a player must choose.
    pub fn run(&mut self) -> Result<Status, Box<Diagnostic>> {
        while self.step()? == Status::Running {}
        self.status()
    }

    /// Where the battle stands.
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
    /// An action that cannot be done just now, such as healing the defeated, gives a `Refused` event as it would in a queue.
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
