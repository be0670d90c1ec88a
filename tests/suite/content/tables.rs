//! `tables`, `lookup`, and an ability's `kind`.

use super::*;

const CHART: &str = r#"(rows: {"fire": {"Grass": 2, "Ice": 3, "Wet": 0.5, "Fern": 7}, "water": {"Grass": 0.25}}, default: 1)"#;

/// A is of the tag `fire` and knows three moves. B is a `Fern`, and C is nothing that the chart knows.
fn battle(chart: &str, rules: &str, actions: &str) -> String {
    format!(
        r#"(
        rules: (
            extends: (
                tables: {{"chart": {chart}}},
                stats: {{"max_health": 1000}},
                abilities: {{
                    "Move": (effects: [Damage(amount: "4 * lookup('chart', kind, target) + has(owner, kind)")]),
                    "Flame": (extends: "Move", kind: "fire"),
                    "Splash": (extends: "Move", kind: "water"),
                }},
                classes: {{"Imp": (tags: ["fire"], abilities: ["Move", "Flame", "Splash"]), "Fern": (tags: ["Grass"])}},
                statuses: {{"Soaked": (tags: ["Wet", "Grass"])}},
                items: {{"Skates": (tags: ["Wet"])}},
            ),
            {rules}
        ),
        characters: [
            (name: "A", class: "Imp"),
            (name: "B", class: "Fern", tags: ["Ice", "Grass"], items: ["Skates"]),
            (name: "C", class: "Imp"),
        ],
        actions: [{actions}],
    )"#
    )
}

fn expect(formulas: &[&str]) -> String {
    formulas.iter().map(|formula| format!("Expect(that: \"{formula}\"),")).collect()
}

#[test]
fn a_character_multiplies_the_entries_of_its_class_and_tags_each_once() {
    let actions = expect(&["lookup('chart', 'fire', B) == 7 * 2 * 3", "lookup('chart', 'fire', 'C') == 1"])
        + r#"Do(who: "B", effects: [Apply(status: "Soaked", to: Owner)]),"#
        + &expect(&[
            "lookup('chart', 'fire', B) == 7 * 2 * 3 / 2",
            "lookup('chart', 'water', B) == 0.25",
            "lookup('chart', A, B) == 21 and lookup('chart', A, 'Ice') == 3",
            "lookup('chart', 'water', 'Ice') == 1",
        ]);
    assert_holds(&[], &battle(CHART, "", &actions));
}

