//! The `text` of classes, abilities, items and statuses.

use skirmish::{Choice, Engine};

use super::harness::{PAIR, assert_refused, prompted, scenario};
use crate::support::{Folder, on, piped};

const RULES: &str = r#"stats: {"might": 2},
    abilities: {
        "Cut": (text: "Deal {power} <b>.", params: {"power": 6}, effects: [Damage(amount: "power")]),
        "Hew": (extends: "Cut", text: "Deal {power + might}.", params: {"power": 9}),
    },
    items: {"Idol": (text: "It hums.")},
    statuses: {"Wary": (text: "Wary {stacks} times over.", max_stacks: 3)},
    classes: {"Unit": (text: "A plain fighter.", abilities: ["Cut", "Hew"], items: ["Idol"], statuses: [(status: "Wary", stacks: 2)], tactics: [(use: "Cut")])}"#;

#[test]
fn the_library_gives_a_text_plainly_and_a_prompt_as_it_is_for_the_character() {
    let loaded = Engine::new().parse(&scenario(RULES, PAIR, "")).unwrap();
    let texts = [
        loaded.class_text("Unit"),
        loaded.ability_text("Cut"),
        loaded.ability_text("Hew"),
        loaded.item_text("Idol"),
        loaded.status_text("Wary"),
    ];
    assert_eq!(
        texts.map(Option::unwrap),
        ["A plain fighter.", "Deal 6 <b>.", "Deal {power + might}.", "It hums.", "Wary 1 times over."]
    );
    let battle = prompted(RULES, PAIR, &["A"]);
    assert_eq!(battle.prompt().text(&Choice::cast("Hew", Some("B"))), Some("Deal 11."));
    assert_eq!(battle.prompt().text(&Choice::attack("B")), None);
    assert_refused(
        r#"abilities: {"Cut": (text: "Deal {powr}.", params: {"power": 1})}"#,
        "did you mean `power`",
    );
}

#[test]
fn list_and_play_show_texts() {
    let text = scenario(RULES, PAIR, "Fight(max_rounds: 2)");
    let listed = on(&text, "list").unwrapped();
    for part in ["A plain fighter.", "Cut: Deal 6 <b>. (", "Idol: It hums.", "Wary: Wary 1 times over."] {
        assert!(listed.contains(part), "{part} is not in {listed}");
    }
    let folder = Folder::new();
    let file = folder.write("battle.ron", &text).path("battle.ron");
    let played = piped(&["play", file.to_str().unwrap(), "--as", "A"], "1\n1\n").ok();
    assert_eq!(played.matches("3. Hew on B: Deal 11.\n").count(), 2, "{played}");
    for part in ["Unit: A plain fighter.\n", "Idol: It hums.\n", "Wary: Wary 2 times over.\n"] {
        assert_eq!(played.matches(part).count(), 1, "{part} in {played}");
    }
}
