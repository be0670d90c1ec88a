//! `skirmish check`: many errors at once, warnings, and JSON.

use serde_json::{Value, json};

use super::*;

fn report(folder: &Folder, path: &str) -> Value {
    serde_json::from_str(&folder.skirmish(&["check", path, "--format", "json"]).out).unwrap()
}

/// One field of each diagnostic.
fn each(report: &Value, field: &str) -> Value {
    report["diagnostics"].as_array().unwrap().iter().map(|diagnostic| diagnostic[field].clone()).collect()
}

#[test]
fn every_unknown_name_is_reported_in_the_order_of_the_file() {
    let fields = r#"attack: [Damage(amount: "strenght"), Apply(status: "Frozen")],
        classes: {"Mage": (items: ["Wand"])},
        growth: {"luck": 1},"#;
    let report = report(folder().write("bad.ron", ruleset(fields)), "bad.ron");
    assert_eq!(each(&report, "text"), json!(["strenght", "\"Frozen\"", "\"Wand\"", "\"luck\""]));
    assert_eq!(report["errors"], 4);
}

#[test]
fn every_malformed_entry_is_reported() {
    let text =
        r#"(sed: 1, characters: [(nam: "A"), (name: B, class: "Mage")], actions: [Fite, Show(who: 3)])"#;
    let report = report(folder().write("bad.ron", text), "bad.ron");
    assert_eq!(each(&report, "text"), json!(["sed", "nam", "B", "Fite", "3"]));
}

