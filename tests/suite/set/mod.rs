//! `skirmish set`, and the commands that `advise`, `tune` and `rank` give for it.

mod answers;
mod bytes;
mod safety;

use crate::support::Folder;

const RULES: &str = r#"Ruleset(
    import: [(file: "classes.csv", into: "classes"), (file: "items.csv", into: "items")],
    tables: {"bonus": (file: "bonus.csv")},
    constants: {"blow": 2}, // of a fist
    stats: {"max_health": 10, "power": 1, "speed": 1},
    attack: [Damage(amount: "blow + power + speed + lookup('bonus', level, 'hit')")],
    abilities: {
        "Kick": (effects: [Damage(amount: 1)]),
        // An heir.
        "Stomp": (extends: "Kick")
    },
)"#;
const CLASSES: &str = "name,max_health,speed,abilities,tactics\n\
    Knight,30,,Kick,\"[(use: \"\"Kick\"\",  when: \"\"health < 5\"\")]\"\n\
    Rat,8,,Kick; Stomp,\n";
const ITEMS: &str = "name;slot;power;percent.max_health;value\nSword;hand;1,5;10%;20\nClub;hand;1;;\n";
const BATTLE: &str = r#"Scenario(
    rules: "rules.ron",
    characters: [
        (name: "Ann", class: "Knight", level: Some(2), equipped: ["Sword"]),
        (
            name: "Rat",
            class: "Rat",
            count: 2,
            tactics: [
                // First.
                (use: "Kick"), // Often.
                // Last.
                (use: "Stomp"),
            ],
        ),
    ],
)"#;
const GAME: [(&str, &str); 5] = [
    ("battle.ron", BATTLE),
    ("rules.ron", RULES),
    ("classes.csv", CLASSES),
    ("items.csv", ITEMS),
    ("bonus.csv", "level,hit\n1,0\n2,1\n"),
];

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder
}

/// Asserts that `set` makes just this replacement in one of `files`, and that they then give the results of `--set`.
#[track_caller]
fn assert_writes(files: &[(&str, &str)], settings: &[&str], (file, old, new): (&str, &str, &str)) {
    let folder = folder_with(files);
    let sim = ["sim", "battle.ron", "-n", "5", "--format", "json"];
    let flags = Vec::from_iter(settings.iter().flat_map(|setting| ["--set", setting]));
    let wanted = folder.skirmish(&[&sim, &flags[..]].concat()).json();
    folder.skirmish(&[&["set", "battle.ron"], settings].concat()).ok();
    for (name, text) in files {
        let expected = if *name == file { text.replacen(old, new, 1) } else { text.to_string() };
        assert_eq!(folder.read(name), expected, "{name} after {settings:?}");
    }
    assert_eq!(folder.skirmish(&sim).json(), wanted);
}

