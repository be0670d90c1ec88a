//! Files that an earlier release stored must open and give the same results.
//!
//! The results in `tests/stored` are what the release that wrote them printed: they pin behaviour,
//! which other tests show to be right. A later release may add keys to them, and `pool` events without a line.

use serde_json::Value;
use skirmish::{Abilities, BattleSetup, CharacterSheet, Engine, Health, Pile, SavedBattle, Stats, Status};

use crate::support::{repository, skirmish};

const PLAIN: &str = "tests/stored/v1";
/// The same format version, with sheets, tables, cards, reactions, reserves and a map.
const RICH: &str = "tests/stored/v1-cards-and-map";

fn stored(folder: &str, name: &str) -> String {
    std::fs::read_to_string(repository(folder).join(name)).unwrap()
}

/// Asserts that `now` has all that `then` had.
#[track_caller]
fn assert_keeps(then: &Value, now: &Value) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            // Where there is chance, an interval of no width was a wrong result.
            let kept = then.iter().filter(|(key, then)| *key != "interval" || then[0] != then[1]);
            for (key, then) in kept {
                match (then, now.get(key).expect(key)) {
                    // A walk's path wrongly left out the squares on which allies stood.
                    (Value::Array(then), Value::Array(now)) if key == "path" => {
                        let mut squares = now.iter();
                        assert!(then.iter().all(|then| squares.any(|now| now == then)), "{then:?} {now:?}");
                        assert_eq!(then.last(), now.last());
                    }
                    (then, now) => assert_keeps(then, now),
                }
            }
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

/// Asserts that a log ends with these events, whichever silent `pool` events either has.
#[track_caller]
fn assert_ends_with(whole: &[Value], rest: &[Value]) {
    let [whole, rest] = [whole, rest]
        .map(|log| Vec::from_iter(log.iter().filter(|it| it["event"] != "pool" || it["text"] != "")));
    // Ids count those events too, so an event and its cause go by their places.
    let renumbered = |log: &[&Value]| {
        let place = |id: &Value| log.iter().position(|event| event["id"] == *id);
        let renumber = |event: &&Value| {
            let mut event = (*event).clone();
            (event["id"], event["cause"]) = (place(&event["id"]).into(), place(&event["cause"]).into());
            event
        };
        Value::from_iter(log.iter().map(renumber))
    };
    assert_keeps(&renumbered(&whole[whole.len() - rest.len()..]), &renumbered(&rest));
}

/// The events with which a folder's saved battle goes on.
fn rest_of_saved_battle(folder: &str) -> Vec<Value> {
    let (engine, saved) = (Engine::new(), stored(folder, "saved-battle.ron").parse::<SavedBattle>().unwrap());
    let mut battle = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
    battle.run().unwrap();
    battle.take_events().iter().map(|event| serde_json::to_value(event).unwrap()).collect()
}

#[test]
fn a_version_1_scenario_and_ruleset_give_the_same_battle() {
    for folder in [PLAIN, RICH] {
        let log = skirmish(&["run", &format!("{folder}/scenario.ron"), "--format", "json"]).ok();
        assert_eq!(events(&log)[0], events(&stored(folder, "log.jsonl"))[0]);
        assert_ends_with(&events(&stored(folder, "log.jsonl")), &events(&log));
    }
}

#[test]
fn a_version_1_saved_battle_goes_on_as_it_would_have() {
    for folder in [PLAIN, RICH] {
        let (rest, whole) = (rest_of_saved_battle(folder), events(&stored(folder, "log.jsonl")));
        assert!(rest.len() > 20 && rest.len() < whole.len() - 20, "it was saved in mid-fight");
        assert_ends_with(&whole, &rest);
    }
}

