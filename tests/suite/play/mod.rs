//! Who plays: `--play`, its goals, and `advise`.

mod advice;
mod best;
mod cards;
pub(crate) mod choices;
mod commands;
mod fairness;
mod moves;
mod runs;
mod terminal;
mod trained;

use serde_json::Value;

use crate::support::{number, on};

/// A has two rounds to take B's 2 health. A jab takes 1 three times in five, and a lunge takes 2 three times
/// in ten. Its tactics jab, and win 0.36 of the time. Two lunges win 0.51. A jab, and then whatever is needed,
/// wins 0.6 × 0.6 + 0.4 × 0.3 = 0.48.
const FENCING: &str = r#"(
    rules: (
        stats: {"max_health": 2},
        attack: [If(when: "chance(0.6)", then: [Damage(amount: 1)])],
        abilities: {"Lunge": (effects: [If(when: "chance(0.3)", then: [Damage(amount: 2)])])},
        classes: {"Fencer": (abilities: ["Lunge"]), "Dummy": (attack: [])},
    ),
    characters: [(name: "A", class: "Fencer"), (name: "B", class: "Dummy")],
    actions: [Fight(max_rounds: 2)],
    metrics: {"dealt": "2 - B.health"},
)"#;

#[track_caller]
fn json(scenario: &str, command: &str) -> Value {
    on(scenario, &format!("{command} --format json")).json()
}

#[track_caller]
fn assert_close(report: &Value, pointer: &str, expected: f64) {
    let actual = number(report, pointer);
    assert!((actual - expected).abs() < 1e-9, "{pointer} is {actual}, not {expected}");
}

/// Asserts that a team's wins in a `sim` are within four standard errors of a rate.
#[track_caller]
fn assert_wins(report: &Value, team: &str, rate: f64) {
    let (actual, battles) = (number(report, &format!("/teams/{team}/win_rate")), number(report, "/battles"));
    assert!((actual - rate).abs() <= 4.0 * (rate * (1.0 - rate) / battles).sqrt(), "{actual}, not {rate}");
}
