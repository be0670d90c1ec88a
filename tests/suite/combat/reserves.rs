//! Reserves, switching, ranks, and other ways to win.

use skirmish::{BattleSetup, Choice, Engine, Status};

use super::harness::{PAIR, TEAMS, assert_refused, play, prompted};

/// `A`, with `B` and `C` in reserve, against `X`. The reserves are listed last.
const BENCH: &[&str] =
    &[r#"A, team: "us""#, "X", r#"B, team: "us", reserve: true"#, r#"C, team: "us", reserve: true"#];
const SWAP: &str = r#"abilities: {"Swap": (params: {"haste": 1}, targets: Select(side: Allies, state: Reserve, pick: First), effects: [Switch()])},
    classes: {"Unit": (abilities: ["Swap"])}"#;

#[test]
fn a_reserve_keeps_its_team_in_the_fight_and_takes_the_fallen_ones_place_next_round() {
    let played = play(
        r#"classes: {"Brute": (attack: [Damage(amount: 100)])}"#,
        &[BENCH[0], r#"X, class: "Brute""#, BENCH[2], BENCH[3]],
        "Fight()",
    );
    assert_eq!(played.turns(), "A X / B X / C X");
    assert_eq!((&*played.fields("switch", "who replaces"), &*played.outcome()), ("B A, C B", "win X"));
}

#[test]
fn a_newcomer_waits_for_the_next_round_in_every_order() {
    let orders = [
        "Listed",
        r#"Initiative(by: "speed")"#,
        r#"EachRound(by: "speed")"#,
        r#"Declared(by: "speed")"#,
        r#"Timeline(delay: "20 - speed")"#,
    ];
    for order in orders {
        let rules = format!(
            r#"stats: {{"speed": 1}}, turn_order: {order}, attack: [Damage(amount: "100 * (round == 1) * (speed > 1)")]"#
        );
        let played = play(&rules, &[r#"X, stats: {"speed": 2}"#, BENCH[0], BENCH[2]], "Fight(max_rounds: 2)");
        assert_eq!(played.turns(), "X / X B", "{order}");
    }
}

#[test]
fn only_its_own_state_finds_a_reserve_and_its_triggers_and_countdowns_pause() {
    let rules = r#"attack: [Damage(amount: 1, to: Select(state: Any)), Damage(amount: 2, to: Select(state: Reserve, pick: First))],
        statuses: {"Lit": (triggers: [(on: RoundStart, effects: [Say(text: "{name}")])])},
        classes: {"Unit": (statuses: [(status: "Lit", turns: 1)])}"#;
    let played = play(
        rules,
        BENCH,
        r#"Fight(max_rounds: 2), Attack(who: "B", target: "X"),
        Expect(that: "A.health == 98 and B.health == 96 and C.health == 100 and has(B, 'Lit') and not has(A, 'Lit')"),
        Expect(that: "B.alive and count('us') == 3 and B.rank == 0"),
        Do(who: "us", effects: [Heal(amount: 9)]), Expect(that: "sum('us', target.health) == 300")"#,
    );
    assert_eq!((&*played.said(), &*played.deeds("B")), ("A, X", "in_reserve"));
}

#[test]
fn a_switch_fires_leaving_and_entered_and_takes_the_declared_attack() {
    let rules = format!(
        r#"{SWAP}, turn_order: Declared(by: "haste"), tactics: [(use: "Swap", when: "round == 1")], triggers: [
            (on: Leaving, effects: [Say(text: "{{name}} for {{target.name}}")]), (on: Entered, effects: [Say(text: "{{name}} after {{target.name}}")])]"#
    );
    let played = play(&rules, BENCH, "Fight(max_rounds: 1)");
    assert_eq!((&*played.said(), &*played.hits()), ("A for B, B after A", "B 10"));
}

#[test]
fn spawns_and_summons_enter_and_the_opening_characters_do_not() {
    let rules = r#"triggers: [(on: Entered, effects: [Say(text: "{name} {count(everyone)}")])]"#;
    let played = play(
        rules,
        PAIR,
        r#"Spawn(characters: [(name: "S", class: "Unit", count: 2), (name: "R", class: "Unit", team: "A", reserve: true)]),
        Do(who: "A", effects: [Summon(class: "Unit", name: "Pet")])"#,
    );
    assert_eq!(played.said(), "S 1 4, S 2 4, Pet 1 5");
}

#[test]
fn a_player_chooses_the_replacement_and_can_save_before_and_after() {
    let rules = r#"attack: [Damage(amount: "100 * (target.level == 1)")]"#;
    let (engine, cast) = (Engine::new(), [r#"X, level: 2"#, BENCH[0], BENCH[2], BENCH[3]]);
    let reloaded = |battle: skirmish::Battle| {
        let saved = battle.save().unwrap().to_string().parse().unwrap();
        engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap()
    };
    let mut battle = reloaded(prompted(rules, &cast, &["A", "B", "C"]));
    assert_eq!((battle.status().unwrap(), battle.prompt().who()), (Status::Waiting, Some("A")));
    assert_eq!(battle.prompt().choices(), [Choice::replace("B"), Choice::replace("C")]);
    battle.submit(&Choice::replace("C")).unwrap();
    let mut battle = reloaded(battle);
    // With one reserve left there is nothing to ask.
    assert!(matches!(battle.run().unwrap(), Status::Over(_)));
    let texts: Vec<_> = battle
        .take_events()
        .into_iter()
        .map(|event| event.text)
        .filter(|text| text.contains("comes in"))
        .collect();
    assert_eq!(texts, ["C comes in for A", "B comes in for C"]);
}

#[test]
fn the_team_with_reserves_wins_when_the_last_two_fall_together() {
    let played = play("attack: [Damage(amount: 100, to: Everyone)]", BENCH, "Fight()");
    assert_eq!(played.outcome(), "win us");
    let nobody_stands = play("", &[BENCH[2], "X"], "Fight(max_rounds: 1)");
    assert_eq!((&*nobody_stands.fields("switch", "who replaces"), &*nobody_stands.turns()), ("B -", "B X"));
}

#[test]
fn one_who_is_revived_after_being_replaced_is_a_reserve() {
    play(
        "attack: []",
        BENCH,
        r#"Damage(who: "A", amount: 100), Fight(max_rounds: 1), Do(who: "A", effects: [Heal(amount: 5)]),
        Expect(that: "A.alive and A.rank == 0 and B.rank == 1")"#,
    );
}

#[test]
fn a_shift_changes_ranks_and_who_is_first_but_not_the_turn_order() {
    let rules = r#"classes: {"Shover": (attack: [Shift(by: 5), Damage(amount: 1, to: Enemy)])}"#;
    let cast = [&[r#"A, team: "us", class: "Shover""#], &TEAMS[2..]].concat();
    let played = play(
        rules,
        &cast,
        r#"Expect(that: "X.rank == 1 and Z.rank == 3 and A.rank == 1"), Fight(max_rounds: 2),
        Expect(that: "Z.rank == 1 and X.rank == 2 and Y.rank == 3"), Damage(who: "X", amount: 100),
        Do(who: "Y", effects: [Shift(by: -1)]), Expect(that: "Y.rank == 1 and Z.rank == 2 and X.rank == 0")"#,
    );
    assert_eq!(
        (&*played.turns(), &*played.fields("shift", "who rank")),
        ("A X Y Z / A X Y Z", "X 3, Y 3, Y 1")
    );
    assert!(played.hits().starts_with("Y 1, A 10, A 10, A 10, Z 1"));
}

#[test]
fn summons_that_have_been_shifted_leave_the_others_in_their_order() {
    let rules = r#"attack: [], triggers: [(on: Entered, effects: [Shift(by: -9, to: Owner)])]"#;
    play(
        rules,
        TEAMS,
        r#"Do(who: "X", effects: [Shift(by: 1), Summon(class: "Unit"), Summon(class: "Unit")]), Expect(that: "X.rank == 4"),
        Fight(max_rounds: 1), Expect(that: "Y.rank == 1 and X.rank == 2 and Z.rank == 3")"#,
    );
}

#[test]
fn a_team_wins_by_its_formula_unless_it_has_already_lost() {
    let hold_out = |rounds| format!(r#"Fight(win: {{"B": "round > {rounds}"}})"#);
    let played = play("", PAIR, &format!(r#"{}, Expect(that: "won('B') and B.health == 50")"#, hold_out(5)));
    assert_eq!((&*played.outcome(), &*played.fields("fight_end", "rounds")), ("win B", "6"));
    assert_eq!(play("", PAIR, &hold_out(10)).outcome(), "win A");
    assert_eq!(play("", PAIR, &format!("{}, Fight(max_rounds: 1)", hold_out(1))).outcome(), "timeout -");
}

#[test]
fn a_character_starts_with_the_pools_and_experience_that_it_is_given() {
    play(
        "experience: (needed: 10)",
        &[r#"A, start: {"health": "max_health / 4"}, xp: 7"#, "B"],
        r#"Expect(that: "A.health == 25 and A.xp == 7"), GainXp(who: "A", amount: 4), Expect(that: "A.level == 2 and A.xp == 1")"#,
    );
}

#[test]
fn a_switch_that_can_find_no_reserve_is_refused() {
    assert_refused("attack: [Switch(to: Ally)]", "never finds a reserve");
    assert_refused("attack: [Shift(by: 0.5)]", "give a whole number");
}

#[test]
fn a_switch_says_who_chose_it_and_why() {
    let rules = r#"turn_order: Declared(by: "max_health"), attack: [Damage(amount: 100)],
        abilities: {"Swap": (uses: 1, targets: Select(side: Allies, state: Reserve), effects: [Switch()])}"#;
    let cast = [
        r#"A, team: "us", stats: {"max_health": 101}, abilities: ["Swap"], tactics: [(use: "Swap")]"#,
        r#"B, team: "us", reserve: true"#,
        r#"C, team: "us", reserve: true"#,
        "X, tactics: [()]",
    ];
    let scenario = super::harness::scenario(rules, &cast, "Fight(max_rounds: 2)");
    let explanations = |flags: &str, kind: &str| {
        let log = crate::support::on(&scenario, &format!("run --explain --format json{flags}")).ok();
        let events = log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        Vec::from_iter(events.filter(|it| it["event"] == kind).map(|it| it["explanation"].to_string()))
    };
    let declared = r#"["A declared this as the round began:","  chose Swap (characters.A.tactics.0)"]"#;
    assert_eq!(explanations("", "cast"), [declared]);
    assert!(
        explanations("", "attack")[0]
            .starts_with(r#"["X declared this as the round began:","  chose attack"#)
    );
    assert_eq!(
        explanations("", "switch")[1],
        r#"["B has fallen, and by its tactics us sends in its first reserve"]"#
    );
    let searched = explanations(" --play X=search:5", "attack");
    assert!(
        searched[0].starts_with(r#"["X declared this as the round began:","  X plays search:5:"#),
        "{searched:?}"
    );
}
