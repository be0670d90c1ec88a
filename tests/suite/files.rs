//! The files that commands write, and the exit code when a result cannot be delivered.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::support::{Folder, Ran, finish, program};

const RULES: &str =
    r#"(stats: {"max_health": 3}, attack: [Damage(amount: "1d2")], classes: {"C": (), "D": ()})"#;
const BATTLE: &str =
    r#"(rules: "rules.ron", characters: [(name: "A", class: "C"), (name: "B", class: "C")])"#;
/// Each command that writes a file, up to the file's name.
const WRITERS: [&str; 13] = [
    "run FILE --html",
    "sim FILE -n 5 --html",
    "odds FILE --html",
    "compare FILE --set seed=1 -n 5 --html",
    "compare other.ron FILE -n 5 --html",
    "sweep FILE --vary characters.A.level=1,2 -n 5 --html",
    "tune FILE --vary characters.A.level=1..2 -n 5 --html",
    "tune FILE --vary characters.A.level=1..2 --expect -n 5 --html",
    "rank FILE --stats A -n 5 --html",
    "matchups FILE -n 5 --html",
    "test FILE --junit",
    "bench FILE --quick -n 2 --repeats 1 --html",
    "bench FILE --quick -n 2 --repeats 1 --save",
];

fn game() -> Folder {
    let folder = Folder::new();
    folder.write("rules.ron", RULES).write("battle.ron", BATTLE).write("other.ron", BATTLE);
    folder
}

/// Runs a line of shell, in which `skirmish` is the program.
fn shell(folder: &Folder, line: &str) -> Ran {
    let script = format!("skirmish() {{ \"$0\" \"$@\"; }}; {line}");
    let mut command = Command::new("sh");
    finish(command.args(["-c", &script, env!("CARGO_BIN_EXE_skirmish")]).current_dir(folder.path("")), b"")
}

#[test]
fn no_command_overwrites_what_it_reads_or_any_ron_file() {
    let folder = game();
    folder.write("battle.txt", BATTLE).write("unrelated.RON", "mine");
    symlink("battle.txt", folder.path("soft.html")).unwrap();
    symlink("unrelated.RON", folder.path("astray.html")).unwrap();
    std::fs::hard_link(folder.path("rules.ron"), folder.path("hard.html")).unwrap();
    for writer in WRITERS.map(|writer| writer.replace("FILE", "battle.txt")) {
        for output in ["./battle.txt", "rules.ron", "soft.html", "hard.html", "unrelated.RON", "astray.html"]
        {
            shell(&folder, &format!("skirmish {writer} {output}")).refused(&[output, "would be overwritten"]);
        }
    }
    shell(&folder, "skirmish run - --html battle.txt < battle.txt").refused(&["reads it"]);
    shell(&folder, "skirmish test --junit *.ron").refused(&["battle.ron"]);
    let kept = ["battle.txt", "battle.ron", "rules.ron", "unrelated.RON"].map(|name| folder.read(name));
    assert_eq!(kept, [BATTLE, BATTLE, RULES, "mine"]);
}

