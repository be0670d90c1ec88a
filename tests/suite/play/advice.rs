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
