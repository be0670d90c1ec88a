//! Queues that branch: `If`, `Repeat`, `OneOf`, `Choose`, `Reward` and `Dismiss`.

use std::collections::BTreeSet;

use skirmish::{BattleSetup, Choice, Engine};

use super::choices::{answer, restored};
use super::harness::{PAIR, play, play_many, played, scenario};

const PRIZES: &str = r#"abilities: {
        "Cut": (tags: ["card", "sharp"], params: {"power": 6}, effects: [Damage(amount: "power")]),
        "Hew": (extends: "Cut", text: "Deal {power}.", params: {"power": 9}),
        "Tap": (tags: ["card"], effects: [Damage(amount: 1)]),
    },
    items: {
        "Idol": (tags: ["loot"], modifiers: [(stat: "max_health", add: 1)]),
        "Helm": (tags: ["loot"], slot: "head", modifiers: [(stat: "max_health", add: 10)]),
    }"#;

fn say(text: &str) -> String {
    format!(r#"Do(who: "A", effects: [Say(text: "{text}")])"#)
}

#[track_caller]
fn assert_refused(rules: &str, actions: &str, cause: &str) {
    let error = Engine::new().parse(&scenario(rules, PAIR, actions)).map(drop).unwrap_err().to_string();
    assert!(error.contains(cause), "`{cause}` is not in:\n{error}");
}

#[test]
fn a_repeat_counts_its_laps_and_an_if_takes_one_branch() {
    let actions = format!(
        r#"Repeat(times: 4, actions: [
            Damage(who: "B", amount: "lap"),
            If(when: "B.health < 95", then: [{}], otherwise: [{}]),
            If(when: "lap == 2", then: [{}]),
        ])"#,
        say("low {lap}"),
        say("high"),
        say("second")
    );
    let played = play("", PAIR, &actions);
    assert_eq!(
        (&*played.hits(), &*played.said()),
        ("B 1, B 2, B 3, B 4", "high, high, second, low 3, low 4")
    );
}

#[test]
fn each_lap_spawns_its_own_characters_and_the_name_means_the_latest() {
    let actions = r#"Repeat(times: 2, actions: [
        Spawn(characters: [(name: "Rat", class: "Unit", team: "rats", level: "lap", stats: {"max_health": "10 * level"})]),
        Fight(stop_unless: "A"),
    ]), Expect(that: "Rat.level == 2 and A.health == 90")"#;
    assert_eq!(play("", &["A"], actions).hits(), "Rat 10, Rat 10, A 10, Rat 10");
}

#[test]
fn a_rolled_count_leaves_the_others_out() {
    let actions = r#"Spawn(characters: [(name: "Rat", class: "Unit", team: "rats", count: "d3")]), Fight(max_rounds: 1)"#;
    let battles = play_many(30, "", &["A"], actions);
    let sizes = battles.iter().map(|it| {
        (it.lines().iter().filter(|line| line.contains("joins")).count(), it.of("attack").len() - 1)
    });
    assert_eq!(BTreeSet::from_iter(sizes), BTreeSet::from([(1, 1), (2, 2), (3, 3)]));
}

#[test]
fn the_dismissed_take_no_further_part() {
    let actions = r#"Dismiss(who: "C"), Attack(who: "C", target: "A"), Fight(max_rounds: 1),
        Choose(who: "C", options: [(actions: [Damage(who: "A", amount: 1)]), (actions: [Damage(who: "A", amount: 2)])])"#;
    let played = play("", &["A", "B", "C"], actions);
    assert_eq!((&*played.hits(), played.lines()[0]), ("B 10, A 10", "C leaves"));
}

