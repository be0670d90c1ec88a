//! `Reflect` for the public components.
//!
//! Each is opaque: an inspector can list, show and copy it, and nothing can put a field out of its bounds.

use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::{TypeRegistry, impl_reflect_opaque};

macro_rules! reflect {
    ($($component:ident),*) => {
        $(
            use crate::$component;
            impl_reflect_opaque!((in skirmish) $component(Clone, Debug, Component));
        )*

        /// Adds the public components of characters and battles to a registry.
        pub fn register_types(registry: &mut TypeRegistry) {
            $(registry.register::<$component>();)*
        }
    };
}

reflect!(
    Character, Class, Health, Mana, Pools, Stats, Experience, Abilities, Inventory, Statuses, Position,
    Prompt
);
