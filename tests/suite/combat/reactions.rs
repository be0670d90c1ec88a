//! Triggers that listen to others, cost something, and stop or change what is about to happen.

use super::harness::{PAIR, TEAMS, assert_refused, play};

const A_ON_X: &str = r#"Attack(who: "A", target: "X")"#;
/// Of `TEAMS`, with `Y` as a `Guard`.
const GUARDED: &[&str] = &[r#"A, team: "us""#, r#"X, team: "them""#, r#"Y, team: "them", class: "Guard""#];

fn guard(triggers: &str, more: &str) -> String {
    format!(r#"classes: {{"Guard": (triggers: [{triggers}])}}, {more}"#)
}

#[test]
fn a_trigger_hears_whom_it_listens_for_the_subject_first_and_then_as_listed() {
    let heard = |of| {
        let rules = format!(
            r#"triggers: [(on: Damaged, of: {of}, effects: [Say(text: "{{name}}{{subject.name}}{{target.name}}")])]"#
        );
        play(&rules, TEAMS, r#"Attack(who: "A", target: "Y")"#).said()
    };
    assert_eq!(heard("Owner"), "YYA");
    assert_eq!(heard("Allies"), "YYA, XYA, ZYA");
    assert_eq!(heard("Enemies"), "AYA, BYA");
    assert_eq!(heard("Everyone"), "YYA, AYA, BYA, XYA, ZYA");
    let without_other_party =
        r#"attack: [], triggers: [(on: TurnEnd, of: Enemies, effects: [Say(text: "{name}{target.name}")])]"#;
    assert_eq!(play(without_other_party, PAIR, "Fight(max_rounds: 1)").said(), "BA, AB");
}

#[test]
fn a_higher_priority_fires_first_whoever_has_it() {
    let says = |text, more| format!(r#"(on: Damaged, {more} effects: [Say(text: "{text}")])"#);
    let rules = guard(
        &[says("late", "of: Allies, priority: -1,"), says("early", "of: Allies, priority: 2,")].join(","),
        &format!("triggers: [{}, {}]", says("plain", ""), says("sooner", "priority: 1,")),
    );
    assert_eq!(play(&rules, GUARDED, A_ON_X).said(), "early, sooner, plain, late");
}

#[test]
fn a_trigger_fires_only_while_its_cost_can_be_paid() {
    let rules = guard(
        r#"(on: Damaged, of: Allies, cost: {"mana": "dealt / 5"}, effects: [Damage(amount: 1), Heal(amount: 3, to: Subject)])"#,
        r#"stats: {"max_mana": 5}"#,
    );
    let played = play(
        &rules,
        GUARDED,
        &format!(r#"{A_ON_X}, {A_ON_X}, {A_ON_X}, Expect(that: "Y.mana == 1 and X.health == 76")"#),
    );
    assert_eq!(
        (&*played.hits(), &*played.fields("react", "who subject")),
        ("X 10, A 1, X 10, A 1, X 10", "Y X, Y X")
    );
}

#[test]
fn cancelling_an_action_stops_all_of_it_without_refund() {
    let rules = guard(
        r#"(on: Acting, of: Enemies, when: "using('Bolt')", effects: [Cancel(), Say(text: "no")]),
           (on: Acting, of: Enemies, effects: [Say(text: "second")])"#,
        r#"stats: {"max_mana": 5}, triggers: [(on: AfterCast, effects: [Say(text: "after")])],
           abilities: {"Bolt": (cost: {"mana": 2}, effects: [Heal(amount: 1, to: Owner), Damage(amount: 5)]),
                       "Twin": (effects: [Perform(ability: "Bolt"), Damage(amount: 1)])}"#,
    );
    let played = play(
        &rules,
        GUARDED,
        r#"Learn(who: "A", ability: "Bolt"), Learn(who: "A", ability: "Twin"),
        Cast(who: "A", ability: "Bolt"), Expect(that: "A.mana == 3"), Cast(who: "A", ability: "Twin")"#,
    );
    assert_eq!(
        (&*played.said(), &*played.hits(), played.of("heal").len()),
        ("no, second, no, after", "X 1", 0)
    );
    assert!(played.lines().contains(&"Y stops the Bolt"));
}

#[test]
fn cancelling_for_a_target_spares_just_that_one() {
    let rules = guard(
        "(on: Targeted, effects: [Cancel()])",
        r#"abilities: {"Blast": (targets: Enemies, effects: [Say(text: "boom"), Damage(amount: 5), Damage(amount: 1)])}"#,
    );
    let cast = [GUARDED, &[r#"Z, team: "them""#]].concat();
    let played = play(
        &rules,
        &cast,
        r#"Learn(who: "A", ability: "Blast"), Cast(who: "A", ability: "Blast"), Attack(who: "A", target: "Y")"#,
    );
    assert_eq!((&*played.said(), &*played.hits()), ("boom", "X 5, X 1, Z 5, Z 1"));
    assert_eq!(played.fields("cancel", "who what"), "Y Blast, Y attack");
}

#[test]
fn a_hit_or_a_healing_can_be_changed_or_stopped() {
    let rules = r#"attack: [Damage(amount: 10), Damage(amount: 20), Say(text: "{dealt}"), Heal(amount: 8), Heal(amount: 1)], triggers: [
        (on: BeingHit, when: "amount > 15", effects: [Cancel()]),
        (on: BeingHealed, effects: [If(when: "amount < 2", then: [Cancel()], otherwise: [SetAmount(value: "amount / 2")])])]"#;
    let played =
        play(rules, PAIR, r#"Attack(who: "A", target: "B"), Expect(that: "B.health == 100 - 10 + 4")"#);
    assert_eq!(played.said(), "0");
}

#[test]
fn a_bodyguard_takes_the_hit_with_its_own_defences_and_the_credit_stays() {
    let halves = r#"triggers: [(on: BeingHit, effects: [SetAmount(value: "amount / 2")]), (on: AfterAttack, effects: [Say(text: "{target.name}")])]"#;
    for (moment, attacked) in [("BeingHit", "X"), ("Targeted", "Y")] {
        let rules = guard(
            &format!("(on: {moment}, of: Allies, priority: 1, effects: [Redirect(to: Owner)])"),
            halves,
        );
        let played = play(&rules, GUARDED, A_ON_X);
        assert_eq!(
            (&*played.fields("damage", "who source dealt"), &*played.said()),
            ("Y A 5", attacked),
            "{moment}"
        );
    }
    let confused = guard("(on: Acting, of: Enemies, effects: [Redirect(to: Subject)])", "");
    assert_eq!(play(&confused, GUARDED, A_ON_X).hits(), "A 10");
}

#[test]
fn two_who_guard_each_other_do_not_go_on_for_ever() {
    let rules =
        r#"triggers: [(on: BeingHit, of: Allies, when: "not is(subject, owner)", effects: [Redirect()])]"#;
    let played = play(rules, &[r#"A, team: "us""#, r#"X, team: "them""#, r#"Y, team: "them""#], A_ON_X);
    assert_eq!((&*played.fields("redirect", "who target"), &*played.hits()), ("X Y, Y X", "X 10"));
}

#[test]
fn a_signal_can_be_changed_by_whoever_hears_it() {
    let rules = r#"attack: [If(when: "true", then: [Signal(name: "roll", amount: 12)]), Damage(amount: "signalled"),
            Signal(name: "other", amount: "signalled + 1"), Damage(amount: "signalled")],
        triggers: [(on: Signal, when: "signal('roll')", effects: [SetAmount(value: "amount - 5"), Say(text: "{target.name} {amount}")])]"#;
    let played = play(rules, PAIR, r#"Attack(who: "A", target: "B")"#);
    assert_eq!((&*played.hits(), &*played.said()), ("B 7, B 8", "A 7"));
}

#[test]
fn one_with_a_trigger_for_the_defeated_keeps_its_turns_in_every_order() {
    let orders = [
        "Listed",
        r#"Initiative(by: "max_health")"#,
        r#"EachRound(by: "max_health")"#,
        r#"Declared(by: "max_health")"#,
        r#"Timeline(delay: "300 - max_health")"#,
    ];
    for order in orders {
        let rules = guard(
            r#"(on: TurnStart, while_defeated: true, when: "not alive and round == 2", effects: [Heal(amount: 5, to: Owner)])"#,
            &format!("attack: [], turn_order: {order}"),
        );
        let cast = [
            r#"A, team: "us", stats: {"max_health": 102}"#,
            r#"X, team: "them", stats: {"max_health": 101}"#,
            GUARDED[2],
            r#"Z, team: "them""#,
        ];
        let played = play(
            &rules,
            &cast,
            r#"Damage(who: "Y", amount: 100), Damage(who: "Z", amount: 100), Fight(max_rounds: 2)"#,
        );
        assert_eq!((&*played.turns(), &*played.deeds("Y")), ("A X Y / A X Y", "attack"), "{order}");
    }
}

#[test]
fn only_a_hit_aimed_at_the_defeated_on_purpose_fires_their_triggers() {
    let rules = guard(
        r#"(on: Damaged, while_defeated: true, effects: [Say(text: "{amount} {dealt}")])"#,
        "attack: [Damage(amount: 100), Damage(amount: 1), Damage(amount: 2, to: Select(state: Defeated))]",
    );
    assert_eq!(play(&rules, GUARDED, r#"Attack(who: "A", target: "Y")"#).said(), "2 0");
}

#[test]
fn an_ability_that_is_only_a_trigger_is_no_action() {
    let rules = r#"stats: {"max_mana": 1}, abilities: {"Riposte": (params: {"power": 3}, triggers: [(on: Damaged, cost: {"mana": 1}, effects: [Damage(amount: "power")])])}"#;
    let cast = ["A", r#"B, abilities: [(ability: "Riposte", with: {"power": 4})]"#];
    let played = play(rules, &cast, r#"Attack(who: "A", target: "B")"#);
    assert_eq!(played.lines()[2..], ["B reacts with Riposte", "A takes 4 damage (HP 96)"]);
    assert_eq!(super::harness::prompted(rules, &cast, &["B"]).prompt().choices().len(), 1);
    assert_refused(&format!(r#"{rules}, tactics: [(use: "Riposte")]"#), "its triggers fire by themselves");
}

#[test]
fn what_only_a_trigger_can_do_is_refused_elsewhere() {
    assert_refused("attack: [Cancel()]", "nothing here for `Cancel` to stop");
    assert_refused("triggers: [(on: Damaged, effects: [Redirect()])]", "nothing here for `Redirect`");
    assert_refused("attack: [Damage(amount: 1, to: Subject)]", "only a trigger has a `Subject`");
    assert_refused(r#"attack: [Damage(amount: "subject.health")]"#, "there is no `subject`");
    assert_refused(
        r#"attack: [Damage(amount: "signalled"), Signal(name: "x")]"#,
        "set by a `Signal` earlier",
    );
    assert_refused(r#"triggers: [(on: Damaged, when: "signal('x')", effects: [])]"#, "there is no `signal`");
    assert_refused(
        r#"attack: [Signal(name: "attack roll")], triggers: [(on: Signal, when: "signal('atack roll')", effects: [])]"#,
        "did you mean `attack roll`",
    );
    assert_refused(
        r#"triggers: [(on: Damaged, cost: {"mana": "d4"}, effects: [])]"#,
        "cannot be used in a cost",
    );
    assert_refused(
        r#"abilities: {"X": (cost: {"mana": 1}, triggers: [(on: Damaged, effects: [])])}"#,
        "give its trigger a `cost`",
    );
}

#[test]
fn a_negative_price_in_health_leaves_the_defeated_without_any() {
    let scenario = r#"(
        rules: (
            stats: {"max_health": 20}, attack: [Damage(amount: 30)], classes: {"Unit": ()},
            triggers: [(on: Defeated, cost: {"health": -5}, effects: [Say(text: "Ugh")])],
        ),
        characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit")],
        actions: [Attack(who: "A", target: "B"), Expect(that: "not B.alive and B.health == 0")],
    )"#;
    assert!(crate::support::on(scenario, "run").ok().contains("Ugh"));
}

#[test]
fn why_a_trigger_lets_a_hit_be_is_told_with_that_hit() {
    let scenario = r#"(
        rules: (
            stats: {"max_health": 20}, attack: [Damage(amount: 1), Damage(amount: 2)], classes: {"Unit": ()},
            triggers: [(on: BeingHit, when: "health < 5", effects: [Cancel()])],
        ),
        characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit")],
        actions: [Attack(who: "A", target: "B")],
    )"#;
    let log = crate::support::on(scenario, "run --explain").ok();
    let (first, second) = log.split_once("takes 1").unwrap().1.split_once("takes 2").unwrap();
    assert!(first.contains("when health[20] < 5: no") && second.contains("when health[19] < 5: no"), "{log}");
}

#[test]
fn the_defeated_of_a_team_that_has_lost_take_no_part_in_later_fights() {
    let text =
        std::fs::read_to_string(crate::support::repository("tests/cases/misreads/troll-rises-later.ron"))
            .unwrap();
    let played = super::harness::played;
    assert_eq!((&*played(&text).turns(), played(&text).of("revive").len()), ("Hero / Hero Rat", 0));
    // Saving and restoring after every step changes nothing.
    let engine = skirmish::Engine::new();
    let scenario = engine.parse(&text).unwrap();
    let mut battle = engine.start(skirmish::BattleSetup::new(&scenario)).unwrap();
    for _ in 0..20 {
        battle.step().unwrap();
        let saved = battle.save().unwrap().to_string().parse().unwrap();
        battle = engine.start(skirmish::BattleSetup::restore(&scenario, saved)).unwrap();
    }
    assert_eq!(battle.get::<skirmish::Health>("Rat").unwrap().current(), 20.0);
    assert_eq!(battle.get::<skirmish::Health>("Troll").unwrap().current(), 0.0);

    // The defeated of the winners, and of a fight that nobody wins, go on.
    let rules = r#"attack: [], triggers: [(on: TurnStart, while_defeated: true, when: "not alive", effects: [Say(text: "{name}")])]"#;
    let cast = [r#"A, team: "us""#, r#"B, team: "us""#, r#"X, team: "them""#, r#"Y, team: "them""#];
    for (win, dying) in [(r#"win: {"us": "true"}"#, "B"), (r#"until: "true""#, "B, Y")] {
        let actions = format!(
            r#"Damage(who: "B", amount: 100), Damage(who: "Y", amount: 100), Fight({win}), Fight(max_rounds: 1)"#
        );
        assert_eq!(play(rules, &cast, &actions).said(), dying);
    }
}
