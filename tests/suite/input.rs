//! Files as people save them give the same result as clean ones.

use crate::support::{Folder, finish, piped, program, repository, skirmish};

const RULES: &str = r#"Ruleset(
    stats: {"max_health": 100, "énergie": 3},
    attack: [Damage(amount: "2d6 + énergie", kind: "steel")],
    mitigation: "amount - 1",
    classes: {"Guérrier": ()},
    messages: {"defeat": "{name} falls,
and stays down"},
)
"#;

const SCENARIO: &str = r#"Scenario(
    version: 1,
    rules: "règles.ron",
    seed: 100,
    characters: [
        (name: "Zoé", class: "Guérrier", team: "red", level: 2),
        (name: "Orc", class: "Guérrier", count: 2),
    ],
    actions: [Fight(max_rounds: 100), Expect(that: "Zoé.level == 2")],
)
"#;

/// The log of the two files, saved by `save`.
#[track_caller]
fn log<T: AsRef<[u8]>>(save: impl Fn(&str) -> T) -> String {
    let folder = Folder::new();
    folder.write("règles.ron", save(RULES)).write("battle.ron", save(SCENARIO));
    folder.skirmish(&["run", "battle.ron"]).ok()
}

fn clean_log() -> String {
    let log = log(str::to_owned);
    assert!(log.contains("Zoé falls,\nand stays down\n"), "{log}");
    log
}

fn decomposed(text: &str) -> String {
    text.replace('é', "e\u{301}").replace('è', "e\u{300}")
}

