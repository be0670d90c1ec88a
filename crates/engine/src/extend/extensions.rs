//! What a program has added to the engine.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{IsFunctionSystem, ReadOnlySystemParam};
use serde::Serialize;
use serde::de::DeserializeOwned;
use skirmish_rules::program::{Effect, Moments, Op};
use skirmish_rules::{Payload, Program, Registry};

use super::access::Loan;
use super::columns::OwnColumns;
use super::components::ComponentKind;
use super::error::SetupError;
use super::needs::{BattleParam, Needs};
use super::numbers::{Number, Numbers};
use crate::clock::{Maker, maker};
use crate::phase::Phase;

#[derive(Clone)]
pub(crate) struct OwnSystem {
    id: SystemId,
    phase: Phase,
    pub(crate) needs: Needs,
    pub(crate) make: Maker,
    /// Calls its function with a battle of the fused schedule.
    pub(crate) call: Arc<dyn Fn(Loan<'_>) + Send + Sync>,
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
        let mut needs = Needs::default();
        F::Param::needs(&mut needs);
        let make = maker::<(IsFunctionSystem, M)>(system.clone());
        let call = Arc::new(move |loan: Loan<'_>| {
            if let Some(param) = F::Param::borrowing(&mut Some(loan)) {
                system.clone().run((), param);
            }
        });
        Self { id: system_id::<F>(), phase, needs, make, call }
    }
}

#[derive(Clone, Default)]
struct Registered {
    registry: Registry,
    components: Vec<ComponentKind>,
    effects: Vec<(String, TypeId)>,
    types: Vec<TypeId>,
    systems: Vec<OwnSystem>,
    /// The program's systems that only read.
    readers: Vec<OwnSystem>,
    /// Pairs of systems, of which the first runs before the second.
    order: Vec<[SystemId; 2]>,
    numbers: Vec<Number>,
    multi_threaded: bool,
    arrangements: Vec<(String, Extensions)>,
    duplicate: Option<String>,
    /// Whether characters may have components that their scenario does not give them.
    is_pinned: bool,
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
        self.register::<T>(name, |registry| registry.component::<T>(name))
            .components
            .push(ComponentKind::of::<T>(name));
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

    /// The names that RON may use, and what the compiler must know of the systems.
    pub fn registry(&self) -> Registry {
        self.0.registry.clone().with_systems(self.has_systems(), self.moments())
    }

    /// Whether any system has been added.
    pub fn has_systems(&self) -> bool {
        !self.0.systems.is_empty()
    }

    /// A copy without the systems that nothing in a program's battles can concern.
    #[must_use]
    pub fn needed_by(&self, program: &Program) -> Self {
        if !self.has_systems() || self.0.is_pinned {
            return self.clone();
        }
        let type_of = |payload: &Payload| Any::type_id(&**payload);
        let concerns = |system: &OwnSystem, used: &[TypeId]| {
            system.needs.types.first().is_none_or(|(id, _)| used.contains(id))
        };
        let mut used = Vec::from_iter(program.rust_values().map(type_of));
        // A system that runs can summon any class.
        if self.0.systems.iter().any(|system| !system.needs.types.is_empty() && concerns(system, &used)) {
            let components = program.script.profiles.iter().flat_map(|profile| &profile.components);
            used.extend(components.map(|(_, value)| type_of(value)));
        }
        let mut needed = Registered::clone(&self.0);
        // Their order is settled first, since one that is left out may stand between two others.
        let ordered = Phase::ALL.iter().flat_map(|phase| self.systems_in(*phase));
        needed.systems = ordered.filter(|system| concerns(system, &used)).cloned().collect();
        Self(Arc::new(needed))
    }

    /// A copy that needs all its systems for any program, since a host may have given anybody a component.
    #[must_use]
    pub fn pinned(&self) -> Self {
        Self(Arc::new(Registered { is_pinned: true, ..Registered::clone(&self.0) }))
    }

    /// Whether the fused schedule can run all of it. That has no place for a `Query` or a `MessageReader`.
    pub(crate) fn can_be_fused(&self) -> bool {
        self.0.systems.iter().all(|system| !system.needs.world)
            && self.0.readers.is_empty()
            && !self.0.multi_threaded
    }

    /// The moments that its systems wait for.
    pub(crate) fn moments(&self) -> Moments {
        self.0.systems.iter().fold(Moments::default(), |all, system| all.union(system.needs.moments))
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

    pub(crate) fn columns(&self) -> OwnColumns {
        OwnColumns(
            self.0.components.iter().filter(|_| self.has_systems()).map(|kind| (kind.column)()).collect(),
        )
    }

    /// The index of the component whose bearers a system is about, if it is about one.
    pub(crate) fn column_of(&self, system: &OwnSystem) -> Option<usize> {
        self.0.components.iter().position(|kind| system.needs.types.iter().any(|(id, _)| *id == kind.type_id))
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

    /// Whether a system can change a number that formulas read.
    pub(crate) fn changes_numbers(&self, system: &OwnSystem) -> bool {
        self.0.numbers.iter().any(|number| system.needs.types.contains(&number.component))
    }
}
