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
            "Cut+": (extends: "Cut", effects: [Damage(amount: 9)]),
            "Cut": (tags: ["sharp"], upgrade: "Cut+", cost: {{"energy": 2}}, effects: [Damage(amount: 6)]),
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

#[test]
fn a_loop_reads_the_card_that_it_has_moved() {
    let act = r#"effects: [ForCards(count: 2, pick: Chosen(prefer: "using('sharp')"), effects: [
        MoveCard(), If(when: "using('sharp')", then: [Damage(amount: "cost('energy')")]),
    ])]"#;
    let played = play(&rules(act, r#""Act": 1, "Tack": 1, "Dud": 1, "Cut": 1"#, ""), CAST, FIGHT);
    assert_eq!((&*played.hits(), &*played.said()), ("B 2, A 10", "ouch"));
}

#[test]
fn an_upgrade_lasts_for_the_fight_unless_it_is_in_the_deck() {
    let deck = r#""Act": 1, "Dud": 1, "Cut": 2"#;
    for (pile, in_hand, in_deck) in [("Hand", 1, 0), ("Deck", 0, 1)] {
        let act = format!("effects: [ForCards(from: {pile}, pick: Chosen(), effects: [Upgrade()])]");
        let counts =
            format!("cards(A, 'hand', 'Cut+') == {in_hand} and cards(A, 'deck', 'Cut+') == {in_deck}");
        let played = play(&rules(&act, deck, ""), CAST, &format!(r#"{FIGHT} Expect(that: "{counts}")"#));
        assert!(played.lines().contains(&"A upgrades Cut to Cut+"), "{:?}", played.lines());
    }
    assert_refused("attack: [Upgrade()]", "there is no card here");
}

#[test]
fn cards_on_top_are_drawn_the_latest_first() {
    let put = |card| format!(r#"Discard(card: "{card}", count: 1, into: Top),"#);
    let act = format!(
        r#"effects: [Discard(card: "Dud", into: Draw), {}{}{} Say(text: "{{cards(owner, 'top')}} of {{cards(owner, 'draw')}}"),
            Discard(from: Draw, card: "Tack", into: Hand), AddCard(card: "Cut+", pile: Top), Draw(), Draw(), Draw(), Draw()]"#,
        put("Cut"),
        put("Tack"),
        put("Cut")
    );
    let played = play(&rules(&act, r#""Act": 1, "Dud": 9, "Tack": 1, "Cut": 2"#, ""), CAST, FIGHT);
    let drawn = played.lines().into_iter().filter_map(|line| line.strip_prefix("A draws "));
    assert_eq!(Vec::from_iter(drawn.skip(1)), ["Tack", "Cut+", "Cut", "Cut", "Dud"]);
    assert_eq!(played.said(), "3 of 12");
}

#[test]
fn the_top_card_is_played_for_nothing_and_a_loop_of_such_plays_is_ended() {
    let act = r#"effects: [Discard(card: "Cut"), ForCards(from: Top, effects: [PlayCard()])]"#;
    let actions = format!(r#"{FIGHT} Expect(that: "A.energy == 3 and cards(A, 'discard') == 2")"#);
    assert_eq!(play(&rules(act, r#""Act": 1, "Cut": 1"#, ""), CAST, &actions).hits(), "B 6, A 10");
    let endless = r#"effects: [AddCard(card: "Act", pile: Top), ForCards(from: Top, effects: [PlayCard()])]"#;
    let text = super::harness::scenario(&rules(endless, r#""Act": 1"#, ""), CAST, FIGHT);
    assert!(crate::support::on(&text, "sim -n 1").err.contains("limit"));
}

#[test]
fn one_copy_of_a_card_grows_each_time_it_is_played_until_the_fight_ends() {
    let act = r#"params: {"power": 1}, effects: [Damage(amount: "power"), SetParam(name: "power", value: "power * 2")]"#;
    let redraw = r#"(on: TurnEnd, effects: [Discard(card: "Act", from: Discard, into: Hand)])"#;
    let cast = [CAST[0], r#"B, tactics: [(use: "pass")]"#];
    let played =
        play(&rules(act, r#""Act": 1"#, redraw), &cast, "Fight(max_rounds: 4), Fight(max_rounds: 1)");
    assert_eq!(played.hits(), "B 1, B 2, B 4, B 8, B 1");

    let mut battle = prompted(&rules(act, r#""Act": 2"#, redraw), &cast, &["A"]);
    answer(&mut battle, Choice::cast("Act", Some("B")));
    let choices =
        [Choice::attack("B"), Choice::cast("Act", Some("B")), Choice::cast("Act (power 2)", Some("B"))];
    assert_eq!(restored(&battle).prompt().choices(), choices);
    let endless = super::harness::fault(
        &rules(&act.replace("Damage(amount: \"power\"),", ""), r#""Act": 1"#, redraw),
        &cast,
        "Fight()",
    );
    assert!(endless.contains("limit on the changes to one card"), "{endless}");
}

#[test]
fn a_loop_sets_the_params_of_the_cards_that_have_them() {
    let rules = r#"abilities: {"Cut": (params: {"power": 6}, effects: [Damage(amount: "power")]), "Dud": (requires: "false")},
        classes: {"Hero": (deck: {"Cut": 1, "Dud": 1}, tactics: [(use: "Cut")], triggers: [(on: FightStart, effects: [
            Draw(count: 2), ForCards(effects: [SetParam(name: "power", value: "min(param('power') + 3, 20)")]),
        ])])}"#;
    assert_eq!(play(rules, CAST, FIGHT).hits(), "B 9, A 10");
    assert_refused(&rules.replace("+ 3", "+ health"), "worked out before the battle");
    assert_refused(r#"attack: [SetParam(name: "power", value: 1)]"#, "there is no card here");
}