#[test]
fn a_value_in_ron_is_changed_added_or_removed_where_it_stands() {
    let stomp = r#"(extends: "Kick")"#;
    for (setting, file, old, new) in [
        ("constants.blow=1 + 2", "rules.ron", "2}", r#""1 + 2"}"#),
        ("characters.Ann.level=1", "battle.ron", "Some(2)", "Some(1)"),
        ("characters.Ann.level=None", "battle.ron", "level: Some(2), ", ""),
        ("characters.Ann.equipped=None", "battle.ron", r#", equipped: ["Sword"]"#, ""),
        ("characters.Ann.equipped=[]", "battle.ron", r#"["Sword"]"#, "[]"),
        ("characters.Ann.stats.power=4", "battle.ron", r#""Sword"]"#, r#""Sword"], stats: {"power": 4}"#),
        ("characters.Rat.count=None", "battle.ron", "            count: 2,\n", ""),
        ("characters.Rat.level=2", "battle.ron", "],\n        ),", "],\n            level: 2,\n        ),"),
        ("seed=7", "battle.ron", "],\n)", "],\n    seed: 7,\n)"),
        ("turn_order=Listed", "rules.ron", "},\n)", "},\n    turn_order: Listed,\n)"),
        ("abilities.Kick.effects.0.amount=3", "rules.ron", "amount: 1", "amount: 3"),
        // The heir gets a list of its own, and its parent stays as it is.
        (
            "abilities.Stomp.effects.0.amount=3",
            "rules.ron",
            stomp,
            r#"(extends: "Kick", effects: [Damage(amount: 3)])"#,
        ),
    ] {
        assert_writes(&GAME, &[setting], (file, old, new));
    }
}

#[test]
fn the_lines_that_a_list_keeps_keep_their_comments() {
    let (kick, stomp, attack) = (r#"(use: "Kick")"#, r#"(use: "Stomp")"#, r#"(use: "attack")"#);
    let line = |tactic: &str| format!("\n                {tactic},");
    for (list, old, new) in [
        (vec![attack, kick, stomp], "tactics: [".into(), format!("tactics: [{}", line(attack))),
        (vec![kick, attack, stomp], "Often.".into(), format!("Often.{}", line(attack))),
        (vec![kick], line(stomp), String::new()),
    ] {
        let setting = format!("characters.Rat.tactics=[{}]", list.join(", "));
        assert_writes(&GAME, &[&setting], ("battle.ron", &old, &new));
    }
}

#[test]
fn a_value_in_a_sheet_is_written_as_the_sheet_writes_its_own() {
    for (setting, file, old, new) in [
        ("classes.Knight.stats.max_health=max(31, 2)", "classes.csv", "30", "\"max(31, 2)\""),
        ("classes.Rat.stats.speed=2.5", "classes.csv", "8,,", "8,2.5,"),
        ("classes.Rat.stats.max_health=None", "classes.csv", "Rat,8", "Rat,"),
        ("classes.Rat.abilities=[\"Stomp\", \"Kick\"]", "classes.csv", "Kick; Stomp", "Stomp; Kick"),
        ("classes.Knight.tactics.0.when=health < 9", "classes.csv", "< 5", "< 9"),
        (
            "classes.Rat.tactics=[(use: \"Kick\")]",
            "classes.csv",
            "Stomp,\n",
            "Stomp,\"[(use: \"\"Kick\"\")]\"\n",
        ),
        ("items.Sword.modifiers.0.add=2.25", "items.csv", "1,5", "2,25"),
        ("items.Sword.modifiers.0.add=2.125", "items.csv", "1,5", "2,1250"),
        ("items.Sword.modifiers.1.percent=30", "items.csv", "10%", "30%"),
        ("items.Club.value=5", "items.csv", "1;;", "1;;5"),
        ("tables.bonus.rows.2.hit=4", "bonus.csv", "2,1", "2,4"),
        // The sheet has no column for this, so it goes in the ruleset that imports the sheet.
        (
            "classes.Rat.stats.power=3",
            "rules.ron",
            "},\n)",
            "},\n    classes: {\"Rat\": (stats: {\"power\": 3})},\n)",
        ),
    ] {
        assert_writes(&GAME, &[setting], (file, old, new));
    }
    let both = ("classes.csv", "30,,Kick,\"[(use: \"\"Kick\"\",  when: \"\"health < 5\"\")]\"\nRat,8");
    let new = both.1.replace("30", "12").replace("Rat,8", "Rat,12");
    assert_writes(&GAME, &["classes.*.stats.max_health=12"], (both.0, both.1, &new));
}

#[test]
fn a_value_from_a_built_in_ruleset_is_added_to_the_scenario() {
    let cast = r#"characters: [(name: "A", class: "Warrior"), (name: "B", class: "Mage")]"#;
    let strength = ["classes.Warrior.stats.strength=30"];
    let classes = r#"classes: {"Warrior": (stats: {"strength": 30})}"#;
    let unnamed = format!("Scenario({cast})");
    let added = format!(r#"], rules: (extends: "standard", {classes}))"#);
    assert_writes(&[("battle.ron", &unnamed)], &strength, ("battle.ron", "])", &added));
    assert_writes(
        &[("battle.ron", &unnamed)],
        &["rules=standard"],
        ("battle.ron", "])", r#"], rules: "standard")"#),
    );

    let named = format!(r#"Scenario(rules: "mine.ron", {cast})"#);
    let files = [("battle.ron", &*named), ("mine.ron", r#"Ruleset(extends: "standard")"#)];
    let added = format!(r#"(extends: "mine.ron", {classes})"#);
    assert_writes(&files, &strength, ("battle.ron", r#""mine.ron""#, &added));
    // The second setting finds the value where the first has put it.
    let twice = ["classes.Warrior.stats.strength=9", strength[0]];
    assert_writes(&files, &twice, ("battle.ron", r#""mine.ron""#, &added));

    let folder = folder_with(&files);
    folder.skirmish(&["set", "mine.ron", strength[0]]).ok();
    assert_eq!(folder.read("mine.ron"), format!(r#"Ruleset(extends: "standard", {classes})"#));
    folder.skirmish(&["set", "mine.ron", "seed=1"]).refused(&["is a ruleset, which has no `seed`"]);
}

#[test]
fn a_scenarios_own_constant_is_the_one_that_changes() {
    let battle = BATTLE.replace("    characters", "    constants: {\"blow\": 5},\n    characters");
    let files = [&[("battle.ron", &*battle)], &GAME[1..]].concat();
    assert_writes(&files, &["constants.blow=6"], ("battle.ron", "5}", "6}"));
}

#[test]
fn it_prints_what_it_changed() {
    let folder = folder_with(&GAME);
    let set = ["set", "./battle.ron", "items.Sword.value=25", "characters.Rat.level=2"];
    assert_eq!(
        folder.skirmish(&set).ok(),
        "./items.csv: items.Sword.value: 20 -> 25\n./battle.ron: characters.Rat.level: not set -> 2\n"
    );
    assert_eq!(folder.skirmish(&set).ok(), "The files already say so.\n");
}