#[test]
fn json_gives_an_editor_the_place_the_cause_and_the_remedy() {
    let folder = folder();
    folder.write("bad.ron", ruleset(r#"mitigation: "strenght""#));
    let diagnostic = json!({
        "severity": "error", "message": "unknown stat `strenght`", "help": "did you mean `strength`?",
        "file": "bad.ron", "line": 3, "column": 18, "text": "strenght",
    });
    assert_eq!(
        report(&folder, "bad.ron"),
        json!({"files": 1, "errors": 1, "warnings": 0, "diagnostics": [diagnostic]})
    );
    assert_eq!(folder.skirmish(&["check", "bad.ron", "--format", "json"]).code, Some(2));
}

#[test]
fn a_flood_of_errors_is_cut_short_and_says_so() {
    let text = scenario(&format!("actions: [{}]", r#"Show(who: "Bo"),"#.repeat(500)));
    let ran = folder().write("bad.ron", text).skirmish(&["check", "bad.ron"]);
    ran.refused(&["more errors than the 50 shown"]);
    assert_eq!(ran.err.matches("unknown character").count(), 50);
}

#[test]
fn what_is_unused_or_doubtful_is_a_warning() {
    let fields = r#"constants: {"rate": 1}, formulas: {"weak": "health < 5"}, stats: {"strenght": 12},
        abilities: {"Kick": ()}, statuses: {"Frozen": ()},
        mitigation: "max(amount * 0,5, has(source, 'undead'))""#;
    let folder = folder();
    folder.write("odd.ron", ruleset(fields));
    let report = report(&folder, "odd.ron");
    let marked = json!(["\"rate\"", "\"weak\"", "\"strenght\"", "\"Kick\"", "\"Frozen\"", ",", "'undead'"]);
    assert_eq!(each(&report, "text"), marked);
    assert_eq!(report["diagnostics"][2]["help"], "did you mean `strength`?");
    assert_eq!(folder.skirmish(&["check", "odd.ron"]).ok(), "odd.ron: 0 errors, 7 warnings\n");
}

#[test]
fn what_any_checked_file_uses_is_not_unused() {
    let folder = Folder::new();
    folder.write("rules.ron", RULES.replace("abilities: {", r#"abilities: {"Kick": (), "Bite": (),"#));
    folder.write(
        "fights/a.ron",
        scenario(r#"actions: [Learn(who: "Ann", ability: "Kick")]"#).replace("rules.ron", "../rules.ron"),
    );
    assert_eq!(each(&report(&folder, "."), "text"), json!(["\"Bite\""]));
}

#[test]
fn an_error_in_a_shared_ruleset_is_reported_once() {
    let folder = Folder::new();
    folder.write("rules.ron", RULES.replace("amount: \"strength", "amount: \"strenght"));
    folder
        .write("a.ron", scenario(""))
        .write("fights/b.ron", scenario("").replace("rules.ron", "../rules.ron"));
    let report = report(&folder, ".");
    assert_eq!([&report["files"], &report["errors"]], [3, 1]);
}

#[test]
fn whether_rules_load_does_not_depend_on_who_fights() {
    let battle = |declared: &str, tag: &str| {
        format!(
            r#"(rules: ({declared} stats: {{"max_health": 9}}, attack: [Damage(amount: "1 + has(target, 'Fairy')")], classes: {{"Mon": ()}}),
            characters: [(name: "A", class: "Mon"), (name: "B", class: "Mon", tags: ["{tag}"])])"#
        )
    };
    let folder = Folder::new();
    for tag in ["Fire", "Water"] {
        let undeclared = report(folder.write("a.ron", battle("", tag)), "a.ron");
        assert_eq!(each(&undeclared, "severity"), json!(["warning"]));
        assert!(undeclared["diagnostics"][0]["help"].as_str().unwrap().contains(r#"tags: ["Fairy"]"#));
        let declared = report(folder.write("a.ron", battle(r#"tags: ["Fairy"],"#, tag)), "a.ron");
        assert_eq!(declared["diagnostics"], json!([]));
    }
}

#[test]
fn a_declared_tag_is_no_slip_for_one_that_the_rules_have() {
    let (folder, asks) = (folder(), r#"mitigation: "kind('dire') + has(source, 'harmfully')""#);
    folder
        .write("a.ron", ruleset(asks))
        .skirmish(&["check", "a.ron"])
        .refused(&["`fire`?", r#"tags: ["dire"]"#]);
    folder.write("a.ron", ruleset(&format!(r#"tags: ["dire", "harmfully"], {asks}"#)));
    assert_eq!(report(&folder, "a.ron")["diagnostics"], json!([]));
}

/// The messages of `check` for a class with these fields, under rules with a pool and a status.
fn messages_for_class(status: &str, class: &str) -> serde_json::Value {
    let rules = format!(
        r#"Ruleset(stats: {{"max_health": 9}}, pools: {{"block": ()}}, statuses: {{"Sick": ({status})}},
            classes: {{"A": (statuses: ["Sick"], {class})}})"#
    );
    each(&report(folder().write("a.ron", rules), "a.ron"), "message")
}

#[test]
fn a_pool_that_is_filled_and_never_read_is_warned_of() {
    let fills = r#"attack: [Restore(pool: "block", amount: 5), Spend(pool: "block", amount: 1)]"#;
    let warning = "this changes the pool `block`, which no cost, formula or message reads";
    assert_eq!(messages_for_class("", fills), json!([warning]));
    for reader in [r#"mitigation: "amount - block""#, r#"basic_attack: (cost: {"block": 1})"#] {
        assert_eq!(messages_for_class("", &format!("{fills}, {reader}")), json!([]));
    }
}

#[test]
fn stacks_of_a_status_that_does_not_stack_are_warned_of() {
    let applies = r#"attack: [Apply(status: "Sick", stacks: 3)]"#;
    let warning = "`Sick` holds only one stack, so the rest of these are lost";
    assert_eq!(messages_for_class("", applies), json!([warning]));
    assert_eq!(messages_for_class("max_stacks: 2", applies), json!([]));
}

#[test]
fn a_deck_that_nothing_draws_from_is_warned_of() {
    let scenario = |triggers: &str| {
        format!(
            r#"(
            rules: (
                stats: {{"max_health": 9}}, abilities: {{"Jab": (effects: [Damage(amount: 1)])}},
                classes: {{"Player": (deck: {{"Jab": 2}}, triggers: [{triggers}])}},
            ),
            characters: [(name: "A", class: "Player")],
        )"#
        )
    };
    let messages =
        |triggers| each(&report(folder().write("deck.ron", scenario(triggers)), "deck.ron"), "message");
    assert_eq!(messages(""), json!(["this card is in a deck, but nothing draws cards"]));
    assert_eq!(messages("(on: TurnStart, effects: [Draw()])"), json!([]));
}
