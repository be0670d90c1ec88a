//! What is within a limit works, and what is past it is refused, under a cap on memory and processor time.
#![cfg(unix)]

mod growth;
mod output;
mod sizes;

use std::process::Command;

use crate::support::{Ran, finish};

/// The program, killed if it takes more than 2 GB or 20 seconds of processor time.
fn capped_program() -> Command {
    let mut command = Command::new("sh");
    // Not every system can cap memory.
    command.args([
        "-c",
        r#"ulimit -v 2000000 2>/dev/null; ulimit -t 20; exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_skirmish"),
    ]);
    command.env_remove("CLICOLOR_FORCE");
    command
}

fn capped(arguments: &[&str], input: &str) -> Ran {
    finish(capped_program().args(arguments), input.as_bytes())
}

fn run(scenario: &str) -> Ran {
    capped(&["run", "-"], scenario)
}

fn check(file: &str) -> Ran {
    capped(&["check", "-"], file)
}

/// `A` and `B`, of the class `Unit` with 100 health, under a ruleset with these further fields.
fn duel(rules: &str, actions: &str) -> String {
    format!(
        r#"(
            rules: (extends: (stats: {{"max_health": 100}}, classes: {{"Unit": ()}}), {rules}),
            characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit")],
            actions: [{actions}],
        )"#
    )
}

/// `entry(0), entry(1), …`
fn list(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(entry).collect::<Vec<_>>().join(", ")
}
