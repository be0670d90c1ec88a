//! Decks, hands and piles.

use std::collections::BTreeMap;

use skirmish::{Abilities, Choice, Pile};

use super::harness::{PAIR, assert_refused, fault, play, play_many, prompted};

const DECK: &str = r#"attack: [], abilities: {
        "Cut": (tags: ["blow"], effects: [Damage(amount: 1), Say(text: "{cards(owner, 'hand') + cards(owner, 'discard')}")]),
        "Nova": (tags: ["blow"], exhausts: true, effects: [Damage(amount: 9)]),
        "Burn": (triggers: [(on: TurnEnd, effects: [Damage(amount: 2)])]),
    },
    classes: {"Unit": (deck: {"Cut": 3, "Nova": 1})}"#;

fn piles(draw: u32, hand: u32, discard: u32, exhausted: u32) -> String {
    format!(
        r#"Expect(that: "cards(A, 'draw') == {draw} and cards(A, 'hand') == {hand} and cards(A, 'discard') == {discard} and cards(A, 'exhausted') == {exhausted}"),"#
    )
}

fn does(effects: &str) -> String {
    format!(r#"Do(who: "A", effects: [{effects}]),"#)
}

#[test]
fn a_card_is_played_from_the_hand_and_put_away_once_its_action_is_over() {
    let cast = |card| format!(r#"Cast(who: "A", ability: "{card}"),"#);
    let actions = [
        cast("Cut"),
        does("Draw(count: 4)"),
        piles(0, 4, 0, 0),
        cast("Cut"),
        cast("Nova"),
        cast("Nova"),
        piles(0, 2, 1, 1),
    ];
    let played = play(DECK, PAIR, &actions.concat());
    assert_eq!((&*played.deeds("A"), &*played.said()), ("not_in_hand Cut Nova not_in_hand", "3"));
    assert!(played.lines().contains(&"A draws Cut x3, Nova") && played.lines().contains(&"A exhausts Nova"));
}

#[test]
fn the_discard_pile_becomes_the_draw_pile_and_with_both_empty_drawing_stops() {
    let actions = [
        does("Draw(count: 3), Discard(count: 2)"),
        piles(1, 1, 2, 0),
        does("Draw(count: 2)"),
        piles(1, 3, 0, 0),
        does("Draw(count: 1000000000)"),
        piles(0, 4, 0, 0),
        does(
            r#"Discard(card: "Nova", into: Exhausted), Discard(card: "blow", count: 1, into: Draw), Discard()"#,
        ),
        piles(1, 0, 2, 1),
    ];
    assert!(play(DECK, PAIR, &actions.concat()).lines().contains(&"A shuffles the discard pile"));
}

#[test]
fn an_added_card_lasts_for_one_fight_and_its_triggers_fire_from_the_hand() {
    let rules = format!(
        r#"{DECK}, triggers: [(on: RoundStart, when: "rounds == 1", effects: [AddCard(card: "Burn", pile: Hand, count: 2), AddCard(card: "Burn")])]"#
    );
    let actions = [
        "Fight(max_rounds: 1),".into(),
        piles(4, 2, 1, 0),
        "Fight(max_rounds: 1),".into(),
        piles(4, 0, 0, 0),
    ];
    assert_eq!(play(&rules, PAIR, &actions.concat()).hits(), "A 2, A 2, B 2, B 2");
}

#[test]
fn each_card_is_as_likely_as_any_other() {
    let mut hands = BTreeMap::<String, f64>::new();
    for played in play_many(2000, DECK, PAIR, &does("Draw(count: 2)")) {
        *hands.entry(played.lines()[0].into()).or_default() += 1.0 / 2000.0;
    }
    // Two cuts are 3/4 * 2/3, and the nova is first or second a quarter of the time each.
    for (hand, chance) in [("Cut x2", 0.5), ("Cut, Nova", 0.25), ("Nova, Cut", 0.25)] {
        assert!((hands[&format!("A draws {hand}")] - chance).abs() < 0.04, "{hands:?}");
    }
}

#[test]
fn a_characters_deck_is_laid_over_its_classs_and_a_tag_plays_any_card_that_has_it() {
    let rules = format!(
        r#"{DECK}, turn: ManyActions, basic_attack: (requires: "false"), tactics: [(use: "blow")],
        triggers: [(on: TurnStart, effects: [Draw(count: 9)])]"#
    );
    let cast = [r#"A, deck: {"Cut": 2, "Burn": 1}"#, r#"B, without: ["Cut"]"#];
    let played = play(&rules, &cast, "Fight(max_rounds: 1)");
    assert_eq!([played.deeds("A"), played.deeds("B")], ["Cut Cut Nova pass", "Nova pass"]);
    let battle = prompted(&rules, &cast, &["A"]);
    assert_eq!(
        battle.prompt().choices(),
        [Choice::cast("Cut", Some("B")), Choice::cast("Nova", Some("B")), Choice::pass()]
    );
    assert_eq!(
        Vec::from_iter(battle.get::<Abilities>("A").unwrap().cards(Pile::Hand)),
        [("Cut", 2), ("Nova", 1), ("Burn", 1)]
    );
}

#[test]
fn mistakes_with_cards_are_refused() {
    assert_refused(r#"classes: {"Unit": (deck: {"Cut": 1})}"#, "unknown ability `Cut`");
    assert_refused(
        r#"abilities: {"Cut": ()}, classes: {"Unit": (deck: {"Cut": 10001})}"#,
        "from 0 to 10,000",
    );
    assert_refused("attack: [Discard(from: Discard)]", "where they already are");
    assert_refused(r#"attack: [Damage(amount: "cards(owner, 'hnad')")]"#, "did you mean `hand`");
    assert!(
        fault(DECK, PAIR, &does(r#"AddCard(card: "Cut", count: 9998)"#))
            .contains("limit of 10,000 of the card `Cut`")
    );
}
