//! The exact odds of each kind of choice, under the tactics and under `best`.

use super::{assert_close, assert_wins, json};
use crate::combat::harness::{PAIR, TEAMS, scenario};
use crate::support::{Folder, piped, skirmish};

/// Asserts a team's exact win rate under each of some players, and that a sample agrees.
#[track_caller]
pub(crate) fn assert_odds(scenario: &str, team: &str, rates: &[(&str, f64)]) {
    for (player, rate) in rates {
        let odds = json(scenario, &format!("odds --play {team}={player}"));
        assert_close(&odds, &format!("/teams/{team}/win_rate"), *rate);
        assert_wins(&json(scenario, &format!("sim -n 400 --play {team}={player}")), team, *rate);
    }
}

/// B has 3 health, and A one attack. Tap and Swing are offered together 2 × 1/4 × 1/3 = 1/6 of the time, and each of
/// them with Smash 5/12 of the time.
fn two_of_three() -> String {
    let rules = r#"stats: {"max_health": 3}, classes: {"Post": (attack: [])}, attack: [Choose(name: "blow", offer: 2, options: [
        (name: "Tap", prefer: 3, effects: [Damage(amount: 1)]),
        (name: "Swing", prefer: 2, text: "Half of them land.", effects: [Damage(amount: "3 * chance(0.5)")]),
        (name: "Smash", prefer: 1, weight: 2, effects: [Damage(amount: 3)]),
    ])]"#;
    scenario(rules, &["A", r#"B, class: "Post""#], "Fight(max_rounds: 1)")
}

#[test]
fn options_that_are_offered_by_weight() {
    // The tactics swing only if Tap is not offered. Best play smashes if it can, and otherwise swings.
    let random = 1.0 / 6.0 * 0.25 + 5.0 / 12.0 * 0.5 + 5.0 / 12.0 * 0.75;
    assert_odds(
        &two_of_three(),
        "A",
        &[("tactics", 5.0 / 24.0), ("best", 11.0 / 12.0), ("trained:4000", 11.0 / 12.0), ("random", random)],
    );
    assert_wins(&json(&two_of_three(), "sim -n 100 --play A=search:30"), "A", 11.0 / 12.0);
}

#[test]
fn characters_that_are_chosen() {
    let rules = r#"stats: {"max_health": "max(rank_of, 1)", "rank_of": 9}, classes: {"Post": (attack: [])},
        attack: [Damage(amount: "d4", to: Select(pick: Chosen(prefer: "target.health"), count: 2))]"#;
    let posts =
        [1, 2, 3].map(|at| format!(r#"{}, class: "Post", stats: {{"rank_of": {at}}}"#, TEAMS[at + 1]));
    let cast = [TEAMS[0], &posts[0], &posts[1], &posts[2]];
    let text = scenario(rules, &cast, r#"Fight(max_rounds: 1, win: {"us": "count('them') == 1"})"#);
    // Two of three must fall, which have 1, 2 and 3 health. The tactics go for the healthiest.
    assert_odds(&text, "us", &[("tactics", 0.5 * 0.75), ("best", 1.0 * 0.75), ("trained:4000", 0.75)]);
}

#[test]
fn a_trigger_that_is_optional() {
    let rules = r#"stats: {"max_health": 3}, classes: {
        "Ogre": (attack: [Repeat(times: 2, effects: [Damage(amount: "d4")])]),
        "Unit": (triggers: [(on: BeingHit, optional: true, limit: PerFight(times: 1), effects: [Cancel()])]),
    }"#;
    // B wins if it lives. The tactics parry the first hit. Best play does so only if that would kill, half of the time.
    let text = scenario(rules, &[r#"A, class: "Ogre""#, PAIR[1]], "Fight(max_rounds: 1)");
    assert_odds(&text, "B", &[("tactics", 0.5), ("best", 0.5 * 0.5 + 0.5), ("trained:4000", 0.75)]);
}

#[test]
fn best_play_hits_and_then_chooses_who_comes_in() {
    let file = "tests/cases/choices/switch-to-chosen.ron";
    skirmish(&["test", file]).ok();
    assert_close(
        &skirmish(&["odds", file, "--play", "a=tactics", "--format", "json"]).json_with(1),
        "/teams/a/win_rate",
        0.0,
    );
    let played = piped(&["play", file, "--as", "a"], "1\nstrong\n1\n").ok();
    let menu = "Dart Off: whom does Bird pick?\n  1. pick Weak\n  2. pick Strong\n";
    assert!(played.contains(menu) && played.contains("a wins in round 2"), "{played}");
}

#[test]
fn a_person_is_offered_the_options_with_their_texts() {
    let folder = Folder::new();
    let file = folder.write("battle.ron", two_of_three().replace("offer: 2", "offer: 3")).path("battle.ron");
    let played = piped(&["play", file.to_str().unwrap(), "--as", "A"], "1\nhint\nsmash\n").ok();
    let menu = "blow: what does A choose?\n  1. Tap\n  2. Swing: Half of them land.\n  3. Smash\n";
    assert!(played.contains(menu) && played.contains("Hint: 3, Smash"), "{played}");
    assert!(played.contains("A chooses Smash\nB takes 3 damage"), "{played}");
}
