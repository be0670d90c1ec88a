//! Kinds of fault that battle engines are prone to, each in the smallest situation that shows it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::{self, component::Component};
use skirmish::{BattleSetup, Engine, EventKind};
use skirmish_engine::Extensions;
use skirmish_lab::{Lab, SimOptions};

use crate::combat::harness::{PAIR, Played, assert_refused, play, scenario};
use crate::support::Folder;

/// Ties, random targets, statuses, summons and level-ups: whatever might leak or depend on storage order.
const MELEE: &str = r#"stats: {"max_health": 30, "power": 2}, growth: {"power": "1d2"}, experience: (needed: 10, reward: 10),
    turn_order: EachRound(by: "1d3"), tactics: [(target: Random)],
    attack: [Damage(amount: "1d8 + power"), If(when: "chance(0.3)", then: [Apply(status: "Poison")])],
    statuses: {"Poison": (max_stacks: 3, modifiers: [(stat: "power", add: -1)],
        triggers: [(on: TurnStart, effects: [Damage(amount: "stacks", to: Owner)])])},
    classes: {"Rat": (stats: {"max_health": 4}), "Unit": (triggers: [
        (on: Damaged, when: "chance(0.2)", limit: PerFight(times: 2), effects: [Summon(class: "Rat")])])}"#;
const MELEE_CAST: &[&str] =
    &[r#"A, team: "us""#, r#"B, team: "us""#, r#"X, team: "them""#, r#"Y, team: "them""#];

/// Runs a command on a scenario, with JSON for its output.
fn ask(command: &str, scenario: &str, flags: &[&str]) -> crate::support::Ran {
    Folder::new()
        .write("a.ron", scenario)
        .skirmish(&[&[command, "a.ron", "--format", "json"], flags].concat())
}

/// The JSON of a `sim` whose battles share a `World` in batches of this size.
fn sim_in_batches(scenario: &str, batch: usize, options: &SimOptions) -> serde_json::Value {
    let extensions = Extensions::default();
    let lab = Lab { batch: Some(batch), ..Lab::new(&extensions, 1) };
    serde_json::to_value(lab.sim(&Engine::new().parse(scenario).unwrap(), options).unwrap().report()).unwrap()
}

#[test]
fn one_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let melee = scenario(MELEE, MELEE_CAST, "Fight()");
    let [one, two, seven] =
        ["1", "2", "7"].map(|threads| ask("sim", &melee, &["-n", "3000", "--threads", threads]).ok());
    assert_eq!([&two, &seven], [&one; 2]);
}

#[test]
fn one_seed_gives_the_same_bytes_in_batches_of_any_size() {
    let (melee, options) =
        (scenario(MELEE, MELEE_CAST, "Fight()"), SimOptions { battles: 200, ..SimOptions::default() });
    let [one, seven, all] = [1, 7, 256].map(|batch| sim_in_batches(&melee, batch, &options).to_string());
    assert_eq!([&seven, &all], [&one; 2]);
}

#[test]
fn a_battle_of_a_batch_equals_that_battle_alone_whatever_came_before_it() {
    let melee = scenario(MELEE, MELEE_CAST, "Fight()");
    let engine = Engine::new();
    let (loaded, mut earlier) = (engine.parse(&melee).unwrap(), Played(Vec::new()));
    for number in 0..20 {
        let mut battle = engine.start(BattleSetup::new(&loaded).number(number)).unwrap();
        battle.run().unwrap();
        earlier.0.extend(battle.take_events());
        // Each longer run adds just this battle to the totals.
        let sim = sim_in_batches(&melee, 3, &SimOptions { battles: number + 1, ..SimOptions::default() });
        let actions: u64 = earlier.of("end").iter().map(|end| end["actions"].as_u64().unwrap()).sum();
        assert_eq!(sim["actions"], actions, "battle {number}");
        let hits = earlier.of("damage").into_iter().filter(|hit| hit["who"] == "A");
        let taken = hits.map(|hit| hit["dealt"].as_f64().unwrap()).sum::<f64>() / (number + 1) as f64;
        assert!(
            (sim["characters"]["A"]["damage_taken"].as_f64().unwrap() - taken).abs() < 1e-6,
            "battle {number}"
        );
    }
    assert!(["apply", "leave", "level_up"].iter().all(|kind| !earlier.of(kind).is_empty()));
}

