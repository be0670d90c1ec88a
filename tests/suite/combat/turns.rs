//! The five turn orders.

use std::collections::BTreeSet;

use super::harness::{PAIR, play, play_many};

const RUNNERS: &[&str] =
    &[r#"A, stats: {"speed": 1}"#, r#"B, stats: {"speed": 3}"#, r#"C, stats: {"speed": 2}"#];
const ORDERS: [&str; 5] = [
    "Listed",
    r#"Initiative(by: "speed")"#,
    r#"EachRound(by: "speed")"#,
    r#"Declared(by: "speed")"#,
    r#"Timeline(delay: "100 - speed")"#,
];

/// The turns of two rounds, in the first of which `A` becomes the fastest.
fn with_a_hasted(order: &str) -> String {
    let rules = format!(
        r#"turn_order: {order}, stats: {{"speed": 0}}, statuses: {{"Haste": (modifiers: [(stat: "speed", add: 9)])}},
           attack: [If(when: "speed == 1", then: [Apply(status: "Haste", to: Owner)])]"#
    );
    play(&rules, RUNNERS, "Fight(max_rounds: 2)").turns()
}

#[test]
fn listed_is_the_order_of_the_file() {
    assert_eq!(with_a_hasted("Listed"), "A B C / A B C");
}

#[test]
fn initiative_is_settled_once_a_fight_highest_first() {
    assert_eq!(with_a_hasted(ORDERS[1]), "B C A / B C A");
}

#[test]
fn each_round_is_settled_anew_every_round() {
    assert_eq!(with_a_hasted(ORDERS[2]), "B C A / A B C");
}

#[test]
fn ties_are_broken_by_chance() {
    for order in &ORDERS[1..] {
        let rules = format!(r#"turn_order: {order}, stats: {{"speed": 1}}"#);
        let battles = play_many(60, &rules, &["A", "B", "C"], "Fight(max_rounds: 1)");
        assert_eq!(battles.iter().map(|played| played.turns()).collect::<BTreeSet<_>>().len(), 6, "{order}");
    }
}

#[test]
fn declared_sorts_by_the_params_of_what_each_has_chosen() {
    let rules = r#"stats: {"speed": 0}, turn_order: Declared(by: "priority * 100 + speed"),
        abilities: {"Quick": (params: {"priority": 1})},
        classes: {"Unit": (abilities: ["Quick"], tactics: [(use: "Quick", when: "speed == 1 and round == 2")])}"#;
    assert_eq!(play(rules, RUNNERS, "Fight(max_rounds: 3)").turns(), "B C A / A B C / B C A");
}

#[test]
fn under_declared_all_choose_before_anyone_acts() {
    let rules = |order| {
        format!(
            r#"stats: {{"speed": 0}}, turn_order: {order}, abilities: {{"Hide": ()}},
               classes: {{"Unit": (abilities: ["Hide"], tactics: [(use: "Hide", when: "health < 100")])}}"#
        )
    };
    let deeds = |order| play(&rules(order), &RUNNERS[..2], "Fight(max_rounds: 2)").deeds("A");
    assert_eq!([deeds(ORDERS[3]), deeds(ORDERS[2])], ["attack Hide", "Hide Hide"]);
}

#[test]
fn a_declared_action_finds_a_new_target_if_its_own_has_fallen() {
    let rules = r#"stats: {"speed": 0}, turn_order: Declared(by: "speed"), attack: [Damage(amount: 100)]"#;
    assert_eq!(play(rules, RUNNERS, "Fight()").fields("attack", "who target"), "B A, C B");
}

#[test]
fn a_declared_action_that_a_tactic_aims_at_the_defeated_keeps_its_aim() {
    for order in ["Listed", r#"Declared(by: "0")"#] {
        let rules = format!(
            r#"turn_order: {order}, abilities: {{"Raise": (targets: Ally, effects: [Heal(amount: 30)])}},
            classes: {{"Unit": (abilities: ["Raise"], tactics: [
                (use: "Raise", target: Select(side: Allies, state: Defeated, pick: First)), (use: "pass"),
            ])}}"#
        );
        let characters = [r#"A, team: "us""#, r#"B, team: "us""#, "C"];
        let actions = r#"Damage(who: "B", amount: 1000), Fight(max_rounds: 1)"#;
        assert_eq!(play(&rules, &characters, actions).fields("cast", "who target"), "A B", "{order}");
    }
}

#[test]
fn a_declared_action_finds_a_new_target_if_its_targets_no_longer_allow_its_own() {
    let rules = r#"turn_order: Declared(by: "priority"), statuses: {"Benched": (skips_turn: true)},
        abilities: {
            "Hit": (
                params: {"priority": 0}, effects: [Damage(amount: 1)],
                targets: Select(when: "not has(target, 'Benched')", pick: First),
            ),
            "Swap": (
                params: {"priority": 6}, effects: [Remove(status: "Benched"), Apply(status: "Benched", to: Owner)],
                targets: Select(side: Allies, when: "has(target, 'Benched')", pick: First),
            ),
        },
        classes: {"Unit": (abilities: ["Hit", "Swap"], tactics: [(use: "Hit")])}"#;
    let cast =
        [r#"Out, team: "red", tactics: [(use: "Swap")]"#, r#"In, team: "red", statuses: ["Benched"]"#, "Foe"];
    let hits = play(rules, &cast, "Fight(max_rounds: 1)").fields("damage", "source who");
    assert!(hits.ends_with("Foe In"), "{hits}");
}

#[test]
fn a_declared_action_that_can_no_longer_be_paid_for_is_refused() {
    let rules = r#"stats: {"speed": 0, "max_mana": 5}, turn_order: Declared(by: "speed"),
        abilities: {"Drain": (cost: {"mana": 5}, effects: [Spend(pool: "mana", amount: 1)])},
        classes: {"Unit": (abilities: ["Drain"], tactics: [(use: "Drain")])}"#;
    assert_eq!(play(rules, &RUNNERS[..2], "Fight(max_rounds: 1)").deeds("A"), "cannot_pay");
}

#[test]
fn on_a_timeline_the_faster_act_more_often_and_a_round_ends_when_all_have_come_up() {
    let rules = r#"stats: {"wait": 0}, attack: [], turn_order: Timeline(delay: "wait")"#;
    let cast = [r#"A, stats: {"wait": 3}"#, r#"B, stats: {"wait": 7}"#];
    // A comes up at 3, 6, 9 and 12, and B at 7 and 14.
    assert_eq!(play(rules, &cast, "Fight(max_rounds: 2)").turns(), "A A B / A A B");
}

#[test]
fn on_a_timeline_the_delay_reads_the_params_of_the_action_just_taken() {
    let rules = r#"stats: {"wait": 0}, attack: [], turn_order: Timeline(delay: "wait * weight", params: {"weight": 1}),
        abilities: {"Heave": (params: {"weight": 3})}"#;
    let cast = [
        r#"A, stats: {"wait": 3}, abilities: ["Heave"], tactics: [(use: "Heave")]"#,
        r#"B, stats: {"wait": 5}"#,
    ];
    // A comes up at 3, 12 and 21, and B at 5, 10, 15 and 20.
    assert_eq!(play(rules, &cast, "Fight(max_rounds: 3)").turns(), "A B / B A / B B A");
}

#[test]
fn a_delay_that_lets_no_time_pass_is_an_error() {
    let engine = skirmish::Engine::new();
    let text = super::harness::scenario(r#"turn_order: Timeline(delay: "level - 1")"#, PAIR, "Fight()");
    let mut battle = engine.start(skirmish::BattleSetup::new(&engine.parse(&text).unwrap())).unwrap();
    assert!(battle.run().unwrap_err().message.contains("lets no time pass"));
}

#[test]
fn under_every_order_a_summon_acts_from_the_next_round() {
    for order in ORDERS {
        for moment in ["RoundStart", "TurnStart", "RoundEnd"] {
            let rules = format!(
                r#"stats: {{"speed": 0}}, turn_order: {order}, attack: [], classes: {{"Caller": (stats: {{"speed": 2}},
                   triggers: [(on: {moment}, when: "round == 1", effects: [Summon(class: "Unit", name: "Pet")])])}}"#
            );
            let turns =
                play(&rules, &[r#"A, class: "Caller""#, r#"B, stats: {"speed": 1}"#], "Fight(max_rounds: 2)")
                    .turns();
            assert_eq!(turns, "A B / A B Pet 1", "{order}, {moment}");
        }
    }
}

#[test]
fn under_every_order_the_revived_act_again() {
    for order in ORDERS {
        let rules = format!(
            r#"stats: {{"speed": 0}}, turn_order: {order}, attack: [],
               triggers: [(on: RoundEnd, effects: [Heal(amount: 1, to: Select(side: Everyone, state: Defeated))])]"#
        );
        let cast = [RUNNERS[1], RUNNERS[2], RUNNERS[0]];
        let played = play(&rules, &cast, r#"Damage(who: "A", amount: 100), Fight(max_rounds: 2)"#);
        assert_eq!(played.turns(), "B C / B C A", "{order}");
    }
}
