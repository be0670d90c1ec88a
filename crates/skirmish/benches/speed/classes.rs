//! What a class in Rust costs: when nobody bears it, and against the same class in RON.

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::{self, component::Component};
use skirmish::lab::{Lab, Strategy};
use skirmish::{Engine, Hits, Phase, Scenario};

use crate::{DUEL, PARTY, REPEATS, ratio, seconds};

/// Each hit taken at or below half health adds 1 to its damage, up to 3.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Berserker {
    #[serde(default)]
    fury: u32,
}

fn build_fury(mut hits: Hits<Berserker>) {
    hits.taken(|berserker, _, battle| {
        let me = battle.me();
        if battle.is_alive(me) && battle.health(me).fraction() <= 0.5 {
            berserker.fury = 3.min(berserker.fury + 1);
        }
    });
}

fn strike_in_fury(mut hits: Hits<Berserker>) {
    hits.dealt(|berserker, hit, _| hit.amount += f64::from(berserker.fury));
}

const IN_RUST: &str = r#"components: {"Berserker": ()}"#;
const IN_RON: &str = r#"triggers: [
    (on: Damaged, when: "health <= max_health / 2", effects: [Restore(pool: "fury", amount: 1, to: Owner)]),
    (on: Hitting, effects: [SetAmount(value: "amount + fury")]),
]"#;

fn berserker(class: &str) -> String {
    format!(
        r#"(
    rules: (
        stats: {{"max_health": 120}}, pools: {{"fury": (max: 3, start: 0)}}, attack: [Damage(amount: "2d6")],
        abilities: {{"Lunge": (cooldown: 2, effects: [Damage(amount: "d20")])}},
        classes: {{"Berserker": (abilities: ["Lunge"], {class}), "Ogre": (stats: {{"max_health": 135}})}},
    ),
    characters: [(name: "A", class: "Berserker"), (name: "B", class: "Ogre")],
)"#
    )
}

/// The seconds that one thread takes for a command, with a search playing `team`.
fn time(engine: &Engine, scenario: &Scenario, command: &str, team: &str) -> f64 {
    let lab = Lab::new(engine).threads(1);
    match command {
        "sim" => seconds(|| lab.sim(scenario, 20_000).expect("it runs")).0,
        "odds" => seconds(|| lab.odds(scenario).expect("it has exact odds")).0,
        _ => seconds(|| lab.play(team, Strategy::Search(50)).sim(scenario, 30).expect("it runs")).0,
    }
}

pub(crate) fn costs() {
    let plain = Engine::new();
    let own = Engine::new()
        .component::<Berserker>("Berserker")
        .system(Phase::Outgoing, strike_in_fury)
        .system(Phase::React, build_fury);
    for (command, file) in [("sim", PARTY), ("odds", DUEL), ("search", PARTY)] {
        let [with, without] = [&own, &plain].map(|engine| {
            let scenario = engine.load(file).expect("it loads");
            move || time(engine, &scenario, command, "wardens")
        });
        ratio(
            &format!("{command} with a component that nobody bears, against none"),
            "s",
            REPEATS,
            with,
            without,
        );
    }
    for command in ["sim", "odds", "search"] {
        let [rust, ron] = [(&own, IN_RUST), (&plain, IN_RON)].map(|(engine, class)| {
            let scenario = engine.parse(&berserker(class)).expect("it loads");
            move || time(engine, &scenario, command, "A")
        });
        ratio(&format!("{command} of a class in Rust, against the same in RON"), "s", REPEATS, rust, ron);
    }
}
