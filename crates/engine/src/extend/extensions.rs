//! What a program has added to the engine, and the mistakes that it can make in doing so.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{IsFunctionSystem, ReadOnlySystemParam};
use serde::Serialize;
use serde::de::DeserializeOwned;
use skirmish_rules::program::{Effect, Op};
use skirmish_rules::{Payload, Program, Registry};

use super::numbers::{Number, Numbers};
use super::params::{self, BattleParam};
use crate::clock::{Maker, maker};
use crate::phase::Phase;

/// A mistake in how a program has set the engine up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A name or a type is registered twice.
    #[error("`{0}` is registered twice; give each type one name, and each name one type")]
    Duplicate(String),
    /// A system uses a component or effect that is not registered.
    #[error(
        "the system `{system}` uses `{type_name}`, which is not registered; add it with `Engine::component` or `Engine::effect`"
    )]
    #[non_exhaustive]
    Unregistered {
        /// The system's name.
        system: &'static str,
        /// The type's name.
        type_name: &'static str,
    },
    /// A system is in a phase before that in which what it looks at happens.
    #[error(
        "the system `{system}` would never see anything in `Phase::{phase:?}`; add it to `Phase::{earliest:?}` or a later one"
    )]
    #[non_exhaustive]
    TooEarly {
        /// The system's name.
        system: &'static str,
        /// The phase that it was added to.
        phase: Phase,
        /// The first that would work.
        earliest: Phase,
    },
    /// A system with `Decisions` is in a phase after they have been made.
    #[error("the system `{system}` would never be asked; add it to `Phase::Choose`")]
    #[non_exhaustive]
    TooLate {
        /// The system's name.
        system: &'static str,
    },
    /// Two systems are to be put in order, but share no phase, or are also to run the other way round.
    #[error("`{first}` cannot run before `{then}`; add both to one phase, and order no systems in a circle")]
    #[non_exhaustive]
    Order {
        /// The name of the one.
        first: &'static str,
        /// The name of the other.
        then: &'static str,
    },
    /// A number is offered by a component that is not registered.
    #[error("the number `{0}` is of a component that is not registered; add it with `Engine::component`")]
    OrphanNumber(String),
    /// Two parameters of a system would change the same battle, or one queries what another changes.
    #[error(
        "the parameters of the system `{system}` conflict; give it one of `Hits`, `Decisions`, `TurnStarts`, `TurnEnds`, `Defeats` and `CustomEffects`, and no `Query` of that one's component"
    )]
    #[non_exhaustive]
    Conflict {
        /// The system's name.
        system: &'static str,
    },
    /// An effect is registered, but it would do nothing.
    #[error("no system carries out the effect `{0}`; add one with a `CustomEffects` parameter")]
    IdleEffect(String),
    /// A scenario uses a component or an effect that only the engine which loaded it has.
    #[error(
        "`{0}` is not registered here, or is another type; run a scenario with the engine that loaded it"
    )]
    OtherEngine(String),
    /// The schedule could not be built.
    #[error("the schedule cannot be built: {0}")]
    Schedule(String),
}

