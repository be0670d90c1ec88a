//! The line games. `tests/cases/GAME` holds inputs, each with its exact output.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use proptest::prelude::*;
use skirmish::Engine;
use skirmish_games::{Console, Game, Terminal};

use crate::support::{Folder, Ran, events, finish, lines, piped, program, repository, skirmish};

const GAMES: [&str; 5] = ["heroes", "defenders", "adventurers", "inventory", "log-line"];
const PARTY: &str = r#"[{"type": "warrior", "name": "Ada"}, {"type": "mage", "name": "Bo"}]"#;

fn play(game: &str, input: impl AsRef<[u8]>) -> Ran {
    piped(&["play", game], input)
}

fn case(game: &str, name: &str) -> [String; 2] {
    ["in", "out"]
        .map(|end| std::fs::read_to_string(repository(&format!("tests/cases/{game}/{name}.{end}"))).unwrap())
}

/// Plays under a copy of the game's ruleset in which `old` has become `new`.
fn play_edited(game: &str, old: &str, new: &str, input: &str) -> Ran {
    let rules = std::fs::read_to_string(repository(&format!("assets/rulesets/{game}.ron"))).unwrap();
    assert!(rules.contains(old));
    let folder = Folder::new();
    folder.write("copy.ron", rules.replacen(old, new, 1));
    finish(program().args(["play", game, "--rules"]).arg(folder.path("copy.ron")), input.as_bytes())
}

/// The output and the notes of a game whose input is a terminal, and whether it ended well.
fn typed(game: Game, input: &[u8]) -> (String, String, bool) {
    let rules = Engine::new().parse(&format!("(rules: {:?}, actions: [])", game.ruleset())).unwrap();
    let (mut input, mut output, mut notes) = (input, Vec::new(), Vec::new());
    let terminal = Terminal { input: true, output: true };
    let ended = game.play(
        &rules,
        &Default::default(),
        &mut Console::new(&mut input, &mut output, &mut notes, terminal),
    );
    (String::from_utf8(output).unwrap(), String::from_utf8(notes).unwrap(), ended.is_ok())
}

#[test]
fn every_case_gives_its_output_byte_for_byte() {
    for game in GAMES {
        let files = std::fs::read_dir(repository(&format!("tests/cases/{game}"))).unwrap();
        let inputs: Vec<_> =
            files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "in").collect();
        assert!(inputs.len() >= 4);
        for path in inputs {
            let [input, output] = case(game, path.file_stem().unwrap().to_str().unwrap());
            assert_eq!(play(game, input).ok(), output, "{}", path.display());
        }
    }
}

#[test]
fn each_games_scenario_prints_its_first_example() {
    for game in &GAMES[..4] {
        let [_, output] = case(game, "example-1");
        assert_eq!(skirmish(&["run", &format!("assets/scenarios/{game}.ron")]).ok(), output);
    }
}

#[test]
fn input_as_people_save_it_gives_the_same_output() {
    for game in GAMES {
        let [input, output] = case(game, "mixed-1");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{feff}{}", input.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
        };
        let variants = [
            input.replace('\n', "\r\n").into_bytes(),
            input.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{input}\u{1a}").into_bytes(),
            format!("\n{}", input.replace('\n', " \t\n\n \u{a0}").replace('|', "  | ")).into_bytes(),
            input.trim_end().into(),
            input.replacen('ö', "o\u{308}", 1).into_bytes(),
            input.replace(", ", ",\n").replace("\": ", "\"\n:\n").into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for (index, variant) in variants.into_iter().enumerate() {
            assert_eq!(play(game, variant).ok(), output, "{game}, variant {index}");
        }
    }
}

#[test]
fn commands_and_classes_may_have_any_letter_case_and_names_keep_theirs() {
    let heroes = play("heroes", "HERO ROGUE|ada\nHero\tMage|ADA\nAttack ada|ADA\n").ok();
    assert_eq!(heroes, "ada attacks ADA\nADA takes 17.1 damage (HP 62.9)\n");
    let defenders = play("defenders", "MAGE\nada\n9\n1\n1\n2\nSetAbility  ICE 4\nUSEABILITY\n").ok();
    assert_eq!(defenders, "Casts ice shard for 4 damage\n");
    let json =
        r#"[{"Name": " a\"]} ", "TYPE": "Mage"},][{"action": "Status", "character": "0", "amount": null}]"#;
    assert_eq!(play("adventurers", json).ok(), "a\"]} - Level 1, HP: 100, Alive: Yes\n");
    assert_eq!(play("inventory", "ITEM\nrope\n2.50\n").ok(), "rope: 2.5 gold\nTotal: 2.5 gold\n");
}

