//! Any bytes, given to any line game, are played or refused, and nothing printed can steer a terminal.
#![no_main]

use std::num::NonZeroU32;
use std::path::Path;
use std::sync::LazyLock;

use skirmish_games::{Console, Game, Language, Terminal, log_line};
use skirmish_rules::{BuiltIn, Loader, Scenario};

const GAMES: [Game; 4] = [Game::Heroes, Game::Defenders, Game::Adventurers, Game::Inventory];
const RULESETS: &[BuiltIn] = &[
    ("heroes", include_str!("../../../assets/rulesets/heroes.ron")),
    ("defenders", include_str!("../../../assets/rulesets/defenders.ron")),
    ("adventurers", include_str!("../../../assets/rulesets/adventurers.ron")),
    ("inventory", include_str!("../../../assets/rulesets/inventory.ron")),
];
static RULES: LazyLock<[Scenario; 4]> = LazyLock::new(|| {
    let loader = Loader { built_ins: RULESETS, ..Loader::default() };
    GAMES.map(|game| loader.rules(Path::new(game.ruleset())).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The first byte chooses the game, and whether it goes on after a bad line.
    let Some((&choice, mut input)) = bytes.split_first() else { return };
    let (index, terminal) = (usize::from(choice % 5), Terminal { input: choice % 10 >= 5, output: false });
    let (mut output, mut notes) = (Vec::new(), Vec::new());
    let mut console = Console::new(&mut input, &mut output, &mut notes, terminal);
    let _ = match GAMES.get(index) {
        Some(game) => game.play(&RULES[index], &Default::default(), &mut console),
        None => log_line(NonZeroU32::new(3).unwrap(), Language::English, &mut console),
    };
    let printed = String::from_utf8([output, notes].concat()).unwrap();
    assert!(!printed.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t' | '\x0c')), "{printed:?}");
});
