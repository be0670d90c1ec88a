//! A setting takes effect or is refused, also in the scenarios that commands make for themselves.

use crate::support::{Folder, on};
use skirmish_rules::Setting;

const DUEL: &str = r#"(
    rules: (
        stats: {"max_health": 20}, attack: [Damage(amount: "1d6")], tables: {"t": (rows: {1: 1})},
        abilities: {"Order": (range: 9, effects: [Perform(by: Owner, to: Owner)])},
        items: {"Axe": (slot: "hand", requires: "level >= 1", modifiers: [(stat: "max_health", add: 5)])},
        classes: {"Unit": (abilities: ["Order"]), "Other": ()},
    ),
    characters: [(name: "A", class: "Unit", at: (0, 0)), (name: "B", class: "Unit")],
    actions: [Fight(map: (size: (6, 1)))],
    metrics: {"m": "A.health"},
)"#;

#[test]
fn a_file_cannot_be_named_too_late_by_any_path() {
    let settings = [
        "rules.tables.t.file=t.csv",
        "rules.extends=x.ron",
        "rules.import=[]",
        r#"tables={"t":(file:"t.csv")}"#,
    ];
    for setting in settings {
        on(DUEL, &format!("run --set {setting}")).refused(&["the files have been read by now"]);
    }
    for command in ["sweep --vary rules=standard,heroes", "compare --set rules=heroes"] {
        on(DUEL, command).refused(&["other rules cannot be read at this point"]);
    }
}

#[test]
fn a_seed_that_is_varied_is_used_or_refused() {
    let sweep = on(DUEL, "sweep --vary seed=1..3 -n 50 --format json").json();
    for seed in 1..=3 {
        let sim = on(DUEL, &format!("sim --seed {seed} -n 50 --format json")).json();
        assert_eq!(sweep["points"][seed - 1]["metrics"]["m"]["value"], sim["metrics"]["m"]["mean"]);
    }
    assert!(on(DUEL, "sweep --vary seed=1..3 -n 50").ok().contains("Each is 50 battles with its own seed."));
    for command in ["tune --vary seed=1..3 --target 0.5", "rank --vary seed=1..3"] {
        on(DUEL, command).refused(&["the seed cannot be varied"]);
    }
    let folder = Folder::new();
    folder.write("duel.ron", DUEL).write("rows.csv", "name,seed\nOne,1\n");
    folder.skirmish(&["sweep", "duel.ron", "--rows", "rows.csv"]).refused(&["the seed cannot be varied"]);
}

#[test]
fn a_metric_that_a_setting_takes_away_is_not_read_as_0() {
    for method in ["-n 5", "--exact"] {
        on(DUEL, &format!("sweep --vary metrics.m=5,None --metric m {method}")).refused(&["no metric `m`"]);
    }
}

