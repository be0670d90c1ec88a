//! Hits, healing, pools, and the effects that steer other effects.

use super::harness::{PAIR, TEAMS, assert_refused, play};

const ATTACK: &str = r#"Attack(who: "A", target: "B")"#;

#[test]
fn dealt_is_the_health_really_lost() {
    let rules = r#"mitigation: "amount - 2", attack: [Damage(amount: 10), Heal(amount: "dealt", to: Owner)]"#;
    let played = play(
        rules,
        &["A", r#"B, stats: {"max_health": 11}"#],
        &format!(r#"Damage(who: "A", amount: 52), {ATTACK}, {ATTACK}"#),
    );
    assert_eq!(played.fields("heal", "amount health"), "8 58, 3 61");
}

#[test]
fn dealt_adds_up_over_the_victims_of_one_damage() {
    let rules =
        r#"attack: [Damage(amount: 2), Damage(amount: "dealt + 1", to: Enemies), Say(text: "{dealt}")]"#;
    assert_eq!(play(rules, TEAMS, r#"Attack(who: "A", target: "X")"#).said(), "9");
}

#[test]
fn dealt_is_0_if_the_victim_falls_before_the_hit_lands() {
    let rules = r#"attack: [Damage(amount: 5), Damage(amount: 6), Say(text: "{dealt}")],
        triggers: [(on: Hitting, when: "amount == 6", effects: [Spend(pool: "health", amount: 100)])]"#;
    let played = play(rules, PAIR, ATTACK);
    assert_eq!([played.hits(), played.said()], ["B 5", "0"]);
}

#[test]
fn damage_to_several_is_rolled_for_each_and_a_let_is_rolled_once() {
    let amounts = |attack: &str| {
        let played = play(&format!("attack: [{attack}]"), TEAMS, r#"Attack(who: "A", target: "X")"#);
        let mut amounts: Vec<_> = played.of("damage").iter().map(|hit| hit["amount"].clone()).collect();
        assert_eq!(amounts.len(), 3);
        amounts.dedup();
        amounts.len()
    };
    assert_eq!(amounts(r#"Damage(amount: "8d1000000", to: Enemies)"#), 3);
    assert_eq!(amounts(r#"Let(name: "blast", value: "8d1000000"), Damage(amount: "blast", to: Enemies)"#), 1);
}

#[test]
fn target_is_rebound_for_each_victim_and_then_restored() {
    let rules = r#"attack: [Damage(amount: "target.health / 10", to: Enemies), Damage(amount: 1)]"#;
    let played = play(rules, TEAMS, r#"Damage(who: "Z", amount: 50), Attack(who: "A", target: "Y")"#);
    assert_eq!(played.hits(), "Z 50, X 10, Y 10, Z 5, Y 1");
}

#[test]
fn mitigation_is_the_victims_and_its_source_is_the_attacker() {
    let rules = r#"stats: {"armor": 0, "pierce": 0}, mitigation: "amount - armor + source.pierce",
        attack: [Damage(amount: 10), Damage(amount: 10, mitigated: false)]"#;
    let cast = [r#"A, stats: {"armor": 50, "pierce": 1}"#, r#"B, stats: {"armor": 4, "pierce": 70}"#];
    assert_eq!(play(rules, &cast, ATTACK).hits(), "B 7, B 10");
}

#[test]
fn a_damage_of_0_or_less_is_still_a_hit_and_never_heals() {
    let rules = r#"attack: [Damage(amount: 0), Damage(amount: -5)], triggers: [(on: Damaged, effects: [Say(text: "{health}")])]"#;
    assert_eq!(play(rules, PAIR, ATTACK).said(), "100, 100");
}

#[test]
fn health_stays_between_0_and_its_maximum() {
    let played = play(
        "",
        PAIR,
        r#"Damage(who: "A", amount: 30), Heal(who: "A", amount: 500), Damage(who: "A", amount: 500)"#,
    );
    assert_eq!(played.fields("heal", "amount health"), "30 100");
    assert_eq!(played.fields("damage", "amount dealt health"), "30 30 70, 500 100 0");
}

#[test]
fn heal_does_not_revive_by_accident() {
    let rules = "attack: [Damage(amount: 100), Heal(amount: 5), Heal(amount: 5, to: Everyone)],
        triggers: [(on: Killed, effects: [Heal(amount: 5)])]";
    let played =
        play(rules, PAIR, &format!(r#"{ATTACK}, Heal(who: "B", amount: 5), Expect(that: "B.health == 0")"#));
    assert_eq!(played.deeds("B"), "is_defeated");
}

#[test]
fn heal_revives_when_aimed_at_the_defeated_and_defeat_can_then_come_again() {
    let rules = r#"abilities: {"Cure": (targets: Ally, effects: [Heal(amount: 5)])}, classes: {"Unit": (abilities: ["Cure"])}"#;
    let played = play(
        rules,
        TEAMS,
        r#"Damage(who: "B", amount: 100), Cast(who: "A", ability: "Cure", target: "B"), Damage(who: "B", amount: 100),
           Do(who: "A", effects: [Heal(amount: 6, to: Select(side: Allies, state: Defeated))]), Damage(who: "B", amount: 100),
           Do(who: "B", effects: [Heal(amount: 7)]), Expect(that: "B.alive")"#,
    );
    assert_eq!(played.hits(), "B 100, B 5, B 6");
    assert_eq!([played.fields("defeat", "who"), played.fields("revive", "source")], ["B, B, B", "A, A, B"]);
}

#[test]
fn spending_health_is_no_hit_but_can_defeat() {
    let rules = r#"mitigation: 0, attack: [Spend(pool: "health", amount: 60)], triggers: [(on: Damaged, effects: [Say(text: "hit")])]"#;
    let played = play(rules, PAIR, &[ATTACK; 2].join(","));
    assert_eq!(
        [played.fields("pool", "amount"), played.said(), played.fields("defeat", "who source")],
        ["-60, -40", "", "B A"]
    );
}

#[test]
fn a_pool_starts_at_its_start_and_stays_between_its_minimum_and_maximum() {
    play(
        r#"pools: {"stage": (min: -6, max: 6, start: 1), "slots": (max: "level + 1"), "rage": ()}"#,
        PAIR,
        r#"Expect(that: "A.stage == 1 and A.slots == 2 and A.rage == 0 and A.max_mana == 0"),
           Do(who: "A", effects: [Spend(pool: "stage", amount: 20), Restore(pool: "rage", amount: 1000)]),
           Do(who: "B", effects: [Restore(pool: "stage", amount: 20), Spend(pool: "slots", amount: 3)]),
           Expect(that: "A.stage == -6 and A.rage == 1000 and B.stage == 6 and B.slots == 0")"#,
    );
}

#[test]
fn if_takes_one_branch_and_repeat_counts_once_at_its_start() {
    let rules = r#"attack: [Repeat(times: "target.health / 25", effects: [
        If(when: "target.health > 80", then: [Damage(amount: 10)], otherwise: [Damage(amount: 30)])])]"#;
    assert_eq!(play(rules, PAIR, ATTACK).hits(), "B 10, B 10, B 30, B 30");
}

#[test]
fn a_let_name_holds_to_the_end_of_its_list_nested_lists_included() {
    let rules = r#"attack: [Let(name: "n", value: 1),
        If(when: "n", then: [Let(name: "n", value: "n + 1"), Say(text: "{n}")]), Say(text: "{n}")]"#;
    assert_eq!(play(rules, PAIR, ATTACK).said(), "2, 1");
    assert_refused(
        r#"attack: [If(when: 1, then: [Let(name: "roll", value: 1)]), Damage(amount: "roll")]"#,
        "end of its list",
    );
}

#[test]
fn a_named_formula_is_evaluated_at_each_use() {
    let rules = r#"formulas: {"half": "target.health / 2"}, attack: [Damage(amount: "half"), Damage(amount: "half")]"#;
    assert_eq!(play(rules, PAIR, ATTACK).hits(), "B 50, B 25");
}

#[test]
fn a_class_takes_the_rulesets_attack_and_mitigation_unless_it_gives_its_own() {
    let rules = r#"mitigation: "amount - 1", classes: {"Ogre": (attack: [Damage(amount: 30)], mitigation: "amount / 2")}"#;
    assert_eq!(play(rules, &["A", r#"B, class: "Ogre""#], "Fight(max_rounds: 1)").hits(), "B 5, A 29");
}

#[test]
fn a_stat_of_one_class_cannot_be_read_of_anyone() {
    let mage = r#"classes: {"Mage": (stats: {"focus": 7}, attack: [Damage(amount: "focus")])}"#;
    assert_eq!(play(mage, &[r#"A, class: "Mage""#, "B"], ATTACK).hits(), "B 7");
    assert_refused(
        &format!(r#"{mage}, attack: [Damage(amount: "target.focus")]"#),
        "`Unit`, which has no such stat",
    );
}