#[test]
fn a_sheet_gives_the_same_table_however_it_is_saved() {
    let actions = r#"Cast(who: "A", ability: "Flame", target: "B"), Cast(who: "A", ability: "Splash", target: "B"),
        Cast(who: "A", ability: "Move", target: "B"), Expect(that: "B.health == 1000 - (4 * 42 + 1) - 4 / 4 - 4")"#;
    assert_holds(&[], &battle(CHART, "", actions));
    for sheet in [
        ",Grass,Ice,Wet,Fern\nfire,2,3,0.5,7\nwater,0.25,,,\n",
        "\u{feff}Type chart;;;;;\r\n\r\n;Move; GRASS ;ice;Wet;Fern\r\n;fire;2;3;0,5;7\r\n;water;0,25;1;;\r\n",
    ] {
        assert_holds(&[("chart.csv", sheet)], &battle(r#"(file: "chart.csv", default: 1)"#, "", actions));
    }
}

#[test]
fn a_chart_may_have_its_keys_in_any_column_and_notes_beside_it() {
    let actions = expect(&["lookup('chart', 'fire', B) == 6 and lookup('chart', 'water', B) == 0.25"]);
    for (sheet, fields) in [
        ("Ice,Grass,Move,Notes\n3,2,fire,hot\n,0.25,water,\n,,,to do\n", r#"row: "move", ignore: ["Notes"]"#),
        ("id,Move,Ice,Grass\n1,fire,3,2\n2,water,,0.25\n", r#"ignore: ["id"]"#),
    ] {
        let chart = format!(r#"(file: "chart.csv", default: 1, {fields})"#);
        assert_holds(&[("chart.csv", sheet)], &battle(&chart, "", &actions));
    }
}

#[test]
fn a_header_beside_a_blank_corner_is_no_title() {
    for sheet in [",Ice\nfire,3\n", ",Ice,Wet\n\nfire,3,1\n", "Chart\n\n,Ice,Wet\n,,\nfire,3,1\n"] {
        let actions = expect(&["lookup('chart', 'fire', B) == 3"]);
        assert_holds(&[("chart.csv", sheet)], &battle(r#"(file: "chart.csv", default: 1)"#, "", &actions));
    }
}

#[test]
fn an_abilitys_kind_is_that_of_each_hit_that_names_none() {
    let rules = r#"abilities: {"Flame": (effects: [
            Damage(amount: 1), Repeat(times: 1, effects: [Damage(amount: 10)]), Damage(amount: 100, kind: "water"),
            Perform(ability: "Move"),
        ])},
        mitigation: "amount * lookup('chart', kind, 'Ice') * if(has(owner, kind), 2, 1)""#;
    let actions = r#"Cast(who: "A", ability: "Flame", target: "C"), Expect(that: "C.health == 1000 - 11 * 3 * 2 - 100 - 4")"#;
    assert_holds(&[], &battle(CHART, rules, actions));
}

#[test]
fn a_number_finds_the_last_entry_that_is_not_above_it() {
    let rules = r#"constants: {"base": 10, "many": "lookup('steps', 7)"},
        tables: {
            "steps": (rows: {5: "2 * base", 1: "base", 10.5: 40}, default: -1),
            "sheet": (file: "steps.csv", rows: {5: {"hp": 25}}),
            "ragged": (rows: {"Imp": {1: 1, 5: 2}, "Fern": {1: 3, 3: 4}}),
        },
        classes: {"Fern": (stats: {"max_health": "lookup('steps', level * 3)"})}"#;
    let actions = expect(&[
        "many == 20 and lookup('steps', 0.9 * A.level) == -1 and lookup('steps', 1e9) == 40",
        "lookup('steps', 0.1 * 3 / 0.3 * 5 * A.level) == 20 and lookup('steps', 10.4) == 20",
        "lookup('sheet', 4) == 10 and lookup('sheet', 6 * A.level) == 25 and lookup('sheet', 10.5, 'hp') == 40",
        "lookup('ragged', A, 4) == 1 and lookup('ragged', B, 6) == 4",
        "B.max_health == 10",
    ]) + r#"LevelUp(who: "B"), Expect(that: "B.max_health == 20")"#;
    assert_holds(&[("steps.csv", "level;hp\n1;10\n5;20\n10,5;40\n")], &battle(CHART, rules, &actions));
}

#[test]
fn a_rulesets_own_names_hide_kind() {
    let rules = r#"constants: {"kind": 5}, tables: {"steps": (rows: {1: 1, 5: 2})},
        abilities: {"Move": (effects: [Damage(amount: "kind + lookup('steps', kind)")])}"#;
    let actions = r#"Cast(who: "A", ability: "Flame", target: "B"), Expect(that: "B.health == 993")"#;
    assert_holds(&[], &battle(CHART, rules, actions));
}

#[test]
fn a_table_can_be_set_explained_saved_and_enumerated() {
    let rules = r#"tables: {"loot": (rows: {1: 0, 5: 60})}"#;
    let actions = r#"Cast(who: "A", ability: "Splash", target: "B"), Do(who: "C", effects: [Damage(amount: "lookup('loot', d6)")])"#;
    let text = battle(r#"(file: "chart.csv", default: 1)"#, rules, actions)
        .replace("actions:", r#"metrics: {"C": "C.health"}, actions:"#);
    let folder = folder(&[("battle.ron", &text), ("chart.csv", ",Grass,Ice\nfire,2,3\n")]);
    let log =
        folder.skirmish(&["run", "battle.ron", "--explain", "--set", "tables.chart.rows.water.Ice=5"]).ok();
    assert!(log.contains("B takes 20 damage") && log.contains("lookup('chart', kind, target)"), "{log}");
    let odds =
        folder.skirmish(&["odds", "battle.ron", "--format", "json", "--set", "tables.loot.rows.4=30"]).json();
    assert!(
        (odds["metrics"]["C"]["mean"].as_f64().unwrap() - (1000.0 - (30.0 + 2.0 * 60.0) / 6.0)).abs() < 1e-9
    );
    let alone = skirmish::Engine::new().load(folder.path("battle.ron")).unwrap().to_ron();
    assert_eq!(
        crate::support::piped(&["run", "-"], alone).ok(),
        folder.skirmish(&["run", "battle.ron"]).ok()
    );
    folder
        .skirmish(&["run", "battle.ron", "--set", "tables.chart.rows.fire.Gras=5"])
        .refused(&["no `Gras`", "`Grass`?"]);
    folder.skirmish(&["run", "battle.ron", "--set", "tables.chart.file=b.csv"]).refused(&["cannot be set"]);
}

#[test]
fn a_missing_entry_without_a_default_is_an_error() {
    let strict = CHART.replace(", default: 1", "");
    let run = |actions: &str| {
        Folder::new().write("a.ron", battle(&strict, "", actions)).skirmish(&["run", "a.ron"])
    };
    run(r#"Cast(who: "A", ability: "Flame", target: "B")"#).ok();
    run(r#"Cast(who: "A", ability: "Splash", target: "B")"#).refused(&[
        "no entry for `water` and `Fern,",
        "`default`",
        "a.ron:7:",
    ]);
    run(r#"Cast(who: "A", ability: "Flame", target: "C")"#).refused(&["no entry for `fire` and `Imp, fire`"]);
    run(r#"Cast(who: "A", ability: "Move", target: "B")"#).refused(&["no entry for no kind and"]);
    run(&expect(&["lookup('chart', 'fier', B)"])).refused(&["has no row `fier`", "`fire`?"]);
}

#[test]
fn a_lookup_that_cannot_work_is_refused_and_a_doubtful_one_gets_a_warning() {
    let check = |chart: &str, rules: &str| {
        Folder::new().write("a.ron", battle(chart, rules, "")).skirmish(&["check", "a.ron"])
    };
    for (formula, parts) in [
        ("lookup('chrt', 'fire', owner)", ["unknown table `chrt`", "`chart`?"]),
        ("lookup('chart', 'fire')", ["takes two keys", "row, column"]),
        ("lookup('chart', level, 'Ice')", ["rows of `chart` are words", "in quotes"]),
        ("lookup('steps', owner)", ["this is no number", "`level`"]),
        ("lookup('steps', 1, 1)", ["no columns", "leave this key out"]),
        ("lookup('chart', kind, 'Ice')", ["no `kind` in a stat", "an ability has one"]),
        ("kind + 1", ["unknown name `kind`", "has(owner, kind)"]),
    ] {
        check(CHART, &format!(r#"tables: {{"steps": (rows: {{1: 1}})}}, stats: {{"x": "{formula}"}}"#))
            .refused(&parts);
    }
    check(CHART, r#"tables: {"t": (rows: {"a": 1, "b": {"x": 1, "y": 2}})}"#).refused(&["several columns"]);
    check(CHART, r#"tables: {"t": (rows: {1: "c"})}, constants: {"c": "lookup('t', 1)"}"#)
        .refused(&["not worked out yet"]);
    for (chart, rules, warning) in [
        (CHART.replace("Wet", "Wett"), "", "nobody has `Wett`, and the table `chart` has no `Wet`"),
        (CHART.replace("water", "waters"), "", "no row `water`, so this is always its `default`"),
        (CHART.into(), r#"classes: {"Imp": (tags: ["Fire"])}"#, "nothing has the tag `fire`"),
        (CHART.into(), r#"tables: {"idle": (rows: {1: 1})}"#, "no `lookup` reads the table `idle`"),
    ] {
        assert!(!check(CHART, "").err.contains(warning));
        assert!(check(&chart, rules).err.contains(warning), "{warning}");
    }
}

#[test]
fn a_mistake_in_a_tables_sheet_is_marked_there() {
    for (sheet, place, part) in [
        (",Grass\nfire,\"1,200\"", "2:7", "ambiguous"),
        (",Grass,Ice\nfire,2,x", "2:8", "unknown name `x`"),
        (",Grass,Ice\nfire,2,2\n,1,1", "3:2", "no key"),
        (",Grass,Ice\nfire,2,2\nfire,1,1", "3:1", "given twice"),
        (",Grass,GRASS\nfire,2,2", "1:8", "`GRASS` and `Grass`"),
        ("fire,2\nwater,3", "1:1", "not the header"),
    ] {
        let folder =
            folder(&[("chart.csv", sheet), ("a.ron", &battle(r#"(file: "chart.csv", default: 1)"#, "", ""))]);
        folder.skirmish(&["check", "a.ron"]).refused(&[&format!("chart.csv:{place}\n"), part]);
    }
}

#[test]
fn an_explanation_names_the_row_and_the_column_of_each_factor() {
    let scenario = r#"(
        rules: (
            stats: {"max_health": 100},
            tables: {
                "chart": (rows: {"fire": {"moss": 2, "stone": 0.25}, "ice": {"moss": 3}}, default: 1),
                "bonus": (rows: {1: 4, 5: 8}),
            },
            abilities: {"Burn": (kind: "fire", effects: [
                Damage(amount: "lookup('chart', kind, target) * lookup('bonus', level)"),
                Damage(amount: "lookup('chart', 'ice', target) + lookup('chart', kind, 'moss') + lookup('chart', kind, owner)"),
            ])},
            classes: {"Mage": (abilities: ["Burn"]), "Golem": (tags: ["moss", "stone"])},
        ),
        characters: [(name: "A", class: "Mage", level: 7), (name: "B", class: "Golem")],
        actions: [Cast(who: "A", ability: "Burn", target: "B")],
    )"#;
    let log = crate::support::on(scenario, "run --explain").ok();
    let factors = Vec::from_iter(log.lines().filter_map(|line| line.strip_prefix("      ")));
    let expected = [
        "chart, row fire, column moss: 2",
        "chart, row fire, column stone: 0.25",
        "bonus, row 5 for 7: 8",
        "chart, row ice, column moss: 3",
        "chart, row ice, column stone: 1 by default",
        "chart, row fire, column moss: 2",
        "chart, row fire, no column for Mage: 1 by default",
    ];
    assert_eq!(factors, expected, "{log}");
}

#[test]
fn a_sheet_may_have_a_line_for_each_entry() {
    let long = r#"(file: "chart.csv", row: "move", column: "Against", value: "factor", default: 1)"#;
    let sheet =
        "id,factor,move,against\n1,2,fire,Grass\n2,0.25,water,Grass\n3,3,fire,Ice\n4,,water,Ice\n5,,,\n";
    let rules = r#"tables: {"ids": (file: "ids.csv", row: "a", column: "b", value: "c"), "one": (file: "ids.csv", row: "c", value: "b")}"#;
    let actions = expect(&[
        "lookup('chart', 'fire', B) == 6 and lookup('chart', 'water', B) == 0.25",
        "lookup('ids', 10, 12) == 200 and lookup('ids', 2, 12) == 50 and lookup('one', 100) == 1",
    ]);
    let ids = "a,b,c\n10,1,100\n2,12,50\n10,12,200\n";
    assert_holds(&[("chart.csv", sheet), ("ids.csv", ids)], &battle(long, rules, &actions));
    for (chart, sheet, parts) in [
        (long.into(), sheet.replace("water,Ice", "fire,Ice"), ["chart.csv:5:", "given twice"]),
        (long.into(), sheet.replace("3,fire,Ice", "3,fire,"), ["chart.csv:4:", "`against`"]),
        (long.into(), sheet.replace("3,fire,", "3,fire.,"), ["chart.csv:4:", "is spelt `fire`"]),
        (long.replace("factor", "factr"), sheet.into(), ["no column `factr`", "`factor`?"]),
        (long.replace("Against", "move"), sheet.into(), ["a.ron:4:", "the same column"]),
        (long.replace(r#"row: "move","#, ""), sheet.into(), ["a.ron:4:", "both `row` and `value`"]),
        (long.replace(r#"file: "chart.csv","#, ""), sheet.into(), ["a.ron:4:", "it has none"]),
    ] {
        folder(&[("chart.csv", &sheet), ("a.ron", &battle(&chart, "", ""))])
            .skirmish(&["check", "a.ron"])
            .refused(&parts);
    }
}

#[test]
fn scale_rounds_after_each_of_a_characters_types_in_their_order() {
    let chart =
        r#"(rows: {"fire": {"Ice": 2, "Grass": 0.5}, "water": {"Grass": 1.5, "Ice": 0.5}}, default: 1)"#;
    // B is of Grass, and then of Ice, and of Grass once more.
    let actions = expect(&[
        "scale(101, 'chart', 'fire', B, 'floor') == 100 and scale(101, 'chart', 'fire', B, 'ceil') == 102",
        "scale(3, 'chart', 'water', B, 'floor') == 2 and scale(3, 'chart', 'water', B, 'round') == 3",
        "scale(7.5, 'chart', 'fire', C, 'floor') == 7 and scale(3, 'chart', 'fire', 'Grass', 'floor') == 1",
    ]);
    assert_holds(&[], &battle(chart, "", &actions));
    let rules = r#"abilities: {"Flame": (effects: [
        Let(name: "base", value: "d2"), Damage(amount: "scale(base + d3, 'chart', kind, target, 'floor')"),
    ])}"#;
    let text = battle(chart, rules, r#"Cast(who: "A", ability: "Flame", target: "B")"#)
        .replace("actions:", r#"metrics: {"lost": "1000 - B.health"}, actions:"#);
    // The sums 2, 3, 3, 4, 4 and 5 are rounded down to even numbers.
    let odds = crate::support::on(&text, "odds --format json").json();
    assert!((crate::support::number(&odds, "/metrics/lost/mean") - 3.0).abs() < 1e-9, "{odds}");
    crate::support::on(&text, "run --explain").ok();
    crate::support::on(&text.replace(", 'floor'", ""), "run").refused(&["way of rounding", "`'floor'`"]);
}

#[test]
fn a_key_that_nothing_can_look_up_is_reported_beside_a_tag_or_kind_without_one() {
    let folder = Folder::new();
    folder.skirmish(&["new", "game", "--template", "monsters"]).ok();
    let (chart, rules) = (folder.read("game/chart.csv"), folder.read("game/rules.ron"));
    let with = |chart: &str, rules: &str, command| {
        folder
            .write("game/chart.csv", chart)
            .write("game/rules.ron", rules)
            .skirmish(&[command, "game/battle.ron"])
    };
    let column = chart.replacen("Moss", "Plant", 1);
    with(&column, &rules, "sim").refused(&[
        "chart.csv:1:25",
        "column `Plant`",
        "`Moss` has a row there but no column",
    ]);
    with(&chart.replace("\nMoss", "\nPlant"), &rules, "run").refused(&[
        "chart.csv:4:1",
        "row `Plant`",
        "`Moss`",
    ]);
    // An ability's name is a word too, but no character's type.
    with(&chart.replacen("Moss", "Snap", 1), &rules, "run").refused(&["column `Snap`"]);
    let both = with(&chart.replace("Moss", "Plant"), &rules, "check").err;
    assert!(both.contains("column `Plant` of `chart`, which has no column for `Moss`"), "{both}");
    let unused = rules.replace(r#"["Stone", "Moss"]"#, r#"["Stone"]"#);
    let tagged = rules.replace(r#"["Stone", "Moss"]"#, r#"["Stone", "Moss", "boss"]"#);
    let declared = rules.replace("version: 1,", r#"tags: ["Plant"],"#);
    for (chart, rules) in [(&chart, &rules), (&chart, &unused), (&chart, &tagged), (&column, &declared)] {
        let ran = with(chart, rules, "check");
        assert!(ran.code == Some(0) && !ran.err.contains("warning"), "{}", ran.err);
    }
}
