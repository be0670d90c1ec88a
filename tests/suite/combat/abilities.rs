//! Costs, cooldowns, params, areas, `Perform`, refusals and tactics.

use super::harness::{Played, TEAMS, assert_refused, play};

const CAST: &str = r#"Cast(who: "A", ability: "Zap"),"#;

/// A battle in which `A` knows `Zap`, and uses it whenever it can.
fn with_zap(zap: &str, more_rules: &str, actions: &str) -> Played {
    let mut cast = TEAMS.to_vec();
    cast[0] = r#"A, team: "us", abilities: ["Zap"], tactics: [(use: "Zap")]"#;
    play(&format!(r#"abilities: {{"Zap": ({zap})}}, {more_rules}"#), &cast, actions)
}

#[test]
fn a_cooldown_of_1_costs_one_of_the_owners_turns() {
    assert_eq!(
        with_zap("cooldown: 1", "attack: []", "Fight(max_rounds: 4)").deeds("A"),
        "Zap attack Zap attack"
    );
    assert_eq!(
        with_zap("cooldown: 2", "attack: []", "Fight(max_rounds: 4)").deeds("A"),
        "Zap attack attack Zap"
    );
}

#[test]
fn queued_actions_count_against_their_owners_cooldowns() {
    let played =
        with_zap("cooldown: 1", "", &format!(r#"{CAST} Attack(who: "B", target: "X"), {CAST} {CAST}"#));
    assert_eq!(played.deeds("A"), "Zap on_cooldown Zap");
}

#[test]
fn costs_are_formulas_in_any_pools_and_are_paid_whole_or_not_at_all() {
    let played = with_zap(
        r#"cost: {"mana": "level * 4", "slots": 1}"#,
        r#"stats: {"max_mana": 20}, pools: {"slots": (max: 2)}"#,
        &(CAST.repeat(3) + r#"Expect(that: "A.mana == 12 and A.slots == 0")"#),
    );
    assert_eq!(played.deeds("A"), "Zap Zap cannot_pay");
}

#[test]
fn a_cost_in_health_must_leave_its_payer_standing() {
    let played =
        with_zap(r#"cost: {"health": 50}"#, "", &(CAST.repeat(2) + r#"Expect(that: "A.health == 50")"#));
    assert_eq!(played.deeds("A"), "Zap cannot_pay");
}

#[test]
fn a_refused_action_is_an_event_with_its_reason_and_the_queue_goes_on() {
    let rules = r#"statuses: {"Asleep": (skips_turn: true)}, items: {"Potion": (effects: [Heal(amount: 1)])},
        abilities: {"Zap": (), "Ritual": (requires: "level > 1"), "Raise": (targets: Select(side: Allies, state: Defeated))}"#;
    let played = play(
        rules,
        &[r#"A, abilities: ["Ritual", "Raise"]"#, "B"],
        r#"Cast(who: "A", ability: "Zap"), Use(who: "A", item: "Potion"), Cast(who: "A", ability: "Ritual"),
           Cast(who: "A", ability: "Raise"), Damage(who: "B", amount: 100), Attack(who: "A", target: "B"),
           Do(who: "A", effects: [Apply(status: "Asleep")]), Attack(who: "A"), Attack(who: "B", target: "A")"#,
    );
    assert_eq!(played.deeds("A"), "no_ability no_item not_allowed no_target target_defeated cannot_act");
    assert_eq!(played.deeds("B"), "is_defeated");
}

#[test]
fn a_queued_cast_may_name_any_target_and_otherwise_takes_the_abilitys_own() {
    let actions = format!(
        r#"{CAST} Cast(who: "A", ability: "Zap", target: "B"), Cast(who: "A", ability: 0, target: "A")"#
    );
    assert_eq!(
        with_zap("targets: Enemy, effects: [Damage(amount: 3)]", "", &actions).hits(),
        "X 3, B 3, A 3"
    );
}

#[test]
fn an_area_runs_once_for_each_target_from_the_first_effect_that_uses_the_target() {
    let zap = r#"targets: Enemies, effects: [Say(text: "once"), Damage(amount: 3), Say(text: "each")]"#;
    let played = with_zap(zap, "", CAST);
    assert_eq!([played.said(), played.hits()], ["once, each, each, each", "X 3, Y 3, Z 3"]);
}

#[test]
fn learn_gives_one_ability_under_many_names_and_strengths() {
    let played = with_zap(
        r#"params: {"power": 2}, cost: {"mana": "power"}, effects: [Damage(amount: "power * 10")]"#,
        r#"stats: {"max_mana": 20}"#,
        &format!(
            r#"Learn(who: "A", ability: "Zap", name: "Megazap", with: {{"power": 5}}), {CAST} Cast(who: "A", ability: "Megazap"),
               Forget(who: "A", ability: "Megazap"), Cast(who: "A", ability: "Megazap"), Expect(that: "A.mana == 13")"#
        ),
    );
    assert_eq!([played.deeds("A"), played.hits()], ["Zap Megazap no_ability", "X 20, X 50"]);
}

#[test]
fn learning_an_ability_replaces_the_one_in_its_slot() {
    let rules = r#"abilities: {"Fire": (slot: "spell"), "Ice": (slot: "spell"), "Kick": ()}"#;
    let actions = r#"Learn(who: "A", ability: "Ice"), Expect(that: "has(A, 'Ice') and has(A, 'Kick') and not has(A, 'Fire')")"#;
    play(rules, &[r#"A, abilities: ["Fire", "Kick"]"#], actions);
}

#[test]
fn perform_is_free_of_cost_cooldown_and_turn_and_passes_params() {
    let played = with_zap(
        r#"params: {"power": 2}, cost: {"mana": 99}, cooldown: 5, effects: [Damage(amount: "power")]"#,
        r#"attack: [Perform(ability: "Zap"), Perform(ability: "Zap", with: {"power": "level + 6"})]"#,
        r#"Attack(who: "X", target: "B"), Expect(that: "actions == 1")"#,
    );
    assert_eq!(played.fields("damage", "source who dealt"), "X B 2, X B 7");
}

#[test]
fn a_counter_attack_is_performed_by_the_target_and_is_not_countered_in_turn() {
    let rules = "triggers: [(on: AfterAttack, effects: [Perform(by: Target, to: Owner)])]";
    let cast = ["A", r#"B, stats: {"max_health": 15}"#];
    let played = play(rules, &cast, r#"Attack(who: "A", target: "B"), Attack(who: "A", target: "B")"#);
    assert_eq!(played.hits(), "B 10, A 10, B 5");
}

#[test]
fn abilities_that_perform_each_other_are_a_load_error() {
    assert_refused(
        r#"attack: [Perform(ability: "Zap")], abilities: {"Zap": (effects: [Perform()])}"#,
        "cycle",
    );
}

#[test]
fn the_first_tactic_that_can_be_followed_is_then_the_rulesets_then_the_basic_attack() {
    let rules = r#"attack: [], stats: {"max_mana": 1}, tactics: [(use: "Shout", when: "round == 3")],
        abilities: {"Raise": (targets: Select(side: Allies, state: Defeated)), "Late": (), "Costly": (cost: {"mana": 1}), "Shout": ()},
        classes: {"Unit": (abilities: ["Raise", "Late", "Costly", "Shout"],
            tactics: [(use: "Raise"), (use: "Late", when: "round == 2"), (use: "Costly")])}"#;
    let played = play(rules, &["A", "B, tactics: []"], "Fight(max_rounds: 4)");
    assert_eq!(
        [played.deeds("A"), played.deeds("B")],
        ["Costly Late Shout attack", "attack attack Shout attack"]
    );
}

#[test]
fn a_tactics_when_filters_candidates_before_the_pick() {
    let rules = r#"classes: {"Unit": (tactics: [(when: "target.health > 40", target: Lowest(by: "target.health"))])}"#;
    let played = play(
        rules,
        TEAMS,
        r#"Damage(who: "X", amount: 90), Damage(who: "Z", amount: 50), Fight(max_rounds: 1)"#,
    );
    assert!(played.fields("attack", "who target").starts_with("A Z, B Y,"));
}

#[test]
fn a_tactics_pick_chooses_among_the_abilitys_own_targets() {
    let rules = r#"attack: [], abilities: {"Cure": (targets: Ally)},
        classes: {"Unit": (abilities: ["Cure"], tactics: [(use: "Cure", target: Lowest(by: "target.health"))])}"#;
    let played = play(
        rules,
        TEAMS,
        r#"Damage(who: "B", amount: 1), Damage(who: "Y", amount: 50), Fight(max_rounds: 1)"#,
    );
    assert_eq!(played.fields("cast", "target"), "B, B, Y, Y, Y");
}

#[test]
fn a_statuss_tactics_come_before_its_bearers() {
    let rules = r#"statuses: {"Taunted": (tactics: [(target: Source)])}, classes: {"Unit": (tactics: [(target: First)])}"#;
    let actions =
        r#"Do(who: "Z", effects: [Apply(status: "Taunted", turns: 1, to: Enemy)]), Fight(max_rounds: 2)"#;
    let attacks = play(rules, TEAMS, actions).fields("attack", "who target");
    assert_eq!(
        attacks.split(", ").filter(|attack| attack.starts_with('A')).collect::<Vec<_>>(),
        ["A Z", "A X"]
    );
}

#[test]
fn a_taunt_whose_source_has_fallen_is_passed_over() {
    let rules = r#"statuses: {"Taunted": (tactics: [(target: Source)])}"#;
    let actions = r#"Do(who: "Z", effects: [Apply(status: "Taunted", to: Enemy), Damage(amount: 100)]), Fight(max_rounds: 1)"#;
    assert!(play(rules, TEAMS, actions).fields("attack", "who target").starts_with("A X,"));
}
