//! What can be wrong with a map.

use skirmish::{BattleSetup, Engine};

use super::scenario;
use crate::combat::harness::{self, PAIR};

/// Asserts that the error has its cause, and points at `culprit`.
#[track_caller]
fn assert_located(text: &str, cause: &str, culprit: &str) {
    let error = Engine::new().parse(text).map(drop).unwrap_err();
    let diagnostic = &error.diagnostics()[0];
    assert!(diagnostic.message.contains(cause), "{error}");
    let location = diagnostic.location.as_ref().unwrap();
    let line = text.lines().nth(location.line - 1).unwrap();
    assert!(line.chars().skip(location.column - 1).collect::<String>().starts_with(culprit), "{error}");
}

#[test]
fn a_square_must_be_on_the_map_open_and_free() {
    let placed =
        |at| scenario(r#"rows: ["..#"]"#, "", &["A, at: (0, 0)", &format!("B, at: {at}")], "Fight()");
    assert_located(&placed("(2, 0)"), "(2, 0) is a wall", "(2, 0)");
    assert_located(&placed("(0, 1)"), "(0, 1) is off the map", "(0, 1)");
    assert_located(&placed("(-1, 0)"), "is off the map", "(-1, 0)");
    assert_located(&placed("(0,0)"), "already somebody's square", "(0,0)");
    assert_located(&harness::scenario("", &["A, at: (1, 1)"], "Fight()"), "no map for `at`", "(1, 1)");
}

#[test]
fn rows_must_be_equally_long_of_known_terrain_and_not_too_many() {
    let on = |map: &str| scenario(map, "", PAIR, "Fight()");
    assert_located(&on(r#"rows: ["...", ".."]"#), "this row has 2 squares, and the first has 3", r#""..""#);
    assert_located(&on(r#"rows: ["..~"]"#), "unknown terrain `~`", "~");
    assert_located(&on("size: (257, 1)"), "past the limit of 256 by 256", "(257");
    assert_located(&on("size: (0, 1)"), "no squares", "(0, 1)");
    assert_located(&on(""), "either `rows` or a `size`", "()");
    assert_located(
        &scenario("size: (2, 2)", r#"terrain: {"water": ()}"#, PAIR, ""),
        "one character",
        r#""water""#,
    );
    Engine::new().parse(&on("size: (256, 256)")).unwrap();
}

#[test]
fn what_needs_a_map_is_refused_without_one() {
    let without = |rules| harness::scenario(rules, PAIR, "Fight()");
    assert_located(&without("basic_attack: (range: 7)"), "`range` needs a map", "7");
    assert_located(
        &without(r#"attack: [Damage(amount: "distance(owner, target)")]"#),
        "needs a map",
        "distance",
    );
    assert_located(&without("attack: [Push(steps: 1)]"), "`Push` needs a map", "Push");
    let one_of_two =
        harness::scenario("basic_attack: (range: 7)", PAIR, "Fight(map: (size: (2, 1))), Fight()");
    assert_located(&one_of_two, "one of the fights has none", "7");
}

#[test]
fn ranges_areas_and_walks_that_make_no_sense_are_refused() {
    let with = |rules| scenario("size: (2, 1)", rules, PAIR, "");
    assert_located(&with("basic_attack: (range: (min: 3, max: 2))"), "`min` is above `max`", "(min");
    assert_located(
        &with("basic_attack: (targets: Enemies, area: Line(length: 2))"),
        "aimed at one character",
        "Line",
    );
    assert_located(&with("attack: [Walk(steps: 1)]"), "either `toward` some, or `away`", "Walk");
    assert_located(&with(r#"tactics: [(when: "caught(allies) > 0")]"#), "there is no `caught`", "caught");
    assert_located(
        &with(r#"attack: [Damage(amount: "distance(owner, destination)")]"#),
        "there is no `destination`",
        "destination",
    );
}

#[test]
fn a_full_map_stops_the_battle() {
    let engine = Engine::new();
    let crowded = engine.parse(&scenario("size: (2, 1)", "", &["A, count: 3"], "")).unwrap();
    let error = engine.start(BattleSetup::new(&crowded)).unwrap().run().unwrap_err().to_string();
    assert!(error.contains("the map has no free square for A 3"), "{error}");
}
