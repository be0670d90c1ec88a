//! A character is an entity with these components. They are what the rules read and write.
//!
//! Each file holds one, with the changes that need nothing but that component. `parts` lists them all,
//! and `store` is how the rules reach them.

mod abilities;
mod experience;
mod identity;
mod inventory;
mod parts;
mod pools;
mod position;
mod stats;
mod statuses;
mod store;

pub use abilities::Abilities;
pub(crate) use abilities::{Copies, Known};
pub use experience::Experience;
pub use identity::{Character, CharacterHandle, Class, Combatants, InBattle};
pub(crate) use inventory::Carried;
pub use inventory::Inventory;
pub(crate) use parts::{
    AnyChanged, ColumnData, Columns, Copied, Part, Parts, Queries, ReadQueries, Store, StoreMut, Whole, fits,
    fresh, rename,
};
pub(crate) use pools::Pool;
pub use pools::{Health, Mana, Pools};
pub use position::Position;
pub(crate) use stats::Stale;
pub use stats::Stats;
pub use statuses::Statuses;
pub(crate) use statuses::{ActiveStatus, stacks_by_name};
pub(crate) use store::{AnyStore, ByEntity, Fused, Read, Watched, Write};
