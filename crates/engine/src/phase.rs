//! The phases of a pass.

use bevy_ecs::prelude::*;

/// The phases of a pass, in order. In each, the engine's systems run first, and then a program's own
/// in the order of their registration.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Fights and rounds begin and end, and a turn or a queued action begins.
    BeginTurn,
    /// The character's tactics, its player or a system with `Decisions` choose an action.
    Choose,
    /// The action's cost is paid and its cooldown starts.
    Cast,
    /// Effects and triggers run, up to the next hit or custom effect.
    Resolve,
    /// The hit is on its way. The engine does nothing here: it is the place to change the hit's amount.
    Outgoing,
    /// The victim's `mitigation` is applied to the amount.
    Mitigate,
    /// The hit lands.
    Apply,
    /// Whoever has no health left is defeated.
    Defeat,
    /// The triggers that follow a hit or a defeat are queued.
    React,
    /// Summons are spawned, experience is gained and levels go up.
    Experience,
    /// Durations and cooldowns count down, and the turn ends.
    EndTurn,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Self] = &[
        Self::BeginTurn,
        Self::Choose,
        Self::Cast,
        Self::Resolve,
        Self::Outgoing,
        Self::Mitigate,
        Self::Apply,
        Self::Defeat,
        Self::React,
        Self::Experience,
        Self::EndTurn,
    ];
}
