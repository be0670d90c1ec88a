//! Lines from data, causes and explanations.

use serde_json::Value;

use super::harness::{PAIR, assert_refused, play, scenario};
use crate::support::Folder;

const ATTACK: &str = r#"Attack(who: "A", target: "B")"#;

#[test]
fn a_placeholder_is_a_formula_with_text_and_a_format() {
    let rules = r#"messages: {"attack": "{name} the {class} of {team} {{eyes}} {target.name}",
        "damage": "{-amount / 4:+.2}, {if(health > 50, 'a scratch from {source.name}', 'ouch')}"}"#;
    assert_eq!(play(rules, PAIR, ATTACK).lines(), ["A the Unit of A {eyes} B", "-2.50, a scratch from A"]);
}

#[test]
fn an_empty_message_and_a_quiet_effect_leave_the_event_without_a_line() {
    let played = play(
        r#"messages: {"attack": ""}, attack: [Damage(amount: 1, quiet: true), Damage(amount: 2)]"#,
        PAIR,
        ATTACK,
    );
    assert_eq!(played.lines(), ["B takes 2 damage (HP 97)"]);
    assert_eq!([played.hits(), played.deeds("A")], ["B 1, B 2", "attack"]);
}

#[test]
fn a_features_message_comes_before_the_classs_and_that_before_the_rulesets() {
    let rules = r#"messages: {"damage": "ruleset", "attack": "", "cast": ""}, classes: {"Golem": (messages: {"damage": "class"})},
        abilities: {"Zap": (params: {"volts": 9}, effects: [Damage(amount: 1)], messages: {"damage": "{cause} {volts}"})}"#;
    let cast = [r#"A, abilities: ["Zap"]"#, r#"B, class: "Golem""#];
    let actions = format!(r#"Cast(who: "A", ability: "Zap"), {ATTACK}, Attack(who: "B", target: "A")"#);
    assert_eq!(play(rules, &cast, &actions).lines(), ["Zap 9", "class", "ruleset"]);
}

#[test]
fn a_message_cannot_roll_dice_or_read_what_its_line_lacks() {
    assert_refused(r#"messages: {"attack": "{1d6}"}"#, "dice and chance cannot be used");
    assert_refused(r#"messages: {"attack": "{amount}"}"#, "there is no `amount`");
}

#[test]
fn each_event_names_the_event_that_caused_it() {
    let rules = "attack: [Damage(amount: 100)], experience: (needed: 1, reward: 1),
        triggers: [(on: LevelUp, effects: [Heal(amount: 1)])]";
    let events: Vec<Value> =
        play(rules, PAIR, "Fight()").0.iter().map(|event| serde_json::to_value(event).unwrap()).collect();
    let last = events.iter().find(|event| event["event"] == "heal");
    let chain =
        std::iter::successors(last, |effect| events.iter().find(|event| event["id"] == effect["cause"]));
    let kinds: Vec<&Value> = chain.map(|event| &event["event"]).collect();
    assert_eq!(
        kinds,
        ["heal", "level_up", "xp", "defeat", "damage", "attack", "turn", "round", "fight_start"]
    );
}

#[test]
fn what_a_status_does_as_it_runs_out_follows_from_that() {
    let rules = r#"statuses: {"Fuse": (triggers: [(on: Expired, effects: [Say(text: "bang")])])}"#;
    let played = play(rules, &[r#"A, statuses: [(status: "Fuse", turns: 1)]"#, "B"], "Fight(max_rounds: 1)");
    assert_eq!(played.of("say")[0]["cause"], played.of("expire")[0]["id"]);
}

fn explained(rules: &str, cast: &[&str], actions: &str) -> String {
    Folder::new().write("a.ron", scenario(rules, cast, actions)).skirmish(&["run", "a.ron", "--explain"]).ok()
}

#[test]
fn explain_fills_in_values_dice_and_modifiers_under_each_number() {
    let rules = r#"stats: {"power": 10, "armor": 2}, growth: {"power": 1}, attack: [Damage(amount: "power + 3d1")],
        mitigation: "amount - armor", items: {"Ring": (modifiers: [(stat: "power", add: 5)])}"#;
    let expected = "\
A attacks B
B takes 17 damage (HP 83)
    damage = power[16] + 3d1[3] = 19
      A's power is 16: base 10, +1 from levels, +5 from Ring
    mitigation = amount[19] - armor[2] = 17
";
    assert_eq!(explained(rules, &[r#"A, level: 2, items: ["Ring"]"#, "B"], ATTACK), expected);
}

#[test]
fn explain_says_why_earlier_tactics_were_passed_over() {
    let rules = r#"abilities: {"Zap": (cost: {"mana": 1}), "Hide": (), "Kick": ()}, classes: {"Unit": (abilities: ["Zap", "Hide", "Kick"],
        tactics: [(use: "Zap"), (use: "Hide", when: "health < 50"), (use: "Kick")])}"#;
    let expected = "\
A casts Kick on B
    passed over Zap (classes.Unit.tactics.0): its cost cannot be paid
    passed over Hide (classes.Unit.tactics.1): its `when` does not hold
      when health[100] < 50: no
    chose Kick (classes.Unit.tactics.2)
";
    let log = explained(rules, PAIR, "Fight(max_rounds: 1)");
    assert!(log.contains(expected), "{log}");
}

#[test]
fn explain_names_the_candidate_that_each_condition_and_rank_is_about() {
    let rules = r#"tactics: [(when: "target.level > 2"), (target: Highest(by: "target.level"))]"#;
    let expected = "\
A attacks C
    passed over attack (tactics.0): no target meets its `when`
      B: when target.level[1] > 2: no
      C: when target.level[2] > 2: no
    chose attack (tactics.1)
      B: by = target.level[1] = 1
      C: by = target.level[2] = 2
";
    let log = explained(rules, &["A", "B", "C, level: 2"], "Fight(max_rounds: 1)");
    assert!(log.contains(expected), "{log}");
}
