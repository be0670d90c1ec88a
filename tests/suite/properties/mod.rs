//! What must hold of every battle, tried on generated rulesets and scenarios.

mod against_ron;
mod formulas;
mod generate;
mod lab;
mod matrix_games;
mod players;
mod schedules;
mod small_maps;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use skirmish::{Battle, BattleSetup, Engine, Event, EventKind, Scenario, Status};

use generate::LARGE;
pub(crate) use generate::runner;

/// Far more turns than any generated scenario has rounds for.
const MOST_STEPS: usize = 10_000;

/// Calls `check` with the text of each of `cases` scenarios, and reports the smallest that it panics on.
///
/// If `SKIRMISH_GENERATED` names a folder they are also written there, to hold two builds against each other.
fn for_scenarios(cases: u32, check: impl Fn(&str)) {
    let (folder, number) = (std::env::var_os("SKIRMISH_GENERATED").map(PathBuf::from), Cell::new(0));
    let outcome = runner(cases).run(&LARGE.scenario(), |scenario| {
        if let Some(folder) = &folder {
            std::fs::write(folder.join(format!("{}.ron", number.replace(number.get() + 1))), &scenario.0)
                .unwrap();
        }
        check(&scenario.0);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn load(engine: &Engine, text: &str) -> Scenario {
    engine.parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// The events of a battle that goes through `between` whenever it rests.
fn stepped(mut battle: Battle, mut between: impl FnMut(Battle) -> Battle) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..MOST_STEPS {
        let status = battle.step().unwrap_or_else(|error| panic!("{error}"));
        events.extend(battle.take_events());
        if let Status::Over(_) = status {
            return events;
        }
        battle = between(battle);
    }
    panic!("the battle does not end");
}

fn events(engine: &Engine, text: &str) -> Vec<Event> {
    stepped(engine.start(BattleSetup::new(&load(engine, text))).unwrap(), |battle| battle)
}

/// Compares event by event, so that a failure shows the first difference.
fn assert_same(expected: &[Event], actual: &[Event]) {
    expected.iter().zip(actual).for_each(|(expected, actual)| assert_eq!(expected, actual));
    assert_eq!(expected.len(), actual.len());
}

#[test]
fn every_battle_ends_and_between_them_they_reach_every_mechanism() {
    let seen = RefCell::new(BTreeSet::new());
    for_scenarios(200, |text| {
        let events = events(&Engine::new(), text);
        assert!(matches!(events.last().unwrap().kind, EventKind::End { .. }));
        for event in events {
            assert!(event.cause.is_none_or(|cause| cause < event.id), "{event:?}");
            let json = serde_json::to_value(event).unwrap();
            seen.borrow_mut()
                .extend(["event", "outcome"].iter().filter_map(|key| json[key].as_str().map(String::from)));
        }
    });
    let wanted = "walk place reach pass react cancel redirect signal recharge switch shift cards cast use skip refused heal pool defeat revive apply expire remove level_up give leave say learn forget equip unequip show expect undecided win draw timeout";
    for kind in wanted.split(' ') {
        assert!(seen.borrow().contains(kind), "no battle had a `{kind}`");
    }
}

#[test]
fn pools_stay_between_their_minimum_and_maximum() {
    for_scenarios(200, |text| {
        for event in events(&Engine::new().explain(true), text) {
            for (pool, [current, max]) in event.vitals.iter().flat_map(|vitals| &vitals.pools) {
                let min = if &**pool == "rage" { -2.0 } else { 0.0 };
                assert!((min..=*max).contains(current), "{event:?}");
            }
        }
    });
}

#[test]
fn the_defeated_take_no_turns_and_each_defeat_is_announced_once() {
    for_scenarios(200, |text| {
        let may_linger = text.contains("while_defeated");
        // Who has been announced as defeated, and who has lost its last health without that yet.
        let (mut defeated, mut unannounced) = (BTreeSet::<Arc<str>>::new(), BTreeSet::new());
        let (lenient, mut fighting) = (text.contains("defeated_can_act: true"), false);
        for event in events(&Engine::new().explain(true), text) {
            let health = event.vitals.as_ref().map(|vitals| vitals.pools["health"][0]);
            match &event.kind {
                EventKind::Turn { who, .. } => {
                    assert!(may_linger || (!defeated.contains(who) && health > Some(0.0)), "{event:?}");
                    assert!(unannounced.is_empty(), "{unannounced:?} before {event:?}");
                }
                EventKind::FightStart { .. } => fighting = true,
                EventKind::FightEnd { .. } => fighting = false,
                EventKind::Damage { who, .. } if defeated.contains(who) => {
                    assert!(may_linger || (lenient && !fighting), "{event:?}");
                }
                EventKind::Damage { who, .. } => {
                    unannounced.extend((health == Some(0.0)).then(|| who.clone()));
                }
                EventKind::Defeat { who, .. } => {
                    assert!(defeated.insert(who.clone()) && health == Some(0.0), "{event:?}");
                    unannounced.remove(who);
                }
                EventKind::Revive { who, .. } => {
                    assert!(defeated.remove(who) && health > Some(0.0), "{event:?}")
                }
                _ => {}
            }
        }
        assert!(unannounced.is_empty(), "{unannounced:?}");
    });
}

#[test]
fn no_two_who_stand_ever_share_a_square() {
    for_scenarios(200, |text| {
        let (mut squares, mut defeated) = (BTreeMap::<Arc<str>, [u32; 2]>::new(), BTreeSet::new());
        let mut teams = BTreeMap::new();
        for event in events(&Engine::new(), text) {
            let (who, path) = match event.kind {
                EventKind::Enter { who, at, team, .. } => {
                    teams.insert(who.clone(), team);
                    (who, Vec::from_iter(at))
                }
                EventKind::Place { who, at, .. } => (who, vec![at]),
                EventKind::Walk { who, path, .. } => (who, path),
                EventKind::Switch { who, replaces, at, .. } => {
                    replaces.map(|leaver| squares.remove(&leaver));
                    (who, Vec::from_iter(at))
                }
                EventKind::Revive { who, .. } => {
                    defeated.remove(&who);
                    let square = squares.get(&who).copied();
                    (who, Vec::from_iter(square))
                }
                EventKind::Defeat { who, .. } | EventKind::Leave { who, .. } => {
                    defeated.insert(who);
                    continue;
                }
                EventKind::Map { .. } => {
                    squares.clear();
                    continue;
                }
                _ => continue,
            };
            for (index, &square) in path.iter().enumerate() {
                squares.remove(&who);
                // A walk may pass through allies, but not end on one.
                let gives_way = |other| {
                    defeated.contains(other) || (index + 1 < path.len() && teams[other] == teams[&who])
                };
                assert!(
                    squares.iter().all(|(other, held)| *held != square || gives_way(other)),
                    "{who} on {square:?}"
                );
                squares.insert(who.clone(), square);
            }
        }
    });
}

#[test]
fn explaining_a_battle_does_not_change_it() {
    for_scenarios(100, |text| {
        let [plain, explained] = [false, true].map(|explain| {
            let mut events = events(&Engine::new().explain(explain), text);
            events.iter_mut().for_each(|event| (event.explanation, event.vitals) = (Vec::new(), None));
            events
        });
        assert_same(&plain, &explained);
    });
}

#[test]
fn saving_and_restoring_after_each_step_changes_nothing() {
    for_scenarios(40, |text| {
        let engine = Engine::new();
        let scenario = load(&engine, text);
        let restored = stepped(engine.start(BattleSetup::new(&scenario)).unwrap(), |battle| {
            let saved = battle.save().unwrap().to_string();
            engine.start(BattleSetup::restore(&scenario, saved.parse().unwrap())).unwrap()
        });
        assert_same(&events(&engine, text), &restored);
    });
}
