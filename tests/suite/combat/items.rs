//! Consumables, equipment and loot.

use super::harness::{PAIR, play};

const ARMOURY: &str = r#"stats: {"power": 10}, attack: [Damage(amount: "power")], items: {
    "Sword": (slot: "hand", value: 150, params: {"edge": 5}, modifiers: [(stat: "power", add: "edge")]),
    "Axe": (slot: "hand", requires: "level > 1", modifiers: [(stat: "power", add: 8)],
        triggers: [(on: AfterAttack, effects: [Say(text: "chop")])]),
    "Charm": (value: 0.1, modifiers: [(stat: "power", add: 1)])}"#;
const ATTACK: &str = r#"Attack(who: "A", target: "B")"#;

#[test]
fn a_tactic_can_use_an_item_until_none_is_left() {
    let rules = r#"items: {"Potion": (targets: Owner, effects: [Heal(amount: 4)])}"#;
    let cast = [
        r#"A, items: [(item: "Potion", count: 2)], tactics: [(use: "Potion", when: "health < max_health")]"#,
        "B",
    ];
    let played = play(
        rules,
        &cast,
        r#"Fight(max_rounds: 4), Expect(that: "A.health == 68 and carries(A, 'Potion') == 0")"#,
    );
    assert_eq!(played.deeds("A"), "attack Potion Potion attack");
}

#[test]
fn an_item_that_is_not_consumed_stays() {
    let rules = r#"items: {"Wand": (consumed: false, effects: [Damage(amount: 3)])}"#;
    assert_eq!(
        play(rules, &[r#"A, items: ["Wand"]"#, "B"], &r#"Use(who: "A", item: "Wand"),"#.repeat(2)).hits(),
        "B 3, B 3"
    );
}

#[test]
fn an_item_with_a_slot_works_only_while_equipped_and_displaces_the_one_there() {
    let actions = format!(
        r#"{ATTACK}, Equip(who: "A", item: "Sword"), {ATTACK}, Equip(who: "A", item: "Axe"), {ATTACK},
           Unequip(who: "A", item: "Axe"), {ATTACK}"#
    );
    let played = play(ARMOURY, &[r#"A, level: 2, items: ["Sword", "Axe"]"#, "B"], &actions);
    assert_eq!(
        [played.hits(), played.said(), played.fields("unequip", "item")],
        ["B 10, B 15, B 18, B 10", "chop", "Sword, Axe"]
    );
}

#[test]
fn an_item_without_a_slot_works_while_carried_once_for_the_pile() {
    assert_eq!(
        play(ARMOURY, PAIR, &format!(r#"Give(who: "A", item: "Charm", count: 3), {ATTACK}"#)).hits(),
        "B 11"
    );
}

#[test]
fn equipping_is_refused_without_the_item_or_what_it_requires() {
    let actions = format!(r#"Equip(who: "B", item: "Sword"), Equip(who: "A", item: "Axe"), {ATTACK}"#);
    let played = play(ARMOURY, &[r#"A, items: ["Axe"], equipped: ["Sword"]"#, "B"], &actions);
    assert_eq!([played.fields("refused", "who reason"), played.hits()], ["B no_item, A not_allowed", "B 15"]);
}

#[test]
fn swapping_between_two_larger_maximums_costs_no_health() {
    let armour = r#"(slot: "body", modifiers: [(stat: "max_health", add: 50)])"#;
    let rules = format!(r#"items: {{"Mail": {armour}, "Plate": {armour}}}"#);
    play(
        &rules,
        &[r#"A, items: ["Plate"], equipped: ["Mail"]"#],
        r#"Equip(who: "A", item: "Plate"), Expect(that: "A.health == 150")"#,
    );
}

#[test]
fn give_can_rename_an_item_and_set_its_params() {
    let actions = format!(
        r#"Give(who: "A", item: "Sword", name: "Sting", with: {{"edge": 20}}), Equip(who: "A", item: "Sting"), {ATTACK}"#
    );
    assert_eq!(play(ARMOURY, PAIR, &actions).hits(), "B 30");
}

#[test]
fn loot_is_a_give_effect_and_inventory_totals_it() {
    let rules = format!(
        r#"{ARMOURY}, triggers: [(on: Defeated, effects: [Give(item: "Sword"), Give(item: "Charm", count: "level + 2")])]"#
    );
    let played = play(&rules, PAIR, r#"Fight(), Inventory(who: "A")"#);
    assert_eq!(
        [played.fields("item", "item count value"), played.fields("total", "value")],
        ["Sword 1 150, Charm 3 0.3", "150.3"]
    );
}
