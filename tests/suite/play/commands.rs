//! `--play` in each command that takes it, and the same in a scenario.

use super::{FENCING, assert_close, assert_wins, json};
use crate::support::{Folder, number, on};

fn with(fields: &str) -> String {
    FENCING.replace("metrics:", &format!("{fields}, metrics:"))
}

#[test]
fn a_search_runs_200_battles_and_gives_the_same_bytes_on_any_number_of_threads() {
    let [one, five] =
        [1, 5].map(|threads| json(FENCING, &format!("sim --play A=search:40 --threads {threads}")));
    assert_eq!(one, five);
    assert_eq!((&one["battles"], &one["play"]["A"]), (&200.into(), &"search:40".into()));
    assert_eq!(json(FENCING, "sim --play A=best")["battles"], 10_000);
}

#[test]
fn run_replays_the_battles_of_a_sim_explained_or_not() {
    for how in ["search:6", "best", "random"] {
        let found =
            json(FENCING, &format!("sim -n 8 --play A={how} --find won('A')"))["found"]["battles"].clone();
        for explain in ["", " --explain"] {
            let won = |battle: &u64| {
                let log =
                    on(FENCING, &format!("run --play A={how} --battle {battle} --format json{explain}")).ok();
                log.lines().last().unwrap().contains(r#""winner":"A""#)
            };
            assert_eq!(found, serde_json::json!((0..8).filter(won).collect::<Vec<_>>()), "{how}{explain}");
        }
    }
}

#[test]
fn an_explained_battle_has_the_value_of_each_move_in_each_round() {
    let missed =
        (0..10).map(|battle| on(FENCING, &format!("run --play A=best --explain --battle {battle}")).ok());
    let log = missed.max_by_key(String::len).unwrap();
    for line in [
        "Lunge on B: wins 51.0000% (chosen)",
        "attack on B: wins 48.0000%",
        "Lunge on B: wins 30.0000% (chosen)",
    ] {
        assert!(log.contains(line), "{log}");
    }
    assert!(on(FENCING, "run --play A=search:40 --explain").ok().contains("in 20 playouts"));
}

#[test]
fn a_scenario_can_say_who_plays_and_a_flag_overrides_it() {
    let scenario = with(r#"play: {"A": "best"}, expect: [WinRate(team: "A", min: 0.45)]"#);
    assert_eq!(on(&scenario, "test").code, Some(0));
    assert_eq!(on(&scenario, "test --play A=tactics").code, Some(1));
    let aiming = with(r#"play: {"A": "best"}, minimize: "rounds""#);
    assert_close(&json(&aiming, "odds"), "/mean_rounds", 1.7);
    assert_close(&json(&aiming, "odds --maximize rounds"), "/mean_rounds", 2.0);
    assert_close(&json(&aiming, "odds --play A=tactics"), "/teams/A/win_rate", 0.36);
}

#[test]
fn the_commands_that_change_a_scenario_play_each_version() {
    // With one round only the lunge can win.
    let rounds = "actions.0.max_rounds";
    let sweep = json(FENCING, &format!("sweep --play A=best --exact --vary {rounds}=1,2"));
    assert_close(&sweep, "/points/0/teams/A/value", 0.3);
    assert_close(&sweep, "/points/1/teams/A/value", 0.51);
    let comparison = json(FENCING, &format!("compare --play A=best --set {rounds}=1"));
    assert!((number(&comparison, "/differences/0/difference") + 0.21).abs() < 0.02);
    assert_eq!(
        json(FENCING, &format!("tune --play A=best --exact --vary {rounds}=1..4 --target 0.51"))["value"],
        2.0
    );
    let ranking = json(FENCING, "rank --play A=best --exact --without A");
    assert_close(&ranking, "/candidates/0/gain/value", 0.36 - 0.51);
}

#[test]
fn matchups_have_both_duellists_play() {
    // Whoever knows of the blast and goes first wins at once; by the tactics nobody uses it.
    let rules = r#"Ruleset(
        stats: {"max_health": 4}, attack: [Damage(amount: 1)], abilities: {"Blast": (effects: [Damage(amount: 4)])},
        classes: {"Wise": (abilities: ["Blast"]), "Plain": ()},
    )"#;
    for (how, rate) in [("tactics", 0.5), ("best", 1.0), ("search:20", 1.0)] {
        assert_close(
            &json(rules, &format!("matchups -n 5 --play {how}")),
            "/classes/Wise/overall/value",
            rate,
        );
    }
}

#[test]
fn shards_that_are_played_otherwise_do_not_merge() {
    let folder = Folder::new();
    for (name, part, how) in [("a", 1, "best"), ("b", 2, "best"), ("c", 2, "random")] {
        folder.write(name, on(FENCING, &format!("sim --shard {part}/2 --play A={how}")).ok());
    }
    let merged = folder.skirmish(&["merge", "a", "b", "--format", "json"]).json();
    assert_eq!(merged, json(FENCING, "sim --play A=best"));
    assert_wins(&merged, "A", 0.51);
    folder.skirmish(&["merge", "a", "c"]).refused(&["differ"]);
}

#[test]
fn mistakes_are_refused_with_their_remedy() {
    for (flags, parts) in [
        ("sim --play A", &["TEAM=HOW"][..]),
        ("sim --play A=bset", &["no way to play", "`best`"]),
        ("sim --play A=search:0", &["playouts", "search:500"]),
        ("sim --play C=best", &["--play", "`C`"]),
        ("odds --play A=search", &["`best`", "`sim`"]),
        ("sweep --exact --vary seed=1,2 --play A=search", &["`best`"]),
        ("sim --maximize dealt", &["--maximize", "--play"]),
        ("sim --play A=best --play B=best --minimize dealt", &["one team"]),
        ("sim --play A=best --maximize delt", &["--maximize", "`dealt`"]),
    ] {
        on(FENCING, flags).refused(parts);
    }
    on(&with(r#"play: {"A": "serch"}"#), "run").refused(&["<standard input>:10:", "`search`"]);
}

#[test]
fn a_move_without_an_answer_is_an_error_even_if_it_is_only_tried() {
    let faulty = FENCING.replace("Damage(amount: 2)", r#"Damage(amount: "1 / (health - 2)")"#);
    assert_eq!(on(&faulty, "sim").code, Some(0));
    on(&faulty, "sim --play A=search").refused(&["division by zero", "trying a move out", "battle 0"]);
    on(&faulty, "odds --play A=best").refused(&["division by zero"]);
}
