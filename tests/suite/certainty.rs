//! No verdict claims more than was measured.

use serde_json::{Value, json};
use skirmish::Engine;
use skirmish_engine::Extensions;
use skirmish_lab::{Lab, Method, SimOptions, Watched};
use skirmish_report::{Look, Report};

use crate::support::on;

/// A wins with probability `p`, and otherwise B does.
const TOSS: &str = r#"(
    rules: (constants: {"p": 0.5}, stats: {"max_health": 1}, classes: {"C": ()}),
    characters: [(name: "A", class: "C"), (name: "B", class: "C")],
    actions: [Do(who: "A", effects: [
        If(when: "chance(p)", then: [Damage(amount: 1, to: Enemy)], otherwise: [Damage(amount: 1, to: Owner)]),
    ])],
)"#;

/// There is no chance: A strikes first, and wins unless B has more health.
const SLOG: &str = r#"(
    rules: (stats: {"max_health": 10}, attack: [Damage(amount: 1)], classes: {"M": ()}),
    characters: [(name: "A", class: "M"), (name: "B", class: "M")],
    metrics: {"left": "A.health"},
)"#;

fn holds(interval: &Value, truth: f64) -> bool {
    (interval[0].as_f64().unwrap()..=interval[1].as_f64().unwrap()).contains(&truth)
}

#[track_caller]
fn assert_says(scenario: &str, command: &str, words: &str) {
    for output in ["", " --html -"] {
        let said = on(scenario, &format!("{command}{output}")).unwrapped();
        assert!(said.contains(words), "`{words}` is not in:\n{said}");
    }
}

#[test]
fn a_target_in_a_jump_is_not_reached() {
    let tune = "tune --vary characters.B.stats.max_health=5..15 --target 70%";
    for method in ["-n 200", "--exact"] {
        let report = on(SLOG, &format!("{tune} {method} --format json")).json_with(1);
        let sides =
            [0, 1].map(|side| [&report["jump"][side]["value"], &report["jump"][side]["result"]["value"]]);
        assert_eq!((&report["reached"], json!(sides)), (&json!(false), json!([[10.0, 1.0], [11.0, 0.0]])));
    }
    assert_says(SLOG, &format!("{tune} --exact"), "jumps from 100.0% to 0.0% between");
    assert!(
        on(SLOG, &format!("{tune} --exact --format csv"))
            .out
            .contains("jump,10,1,1,1\njump,11,0,0,0\nclosest,")
    );
    on(SLOG, &format!("{tune} --exact --tolerance 30%")).ok();
}

#[test]
fn only_a_mean_may_have_a_tolerance_above_one() {
    let tune = "tune --vary characters.B.stats.max_health=5..15 --exact --tolerance 2.5";
    on(SLOG, tune).refused(&["from 0 to 1", "`--tolerance 2.5%`"]);
    on(SLOG, &format!("{tune} --metric rounds --target 7")).ok();
}

#[test]
fn a_setting_that_makes_no_difference_is_said_to_be_overridden() {
    let own = "--set characters.*.stats.max_health=7 --target 0.5 -n 2000";
    for path in ["stats.max_health", "classes.M.stats.max_health"] {
        let ran = on(SLOG, &format!("tune --vary {path}=1..99 {own}"));
        let cause = "overridden by characters.A.stats.max_health, characters.B.stats.max_health.";
        assert!(ran.code == Some(1) && ran.unwrapped().contains(cause), "{}", ran.out);
    }
    // B loses every time here too, but not in the same round.
    let report = on(SLOG, "tune --vary characters.B.stats.max_health=1..9 -n 20 --format json").json_with(1);
    assert_eq!(report["no_effect"], false);
}

#[test]
fn a_difference_that_was_not_seen_is_not_ruled_out() {
    let compare = "compare --set constants.p=0.51 -n 200 --seed 6";
    let row = &on(TOSS, &format!("{compare} --format json")).json()["differences"][0];
    assert!(row["differing"] == 0 && row["change"] == "unclear" && holds(&row["interval"], 0.01), "{row}");
    // 1.96² / (200 + 1.96²)
    assert_says(
        TOSS,
        compare,
        "No difference was seen in 200 battles; a rate may still differ by up to 1.88 points",
    );
}

#[test]
fn a_paired_interval_stays_within_100_points() {
    for seed in 0..8 {
        let compare =
            format!("compare --both constants.p=0.1 --set constants.p=0.9 -n 3 --seed {seed} --format json");
        let report = on(TOSS, &compare).json();
        let ends = [0, 1].map(|end| report["differences"][end]["interval"][1 - end].as_f64().unwrap());
        assert!(ends.iter().all(|end| end.abs() <= 1.0), "{ends:?}");
    }
}

