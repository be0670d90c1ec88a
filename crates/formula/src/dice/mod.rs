//! Dice.
//!
//! `notation` reads how a roll is written, as a `form` and some numbers. Those make a `roll`, which is thrown
//! die by die, or gives the exact `distribution` of its total.

mod distribution;
mod form;
pub(crate) mod notation;
mod roll;

pub use form::Form;
pub(crate) use form::NUMBERS;
pub(crate) use roll::Plain;
pub use roll::Roll;