#[test]
fn a_one_of_that_does_not_repeat_goes_through_all_its_options_before_any_comes_again() {
    let options = ["a", "b", "c"].map(|name| format!("(actions: [{}])", say(name))).join(", ");
    let never = format!(r#"(weight: 0, actions: [{0}]), (requires: "false", actions: [{0}])"#, say("never"));
    let actions =
        format!("Repeat(times: 6, actions: [OneOf(repeats: false, options: [{options}, {never}])])");
    let orders = BTreeSet::from_iter(play_many(40, "", PAIR, &actions).iter().map(|it| it.said()));
    for order in &orders {
        for bag in Vec::from_iter(order.split(", ")).chunks(3) {
            assert_eq!(BTreeSet::from_iter(bag), BTreeSet::from([&"a", &"b", &"c"]), "{order}");
        }
    }
    assert!(orders.len() > 12, "{orders:?}");
}

#[test]
fn an_action_without_a_possible_option_does_nothing() {
    let closed = format!(
        r#"options: [(requires: "false", actions: [{0}]), (requires: "0", actions: [{0}])]"#,
        say("no")
    );
    let reward = r#"Reward(who: "A", from: "card", offer: 2, weight: 0, skip: true)"#;
    for action in [format!("OneOf({closed})"), format!(r#"Choose(who: "A", {closed})"#), reward.into()] {
        let played = play(PRIZES, PAIR, &format!("{action}, {}", say("on")));
        assert_eq!((&*played.said(), played.of("choose").len()), ("on", 0), "{action}");
    }
}

#[test]
fn a_reward_joins_a_deck_or_is_learned_and_tactics_take_the_highest_prefer() {
    let reward =
        |who, prefer| format!(r#"Reward(who: "{who}", from: "card", skip: true, prefer: "{prefer}"),"#);
    let actions = [
        reward("A", "param('power')"),
        reward("A", "param('power')"),
        reward("A", "-1"),
        reward("B", "param('power')"),
        reward("B", "using('sharp')"),
        r#"Expect(that: "cards(A, 'deck', 'Hew') == 2 and cards(A, 'deck') == 3 and cards(B, 'deck') == 0")"#
            .into(),
    ];
    let played = play(PRIZES, &[r#"A, deck: {"Tap": 1}"#, "B"], &actions.concat());
    assert_eq!(played.fields("choose", "who option"), "A Hew, A Hew, A decline, B Hew, B Cut");
    assert_eq!(played.fields("learn", "who ability"), "B Hew, B Cut");
}

#[test]
fn check_counts_an_ability_that_only_a_reward_offers_as_used() {
    let checked = crate::support::on(&scenario(PRIZES, PAIR, r#"Reward(who: "A", from: "card")"#), "check");
    assert!(checked.out.contains("0 errors, 0 warnings"), "{}", checked.err);
}

#[test]
fn a_reward_equips_an_item_and_does_not_offer_it_again() {
    let actions =
        r#"Repeat(times: 3, actions: [Reward(who: "A", from: "loot")]), Expect(that: "A.max_health == 111")"#;
    assert_eq!(play(PRIZES, PAIR, actions).fields("choose", "option"), "Idol, Helm");
}

#[test]
fn always_and_never_narrow_a_choice_but_leave_it_an_option() {
    let text = scenario(PRIZES, &[r#"A, deck: {"Tap": 1}"#], r#"Reward(who: "A", from: "card")"#);
    for (habit, picked) in [
        (r#"always: {"card": ["Tap"]}"#, "Tap"),
        (r#"never: {"card": ["Cut"]}"#, "Hew"),
        (r#"never: {"card": ["Cut", "Hew", "Tap"]}"#, "Cut"),
    ] {
        let text = text.replacen("actions:", &format!("{habit}, actions:"), 1);
        assert_eq!(played(&text).fields("choose", "option"), picked);
    }
    let error = Engine::new().parse(&text.replacen("actions:", r#"never: {"card": ["Cot"]}, actions:"#, 1));
    assert!(error.unwrap_err().to_string().contains("did you mean `Cut`"));
}

#[test]
fn a_player_chooses_between_fights_and_a_save_there_goes_on() {
    let actions = r#"Fight(max_rounds: 1), Choose(who: "A", name: "road", options: [
        (name: "Rest", text: "Heal.", actions: [Heal(who: "A", amount: 5)]),
        (name: "Train", actions: [Reward(who: "A", from: "sharp", skip: true)]),
    ]), Fight(max_rounds: 1)"#;
    let engine = Engine::new();
    let loaded = engine.parse(&scenario(PRIZES, PAIR, actions)).unwrap();
    let mut battle = engine.start(BattleSetup::new(&loaded).player("A")).unwrap();
    battle.run().unwrap();
    answer(&mut battle, Choice::attack("B"));
    let mut battle = restored(&battle);
    assert_eq!(battle.prompt().topic(), Some("road"));
    assert_eq!(battle.prompt().choices(), ["Rest", "Train"].map(Choice::choose));
    answer(&mut battle, Choice::choose("Train"));
    let mut battle = restored(&battle);
    assert_eq!(battle.prompt().choices(), [Choice::choose("Cut"), Choice::choose("Hew"), Choice::decline()]);
    assert_eq!(battle.prompt().text(&Choice::choose("Hew")), Some("Deal 9."));
    answer(&mut battle, Choice::choose("Hew"));
    assert_eq!(battle.prompt().choices(), [Choice::attack("B"), Choice::cast("Hew", Some("B"))]);
}

#[test]
fn mistakes_in_a_run_are_refused() {
    let lap = r#"[Show(who: "A")]"#;
    assert_refused("", &format!("Repeat(times: 1e9, actions: {lap})"), "limit of 100,000 actions");
    assert_refused("", &format!("Repeat(times: -1, actions: {lap})"), "`times` cannot be -1");
    assert_refused("", r#"Damage(who: "A", amount: "lap")"#, "laps of a `Repeat`");
    assert_refused("", "OneOf(options: [])", "has no options");
    assert_refused("", "OneOf(options: [(prefer: 1)])", "chance picks here");
    assert_refused(PRIZES, r#"Reward(who: "A", from: "cards")"#, "did you mean `card`");
    assert_refused(PRIZES, r#"Reward(who: "A", from: "card", weight: 2)"#, "give the choice an `offer`");
}
