//! Choosing characters: for effects, for abilities and for formulas.

use std::collections::BTreeSet;

use super::harness::{TEAMS, assert_refused, play, play_many};

/// A, B, X, Y and Z have 100, 60, 0, 30 and 80 health.
const WOUNDS: &str = r#"Damage(who: "B", amount: 40), Damage(who: "X", amount: 100),
    Damage(who: "Y", amount: 70), Damage(who: "Z", amount: 20)"#;

fn naming(who: &str, selector: &str) -> String {
    format!(
        r#"{WOUNDS}, Do(who: "{who}", effects: [ForEach(of: {selector}, effects: [Say(text: "{{target.name}}")])])"#
    )
}

/// Whom a selector gives `who`, after the wounds.
fn picked(who: &str, selector: &str) -> String {
    play("", TEAMS, &naming(who, selector)).said()
}

#[test]
fn the_shorthands_choose_among_the_living() {
    let cases = [
        ("Enemy", "Y"),
        ("First", "Y"),
        ("Enemies", "Y, Z"),
        ("Owner", "A"),
        (r#"Lowest(by: "target.health")"#, "Y"),
        (r#"Highest(by: "target.health")"#, "Z"),
    ];
    for (selector, expected) in cases {
        assert_eq!(picked("A", selector), expected, "{selector}");
    }
}

#[test]
fn ally_includes_the_owner() {
    assert_eq!([picked("B", "Ally"), picked("B", "Allies")], ["B", "A, B"]);
}

#[test]
fn everyone_takes_the_owner_last() {
    assert_eq!(picked("B", "Everyone"), "A, Y, Z, B");
}

#[test]
fn select_combines_side_state_condition_pick_and_count() {
    let cases = [
        ("state: Defeated", "X"),
        ("state: Any", "X, Y, Z"),
        ("state: Any, count: 2", "X, Y"),
        ("count: 9", "Y, Z"),
        ("count: 0", ""),
        (r#"side: Everyone, when: "target.health < 70""#, "B, Y"),
        (r#"side: Allies, when: "not is(target, owner)", pick: First"#, "B"),
        (r#"side: Everyone, pick: Lowest(by: "target.health"), count: 3"#, "Y, B, Z"),
        (r#"side: Everyone, when: "target.health < 90", pick: Highest(by: "target.health")"#, "Z"),
    ];
    for (fields, expected) in cases {
        assert_eq!(picked("A", &format!("Select({fields})")), expected, "{fields}");
    }
}

#[test]
fn among_equals_the_first_listed_is_picked() {
    assert_eq!(
        [picked("A", r#"Lowest(by: "target.level")"#), picked("A", r#"Highest(by: "target.level")"#)],
        ["Y", "Y"]
    );
}

#[test]
fn a_random_pick_reaches_every_candidate_and_none_twice() {
    let results = |selector| {
        let battles = play_many(60, "", TEAMS, &naming("A", selector));
        Vec::from_iter(battles.iter().map(|played| played.said()).collect::<BTreeSet<_>>())
    };
    assert_eq!(results("Random"), ["Y", "Z"]);
    assert_eq!(results("Select(side: Everyone, pick: Random)"), ["A", "B", "Y", "Z"]);
    assert_eq!(results("Select(pick: Random, count: 2)"), ["Y, Z", "Z, Y"]);
}

#[test]
fn a_second_attack_can_find_a_new_target() {
    let rules = "attack: [Repeat(times: 4, effects: [Damage(amount: 100, to: Enemy)])]";
    assert_eq!(play(rules, TEAMS, r#"Attack(who: "A", target: "X")"#).hits(), "X 100, Y 100, Z 100");
}

#[test]
fn a_loop_passes_over_whoever_has_fallen_since_it_began() {
    let rules = r#"attack: [ForEach(of: Enemies, effects: [Say(text: "{target.name}"),
        Damage(amount: 100, to: Select(when: "target.health < 50"))])]"#;
    assert_eq!(
        play(rules, TEAMS, r#"Damage(who: "Y", amount: 70), Attack(who: "A", target: "X")"#).said(),
        "X, Z"
    );
}

#[test]
fn count_and_sum_go_through_a_group_with_each_as_target() {
    let say = "{count(enemies)} {count(allies)} {count(everyone)} {count(defeated_enemies)} {count(defeated_allies)} \
               {count(everyone, target.health < 70)} {sum(allies, target.health)} {count(everyone, allied(target, owner))}";
    let played = play(
        "",
        TEAMS,
        &format!(
            r#"{WOUNDS}, Do(who: "A", effects: [Say(text: "{say}")]), Expect(that: "sum(them, target.health) == 110")"#
        ),
    );
    assert_eq!(played.said(), "2 2 4 1 0 2 160 2");
}

#[test]
fn has_finds_the_names_and_tags_of_a_class_and_of_what_it_bears() {
    let rules = r#"classes: {"Lich": (tags: ["undead"], abilities: ["Drain"], items: ["Skull"], statuses: ["Cursed"])},
        abilities: {"Drain": (tags: ["spell"])}, items: {"Skull": (tags: ["relic"])}, statuses: {"Cursed": (tags: ["hex"])}"#;
    let words = ["Lich", "undead", "boss", "Drain", "spell", "Skull", "relic", "Cursed", "hex"];
    let checks = words.map(|word| format!(r#"Expect(that: "has(A, '{word}') and not has(B, '{word}')"),"#));
    play(rules, &[r#"A, class: "Lich", tags: ["boss"]"#, "B"], &checks.concat());
}

#[test]
fn a_ranking_that_reads_only_the_owner_is_a_load_error() {
    assert_refused(r#"attack: [Damage(amount: 1, to: Lowest(by: "health"))]"#, "target.health");
}