#[test]
fn a_version_1_saved_battle_goes_on_under_rules_that_are_now_read_otherwise_or_refused() {
    const FOLDER: &str = "tests/stored/v1-reread-rules";
    let engine = Engine::new();
    assert!(engine.load(repository(FOLDER).join("scenario.ron")).is_err());
    let (whole, mut text) = (events(&stored(FOLDER, "log.jsonl")), stored(FOLDER, "saved-battle.ron"));
    // The second time round, it is this release that has saved it.
    for _ in 0..2 {
        let saved = text.parse::<SavedBattle>().unwrap();
        let mut battle =
            engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
        text = battle.save().unwrap().to_string();
        battle.run().unwrap();
        let rest =
            Vec::from_iter(battle.take_events().iter().map(|event| serde_json::to_value(event).unwrap()));
        assert!(rest.len() > 20 && rest.len() < whole.len() - 20, "it was saved in mid-fight");
        assert_ends_with(&whole, &rest);
    }
}

#[test]
fn a_version_1_saved_battle_is_restored_under_the_files_that_it_came_from() {
    for folder in [PLAIN, RICH] {
        let (engine, saved) = (Engine::new(), stored(folder, "saved-battle.ron").parse().unwrap());
        let scenario = engine.load(repository(folder).join("scenario.ron")).unwrap();
        let mut battle = engine.start(BattleSetup::restore(&scenario, saved)).unwrap();
        battle.run().unwrap();
        let rest = battle.take_events().into_iter().map(|event| serde_json::to_value(event).unwrap());
        assert_eq!(Vec::from_iter(rest), rest_of_saved_battle(folder));
    }
}

#[test]
fn a_battle_that_is_saved_today_keeps_todays_dice() {
    let text = r#"(rules: (stats: {"max_health": 999}, classes: {"C": ()}), characters: [(name: "A", class: "C")],
        actions: [Damage(who: "A", amount: "3d6!>4")])"#;
    let engine = Engine::new();
    let saved = engine.start(BattleSetup::new(&engine.parse(text).unwrap())).unwrap().save().unwrap();
    let saved: SavedBattle = saved.to_string().parse().unwrap();
    let mut battle = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
    battle.run().unwrap();
    assert!(battle.get::<Health>("A").unwrap().current() <= 999.0 - 3.0);
}

#[test]
fn a_version_1_saved_battle_keeps_its_player_and_what_its_host_has_added() {
    let (engine, saved) =
        (Engine::new(), stored(RICH, "saved-at-a-prompt.ron").parse::<SavedBattle>().unwrap());
    let mut battle = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
    battle.run().unwrap();
    let choices = Vec::from_iter(battle.prompt().choices().iter().map(ToString::to_string));
    assert_eq!(choices, Vec::from_iter(stored(RICH, "choices.txt").lines()));
    // A Bog Rat that was spawned in mid-fight.
    assert_eq!(battle.get::<Health>("Latecomer").map(Health::max), Some(14.0));
}

#[test]
fn a_battle_that_was_saved_at_any_kind_of_decision_goes_on_as_it_would_have() {
    for folder in ["tests/stored/v1-decisions", "tests/stored/v2-decisions"] {
        let whole = events(&stored(folder, "log.jsonl"));
        for name in ["declaring", "declared", "replacing", "replaced"] {
            let text = stored(folder, &format!("{name}.ron"));
            // A game may keep a save inside a file of its own, and so read it through serde.
            for saved in [text.parse::<SavedBattle>().unwrap(), ron::from_str(&text).unwrap()] {
                let engine = Engine::new();
                let setup = BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved);
                let mut battle = engine.start(setup).unwrap();
                while battle.run().unwrap() == Status::Waiting {
                    battle.submit(&battle.prompt().choices().last().unwrap().clone()).unwrap();
                }
                let rest =
                    Vec::from_iter(battle.take_events().iter().map(|it| serde_json::to_value(it).unwrap()));
                assert!(rest.len() > 20 && rest.len() < whole.len(), "it was saved in mid-fight");
                assert_ends_with(&whole, &rest);
            }
        }
    }
}

