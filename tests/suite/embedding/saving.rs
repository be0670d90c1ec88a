//! Saving a battle and restoring it.

use std::process::Command;

use skirmish::{
    BattleSetup, Engine, Event, EventKind, RestoreError, SavedBattle, Scenario, StartError, Status,
};

use super::{TURN_ORDERS, advance, busy, examples, finish};
use crate::support::Folder;

fn log_with_a_restore_at_every_step(scenario: &Scenario, setup: BattleSetup) -> Vec<Event> {
    let engine = Engine::new();
    let (mut battle, mut log) = (engine.start(setup).unwrap(), Vec::new());
    loop {
        log.extend(battle.take_events());
        let saved = battle.save().unwrap().to_string().parse().unwrap();
        battle = engine.start(BattleSetup::restore(scenario, saved)).unwrap();
        if !advance(&mut battle) {
            return [log, battle.take_events()].concat();
        }
    }
}

/// A busy battle after some steps, as text.
fn saved_after(steps: usize, scenario: &Scenario) -> String {
    let mut battle = Engine::new().start(BattleSetup::new(scenario).player("A")).unwrap();
    (0..steps).for_each(|_| _ = advance(&mut battle));
    battle.save().unwrap().to_string()
}

#[test]
fn every_example_gives_the_same_log_if_it_is_restored_after_every_action() {
    for (path, scenario) in examples() {
        let setup = BattleSetup::new(&scenario);
        let alone = finish(Engine::new().start(setup.clone()).unwrap());
        assert!(log_with_a_restore_at_every_step(&scenario, setup) == alone, "{path}");
    }
}

#[test]
fn restoring_changes_nothing_in_any_turn_order_or_around_a_players_choice() {
    for turn_order in TURN_ORDERS {
        let scenario = busy(turn_order);
        for setup in [BattleSetup::new(&scenario).seed(1), BattleSetup::new(&scenario).player("A")] {
            let alone = finish(Engine::new().start(setup.clone()).unwrap());
            assert_eq!(log_with_a_restore_at_every_step(&scenario, setup), alone, "{turn_order}");
        }
    }
}

#[test]
fn another_process_goes_on_from_the_saved_text_alone() {
    const FILE: &str = "SKIRMISH_TEST_SAVED_BATTLE";
    let engine = Engine::new();
    if let Some(path) = std::env::var_os(FILE) {
        let saved: SavedBattle = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        let battle = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
        return std::fs::write(path, format!("{:?}", finish(battle))).unwrap();
    }
    let mut battle = engine.start(BattleSetup::new(&busy(TURN_ORDERS[4])).player("A")).unwrap();
    (0..7).for_each(|_| assert!(advance(&mut battle)));
    battle.take_events();
    let folder = Folder::new();
    folder.write("battle", battle.save().unwrap().to_string());
    let this_test = ["--exact", "embedding::saving::another_process_goes_on_from_the_saved_text_alone"];
    Command::new(std::env::current_exe().unwrap())
        .args(this_test)
        .env(FILE, folder.path("battle"))
        .output()
        .unwrap();
    let rest = finish(battle);
    assert!(rest.iter().any(|event| matches!(event.kind, EventKind::Defeat { .. })));
    assert_eq!(folder.read("battle"), format!("{rest:?}"));
}

#[test]
fn every_example_opens_from_the_scenario_that_its_save_holds() {
    let engine = Engine::new();
    for (path, scenario) in examples() {
        let saved = engine.start(BattleSetup::new(&scenario)).unwrap().save().unwrap();
        // As an editor on Windows would leave it.
        let saved: SavedBattle = format!("\u{feff}{saved}").replace('\n', "\r\n").parse().unwrap();
        let restored = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved));
        let alone = engine.start(BattleSetup::new(&scenario));
        let [restored, alone] = [restored, alone].map(|battle| finish(battle.unwrap()).pop());
        assert_eq!(restored, alone, "{path}");
    }
}

#[test]
fn other_rules_and_a_newer_format_are_refused() {
    let scenario = busy("Listed");
    let text = saved_after(3, &scenario);
    let other = scenario.with_settings(["stats.power=2"]).unwrap();
    let error = Engine::new().start(BattleSetup::restore(&other, text.parse().unwrap())).unwrap_err();
    assert_eq!(error, StartError::Restore(RestoreError::OtherRules));
    let newer = text.replacen("version: 2,", "version: 3, more: [],", 1);
    assert_eq!(newer.parse::<SavedBattle>().unwrap_err(), RestoreError::NewerVersion(3));
}

#[test]
fn a_save_that_is_cut_short_is_an_error() {
    let text = saved_after(3, &busy("Listed"));
    for end in (0..text.len() - 2).step_by(37) {
        assert!(matches!(text[..end].parse::<SavedBattle>(), Err(RestoreError::Invalid(_))), "{end}");
    }
}

/// `text` with each number or word of its state in turn replaced by another.
fn damaged(text: &str) -> Vec<String> {
    let state = &text[..text.find("scenario:").unwrap()];
    let (mut copies, mut start) = (Vec::new(), 0);
    for token in state.split(|c: char| !c.is_ascii_alphanumeric()) {
        let others: &[&str] = match token {
            _ if token.parse::<u64>().is_ok() => &["0", "2", "4294967295"],
            "true" => &["false"],
            "false" => &["true"],
            "Standing" | "Waiting" | "Defeated" => &["Standing", "Waiting", "Defeated", "Gone"],
            "NextTurn" | "Choosing" | "Chosen" | "Declaring" => {
                &["Setup", "Script", "NextTurn", "Choosing", "Chosen", "Declaring", "Acted", "Over"]
            }
            _ => &[],
        };
        let (before, after) = (&text[..start], &text[start + token.len()..]);
        copies.extend(
            others.iter().filter(|other| **other != token).map(|other| format!("{before}{other}{after}")),
        );
        start += token.len() + 1;
    }
    copies
}

#[test]
fn a_damaged_save_is_an_error_or_a_battle_that_ends() {
    let (engine, mut refused) = (Engine::new(), 0);
    for (turn_order, steps) in [(0, 6), (3, 7), (4, 8)] {
        let scenario = busy(TURN_ORDERS[turn_order]);
        for text in damaged(&saved_after(steps, &scenario)) {
            let restored =
                text.parse().ok().and_then(|saved| engine.start(BattleSetup::restore(&scenario, saved)).ok());
            let Some(mut battle) = restored else {
                refused += 1;
                continue;
            };
            let ends = (0..500).any(|_| {
                battle.prompt().choices().last().cloned().inspect(|choice| battle.submit(choice).unwrap());
                matches!(battle.step(), Ok(Status::Over(_)) | Err(_))
            });
            assert!(ends, "{text}");
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn piles_and_grids_read_back_what_they_write() {
    use skirmish::{Grid, Pile};
    let all =
        ([Pile::Draw, Pile::Hand, Pile::Discard, Pile::Exhausted], [Grid::Square, Grid::Diagonal, Grid::Hex]);
    let text = serde_json::to_string(&all).unwrap();
    assert_eq!(text, r#"[["draw","hand","discard","exhausted"],["square","diagonal","hex"]]"#);
    assert_eq!(serde_json::from_str(&text).ok(), Some(all));
}
