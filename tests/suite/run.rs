//! `run`, `new`, `--watch` and the help.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::{Folder, finish, program, skirmish};

const DUEL: &str = "assets/scenarios/duel.ron";

#[test]
fn the_first_battle_prints_its_six_lines() {
    let expected = "\
Aragorn attacks Orc
Orc takes 16.0 damage (HP 84.0)
Orc attacks Aragorn
Aragorn takes 14.6 damage (HP 135.4)
Aragorn reached level 2!
Aragorn the Warrior (level 2): HP 170.0/170.0, mana 35/35, STR 18, INT 6, AGI 11, DEF 9
";
    assert_eq!(skirmish(&["run", "assets/scenarios/first-battle.ron"]).ok(), expected);
}

#[test]
fn json_is_one_event_a_line_ending_with_the_outcome() {
    let out = skirmish(&["run", DUEL, "--format", "json"]).ok();
    let events: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(events.iter().all(|event| event["event"].is_string()));
    let loser = &events.iter().find(|event| event["event"] == "defeat").unwrap()["who"];
    let end = events.last().unwrap();
    assert_eq!((&end["event"], &end["outcome"]), (&json!("end"), &json!("win")));
    assert_eq!(end["winner"], if loser == "A" { "B" } else { "A" });
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let coloured = |variables: &[(&str, &str)]| {
        finish(program().env_remove("NO_COLOR").envs(variables.iter().copied()).args(["run", DUEL]), b"")
            .ok()
            .contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_failed_expect_shows_its_values_and_exits_with_1() {
    let ran = skirmish(&["run", DUEL, "--set", r#"actions=[Expect(that: "A.health < 100")]"#]);
    assert_eq!(ran.code, Some(1));
    assert!(ran.out.contains("FAILED: A.health < 100") && ran.out.contains("A.health[150]"), "{}", ran.out);
}

#[test]
fn a_new_project_runs_at_once_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.skirmish(&["new", "my game"]).ok();
    assert!(folder.skirmish(&["check", "my game"]).ok().contains("0 errors, 0 warnings"));
    assert!(folder.skirmish(&["test", "my game", "-n", "2000"]).ok().contains(" 0 failed"));
    folder.write("my game/rules.ron", "mine").skirmish(&["new", "my game"]).refused(&["already there"]);
    assert_eq!(folder.read("my game/rules.ron"), "mine");
}

#[test]
fn watching_runs_again_when_a_file_appears_or_is_saved_and_survives_an_error() {
    let folder = Folder::new();
    let rules = |health: &str| format!(r#"(stats: {{"max_health": {health}}}, classes: {{"Unit": ()}})"#);
    folder.write(
        "battle.ron",
        r#"(rules: "rules.ron", characters: [(name: "A", class: "Unit")], actions: [Show(who: "A")])"#,
    );
    let (reader, writer) = std::io::pipe().unwrap();
    let mut child = program()
        .arg("run")
        .arg(folder.path("battle.ron"))
        .arg("--watch")
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
    let mut next_run = || lines.by_ref().take_while(|line| !line.starts_with("Watching")).collect::<String>();
    let mut runs = vec![next_run()];
    for health in ["10", "oops", "25"] {
        // Saved as many editors do, so that it is never seen half written.
        std::fs::rename(folder.write("new.tmp", rules(health)).path("new.tmp"), folder.path("rules.ron"))
            .unwrap();
        runs.push(next_run());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        ["cannot read", "HP 10/10", "error", "HP 25/25"]
            .iter()
            .zip(&runs)
            .all(|(part, run)| run.contains(part)),
        "{runs:#?}"
    );
}

#[test]
fn every_command_has_examples_and_completions() {
    let script = skirmish(&["completions", "bash"]).ok();
    let commands = "run sim odds compare sweep tune rank matchups merge test check list new play bench schedule completions";
    for command in commands.split(' ') {
        assert!(skirmish(&[command, "--help"]).ok().contains("Examples:"), "{command}");
        assert!(script.contains(&format!("skirmish,{command})")), "{command}");
    }
}
