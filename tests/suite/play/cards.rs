//! The exact odds of effects on cards, under the tactics and under `best`.

use super::choices::assert_odds;
use crate::combat::harness::scenario;

/// A hero with a `deck` has so many `rounds` to fell a post. It draws its deck and runs the effects of `opening` first.
/// Its tactics play only Cut, which rolls a d4. Bash rolls a d6.
fn fight(deck: &str, opening: &str, health: u32, rounds: u32) -> String {
    let rules = format!(
        r#"stats: {{"max_health": {health}}}, attack: [], abilities: {{
            "Cut": (tags: ["sharp"], upgrade: "Cut+", effects: [Damage(amount: "d4")]),
            "Cut+": (tags: ["sharp"], effects: [Damage(amount: "d4 + 1")]),
            "Bash": (upgrade: "Bash+", effects: [Damage(amount: "d6")]),
            "Bash+": (effects: [Damage(amount: "d6 + 2")]),
            "Grow": (params: {{"power": 0}}, effects: [Damage(amount: "d4 + power"), SetParam(name: "power", value: "power + 3")]),
            "Dud": (requires: "false"),
            "Bomb": (requires: "false", triggers: [(on: Exhausted, effects: [Damage(amount: "d4", to: Enemy)])]),
        }}, classes: {{"Hero": (deck: {{{deck}}}, tactics: [(use: "sharp")], triggers: [
            (on: FightStart, effects: [{opening}]),
            (on: TurnEnd, effects: [Discard(card: "Grow", from: Discard, into: Hand)]),
        ])}}"#
    );
    scenario(&rules, &[r#"A, class: "Hero""#, "B"], &format!("Fight(max_rounds: {rounds})"))
}

const PICK_CUT: &str = r#"pick: Chosen(prefer: "using('sharp')")"#;

#[test]
fn a_card_in_hand_is_upgraded() {
    let opening = format!("Draw(count: 2), ForCards({PICK_CUT}, effects: [Upgrade()])");
    // d4 + 1 reaches 4 with a 3 or a 4, and d6 + 2 with all but a 1.
    assert_odds(
        &fight(r#""Cut": 1, "Bash": 1"#, &opening, 4, 1),
        "A",
        &[("tactics", 0.5), ("best", 5.0 / 6.0)],
    );
}

#[test]
fn a_card_of_the_draw_pile_is_played() {
    let deck = r#""Cut": 2, "Bash": 1"#;
    let chosen = format!("ForCards(from: Draw, {PICK_CUT}, effects: [PlayCard()])");
    assert_odds(&fight(deck, &chosen, 4, 1), "A", &[("tactics", 0.25), ("best", 0.5)]);
    let by_chance = 2.0 / 3.0 * 0.25 + 1.0 / 3.0 * 0.5;
    let top = "ForCards(from: Top, effects: [PlayCard()])";
    assert_odds(&fight(deck, top, 4, 1), "A", &[("tactics", by_chance), ("best", by_chance)]);
}

#[test]
fn a_card_in_hand_is_copied() {
    let opening = format!("Draw(count: 2), ForCards({PICK_CUT}, effects: [CopyCard(pile: Hand)])");
    // 2d4 reaches 7 in 3 ways of 16, and 2d6 in 21 of 36.
    assert_odds(
        &fight(r#""Cut": 1, "Bash": 1"#, &opening, 7, 2),
        "A",
        &[("tactics", 3.0 / 16.0), ("best", 21.0 / 36.0)],
    );
}

#[test]
fn a_card_grows_as_it_is_played() {
    // Two Cuts reach 8 in 1 way of 16. Grow twice is 2d4 + 3, and 2d4 reaches 5 in 10 ways.
    let text = fight(r#""Cut": 2, "Grow": 1"#, "Draw(count: 3)", 8, 2);
    assert_odds(&text, "A", &[("tactics", 1.0 / 16.0), ("best", 10.0 / 16.0)]);
}

#[test]
fn a_card_goes_off_as_it_is_exhausted() {
    let opening =
        r#"Draw(count: 3), Discard(count: 1, into: Exhausted, pick: Chosen(prefer: "using('Dud')"))"#;
    // With the bomb, 2d4 misses 4 in 3 ways of 16.
    let text = fight(r#""Cut": 1, "Dud": 1, "Bomb": 1"#, opening, 4, 1);
    assert_odds(&text, "A", &[("tactics", 0.25), ("best", 13.0 / 16.0)]);
}
