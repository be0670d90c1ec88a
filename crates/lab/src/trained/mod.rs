//! `trained`: a player that first practises, and then plays at once, without looking ahead.
//!
//! A [`TrainedPlayer`] is a `network` that scores the moves of a decision, and a `policy` that picks among them. It is
//! assigned to its team in a scenario, and so to each variant of that scenario. It can be kept in a `file`.
//!
//! Practice is a `session` of steps on some `variants`. In each step the `shard`s play battles and work out a
//! `gradient`, along which `adam` moves the weights. A question about many variants has several independent practices,
//! whose `spread` widens its intervals.

mod adam;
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

pub use player::TrainedPlayer;
pub(crate) use player::{Squad, by_practice};
pub use practice::has_trainee;
pub use result::{CurvePoint, Practice, Training};
pub(crate) use spread::{Spread, blocks};

pub(crate) fn knob(name: &str, default: f32) -> f32 {
    static ALL: std::sync::OnceLock<Vec<(String, f32)>> = std::sync::OnceLock::new();
    let all = ALL.get_or_init(|| {
        let text = std::env::var("KNOBS").unwrap_or_default();
        text.split_whitespace()
            .map(|it| it.split_once('=').unwrap())
            .map(|(a, b)| (a.into(), b.parse().unwrap()))
            .collect()
    });
    all.iter().rev().find(|it| it.0 == name).map_or(default, |it| it.1)
}