/// What the engine can do with one registered component.
#[derive(Clone)]
pub(crate) struct ComponentKind {
    pub(crate) name: String,
    type_id: TypeId,
    pub(crate) remove: fn(&mut EntityWorldMut<'_>),
    pub(crate) insert: fn(&mut EntityWorldMut<'_>, &Payload),
    /// A copy of it, if the entity has one, and the way to make the entity's own equal to such a copy.
    pub(crate) copy: fn(EntityRef<'_>) -> Option<Payload>,
    pub(crate) clone_from: fn(&mut EntityWorldMut<'_>, &Payload),
    /// A copy as RON, and back.
    pub(crate) write: fn(&Payload) -> Result<String, String>,
    pub(crate) read: fn(&str) -> Result<Payload, String>,
}

#[derive(Clone)]
pub(crate) struct OwnSystem {
    id: SystemId,
    phase: Phase,
    needs: params::Needs,
    pub(crate) make: Maker,
}

/// The type of a system's function, and its name.
type SystemId = (TypeId, &'static str);

fn system_id<F: 'static>() -> SystemId {
    (TypeId::of::<F>(), type_name::<F>())
}

impl OwnSystem {
    fn new<M: 'static, F: SystemParamFunction<M, In = (), Out = (), Param: BattleParam> + Clone>(
        phase: Phase,
        system: F,
    ) -> Self {
        let mut needs = params::Needs::default();
        F::Param::needs(&mut needs);
        Self { id: system_id::<F>(), phase, needs, make: maker::<(IsFunctionSystem, M)>(system) }
    }
}

#[derive(Clone, Default)]
struct Registered {
    registry: Registry,
    components: Vec<ComponentKind>,
    effects: Vec<(String, TypeId)>,
    types: Vec<TypeId>,
    systems: Vec<OwnSystem>,
    /// Those that only read.
    readers: Vec<OwnSystem>,
    /// Pairs of systems, of which the first runs before the second.
    order: Vec<[SystemId; 2]>,
    numbers: Vec<Number>,
    multi_threaded: bool,
    arrangements: Vec<(String, Extensions)>,
    duplicate: Option<String>,
}

/// Everything that a program has added to the engine. Cloning it is cheap.
#[derive(Resource, Clone, Default)]
pub struct Extensions(Arc<Registered>);

impl Extensions {
    fn register<T: 'static>(
        &mut self,
        name: &str,
        add: impl FnOnce(&mut Registry) -> bool,
    ) -> &mut Registered {
        let registered = Arc::make_mut(&mut self.0);
        if !add(&mut registered.registry) || registered.types.contains(&TypeId::of::<T>()) {
            registered.duplicate = Some(name.into());
        }
        registered.types.push(TypeId::of::<T>());
        registered
    }

    /// Lets classes and characters have `T` under this name.
    pub fn add_component<T: Component + Clone + PartialEq + Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
    ) {
        self.register::<T>(name, |registry| registry.component::<T>(name)).components.push(ComponentKind {
            name: name.into(),
            type_id: TypeId::of::<T>(),
            remove: |entity| _ = entity.remove::<T>(),
            insert: |entity, payload| {
                _ = payload.downcast_ref::<T>().map(|value| entity.insert(value.clone()))
            },
            copy: |entity| entity.get::<T>().map(|value| Arc::new(value.clone()) as Payload),
            clone_from: |entity, copy| {
                _ = copy
                    .downcast_ref::<T>()
                    .map(|copy| entity.modify_component(|own: &mut T| own.clone_from(copy)))
            },
            write: |copy| copy.downcast_ref::<T>().map_or(Ok(String::new()), round_trip),
            read: |text| Ok(Arc::new(ron::from_str::<T>(text).map_err(|error| error.to_string())?)),
        });
    }

    /// Lets `Custom` effects name `T`.
    pub fn add_effect<T: DeserializeOwned + Send + Sync + 'static>(&mut self, name: &str) {
        let registered = self.register::<T>(name, |registry| registry.effect::<T>(name));
        registered.effects.push((name.into(), TypeId::of::<T>()));
    }

