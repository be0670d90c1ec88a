//! Paths that stand for many values, and `without`.

use serde_json::{Value, json};

use crate::support::{Ran, piped};

const CAMP: &str = r#"(
    rules: (
        stats: {"max_health": 10, "power": 1},
        classes: {"Guard": (abilities: ["Jab"], items: ["Rope"]), "*": ()},
        abilities: {"Jab": (effects: [Damage(amount: 1)])},
        items: {"Rope": ()},
    ),
    characters: [
        (name: "A", class: "Guard", team: "camp"),
        (name: "B", class: "Guard", team: "camp", stats: {"power": 5}),
        (name: "C", class: "*"),
    ],
    actions: [Spawn(characters: [(name: "D", class: "*", team: "camp")])],
    metrics: {
        "levels": "1000 * A.level + 100 * B.level + 10 * C.level + D.level",
        "power": "1000 * A.power + 100 * B.power + 10 * C.power + D.power",
        "kit": "1000 * has(A, 'Jab') + 100 * has(A, 'Rope') + 10 * has(B, 'Jab') + has(B, 'Rope')",
    },
)"#;

fn camp(command: &str) -> Ran {
    piped(&command.split(' ').chain(["-", "--format", "json"]).collect::<Vec<_>>(), CAMP)
}

fn metric(name: &str, setting: &str) -> Value {
    camp(&format!("odds --set {setting}")).json()["metrics"][name]["mean"].clone()
}

#[test]
fn a_star_stands_for_every_entry_and_a_team_for_its_members() {
    for (name, setting, digits) in [
        ("levels", "characters.*.level=3", 3333.0),
        ("levels", "teams.camp.level=4", 4414.0),
        ("levels", "teams.C.level=2", 1121.0),
        ("levels", "teams.*.level=2", 2222.0),
        ("power", "classes.*.stats.power=2", 2522.0),
        ("power", "classes.'*'.stats.power=2", 1522.0),
        ("power", "teams.camp.stats={}", 1111.0),
        ("power", "characters.B.stats.*=None", 1111.0),
    ] {
        assert_eq!(metric(name, setting), digits, "{setting}");
    }
}

#[test]
fn a_path_that_stands_for_nothing_is_refused() {
    camp("odds --set teams.cmap.level=2").refused(&["no team `cmap`", "did you mean `camp`"]);
    camp("odds --set teams.camp=2").refused(&["teams.heroes.level"]);
    camp("odds --set statuses.*.max_stacks=2").refused(&["no entry here for `*`"]);
    camp("odds --set *.level=2").refused(&["cannot start with `*`"]);
}

#[test]
fn a_team_is_one_dial() {
    let sweep = camp("sweep --vary teams.camp.level=2..3 --metric levels --exact").json();
    let levels = [0, 1].map(|point| &sweep["points"][point]["metrics"]["levels"]["value"]);
    assert_eq!(levels, [2212.0, 3313.0]);
}

#[test]
fn both_changes_both_sides_of_a_comparison() {
    let report = camp("compare --both teams.camp.level=2 --set characters.A.level=5 -n 10").json();
    let levels =
        report["differences"].as_array().unwrap().iter().find(|row| row["name"] == "levels").unwrap();
    assert_eq!([&levels["first"], &levels["second"]], [&json!(2212.0), &json!(5212.0)]);
}

#[test]
fn one_character_can_do_without_what_its_class_has() {
    assert_eq!(metric("kit", r#"characters.A.without=["Jab"]"#), 111.0);
    assert_eq!(metric("kit", r#"characters.B.without=["Rope","Jab"]"#), 1100.0);
    camp(r#"odds --set characters.A.without=["Rop"]"#).refused(&["no `Rop`", "did you mean `Rope`"]);
}
