//! The exact odds of runs, their reports, and what their options are worth.

use super::choices::assert_odds;
use super::{assert_close, json};
use crate::combat::harness::scenario;
use crate::support::{number, on};

/// A has one attack on a post with 10 health. A blade hits by its `aim`, and bare hands one time in ten.
const BLADES: &str = r#"stats: {"max_health": 10, "aim": 0.1}, attack: [Damage(amount: "10 * chance(aim)")],
    items: {
        "Rusty": (tags: ["blade"], params: {"shine": 3}, modifiers: [(stat: "aim", add: -0.1)]),
        "Plain": (tags: ["blade"], params: {"shine": 2}, modifiers: [(stat: "aim", add: 0.2)]),
        "Keen": (tags: ["blade"], params: {"shine": 1}, modifiers: [(stat: "aim", add: 0.8)]),
    }, classes: {"Post": (attack: [])}"#;
const CAST: &[&str] = &["A", r#"B, class: "Post""#];

fn reward() -> String {
    let actions = r#"Reward(who: "A", from: "blade", offer: 2, skip: true, prefer: "param('shine')"), Fight(max_rounds: 1)"#;
    scenario(BLADES, CAST, actions)
}

#[test]
fn a_reward() {
    // Each of the three pairs is offered a third of the time. The tactics take the shinier blade.
    let best = (0.3 + 0.9 + 0.9) / 3.0;
    assert_odds(&reward(), "A", &[("tactics", 0.3 / 3.0), ("best", best), ("trained:4000", best)]);
    let (odds, sim) = (json(&reward(), "odds"), json(&reward(), "sim -n 4000"));
    for (path, value) in [
        ("Rusty/offered", 2.0 / 3.0),
        ("Rusty/pick_rate", 1.0),
        ("Rusty/win_rate", 0.0),
        ("Plain/picked", 1.0 / 3.0),
        ("Plain/pick_rate", 0.5),
        ("Plain/win_rate", 0.3),
        ("Keen/picked", 0.0),
        ("skip/offered", 1.0),
    ] {
        let pointer = format!("/choices/blade/{path}");
        assert_close(&odds, &pointer, value);
        assert!((number(&sim, &pointer) - value).abs() < 0.04, "{pointer}");
    }
    assert!(on(&reward(), "sim -n 100").unwrapped().contains("only the survivors see it"));
}

#[test]
fn an_option_is_worth_taking_it_against_never_taking_it() {
    // Keen: always 0.9 in two pairs of three, where the tactics had 0 and 0.3. Rusty: never taking it gives Plain
    // and Keen in its two pairs.
    let ranking = json(&reward(), "rank --options blade --exact");
    let all = ranking["candidates"].as_array().unwrap();
    assert_eq!((&all[0]["name"], &all[3]["name"]), (&"Keen".into(), &"Rusty".into()));
    assert_close(&all[0], "/gain/value", (0.9 + 0.6) / 3.0);
    assert_close(&all[3], "/gain/value", -(0.3 + 0.9) / 3.0);
    let text = on(&reward(), "rank --options blade -n 500").unwrapped();
    assert!(text.contains("Keen is the option that does most for A"), "{text}");
    assert!(on(&reward(), "rank --options blades").err.contains("did you mean `blade`"));
}

#[test]
fn a_fork_in_the_road() {
    let actions = r#"Choose(who: "A", name: "road", options: [
        (name: "Short", prefer: 1),
        (name: "Long", actions: [OneOf(name: "find", options: [
            (name: "blade", weight: 3, actions: [Give(who: "A", item: "Keen")]),
            (name: "nothing"),
        ])]),
    ]), Fight(max_rounds: 1)"#;
    let (text, best) = (scenario(BLADES, CAST, actions), 0.75 * 0.9 + 0.25 * 0.1);
    assert_odds(&text, "A", &[("tactics", 0.1), ("best", best), ("trained:4000", best)]);
    let odds = json(&text, "odds --play A=best");
    assert_close(&odds, "/choices/road/Long/win_rate", best);
    assert_close(&odds, "/choices/find/blade/pick_rate", 0.75);
}

