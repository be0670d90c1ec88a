//! The equilibrium of `matchups`, for duels and for teams.

use serde_json::Value;

use crate::support::{number, on};

/// In round 1 a fighter wins with the chance in the table, and otherwise the first side wins in round 2. Over both
/// sides, Rock beats Shears by 0.2, Shears beat Paper by 0.4, and Paper beats Rock by 0.2, in wins less losses. Each
/// share of the equilibrium is in proportion to the margin between the other two. A Pebble loses to all.
const HANDS: &str = r#"Ruleset(
    stats: {"max_health": 1},
    tables: {"beats": (default: 0, rows: {
        "Rock": {"Shears": 0.2, "Pebble": 0.5}, "Shears": {"Paper": 0.4, "Pebble": 0.5}, "Paper": {"Rock": 0.2, "Pebble": 0.5},
    })},
    attack: [Damage(amount: "chance(lookup('beats', owner, target)) and round == 1"), Damage(amount: "round == 2")],
    classes: {"Rock": (), "Paper": (), "Shears": (), "Pebble": ()},
)"#;

fn share_of(report: &Value, members: &[&str]) -> f64 {
    let teams = report["equilibrium"].as_array().unwrap().iter();
    teams
        .filter(|team| team["members"] == serde_json::json!(members))
        .map(|team| number(team, "/share"))
        .sum()
}

#[test]
fn duels_and_teams_of_one_find_a_known_mixed_equilibrium() {
    for command in ["matchups -n 10000", "matchups --teams 1 -n 10000"] {
        let report = on(HANDS, &format!("{command} --format json")).json();
        for (class, share) in [("Rock", 0.5), ("Paper", 0.25), ("Shears", 0.25), ("Pebble", 0.0)] {
            assert!((share_of(&report, &[class]) - share).abs() < 0.03, "{class} in {report}");
            assert!((number(&report, &format!("/usage/{class}")) - share).abs() < 0.03);
        }
        assert!(number(&report, "/best_answer/interval/1") < 0.03, "{report}");
    }
}

#[test]
fn the_two_strongest_classes_are_the_only_team_of_two() {
    let rules = r#"Ruleset(stats: {"max_health": 100, "power": 1}, attack: [Damage(amount: "power")], classes: {
        "Ant": (tags: ["bug"]), "Bee": (tags: ["bug"], stats: {"power": 2}), "Cicada": (tags: ["bug"], stats: {"power": 4}),
        "Dog": (stats: {"power": 6}),
    })"#;
    let all = on(rules, "matchups --teams 2 -n 100 --format json").json();
    assert_eq!((share_of(&all, &["Cicada", "Dog"]), number(&all, "/candidates")), (1.0, 6.0));
    let bugs = on(rules, "matchups --teams 2 -n 100 --classes bug --play trained:200 --format json").json();
    assert_eq!((share_of(&bugs, &["Bee", "Cicada"]), number(&bugs, "/usage/Ant")), (1.0, 0.0));
    assert!(on(rules, "matchups --teams 4").err.contains("make no two different teams of 4"));
}
