//! A class that takes its allies' hits.

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::{self, component::Component};
use skirmish::{Engine, Hits, Phase};

/// So many times a battle, steps in front of a hit that would fell an ally.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Guardian {
    rescues: u32,
}

fn step_in(mut hits: Hits<Guardian>) {
    hits.taken_by_allies(|guardian, hit, battle| {
        if guardian.rescues > 0 && hit.amount >= battle.health(hit.victim).current() {
            guardian.rescues -= 1;
            hit.victim = battle.me();
        }
    });
}

pub(crate) fn add(engine: Engine) -> Engine {
    engine.component::<Guardian>("Guardian").system(Phase::Outgoing, step_in)
}
