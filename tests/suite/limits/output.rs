//! Output that cannot be written, and names that a terminal would obey.

use std::process::Stdio;

use super::*;
use crate::support::Folder;

const COMMANDS: [&[&str]; 7] = [
    &["run"],
    &["run", "--format", "json"],
    &["check"],
    &["list"],
    &["list", "--format", "ron"],
    &["sim", "-n", "2"],
    &["odds"],
];

fn writing_to(output: impl Fn() -> Stdio) -> impl Iterator<Item = (Option<i32>, String)> {
    let folder = Folder::new();
    folder.write("duel.ron", duel("attack: [Damage(amount: 1)]", "Fight()"));
    COMMANDS.into_iter().map(move |command| {
        let ended =
            capped_program().args(command).arg(folder.path("duel.ron")).stdout(output()).output().unwrap();
        (ended.status.code(), String::from_utf8(ended.stderr).unwrap())
    })
}

#[test]
fn a_closed_pipe_is_no_error() {
    for (code, errors) in writing_to(|| std::io::pipe().unwrap().1.into()) {
        assert!(code == Some(0) && !errors.contains("error"), "{code:?} {errors}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_clear_error() {
    for (code, errors) in
        writing_to(|| std::fs::File::options().write(true).open("/dev/full").unwrap().into())
    {
        assert!(
            code == Some(2) && errors.contains("cannot write the output: No space left"),
            "{code:?} {errors}"
        );
    }
}

/// An escape sequence, a bell, a return, a delete, an 8-bit escape and a right-to-left override, as RON spells them.
const HOSTILE: &str = r"\u{1b}[2J\u{7}\r\u{7f}\u{9b}\u{202e}";
const RAW: [char; 6] = ['\u{1b}', '\u{7}', '\r', '\u{7f}', '\u{9b}', '\u{202e}'];

#[test]
fn control_characters_in_names_are_escaped_in_text() {
    assert_escaped(false);
}

#[test]
fn control_characters_in_names_are_escaped_in_json() {
    assert_escaped(true);
}

fn assert_escaped(json: bool) {
    let scenario = r#"(
        rules: (
            stats: {"max_health": 2, "s~": 1, "unused~": 1},
            classes: {"C~": (abilities: ["K~"], items: ["I~"], tactics: [(use: "K~")]), "D~": ()},
            abilities: {"K~": (effects: [Damage(amount: "'s~'", kind: "k~"), Apply(status: "S~")])},
            statuses: {"S~": ()},
            items: {"I~": ()},
        ),
        characters: [(name: "A~", class: "C~", team: "T~"), (name: "B~", class: "D~")],
        actions: [Inventory(who: "A~"), Fight(name: "F~"), Expect(that: "'A~'.health < 0")],
        metrics: {"m~": 1},
    )"#;
    let broken = scenario.replace(r#"who: "A~""#, "who: \"Z~\u{1b}\u{9b}\"");
    let others: [&[&str]; 8] = [
        &["run", "--explain"],
        &["check", "--format", "json"],
        &["list", "--format", "json"],
        &["list", "--format", "csv"],
        &["sim", "-n", "2", "--format", "json"],
        &["sim", "-n", "2", "--format", "csv"],
        &["matchups", "-n", "2"],
        &["test"],
    ];
    let mut faults = Vec::new();
    for command in COMMANDS.iter().chain(&others).filter(|command| command.contains(&"json") == json) {
        for text in [scenario, &broken] {
            let ran = capped(&[command, &["-"][..]].concat(), &text.replace('~', HOSTILE));
            // CSV ends its rows with CRLF.
            let shown = (ran.out + &ran.err).replace("\r\n", "\n");
            if shown.contains(RAW) || !shown.contains("[2J") {
                faults.push(format!("{command:?}: {}", shown.escape_debug()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
