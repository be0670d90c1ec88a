//! What a variant costs beside its battles, in a game with much content.

use std::fmt::Write;
use std::path::Path;

use tempfile::TempDir;

/// A duel under rules with so many items, and as many monsters, each with an ability of its own. `pairs.csv` has as
/// many pairings of the monsters.
pub(crate) fn game(size: usize) -> TempDir {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).expect("it has room");
    let (mut items, mut monsters, mut abilities) = (String::new(), String::new(), String::new());
    for index in 0..size {
        let (bonus, health) = (index % 7, 20 + index % 40);
        _ = writeln!(
            items,
            r#""Item {index}": (slot: "hand", value: {}, modifiers: [(stat: "power", add: {bonus})]),"#,
            10 + index
        );
        _ = writeln!(
            abilities,
            r#""Bite {index}": (cooldown: 2, effects: [Damage(amount: "2d6 + {bonus}")]),"#
        );
        _ = writeln!(
            monsters,
            r#""Monster {index}": (stats: {{"max_health": {health}}}, abilities: ["Bite {index}"], tactics: [(use: "Bite {index}")]),"#
        );
    }
    write(
        "battle.ron",
        &format!(
            r#"Scenario(
                rules: (
                    stats: {{"max_health": 40, "power": 1}},
                    attack: [If(when: "1d20 > 8", then: [Damage(amount: "1d8 + power")])],
                    items: {{{items}}}, abilities: {{{abilities}}}, classes: {{"Hero": (), {monsters}}},
                ),
                characters: [(name: "A", class: "Hero"), (name: "B", class: "Monster 20")],
            )"#
        ),
    );
    let pairs = (0..size).map(|index| format!("Monster {index},Monster {}\n", index * 7 % size));
    write("pairs.csv", &format!("characters.A.class,characters.B.class\n{}", String::from_iter(pairs)));
    folder
}

/// The `cards` template with so many more cards, which have the tags that its tactics go by and are in no deck.
pub(crate) fn deck_builder(unused: usize) -> TempDir {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let card =
        |index| format!(r#""Card {index}": (extends: "{}"), "#, ["Cut", "Brace", "Whetstone"][index % 3]);
    let more = String::from_iter((0..unused).map(card)) + r#""Maul": ("#;
    for file in ["battle.ron", "rules.ron"] {
        let text = std::fs::read_to_string(format!("assets/templates/cards/{file}")).expect("it is there");
        std::fs::write(folder.path().join(file), text.replace(r#""Maul": ("#, &more)).expect("it has room");
    }
    folder
}

/// The seconds of a command, in which `DIR` stands for the game's folder.
pub(crate) fn seconds(game: &Path, command: &str) -> f64 {
    let arguments = command.split(' ').map(|word| word.replace("DIR", &game.to_string_lossy()));
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_skirmish"));
    let (time, output) = super::seconds(|| program.args(arguments).output().expect("the program runs"));
    assert!(output.status.success(), "`skirmish {command}` failed");
    time
}
