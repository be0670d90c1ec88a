//! `advise`

use super::{FENCING, assert_close, json};
use crate::support::{number, on, piped};

/// The fencer, with a move that does nothing.
fn scenario() -> String {
    FENCING
        .replace(r#"["Lunge"]"#, r#"["Lunge", "Bow"]"#)
        .replace(r#"{"Lunge":"#, r#"{"Bow": (effects: []), "Lunge":"#)
}

#[test]
fn the_ladder_ends_in_best_play_and_the_first_mistake_is_true() {
    let report = json(&scenario(), "advise --team A -n 20");
    let ladder: Vec<_> =
        report["ladder"].as_array().unwrap().iter().map(|rung| rung["play"].as_str().unwrap()).collect();
    assert_eq!((&ladder[..2], ladder.last()), (&["random", "tactics"][..], Some(&"best")));
    assert_close(&report, &format!("/ladder/{}/result/value", ladder.len() - 1), 0.51);
    let mark = |name: &str| {
        report["moves"].as_array().unwrap().iter().find(|it| it["use"] == name).unwrap()["mark"].clone()
    };
    assert_eq!([mark("Lunge"), mark("Bow")], ["dominant", "useless"]);

    let mistake = &report["mistakes"][0];
    assert_eq!([&mistake["who"], &mistake["instead_of"], &mistake["use"]], ["A", "attack", "Lunge"]);
    assert!((number(mistake, "/cost/value") - 0.15).abs() < 0.02, "{mistake}");
    let set = ["--set", mistake["set"][0].as_str().unwrap()];
    let odds = piped(&[&["odds", "-", "--format", "json"], &set[..]].concat(), scenario()).json();
    assert_close(&odds, "/teams/A/win_rate", 0.51);
    let (seed, battle) = (mistake["seed"].to_string(), mistake["battle"].to_string());
    let wins = |set: &[&str]| {
        let run = ["run", "-", "--format", "json", "--seed", &seed, "--battle", &battle];
        piped(&[&run[..], set].concat(), scenario()).ok().contains(r#""winner":"A""#)
    };
    assert_eq!([wins(&[]), wins(&set)], [false, true]);
}

#[test]
fn tactics_that_cannot_be_bettered_have_no_mistakes() {
    let lunging = FENCING.replace(r#"["Lunge"]"#, r#"["Lunge"], tactics: [(use: "Lunge")]"#);
    assert!(on(&lunging, "advise -n 20").unwrapped().contains("clearly improves the tactics"));
}

#[test]
fn advice_follows_a_goal_on_any_number_of_threads() {
    let [one, three] =
        [1, 3].map(|threads| json(FENCING, &format!("advise -n 20 --minimize rounds --threads {threads}")));
    assert_eq!(one, three);
    assert!((number(&one, "/mistakes/0/cost/value") - 0.3).abs() < 0.02, "{}", one["mistakes"]);
}

#[test]
fn its_page_keeps_names_as_text() {
    let page = on(&FENCING.replace("Lunge", "<b>Lunge"), "advise -n 20 --html -").ok();
    assert!(page.contains("&lt;b&gt;Lunge") && !page.contains("<b>Lunge"));
}

fn case(name: &str) -> String {
    std::fs::read_to_string(crate::support::repository(&format!("tests/cases/misreads/{name}.ron"))).unwrap()
}

fn marks(report: &serde_json::Value) -> Vec<&str> {
    report["moves"].as_array().unwrap().iter().map(|it| it["mark"].as_str().unwrap_or("-")).collect()
}

#[test]
fn equal_moves_have_no_marks_and_neither_is_a_mistake() {
    // On this seed, a sample has Same clearly ahead.
    let report = json(&case("equal-moves"), "advise -n 20 --seed 124");
    assert_eq!((marks(&report), report["mistakes"].as_array().unwrap().len()), (vec!["-", "-"], 0));
    assert_close(&report, "/ladder/1/result/value", 0.5);
    // A third move that does nothing is still useless, with exact values and without them.
    let three = case("equal-moves")
        .replace("d2 == 2", "d2 == 1")
        .replace(r#"["Same"]"#, r#"["Same", "Bow"]"#)
        .replace(r#"{"Same":"#, r#"{"Bow": (effects: []), "Same":"#);
    for flags in ["", " --max-states 1"] {
        assert_eq!(marks(&json(&three, &format!("advise -n 100{flags}"))), ["useless", "-", "-"], "{flags}");
    }
}

#[test]
fn a_sampled_headline_has_its_intervals() {
    let report = json(FENCING, "advise -n 20 --max-states 1");
    let [low, high] = [0, 1].map(|end| 100.0 * number(&report, &format!("/ladder/2/result/interval/{end}")));
    let said = on(FENCING, "advise -n 20 --max-states 1").unwrapped();
    assert!(said.contains(&format!("({low:.1}% to {high:.1}%) by trained.")), "{said}");
    assert!(
        on(FENCING, "advise -n 20")
            .unwrapped()
            .starts_with("A wins 36.0% by its tactics, and 51.0% by best.")
    );
}

#[test]
fn lines_are_numbered_as_they_are_written() {
    let report = json(&case("advice-line-number"), "advise -n 20");
    let mistakes = report["mistakes"].as_array().unwrap();
    for mistake in mistakes {
        assert!(mistake["set"][0].as_str().unwrap().matches("finisher").count() <= 1, "{mistake}");
    }
    let removal = mistakes.iter().find(|it| it["remove"] == true).unwrap();
    assert!(removal["index"] == 1 && removal["tactic"].as_str().unwrap().contains("Flail"), "{removal}");
}
