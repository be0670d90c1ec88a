//! Cards, passes, reactions and switches in `sim` and `list`.

use serde_json::json;

use crate::support::{on, skirmish};

/// In each of two rounds Ann draws her three cards, can pay for one Jab, and so hits Bob, who pays to answer. Bob and
/// Cy can only pass. The second Jab fells Bob before his second turn, and Cy comes in for him.
pub(crate) const GAME: &str = r#"Scenario(
    rules: (
        stats: {"max_health": 2},
        pools: {"energy": (max: 1, reset: TurnStart), "grit": (start: 7)},
        basic_attack: (requires: "false"),
        abilities: {"Jab": (cost: {"energy": 1}, effects: [Damage(amount: 1)]), "Dud": ()},
        classes: {
            "Player": (
                turn: ManyActions, deck: {"Jab": 2, "Dud": 1}, tactics: [(use: "Jab")],
                triggers: [(on: TurnStart, effects: [Draw(count: 3)]), (on: TurnEnd, effects: [Discard()])],
            ),
            "Post": (triggers: [(on: BeingHit, cost: {"energy": 1}, effects: [Say(text: "{name} flinches")])]),
        },
    ),
    characters: [
        (name: "Ann", class: "Player"),
        (name: "Bob", class: "Post", team: "posts"),
        (name: "Cy", class: "Post", team: "posts", reserve: true),
    ],
    actions: [Fight(max_rounds: 2)],
)"#;

/// Each line with one space between its words, and without its bar.
fn rows(text: &str) -> Vec<String> {
    let words = |line: &str| Vec::from_iter(line.split_whitespace().filter(|word| word.is_ascii())).join(" ");
    text.lines().map(words).collect()
}

#[test]
fn sim_counts_cards_passes_reactions_and_switches() {
    let characters = &on(GAME, "sim -n 5 --format json").json()["characters"];
    for (pointer, mean) in [
        ("/Ann/abilities/Jab/drawn", 4.0),
        ("/Ann/abilities/Jab/uses", 2.0),
        ("/Ann/abilities/Dud/drawn", 2.0),
        ("/Bob/passes", 1.0),
        ("/Bob/reactions", 2.0),
        ("/Cy/switches", 1.0),
    ] {
        assert_eq!(characters.pointer(pointer), Some(&json!(mean)), "{pointer}");
    }
    let text = rows(&on(GAME, "sim -n 5").ok());
    for row in [
        "Per battle Turns Passes Reactions Switches in",
        "Bob 1.00 1.00 2.00 0.00",
        "Cy 0.00 0.00 0.00 1.00",
        "Ann Jab 4.00 2.00 50%",
        "Ann Dud 2.00 0.00 0%",
    ] {
        assert!(text.contains(&row.to_owned()), "`{row}` is not in {text:#?}");
    }
    let csv = on(GAME, "sim -n 5 --format csv").ok();
    assert!(csv.contains("ability,Ann,Jab,drawn,4") && csv.contains("character,Bob,,reactions,2"), "{csv}");
}

#[test]
fn the_end_of_a_turn_is_explained_under_its_own_line_and_by_the_cards_at_hand() {
    let tagged = GAME.replace(r#""Dud": ()"#, r#""Dud": (), "Hook": (extends: "Jab")"#);
    let tagged = tagged
        .replace(r#""Jab": ("#, r#""Jab": (tags: ["blow"], "#)
        .replace(r#"use: "Jab""#, r#"use: "blow""#);
    let log = on(&tagged, "run --explain").ok();
    let expected =
        "(Ann ends the turn)\n    passed over Jab (classes.Player.tactics.0): its cost cannot be paid\n";
    assert!(log.contains(expected) && !log.contains("Hook"), "{log}");
}

#[test]
fn a_game_without_them_shows_none() {
    for format in ["text", "json", "csv"] {
        let out = skirmish(&["sim", "assets/scenarios/party.ron", "-n", "5", "--format", format])
            .ok()
            .to_lowercase();
        assert!(
            ["drawn", "passes", "reactions", "switches", "falls"].iter().all(|key| !out.contains(key)),
            "{out}"
        );
    }
}

#[test]
fn list_shows_the_deck_of_a_class_that_has_one() {
    assert!(on(GAME, "list").ok().contains("\n  deck: Jab x2, Dud x1\n"));
    let classes = &on(GAME, "list --format json").json()["classes"];
    assert_eq!(classes["Player"]["deck"], json!({"Jab": 2, "Dud": 1}));
    assert_eq!(classes["Post"].get("deck"), None);
}
