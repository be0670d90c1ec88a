//! The balance lab: questions about many battles, all answered by running the real engine.

mod catalogue;
mod error;
mod replay;

pub use catalogue::{Catalogue, ClassSheet, FeatureSheet, LevelStats, catalogue};
pub use error::LabError;
pub use replay::replay;
