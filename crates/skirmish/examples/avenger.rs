//! A class that reacts to defeats: it strikes back at whoever fells an ally.
//!
//! ```sh
//! cargo run --example avenger
//! ```

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::{self, component::Component};
use skirmish::{BattleSetup, Defeats, Engine, Phase};

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Avenger {
    damage: f64,
}

fn avenge(mut defeats: Defeats<Avenger>) {
    defeats.each(|avenger, fallen, killer, battle| {
        let me = battle.me();
        if let Some(killer) = killer.filter(|_| fallen != me && battle.is_ally(fallen)) {
            battle.say(format_args!("{} avenges {}", battle.name(me), battle.name(fallen)));
            battle.damage(killer, avenger.damage, None);
        }
    });
}

const SCENARIO: &str = r#"Scenario(
    rules: (
        stats: {"max_health": 40},
        attack: [Damage(amount: 10)],
        classes: {"Soldier": (), "Avenger": (components: {"Avenger": (damage: 25)})},
    ),
    characters: [
        (name: "Troll", class: "Soldier", stats: {"max_health": 90}),
        (name: "Squire", class: "Soldier", team: "Keep", count: 2, stats: {"max_health": 10}),
        (name: "Knight", class: "Avenger", team: "Keep"),
    ],
)"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::new().component::<Avenger>("Avenger").system(Phase::Defeat, avenge);
    let mut battle = engine.start(BattleSetup::new(&engine.parse(SCENARIO)?))?;
    battle.run()?;
    for event in battle.take_events().iter().filter(|event| !event.text.is_empty()) {
        println!("{}", event.text);
    }
    Ok(())
}
