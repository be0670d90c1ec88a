//! A class with state of its own, in a program that has every `skirmish` command.
//!
//! ```sh
//! cargo run --example berserker -- run crates/skirmish/examples/berserker.ron
//! cargo run --example berserker -- sim crates/skirmish/examples/berserker.ron
//! ```

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::{self, component::Component};
use skirmish::{Engine, Hits, Phase};

/// Each hit taken at or below `threshold` of full health adds half to its damage.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Berserker {
    threshold: f64,
    #[serde(default)]
    fury: u32,
}

fn build_fury(mut hits: Hits<Berserker>) {
    hits.taken(|berserker, _, battle| {
        let me = battle.me();
        if battle.is_alive(me) && battle.health(me).fraction() <= berserker.threshold {
            berserker.fury += 1;
            battle.say(format_args!("{}'s fury rises to {}", battle.name(me), berserker.fury));
        }
    });
}

fn strike_in_fury(mut hits: Hits<Berserker>) {
    hits.dealt(|berserker, hit, _| hit.amount *= 1.0 + 0.5 * f64::from(berserker.fury));
}

fn main() -> std::process::ExitCode {
    let engine = Engine::new()
        .component::<Berserker>("Berserker")
        .system(Phase::Outgoing, strike_in_fury)
        .system(Phase::React, build_fury);
    skirmish::cli::main(engine)
}
