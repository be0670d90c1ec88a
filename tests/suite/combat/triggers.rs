//! When triggers fire, in which order, and about whom.

use super::harness::{PAIR, TEAMS, assert_refused, play};

const ATTACK: &str = r#"Attack(who: "A", target: "B")"#;

/// A trigger for each moment, which says the moment and its owner.
fn heralds(moments: &str) -> String {
    let herald = |on| format!(r#"(on: {on}, effects: [Say(text: "{on} {{name}}")]),"#);
    format!("triggers: [{}]", moments.split(' ').map(herald).collect::<String>())
}

#[test]
fn the_rulesets_triggers_run_first_then_the_classs_then_items_then_statuses_by_age() {
    let says = |text| format!(r#"triggers: [(on: Damaged, effects: [Say(text: "{text}")])]"#);
    let rules = format!(
        r#"statuses: {{"Young": ({}), "Old": ({})}}, items: {{"Ring": ({})}}, classes: {{"Unit": ({})}}, {}"#,
        says("young"),
        says("old"),
        says("item"),
        says("class"),
        says("ruleset"),
    );
    let played = play(
        &rules,
        PAIR,
        r#"Do(who: "B", effects: [Apply(status: "Old"), Apply(status: "Young"), Apply(status: "Old"), Give(item: "Ring")]),
           Attack(who: "A", target: "B")"#,
    );
    assert_eq!(played.said(), "ruleset, class, item, old, young");
}

#[test]
fn triggers_run_depth_first_before_the_next_effect() {
    let rules = r#"attack: [Damage(amount: 10), Say(text: "next effect")], triggers: [
        (on: Damaged, effects: [Say(text: "first"), Heal(amount: 1, to: Owner), Say(text: "rest of first")]),
        (on: Damaged, effects: [Say(text: "second")]),
        (on: Healed, effects: [Say(text: "nested")])]"#;
    assert_eq!(play(rules, PAIR, ATTACK).said(), "first, nested, rest of first, second, next effect");
}

#[test]
fn a_trigger_does_not_fire_inside_its_own_chain_but_does_in_the_next() {
    let rules = "attack: [Damage(amount: 10), Damage(amount: 20)],
        triggers: [(on: Damaged, effects: [Damage(amount: 1, to: Owner)])]";
    assert_eq!(play(rules, PAIR, ATTACK).hits(), "B 10, B 1, B 20, B 1");
}

#[test]
fn the_moments_of_a_fight_come_in_order() {
    let rules = heralds(
        "FightEnd RoundEnd TurnEnd AfterAttack Damaged Dealt BeingHit Hitting TurnStart RoundStart FightStart",
    );
    let turn = |a, b| {
        format!(
            "TurnStart {a}, Hitting {a}, BeingHit {b}, Dealt {a}, Damaged {b}, AfterAttack {a}, TurnEnd {a}"
        )
    };
    let expected = format!(
        "FightStart A, FightStart B, RoundStart A, RoundStart B, {}, {}, RoundEnd A, RoundEnd B, FightEnd A, FightEnd B",
        turn("A", "B"),
        turn("B", "A"),
    );
    assert_eq!(play(&rules, PAIR, "Fight(max_rounds: 1)").said(), expected);
}

#[test]
fn the_target_of_a_trigger_is_the_other_party_or_else_the_owner() {
    let says = |on| format!(r#"(on: {on}, effects: [Say(text: "{on} {{name}}>{{target.name}}")]),"#);
    let rules = format!(
        r#"abilities: {{"Zap": (effects: [Damage(amount: 5), Heal(amount: 1)])}}, triggers: [{}]"#,
        ["Hitting", "BeingHit", "Dealt", "Damaged", "Healed", "AfterCast", "LevelUp"].map(says).concat()
    );
    let played = play(
        &rules,
        &[r#"A, abilities: ["Zap"]"#, "B"],
        r#"Cast(who: "A", ability: "Zap"), LevelUp(who: "B")"#,
    );
    assert_eq!(
        played.said(),
        "Hitting A>B, BeingHit B>A, Dealt A>B, Damaged B>A, Healed B>A, AfterCast A>B, LevelUp B>B"
    );
}

#[test]
fn after_a_lethal_hit_only_defeated_fires_for_the_victim_and_only_once() {
    let rules = format!(
        "attack: [Damage(amount: 100), Damage(amount: 100)], {}",
        heralds("Damaged Defeated Killed Dealt TurnStart FightEnd")
    );
    assert_eq!(
        play(&rules, PAIR, "Fight()").said(),
        "TurnStart A, Dealt A, Defeated B, Killed A, FightEnd A"
    );
}

#[test]
fn the_rest_of_a_defeated_actors_action_is_cancelled() {
    let rules = r#"attack: [Damage(amount: 10), Damage(amount: 20)], triggers: [
        (on: Damaged, effects: [Damage(amount: 100)]), (on: AfterAttack, effects: [Say(text: "after")])]"#;
    let played = play(rules, PAIR, ATTACK);
    assert_eq!([played.hits(), played.said()], ["B 10, A 100", ""]);
}

#[test]
fn an_action_stays_cancelled_even_if_its_actor_is_revived_at_once() {
    let rules = "attack: [Damage(amount: 10), Damage(amount: 20)], triggers: [
        (on: Damaged, effects: [Damage(amount: 100)]), (on: Defeated, effects: [Heal(amount: 5, to: Owner)])]";
    let played = play(rules, PAIR, &format!(r#"{ATTACK}, Expect(that: "A.alive and A.health == 5")"#));
    assert_eq!(played.hits(), "B 10, A 100");
}

#[test]
fn a_hit_on_oneself_fires_none_of_an_attackers_triggers() {
    let rules = heralds("Hitting BeingHit Dealt Damaged Defeated Killed");
    let played = play(&rules, PAIR, r#"Damage(who: "A", amount: 1), Damage(who: "A", amount: 99)"#);
    assert_eq!(played.said(), "BeingHit A, Damaged A, BeingHit A, Defeated A");
}

#[test]
fn set_amount_changes_a_hit_before_mitigation_the_attackers_first() {
    let rules = r#"mitigation: "amount / 2", triggers: [
        (on: BeingHit, effects: [SetAmount(value: "amount - 4")]), (on: Hitting, effects: [SetAmount(value: "amount * 3")])]"#;
    assert_eq!(play(rules, PAIR, ATTACK).hits(), "B 13");
}

#[test]
fn kind_tells_hits_apart_in_triggers_and_in_mitigation() {
    let rules = r#"attack: [Damage(amount: 10, kind: "fire"), Damage(amount: 10, kind: "cold"), Damage(amount: 10)],
        mitigation: "if(kind('cold'), amount - 1, amount)",
        triggers: [(on: BeingHit, when: "kind('fire')", effects: [SetAmount(value: "amount / 2")])]"#;
    assert_eq!(play(rules, PAIR, ATTACK).hits(), "B 5, B 9, B 10");
}

#[test]
fn a_shield_pool_takes_hits_until_it_is_spent() {
    let rules = r#"pools: {"shield": (max: 14)}, triggers: [(on: BeingHit, effects: [
        Let(name: "absorbed", value: "min(amount, shield)"),
        Spend(pool: "shield", amount: "absorbed", to: Owner),
        SetAmount(value: "amount - absorbed")])]"#;
    assert_eq!(play(rules, PAIR, &[ATTACK; 3].join(",")).hits(), "B 0, B 6, B 10");
}