#[test]
fn how_far_runs_get_and_what_ends_them() {
    let actions = r#"Repeat(times: 3, actions: [If(when: "lap < 3", then: [
        Spawn(characters: [(name: "Rat", class: "Post", team: "foes", count: "d2")]),
        Fight(name: "Rats", max_rounds: 1, stop_unless: "A"),
    ], otherwise: [
        Spawn(characters: [(name: "Boss", class: "Post", team: "foes")]),
        Fight(name: "Boss", max_rounds: 1, stop_unless: "A"),
    ])])"#;
    // One attack beats a lone rat half of the time, and never two of them.
    let text = scenario(BLADES, &[r#"A, stats: {"aim": 0.5}"#], actions);
    assert_odds(&text, "A", &[("tactics", 1.0 / 32.0), ("best", 1.0 / 32.0)]);
    let (odds, sim) = (json(&text, "odds"), json(&text, "sim -n 4000"));
    for (path, share) in [
        ("fights_won/0", 0.75),
        ("fights_won/1", 3.0 / 16.0),
        ("ended_by/Rats", 15.0 / 16.0),
        ("ended_by/Boss", 1.0 / 32.0),
    ] {
        let pointer = format!("/run/{path}");
        assert_close(&odds, &pointer, share);
        assert!((number(&sim, &pointer) - share).abs() < 0.03, "{pointer}");
    }
}

#[test]
fn a_card_that_is_chosen_and_its_moments() {
    // A draws two of three cards and discards one. Drawing the Spark deals 1, and discarding the Tack 1 or 2.
    let rules = r#"stats: {"max_health": 2}, basic_attack: (requires: "false"), abilities: {
            "Dud": (requires: "false"),
            "Spark": (requires: "false", triggers: [(on: Drawn, effects: [Damage(amount: 1, to: Enemies)])]),
            "Tack": (requires: "false", triggers: [(on: Discarded, effects: [Damage(amount: "d2", to: Enemies)])]),
        }, classes: {"Post": (), "Holder": (deck: {"Dud": 1, "Spark": 1, "Tack": 1}, triggers: [
            (on: TurnStart, effects: [Draw(count: 2), Discard(pick: Chosen(prefer: "using('Dud') - using('Spark')"))]),
        ])}"#;
    let text = scenario(rules, &[r#"A, class: "Holder""#, CAST[1]], "Fight(max_rounds: 1)");
    // Spark and Tack always win. With Dud and Tack, discarding the Tack wins half of the time.
    assert_odds(&text, "A", &[("tactics", 1.0 / 3.0), ("best", 0.5), ("trained:4000", 0.5)]);
}

#[test]
fn a_card_that_is_put_on_top() {
    // A has one turn, and draws one of its three cards. Before that it may put one on top, and its tactics put a Dud.
    let rules = r#"stats: {"max_health": 3}, basic_attack: (requires: "false"), abilities: {
            "Dud": (requires: "false"), "Cut": (effects: [Damage(amount: "d4")]),
        }, classes: {"Post": (), "Holder": (deck: {"Dud": 2, "Cut": 1}, tactics: [(use: "Cut")], triggers: [(on: TurnStart, effects: [
            If(when: "chance(0.5)", then: [ForCards(from: Draw, pick: Chosen(), effects: [MoveCard(into: Top)])]), Draw(),
        ])])}"#;
    let text = scenario(rules, &[r#"A, class: "Holder""#, CAST[1]], "Fight(max_rounds: 1)");
    assert_odds(&text, "A", &[("tactics", 0.5 / 3.0 * 0.5), ("best", (0.5 + 0.5 / 3.0) * 0.5)]);
}

#[test]
fn a_troll_holds_on_until_it_is_burned() {
    // Each blow fells the troll, which rises at its turn unless it has been burned. Half of the torches catch.
    let rules = r#"stats: {"max_health": 5}, statuses: {"Burned": ()}, abilities: {"Torch": (
            targets: Select(state: Any, pick: First), effects: [If(when: "chance(0.5)", then: [Apply(status: "Burned")]), Damage(amount: 5)],
        )}, classes: {"Knight": (abilities: ["Torch"]), "Troll": (attack: [], holds_on: "not has(owner, 'Burned')", triggers: [
            (on: TurnStart, while_defeated: true, when: "not has(owner, 'Burned')", effects: [Heal(amount: 1, to: Owner)]),
        ])}"#;
    let text = scenario(rules, &[r#"A, class: "Knight""#, r#"B, class: "Troll""#], "Fight(max_rounds: 2)");
    assert_odds(&text, "A", &[("tactics", 0.0), ("best", 0.75)]);
    // One that never rises is not beaten either.
    assert_close(&json(&text.replace("while_defeated: true,", ""), "odds"), "/timeout_rate", 1.0);
}

#[test]
fn an_enemy_who_is_dismissed() {
    let rules = r#"stats: {"max_health": 1}, attack: [Damage(amount: "1 * chance(0.5)")], classes: {"Post": (attack: [])}"#;
    let cast = ["A", r#"B, class: "Post", team: "posts""#, r#"C, class: "Post", team: "posts""#];
    let actions = r#"Choose(who: "A", options: [(name: "Charge"), (name: "Bribe", actions: [Dismiss(who: "C")])]), Fight(max_rounds: 2)"#;
    // Both of two attacks must land, or after the bribe either one.
    assert_odds(&scenario(rules, &cast, actions), "A", &[("tactics", 0.25), ("best", 0.75)]);
}