#[test]
fn a_name_cannot_steer_the_terminal_or_break_a_line() {
    assert_eq!(
        play("heroes", "hero mage|\x1b[2J\\\"\nlevel \x1b[2J\\\"").ok(),
        "\\u{1b}[2J\\\" reached level 2!\n"
    );
    let json = r#"[{"type": "mage", "name": "a\nb"}] [{"action": "xp", "character": 0, "amount": 1}]"#;
    assert_eq!(play("adventurers", json).ok(), "a\\nb gained 1 XP\n");
}

#[test]
fn a_bad_line_is_refused_with_its_number_and_what_was_expected() {
    let hero = |line: &str| ("heroes", format!("hero mage|Ada\r\n\r\n{line}\n"));
    let defender = |rest: &str| ("defenders", format!("mage\nAda\n{rest}\n"));
    let acts = |action: &str| ("adventurers", format!("{PARTY}\n[\n{action}\n"));
    let item = |rest: &str| ("inventory", format!("item\nRope\n{rest}"));
    for ((game, input), parts) in [
        (hero("atack Ada|Ada"), ["line 3: unknown command `atack`", "did you mean `attack`"]),
        (hero("hero bard|Bo"), ["line 3: unknown class `bard`", "warrior, mage or rogue"]),
        (hero("hero rogue|Ada"), ["line 3: there is already", "its own name"]),
        (hero("hero rogue| "), ["line 3: a name cannot be empty", "write a name"]),
        (hero("attack Ada|ada"), ["line 3: unknown character `ada`", "letter case"]),
        (hero("attack Ada"), ["line 3: `attack` takes 2 fields, found 1", "attack NAME|TARGET"]),
        (hero("cast Ada|first|Ada"), ["line 3: expected a number for the index", "`first`"]),
        (hero("cast Ada|0.5|Ada"), ["line 3: expected a whole number", "`0.5`"]),
        (hero("learn Ada|Zap|nan|1"), ["line 3: expected a number for the cost", "`nan`"]),
        (hero("learn Ada|Zap|-1|1"), ["line 3: the cost cannot be -1", "from 0"]),
        (hero("learn Ada|Zap|1|1e999"), ["line 3:", "limit of 1e12"]),
        (hero(&"x".repeat((1 << 20) + 1)), ["line 3:", "limit of 1 MiB"]),
        (defender("0"), ["line 3: the health cannot be 0", "from 1"]),
        (defender("9\n1\nsome"), ["line 5: expected a number for the magic resist", "`some`"]),
        (defender("9\n1"), ["line 4: the input ends here", "the magic resist"]),
        (
            defender("9\n1\n1\n1\nsetability wind 3"),
            ["line 7: unknown ability `wind`", "fire, ice or strike"],
        ),
        (defender("9\n1e12\n1"), ["line 5:", "1e12"]),
        (acts(r#"{"action": "status", "character": 2}]"#), ["line 3: `character` is 2", "from 0 to 1"]),
        (acts(r#"{"action": "status", "character": -1}]"#), ["line 3: `character` is -1", "from 0 to 1"]),
        (
            acts(r#"{"action": "xp", "character": 0, "amount": "lots"}]"#),
            ["line 3: expected a number", "`lots`"],
        ),
        (acts(r#"{"action": "xp", "character": 0}]"#), ["line 3:", "no `amount`"]),
        (acts(r#"{"action": "status", "character": 0, "character": 1}]"#), ["line 3:", "`character` twice"]),
        (acts(r#"{"action": "status", "character": 0, "who": 1}]"#), ["line 3: unknown key `who`", "only"]),
        (
            acts("{\"action\": \"status\",\n\ncharacter: 0}]"),
            ["line 5: this is not JSON", "key must be a string"],
        ),
        (acts("{\"action\":\n1"), ["line 3: this object is never closed", "`}`"]),
        (acts("] []"), ["line 3: expected the end of the input", "two JSON arrays"]),
        (acts(""), ["inside an array", "`]`"]),
        (("adventurers", PARTY.replace("Bo", "Ada")), ["line 1: there is already", "`Ada`"]),
        (("adventurers", String::new()), ["line 1: the input is empty", "two JSON arrays"]),
        (("defenders", String::new()), ["line 1: the input ends here", "the class"]),
        (item("1,5"), ["line 3: expected a number for the value", "a point"]),
        (item(""), ["line 2: the input ends here", "the item's value"]),
        (item("1\nsword"), ["line 4: unknown kind of item `sword`", "weapon, potion or item"]),
    ] {
        play(game, input).refused(&parts);
    }
    play("heroes", b"\nhero mage|J\xf6rg\n").refused(&["line 2: this is not UTF-8"]);
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    skirmish(&["play", "log-line", "--width", "0"]).refused(&["--width", "from 1"]);
    skirmish(&["play", "log-line", "--rules", "heroes"]).refused(&["no ruleset"]);
    skirmish(&["play", "heroes", "--width", "2"]).refused(&["`log-line` only"]);
    skirmish(&["play", "heroes", "--rules", "assets/scenarios/heroes.ron"]).refused(&["is a scenario"]);
}

#[test]
fn from_a_pipe_a_bad_line_ends_the_game_after_the_output_so_far() {
    let ran = play("heroes", "hero mage|Ada\nlevel Ada\nfly Ada\nlevel Ada\n");
    assert_eq!((ran.code, ran.out.as_str()), (Some(2), "Ada reached level 2!\n"));
}

#[test]
fn at_a_terminal_the_game_gives_a_hint_and_goes_on_after_a_bad_line() {
    let long = format!("hero mage|Ada\nfly Ada\n{}\nlevel Ada\n", "x".repeat(2 << 20));
    let (output, notes, ended_well) = typed(Game::Heroes, long.as_bytes());
    assert_eq!((output.as_str(), ended_well), ("Ada reached level 2!\n", true));
    assert!(
        notes.contains("hero CLASS|NAME") && notes.contains("line 2:") && notes.contains("line 3:"),
        "{notes}"
    );
    assert_eq!(notes.matches("error").count(), 2);

    assert_eq!(typed(Game::Inventory, b"item\nRope\nfive\n5\n").0, "Rope: 5 gold\nTotal: 5 gold\n");
    assert_eq!(typed(Game::Defenders, b"bard\nmage\nAda\nx\n9\n1\n1\n1\nfly\nstatus\n").0, "Ada: 9/9 HP\n");
    let xp = |index| format!(r#"[{{"action": "xp", "character": {index}, "amount": 5}}]"#);
    let retyped = [PARTY.replace("mage", "bard"), PARTY.into(), xp(2), xp(1), xp(0)].join("\n");
    assert_eq!(typed(Game::Adventurers, retyped.as_bytes()).0, "Bo gained 5 XP\nAda gained 5 XP\n");
}

#[test]
fn each_line_is_answered_before_the_next_is_written() {
    for (game, input, answer) in [
        ("heroes", "hero mage|Ada\nlevel Ada\n", "Ada reached level 2!\n"),
        ("defenders", "mage\nAda\n9\n1\n1\n5\nstatus\r", "Ada: 9/9 HP\n"),
        (
            "adventurers",
            &format!("{PARTY}\n[{}\n", r#"{"action": "xp", "character": 0, "amount": 5},"#),
            "Ada gained 5 XP\n",
        ),
        ("inventory", "item\nRope\n5\n", "Rope: 5 gold\n"),
        ("log-line", "", "Enter a name:\n"),
    ] {
        let mut child =
            program().args(["play", game]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(line, answer);
    }
}

#[test]
fn a_closed_pipe_ends_the_game_quietly() {
    let mut command = program();
    command.args(["play", "heroes"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"hero mage|Ada\nlevel Ada\n").unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_wrong_number_of_actions_is_only_a_warning() {
    let ran = play("defenders", &case("defenders", "example-2")[0]);
    assert!(ran.err.contains("warning: line 6: the number of actions is given as 6, but the input has 7"));
    assert_eq!(play("defenders", &case("defenders", "example-1")[0]).err, "");
}

#[test]
fn an_edited_ruleset_changes_the_numbers_and_the_lines() {
    // 15 × 2 − 4 × 0.5
    let stronger = play_edited("heroes", "* 1.2", "* 2", &case("heroes", "example-1")[0]).ok();
    assert!(stronger.starts_with("Aragorn attacks Orc\nOrc takes 28.0 damage (HP 72.0)\n"), "{stronger}");
    let sharper = play_edited("inventory", "25", "30", "weapon\nAxe\n1\n").ok();
    assert_eq!(sharper, "Axe: 1 gold, 30 damage\nTotal: 1 gold\n");
    let set =
        piped(&["play", "heroes", "--set", "messages.level_up={name} rises"], "hero mage|Ada\nlevel Ada\n");
    assert_eq!(set.ok(), "Ada rises\n");
}

#[test]
fn an_edited_ruleset_brings_its_own_classes_and_kinds() {
    let monk = r#"classes: {"Monk": (stats: {"calm": 1, "poise": 1, "attack_power": "calm * 10 + poise"}),"#;
    let defenders = play_edited("defenders", "classes: {", monk, "monk\nAda\n9\n4\n2\n1\nattack\n").ok();
    assert_eq!(defenders, "Ada attacks for 42 damage\n");
    let heroes =
        play_edited("heroes", "classes: {", "classes: {\"Monk\": (),", "hero monk|Ada\nattack Ada|Ada\n")
            .ok();
    assert_eq!(heroes, "Ada attacks Ada\nAda takes 7.5 damage (HP 92.5)\n");
    let gem = r#"items: {"Gem": (params: {"gold": 0}, value: "gold * 2"),"#;
    assert_eq!(
        play_edited("inventory", "items: {", gem, "gem\nRuby\n4\n").ok(),
        "Ruby: 8 gold\nTotal: 8 gold\n"
    );
}

#[test]
fn in_a_battle_the_weapon_is_equipped_and_the_potion_drunk() {
    let battle = events(
        r#"(rules: "inventory",
            characters: [(name: "A", class: "Adventurer", equipped: ["Weapon"]), (name: "B", class: "Adventurer", items: ["Potion"])],
            actions: [Fight(max_rounds: 2)])"#,
    );
    assert_eq!(lines(&battle)[7..10], ["B takes 30 damage (HP 40)", "B uses Potion", "B heals 50 (HP 90)"]);
}

#[test]
fn log_line_has_a_width_and_speaks_german() {
    let ran = piped(&["play", "log-line", "--width", "1", "--lang", "de"], "Anna\nAnna\nBen\nben\nBen\n");
    let round = "Gib bitte einen Namen ein:\n\x0cWer steht vorne?\n";
    assert_eq!(ran.ok(), format!("{round}{round}Falsch! Vorne stand Ben. Richtige Tipps: 1\n"));
}

#[test]
fn log_line_clears_a_terminal_with_its_scrollback() {
    let (mut input, mut output, mut notes) = (&b"Anna\n"[..], Vec::new(), Vec::new());
    let console =
        &mut Console::new(&mut input, &mut output, &mut notes, Terminal { input: true, output: true });
    skirmish_games::log_line(1.try_into().unwrap(), Default::default(), console).unwrap();
    assert_eq!(output, b"Enter a name:\n\x1b[H\x1b[2J\x1b[3JWho is at the front?\n");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_input_neither_panics_nor_reaches_the_terminal_raw(
        game in proptest::sample::select(vec![Game::Heroes, Game::Defenders, Game::Adventurers, Game::Inventory]),
        damage in proptest::collection::vec(any::<(proptest::sample::Index, u8)>(), 1..12),
    ) {
        let mut input = case(game.ruleset(), "mixed-1")[0].clone().into_bytes();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut input) = *byte);
        let (output, notes, _) = typed(game, &input);
        prop_assert!(!(output + &notes).contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')));
    }
}
