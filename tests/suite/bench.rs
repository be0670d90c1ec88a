//! `bench` and `schedule`. Nothing here depends on how long anything takes.

use serde_json::{Value, json};
use skirmish::bevy_ecs::prelude::*;
use skirmish::bevy_ecs::schedule::ScheduleBuildError;
use skirmish::{Health, Phase};
use skirmish_engine::{Arena, Extensions, Plan};

use crate::support::{Folder, repository, skirmish};

const PARTY: &str = "assets/scenarios/party.ron";

fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|entry| entry[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_benchmark_times_the_systems_of_the_schedule_and_the_battles_of_a_sim() {
    let flags = "-n 24 --repeats 2 --batches 1,16 --threads 1,2 --crowds 1,3 --format json";
    let bench = skirmish(&[&["bench", PARTY], &flags.split(' ').collect::<Vec<_>>()[..]].concat()).json();
    assert_eq!(bench["actions"], skirmish(&["sim", PARTY, "-n", "24", "--format", "json"]).json()["actions"]);
    assert_eq!(
        column(&bench["variants"], "value"),
        ["single-threaded", "multi-threaded", "1", "16", "1", "2", "8", "24"]
    );
    assert_eq!(column(&bench["schedules"], "schedule"), ["fused", "phased"]);
    assert_eq!(bench["schedules"][0]["speed"], bench["speed"]);
    for system in bench["systems"].as_array().unwrap() {
        let [fastest, slowest] = [0, 1].map(|end| system["range_ns"][end].as_f64().unwrap());
        // The median of two repeats is halfway between them.
        assert!(
            (system["ns_per_action"].as_f64().unwrap() - (fastest + slowest) / 2.0).abs() < 1e-6,
            "{system}"
        );
    }
    let schedule = skirmish(&["schedule", PARTY, "--format", "csv"]).ok();
    assert_eq!(
        column(&bench["systems"], "system"),
        schedule.lines().skip(1).map(|line| line.split(',').nth(1).unwrap()).collect::<Vec<_>>()
    );
}

#[test]
fn a_slowdown_against_the_baseline_exits_with_1() {
    let (folder, party) = (Folder::new(), repository(PARTY));
    let bench = |flags: [&str; 2]| {
        folder.skirmish(
            &[&["bench", party.to_str().unwrap(), "--quick", "-n", "4", "--repeats", "1"], &flags[..]]
                .concat(),
        )
    };
    bench(["--save", "base.json"]).ok();
    let mut baseline: Value = serde_json::from_str(&folder.read("base.json")).unwrap();
    for (nanoseconds, code) in [(1e15, 0), (1e-6, 1)] {
        baseline["speed"]["ns_per_action"] = json!(nanoseconds);
        folder.write("base.json", baseline.to_string());
        assert_eq!(bench(["--baseline", "base.json"]).code, Some(code));
    }
}

#[test]
fn a_baseline_is_compared_only_with_the_same_battles() {
    let (folder, party) = (Folder::new(), repository(PARTY));
    let bench = |flags: &str| {
        let flags = format!("--quick --repeats 1 --format json {flags}");
        folder.skirmish(
            &[&["bench", party.to_str().unwrap()], &flags.split(' ').collect::<Vec<_>>()[..]].concat(),
        )
    };
    bench("-n 3 --seed 5 --save base.json").ok();
    let again: Value = serde_json::from_str(&bench("--baseline base.json --max-slowdown 1e12").out).unwrap();
    assert_eq!([&again["battles"], &again["seed"]], [3, 5]);
    bench("--baseline base.json -n 4").refused(&["is of 3 battles, not 4", "leave out `-n`"]);
    bench("--baseline base.json --seed 6").refused(&["is of seed 5, not 6"]);
    bench("--baseline base.json --set characters.Vex.level=9").refused(&["another scenario"]);
    // The first release's baselines name no scenario, but their count of actions gives them away.
    let old = repository("tests/stored/v1/baseline.json");
    bench(&format!("--baseline {}", old.display())).refused(&["other battles", "311 actions"]);
}

#[test]
fn the_fused_schedule_has_one_system_and_another_for_summons() {
    let fused = |file| skirmish(&["schedule", file, "--fused", "--format", "csv"]).ok();
    assert_eq!(fused(PARTY), "phase,system\nAll,run_battle\n");
    assert_eq!(
        fused("assets/scenarios/timeline-boss.ron"),
        "phase,system\nAll,run_battle\nAll,spawn_summons\n"
    );
}

#[test]
fn a_schedule_leaves_out_what_its_scenario_cannot_need() {
    let (whole, duel) =
        (skirmish(&["schedule"]).ok(), skirmish(&["schedule", "assets/scenarios/duel.ron"]).ok());
    for system in ["mitigate_hits", "fire_reactions", "spawn_summons"] {
        assert!(whole.contains(system) && !duel.contains(system), "{system}");
    }
    skirmish(&["schedule", "--set", "seed=1"]).refused(&["no scenario"]);
    let (dot, mermaid) = (
        skirmish(&["schedule", "--format", "dot"]).ok(),
        skirmish(&["schedule", "--format", "mermaid"]).ok(),
    );
    assert!(dot.starts_with("digraph") && mermaid.starts_with("flowchart"));
    // Eleven systems and one empty phase, in one line.
    assert_eq!([dot.matches(" -> ").count(), mermaid.matches(" --> ").count()], [11, 11]);
}

#[test]
fn an_ambiguous_system_keeps_the_schedule_from_building() {
    let Arena { mut world, mut schedule, .. } = Arena::new(&Extensions::default(), Plan::default()).unwrap();
    schedule.add_systems((|_: Query<'_, '_, &Health>| {}).in_set(Phase::Apply));
    assert!(matches!(schedule.initialize(&mut world), Err(ScheduleBuildError::Elevated(_))));
}
