//! Files that an earlier release stored must open and give the same results.
//!
//! The results in `tests/stored` are what the release that wrote them printed: they pin behaviour,
//! which other tests show to be right. A later release may add keys to them, and nothing else.

use serde_json::Value;
use skirmish::{BattleSetup, Engine, SavedBattle};

use crate::support::{repository, skirmish};

fn stored(name: &str) -> String {
    std::fs::read_to_string(repository("tests/stored/v1").join(name)).unwrap()
}

/// Asserts that `now` has all that `then` had.
#[track_caller]
fn assert_keeps(then: &Value, now: &Value) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            // Where there is chance, an interval of no width was a wrong result.
            let kept = then.iter().filter(|(key, then)| *key != "interval" || then[0] != then[1]);
            kept.for_each(|(key, then)| assert_keeps(then, now.get(key).expect(key)))
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_keeps(then, now))
        }
        _ => assert_eq!(then, now),
    }
}

fn events(log: &str) -> Vec<Value> {
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_version_1_scenario_and_ruleset_give_the_same_battle() {
    let log = skirmish(&["run", "tests/stored/v1/scenario.ron", "--format", "json"]).ok();
    assert_keeps(&events(&stored("log.jsonl")).into(), &events(&log).into());
}

#[test]
fn a_version_1_saved_battle_goes_on_as_it_would_have() {
    let (engine, saved) = (Engine::new(), stored("saved-battle.ron").parse::<SavedBattle>().unwrap());
    let mut battle = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
    battle.run().unwrap();
    let (rest, whole) = (battle.take_events(), events(&stored("log.jsonl")));
    assert!(rest.len() > 20 && rest.len() < whole.len() - 20, "it was saved in mid-fight");
    assert_keeps(&whole[whole.len() - rest.len()..].into(), &serde_json::to_value(rest).unwrap());
}

#[test]
fn version_1_shards_merge_into_the_same_report() {
    let then = serde_json::from_str(&stored("sim.json")).unwrap();
    assert_keeps(
        &then,
        &skirmish(&[
            "merge",
            "tests/stored/v1/shard-1.json",
            "tests/stored/v1/shard-2.json",
            "--format",
            "json",
        ])
        .json(),
    );
    assert_keeps(
        &then,
        &skirmish(&["sim", "tests/stored/v1/scenario.ron", "-n", "40", "--format", "json"]).json(),
    );
}

#[test]
fn a_version_1_baseline_can_be_compared_against() {
    let flags = "--quick --repeats 1 --baseline tests/stored/v1/baseline.json --max-slowdown 1e12";
    let ran = skirmish(
        &[&["bench", "tests/stored/v1/scenario.ron"], &flags.split(' ').collect::<Vec<_>>()[..]].concat(),
    );
    assert!(ran.code == Some(0) && ran.err.contains("than in the baseline"), "{}", ran.err);
}
