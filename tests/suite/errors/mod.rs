//! A bad file gets its place, its cause and a remedy; a legal one is not refused.
//!
//! In each case `⟦` and `⟧` surround the text that the error must mark.

mod check;
mod legal;
mod rules;
mod slips;

use crate::support::{Folder, Ran};

/// A text with its marks, a part of the cause, and a part of the remedy.
type Case = (&'static str, &'static str, &'static str);

/// The rules that `rules.ron` holds in every case.
const RULES: &str = r#"Ruleset(
    stats: {"max_health": 100, "strength": 10},
    attack: [Damage(amount: "strength")],
    classes: {"Warrior": (abilities: ["Fireball"]), "Mage": ()},
    abilities: {"Fireball": (params: {"power": 3}, effects: [
        Damage(amount: "power", kind: "fire"), Apply(status: "Burning"),
    ])},
    statuses: {"Burning": (tags: ["harmful"])},
    items: {"Sword": (slot: "hand"), "Axe": (slot: "hand"), "Rock": ()},
)"#;

fn unmarked(text: &str) -> String {
    text.replace(['⟦', '⟧'], "")
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("rules.ron", RULES);
    folder
}

/// A ruleset that adds these fields to [`RULES`].
fn ruleset(fields: &str) -> String {
    format!("Ruleset(\n    extends: \"rules.ron\",\n    {fields}\n)\n")
}

/// A scenario under [`RULES`], with the characters `Ann` of team `red`, `Orc 1` and `Orc 2`, and these fields.
fn scenario(fields: &str) -> String {
    let cast = r#"(name: "Ann", class: "Warrior", team: "red"), (name: "Orc", class: "Mage", count: 2)"#;
    format!("Scenario(\n    rules: \"rules.ron\",\n    characters: [{cast}],\n    {fields}\n)\n")
}

/// What is wrong with the report, unless it is one error that marks the place in `file`.
fn fault(ran: &Ran, file: &str, text: &str, cause: &str, remedy: &str) -> Option<String> {
    let (before, rest) = text.split_once('⟦').unwrap();
    let (marked, _) = rest.split_once('⟧').unwrap();
    let line = before.matches('\n').count();
    let column = before.rsplit('\n').next().unwrap().chars().count();
    let source = unmarked(text.lines().nth(line).unwrap());
    let excerpt =
        format!("| {source}\n  | {}{}\n", " ".repeat(column), "^".repeat(marked.chars().count().max(1)));
    let has_line =
        |start: &str, part: &str| ran.err.lines().any(|line| line.starts_with(start) && line.contains(part));
    let right = ran.code == Some(2)
        && ran.err.lines().filter(|line| line.starts_with("error")).count() == 1
        && ran.err.contains(&format!("--> {file}:{}:{}\n", line + 1, column + 1))
        && ran.err.contains(&excerpt)
        && has_line("error: ", cause)
        && has_line("  = help: ", remedy);
    (!right).then(|| format!("{text}\nwanted: {cause}; {remedy}\n{}", ran.err))
}

/// Gives each case, put into a file by `wrap`, to `command`.
#[track_caller]
fn assert_refuses(command: &str, wrap: fn(&str) -> String, cases: &[Case]) {
    let folder = folder();
    let try_case = |(text, cause, remedy): &Case| {
        let text = wrap(text);
        fault(
            &folder.write("bad.ron", unmarked(&text)).skirmish(&[command, "bad.ron"]),
            "bad.ron",
            &text,
            cause,
            remedy,
        )
    };
    let faults: Vec<String> = cases.iter().filter_map(try_case).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
