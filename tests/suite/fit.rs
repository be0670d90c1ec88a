//! `tune --expect`

use serde_json::{Value, json};

use crate::support::{Folder, Ran, number, on};

/// A wins with a `chance` that is a formula of the constants.
fn toss(chance: &str, expect: &str) -> String {
    format!(
        r#"(
        rules: (constants: {{"x": 10, "y": 10, "z": 0.5}}, stats: {{"max_health": 1}}, classes: {{"C": ()}}),
        characters: [(name: "A", class: "C"), (name: "B", class: "C")],
        actions: [Do(who: "A", effects: [If(
            when: "chance(clamp(({chance}) / 100, 0, 1))",
            then: [Damage(amount: 1, to: Enemy)], otherwise: [Damage(amount: 1, to: Owner)],
        )])],
        expect: [{expect}],
    )"#
    )
}

fn wins(min: f64, max: f64) -> String {
    format!(r#"WinRate(team: "A", min: {min}, max: {max}),"#)
}

fn tune(folder: &Folder, flags: &str) -> Ran {
    folder.skirmish(&format!("tune --expect {flags}").split(' ').collect::<Vec<_>>())
}

fn values(report: &Value) -> Vec<f64> {
    report["dials"].as_array().unwrap().iter().map(|dial| number(dial, "/value")).collect()
}

const BOTH: &str = "--vary constants.x=0..100 --vary constants.y=0..100";

#[test]
fn two_numbers_meet_the_targets_of_two_files() {
    let folder = Folder::new();
    // x + y = 70 and 2x + y = 110, so x is 40 and y is 30. Tuned in turns, each would undo the other.
    folder.write("game/sum.ron", toss("x + y", &wins(0.68, 0.72)));
    folder
        .write("game/more.ron", toss("(2 * x + y) / 2", &wins(0.53, 0.57)))
        .write("game/rules.ron", "Ruleset()");
    let report = tune(&folder, &format!("game {BOTH} --exact --format json")).json();
    assert_eq!(
        (&report["reached"], &report["set"]),
        (&json!(true), &json!(["constants.x=40", "constants.y=30"]))
    );
    let report = tune(&folder, &format!("game/sum.ron game/more.ron {BOTH} --format json")).json();
    let [x, y] = values(&report)[..] else { panic!() };
    assert!((x + y - 70.0).abs() < 2.0 && (x + y / 2.0 - 55.0).abs() < 2.0, "{x} {y}");
    assert_eq!(report["confirmation_seed"], 1);
    assert!(
        tune(&folder, &format!("game {BOTH} --exact"))
            .ok()
            .contains("\n--set constants.x=40 --set constants.y=30\n")
    );
}

#[test]
fn the_numbers_change_as_little_as_they_can_for_their_ranges() {
    // 50 more are needed. Changes in proportion to the squares of the ranges, 1 to 4, are the least.
    let flags =
        "tune --expect --vary constants.x=0..50 --vary constants.y=0..100 --vary constants.z=0.0..1.0";
    for (method, slack) in [("--exact", 0.0), ("-n 8000", 3.0)] {
        let report = on(&toss("x + y", &wins(0.65, 0.75)), &format!("{flags} {method} --format json")).json();
        assert!(
            values(&report).iter().zip([20.0, 50.0, 0.5]).all(|(it, least)| (it - least).abs() <= slack),
            "{report}"
        );
    }
    let held = toss("x + y", r#"WinRate(team: "A", max: 0.5)"#);
    let report = on(&held, &format!("{flags} -n 500 --format json")).json();
    assert_eq!((values(&report), &report["dials"][2]["no_effect"]), (vec![10.0, 10.0, 0.5], &json!(true)));
}

#[test]
fn a_number_starts_from_what_it_inherits_and_may_be_in_only_some_files() {
    let folder = Folder::new();
    folder.write("a.ron", toss("x", &wins(0.2, 0.4)));
    folder.write(
        "b.ron",
        toss("max_health * level * 5", r#"WinRate(team: "Q", min: 0.3, max: 0.5)"#)
            .replace(r#""A""#, r#""Q""#),
    );
    let vary =
        "--vary constants.x=0..100 --vary characters.Q.stats.max_health=1..20 --vary teams.B.level=1..9";
    let report = tune(&folder, &format!("a.ron b.ron {vary} --exact --format json")).json();
    assert_eq!(values(&report), [30.0, 8.0, 1.0]);
    assert_eq!([0, 1, 2].map(|dial| number(&report, &format!("/dials/{dial}/from"))), [10.0, 1.0, 1.0]);
    assert_eq!(report["dials"][1]["absent_from"], json!(["a.ron"]));
    tune(&folder, "a.ron b.ron --vary characters.Z.level=1..3").refused(&["no character `Z`"]);
}

#[test]
fn it_finds_its_way_from_where_one_side_always_wins() {
    let report = on(
        &toss("5 * (min(x, y) - 70)", &wins(0.4, 0.6)),
        &format!("tune --expect {BOTH} -n 2000 --format json"),
    )
    .json();
    assert!((values(&report).into_iter().fold(100.0, f64::min) - 80.0).abs() < 2.0, "{report}");
}

#[test]
fn a_fine_number_makes_up_for_a_coarse_one() {
    let scenario = toss("20 * level + 10 * z", &(wins(0.66, 0.68) + r#"Mean(of: "d1 * z", min: 0.1)"#));
    let tune =
        "tune --expect --vary characters.A.level=1..4 --vary constants.z=0.0..1.0 --exact --format json";
    let found = values(&on(&scenario, tune).json());
    assert!(found[0] == 3.0 && (found[1] - 0.7).abs() < 0.02, "{found:?}");
}

#[test]
fn ranges_that_barely_overlap_are_both_met() {
    let scenario = toss("x", &[wins(0.1, 0.5), wins(0.2, 0.5), wins(0.3, 0.5), wins(0.48, 0.9)].concat());
    let found =
        values(&on(&scenario, "tune --expect --vary constants.x=0.0..100.0 --exact --format json").json());
    assert!((48.0..=50.0).contains(&found[0]), "{found:?}");
}

#[test]
fn targets_that_contradict_each_other_are_named() {
    let expect = r#"WinRate(team: "A", min: 0.6), Mean(of: "d2 * z", min: 1), WinRate(team: "B", min: 0.6)"#;
    let tune = "tune --expect --vary constants.x=0..100 --vary constants.z=0.0..1.0 -n 2000";
    let report = on(&toss("x", expect), &format!("{tune} --format json")).json_with(1);
    let against = [0, 1, 2].map(|target| &report["targets"][target]["against"]);
    assert_eq!((&report["reached"], json!(against)), (&json!(false), json!([[2], [], [0]])));
    assert_eq!(report["targets"][1]["passed"], true);
    let named = "pull against each other: win rate of A (at least 60.0%), win rate of B (at least 60.0%).";
    for output in ["", " --html -"] {
        assert!(on(&toss("x", expect), &format!("{tune}{output}")).unwrapped().contains(named));
    }
}

#[test]
fn a_range_that_ends_too_soon_is_named() {
    let ran = on(&toss("x", &wins(0.6, 0.7)), "tune --expect --vary constants.x=0..30 --exact");
    assert!(
        ran.code == Some(1) && ran.unwrapped().contains("needs a wider range for constants.x"),
        "{}",
        ran.out
    );
    let csv =
        on(&toss("x", &wins(0.6, 0.7)), "tune --expect --vary constants.x=0..30 --exact --format csv").out;
    assert!(csv.contains("\nnumber,,constants.x,0,30,10,30,,,\n") && csv.ends_with(",false\n"), "{csv}");
}

#[test]
fn classes_are_brought_level_on_any_number_of_threads() {
    let rules = r#"(
        rules: (stats: {"max_health": 30}, attack: [Damage(amount: "2d6")], classes: {
            "P": (stats: {"max_health": 21}), "Q": (), "R": (stats: {"max_health": 39}),
        }),
        expect: [Matchups(min: 0.45, max: 0.55)],
    )"#;
    let vary =
        ["P", "Q", "R"].map(|class| format!("--vary classes.{class}.stats.max_health=10..50")).join(" ");
    let [one, three] = [1, 3].map(|threads| {
        on(rules, &format!("tune --expect {vary} -n 2000 --format json --threads {threads}")).json()
    });
    assert_eq!(one, three);
    // Classes that differ in nothing else are level when their health is, and 30 is the nearest.
    assert!(values(&one).iter().all(|health| (health - 30.0).abs() <= 2.0), "{one}");
    on(rules, &format!("tune --expect {vary} --exact")).refused(&["Matchups", "--exact"]);
}

#[test]
fn what_cannot_be_tuned_is_refused() {
    on(&toss("x", ""), &format!("tune --expect {BOTH}")).refused(&["no `expect` list"]);
    let scenario = toss("x", &wins(0.4, 0.6));
    on(&scenario, &format!("tune {BOTH}")).refused(&["--expect"]);
    on(&scenario, "tune --expect --vary constants.x=0..9 --vary constants.x=1..5").refused(&["varied twice"]);
    on(&scenario, "tune --expect --vary constants.x=0..9 --target 0.5").refused(&["cannot be used with"]);
}
