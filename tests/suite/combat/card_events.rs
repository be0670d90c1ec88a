//! Cards that are picked, the moments of cards, and the lasting deck.

use skirmish::Choice;

use super::choices::{answer, restored};
use super::harness::{assert_refused, play, prompted};
use crate::support::skirmish;

/// A hero who draws its whole deck, plays `Act` once if it has that, and runs these `triggers`.
fn rules(act: &str, deck: &str, triggers: &str) -> String {
    format!(
        r#"pools: {{"energy": (max: 3)}}, abilities: {{
            "Act": ({act}),
            "Cut": (tags: ["sharp"], cost: {{"energy": 2}}, effects: [Damage(amount: 6)]),
            "Dud": (requires: "false"),
            "Tack": (requires: "false", triggers: [(on: Discarded, effects: [Say(text: "ouch")]), (on: Exhausted, effects: [Say(text: "gone")])]),
        }}, classes: {{"Hero": (deck: {{{deck}}}, tactics: [(use: "Act")], triggers: [(on: FightStart, effects: [Draw(count: 99)]), {triggers}])}}"#
    )
}

const CAST: &[&str] = &[r#"A, class: "Hero""#, "B"];
const FIGHT: &str = "Fight(max_rounds: 1),";

#[test]
fn a_curse_hurts_when_it_is_drawn() {
    skirmish(&["test", "tests/cases/choices/card-drawn.ron"]).ok();
}

#[test]
fn each_card_has_its_moment_and_playing_one_is_not_discarding_it() {
    let listener =
        r#"(on: Discarded, effects: [Say(text: "{if(using('sharp'), 'sharp', 'blunt')} {cost('energy')}")])"#;
    let deck = r#""Act": 1, "Cut": 2, "Tack": 1"#;
    assert_eq!(
        play(&rules("effects: [Discard()]", deck, listener), CAST, FIGHT).said(),
        "sharp 2, sharp 2, blunt 0, ouch"
    );
    let burn = r#"exhausts: true, effects: [Discard(card: "Tack", into: Exhausted)]"#;
    let listener = r#"(on: Exhausted, effects: [Say(text: "ash")])"#;
    assert_eq!(play(&rules(burn, deck, listener), CAST, FIGHT).said(), "ash, gone, ash");
}

#[test]
fn tactics_discard_the_card_with_the_highest_prefer() {
    let act = r#"effects: [Discard(count: 2, pick: Chosen(prefer: "cost('energy') + using('Tack')"))]"#;
    let played = play(&rules(act, r#""Act": 1, "Dud": 2, "Tack": 1, "Cut": 1"#, ""), CAST, FIGHT);
    assert_eq!((&*played.fields("choose", "choice option"), &*played.said()), ("Act Cut, Act Tack", "ouch"));
}

#[test]
fn a_player_picks_a_card_and_can_save_first() {
    let act = r#"effects: [Discard(pick: Chosen()), Say(text: "{cards(owner, 'hand')} left")]"#;
    let mut battle = prompted(&rules(act, r#""Act": 1, "Dud": 2, "Tack": 1"#, ""), CAST, &["A"]);
    answer(&mut battle, Choice::cast("Act", Some("B")));
    let mut battle = restored(&battle);
    assert_eq!(battle.prompt().choices(), ["Dud", "Tack"].map(Choice::choose));
    answer(&mut battle, Choice::choose("Tack"));
    assert_eq!(super::harness::Played(battle.take_events()).said(), "ouch, 2 left");
}

#[test]
fn the_lasting_deck_changes_the_following_fights() {
    let act = r#"effects: [AddCard(card: "Tack", pile: Deck, count: 2), Discard(from: Deck, card: "Act")]"#;
    let actions = [
        FIGHT,
        r#"Expect(that: "cards(A, 'hand', 'Tack') == 0 and cards(A, 'discard', 'Act') == 1 and cards(A, 'deck') == 3"),"#,
        FIGHT,
        r#"Expect(that: "cards(A, 'hand', 'Tack') == 2 and cards(A, 'hand') == 3")"#,
    ];
    let played = play(&rules(act, r#""Act": 1, "Dud": 1"#, ""), CAST, &actions.concat());
    for line in ["A adds Tack x2 to the deck", "A takes Act out of the deck"] {
        assert!(played.lines().contains(&line), "{:?}", played.lines());
    }
    assert_refused("attack: [Discard(into: Deck)]", "between the lasting deck and the piles");
}

#[test]
fn a_card_can_cost_all_the_energy_and_read_what_was_paid() {
    let act = r#"cost: {"energy": "energy"}, effects: [Damage(amount: "5 * paid('energy') + energy")]"#;
    assert_eq!(play(&rules(act, r#""Act": 1"#, ""), CAST, FIGHT).hits(), "B 15, A 10");
}
