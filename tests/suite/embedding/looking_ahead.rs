//! The lab as a library, and copies, previews and suggestions of a battle.

use skirmish::LookAheadError;
use skirmish::lab::{Change, Lab};

use super::*;
use crate::support::skirmish;

#[test]
fn the_library_gives_the_commands_results() {
    let (engine, file) = (Engine::new(), "assets/scenarios/duel.ron");
    let (scenario, lab) = (engine.load(repository(file)).unwrap(), Lab::new(&engine).seed(5).threads(1));
    let sim = serde_json::to_value(lab.sim(&scenario, 500).unwrap()).unwrap();
    let printed = skirmish(&["sim", file, "-n", "500", "--seed", "5", "--format", "json"]).json();
    for key in ["battles", "actions", "teams", "rounds", "characters"] {
        assert!(!sim[key].is_null() && sim[key] == printed[key], "{key}");
    }
    assert!(
        lab.compare(&scenario, &scenario, 50)
            .unwrap()
            .differences
            .iter()
            .all(|it| it.change == Change::Identical)
    );
}

/// A is hit for 9 unless it wins at once, which only Smite is sure to do.
const RISK: &str = r#"(
    rules: (
        stats: {"max_health": 4}, attack: [Damage(amount: "1d4")], statuses: {"Hot": ()}, turn_order: ORDER,
        abilities: {
            "Smite": (effects: [Damage(amount: 4)]),
            "Singe": (effects: [If(when: "chance(0.5)", then: [Apply(status: "Hot")]), Damage(amount: 1, to: Owner)]),
        },
        classes: {"Hero": (abilities: ["Singe", "Smite"], stats: {"max_health": 5}), "Ogre": (attack: [Damage(amount: 9)])},
    ),
    characters: [(name: "A", class: "Hero"), (name: "B", class: "Ogre")],
)"#;

fn waiting(order: &str) -> Battle {
    let scenario = Engine::new().parse(&RISK.replace("ORDER", order)).unwrap();
    let mut battle = Engine::new().start(BattleSetup::new(&scenario).player("A").player("B")).unwrap();
    battle.run().unwrap();
    battle
}

#[test]
fn a_preview_and_a_suggestion_are_right_and_change_nothing() {
    for order in ["Listed", r#"Declared(by: "max_health")"#] {
        let battle = waiting(order);
        let before = battle.save().unwrap().to_string();
        let attack = battle.preview(&Choice::attack("B"), 400).unwrap().characters;
        assert_eq!((attack.len(), attack["B"].health_change_range), (1, [-4.0, -1.0]));
        // Four standard errors.
        assert!(
            (attack["B"].health_change + 2.5).abs() < 0.23 && (attack["B"].defeat_rate - 0.25).abs() < 0.09
        );
        let singe = battle.preview(&Choice::cast("Singe", Some("B")), 400).unwrap().characters;
        assert!(singe["A"].health_change == -1.0 && (singe["B"].statuses["Hot"] - 0.5).abs() < 0.1);
        let refused = battle.preview(&Choice::attack("A"), 1);
        assert_eq!(refused, Err(LookAheadError::Choice(ChoiceError::IllegalTarget)));
        let suggestion = battle.suggest(100).unwrap();
        assert_eq!((suggestion.choice, suggestion.value), (Choice::cast("Smite", Some("B")), Some(1.0)));
        assert_eq!(battle.save().unwrap().to_string(), before);
    }
}

#[test]
fn a_fork_has_the_same_future_and_a_restored_battle_takes_a_seed_and_players() {
    let (engine, scenario) = (Engine::new(), busy("Listed"));
    let mut battle = engine.start(BattleSetup::new(&scenario)).unwrap();
    battle.step().unwrap();
    battle.take_events();
    let (saved, mut fork, mut reseeded) =
        (battle.save().unwrap(), battle.fork().unwrap(), battle.fork().unwrap());
    assert_eq!(battle.suggest(10), Err(LookAheadError::Choice(ChoiceError::NotWaiting)));
    reseeded.reseed(8);
    let restore = || BattleSetup::restore(&scenario, saved.clone());
    let rest = |battle: &mut Battle| (battle.run().unwrap(), battle.take_events());
    let (own, other) = (rest(&mut battle), rest(&mut reseeded));
    assert_eq!(rest(&mut fork), own);
    assert_ne!(other, own);
    assert_eq!(rest(&mut engine.start(restore().seed(8)).unwrap()), other);
    assert_ne!(rest(&mut engine.start(restore().seed(8).number(1)).unwrap()), other);
    let first = scenario.program().script.cast.first().unwrap().name.clone();
    assert_eq!(engine.start(restore().player(&first)).unwrap().run().unwrap(), Status::Waiting);
    assert_eq!(engine.start(restore().player("X")).unwrap_err(), StartError::UnknownPlayer("X".into()));
}
