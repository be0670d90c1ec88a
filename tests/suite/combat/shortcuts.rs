//! At the edges of the engine's shortcuts, battles go as on paper: explained, which takes few of them,
//! logged, and sampled, which takes them all.

use serde_json::Value;
use skirmish::{BattleSetup, Engine};

use super::harness::{PAIR, scenario};
use crate::support::{piped, repository, skirmish};

/// Asserts that each `Expect` of a battle holds, however it is run.
#[track_caller]
fn assert_expected(rules: &str, cast: &[&str], actions: &str) {
    let text = scenario(rules, cast, actions);
    piped(&["run", "-", "--explain"], &text).ok();
    piped(&["run", "-"], &text).ok();
    let sim = piped(&["sim", "-", "-n", "20", "--threads", "1", "--format", "json"], &text).json();
    let checks = sim["checks"].as_array().unwrap();
    assert_eq!(checks.len(), actions.matches("Expect(").count());
    assert!(checks.iter().all(|check| check["failures"] == 0), "{checks:?}");
}

#[test]
fn a_tactic_waits_for_a_cooldown_however_many_abilities_there_are() {
    for others in [0, 63, 64, 70] {
        let others: String = (0..others).map(|index| format!(r#""Other {index}": (),"#)).collect();
        assert_expected(
            &format!(
                r#"attack: [], abilities: {{{others} "Zap": (cooldown: 2, effects: [Damage(amount: 7)])}}"#
            ),
            &[r#"A, abilities: ["Zap"], tactics: [(use: "Zap")]"#, "B"],
            // In rounds 1, 4 and 7, and at once in the next fight.
            r#"Fight(max_rounds: 7), Expect(that: "B.health == 79"), Fight(max_rounds: 1), Expect(that: "B.health == 72")"#,
        );
    }
}

#[test]
fn a_price_can_be_paid_down_to_the_minimum_and_not_a_millionth_further() {
    for (pool, price, casts) in
        [("mana", "0.1", 3), ("mana", "0.100001", 2), ("rage", "0.65", 2), ("rage", "0.650001", 1)]
    {
        assert_expected(
            &format!(
                r#"attack: [], stats: {{"max_mana": 0.3}}, pools: {{"rage": (min: -1, max: 0.3)}},
                abilities: {{"Zap": (cost: {{"{pool}": {price}}}, effects: [Damage(amount: 1)])}}"#
            ),
            &[r#"A, abilities: ["Zap"], tactics: [(use: "Zap")]"#, "B"],
            &format!(r#"Fight(max_rounds: 5), Expect(that: "B.health == 100 - {casts}")"#),
        );
    }
}

#[test]
fn tactics_follow_what_is_learned_forgotten_given_and_used_up() {
    assert_expected(
        r#"attack: [], abilities: {"Zap": (effects: [Damage(amount: 1)])},
        items: {"Bomb": (targets: Enemy, effects: [Damage(amount: 10)])}"#,
        &[r#"A, tactics: [(use: "Bomb"), (use: "Zap")]"#, "B"],
        r#"Fight(max_rounds: 2), Expect(that: "B.health == 100"),
        Learn(who: "A", ability: "Zap"), Do(who: "A", effects: [Give(item: "Bomb", count: 2)]),
        Fight(max_rounds: 3), Expect(that: "B.health == 79"),
        Forget(who: "A", ability: "Zap"), Fight(max_rounds: 2), Expect(that: "B.health == 79")"#,
    );
}

#[test]
fn a_calculation_may_be_of_any_length() {
    // Each name is one more than the last, through a formula that is now short and now long.
    let sum = |index: usize| " + level - 1".repeat(index % 5 * 20);
    let steps: String = (1..=40)
        .map(|index| {
            format!(r#"Let(name: "x{index}", value: "if(x{0} > 0, x{0} + 1{1}, 0)"),"#, index - 1, sum(index))
        })
        .collect();
    assert_expected(
        &format!(r#"attack: [Let(name: "x0", value: "level"), {steps} Damage(amount: "x40")]"#),
        PAIR,
        r#"Fight(max_rounds: 2), Expect(that: "A.health == 18 and B.health == 18")"#,
    );
}

#[test]
fn either_branch_may_hit_another_party_and_none_hits_the_defeated() {
    // A's first blow defeats B. The second would, in turn, be for B and for A itself.
    for (condition, left) in [("level == 1", 100), ("level == 2", 95)] {
        assert_expected(
            &format!(
                r#"attack: [
                    Damage(amount: 100),
                    If(when: "{condition}", then: [Damage(amount: 5)], otherwise: [Damage(amount: 5, to: Owner)]),
                    Damage(amount: "dealt - 5", to: Owner),
                ]"#
            ),
            PAIR,
            &format!(r#"Fight(max_rounds: 1), Expect(that: "A.health == {left} and not B.alive")"#),
        );
    }
}

#[test]
fn the_defeated_are_passed_over_on_either_side_of_the_64th_character() {
    // The hero fells one a round before any can act: 69 + 68 + ... + 60 blows land, and 60 are left.
    assert_expected(
        r#"attack: [Damage(amount: "might")], stats: {"might": 1}"#,
        &[
            r#"A, stats: {"max_health": 1000, "might": 100}, tactics: [(target: Lowest(by: "target.max_health"))]"#,
            r#"Tough, count: 58, team: "mob""#,
            r#"Frail, count: 12, team: "mob", stats: {"max_health": 50}"#,
        ],
        r#"Fight(max_rounds: 10), Expect(that: "A.health == 1000 - 645 and count(mob) == 60")"#,
    );
}

#[test]
fn the_lowest_is_the_first_of_those_that_a_comparison_takes_for_equal() {
    // A millionth is within float error of 2e9, but not of 2e7.
    for (size, victim) in [("2000000000", "B"), ("20000000", "C")] {
        for when in ["", r#"when: "target.health > 0","#] {
            assert_expected(
                &format!(
                    r#"stats: {{"size": {size}}}, attack: [Damage(amount: 3, to: Select({when} pick: Lowest(by: "target.size")))]"#
                ),
                &[
                    "A",
                    &format!(r#"B, team: "them", stats: {{"size": {size}.000001}}"#),
                    r#"C, team: "them""#,
                ],
                &format!(r#"Attack(who: "A", target: "B"), Expect(that: "{victim}.health == 97")"#),
            );
        }
    }
}

#[test]
fn the_sampled_battles_of_the_examples_are_those_that_are_explained() {
    const BATTLES: u64 = 10;
    let engine = Engine::new().explain(true);
    for name in ["duel", "party", "d20-encounter", "dungeon", "monster-duel", "timeline-boss", "true-hit"] {
        let file = format!("assets/scenarios/{name}.ron");
        let scenario = engine.load(repository(&file)).unwrap();
        let (mut actions, mut dealt) = (0, 0.0);
        for number in 0..BATTLES {
            let mut battle = engine.start(BattleSetup::new(&scenario).number(number)).unwrap();
            battle.run().unwrap();
            for event in battle.take_events().iter().map(|event| serde_json::to_value(event).unwrap()) {
                actions += event["actions"].as_u64().unwrap_or(0);
                dealt += event["dealt"].as_f64().unwrap_or(0.0);
            }
        }
        let sim = skirmish(&["sim", &file, "-n", &BATTLES.to_string(), "--format", "json"]).json();
        let taken = |row: &Value| {
            row["damage_taken"].as_f64().unwrap() * row["appearances"].as_f64().unwrap() * BATTLES as f64
        };
        let taken: f64 = sim["characters"].as_object().unwrap().values().map(taken).sum();
        assert_eq!(sim["actions"], actions, "{name}");
        assert!((taken - dealt).abs() < 1e-6, "{name}: {taken}, not {dealt}");
    }
}