#[test]
fn an_output_replaces_only_an_empty_file_or_one_of_its_own_kind() {
    let folder = game();
    folder.write("battle.ron", BATTLE.replace("])", r#"], expect: [WinRate(team: "A", min: 0)])"#));
    let made = "skirmish run battle.ron --html page; skirmish test battle.ron --junit junit;
        skirmish bench battle.ron --quick -n 2 --repeats 1 --save save;
        for part in 1 2; do skirmish sim battle.ron -n 4 --shard $part/2 > part-$part.json; done";
    shell(&folder, made).ok();
    folder.write("levels.csv", "name,level\nOne,1\n").write("notes.html", "to do");
    folder.write("map.xml", "<?xml version=\"1.0\"?>\n<map/>").write("late", " ".repeat(5_000) + "mine");
    let names = ["page", "junit", "save", "part-1.json", "levels.csv", "notes.html", "map.xml", "late"];
    for writer in WRITERS.map(|writer| writer.replace("FILE", "battle.ron")) {
        let own = writer.rsplit("--").next().unwrap().replace("html", "page");
        for name in names.into_iter().filter(|name| *name != own) {
            let before = folder.read(name);
            shell(&folder, &format!("skirmish {writer} {name}")).refused(&[name, "it is not a"]);
            assert_eq!(folder.read(name), before, "{writer} {name}");
        }
        for before in [String::new(), folder.read(&own) + "\n\n"] {
            let ran = shell(folder.write("out", &before), &format!("skirmish {writer} out"));
            assert!(ran.code != Some(2) && folder.read("out") != before, "{writer}: {}", ran.err);
        }
    }
    let first = folder.read("part-1.json");
    shell(&folder, "skirmish merge --html part-*.json").refused(&["part-1.json", "not an HTML page"]);
    assert_eq!(folder.read("part-1.json"), first);
}

#[test]
fn shards_and_baselines_are_inputs_too() {
    let folder = game();
    let bench = "skirmish bench battle.ron --quick -n 2 --repeats 1";
    shell(&folder, &format!("skirmish sim battle.ron -n 4 --shard 1/1 > a.json; {bench} --save b.json")).ok();
    let before = [folder.read("a.json"), folder.read("b.json")];
    shell(&folder, "skirmish merge a.json --html a.json").refused(&["reads it"]);
    shell(&folder, &format!("{bench} --baseline b.json --html b.json")).refused(&["reads it"]);
    shell(&folder, &format!("{bench} --save c --html ./c")).refused(&["one file"]);
    assert_eq!([folder.read("a.json"), folder.read("b.json")], before);
    shell(&folder, &format!("{bench} --baseline b.json --max-slowdown 1e12 --save b.json")).ok();
}

#[test]
fn an_open_descriptor_is_added_to() {
    let folder = game();
    for redirection in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        shell(
            folder.write("log", "earlier\n"),
            &format!("skirmish sim battle.ron -n 5 --html {redirection}"),
        )
        .ok();
        assert!(folder.read("log").starts_with("earlier\n<!DOCTYPE"), "{redirection}");
    }
    shell(&folder, "skirmish sim battle.ron -n 5 --html /dev/stdout > log").ok();
    let log = folder.read("log");
    assert!(log.starts_with("<!DOCTYPE") && log.split_once("</html>").unwrap().1.contains("Outcome"));
}

#[test]
fn a_dash_prints_the_file_in_place_of_the_result() {
    let folder = game();
    let junit = shell(&folder, "skirmish test battle.ron --junit -").ok();
    assert!(junit.starts_with("<?xml") && junit.ends_with("</testsuites>\n"), "{junit}");
    for command in ["run", "sim -n 5"] {
        let page = shell(&folder, &format!("skirmish {command} battle.ron --html -")).ok();
        assert!(page.starts_with("<!DOCTYPE") && page.ends_with("</html>\n"), "{command}");
    }
    assert!(!folder.path("-").exists());
}

#[test]
fn a_read_only_file_stays_and_a_dangling_link_is_followed() {
    let folder = game();
    shell(folder.write("kept.html", "mine"), "chmod a-w kept.html; skirmish run battle.ron --html kept.html")
        .refused(&["read-only"]);
    assert_eq!(folder.read("kept.html"), "mine");
    folder.write("site/index.html", "");
    symlink("new.html", folder.path("site/latest.html")).unwrap();
    shell(&folder, "skirmish run battle.ron --html site/latest.html").ok();
    assert!(folder.path("site/latest.html").is_symlink() && folder.read("site/new.html").contains("<html"));
}

#[test]
fn an_output_that_cannot_be_written_is_found_before_any_battle() {
    let folder = game();
    // Had a battle been run, the error would be this one.
    folder.write("rules.ron", RULES.replace("1d2", "1 / (health - health)"));
    for writer in WRITERS.map(|writer| writer.replace("FILE", "battle.ron")) {
        for output in ["missing/out", ".", "new/"] {
            shell(&folder, &format!("skirmish {writer} {output}")).refused(&["cannot write", output]);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_costs_neither_the_result_nor_the_exit_code() {
    let folder = game();
    let ran = shell(&folder, "skirmish sim battle.ron -n 5 --html /dev/full");
    ran.refused(&["No space left"]);
    assert!(ran.out.contains("of 5 battles"), "{}", ran.out);
    for flag in ["--help", "--version", "help sim"] {
        shell(&folder, &format!("skirmish {flag} > /dev/full")).refused(&["cannot write the output"]);
    }
}

#[test]
fn a_verdict_survives_a_closed_pipe() {
    let folder = game();
    // The log of the fight fills any buffer long before the `Expect` is reached.
    let long = BATTLE.replace("])", r#"], actions: [Fight(), Expect(that: "1 > 2")])"#);
    folder.write("fails.ron", &long).write("broken.ron", "(characters: [");
    folder.write("faulty.ron", long.replace("1 > 2", "1 / (rounds - rounds)"));
    for (command, code) in [
        ("test fails.ron -n 5", 1),
        ("test fails.ron -n 5 --junit -", 1),
        ("sim fails.ron -n 5", 1),
        ("odds fails.ron", 1),
        ("run fails.ron", 1),
        ("run fails.ron --set stats.max_health=1000", 1),
        ("run faulty.ron", 2),
        ("tune battle.ron --vary stats.max_health=1..2 --target 0 -n 50", 1),
        ("check broken.ron", 2),
        ("check broken.ron --format json", 2),
        ("--help", 0),
    ] {
        let mut skirmish = program();
        skirmish.current_dir(folder.path("")).args(command.split(' ')).stderr(Stdio::null());
        assert_eq!(
            skirmish.stdout(std::io::pipe().unwrap().1).status().unwrap().code(),
            Some(code),
            "{command}"
        );
    }
}

#[test]
fn junit_has_distinct_names_and_only_what_xml_can_hold() {
    let folder = game();
    let expect = r#"], metrics: {"m\u{fffe}\u{ffff}": 1}, expect: [
        WinRate(team: "A", min: 0.1), WinRate(team: "A", max: 0.2), Mean(of: "m\u{fffe}\u{ffff}", min: 0),
    ])"#;
    folder.write("battle.ron", BATTLE.replace("])", expect));
    let junit = shell(&folder, "skirmish test battle.ron battle.ron -n 20 --junit -").out;
    let names = junit.lines().filter(|line| line.contains("<testcase"));
    assert_eq!(names.collect::<std::collections::BTreeSet<_>>().len(), 6, "{junit}");
    assert!(junit.contains(r#"name="win rate of A (2)""#) && !junit.contains(['\u{fffe}', '\u{ffff}']));
}
