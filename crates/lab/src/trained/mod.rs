//! `trained`: a player that first practises, and then plays at once, without looking ahead.
//!
//! A [`TrainedPlayer`] is a `network` that scores the moves of a decision, and a `policy` that picks among them. It is
//! assigned to its team in a scenario, and so to each variant of that scenario. It can be kept in a `file`. A search
//! has one too, whose `appraiser` cuts its playouts short.
//!
//! A `practice` is a `session` of steps on some `variants`, which their `differences` tell apart. In each step the `shard`s play battles and work out a
//! `gradient`, along which `adam` moves the weights. A question about many variants has several independent practices,
//! whose `spread` widens its intervals.

mod adam;
mod appraiser;
mod differences;
mod file;
mod gradient;
mod network;
mod player;
mod policy;
mod practice;
mod result;
mod session;
mod shard;
mod spread;
mod variants;

pub(crate) use appraiser::Appraiser;
pub use player::TrainedPlayer;
pub(crate) use player::{Squad, by_practice};
pub use practice::has_trainee;
pub use result::{CurvePoint, Practice, Training};
pub(crate) use spread::{Spread, blocks};
