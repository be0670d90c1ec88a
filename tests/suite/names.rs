//! Names that coincide: with one another, and with built-in ones.

use crate::support::{number, on};

/// A Mage's `Special` is a Bolt, and a Monk's a Cure. Each has 10 of its 20 health.
fn specials(rules: &str, mage: &str, monk: &str) -> String {
    format!(
        r#"(
        rules: (
            stats: {{"max_health": 20}}, pools: {{"health": (start: 10)}}, {rules}
            abilities: {{
                "Bolt": (params: {{"power": 3}}, effects: [Damage(amount: "power")]),
                "Cure": (targets: Owner, effects: [Heal(amount: 5)]),
            }},
            classes: {{
                "Mage": (abilities: [(ability: "Bolt", name: "Special")], {mage}),
                "Monk": (abilities: [(ability: "Cure", name: "Special")], {monk}),
                "Adept": (abilities: [(ability: "Bolt", name: "Special")], {mage}),
            }},
        ),
        characters: [(name: "A", class: "Mage"), (name: "B", class: "Monk")],
        actions: [Fight(max_rounds: 1), Expect(that: "A.health == 10 and B.health == 10 - 3 + 5")],
    )"#
    )
}

#[test]
fn a_tactic_uses_whichever_ability_goes_by_its_name_with_that_ones_targets() {
    on(&specials(r#"tactics: [(use: "Special")],"#, "", ""), "run").ok();
    let (mage, monk) =
        (r#"tactics: [(use: "Special", when: "power > 0")]"#, r#"tactics: [(use: "Special")]"#);
    on(&specials("", mage, monk), "run").ok();
}

#[test]
fn a_tactic_that_does_not_suit_the_ability_that_it_finds_stops_the_battle() {
    let for_all = |when: &str| specials(&format!(r#"tactics: [(use: "Special", when: "{when}")],"#), "", "");
    on(&for_all("power > 0"), "sim")
        .refused(&["`Cure` goes by `Special` here", "give the two different names"]);
    on(&for_all("powder > 0"), "run").refused(&["unknown name `powder`"]);
}

#[test]
fn a_tactic_follows_its_name_to_an_ability_that_is_learned_later() {
    let relearn =
        r#"Forget(who: "A", ability: "Special"), Learn(who: "A", ability: "Cure", name: "Special")"#;
    let scenario = specials("", r#"tactics: [(use: "Special")]"#, "")
        .replace("actions: [", &format!("actions: [{relearn}, "))
        .replace("A.health == 10 and B.health == 10 - 3 + 5", "A.health == 15 and B.health == 10");
    on(&scenario, "run").ok();
}

#[test]
fn another_classs_namesake_need_not_have_the_params_that_a_tactic_reads() {
    let scenario = r#"(
        rules: (
            stats: {"max_health": 20}, attack: [],
            items: {"Bomb": (params: {"power": 4}, effects: [Damage(amount: "power")]), "Rock": (effects: [Damage(amount: 1)])},
            classes: {
                "Dunce": (items: [(item: "Rock", name: "Bomb")], tactics: [(use: "Bomb")]),
                "Sapper": (items: ["Bomb"], tactics: [(use: "Bomb", when: "power > 0")]),
            },
        ),
        characters: [(name: "A", class: "Sapper"), (name: "B", class: "Dunce"), (name: "C", class: "Dunce", team: "B", items: [(item: "Rock", name: "Bomb")])],
        actions: [Fight(max_rounds: 1), Expect(that: "B.health == 16 and A.health == 18")],
    )"#;
    on(scenario, "run").ok();
}

#[test]
fn equipping_a_name_from_another_entry_gives_that_item_with_its_params() {
    let scenario = r#"(
        rules: (
            stats: {"max_health": 20, "might": 1},
            items: {"Sword": (slot: "hand", params: {"edge": 1}, modifiers: [(stat: "might", add: "edge")])},
            classes: {"King": (items: [(item: "Sword", name: "Excalibur", with: {"edge": 10})]), "Page": ()},
        ),
        characters: [(name: "A", class: "Page", equipped: ["Excalibur"]), (name: "B", class: "Page", equipped: ["Sword"])],
        actions: [Expect(that: "A.might == 11 and B.might == 2")],
    )"#;
    on(scenario, "run").ok();
}

#[test]
fn the_length_of_a_battle_is_watched_whatever_the_rules_call_rounds_or_actions() {
    // 20 health at 2 a hit: the first to strike wins with its tenth, which is the 19th action.
    let scenario = r#"(
        rules: (
            constants: {"rounds": 3}, pools: {"actions": (max: 1)}, stats: {"max_health": 20},
            attack: [Damage(amount: 2)], classes: {"Unit": ()},
        ),
        characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit")],
    )"#;
    for (length, expected) in [("rounds", 10.0), ("actions", 19.0)] {
        for method in ["-n 5", "--exact"] {
            let command =
                format!("sweep --vary stats.max_health=20 --metric {length} {method} --format json");
            let report = on(scenario, &command).json();
            assert_eq!(number(&report, &format!("/points/0/metrics/{length}/value")), expected, "{command}");
        }
    }
}

#[test]
fn a_rulesets_own_dealt_hides_the_built_in_one_in_a_hit_on_several() {
    let scenario = r#"(
        rules: (
            constants: {"dealt": 7}, stats: {"max_health": 50}, classes: {"Unit": ()},
            attack: [Damage(amount: 1), Damage(amount: "dealt", to: Enemies)],
        ),
        characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit")],
        actions: [Attack(who: "A", target: "B"), Expect(that: "B.health == 42")],
    )"#;
    on(scenario, "run").ok();
}

#[test]
fn a_character_may_turn_the_order_of_two_stats_round() {
    let scenario = r#"(
        rules: (stats: {"max_health": 20, "a": "b", "b": 1}, classes: {"Unit": ()}),
        characters: [(name: "A", class: "Unit", stats: {"a": "level + 2", "b": "2 * a"})],
        actions: [Expect(that: "A.a == 3 and A.b == 6")],
    )"#;
    on(scenario, "run --explain").ok();
}

#[test]
fn a_table_is_looked_up_by_a_triggers_subject() {
    let scenario = r#"(
        rules: (
            stats: {"max_health": 20}, tables: {"toll": (rows: {"Rich": 5, "Poor": 1})}, attack: [],
            triggers: [(on: TurnStart, of: Enemies, effects: [Damage(amount: "lookup('toll', subject)", to: Subject)])],
            classes: {"Rich": (), "Poor": ()},
        ),
        characters: [(name: "A", class: "Rich"), (name: "B", class: "Poor")],
        actions: [Fight(max_rounds: 1), Expect(that: "A.health == 15 and B.health == 19")],
    )"#;
    on(scenario, "run").ok();
}
