//! The command that comes with an answer, run by a shell, gives what the answer promised.

use serde_json::Value;

use super::folder_with;
use crate::support::{Folder, number, on};

/// The class's list matters: its first line stands for a tag, and its last is what wins.
const RULES: &str = r#"Ruleset(
    stats: {"max_health": 3},
    attack: [],
    abilities: {
        "Bow": (tags: ["show"], uses: 1, effects: []),
        "Wave": (tags: ["show"], uses: 1, effects: []),
        "Jab": (effects: [If(when: "chance(0.7)", then: [Damage(amount: 1)])]),
        "Lunge": (uses: 1, effects: [If(when: "chance(0.7)", then: [Damage(amount: 2)])]),
    },
    items: {"Rock": (slot: "hand"), "Ann's \"Best\", Really": (slot: "hand", triggers: [(on: TurnStart, effects: [Damage(amount: 1, to: Enemy)])])},
    classes: {
        "Fencer": (abilities: ["Bow", "Wave", "Jab", "Lunge"], tactics: [(use: "show"), (use: "Jab")]),
        "Dummy": (),
    },
)"#;
const BATTLE: &str = r#"Scenario(
    rules: "rules.ron",
    characters: [(name: "Ann", class: "Fencer"), (name: "B", class: "Dummy")],
    actions: [Fight(max_rounds: 5)],
    expect: [WinRate(team: "Ann", min: 0.9)],
)"#;
const FILE: &str = "Ann's battle.ron";

fn game(battle: &str) -> Folder {
    folder_with(&[(FILE, battle), ("rules.ron", RULES)])
}

fn ask(folder: &Folder, command: &str) -> Value {
    folder.skirmish(&Vec::from_iter(command.split(' ').chain([FILE, "--format", "json"]))).json()
}

/// Ann's exact chance, once a shell has run the command on a fresh copy of the game.
fn chance_after(battle: &str, apply: &Value) -> f64 {
    let folder = game(battle);
    let script = format!(r#"skirmish() {{ "$0" "$@"; }}; {}"#, apply.as_str().unwrap());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_skirmish")]).current_dir(folder.path(""));
    crate::support::finish(&mut shell, b"").ok();
    number(&ask(&folder, "odds"), "/teams/Ann/win_rate")
}

#[cfg(unix)]
#[test]
fn each_remedy_of_advise_gains_what_it_promises() {
    // Two turns go on show, and then all three jabs must hit.
    let before = 0.7_f64.powi(3);
    let own = BATTLE.replace(r#""Fencer""#, r#""Fencer", count: 1, tactics: [(use: "show"), (use: "Jab")]"#);
    for (battle, inherited_from) in [(BATTLE, "classes.Fencer.tactics".into()), (&own, Value::Null)] {
        let advice = ask(&game(battle), "advise -n 20");
        let mistakes = advice["mistakes"].as_array().unwrap();
        assert!(
            [true, false].iter().all(|remove| mistakes.iter().any(|it| it["remove"] == *remove)),
            "{advice}"
        );
        for mistake in mistakes {
            let gain = chance_after(battle, &mistake["apply"]) - before;
            assert!(gain > 0.1 && (gain - number(mistake, "/cost/value")).abs() < 1e-9, "{gain}: {mistake}");
            let mut lines = vec![r#"(use: "show")"#, r#"(use: "Jab")"#];
            match (number(mistake, "/index") as usize, mistake["tactic"].as_str().unwrap()) {
                (index, tactic) if mistake["remove"] == true => assert_eq!(lines.remove(index), tactic),
                (index, tactic) => lines.insert(index, tactic),
            }
            assert_eq!(mistake["tactics"], Value::from(lines));
            assert_eq!([&mistake["file"], &mistake["entry"]], [FILE, "characters.Ann"]);
            assert_eq!(mistake["inherited_from"], inherited_from);
        }
    }
}

#[cfg(unix)]
#[test]
fn tune_and_rank_give_the_command_for_their_answer() {
    let folder = game(BATTLE);
    // With a fourth jab, which the command must bring along, 2 hits of 4 have a chance of 0.9163.
    let vary = "--exact --set actions.0.max_rounds=6 --vary characters.B.stats.max_health=1..4";
    let tuning = ask(&folder, &format!("tune {vary} --target 0.9163"));
    assert!((chance_after(BATTLE, &tuning["apply"]) - 0.9163).abs() < 1e-9, "{tuning}");
    let fit = ask(&folder, &format!("tune {vary} --expect"));
    assert!(chance_after(BATTLE, &fit["apply"]) >= 0.9, "{fit}");
    // The item alone deals 3 damage in three turns.
    let ranking = ask(&folder, "rank --exact --items Ann");
    assert!((chance_after(BATTLE, &ranking["apply"]) - 1.0).abs() < 1e-9, "{ranking}");
    assert_eq!(ask(&folder, "rank --exact --without Ann")["apply"], Value::Null);
}

#[test]
fn a_scenario_without_a_file_has_no_command() {
    let battle = BATTLE.replace(r#""rules.ron""#, RULES);
    let ranking = on(&battle, "rank --exact --items Ann --format json").json();
    assert_eq!((ranking["best"].is_object(), ranking.get("apply")), (true, Some(&Value::Null)));
}

#[test]
fn a_comparison_shows_the_tactics_that_a_character_inherits() {
    let first = skirmish::Engine::new().parse(&BATTLE.replace(r#""rules.ron""#, RULES)).unwrap();
    let second = first.with_settings([r#"characters.Ann.tactics=[(use: "Jab")]"#]).unwrap();
    let [edit] = &first.program().edits(second.program())[..] else { panic!("one value differs") };
    let lists = [r#"[(use: "show"), (use: "Jab")]"#, r#"[(use: "Jab")]"#];
    assert_eq!(edit.values, lists.map(|list| Some(list.to_owned())));
    assert_eq!(edit.inherited_from, [Some("classes.Fencer.tactics".into()), None]);
    let compare = ["compare", FILE, "--set", "characters.Ann.tactics=[]", "-n", "9", "--html", "-"];
    assert!(game(BATTLE).skirmish(&compare).ok().contains("from classes.Fencer.tactics"));
}

#[test]
#[ignore = "slow"]
fn the_text_of_an_answer_has_its_command_and_that_of_advice_the_whole_list() {
    let folder = game(BATTLE);
    for command in
        ["rank --exact --items Ann", "tune --exact --expect --vary characters.B.stats.max_health=1..4"]
    {
        let text = folder.skirmish(&Vec::from_iter(command.split(' ').chain([FILE]))).ok();
        assert!(text.contains(ask(&folder, command)["apply"].as_str().unwrap()), "{text}");
    }
    let advice = ask(&folder, "advise -n 20");
    let text = folder.skirmish(&["advise", "-n", "20", FILE]).ok();
    let mistake = &advice["mistakes"][1];
    let lines =
        Vec::from_iter(mistake["tactics"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()));
    assert!(lines.len() > 1 && text.contains(&format!("tactics: [{}]", lines.join(", "))), "{text}");
    assert!(text.contains(mistake["apply"].as_str().unwrap()), "{text}");
}