#[test]
fn set_amount_without_a_hit_on_its_way_is_a_load_error() {
    assert_refused(
        "triggers: [(on: Damaged, effects: [SetAmount(value: 0)])]",
        "`Hitting`, `BeingHit`, `BeingHealed` or `Signal`",
    );
}

#[test]
fn a_limit_per_turn_starts_afresh_on_anybodys_turn() {
    let rules = r#"attack: [Repeat(times: 3, effects: [Damage(amount: 1)])],
        triggers: [(on: Damaged, limit: PerTurn(times: 2), effects: [Say(text: "{name}")])]"#;
    assert_eq!(play(rules, &["A", "B", "C"], "Fight(max_rounds: 1)").said(), "B, B, A, A, A, A");
}

#[test]
fn a_limit_per_fight_is_each_characters_own_and_starts_afresh_with_the_next_fight() {
    let rules = r#"triggers: [(on: TurnStart, when: "round > 1", limit: PerFight(times: 1), effects: [Say(text: "{name}{round}")])]"#;
    assert_eq!(play(rules, PAIR, "Fight(max_rounds: 3), Fight(max_rounds: 3)").said(), "A2, B2, A2, B2");
}

#[test]
fn using_tells_which_ability_a_trigger_follows_by_name_or_tag() {
    let rules = r#"abilities: {"Zap": (tags: ["spell"]), "Kick": ()}, classes: {"Unit": (abilities: ["Zap", "Kick"])},
        triggers: [(on: AfterCast, effects: [Say(text: "{using('spell')}{using('Kick')}")])]"#;
    assert_eq!(
        play(rules, PAIR, r#"Cast(who: "A", ability: "Zap"), Cast(who: "A", ability: "Kick")"#).said(),
        "10, 01"
    );
}

#[test]
fn healed_fires_only_if_health_is_really_regained() {
    let rules = r#"triggers: [(on: Healed, effects: [Say(text: "{amount}")])]"#;
    let actions = r#"Heal(who: "A", amount: 5), Damage(who: "A", amount: 3), Heal(who: "A", amount: 5)"#;
    assert_eq!(play(rules, PAIR, actions).said(), "3");
}

#[test]
fn a_defeated_trigger_can_still_strike() {
    let rules = "triggers: [(on: Defeated, effects: [Damage(amount: 7, to: Enemies)])]";
    assert_eq!(play(rules, TEAMS, r#"Damage(who: "X", amount: 100)"#).hits(), "X 100, A 7, B 7");
}
