//! Turns of several actions, the terms of the basic attack, passing, and limited uses.

use skirmish::{Choice, Engine, Status};

use super::harness::{PAIR, TEAMS, assert_refused, fault, play, prompted, scenario};

const ENERGY: &str = r#"turn: ManyActions, pools: {"energy": (max: 3, reset: TurnStart)}, basic_attack: (cost: {"energy": 1})"#;
const TWO_ROUNDS: &str = "Fight(max_rounds: 2)";

#[test]
fn a_character_acts_until_it_can_pay_for_nothing_and_the_turn_counts_once() {
    let rules = format!(
        r#"{ENERGY}, abilities: {{"Slam": (cost: {{"energy": 2}}, cooldown: 1, effects: [Damage(amount: 25)])}},
        classes: {{"Unit": (abilities: ["Slam"], tactics: [(use: "Slam")])}}"#
    );
    let played = play(
        &rules,
        PAIR,
        r#"Fight(max_rounds: 2), Expect(that: "actions == 4 and B.health == 100 - 35 - 30")"#,
    );
    assert_eq!(played.deeds("A"), "Slam attack pass attack attack attack pass");
    assert!(!played.lines().contains(&"A passes"));
}

#[test]
fn a_turn_ends_with_a_pass_an_end_turn_a_stun_or_the_fight() {
    let deeds = |more: &str| play(&format!("{ENERGY}, {more}"), PAIR, "Fight(max_rounds: 1)").deeds("A");
    assert_eq!(deeds(r#"tactics: [(use: "pass", when: "energy == 1")]"#), "attack attack pass");
    assert_eq!(deeds("attack: [EndTurn(), Damage(amount: 1)]"), "attack");
    assert_eq!(
        deeds(r#"attack: [Apply(status: "Dazed", to: Owner)], statuses: {"Dazed": (skips_turn: true)}"#),
        "attack"
    );
    assert_eq!(deeds("attack: [Damage(amount: 50)]"), "attack attack");
    assert_eq!(deeds("triggers: [(on: TurnStart, effects: [EndTurn()])]"), "");
    let finished =
        play(&format!("{ENERGY}, attack: [EndTurn(), Damage(amount: 1)]"), PAIR, "Fight(max_rounds: 1)");
    assert_eq!(finished.hits(), "B 1, A 1");
}

#[test]
fn one_who_can_do_nothing_passes_and_a_class_lays_its_terms_over_the_rulesets() {
    let rules = r#"stats: {"max_mana": 1}, basic_attack: (cost: {"mana": 1}, targets: Highest(by: "target.max_health")),
        classes: {"Idle": (basic_attack: (requires: "false")), "Sweeper": (basic_attack: (targets: Enemies))}"#;
    let cast = [
        r#"A, team: "us""#,
        r#"B, team: "us", class: "Sweeper""#,
        r#"X, team: "them", class: "Idle""#,
        r#"Y, team: "them", class: "Idle", stats: {"max_health": 200}"#,
    ];
    let played = play(
        rules,
        &cast,
        &format!(r#"{TWO_ROUNDS}, Attack(who: "A", target: "X"), Attack(who: "X", target: "A")"#),
    );
    assert_eq!(played.hits(), "Y 10, X 10, Y 10");
    assert_eq!([played.deeds("A"), played.deeds("X")], ["attack pass cannot_pay", "pass pass not_allowed"]);
    assert!(
        played.lines().contains(&"X passes")
            && played.lines().contains(&"A does not have enough mana for attack")
    );
}

#[test]
fn the_rulesets_tactics_keep_to_the_targets_of_each_classs_attack() {
    let rules = r#"tactics: [(target: Lowest(by: "target.max_health"))],
        classes: {"Picky": (basic_attack: (targets: Select(when: "target.max_health > 50", pick: First)))}"#;
    let cast = [
        r#"A, team: "us""#,
        r#"B, team: "us", class: "Picky""#,
        r#"X, team: "them""#,
        r#"Y, team: "them", stats: {"max_health": 60}"#,
        r#"Z, team: "them", stats: {"max_health": 40}"#,
    ];
    assert!(play(rules, &cast, "Fight(max_rounds: 1)").hits().starts_with("Z 10, Y 10"));
}

#[test]
fn pools_go_back_to_their_start_before_that_moments_triggers() {
    let rules = r#"pools: {"t": (start: 1, reset: TurnStart), "r": (start: 1, reset: RoundStart), "f": (start: 1, reset: FightStart)},
        attack: [], classes: {"Unit": (), "Counter": (triggers: [
            (on: FightStart, effects: [Restore(pool: "f", amount: 10)]),
            (on: RoundStart, effects: [Restore(pool: "r", amount: 10)]),
            (on: TurnStart, effects: [Say(text: "{t} {r} {f}")]),
            (on: TurnEnd, of: Everyone, effects: [Restore(pool: "t", amount: 1, to: Owner), Restore(pool: "f", amount: 1, to: Owner)])])}"#;
    let played = play(
        rules,
        &[r#"A, class: "Counter", start: {"t": 5}"#, "B"],
        r#"Expect(that: "A.t == 5"), Fight(max_rounds: 2), Fight(max_rounds: 1)"#,
    );
    assert_eq!(played.said(), "1 11 11, 1 11 13, 1 11 11");
}

#[test]
fn uses_last_the_whole_battle_until_they_are_recharged() {
    let rules = r#"attack: [], abilities: {"Zap": (tags: ["spell"], uses: "level + 1", cooldown: 5)},
        classes: {"Unit": (abilities: ["Zap"], tactics: [(use: "Zap")])}"#;
    let played = play(
        rules,
        PAIR,
        r#"Fight(max_rounds: 2), Fight(max_rounds: 1), Expect(that: "uses(A, 'Zap') == 0"),
        Cast(who: "A", ability: "Zap"), Do(who: "A", effects: [Recharge(ability: "spell", uses: 1)]),
        Expect(that: "uses(A, 'spell') == 1 and uses(B, 'spell') == 0"), Cast(who: "A", ability: "Zap"),
        Do(who: "A", effects: [Recharge()]), Expect(that: "uses(A, 'Zap') == 2"), Cast(who: "A", ability: "Zap")"#,
    );
    assert_eq!(played.deeds("A"), "Zap attack Zap no_uses Zap Zap");
}

#[test]
fn declared_and_timeline_go_by_the_first_action() {
    let rules = |order| {
        format!(
            r#"{ENERGY}, turn_order: {order}, abilities: {{"Quick": (params: {{"haste": 1}}, cost: {{"energy": 2}})}},
            classes: {{"Unit": (), "Fast": (abilities: ["Quick"], tactics: [(use: "Quick")])}}, attack: []"#
        )
    };
    let cast = ["A", r#"B, class: "Fast""#];
    let declared = play(&rules(r#"Declared(by: "haste")"#), &cast, "Fight(max_rounds: 1)");
    assert_eq!((&*declared.turns(), &*declared.deeds("B")), ("B A", "Quick attack pass"));
    // B comes up at 9, 12, 15, 18 and 21, and A at 10 and 20.
    let timeline = rules(r#"Timeline(delay: "if(haste, 3, 10 - has(owner, 'Fast'))")"#);
    assert_eq!(play(&timeline, &cast, TWO_ROUNDS).turns(), "B A / B B B A");
}

#[test]
fn a_player_may_pass_at_any_time_and_is_never_asked_to() {
    let mut battle = prompted(ENERGY, PAIR, &["A"]);
    assert_eq!(battle.prompt().choices(), [Choice::attack("B"), Choice::pass()]);
    let mut rounds = Vec::new();
    for choice in
        [Choice::attack("B"), Choice::pass(), Choice::attack("B"), Choice::attack("B"), Choice::attack("B")]
    {
        battle.submit(&choice).unwrap();
        assert_eq!(battle.run().unwrap(), Status::Waiting);
        rounds.push(battle.take_events().iter().filter(|event| event.text.starts_with("Round")).count());
    }
    assert_eq!(rounds, [1, 1, 0, 0, 1]);
    assert_eq!(prompted("", TEAMS, &["A"]).prompt().choices().len(), 3);
}

#[test]
fn a_turn_without_end_is_warned_of_and_stopped() {
    let rules = "turn: ManyActions, attack: []";
    let loaded = Engine::new().parse(&scenario(rules, PAIR, "")).unwrap();
    assert!(loaded.warnings().iter().any(|warning| warning.to_string().contains("its basic attack is free")));
    assert!(fault(rules, PAIR, TWO_ROUNDS).contains("A went past the limit of 10,000 actions in one turn"));
    assert_refused(r#"abilities: {"X": (uses: "uses(owner, 'X')")}"#, "there is no `uses` in `uses`");
    assert_refused(r#"attack: [Recharge(ability: "Nothing")]"#, "unknown ability `Nothing`");
}

#[test]
fn a_rulesets_own_names_hide_the_new_ones() {
    let rules = r#"stats: {"rank": 7, "signalled": 2}, abilities: {"pass": (effects: [Damage(amount: "rank * signalled")])},
        classes: {"Unit": (abilities: ["pass"], tactics: [(use: "pass")])}"#;
    assert_eq!(play(rules, PAIR, "Fight(max_rounds: 1)").hits(), "B 14, A 14");
}