#[test]
fn compare_covers_the_truth_at_least_93_times_in_100() {
    let (extensions, first) = (Extensions::default(), Engine::new().parse(TOSS).unwrap());
    for (battles, difference) in [(1_000, 0.001), (200, 0.01), (50, 0.2)] {
        let second = first.with_settings([format!("constants.p={}", 0.5 + difference)]).unwrap();
        let covers = |seed: &u64| {
            let comparison =
                Lab::new(&extensions, 1).compare(&first, &second, [Some(*seed); 2], battles).unwrap();
            holds(&json!(comparison.differences[0].interval), difference)
        };
        let covered = (0..200).filter(covers).count();
        assert!(covered >= 186, "{covered} of 200 for {difference} in {battles}");
    }
}

#[test]
fn an_event_that_was_never_seen_is_too_close_to_call() {
    let rare = TOSS.replace(
        "actions:",
        r#"metrics: {"rare": "d100000 == 1"}, expect: [Mean(of: "rare", max: 0.000005)], actions:"#,
    );
    let judged = &on(&rare, "test -n 100 --seed 1 --format json").json()["files"][0]["expectations"][0];
    assert!(judged["actual"]["value"] == 0.0 && judged["conclusive"] == false, "{judged}");
    assert!(holds(
        &on(&rare, "sim -n 100 --seed 1 --format json").json()["metrics"]["rare"]["interval"],
        0.00001
    ));
}

#[test]
fn what_has_no_chance_in_it_is_still_exact() {
    assert_eq!(on(SLOG, "sim -n 3 --format json").json()["metrics"]["left"]["interval"], json!([1.0, 1.0]));
    let folder = crate::support::Folder::new();
    for part in 1..=3 {
        folder.write(&part.to_string(), on(SLOG, &format!("sim -n 2 --shard {part}/3")).ok());
    }
    let merged = folder.skirmish(&["merge", "1", "2", "3", "--format", "json"]).json();
    assert_eq!(merged["metrics"]["left"]["interval"], json!([1.0, 1.0]));
    let report = on(SLOG, "compare --set characters.B.stats.max_health=11 -n 3 --format json").json();
    let [wins, draws] = [0, 2].map(|row| &report["differences"][row]);
    assert_eq!(
        [&wins["interval"], &wins["change"], &draws["change"]],
        [&json!([-1.0, -1.0]), &json!("lower"), &json!("identical")]
    );
}

#[test]
fn the_ends_of_an_interval_are_printed_apart() {
    // 20,000 of 20,000 has the Wilson interval from 1 - 1.96² / (20,000 + 1.96²).
    let sure = TOSS.replace("0.5", "0.999999999").replace(
        "actions:",
        r#"metrics: {"big": "5000 + d2"}, expect: [WinRate(team: "A", min: 0.9)], actions:"#,
    );
    for words in ["99.98% to 100.00%", "0.00% to 0.02%"] {
        assert_says(&sure, "sim -n 20000", words);
    }
    assert_says(&sure, "sweep --vary seed=1 -n 20000", "99.98% to 100.00%");
    assert!(on(&sure, "test -n 20000").unwrapped().contains("(99.98% to 100.00%)"));
    // 5,001.5 give or take 0.007.
    assert_says(&sure, "sim -n 20000", " to 5001.");
}

#[test]
fn a_precision_that_was_not_reached_is_reported() {
    assert_says(
        TOSS,
        "sim --precision 0.1 -n 500",
        "-n ran out before the precision of 0.1 points was reached",
    );
    for (battles, reached) in [(500, false), (5000, true)] {
        let sim = format!("sim --precision 2 -n {battles} --format");
        assert_eq!(on(TOSS, &format!("{sim} json")).json()["precision"]["reached"], reached);
        assert!(
            on(TOSS, &format!("{sim} csv"))
                .ok()
                .contains(&format!("precision_reached,{}", u8::from(reached)))
        );
    }
}

