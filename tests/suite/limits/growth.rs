//! Large files of each shape. At these sizes, work that grew with the square would pass the cap.

use super::*;

#[test]
fn many_characters_may_each_have_a_formula() {
    let cast = list(20_000, |index| {
        format!(r#"(name: "C{index}", class: "Unit", stats: {{"max_health": "level + {index}"}})"#)
    });
    let actions = format!(r#"Spawn(characters: [{cast}]), Expect(that: "C19999.health == 20000")"#);
    run(&duel("", &actions)).ok();
}

#[test]
fn many_expects_may_fail_on_one_long_line() {
    let ran = run(&duel("", &list(30_000, |_| r#"Expect(that: "A.health < 0")"#.into())));
    assert_eq!((ran.code, ran.out.matches("FAILED").count()), (Some(1), 30_000));
}

#[test]
fn many_unknown_names_among_many_known_ones_are_refused() {
    let actions = list(10_000, |index| format!(r#"Show(who: "Nobody {index}")"#));
    let crowd = r#"Spawn(characters: [(name: "Somebody", class: "Unit", count: 100000)])"#;
    check(&duel("", &format!("{crowd}, {actions}"))).refused(&["unknown character `Nobody 0`"]);
}

#[test]
fn a_fight_may_summon_one_in_each_of_many_rounds() {
    let rules = r#"attack: [Damage(amount: 100)], classes: {
        "Caller": (stats: {"max_health": 1e9}, triggers: [(on: TurnStart, effects: [Summon(class: "Unit")])]),
        "Hunter": (stats: {"max_health": 1e9}, tactics: [(target: Lowest(by: "target.health"))]),
    }"#;
    let flags = "sim - -n 1 --format json --set characters.A.class=Caller --set characters.B.class=Hunter";
    let report = capped(&Vec::from_iter(flags.split(' ')), &duel(rules, "Fight(max_rounds: 50000)")).json();
    assert_eq!(report["rounds"]["mean"], 50_000.0);
}

#[test]
fn many_waves_may_each_be_spawned_and_fought() {
    let wave =
        |index| format!(r#"Spawn(characters: [(name: "W{index}", class: "Unit", team: "B")]), Fight()"#);
    let actions = list(20_000, wave) + r#", Expect(that: "won(A) and rounds == 20001")"#;
    run(&duel(
        r#"attack: [Damage(amount: "100 * (level > 1)")]"#,
        &format!(r#"LevelUp(who: "A"), {actions}"#),
    ))
    .ok();
}

#[test]
fn many_waves_may_be_sampled_with_their_cooldowns() {
    let wave =
        |index| format!(r#"Spawn(characters: [(name: "W{index}", class: "Unit", team: "B")]), Fight()"#);
    let rules =
        r#"abilities: {"Smite": (cooldown: 5, effects: [Damage(amount: 100)])}, tactics: [(use: "Smite")]"#;
    let actions = format!(r#"Learn(who: "A", ability: "Smite"), Fight(), {}"#, list(20_000, wave));
    let report = capped(&["sim", "-", "-n", "40", "--format", "json"], &duel(rules, &actions)).json();
    // Each fight ends the cooldown, so each is won by one Smite in its first round.
    assert_eq!((&report["teams"]["A"]["wins"], &report["rounds"]["mean"]), (&40.into(), &20_001.0.into()));
}

#[test]
fn a_text_may_be_all_escapes() {
    let text = format!(r#"Do(who: "A", effects: [Say(text: "{}")])"#, r"\\".repeat(300_000));
    assert_eq!(run(&duel("", &text)).ok(), r"\".repeat(300_000) + "\n");
}

#[test]
fn an_enormous_name_gives_a_short_error() {
    let ran = check(&duel("", &format!(r#"Show(who: "{}")"#, "x".repeat(1 << 20))));
    ran.refused(&["unknown character `xxx"]);
    assert!(ran.err.len() < 3000);
}
