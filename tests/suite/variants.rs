//! A changed copy of a scenario is compiled in one of two short ways. Each must give the battles of a fresh load.

use skirmish::{Engine, Scenario};
use skirmish_lab::{Lab, SimOptions};
use skirmish_rules::Setting;

use crate::support::repository;

fn results(scenario: &Scenario) -> serde_json::Value {
    let options = SimOptions { battles: 12, ..SimOptions::default() };
    let sim = Lab::new(&Default::default(), 1).sim(scenario, &options).unwrap().report();
    serde_json::json!([sim.teams, sim.rounds, sim.metrics, sim.fights, sim.characters])
}

/// Asserts that both short ways give the battles of the whole text, and returns the pruned copy.
#[track_caller]
fn assert_alike(scenario: &Scenario, setting: &Setting) -> Scenario {
    let (whole, pruned) = (
        scenario.with_settings([setting]).unwrap(),
        scenario.variant(std::slice::from_ref(setting)).unwrap(),
    );
    let wanted = results(&Engine::new().parse(&whole.to_ron()).unwrap());
    assert_eq!(results(&whole), wanted, "{scenario:?} with {setting}");
    assert_eq!(results(&pruned), wanted, "{scenario:?} with {setting}, pruned");
    pruned
}

#[test]
fn the_shipped_games_have_the_same_battles_either_way() {
    let scenarios = ["party", "dungeon", "d20-encounter", "monster-duel", "timeline-boss"];
    let templates = ["campaign", "cards", "monsters", "tabletop", "tactics"];
    let files = scenarios.map(|name| format!("assets/scenarios/{name}.ron")).into_iter();
    for file in files.chain(templates.map(|name| format!("assets/templates/{name}/battle.ron"))) {
        let scenario = Engine::new().load(repository(&file)).unwrap();
        let team = scenario.program().script.teams.first().unwrap();
        assert_alike(&scenario, &Setting::number(&["characters", "0", "level"], 3.0));
        assert_alike(&scenario, &Setting::text(&["play", team], "random"));
    }
}

const GAME: &str = r#"Scenario(
    rules: (
        stats: {"max_health": 20},
        attack: [Damage(amount: "1d4 + stacks(owner, 'Angry')")],
        abilities: {
            "Blow": (params: {"size": 1}, effects: [Damage(amount: "1d6 * size")]),
            "Heavy Blow": (extends: "Blow", params: {"size": 2}),
            "Call": (tags: ["magic"], uses: 1, effects: [Summon(class: "Imp")]),
            "Idle": (effects: []),
        },
        statuses: {"Angry": (), "Unknown": ()},
        items: {
            "Ring": (slot: "hand", params: {"size": 1}, modifiers: [(stat: "max_health", add: "size")]),
            "Drum": (slot: "hand", triggers: [(on: TurnStart, effects: [Apply(status: "Angry", to: Owner)])]),
        },
        classes: {
            "Peasant": (),
            "Raging": (stats: {"rage": 1}),
            "King": (items: [(item: "Ring", name: "Signet", with: {"size": 9})]),
            "Witch": (abilities: ["Call"], tactics: [(use: "magic")]),
            "Imp": (abilities: ["Heavy Blow"], tactics: [(use: "Heavy Blow")]),
        },
    ),
    characters: [(name: "A", class: "Peasant"), (name: "B", class: "Peasant")],
)"#;

#[test]
fn a_variant_has_just_the_records_that_it_can_reach() {
    let scenario = Engine::new().parse(GAME).unwrap();
    // The attack names `Angry`, and `Raging` declares a stat.
    for (setting, others) in [
        ("characters.A.level=2", &[][..]),
        ("characters.A.equipped=[\"Drum\"]", &["Drum"]),
        ("characters.A.equipped=[\"Signet\"]", &["King", "Ring"]),
        ("characters.A.class=Witch", &["Witch", "Imp", "Blow", "Heavy Blow", "Call"]),
        ("abilities.Heavy Blow.params.size=3", &["Blow", "Heavy Blow"]),
    ] {
        let pruned = assert_alike(&scenario, &setting.parse().unwrap());
        let sections =
            ["classes", "abilities", "items", "statuses"].map(|it| pruned.program().written_in(it));
        let kept = Vec::from_iter(sections.iter().flat_map(|records| records.keys().map(String::as_str)));
        assert_eq!(kept, [&["Peasant", "Raging"], others, &["Angry"]].concat(), "{setting}");
    }
}

#[test]
fn a_variant_is_refused_as_a_whole_copy_is() {
    let scenario = Engine::new().parse(GAME).unwrap();
    for setting in
        ["characters.A.class=Wich", "classes.Peasant.stats.max_helth=3", "items.Rign.value=1", "seed=x"]
    {
        let setting: Setting = setting.parse().unwrap();
        let errors = [scenario.with_settings([&setting]), scenario.variant(&[setting])];
        let [whole, pruned] = errors.map(|result| result.unwrap_err().to_string());
        assert_eq!(whole, pruned);
    }
}

#[test]
fn rules_are_compiled_again_when_the_scenario_bears_on_them() {
    let game = GAME.replace(r#""Peasant": ()"#, r#""Peasant": (tactics: [(use: "Blow")])"#);
    let scenario = Engine::new().parse(&game).unwrap();
    // The first copy leaves its compiled rules for the others. In the second, the class's tactic means another ability.
    for setting in ["seed=1", r#"characters.A.abilities=[(ability: "Call", name: "Blow")]"#, "seed=2"] {
        assert_alike(&scenario, &setting.parse().unwrap());
    }
}
