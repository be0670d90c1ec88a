//! The `standard` ruleset, the starter project and the example scenarios.
//!
//! `--explain` tells what the dice showed. Everything else that a test expects is worked out from
//! the numbers in the example's file.

mod d20;
mod dungeon;
mod exchange;
mod monsters;
mod standard;
mod templates;
mod timeline;

use serde_json::Value;

use crate::support::skirmish;

const EXAMPLES: [&str; 6] =
    ["party", "d20-encounter", "monster-duel", "tactics-exchange", "timeline-boss", "dungeon"];

fn path(example: &str) -> String {
    format!("assets/scenarios/{example}.ron")
}

/// The explained events of one battle of an example.
fn battle(example: &str, seed: u32, settings: &[&str]) -> Vec<Value> {
    let (path, seed) = (path(example), seed.to_string());
    let mut arguments = vec!["run", &path, "--seed", &seed, "--explain", "--format", "json"];
    arguments.extend(settings.iter().flat_map(|setting| ["--set", setting]));
    skirmish(&arguments).ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn of_kind<'a>(events: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a Value> {
    events.iter().filter(move |event| event["event"] == kind)
}

/// The events from each one of this kind up to the next.
fn each<'a>(events: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a [Value]> {
    events.chunk_by(move |_, next| next["event"] != kind).filter(move |chunk| chunk[0]["event"] == kind)
}

#[track_caller]
fn number(event: &Value, key: &str) -> f64 {
    event[key].as_f64().unwrap()
}

#[track_caller]
fn text<'a>(event: &'a Value, key: &str) -> &'a str {
    event[key].as_str().unwrap()
}

/// What these dice first showed in the explanations of some events: 9 for `2d6[9]`.
fn rolled<'a>(events: impl IntoIterator<Item = &'a Value>, dice: &str) -> Option<f64> {
    let mut lines = events.into_iter().filter_map(|event| event["explanation"].as_array()).flatten();
    lines.find_map(|line| line.as_str()?.split_once(&format!(" {dice}["))?.1.split_once(']')?.0.parse().ok())
}

#[test]
fn the_examples_and_the_starter_have_no_warnings() {
    let others = ["assets/scenarios/class-balance.ron", "assets/rulesets/standard.ron", "assets/starter"];
    for file in EXAMPLES.map(path).iter().map(String::as_str).chain(others) {
        let ran = skirmish(&["check", file]);
        assert_eq!(ran.err, "", "{file}");
        ran.ok();
    }
}

#[test]
fn the_examples_and_the_starter_meet_their_expectations() {
    skirmish(&["test", "assets/scenarios", "assets/starter", "-n", "1000"]).ok();
}

#[test]
fn the_class_balance_fails_when_one_class_is_too_strong() {
    let setting = "classes.Rogue.stats.max_health=150";
    let ran = skirmish(&["test", &path("class-balance"), "-n", "100", "--set", setting]);
    assert_eq!(ran.code, Some(1), "{}{}", ran.out, ran.err);
    assert!(ran.out.lines().any(|line| line.contains("FAILED") && line.contains("Rogue")), "{}", ran.out);
}
