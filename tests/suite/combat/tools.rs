//! `extends`, `--set` and `list`: the ways to change rules, and to see the result.

use serde_json::{Value, json};

use crate::support::Folder;

/// A base ruleset, a ruleset that extends it, and a scenario with one attack.
fn project() -> Folder {
    let folder = Folder::new();
    folder
        .write(
            "rules/base.ron",
            r#"(stats: {"max_health": 100, "power": 4}, growth: {"power": 2}, mitigation: "amount - 1",
                attack: [Damage(amount: 1), Damage(amount: 2)],
                classes: {"Knight": (stats: {"max_health": 150, "power": 6}, equipped: ["Lance"]), "Jester": ()},
                items: {"Lance": (slot: "hand", modifiers: [(stat: "power", percent: 50)])})"#,
        )
        .write(
            "rules/mine.ron",
            r#"(extends: "base.ron", attack: [Damage(amount: "power")], mitigation: None,
                classes: {"Knight": (stats: {"power": 8}), "Jester": None, "St. Bernard": ()})"#,
        )
        .write(
            "a.ron",
            r#"(rules: "rules/mine.ron", characters: [(name: "A", class: "Knight"), (name: "B", class: "St. Bernard")],
                actions: [Attack(who: "A", target: "B")])"#,
        );
    folder
}

fn hit(settings: &[&str]) -> String {
    let arguments: Vec<&str> =
        ["run", "a.ron"].into_iter().chain(settings.iter().flat_map(|setting| ["--set", setting])).collect();
    project().skirmish(&arguments).ok().strip_prefix("A attacks B\n").unwrap().trim_end().into()
}

fn listed() -> Value {
    project().skirmish(&["list", "rules/mine.ron", "--levels", "1,3", "--format", "json"]).json()
}

#[test]
fn extends_merges_maps_and_records_and_replaces_lists() {
    assert_eq!(hit(&[]), "B takes 12 damage (HP 88)");
    assert_eq!(listed()["classes"]["Knight"]["levels"][0]["stats"]["max_health"], 150.0);
}

#[test]
fn none_drops_an_entry_and_must_name_one_that_is_there() {
    assert_eq!(
        listed()["classes"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["Knight", "St. Bernard"]
    );
    let folder = project();
    folder.write("rules/slip.ron", r#"(extends: "base.ron", classes: {"Jestre": None})"#);
    folder.skirmish(&["check", "rules/slip.ron"]).refused(&[
        "slip.ron:1:",
        "to drop",
        "did you mean `Jester`",
    ]);
}

#[test]
fn list_shows_final_stats_by_level_with_growth_and_equipment() {
    let levels = &listed()["classes"]["Knight"]["levels"];
    assert_eq!(
        [&levels[0]["stats"]["power"], &levels[1]["stats"]["power"]],
        [&json!(8.0 * 1.5), &json!(12.0 * 1.5)]
    );
}

#[test]
fn a_listed_ruleset_is_a_ruleset_that_plays_the_same() {
    let folder = project();
    folder.write("flat.ron", folder.skirmish(&["list", "rules/mine.ron", "--format", "ron"]).ok());
    assert_eq!(
        folder.skirmish(&["run", "a.ron", "--set", "rules=flat.ron"]).ok(),
        "A attacks B\nB takes 12 damage (HP 88)\n"
    );
}

#[test]
fn set_changes_one_value_of_the_merged_rules_or_the_scenario() {
    assert_eq!(hit(&["classes.Knight.stats.power=10"]), "B takes 15 damage (HP 85)");
    assert_eq!(hit(&["characters.A.level=2"]), "B takes 15 damage (HP 85)");
    assert_eq!(hit(&["attack.0.amount=power // 5"]), "B takes 2 damage (HP 98)");
    assert_eq!(
        hit(&[r#"classes."St. Bernard".stats.max_health=20"#, "mitigation=amount / 2"]),
        "B takes 6 damage (HP 14)"
    );
    assert_eq!(hit(&["classes.Knight.stats.power=None"]), "B takes 6 damage (HP 94)");
}
