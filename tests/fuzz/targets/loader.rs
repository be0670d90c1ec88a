//! Any bytes are errors that print safely, or a scenario that loads back from its own RON and runs.
#![no_main]

use skirmish::{BattleSetup, Engine, Status};
use skirmish_fuzz::assert_all_print_safely;
use skirmish_rules::{FileKind, Loader, read_text};

const STEPS: usize = 30;
/// Larger battles are legal, but too slow to learn anything from.
const CHARACTERS: usize = 100;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Without built-in rulesets, all the time goes into the input.
    let loader = Loader { explain: bytes.len() % 2 == 0, ..Loader::default() };
    let load = |text: &str| loader.text("input", text, Some(FileKind::Scenario));
    let scenario = match read_text("input", bytes).and_then(|text| load(&text)) {
        Ok(scenario) if scenario.program().script.cast.len() > CHARACTERS => return,
        Ok(scenario) => scenario,
        Err(error) => {
            assert!(!error.diagnostics().is_empty());
            return assert_all_print_safely(error.diagnostics());
        }
    };
    assert_all_print_safely(&scenario.warnings());
    assert_eq!(load(&scenario.to_ron()).unwrap().to_ron(), scenario.to_ron());
    let mut battle = Engine::new().start(BattleSetup::new(&scenario)).unwrap();
    for _ in 0..STEPS {
        match battle.step() {
            Ok(Status::Running) => drop(battle.take_events()),
            Ok(_) => break,
            Err(error) => return assert_all_print_safely(&[(*error).clone()]),
        }
    }
});