    /// Adds a system to the end of a phase.
    pub fn add_system<M: 'static, F: SystemParamFunction<M, In = (), Out = (), Param: BattleParam> + Copy>(
        &mut self,
        phase: Phase,
        system: F,
    ) {
        const {
            assert!(
                size_of::<F>() == 0,
                "a battle system cannot capture variables; keep its state in a registered component"
            )
        };
        Arc::make_mut(&mut self.0).systems.push(OwnSystem::new(phase, system));
    }

    /// Adds a system that only reads. It runs after all others of its phase, in no order with other such.
    pub fn add_reader<M: 'static, F>(&mut self, phase: Phase, system: F)
    where
        F: SystemParamFunction<M, In = (), Out = (), Param: BattleParam + ReadOnlySystemParam> + Clone,
    {
        Arc::make_mut(&mut self.0).readers.push(OwnSystem::new(phase, system));
    }

    /// Has the system whose function is of the type `A` run before `B`.
    pub fn add_order<A: 'static, B: 'static>(&mut self) {
        Arc::make_mut(&mut self.0).order.push([system_id::<A>(), system_id::<B>()]);
    }

    /// Lets formulas read a number of `T` under this name.
    pub fn add_number<T: Component>(&mut self, name: &str, read: fn(&T) -> f64) {
        let registered = Arc::make_mut(&mut self.0);
        if !registered.registry.number(name) {
            registered.duplicate = Some(name.into());
        }
        registered.numbers.push(Number::new(name, read));
    }

    /// Chooses Bevy's executor for the phased schedule.
    pub fn set_multi_threaded(&mut self, multi_threaded: bool) {
        Arc::make_mut(&mut self.0).multi_threaded = multi_threaded;
    }

    /// Names another way to run the same battles.
    pub fn add_arrangement(&mut self, name: &str, other: Self) {
        let registered = Arc::make_mut(&mut self.0);
        if registered.arrangements.iter().any(|(known, _)| known == name) {
            registered.duplicate = Some(name.into());
        }
        registered.arrangements.push((name.into(), other));
    }

    /// The other ways that have been named.
    pub fn arrangements(&self) -> &[(String, Self)] {
        &self.0.arrangements
    }

    /// The names that RON may use.
    pub fn registry(&self) -> &Registry {
        &self.0.registry
    }

    /// Whether any system has been added.
    pub fn has_systems(&self) -> bool {
        !self.0.systems.is_empty()
    }

    /// Whether nothing at all has been added.
    pub fn is_empty(&self) -> bool {
        self.0.types.is_empty() && !self.has_systems() && self.0.readers.is_empty() && !self.0.multi_threaded
    }

    /// Looks for mistakes in the registrations.
    pub fn check(&self) -> Result<(), SetupError> {
        if let Some(name) = &self.0.duplicate {
            return Err(SetupError::Duplicate(name.clone()));
        }
        if let Some(number) = self.0.numbers.iter().find(|it| !self.0.types.contains(&it.component.0)) {
            return Err(SetupError::OrphanNumber(number.name.clone()));
        }
        let all = self.0.systems.iter().chain(&self.0.readers);
        for &OwnSystem { id: (_, system), phase, ref needs, .. } in all {
            if let Some(&(_, type_name)) = needs.types.iter().find(|(id, _)| !self.0.types.contains(id)) {
                return Err(SetupError::Unregistered { system, type_name });
            }
            if let Some(earliest) = needs.earliest.filter(|earliest| phase < *earliest) {
                return Err(SetupError::TooEarly { system, phase, earliest });
            }
            if needs.decides && phase > Phase::Choose {
                return Err(SetupError::TooLate { system });
            }
            if needs.conflict() {
                return Err(SetupError::Conflict { system });
            }
        }
        for &[first, then] in &self.0.order {
            let places = |phase: &Phase| {
                let systems = self.systems_in(*phase);
                let place = |id| systems.iter().position(|system| system.id == id);
                place(first).zip(place(then))
            };
            let places = Vec::from_iter(Phase::ALL.iter().filter_map(places));
            if places.is_empty() || places.iter().any(|(first, then)| first >= then) {
                return Err(SetupError::Order { first: first.1, then: then.1 });
            }
        }
        let wanted =
            |id| self.0.systems.iter().flat_map(|system| &system.needs.types).any(|needed| needed.0 == id);
        let idle = self.0.effects.iter().find(|(_, id)| !wanted(*id));
        idle.map_or(Ok(()), |(name, _)| Err(SetupError::IdleEffect(name.clone())))
    }

    /// Checks that a program's components and effects are registered here, as where it was loaded.
    pub fn check_for(&self, program: &Program) -> Result<(), SetupError> {
        let type_of = |payload: &Payload| Any::type_id(&**payload);
        for (name, payload) in program.script.profiles.iter().flat_map(|profile| &profile.components) {
            if self.component_named(name).is_none_or(|kind| kind.type_id != type_of(payload)) {
                return Err(SetupError::OtherEngine(name.to_string()));
            }
        }
        let own = || self.0.numbers.iter().map(|number| &*number.name);
        let missing = program.numbers().find(|name| own().all(|own| own != *name));
        let hidden =
            own().find(|own| program.stat(own).is_some() && program.numbers().all(|name| name != *own));
        if let Some(name) = missing.or(hidden) {
            return Err(SetupError::OtherEngine(name.into()));
        }
        let foreign = |op: &Op| match op {
            Op::Do { effect: Effect::Custom(payload), .. } => !self.0.types.contains(&type_of(payload)),
            _ => false,
        };
        if program.code.iter().any(foreign) { Err(SetupError::OtherEngine("Custom".into())) } else { Ok(()) }
    }

    /// Whether any system makes decisions.
    pub(crate) fn decides(&self) -> bool {
        self.0.systems.iter().any(|system| system.needs.decides)
    }

    pub(crate) fn components(&self) -> &[ComponentKind] {
        &self.0.components
    }

    pub(crate) fn component_named(&self, name: &str) -> Option<&ComponentKind> {
        self.0.components.iter().find(|kind| kind.name == name)
    }

    pub(crate) fn numbers(&self) -> Numbers {
        Numbers(self.0.numbers.clone())
    }

    pub(crate) fn is_multi_threaded(&self) -> bool {
        self.0.multi_threaded
    }

    /// A phase's systems in the order of their registration, except that each waits for those that it must follow.
    pub(crate) fn systems_in(&self, phase: Phase) -> Vec<&OwnSystem> {
        let mut waiting = Vec::from_iter(self.0.systems.iter().filter(|system| system.phase == phase));
        let mut ordered = Vec::new();
        while !waiting.is_empty() {
            let is_free = |system: &&OwnSystem| {
                waiting.iter().all(|other| !self.0.order.contains(&[other.id, system.id]))
            };
            // In a circle none is, which `check` reports.
            let next = waiting.iter().position(is_free).unwrap_or(0);
            ordered.push(waiting.remove(next));
        }
        ordered
    }

    pub(crate) fn readers_in(&self, phase: Phase) -> impl Iterator<Item = Maker> {
        self.0.readers.iter().filter(move |system| system.phase == phase).map(|system| system.make.clone())
    }

    /// The system that follows the numbers which this one can change, if there are any.
    pub(crate) fn follower_of(&self, system: &OwnSystem) -> Option<Maker> {
        let changed = self.0.numbers.iter().find(|number| system.needs.types.contains(&number.component));
        changed.map(|number| number.system.clone())
    }
}

/// A value's RON, provided that reading it gives the value back.
fn round_trip<T: PartialEq + Serialize + DeserializeOwned>(value: &T) -> Result<String, String> {
    let text = ron::to_string(value).map_err(|error| error.to_string())?;
    match ron::from_str::<T>(&text) {
        Ok(copy) if copy == *value => Ok(text),
        Ok(_) => Err(format!("`{text}` reads back as another value")),
        Err(error) => Err(error.to_string()),
    }
}
