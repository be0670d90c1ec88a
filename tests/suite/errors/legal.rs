//! Files that are odd but legal. Each ends in an `Expect`, so it must also mean what it says.

use super::*;

/// Each case is what a ruleset adds to [`RULES`], and the actions to run under it.
#[track_caller]
fn assert_runs(cases: &[(&str, &str)]) {
    let folder = folder();
    let try_case = |(rules, actions): &(&str, &str)| {
        let text = scenario(&format!("actions: [{actions}]")).replace("\"rules.ron\"", &ruleset(rules));
        let ran = folder.write("odd.ron", &text).skirmish(&["run", "odd.ron"]);
        (ran.code != Some(0)).then(|| format!("{text}{}{}", ran.out, ran.err))
    };
    let faults: Vec<String> = cases.iter().filter_map(try_case).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Ann's attack, which must take 7 health.
const HITS_FOR_7: &str = r#"Attack(who: "Ann", target: "Orc 1"), Expect(that: "'Orc 1'.health == 93")"#;

#[test]
fn odd_rules_are_accepted() {
    let rules = [
        // A stat that only one class has, read by its own attack or by an ability that only it has.
        r#"classes: {"Warrior": (stats: {"rage": 7}, attack: [Damage(amount: "rage")])}"#,
        r#"classes: {"Warrior": (stats: {"rage": 7}, attack: [Perform(ability: "Fireball")])},
           abilities: {"Fireball": (effects: [Damage(amount: "rage")])}"#,
        r#"classes: {"Warrior": (stats: {"strength": 7, "tier2": 1})}, stats: {"tier1": 1}"#,
        r#"classes: {"Mage": (tags: ["tier1"])}, attack: [Damage(amount: "7 + has(target, 'tier2')")]"#,
        r#"stats: (), growth: {}, classes: {"Warrior": (stats: ())}, attack: [Damage(amount: "strength - 3")]"#,
        r#"stats: {"strength": 7}, turn_order: Listed(), mitigation: None"#,
        r#"classes: {"Warrior": Class(attack: [Perform(ability: "Fireball", with: {"power": 7})])}"#,
        r#"stats: {"raw power": 7}, attack: [Damage(amount: "'raw power'")]"#,
        r#"stats: {"d6": 3, "round": 2, "level": 1, "name": 1}, attack: [Damage(amount: "d6 + round + level + name")]"#,
        r#"constants: {"a": "b + 1", "b": 6, "none": 0}, attack: [Damage(amount: "if(none == 0, a, 1 / none)")]"#,
        r#"attack: [Let(name: "strength", value: "strength - 3"), Damage(amount: "strength")]"#,
        r#"attack: [If(when: true, then: [Damage(amount: 7)]), If(when: false)]"#,
    ];
    assert_runs(&rules.map(|rules| (rules, HITS_FOR_7)));
}

#[test]
fn odd_scenarios_are_accepted() {
    let named = |name: &str| {
        format!(
            r#"Spawn(characters: [(name: "{name}", class: "Mage", stats: ())]),
               Attack(who: "Ann", target: "{name}"), Expect(that: "'{name}'.health == 90 and Ann.health == 100")"#
        )
    };
    assert_runs(&[
        ("", r#"Fight, Expect(that: "won(Orc)")"#),
        ("", &named("target")),
        ("", &named("owner")),
        ("", &named("and")),
        ("", &named("Mage")),
        ("", &named("Dr. {name} // 2d6")),
        // Two characters may derive the same two stats in opposite directions.
        (
            r#"stats: {"a": 1, "b": 2}"#,
            r#"Spawn(characters: [(name: "X", class: "Mage", stats: {"a": "b"}), (name: "Y", class: "Mage", stats: {"b": "a"})]),
               Expect(that: "X.a == 2 and Y.b == 1")"#,
        ),
    ]);
}

#[test]
fn a_scenario_that_only_expects_matchups_needs_no_characters() {
    let text = r#"(rules: "rules.ron", expect: [Matchups(min: 0.4)])"#;
    folder().write("odd.ron", text).skirmish(&["check", "odd.ron"]).ok();
}

#[test]
fn a_record_merges_whether_or_not_it_is_named() {
    let rules = r#"classes: {"Warrior": Class(tags: ["brave"])}"#;
    assert_runs(&[(
        rules,
        r#"Cast(who: "Ann", ability: "Fireball", target: "Orc 1"), Expect(that: "'Orc 1'.health == 97")"#,
    )]);
}

#[test]
fn a_constant_does_not_change_what_a_default_message_says() {
    let text = scenario(r#"actions: [LevelUp(who: "Ann")]"#)
        .replace("\"rules.ron\"", &ruleset(r#"constants: {"level": 9}"#));
    assert_eq!(folder().write("odd.ron", text).skirmish(&["run", "odd.ron"]).ok(), "Ann reaches level 2!\n");
}

#[test]
fn a_setting_reaches_into_a_map_that_is_written_as_empty_parentheses() {
    let folder = folder();
    folder
        .write("odd.ron", scenario(&format!("actions: [{HITS_FOR_7}]")).replace("team:", "stats: (), team:"));
    folder.skirmish(&["run", "odd.ron", "--set", "characters.Ann.stats.strength=7"]).ok();
}
