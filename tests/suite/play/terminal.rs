//! `skirmish play FILE --as TEAM`

use crate::support::{Folder, Ran, piped};

/// Smite wins at once. After anything else the ogre hits for 3.
const DUEL: &str = r#"(
    rules: (
        stats: {"max_health": 8}, attack: [Damage(amount: 3)], pools: {"focus": (max: 2)},
        abilities: {"Smite": (effects: [Damage(amount: 8)])}, classes: {"Hero": (abilities: ["Smite"]), "Ogre": ()},
    ),
    characters: [(name: "Ada", class: "Hero"), (name: "Ogre", class: "Ogre", start: {"health": 7})],
)"#;

fn play(scenario: &str, flags: &[&str], input: &str) -> Ran {
    let folder = Folder::new();
    let file = folder.write("battle.ron", scenario).path("battle.ron");
    piped(&[&["play", file.to_str().unwrap()], flags].concat(), input)
}

#[test]
fn a_scenario_is_played_by_number_or_by_name_with_a_hint() {
    let out = play(DUEL, &["--as", "Ada"], "1\n\nhint\nSMITE\n").ok();
    let parts = [
        "8/8",
        "focus 2/2",
        "What does Ada do?\n  1. attack Ogre\n  2. Smite on Ogre\n",
        "5/8",
        "Hint: 2, Smite on Ogre, won 100%",
    ];
    let mut rest = &out[..];
    for part in parts.into_iter().chain(["Ogre is defeated", "0/8"]) {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in its place in:\n{out}")).1;
    }
    assert!(play(DUEL, &["--as", "Ada"], "1\n").ok().ends_with("The battle is left unfinished.\n"));
}

#[test]
fn an_opponent_plays_as_it_is_told() {
    for (how, wins_at_once) in [("tactics", false), ("search:20", true), ("best", true)] {
        let scenario = DUEL.replace(
            r#""Hero": (abilities: ["Smite"])"#,
            r#""Hero": (abilities: ["Smite"], tactics: [(use: "attack")])"#,
        );
        let out = play(&scenario, &["--as", "Ogre", "--play", &format!("Ada={how}")], "").ok();
        assert_eq!(!out.contains("What does Ogre do?"), wins_at_once, "{how}:\n{out}");
    }
}

#[test]
fn a_slip_in_a_pipe_or_in_the_flags_is_refused() {
    let slip = play(DUEL, &["--as", "Ada"], "1\n3\n");
    assert!(slip.code == Some(2) && slip.err.contains("line 2: `3` is not one of the moves"), "{}", slip.err);
    play(DUEL, &[], "").refused(&["needs a team", "Ada, Ogre"]);
    play(DUEL, &["--as", "Eve"], "").refused(&["unknown team `Eve`"]);
    piped(&["play", "hero"], "").refused(&["neither a game nor a file", "heroes"]);
    piped(&["play", "heroes", "--seed", "1"], "").refused(&["for a scenario only"]);
}

#[test]
fn the_hand_and_the_map_are_shown_and_any_square_can_be_walked_to() {
    let ones = "1\n".repeat(500);
    let cards = piped(&["play", "assets/templates/cards/battle.ron", "--as", "Wanderer"], &ones).ok();
    assert!(
        cards.contains("Wanderer holds ") && cards.contains("energy 3/3") && !cards.contains("unfinished")
    );
    let field = r#"(
        rules: (stats: {"max_health": 8}, movement: "4", attack: [Damage(amount: 3)], basic_attack: (range: 1), classes: {"Unit": ()}),
        map: (size: (12, 9)),
        characters: [(name: "Ada", class: "Unit", at: (2, 4)), (name: "Ogre", class: "Unit", at: (11, 4))],
    )"#;
    let out = play(field, &["--as", "Ada"], "walk 3 5\nwalk 11 0\n");
    assert!(out.out.contains("5 .  .  .  Ad .") && out.out.contains("(3, 5)"), "{}", out.out);
    assert!(out.err.contains("line 2: (11, 0) cannot be walked to now"), "{}", out.err);
}

#[test]
fn words_that_only_one_line_has_are_that_move_and_others_name_the_candidates() {
    assert!(play(DUEL, &["--as", "Ada"], "on ogre\n").ok().contains("Ogre is defeated"));
    let slip = play(DUEL, &["--as", "Ada"], "Ogre\n");
    assert!(slip.code == Some(2) && slip.err.contains("could be any of the moves 1, 2"), "{}", slip.err);
}