#[test]
fn a_performer_and_a_fights_square_can_be_set() {
    let settings = "--set abilities.Order.effects.0.by=Target --set actions.0.at.B=(3,0)";
    let casting = DUEL.replace("Fight(map: (size: (6, 1)))", r#"Fight(map: (size: (6, 1)), max_rounds: 1), Cast(who: "A", ability: "Order", target: "B"), Expect(that: "B.x == 3")"#);
    // Once in the fight, and once as it is ordered to.
    assert_eq!(on(&casting, &format!("run {settings}")).ok().matches("B attacks A").count(), 2);
}

#[test]
fn a_map_does_not_keep_classes_from_being_listed_or_items_from_being_ranked() {
    let small_map = DUEL.replace("actions: [Fight(map: (size: (6, 1)))]", "map: (size: (6, 1))");
    assert!(on(&small_map, "list").ok().contains("Other"));
    assert!(on(DUEL, "rank --items A -n 20").ok().contains("Axe"));
}

#[test]
fn a_second_seed_in_a_comparison_is_used_or_named() {
    let mean = |seed: u32| {
        on(DUEL, &format!("sim --seed {seed} -n 50 --format json")).json()["metrics"]["m"]["mean"].clone()
    };
    let folder = Folder::new();
    let seeded = DUEL.replace("metrics:", "seed: 7, metrics:");
    folder.write("a.ron", DUEL).write("b.ron", &seeded).write("c.ron", seeded.replace("add: 5", "add: 6"));
    let compare =
        |flags: &str| folder.skirmish(&Vec::from_iter(format!("compare -n 50 a.ron {flags}").split(' ')));
    for (flags, seeds, said) in [
        ("--set seed=7", [0, 7], "the first with seed 0 and the second with seed 7"),
        ("--set seed=7 --seed 3", [3, 7], "the first with seed 3 and the second with seed 7"),
        ("b.ron", [0, 7], "the first with seed 0 and the second with seed 7"),
        ("b.ron --seed 3", [3, 3], "paired, with seed 3."),
        ("c.ron", [0, 0], "paired, with seed 0 in place of the second one's own 7"),
    ] {
        let report = compare(&format!("{flags} --format json")).json();
        let metric = report["differences"].as_array().unwrap().last().unwrap();
        assert_eq!([&metric["first"], &metric["second"]], seeds.map(mean).each_ref(), "{flags}");
        let text = compare(flags).unwrapped();
        assert!(text.contains(said), "{text}");
        assert_eq!(text.contains("every battle comes out the same"), flags == "b.ron --seed 3", "{text}");
    }
}

#[test]
fn a_tactics_target_and_an_areas_aim_take_a_bare_variant() {
    let rules =
        r#"(stats: {"max_health": 9}, tactics: [(target: First)], basic_attack: (area: Burst(radius: 1)))"#;
    let scenario = skirmish::Engine::new()
        .parse(&format!("Scenario(rules: {rules}, map: (size: (3, 3)), actions: [])"))
        .unwrap();
    let text =
        scenario.with_settings(["tactics.0.target=Random", "basic_attack.area.aim=Square"]).unwrap().to_ron();
    assert!(text.contains("target: Random") && text.contains("aim: Square"), "{text}");
}

#[test]
fn a_listed_value_keeps_its_commas_in_brackets_and_quotes() {
    let vary = r#"characters.Ada.level=max(1,2),"min(3, 4)",5"#;
    let sweep = crate::support::skirmish(&[
        "sweep",
        "assets/starter/battle.ron",
        "--vary",
        vary,
        "-n",
        "1",
        "--format",
        "json",
    ]);
    assert_eq!(sweep.json()["axes"][0]["values"], serde_json::json!(["max(1,2)", "\"min(3, 4)\"", "5"]));
}

#[test]
fn a_setting_is_split_at_the_first_equals_sign_outside_quotes() {
    let setting: Setting = r#"items."a=b.c".requires=level == 2"#.parse().unwrap();
    assert_eq!([setting.path(), setting.value()], [r#"items."a=b.c".requires"#, "level == 2"]);
    assert_eq!(ron::from_str::<Setting>(&ron::to_string(&setting).unwrap()).unwrap(), setting);
    assert!(["level", "=3", "a..b=3"].iter().all(|text| text.parse::<Setting>().is_err()));
}

#[test]
fn names_that_look_like_ron_stay_names() {
    let file = r#"Scenario(rules: (stats: {"max_health": 5}, classes: {"C": ()}),
        characters: [(name: "Dr. *", class: "C")])"#;
    let scenario = skirmish::Engine::new().parse(file).unwrap();
    let field = |field| ["characters", "Dr. *", field];
    for name in ["None", "[1, 2]", "7", r#"Say "hi", \ then"#] {
        let settings = [
            Setting::text(&field("team"), name),
            Setting::list(&field("tags"), [name]),
            Setting::number(&field("level"), 3.0),
        ];
        let changed = scenario.with_settings(&settings).unwrap();
        let written = |path: &str| changed.program().written_at(path).unwrap().remove(0).unwrap();
        assert_eq!(
            ["team", "tags.0", "level"].map(|rest| written(&format!("characters.0.{rest}"))),
            [name, name, "3"]
        );
    }
}
