//! Levels and experience.

use super::harness::{PAIR, TEAMS, play};

const GROWTH: &str = r#"stats: {"max_mana": 10, "strength": 5}, growth: {"max_health": 10, "strength": 1},
    classes: {"Unit": (growth: {"strength": 3})}, triggers: [(on: LevelUp, effects: [Say(text: "level {level}")])]"#;
const SLAY: &str = r#"Do(who: "A", effects: [Damage(amount: 100, to: Enemy)])"#;

#[test]
fn a_level_at_spawn_applies_growth_fires_no_trigger_and_starts_with_full_pools() {
    let actions = r#"Expect(that: "A.level == 3 and A.health == 120 and A.strength == 11 and A.mana == 10")"#;
    assert_eq!(play(GROWTH, &["A, level: 3"], actions).said(), "");
}

#[test]
fn a_characters_stats_replace_its_classs_and_growth_comes_on_top() {
    play(GROWTH, &[r#"A, level: 2, stats: {"max_health": 60}"#], r#"Expect(that: "A.health == 70")"#);
}

#[test]
fn a_level_up_raises_the_maximum_but_not_the_pool_and_fires_its_trigger() {
    let actions = r#"LevelUp(who: "A"), Expect(that: "A.max_health == 110 and A.health == 100")"#;
    assert_eq!(play(GROWTH, PAIR, actions).said(), "level 2");
}

#[test]
fn growth_is_worked_out_for_each_level_and_may_roll_dice() {
    let rules = r#"stats: {"luck": 0, "lore": 0}, growth: {"luck": "1d2", "lore": "level"}"#;
    // All hundred dice showing the same face is out of the question.
    play(
        rules,
        &["A, level: 101"],
        r#"Expect(that: "A.luck > 100 and A.luck < 200 and A.lore == 101 * 102 / 2 - 1")"#,
    );
}

#[test]
fn the_reward_reads_the_defeated_one_and_goes_to_whoever_struck_last() {
    let cast = ["A", "B, level: 3", "C"];
    let actions =
        r#"Attack(who: "A", target: "B"), Damage(who: "B", amount: 85), Attack(who: "C", target: "B")"#;
    assert_eq!(
        play(r#"experience: (reward: "20 * level")"#, &cast, actions).fields("xp", "who amount"),
        "C 60"
    );
}

#[test]
fn a_reward_for_the_team_is_shared_by_those_who_stand() {
    let rules = "experience: (reward: 9, goes_to: Team)";
    let actions = format!(r#"{SLAY}, Damage(who: "B", amount: 100), {SLAY}"#);
    assert_eq!(play(rules, TEAMS, &actions).fields("xp", "who amount"), "A 4.5, B 4.5, A 9");
}

#[test]
fn defeating_an_ally_earns_nothing() {
    let actions = r#"Damage(who: "B", amount: 95), Attack(who: "A", target: "B"), Expect(that: "not B.alive and A.xp == 0")"#;
    play("experience: (reward: 9)", TEAMS, actions);
}

#[test]
fn spare_experience_carries_over_unless_the_ruleset_says_not() {
    let after = |fields: &str| {
        let rules = format!(r#"experience: (needed: "100 * level", {fields})"#);
        play(&rules, PAIR, r#"GainXp(who: "A", amount: 350), Show(who: "A")"#).fields("show", "level xp")
    };
    assert_eq!([after(""), after("carry_over: false"), after("max_level: 2")], ["3 50", "2 0", "2 250"]);
}