#[test]
fn spelling_and_layout_change_nothing() {
    let forms: [(&str, fn(&str) -> String); 21] = [
        ("byte-order mark", |text| format!("\u{feff}{text}")),
        ("CRLF", |text| text.replace('\n', "\r\n")),
        ("CR", |text| text.replace('\n', "\r")),
        ("tabs", |text| text.replace("    ", "\t").replace(" + ", "\t+\t")),
        ("no-break spaces", |text| text.replace(": ", ":\u{a0}").replace(" + ", "\u{a0}+\u{a0}")),
        ("comments", |text| format!("// \"(\n{} // end", text.replace(": ", " /* a /* ) */ b */ : // c\n"))),
        ("trailing commas", |text| text.replace(")]", ",),]").replace("3}", "3,}")),
        ("no trailing commas", |text| text.replace(",\n)", ")").replace(",\n    ]", "]")),
        ("Some", |text| {
            let text = text.replace("\"red\"", "Some(\"red\")").replace("\"steel\"", "Some( \"steel\", )");
            text.replace("level: 2", "level: Some(2), count: None")
                .replace("\"règles.ron\"", "Some(\"règles.ron\")")
        }),
        ("headers", |text| {
            format!("#![enable(implicit_some)]\n#![enable(unwrap_newtypes, implicit_some)]\n{text}")
        }),
        ("no leading name", |text| text.replace("Scenario(", "(").replace("Ruleset(", "(")),
        ("100.0", |text| {
            text.replace("100", "100.0").replace("version: 1", "version: 1.0").replace(": 2)", ": 2.0)")
        }),
        ("1e2", |text| text.replace("100", "1e2")),
        ("suffixes", |text| {
            text.replace("seed: 100", "seed: 100u64").replace("100,", "100.0f64,").replace("3}", "3f32}")
        }),
        ("bytes of a character", |text| text.replace('é', r"\xc3\xa9")),
        ("continued lines", |text| text.replace(" + ", " \\\n    + ")),
        ("spaced headers", |text| format!("# ! [ enable ( /* ] */ implicit_some ) // ]\n ]\n{text}")),
        ("2D6", |text| text.replace("2d6", "2D6")),
        ("raw strings", |text| {
            text.replace("\"amount - 1\"", "r#\"amount - 1\"#").replace("\"red\"", "r\"red\"")
        }),
        ("decomposed accents", decomposed),
        ("accents in three spellings", |text| {
            text.replacen('é', "e\u{301}", 1).replacen('é', "e\\u{301}", 1)
        }),
    ];
    let clean = clean_log();
    for (form, save) in forms {
        assert_ne!([save(RULES), save(SCENARIO)], [RULES, SCENARIO], "{form}");
        assert_eq!(log(save), clean, "{form}");
    }
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

#[test]
fn utf16_with_a_mark_is_read_in_both_byte_orders() {
    assert_eq!(log(|text| utf16(text, u16::to_le_bytes)), clean_log());
    assert_eq!(log(|text| utf16(text, u16::to_be_bytes)), clean_log());
}

#[test]
fn names_may_be_in_any_script() {
    let clean = clean_log();
    for [name, stat] in
        [["Зоя", "сила"], ["勇者", "攻撃力"], ["ليلى", "قوة"], ["अर्जुन", "शक्ति"], ["용사", "힘"]]
    {
        assert_eq!(
            log(|text| text.replace("Zoé", name).replace("énergie", stat)),
            clean.replace("Zoé", name)
        );
    }
    assert_eq!(log(|text| text.replace("Orc", "🐉")), clean.replace("Orc", "🐉"));
}

#[test]
fn a_setting_finds_a_name_however_its_accents_are_typed() {
    let folder = Folder::new();
    folder.write("règles.ron", RULES).write("battle.ron", SCENARIO.replace("level: 2", "level: 1"));
    let setting = decomposed("characters.Zoé.level=2");
    assert_eq!(folder.skirmish(&["run", "battle.ron", "--set", &setting]).ok(), clean_log());
}

#[test]
fn a_file_with_decomposed_accents_in_its_name_is_found() {
    let folder = Folder::new();
    folder.write(&decomposed("règles.ron"), RULES).write("battle.ron", decomposed(SCENARIO));
    assert_eq!(folder.skirmish(&["run", "battle.ron"]).ok(), clean_log());
}

#[test]
fn paths_start_from_the_file_that_names_them_and_may_have_spaces() {
    let folder = Folder::new();
    folder.write("my game/base rules/règles.ron", RULES);
    folder.write("my game/more.RON", r#"(extends: "base rules\\règles.ron")"#);
    folder.write("my game/the fights/first one.ron", SCENARIO.replace("règles.ron", "../more.RON"));
    assert_eq!(folder.skirmish(&["run", "my game/the fights/first one.ron"]).ok(), clean_log());
    assert_eq!(
        skirmish(&["run", folder.path("my game/the fights/first one.ron").to_str().unwrap()]).ok(),
        clean_log()
    );
}

#[test]
fn a_dash_reads_standard_input_with_paths_from_the_working_directory() {
    let folder = Folder::new();
    folder.write("règles.ron", RULES);
    for input in [SCENARIO.into(), utf16(SCENARIO, u16::to_le_bytes)] {
        assert_eq!(
            finish(program().current_dir(folder.path("")).args(["run", "-"]), &input).ok(),
            clean_log()
        );
    }
    piped(&["check", "-"], "(sed: 1)").refused(&["<standard input>:1:2"]);
}

/// Asserts that `ron` reads the text, and that as a scenario it gives this log.
#[track_caller]
fn assert_is_ron_for(printed: &str, scenario: &str, log: &str) {
    ron::from_str::<ron::Value>(printed).unwrap_or_else(|error| panic!("{error}\n{printed}"));
    assert_eq!(piped(&["run", "-"], scenario).ok(), log);
}

#[test]
fn a_scenario_printed_as_ron_is_read_by_ron_and_gives_the_same_battle() {
    let mut tried = 0;
    for entry in std::fs::read_dir(repository("assets/scenarios")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        if !text.contains("Scenario(") {
            continue;
        }
        // The others need Rust components of their own, or take too long.
        let small = |scenario: &skirmish::Scenario| scenario.program().script.cast.len() < 100;
        let Some(scenario) = skirmish::Engine::new().load(&path).ok().filter(small) else { continue };
        let printed = scenario.to_ron();
        assert_is_ron_for(&printed, &printed, &skirmish(&["run", path.to_str().unwrap()]).ok());
        tried += 1;
    }
    assert!(tried >= 3);
}

#[test]
fn a_ruleset_listed_as_ron_is_read_by_ron_and_gives_the_same_battle() {
    let duel = |rules: &str| {
        format!(
            r#"(rules: {rules}, characters: [(name: "A", class: "Warrior"), (name: "B", class: "Mage")])"#
        )
    };
    let awkward = r#"(extends: "heroes", constants: {"a": -2, "b": 1e-7, "c": 1e30},
        messages: {"attack": "\"\\ \t\u{1b}\u{202e}\n\u{303} 🐉 {a} {b * c / 1e20}"})"#;
    for (rules, name) in [("\"standard\"", "standard"), ("\"heroes\"", "heroes"), (awkward, "-")] {
        let printed = piped(&["list", name, "--format", "ron"], rules).ok();
        assert_is_ron_for(&printed, &duel(&printed), &piped(&["run", "-"], duel(rules)).ok());
    }
}
