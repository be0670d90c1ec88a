//! `compare`, `sweep`, `tune`, `matchups` and `test`.

use serde_json::json;

use crate::support::{Folder, Ran, number, piped, skirmish};

/// A's one attack wins with probability `p`, and `roll` averages 3.5 `dice`.
const COIN: &str = r#"(
    rules: (
        constants: {"p": 0.5, "dice": 1},
        stats: {"max_health": 1},
        attack: [If(when: "chance(p)", then: [Damage(amount: 1)])],
        classes: {"Unit": ()},
    ),
    characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit")],
    actions: [Attack(who: "A", target: "B")],
    metrics: {"roll": "roll(dice, 6)"},
)"#;

fn coin(command: &str) -> Ran {
    let words: Vec<&str> = command.split(' ').collect();
    piped(&[&[words[0], "-"], &words[1..]].concat(), COIN)
}

#[test]
fn a_scenario_compared_with_its_own_copy_differs_by_exactly_0() {
    let party = "assets/scenarios/party.ron";
    let report = skirmish(&["compare", party, party, "-n", "200", "--format", "json"]).json();
    assert_eq!(report["differences"].as_array().unwrap().len(), 7);
    for row in report["differences"].as_array().unwrap() {
        assert_eq!(
            (&row["difference"], &row["interval"], &row["change"]),
            (&json!(0.0), &json!([0.0, 0.0]), &json!("identical"))
        );
    }
}

#[test]
fn pairing_narrows_the_interval_of_a_difference() {
    let report = coin("compare --set constants.p=0.52 -n 10000 --format json").json();
    // Only the 2% of battles whose draw falls between the two chances differ. Unpaired, the reach would be 1.4%.
    let reach = number(&report, "/differences/0/interval/1") - number(&report, "/differences/0/difference");
    assert!((reach - 1.96 * (0.02_f64 * 0.98 / 1e4).sqrt()).abs() < 0.0005, "{reach}");
    assert!((number(&report, "/differences/0/difference") - 0.02).abs() < 2.0 * reach);
    assert!(coin("compare --set constants.p=0.4").ok().starts_with("A wins less often in the second"));
}

#[test]
fn a_sweep_measures_every_combination() {
    let report =
        coin("sweep --vary constants.p=0..1:0.25 --vary constants.dice=1,3 --exact --format json").json();
    assert_eq!(report["points"].as_array().unwrap().len(), 10);
    for (index, point) in report["points"].as_array().unwrap().iter().enumerate() {
        assert!((number(point, "/teams/A/value") - 0.25 * (index / 2) as f64).abs() < 1e-12);
        assert!((number(point, "/metrics/roll/value") - [3.5, 10.5][index % 2]).abs() < 1e-12);
    }
    coin("sweep --vary constants.p=0..2").refused(&["chance(2)", "with constants.p=2"]);
    coin("sweep --vary constants.q=0..1").refused(&["no `q`"]);
}

#[test]
fn tuning_finds_fractions_and_whole_numbers() {
    assert_eq!(
        coin("tune --vary constants.p=0.0..1.0 --target 37.2% --exact --format json").json()["value"],
        0.372
    );
    let report =
        coin("tune --vary constants.dice=1..40 --metric roll --target 43 -n 4000 --format json").json();
    // 12 dice average 42, and 13 average 45.5.
    assert_eq!((&report["value"], &report["confirmation_seed"]), (&json!(12.0), &json!(1)));
}

#[test]
fn tuning_says_what_it_tried_when_no_value_reaches_the_target() {
    let ran = coin("tune --vary constants.p=0.1..0.3 --target 0.9 -n 500");
    assert_eq!(ran.code, Some(1));
    assert!(
        ran.out.starts_with("None of the 9 values tried from 0.1 to 0.3 brings")
            && ran.out.contains("constants.p=0.3"),
        "{}",
        ran.out
    );
}

#[test]
fn matchups_are_fought_from_both_sides() {
    // Between Quick and Twin whoever strikes first wins; Tough outlasts both.
    let rules = r#"(stats: {"max_health": 1}, attack: [Damage(amount: 1)], classes: {"Quick": (), "Twin": (), "Tough": (stats: {"max_health": 2})})"#;
    let report = piped(&["matchups", "-", "-n", "5", "--format", "json"], rules).json();
    let rates = ["Quick/against/Twin", "Quick/against/Tough", "Quick/overall", "Tough/overall"]
        .map(|part| number(&report, &format!("/classes/{part}/value")));
    assert_eq!(rates, [0.5, 0.0, 0.25, 1.0]);
}

#[test]
fn a_test_run_shows_expected_and_actual_and_writes_junit() {
    let folder = Folder::new();
    let expecting = |list: &str| COIN.replace("metrics:", &format!("expect: [{list}], metrics:"));
    folder.write(
        "all/good.ron",
        expecting(r#"WinRate(team: "A", min: 0.4, max: 0.6), Mean(of: "roll", min: 3)"#),
    );
    assert!(folder.skirmish(&["test", "all"]).ok().ends_with("2 passed, 0 failed; 1 file\n"));
    folder.write(
        "all/deep/bad.ron",
        expecting(r#"WinRate(team: "A", min: 0.8)"#)
            .replace("actions: [", r#"actions: [Expect(that: "A.health < 1"), "#),
    );
    let ran = folder.skirmish(&["test", "all", "--junit", "out.xml"]);
    assert_eq!(ran.code, Some(1));
    assert!(
        ran.out.contains("FAILED win rate of A: expected at least 80.0%, actual ")
            && ran.out.contains("A.health[1] < 1"),
        "{}",
        ran.out
    );
    let junit = folder.read("out.xml");
    assert!(
        junit.contains(r#"<testsuites tests="4" failures="2" errors="0">"#)
            && junit.contains(r#"name="A.health &lt; 1""#),
        "{junit}"
    );
    folder.write("all/broken.ron", "(characters: [").skirmish(&["test", "all"]).refused(&["broken.ron"]);
}

#[test]
fn a_test_says_when_its_sample_is_too_small_to_decide() {
    let ran = coin(r#"test -n 20 --set expect=[WinRate(team:"A",min:0.45,max:0.55)]"#);
    let unwrapped = ran.out.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(unwrapped.contains("too small to decide") && ran.out.contains("1 too close"), "{}", ran.out);
}

#[test]
fn rounds_and_actions_can_be_watched_without_being_declared() {
    // Each blow takes 1 health and A strikes first, so with 3 health each A wins with the 5th, in round 3.
    let fight = "--set actions=[Fight()] --set constants.p=1 --vary stats.max_health=3,4";
    for (metric, means) in [("rounds", [3.0, 4.0]), ("actions", [5.0, 7.0])] {
        for method in ["-n 5", "--exact"] {
            let report = coin(&format!("sweep {fight} --metric {metric} {method} --format json")).json();
            assert_eq!(
                [0, 1].map(|point| number(&report, &format!("/points/{point}/metrics/{metric}/value"))),
                means
            );
        }
    }
    let tune =
        "tune --set actions=[Fight()] --set constants.p=1 --vary stats.max_health=1..20 -n 5 --format json";
    assert_eq!(coin(&format!("{tune} --metric actions --target 13")).json()["value"], 7.0);
    coin(&format!("{tune} --metric round --target 3")).refused(&["did you mean `rounds`"]);
}
