//! A class that offers a number to formulas, and summons.

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::{self, component::Component};
use skirmish::{Defeats, Engine, Phase};

/// Takes a soul from each who falls, and raises each fallen enemy as a skeleton.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Necromancer {
    #[serde(default)]
    souls: u32,
}

fn reap(mut defeats: Defeats<Necromancer>) {
    defeats.each(|necromancer, fallen, _, battle| {
        if battle.is_alive(battle.me()) && !battle.has(fallen, "Skeleton") {
            necromancer.souls += 1;
            if !battle.is_ally(fallen) {
                battle.summon("Skeleton", necromancer.souls);
            }
        }
    });
}

pub(crate) fn add(engine: Engine) -> Engine {
    engine
        .component::<Necromancer>("Necromancer")
        .number("souls", |necromancer: &Necromancer| necromancer.souls.into())
        .system(Phase::Defeat, reap)
}