#[test]
fn the_headline_leads_with_what_mostly_happens() {
    let rare = SLOG.replace("Damage(amount: 1)", r#"If(when: "chance(0.01)", then: [Damage(amount: 10)])"#);
    // Both miss with 0.99², and A hits with 0.01.
    let headline = "Time runs out in 98.0100% of all battles, and A wins 1.0000%";
    assert_says(&rare, "odds --set actions=[Fight(max_rounds:1)]", headline);
    assert_says(&rare, "sim -n 1000 --set actions=[Fight(max_rounds:1)]", "Time runs out in 9");
}

#[test]
fn a_run_that_is_stopped_at_once_claims_nothing() {
    let extensions = Extensions::default();
    let (lab, toss) =
        (Lab { stop: &|| true, ..Lab::new(&extensions, 1) }, Engine::new().parse(TOSS).unwrap());
    let (method, axes) = (Method::Sampled { seed: 0, battles: 9 }, ["seed=1,2".parse().unwrap()]);
    let comparison = lab.compare(&toss, &toss, [None; 2], 9).unwrap();
    let sweep = lab.sweep(&toss, &axes, method, Watched::Team("A".into()), None).unwrap();
    let sim = lab.sim(&toss, &SimOptions { battles: 9, ..SimOptions::default() }).unwrap().report();
    let look = Look::default();
    for text in [comparison.text(look), sweep.text(look), sim.text(look)] {
        assert!(text.starts_with("It was stopped before anything was measured"), "{text}");
    }
    assert_eq!(comparison.differences[0].interval.map(f64::round), [-1.0, 1.0]);
    assert!(
        [comparison.csv(), sweep.csv()].iter().all(|csv| csv.lines().next().unwrap().ends_with(",partial"))
    );
}

#[test]
#[cfg(target_os = "linux")]
fn each_row_of_a_stopped_sweep_is_marked() {
    let sweep = "sweep assets/scenarios/duel.ron --vary seed=1..99999 -n 20 --format csv";
    let ran = crate::support::interrupted(crate::support::program().args(sweep.split(' ')));
    let rows: Vec<&str> = ran.out.lines().skip(1).collect();
    assert!(
        ran.code == Some(130) && !rows.is_empty() && rows.iter().all(|row| row.ends_with(",true")),
        "{ran:?}"
    );
}

#[test]
fn test_fails_where_run_cannot_write_a_message() {
    let rules = r#"messages: {"damage": "{name} loses {100 * amount / health}%"}, classes"#;
    on(&SLOG.replace("classes", rules), "test").refused(&["zero"]);
    // Here only the battles that B wins have that message.
    let toss = TOSS.replace("classes", r#"messages: {"defeat": "{1 / (level - 1)}"}, classes"#);
    let test =
        r#"test --set characters.B.level=2 --set constants.p=0.9 --set expect=[WinRate(team:"A",min:0)]"#;
    on(&toss, test).refused(&["zero", "in battle"]);
}

#[test]
fn a_target_is_never_reached_where_its_confirmation_rules_that_out() {
    // The two values give 73% and 35%. So few battles often leave the first in doubt until it is confirmed.
    let coarse = TOSS.replace("chance(p)", "chance(0.73 - 0.38 * p)");
    let mut refuted = 0;
    for seed in 0..30 {
        let tune = format!("tune --vary constants.p=0..1 --target 60% -n 60 --seed {seed} --format json");
        let ran = on(&coarse, &tune);
        let report: Value = serde_json::from_str(&ran.out).unwrap();
        if report["confirmed"]["interval"][0].as_f64().unwrap() > 0.6 + 0.025 {
            assert_eq!((ran.code, &report["reached"]), (Some(1), &json!(false)), "seed {seed}");
            refuted += 1;
        }
    }
    assert!(refuted > 3);
}

#[test]
fn values_that_differ_are_printed_apart_and_a_rows_name_stays_text() {
    let scenario = SLOG.replace(
        r#"metrics: {"left": "A.health"},"#,
        r#"metrics: {"x": "1000"}, expect: [Mean(of: "x", min: 1000.2, max: 1000.4)],"#,
    );
    let folder = crate::support::Folder::new();
    folder.write("slog.ron", &scenario).write("rows.csv", "name,metrics.x\n007,1000.1\n1.10,1000.3\n");
    let sweep = |format| {
        folder.skirmish(&[
            "sweep", "slog.ron", "--rows", "rows.csv", "--metric", "x", "--exact", "--format", format,
        ])
    };
    let text = sweep("text").unwrapped();
    assert!(text.contains("ranges from 1000.1 to 1000.3") && text.contains("1000.2 to 1000.4"), "{text}");
    assert!(["\n007,", "\n1.10,"].iter().all(|name| sweep("csv").out.contains(name)));
    let compared = on(&scenario, "compare -n 5 --set metrics.x=1000.2").out;
    assert!(compared.contains(" 1000.2 "), "{compared}");
}

#[test]
fn classes_that_cannot_be_told_apart_have_no_best_and_worst() {
    let rules = r#"Ruleset(stats: {"max_health": 9}, attack: [Damage(amount: "1d6")], classes: {"C": (), "D": (), "E": ()})"#;
    assert_says(rules, "matchups -n 100", "No class clearly wins more duels than another");
}