#[test]
fn an_inert_marker_component_leaves_the_log_the_same() {
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    struct Marker {}

    let engine = Engine::new().component::<Marker>("Marker");
    let events = |cast: &[&str], number| {
        let scenario = engine.parse(&scenario(MELEE, cast, "Fight()")).unwrap();
        let mut battle = engine.start(BattleSetup::new(&scenario).number(number)).unwrap();
        battle.run().unwrap();
        (battle.get::<Marker>("A").is_some(), battle.take_events())
    };
    let marked = [&[r#"A, team: "us", components: {"Marker": ()}"#], &MELEE_CAST[1..]].concat();
    for number in 0..5 {
        assert_eq!(events(&marked, number), (true, events(MELEE_CAST, number).1));
    }
}

#[test]
fn two_who_reflect_half_stop_after_one_exchange() {
    let rules = r#"triggers: [(on: Damaged, effects: [Damage(amount: "dealt / 2")])]"#;
    let played = play(
        rules,
        PAIR,
        r#"Attack(who: "A", target: "B"), Expect(that: "B.health == 87.5 and A.health == 95")"#,
    );
    assert_eq!(played.hits(), "B 10, A 5, B 2.5");
}

#[test]
fn a_fight_in_which_nobody_can_hurt_anybody_is_a_timeout() {
    let played = play("mitigation: 0", PAIR, "Fight()");
    assert_eq!([played.fields("fight_end", "rounds"), played.outcome()], ["1000", "timeout -"]);
}

#[test]
fn a_fight_in_which_everyone_is_stunned_is_a_timeout() {
    let rules = r#"statuses: {"Stunned": (skips_turn: true)}, classes: {"Unit": (statuses: ["Stunned"])}"#;
    assert_eq!(play(rules, PAIR, r#"Fight(), Expect(that: "actions == 0")"#).outcome(), "timeout -");
}

#[test]
fn stats_that_read_each_other_are_a_load_error_that_names_the_cycle() {
    assert_refused(r#"stats: {"a": "b + 1", "b": "a + 1"}"#, "a -> b -> a");
}

#[test]
fn the_last_enemy_dying_of_poison_as_its_turn_starts_never_acts() {
    let rules = r#"attack: [Apply(status: "Poison")], triggers: [(on: Defeated, effects: [Say(text: "{name} falls")])],
        statuses: {"Poison": (triggers: [(on: TurnStart, effects: [Damage(amount: 5, to: Owner), Damage(amount: 5, to: Owner)])])}"#;
    let played = play(rules, &["A", r#"B, stats: {"max_health": 3}"#], "Fight()");
    assert_eq!(
        [played.deeds("B"), played.said(), played.fields("fight_end", "winner rounds")],
        ["", "B falls", "A 1"]
    );
}

#[test]
fn a_defeat_before_or_after_the_actor_in_the_order_costs_nobody_else_a_turn() {
    for order in [
        "Listed",
        r#"Initiative(by: "-level")"#,
        r#"EachRound(by: "-level")"#,
        r#"Declared(by: "-level")"#,
        r#"Timeline(delay: "100 + level")"#,
    ] {
        for (level, expected) in [(1, "A B C D / B C D"), (4, "A B C / A B C")] {
            let rules = format!(
                r#"turn_order: {order}, attack: [If(when: "level == 2", then: [Damage(amount: 100, to: Select(when: "target.level == {level}"))])]"#
            );
            let played =
                play(&rules, &["A", "B, level: 2", "C, level: 3", "D, level: 4"], "Fight(max_rounds: 2)");
            assert_eq!(played.turns(), expected, "{order}");
        }
    }
}

#[test]
fn a_one_turn_stun_costs_one_action_whether_its_caster_is_faster_or_slower() {
    let rules = r#"statuses: {"Stunned": (skips_turn: true)},
        classes: {"Caster": (attack: [If(when: "round == 1", then: [Apply(status: "Stunned", turns: 1)])])}"#;
    let caster = r#"A, class: "Caster""#;
    assert_eq!(play(rules, &[caster, "B"], "Fight(max_rounds: 3)").deeds("B"), "skip attack attack");
    assert_eq!(play(rules, &["B", caster], "Fight(max_rounds: 3)").deeds("B"), "attack skip attack");
}

#[test]
fn when_a_bonus_to_the_maximum_ends_health_is_clamped_or_keeps_its_ratio() {
    for (keep_ratio, health) in [(false, 100), (true, 80)] {
        let rules = format!(
            r#"attack: [], pools: {{"health": (keep_ratio: {keep_ratio})}},
               statuses: {{"Giant": (modifiers: [(stat: "max_health", add: 50)])}}"#
        );
        let actions = format!(
            r#"Damage(who: "A", amount: 30), Expect(that: "A.health == 120 and A.max_health == 150"),
               Fight(max_rounds: 1), Expect(that: "A.health == {health} and A.max_health == 100")"#
        );
        play(&rules, &[r#"A, statuses: [(status: "Giant", turns: 1)]"#, "B"], &actions);
    }
}

#[test]
fn plus_5_and_times_2_on_a_base_of_10_give_30_in_either_order() {
    let rules = r#"stats: {"power": 10},
        statuses: {"Plus": (modifiers: [(stat: "power", add: 5)]), "Times": (modifiers: [(stat: "power", multiply: 2)])}"#;
    let actions = r#"Do(who: "A", effects: [Apply(status: "Plus"), Apply(status: "Times")]),
        Do(who: "B", effects: [Apply(status: "Times"), Apply(status: "Plus")]), Expect(that: "A.power == 30 and B.power == 30")"#;
    play(rules, PAIR, actions);
}

#[test]
fn the_last_two_defeating_each_other_in_one_action_is_a_draw() {
    let blast = "attack: [Damage(amount: 100, to: Everyone)]";
    let last_breath =
        "attack: [Damage(amount: 100)], triggers: [(on: Defeated, effects: [Damage(amount: 100)])]";
    for rules in [blast, last_breath] {
        let played = play(rules, PAIR, "Fight()");
        assert_eq!(
            [played.turns(), played.fields("fight_end", "outcome"), played.outcome()],
            ["A", "draw", "draw -"]
        );
    }
}

#[test]
fn timeouts_are_counted_apart_from_wins_and_draws() {
    let sim = ask("sim", &scenario("mitigation: 0", PAIR, "Fight(max_rounds: 3)"), &["-n", "10"]).json();
    let counts = [
        &sim["timeouts"],
        &sim["draws"],
        &sim["undecided"],
        &sim["teams"]["A"]["wins"],
        &sim["teams"]["B"]["wins"],
    ];
    assert_eq!(counts, [10, 0, 0, 0, 0]);
}

#[test]
fn of_twins_who_hit_half_the_time_the_first_listed_wins_two_thirds_and_with_tied_initiative_half() {
    for (order, expected) in [("Listed", 2.0 / 3.0), ("Initiative(by: 5)", 0.5)] {
        let rules = format!(
            r#"stats: {{"max_health": 1}}, attack: [Damage(amount: "chance(0.5)")], turn_order: {order}"#
        );
        let twins = scenario(&rules, PAIR, "Fight()");
        let rate = |command, flags: &[&str]| {
            ask(command, &twins, flags).json()["teams"]["A"]["win_rate"].as_f64().unwrap()
        };
        assert!((rate("odds", &[]) - expected).abs() < 1e-12, "{order}");
        // Four standard errors.
        assert!((rate("sim", &["-n", "10000"]) - expected).abs() < 0.02, "{order}");
    }
}

#[test]
fn ten_wins_in_ten_and_none_in_ten_still_have_wide_intervals() {
    let sim = ask("sim", &scenario("", PAIR, "Fight()"), &["-n", "10"]).json();
    let per_mille = |team: &str| {
        [0, 1].map(|end| (sim["teams"][team]["interval"][end].as_f64().unwrap() * 1000.0).round())
    };
    assert_eq!([per_mille("A"), per_mille("B")], [[722.0, 1000.0], [0.0, 278.0]]);
}

#[test]
fn neighbouring_seeds_share_no_battle() {
    let engine = Engine::new();
    let text = scenario("", PAIR, r#"Damage(who: "A", amount: "random(0, 1e12)")"#);
    let loaded = engine.parse(&text).unwrap();
    let first_roll = |(seed, number)| {
        let mut battle = engine.start(BattleSetup::new(&loaded).seed(seed).number(number)).unwrap();
        battle.run().unwrap();
        let amount = |event: skirmish::Event| match event.kind {
            EventKind::Damage { amount, .. } => Some(amount as u64),
            _ => None,
        };
        battle.take_events().into_iter().find_map(amount).unwrap()
    };
    let battles = [1, 2].into_iter().flat_map(|seed| (0..100).map(move |number| (seed, number)));
    assert_eq!(battles.map(first_roll).collect::<BTreeSet<_>>().len(), 200);
}
