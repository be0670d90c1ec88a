//! The queue, how fights and battles end, and summons.

use super::harness::{PAIR, TEAMS, play};

const CALLER: &str = r#"attack: [], classes: {"Wolf": (), "Caller": (attack: [Summon(class: "Wolf")])}"#;

#[test]
fn without_actions_the_queue_is_one_fight() {
    let events = crate::support::events(
        r#"(rules: (stats: {"max_health": 1}, attack: [Damage(amount: 1)], classes: {"Unit": ()}),
            characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit")])"#,
    );
    let expected =
        ["Round 1", "A attacks B", "B takes 1 damage (HP 0)", "B is defeated!", "A wins in round 1"];
    assert_eq!(crate::support::lines(&events), expected);
}

#[test]
fn a_count_numbers_its_characters_and_each_attacks_the_first_living_enemy() {
    let played = play("attack: [Damage(amount: 100)]", &["A", "Orc, count: 3"], "Fight()");
    assert_eq!([played.fields("attack", "who target"), played.outcome()], ["A Orc 1, Orc 2 A", "win Orc"]);
}

#[test]
fn a_queue_that_ends_with_several_teams_standing_is_undecided() {
    let played = play("", PAIR, r#"Attack(who: "A")"#);
    assert_eq!([played.outcome(), played.hits()], ["undecided -", ""]);
}

#[test]
fn a_fight_goes_on_until_at_most_one_of_three_teams_stands() {
    let played = play("attack: [Damage(amount: 100)]", &["A", "B", "C"], "Fight()");
    assert_eq!([played.turns(), played.outcome()], ["A C", "win C"]);
}

#[test]
fn until_stops_a_fight_between_turns_and_the_queue_goes_on() {
    let played = play("", PAIR, r#"Fight(name: "Opening", until: "B.health <= 80"), Fight(name: "Rest")"#);
    assert!(played.turns().starts_with("A B / A / A B"));
    assert_eq!(played.fields("fight_end", "fight outcome rounds"), "Opening undecided 2, Rest win 8");
}

#[test]
fn stop_unless_ends_the_queue_unless_that_team_won() {
    let goes_on =
        |fields: &str| !play("", PAIR, &format!(r#"Fight({fields}), Show(who: "A")"#)).of("show").is_empty();
    assert!(goes_on(r#"stop_unless: "A""#));
    assert!(!goes_on(r#"stop_unless: "B""#));
    assert!(!goes_on(r#"stop_unless: "A", max_rounds: 1"#));
}

#[test]
fn a_timeout_is_the_battles_outcome_only_if_no_later_fight_decides_it() {
    let played = play("", PAIR, "Fight(max_rounds: 1), Fight()");
    assert_eq!([played.fields("fight_end", "outcome"), played.outcome()], ["timeout, win", "win A"]);
}

#[test]
fn spawn_brings_in_the_next_encounter_and_its_numbers_go_on_counting() {
    let rats =
        r#"Spawn(characters: [(name: "Rat", class: "Unit", count: 2, stats: {"max_health": 10})]), Fight(),"#;
    let played =
        play("", &["A"], &(rats.repeat(2) + r#"Expect(that: "A.health == 80 and won(A) and rounds == 4")"#));
    assert_eq!(played.fields("defeat", "who"), "Rat 1, Rat 2, Rat 3, Rat 4");
}

#[test]
fn do_runs_its_effects_on_each_standing_member_of_a_team() {
    let played = play(
        "",
        TEAMS,
        r#"Damage(who: "Y", amount: 100), Do(who: "them", effects: [Say(text: "{name}>{target.name}")])"#,
    );
    assert_eq!(played.said(), "X>X, Z>Z");
}

#[test]
fn after_a_fight_pools_and_statuses_stay_and_round_and_cooldowns_reset() {
    let rules = r#"stats: {"max_mana": 10}, statuses: {"Wet": ()}, abilities: {"Splash": (cost: {"mana": 3}, cooldown: 9,
        effects: [Apply(status: "Wet", turns: 5), Say(text: "{round}")])}"#;
    let played = play(
        rules,
        &[r#"A, abilities: ["Splash"], tactics: [(use: "Splash")]"#, "B"],
        r#"Fight(max_rounds: 2), Expect(that: "A.mana == 7 and A.health == 80 and has(B, 'Wet') and round == 0"), Fight(max_rounds: 1)"#,
    );
    assert_eq!([played.deeds("A"), played.said()], ["Splash attack Splash", "1, 1"]);
}

#[test]
fn summons_join_their_owners_team_leave_after_the_fight_and_go_on_counting() {
    let cast = [r#"A, class: "Caller", team: "pack""#, "B"];
    let played = play(
        CALLER,
        &cast,
        r#"Fight(max_rounds: 2), Expect(that: "count(pack) == 1"), Fight(max_rounds: 1)"#,
    );
    assert_eq!(
        played.fields("enter", "who team source"),
        "A pack -, B B -, Wolf 1 pack A, Wolf 2 pack A, Wolf 3 pack A"
    );
    assert_eq!(
        [played.turns(), played.fields("leave", "who")],
        ["A B / A B Wolf 1 / A B", "Wolf 1, Wolf 2, Wolf 3"]
    );
}

#[test]
fn a_summons_number_follows_those_of_the_scenario() {
    let played = play(CALLER, &[r#"A, class: "Caller""#, "Wolf, count: 2"], "Fight(max_rounds: 1)");
    assert_eq!(played.fields("leave", "who"), "Wolf 3");
}

#[test]
fn a_summon_can_win_for_its_fallen_summoner_who_gets_the_reward() {
    let rules = r#"experience: (reward: 5), attack: [], classes: {"Chick": (attack: [Damage(amount: 100)]),
        "Egg": (triggers: [(on: Defeated, effects: [Summon(class: "Chick")])])}"#;
    let played = play(rules, &[r#"A, class: "Egg""#, "B"], r#"Damage(who: "A", amount: 100), Fight()"#);
    assert_eq!([played.fields("xp", "who amount"), played.outcome()], ["A 5", "win A"]);
}

#[test]
fn a_summon_is_too_late_for_the_moment_that_brought_it() {
    let rules = r#"attack: [], classes: {"Slime": (triggers: [(on: RoundStart, effects: [Summon(class: "Slime")])])}"#;
    let played = play(rules, &[r#"A, class: "Slime""#, "B"], "Fight(max_rounds: 3)");
    // One slime doubles three times.
    assert_eq!(played.of("leave").len(), 7);
}

#[test]
fn do_on_a_team_passes_over_those_whom_it_summons() {
    play("", TEAMS, r#"Do(who: "us", effects: [Summon(class: "Unit")]), Expect(that: "count(us) == 4")"#);
}

#[test]
fn the_status_of_a_summon_that_has_left_passes_to_its_summoner() {
    let rules = r#"attack: [], statuses: {"Bitten": (triggers: [(on: FightStart, effects: [Say(text: "{source.name}")])])},
        classes: {"Wolf": (attack: [Apply(status: "Bitten")]), "Caller": (attack: [Summon(class: "Wolf")])}"#;
    assert_eq!(
        play(rules, &[r#"A, class: "Caller""#, "B"], "Fight(max_rounds: 2), Fight(max_rounds: 1)").said(),
        "A"
    );
}

#[test]
fn defeated_can_act_lifts_defeat_in_the_queue_but_not_in_a_fight() {
    let actions = r#"Damage(who: "A", amount: 100), Attack(who: "A", target: "B"), Attack(who: "B", target: "A"), Fight(max_rounds: 1)"#;
    let played = play("defeated_can_act: true", &["A", "B", "C"], actions);
    assert_eq!([played.hits(), played.fields("defeat", "who")], ["A 100, B 10, A 0, C 10, B 10", "A"]);
}
