//! Rows of sheets as classes, abilities, items and statuses.

use skirmish::{BattleSetup, Engine};

use super::*;

const RULES: &str = r#"(
    import: [(file: "data/sheet.csv", into: "INTO", columns: {"HP": "max_health"}, ignore: ["Notes"])],
    stats: {"max_health": 50, "max_mana": 0, "attack": 1, "armor": 0},
    attack: [Damage(amount: "attack")],
    mitigation: "amount - armor",
    classes: {"Beast": (tags: ["wild"])},
    abilities: {"Bolt": (params: {"power": 1}, effects: [Damage(amount: "power")]), "Rest": ()},
    items: {"Blade": (slot: "hand", modifiers: [(stat: "attack", add: 1), (stat: "armor", add: 2)])},
)"#;

const MONSTERS: &str = "name,HP,attack,max_mana,tags,extends,Notes\n\
    Rat,7,2.5,,\"small, quick\",,squeaks\n\
    Wolf,,level + 3,4,,Beast,\n";

const BATTLE: &str =
    r#"(rules: "rules.ron", characters: [(name: "R", class: "Rat"), (name: "W", class: "Wolf")])"#;

/// A folder whose `rules.ron` imports this sheet.
fn importing(into: &str, sheet: &str) -> Folder {
    let rules = RULES.replace("INTO", into);
    let rules =
        if sheet.to_uppercase().contains("HP") { rules } else { rules.replace(r#""HP": "max_health""#, "") };
    folder(&[("rules.ron", &rules), ("data/sheet.csv", sheet), ("battle.ron", BATTLE)])
}

#[test]
fn a_row_is_a_class_however_the_sheet_is_saved() {
    let clean = merged(&importing("classes", MONSTERS), &["rules.ron"]);
    assert_has(&clean, r#""Rat": (tags: ["small", "quick"], stats: {"max_health": 7, "attack": 2.5})"#);
    assert_has(&clean, r#""Wolf": (tags: ["wild"], stats: {"attack": "level + 3", "max_mana": 4})"#);
    let saved = "\u{feff}Bestiary;;;;;;;\r\n;;;;;;;\r\n Name ;hp;ATTACK;;Max Mana;Tags;Extends;notes\r\n\
        Rat;7,0;2,5;;;\"small; quick\";;\r\n;;;;;;;to do: bats\r\nWolf;;level + 3;;4;;Beast;\r\n";
    assert_eq!(merged(&importing("classes", saved), &["rules.ron"]), clean);
}

#[test]
fn a_column_is_a_param_a_field_or_a_path() {
    let sheet = "name,extends,Power,Cost.Mana,cooldown,targets,effects.0.kind,effects,params.extra\n\
        Storm,Zap,9,,,enemies,shock,,\n\
        Zap,Bolt,,3,1d2,,,,2\n\
        Mend,,,,,\"Select(side: Allies, count: 2)\",,\"[Heal(amount: \"\"2d4\"\")]\",\n";
    let rules = merged(&importing("abilities", sheet), &["rules.ron"]);
    assert_has(
        &rules,
        r#""Storm": (params: {"power": 9, "extra": 2}, effects: [Damage(amount: "power", kind: "shock")],
            cost: {"mana": 3}, cooldown: "1d2", targets: Enemies)"#,
    );
    assert_has(&rules, r#""Zap": (params: {"power": 1, "extra": 2}, effects: [Damage(amount: "power")]"#);
    assert_has(
        &rules,
        r#""Mend": (targets: Select(side: Allies, count: 2), effects: [Heal(amount: "2d4")])"#,
    );
}

#[test]
fn a_stats_column_is_what_an_item_or_status_adds() {
    let sheet =
        "name,extends,attack,percent.max health,value,consumed\n007,Blade,5,,30,FALSE\nRing,,-1,10%,,\n";
    let rules = merged(&importing("items", sheet), &["rules.ron"]);
    assert_has(
        &rules,
        r#""007": (slot: "hand", modifiers: [(stat: "attack", add: 5), (stat: "armor", add: 2)], value: 30, consumed: false)"#,
    );
    assert_has(
        &rules,
        r#""Ring": (modifiers: [(stat: "attack", add: -1), (stat: "max_health", percent: 10)])"#,
    );
    let rules =
        merged(&importing("statuses", "name,armor,Skips Turn\nStone,2 * stacks,yes\n"), &["rules.ron"]);
    assert_has(&rules, r#""Stone": (modifiers: [(stat: "armor", add: "2 * stacks")], skips_turn: true)"#);
}

#[test]
fn sheets_lie_over_what_a_ruleset_extends_and_under_its_own_entries() {
    let more = r#"(
        extends: "../rules.ron",
        import: [(file: "one.csv", into: "classes"), (file: "two.csv", into: "classes")],
        classes: {"Rat": (stats: {"max_mana": 3}), "Wolf": None},
    )"#;
    let folder = importing("classes", MONSTERS);
    folder.write("mod/more.ron", more).write("mod/one.csv", "name,attack,armor,max_mana\nRat,1,1,1\n");
    let rules = merged(folder.write("mod/two.csv", "name,armor,max_mana\nRat,2,2\n"), &["mod/more.ron"]);
    assert_has(&rules, r#"stats: {"max_health": 7, "attack": 1, "armor": 2, "max_mana": 3}"#);
    assert!(!rules.contains("Wolf") && !rules.contains("import"), "{rules}");
}

#[test]
fn a_mistake_is_marked_in_the_sheet() {
    for (into, sheet, place, parts) in [
        ("classes", "name,atack\nRat,1", "1:6", ["unknown column `atack`", "did you mean `attack`?"]),
        ("classes", "name,Health\nRat,1", "1:6", ["`max_health`?", r#"ignore: ["Health"]"#]),
        ("classes", "monster,attack\nRat,1", "1:1", ["no column `name`", r#"{"monster": "name"}"#]),
        ("classes", "name,HP,Max Health\nRat,1,2", "1:9", ["both give `stats.max_health`", "remove one"]),
        ("classes", "name,attack\nRat,1\n,2", "3:2", ["no name", "give it one"]),
        ("classes", "name,attack\nRat,1\nRat ,2", "3:1", ["`Rat` is given twice", "remove one row"]),
        ("classes", "name,attack\nRat,\"1,200\"", "2:6", ["ambiguous", "`1200` or `1.2`"]),
        ("classes", "name,attack\nRat,2 * levl", "2:9", ["`levl`", "`level`?"]),
        ("classes", "name,attack\nRat,30%", "2:5", ["ambiguous", "`30` or `0.3`"]),
        ("classes", "name,attack\nRat,8-12", "2:5", ["a range", "`random(8, 12)`"]),
        ("classes", "name,attack,armor\nRat,1,2\nOx,5", "3:1", ["2 of the header's 3", "is lost"]),
        ("classes", "name,tags,Tags\nRat,a,b", "1:11", ["both give `tags`", "remove one"]),
        ("classes", "name,HP\nRat,0", "2:5", ["must be above 0", "defeated"]),
        ("classes", "name,abilities\nRat,\"Rest, Blot\"", "2:12", ["unknown ability `Blot`", "`Bolt`?"]),
        ("classes", "name,extends\nRat,Baest", "2:5", ["no class `Baest`", "`Beast`?"]),
        ("abilities", "name,power\nZap,3", "2:5", ["`Zap` has no param `power`", "`params.power`"]),
        ("abilities", "name,cost\nZap,3", "2:5", ["`cost` has parts", "`cost.mana`"]),
        ("abilities", "name,cost.manna\nZap,3", "1:6", ["unknown pool `manna`", "`mana`?"]),
        ("abilities", "name,targets\nZap,Enemys", "2:5", ["unknown selector", "`Enemy`?"]),
        ("abilities", "name,effects.0.amount\nZap,3", "2:5", ["no list here", "whole list"]),
        (
            "abilities",
            "name,effects\nZap,\"[Say(text: \"\"a\"\"), Dmage()]\"",
            "2:25",
            ["unknown effect", "`Damage`?"],
        ),
        ("items", "name,slot\nAxe,hand\nMace,ｈａｎｄ", "3:6", ["is spelt `hand`", "alike"]),
        ("items", "name,slot\nAxe,hand\nMace,Hand", "3:6", ["`Hand` is spelt `hand`", "alike"]),
        ("abilities", "name,effects\nZap,Heal(amount: 1)", "2:5", ["`effects` is a list", "`[ ]`"]),
        ("statuses", "name,skips_turn\nOdd,maybe", "2:5", ["neither true nor false", "`true`"]),
    ] {
        let ran = importing(into, sheet).skirmish(&["check", "rules.ron"]);
        ran.refused(&[&format!("data/sheet.csv:{place}\n"), parts[0], parts[1]]);
        assert_eq!(ran.err.matches("error:").count(), 1, "{}", ran.err);
    }
}

#[test]
fn a_mistake_in_the_import_is_marked_in_the_ruleset() {
    importing("clases", MONSTERS).skirmish(&["check", "rules.ron"]).refused(&["rules.ron:2:", "`classes`?"]);
    let folder = importing("classes", MONSTERS);
    let check = || folder.skirmish(&["check", "rules.ron"]);
    folder.skirmish(&["check", "rules.ron", "--set", "import.0.file=a.csv"]).refused(&["cannot be set"]);
    folder.write("data/sheet.csv", MONSTERS.replace("HP", "armor"));
    check().refused(&["rules.ron:2:", "has no column `HP`"]);
    folder.write("data/sheet.csv", b"PK\x03\x04");
    check().refused(&["rules.ron:2:", "as a workbook"]);
    std::fs::rename(folder.path("data/sheet.csv"), folder.path("data/sheets.csv")).unwrap();
    check().refused(&["cannot read `data/sheet.csv`", "`sheets.csv`?"]);
    // This is what `--watch` waits for.
    assert!(
        Engine::new()
            .load(folder.path("battle.ron"))
            .unwrap_err()
            .files()
            .contains(&folder.path("data/sheet.csv"))
    );
}

#[test]
fn a_sheet_is_a_part_of_the_ruleset() {
    let folder = importing("classes", MONSTERS);
    let log = folder.skirmish(&["run", "battle.ron", "--set", "classes.Rat.stats.attack=50"]).ok();
    assert!(log.contains("W takes 50 damage"), "{log}");
    let listed = folder.skirmish(&["list", "rules.ron", "--format", "json"]).json();
    assert_eq!(listed["classes"]["Wolf"]["levels"][1]["stats"]["attack"], 5.0);
    folder.skirmish(&["run", "battle.ron", "--html", "data/sheet.csv"]).refused(&["sheet.csv"]);

    let shard = |part: &str, file: &str| {
        folder.write(file, folder.skirmish(&["sim", "battle.ron", "-n", "4", "--shard", part]).ok());
    };
    shard("1/2", "a.json");
    shard("2/2", "b.json");
    folder.skirmish(&["merge", "a.json", "b.json"]).ok();
    let engine = Engine::new();
    let scenario = engine.load(folder.path("battle.ron")).unwrap();
    assert!(scenario.files().contains(&folder.path("data/sheet.csv")));
    let saved = engine.start(BattleSetup::new(&scenario)).unwrap().save().unwrap();

    folder.write("data/sheet.csv", MONSTERS.replace("7", "8"));
    shard("2/2", "b.json");
    folder.skirmish(&["merge", "a.json", "b.json"]).refused(&[]);
    let changed = engine.load(folder.path("battle.ron")).unwrap();
    assert!(engine.start(BattleSetup::restore(&changed, saved.clone())).is_err());
    std::fs::remove_file(folder.path("data/sheet.csv")).unwrap();
    let mut battle = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
    battle.run().unwrap();
    assert_eq!(battle.get::<skirmish::Health>("W").map(skirmish::Health::current), Some(50.0 - 2.0 * 2.5));
}

#[test]
fn an_import_can_give_every_row_one_parent() {
    let sheet = "name,power,extends\nJab,40,\nStare,,\nMend,,Rest\nPause,,None\nMove,,\n";
    let rules = r#"(import: [(file: "moves.csv", into: "abilities", extends: "Move")],
        abilities: {"Move": (params: {"power": 1}, effects: [Damage(amount: "power")]), "Rest": (cooldown: 2)})"#;
    let folder = folder(&[("moves.csv", sheet), ("rules.ron", rules)]);
    let merged = merged(&folder, &["rules.ron"]);
    assert_has(&merged, r#""Jab": (params: {"power": 40}, effects: [Damage(amount: "power")])"#);
    assert_has(&merged, r#""Stare": (params: {"power": 1}, effects: [Damage(amount: "power")])"#);
    assert_has(&merged, r#""Mend": (cooldown: 2)"#);
    assert_has(&merged, r#""Pause": (extends: None)"#);
    folder
        .write("rules.ron", rules.replace(r#"extends: "Move""#, r#"extends: "Mvoe""#))
        .write("moves.csv", "name\nJab\nHook");
    let ran = folder.skirmish(&["check", "rules.ron"]);
    ran.refused(&["rules.ron:1:", "no ability `Mvoe`", "`Move`?"]);
    assert_eq!(ran.err.matches("error:").count(), 1, "{}", ran.err);
}

#[test]
fn several_columns_can_give_one_name_or_one_list() {
    let sheet = "Name,Form,Type1,Type2,Move 1,Move 2\nNewt,\" \",Ember,\" \",Bite,\nNewt,Winged,Ember,Gale,Bite,Gust\nEel,,Tide,None,,Gust\n";
    let rules = r#"(stats: {"max_health": 1}, abilities: {"Bite": (), "Gust": ()}, import: [(file: "a.csv", into: "classes",
        columns: {"Form": "name", "Type1": "tags", "Type2": "tags", "Move 1": "abilities", "Move 2": "abilities"})])"#;
    assert_has(
        &merged(&folder(&[("a.csv", sheet), ("rules.ron", rules)]), &["rules.ron"]),
        r#""Newt": (tags: ["Ember"], abilities: ["Bite"]),
        "Newt Winged": (tags: ["Ember", "Gale"], abilities: ["Bite", "Gust"]),
        "Eel": (tags: ["Tide"], abilities: ["Gust"])"#,
    );
}