#[test]
fn a_version_1_character_sheet_goes_into_a_battle_whole() {
    let (engine, sheet) =
        (Engine::new(), stored(RICH, "character-sheet.ron").parse::<CharacterSheet>().unwrap());
    let scenario = engine.load(repository(RICH).join("scenario.ron")).unwrap();
    let battle = engine.start(BattleSetup::new(&scenario.with_characters([&sheet]).unwrap())).unwrap();
    assert_eq!(battle.get::<Health>("Mira").map(Health::current), Some(sheet.pools["health"]));
    // 3, with 1 for the Boots and -1 for each of two stacks of Slowed.
    assert_eq!(battle.get::<Stats>("Mira").unwrap().get("speed"), Some(2.0));
    assert_eq!(battle.get::<Abilities>("Mira").unwrap().cards(Pile::Draw).count(), 3);
    assert_eq!(battle.sheet("Mira").unwrap(), sheet);
}

#[test]
fn version_1_shards_merge_into_the_same_report() {
    for folder in [PLAIN, RICH] {
        let then = serde_json::from_str(&stored(folder, "sim.json")).unwrap();
        let [first, second, scenario] =
            ["shard-1.json", "shard-2.json", "scenario.ron"].map(|name| format!("{folder}/{name}"));
        assert_keeps(&then, &skirmish(&["merge", &first, &second, "--format", "json"]).json());
        assert_keeps(&then, &skirmish(&["sim", &scenario, "-n", "40", "--format", "json"]).json());
    }
}

#[test]
fn a_version_1_baseline_can_be_compared_against() {
    let flags = "--quick --repeats 1 --baseline tests/stored/v1/baseline.json --max-slowdown 1e12";
    let ran = skirmish(
        &[&["bench", "tests/stored/v1/scenario.ron"], &flags.split(' ').collect::<Vec<_>>()[..]].concat(),
    );
    assert!(ran.code == Some(0) && ran.err.contains("than in the baseline"), "{}", ran.err);
}

#[test]
fn a_trained_player_plays_as_it_did() {
    let folder = "tests/stored/v2-trained-player";
    let (file, play) = (format!("{folder}/cards.ron"), format!("Hero={folder}/hero.json"));
    let now = skirmish(&["sim", &file, "--play", &play, "-n", "500", "--format", "json"]).json();
    assert_keeps(&serde_json::from_str(&stored(folder, "sim.json")).unwrap(), &now);
}

/// The move that the battle in `v2-choices` was played with: the last that is neither a pass nor a refusal.
fn last_deed(battle: &skirmish::Battle) -> skirmish::Choice {
    let choices = battle.prompt().choices();
    let is_deed =
        |it: &&skirmish::Choice| !matches!(it.action, skirmish::Move::Pass | skirmish::Move::Decline);
    choices.iter().rfind(is_deed).unwrap_or(&choices[0]).clone()
}

#[test]
fn a_battle_that_was_saved_inside_an_action_or_between_the_fights_of_a_run_goes_on() {
    const FOLDER: &str = "tests/stored/v2-choices";
    let (engine, whole) = (Engine::new(), events(&stored(FOLDER, "log.jsonl")));
    for (file, topic) in [("inside-an-action.ron", "stance"), ("at-a-reward.ron", "prize")] {
        let saved = stored(FOLDER, file).parse::<SavedBattle>().unwrap();
        let from_files = engine.load(repository(FOLDER).join("scenario.ron")).unwrap();
        for scenario in [engine.scenario_of(&saved).unwrap(), from_files] {
            let mut battle = engine.start(BattleSetup::restore(&scenario, saved.clone())).unwrap();
            assert_eq!((battle.run().unwrap(), battle.prompt().topic()), (Status::Waiting, Some(topic)));
            while battle.run().unwrap() == Status::Waiting {
                battle.submit(&last_deed(&battle)).unwrap();
            }
            let rest =
                Vec::from_iter(battle.take_events().iter().map(|it| serde_json::to_value(it).unwrap()));
            assert!(rest.len() > 20 && rest.len() < whole.len());
            assert_ends_with(&whole, &rest);
        }
    }
}
