//! Any text is refused, or is a trained player that plays a battle to its end.
#![no_main]

use std::sync::LazyLock;

use skirmish::lab::TrainedPlayer;
use skirmish::{BattleSetup, Engine, Scenario};
use skirmish_fuzz::assert_all_print_safely;

static SCENARIO: LazyLock<Scenario> =
    LazyLock::new(|| Engine::new().parse(include_str!("../../stored/v2-trained-player/cards.ron")).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    match TrainedPlayer::parse("input", text) {
        Ok(player) => {
            if let Ok(mut battle) = Engine::new().start(BattleSetup::new(&SCENARIO).trained("Hero", &player)) {
                battle.run().unwrap();
            }
        }
        Err(error) => assert_all_print_safely(error.diagnostics()),
    }
});
