//! Any text is refused, or is a saved battle that goes on, and that can be saved and restored again.
#![no_main]

use std::sync::LazyLock;

use skirmish::{Battle, BattleSetup, Engine, SavedBattle, Scenario, Status};

const STEPS: usize = 20;
const STORED: [&str; 2] =
    [include_str!("../../stored/v1/saved-battle.ron"), include_str!("../../stored/v1-cards-and-map/saved-battle.ron")];

/// The scenarios of the seeds. Loading one for each input would leave no time for the rest of the file.
static SCENARIOS: LazyLock<[Scenario; 2]> =
    LazyLock::new(|| STORED.map(|text| Engine::new().scenario_of(&text.parse().unwrap()).unwrap()));

fn restore(saved: &SavedBattle, scenario: &Scenario) -> Option<Battle> {
    Engine::new().start(BattleSetup::restore(scenario, saved.clone())).ok()
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    // The first byte chooses a stored file, whose scenario is put back at the end of the input.
    let Some((choice, state)) = input.split_at_checked(1) else { return };
    let index = usize::from(choice == "1");
    let ending = &STORED[index][STORED[index].rfind("\n    scenario:").unwrap()..];
    let Ok(saved) = format!("{state}{ending}").parse::<SavedBattle>() else { return };
    let Some(mut battle) = restore(&saved, &SCENARIOS[index]) else { return };
    for _ in 0..STEPS {
        match battle.step() {
            Ok(Status::Running) => drop(battle.take_events()),
            Ok(Status::Waiting) => {
                let choice = battle.prompt().choices()[0].clone();
                battle.submit(&choice).unwrap();
            }
            Ok(_) => break,
            Err(_) => return,
        }
    }
    if let Ok(again) = battle.save() {
        assert!(restore(&again.to_string().parse().unwrap(), &SCENARIOS[index]).is_some(), "{again}");
    }
});
