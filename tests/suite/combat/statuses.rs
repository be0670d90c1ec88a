//! Durations, stacks, sources and modifiers.

use super::harness::{PAIR, TEAMS, assert_refused, play};

const POISON: &str = r#"statuses: {"Poison": (max_stacks: 3, tags: ["ailment"],
    triggers: [(on: TurnStart, effects: [Damage(amount: "5 * stacks", to: Owner)])])}"#;

fn on_b(effects: &str) -> String {
    format!(r#"Do(who: "A", effects: [ForEach(of: Enemy, effects: [{effects}])])"#)
}

#[test]
fn a_status_lasts_through_that_many_of_its_bearers_turns() {
    let played = play(
        &format!("attack: [], {POISON}"),
        PAIR,
        &(on_b(r#"Apply(status: "Poison", turns: 2)"#) + ", Fight(max_rounds: 5)"),
    );
    assert_eq!([played.hits(), played.fields("expire", "who status")], ["B 5, B 5", "B Poison"]);
}

#[test]
fn the_turn_in_which_a_status_is_applied_does_not_count() {
    let rules = r#"stats: {"power": 1}, statuses: {"Fury": (modifiers: [(stat: "power", add: 4)])},
        attack: [Damage(amount: "power"), If(when: "round == 1", then: [Apply(status: "Fury", turns: 1, to: Owner)])]"#;
    assert_eq!(play(rules, PAIR, "Fight(max_rounds: 3)").hits(), "B 1, A 1, B 5, A 5, B 1, A 1");
}

#[test]
fn skipped_turns_count_against_a_duration() {
    let rules = r#"statuses: {"Asleep": (skips_turn: true), "Blessed": ()}"#;
    let cast = ["A", r#"B, statuses: [(status: "Asleep", turns: 2), (status: "Blessed", turns: 2)]"#];
    let played = play(
        rules,
        &cast,
        r#"Fight(max_rounds: 2), Expect(that: "not has(B, 'Blessed')"), Fight(max_rounds: 1)"#,
    );
    assert_eq!(played.deeds("B"), "skip skip attack");
}

#[test]
fn without_turns_a_status_lasts_until_it_is_removed() {
    let actions = on_b(r#"Apply(status: "Poison")"#)
        + r#", Fight(max_rounds: 7),
        Do(who: "B", effects: [Remove(status: "Poison")]), Fight(max_rounds: 7), Expect(that: "B.health == 100 - 7 * 5")"#;
    play(&format!("attack: [], {POISON}"), PAIR, &actions);
}

#[test]
fn a_queued_action_is_no_turn_and_does_not_count_against_a_duration() {
    let cast = [r#"A, statuses: [(status: "Poison", turns: 1)]"#, "B"];
    let played = play(POISON, &cast, r#"Attack(who: "A", target: "B"), Expect(that: "has(A, 'Poison')")"#);
    assert_eq!(played.hits(), "B 10");
}

#[test]
fn applying_again_adds_a_stack_up_to_the_most_and_renews_the_duration() {
    let apply = on_b(r#"Apply(status: "Poison", turns: 2)"#);
    let actions = format!("{apply}, Fight(max_rounds: 1), {apply}, {apply}, {apply}, Fight(max_rounds: 5)");
    let played = play(&format!("attack: [], {POISON}"), PAIR, &actions);
    assert_eq!([played.fields("apply", "stacks"), played.hits()], ["1, 2, 3, 3", "B 5, B 15, B 15"]);
}

#[test]
fn a_status_has_one_stack_unless_it_allows_more() {
    let played = play(
        r#"statuses: {"Wet": ()}"#,
        PAIR,
        &on_b(r#"Apply(status: "Wet"), Apply(status: "Wet", stacks: 4)"#),
    );
    assert_eq!(played.fields("apply", "stacks"), "1, 1");
}

#[test]
fn remove_takes_some_stacks_or_all_by_name_or_tag() {
    let effects = r#"Apply(status: "Poison", stacks: 3), Remove(status: "Poison", stacks: 1),
        Say(text: "{stacks(target, 'Poison')}"), Remove(status: "ailment"), Say(text: "{stacks(target, 'Poison')}")"#;
    assert_eq!(play(POISON, PAIR, &on_b(effects)).said(), "2, 0");
}

#[test]
fn modifiers_scale_by_stack() {
    let rules = r#"stats: {"a": 10, "b": 10, "c": 10}, statuses: {"Up": (max_stacks: 5,
        modifiers: [(stat: "a", add: 2), (stat: "b", percent: 10), (stat: "c", multiply: 2)])}"#;
    play(
        rules,
        &[r#"A, statuses: [(status: "Up", stacks: 3)]"#],
        r#"Expect(that: "A.a == 16 and A.b == 13 and A.c == 80")"#,
    );
}

#[test]
fn modifiers_add_then_take_percentages_together_then_multiply_and_derived_stats_read_the_result() {
    let rules = r#"stats: {"strength": 10, "damage": "strength + 1"},
        items: {"Belt": (modifiers: [(stat: "strength", multiply: 3), (stat: "strength", percent: 30, add: 4)])},
        statuses: {"Rage": (modifiers: [(stat: "strength", percent: 20, multiply: 2), (stat: "strength", add: 6)])}"#;
    play(
        rules,
        PAIR,
        r#"Do(who: "A", effects: [Give(item: "Belt"), Apply(status: "Rage")]),
           Expect(that: "A.strength == (10 + 4 + 6) * 1.5 * 3 * 2 and A.damage == 181"),
           Do(who: "A", effects: [Remove(status: "Rage")]), Expect(that: "A.damage == 14 * 1.3 * 3 + 1")"#,
    );
}

#[test]
fn a_stat_that_reads_health_follows_it() {
    let rules = r#"stats: {"fury": "max_health - health", "power": "fury / 2"}, attack: [Damage(amount: "10 + power")]"#;
    assert_eq!(play(rules, PAIR, "Fight(max_rounds: 2)").hits(), "B 10, A 15, B 17.5, A 23.75");
}

#[test]
fn dice_in_a_stat_or_a_modifier_are_a_load_error() {
    assert_refused(r#"stats: {"max_health": "3d6"}"#, "dice and chance cannot be used in a stat");
    assert_refused(
        r#"statuses: {"Up": (modifiers: [(stat: "max_health", add: "1d4")])}"#,
        "cannot be used in a modifier",
    );
}

#[test]
fn a_larger_maximum_does_not_raise_its_pool_unless_that_keeps_its_ratio() {
    let rules = r#"stats: {"max_mana": 20}, pools: {"mana": (keep_ratio: true)},
        statuses: {"Giant": (modifiers: [(stat: "max_health", add: 50), (stat: "max_mana", multiply: 2)])}"#;
    let actions = r#"Do(who: "A", effects: [Spend(pool: "mana", amount: 5), Apply(status: "Giant")]),
        Expect(that: "A.health == 100 and A.max_health == 150 and A.mana == 30")"#;
    play(rules, PAIR, actions);
}

#[test]
fn a_maximum_health_of_0_defeats() {
    let rules = r#"statuses: {"Withered": (modifiers: [(stat: "max_health", add: -200)])}"#;
    assert_eq!(play(rules, PAIR, &on_b(r#"Apply(status: "Withered")"#)).outcome(), "win A");
}

#[test]
fn a_poisoner_who_has_fallen_is_still_the_source_and_gets_the_credit() {
    let rules = r#"attack: [], experience: (reward: 9), stats: {"venom": 1},
        statuses: {"Poison": (triggers: [(on: TurnStart, effects: [Damage(amount: "source.venom", to: Owner)])])}"#;
    let mut cast = TEAMS.to_vec();
    cast[0] = r#"A, team: "us", stats: {"venom": 50}"#;
    let played = play(
        rules,
        &cast,
        &(on_b(r#"Apply(status: "Poison")"#) + r#", Damage(who: "A", amount: 100), Fight(max_rounds: 2)"#),
    );
    assert_eq!(
        [played.fields("defeat", "who source"), played.fields("xp", "who amount")],
        ["A -, X A", "A 9"]
    );
}

#[test]
fn a_status_keeps_the_params_that_it_was_applied_with() {
    let rules = r#"stats: {"armor": 0}, statuses: {"Ward": (params: {"size": 1}, modifiers: [(stat: "armor", add: "size")])}"#;
    let actions = r#"Do(who: "A", effects: [Apply(status: "Ward", with: {"size": "health / 4"}), Damage(amount: 60)]),
        Do(who: "B", effects: [Apply(status: "Ward")]), Expect(that: "A.armor == 25 and B.armor == 1")"#;
    play(rules, PAIR, actions);
}

#[test]
fn a_status_hears_of_its_own_coming_and_running_out_but_not_of_its_removal() {
    let rules = r#"statuses: {"Other": (), "Bomb": (triggers: [
        (on: Applied, effects: [Say(text: "lit by {source.name}")]), (on: Expired, effects: [Say(text: "boom in round {round}")])])}"#;
    let effects = r#"Apply(status: "Bomb", turns: 1), Remove(status: "Bomb"), Apply(status: "Bomb", turns: 2), Apply(status: "Other", turns: 1)"#;
    assert_eq!(
        play(rules, PAIR, &(on_b(effects) + ", Fight(max_rounds: 3)")).said(),
        "lit by A, lit by A, boom in round 2"
    );
}

#[test]
fn a_status_that_is_per_source_is_kept_for_each_applier() {
    let rules = r#"statuses: {"Bleeding": (per_source: true, max_stacks: 2, tags: ["wound"],
        triggers: [(on: Applied, effects: [Say(text: "{source.name} {stacks}")]), (on: TurnStart, effects: [Damage(amount: "stacks")])])}"#;
    let cut = |who, turns| {
        format!(r#"Do(who: "{who}", effects: [Apply(status: "Bleeding", turns: {turns}, to: Enemy)]),"#)
    };
    let actions = [cut("A", 1), cut("A", 1), cut("A", 1), cut("B", 3)].concat()
        + r#"Expect(that: "stacks(X, 'wound') == 2 + 1 and turns(X, 'wound') == 3 and turns(Y, 'wound') == 0"),
        Fight(max_rounds: 1), Expect(that: "stacks(X, 'Bleeding') == 1 and turns(X, 'Bleeding') == 2"),"#
        + &cut("A", 1)
        + r#"Do(who: "X", effects: [Remove(status: "Bleeding")]), Expect(that: "not has(X, 'Bleeding')")"#;
    let played = play(
        &format!("attack: [], {rules}"),
        &[r#"A, team: "us""#, r#"B, team: "us""#, r#"X, team: "them""#, r#"Y, team: "them""#],
        &actions,
    );
    assert_eq!(played.said(), "A 1, A 2, A 2, B 1, A 1");
    assert_eq!(played.fields("damage", "source dealt"), "A 2, B 1");
}

#[test]
fn a_status_ends_with_another_that_its_source_loses_renews_or_falls_with() {
    let rules =
        r#"attack: [], statuses: {"Focus": (), "Held": (ends_with: "Focus"), "Numb": (ends_with: "Held")}"#;
    let hold = r#"Do(who: "A", effects: [Apply(status: "Focus", turns: 1), Apply(status: "Held", to: Enemy)]),
        Do(who: "B", effects: [Apply(status: "Numb", to: Enemy)]), Expect(that: "has(B, 'Held') and has(A, 'Numb')"),"#;
    for ending in [
        r#"Do(who: "A", effects: [Remove(status: "Focus")])"#,
        r#"Do(who: "A", effects: [Apply(status: "Focus")])"#,
        r#"Damage(who: "A", amount: 100)"#,
        "Fight(max_rounds: 1)",
    ] {
        play(
            rules,
            &["A", "B"],
            &format!(r#"{hold} {ending}, Expect(that: "not has(B, 'Held') and not has(A, 'Numb')")"#),
        );
    }
    let of_another = r#"Do(who: "B", effects: [Apply(status: "Focus"), Remove(status: "Focus")]), Expect(that: "has(B, 'Held')")"#;
    play(rules, &["A", "B"], &format!("{hold} {of_another}"));
    super::harness::assert_refused(r#"statuses: {"Focus": (ends_with: "Focus")}"#, "cannot end with itself");
}
