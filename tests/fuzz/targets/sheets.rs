//! Any bytes, imported as a sheet or read as a table, are errors that print safely, or rules that load back from their own RON.
#![no_main]

use std::path::Path;

use skirmish_fuzz::assert_all_print_safely;
use skirmish_rules::{FileSystem, Loader};

const USES: [&str; 5] = [
    r#"import: [(file: "sheet.csv", into: "classes", columns: {"HP": "max_health"})]"#,
    r#"import: [(file: "sheet.csv", into: "items", columns: {"HP": "max_health"})]"#,
    r#"import: [(file: "sheet.csv", into: "abilities")]"#,
    r#"import: [(file: "sheet.csv", into: "statuses")]"#,
    r#"tables: {"chart": (file: "sheet.csv")}"#,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The first byte chooses what the sheet is.
    let Some((&choice, sheet)) = bytes.split_first() else { return };
    let used = USES[usize::from(choice) % USES.len()];
    let rules = format!(r#"Ruleset(stats: {{"max_health": 9, "max_mana": 9, "power": 1}}, {used})"#);
    let files = FileSystem::of([("rules.ron".into(), rules.as_bytes().into()), ("sheet.csv".into(), sheet.into())]);
    let loader = Loader { file_system: files, ..Loader::default() };
    match loader.file(Path::new("rules.ron"), None) {
        Ok(rules) => {
            assert_all_print_safely(&rules.warnings());
            assert_eq!(loader.text("again", &rules.to_ron(), None).unwrap().to_ron(), rules.to_ron());
        }
        Err(error) => assert_all_print_safely(error.diagnostics()),
    }
});
