//! Actions that a host submits in the middle of a battle.

use skirmish::{Abilities, ActionError, Mana};

use super::*;

const DUEL: &str = r#"(
    rules: (
        stats: {"max_health": 20, "max_mana": 5}, attack: [Damage(amount: 6)], classes: {"Unit": (abilities: ["Zap"])},
        abilities: {"Zap": (params: {"size": 1}, cost: {"mana": 4}, effects: [Damage(amount: "size")])},
    ),
    characters: [(name: "B", class: "Unit"), (name: "A", class: "Unit")],
)"#;

/// A has been hit once, and is being asked.
fn waiting() -> (Scenario, Battle) {
    let scenario = Engine::new().parse(DUEL).unwrap();
    let mut battle = Engine::new().start(BattleSetup::new(&scenario).player("A")).unwrap();
    assert_eq!(battle.run().unwrap(), Status::Waiting);
    (scenario, battle)
}

fn health(battle: &Battle, name: &str) -> f64 {
    battle.get::<Health>(name).unwrap().current()
}

#[test]
fn an_action_takes_no_turn_and_the_player_is_asked_afresh() {
    let (_, mut battle) = waiting();
    battle.act(&Action::heal("A", 4.0)).unwrap();
    battle.act(&Action::cast("A", "Zap", "B")).unwrap();
    battle.act(&Action::attack("B", "A")).unwrap();
    battle.act(&Action::spawn([CharacterBuilder::new("C", "Unit").team("B")])).unwrap();
    battle.act(&Action::new("Do").text("who", "B").field("effects", "[Damage(amount: 2)]")).unwrap();
    assert_eq!([health(&battle, "A"), health(&battle, "B")], [20.0 - 6.0 + 4.0 - 6.0, 20.0 - 1.0 - 2.0]);
    assert_eq!(battle.get::<Mana>("A").unwrap().current(), 1.0);
    assert_eq!(battle.prompt().choices(), [Choice::attack("B"), Choice::attack("C")]);
    battle.submit(&Choice::attack("C")).unwrap();
    assert_eq!(battle.run().unwrap(), Status::Waiting);
    assert_eq!([health(&battle, "A"), health(&battle, "C")], [12.0 - 6.0, 20.0 - 6.0]);
}

#[test]
fn what_a_host_has_done_is_saved_and_restored_under_the_original_scenario() {
    let (scenario, mut battle) = waiting();
    let learn =
        Action::new("Learn").text("who", "A").text("ability", "Zap").text("name", "Bolt").param("size", 9.0);
    battle.act(&learn).unwrap();
    battle
        .act(&Action::spawn([CharacterBuilder::new("C", "Unit").team("A").stat("max_health", 33.0)]))
        .unwrap();
    assert!(battle.add_player("C"));
    let saved: skirmish::SavedBattle = battle.save().unwrap().to_string().parse().unwrap();
    for scenario in [scenario, Engine::new().scenario_of(&saved).unwrap()] {
        let mut battle = Engine::new().start(BattleSetup::restore(&scenario, saved.clone())).unwrap();
        assert_eq!(battle.get::<Abilities>("A").unwrap().iter().last(), Some(("Bolt", true)));
        assert_eq!(battle.sheet("C").unwrap().own["stats"], r#"{"max_health": 33}"#);
        battle.submit(&Choice::cast("Bolt", Some("B"))).unwrap();
        battle.step().unwrap();
        assert_eq!(health(&battle, "B"), 11.0);
    }
}

#[test]
fn a_wrong_action_changes_nothing() {
    let (_, mut battle) = waiting();
    let before = battle.save().unwrap().to_string();
    for action in
        [Action::fight(), Action::heal("Nobody", 1.0), Action::spawn([CharacterBuilder::new("A", "Unit")])]
    {
        assert!(matches!(battle.act(&action), Err(ActionError::Invalid(_))), "{action}");
    }
    assert_eq!(battle.save().unwrap().to_string(), before);
    battle.act(&Action::new("Damage").text("who", "B").number("amount", 99.0)).unwrap();
    assert_eq!(battle.run().unwrap(), Status::Over(Outcome::Win("A".into())));
    assert_eq!(battle.act(&Action::heal("A", 1.0)), Err(ActionError::NotRunning));
}

/// One who falls as it arrives changes no turn and no roll. It only moves the summons' ids.
#[test]
fn a_reinforcement_at_any_step_leaves_the_summons_as_they_are() {
    let texts = |battle: &mut Battle, steps| {
        (0..steps).for_each(|_| _ = battle.step().unwrap());
        lines(&battle.take_events()).into_iter().map(String::from).collect::<Vec<_>>()
    };
    let mut with_summons = 0;
    for order in TURN_ORDERS {
        let mut battle = Engine::new().start(BattleSetup::new(&busy(order))).unwrap();
        for _ in 0..6 {
            battle.step().unwrap();
            with_summons += usize::from(battle.get::<Health>("Imp 1").is_some());
            let (mut plain, mut joined) = (battle.fork().unwrap(), battle.fork().unwrap());
            joined.act(&Action::spawn([CharacterBuilder::new("Late", "Imp")])).unwrap();
            joined.modify("Late", |health: &mut Health| health.set(0.0));
            joined.take_events();
            let expected = texts(&mut plain, 2);
            assert_eq!(texts(&mut joined.fork().unwrap(), 2), expected, "{order}");
            assert_eq!(texts(&mut joined, 2), expected, "{order}");
        }
    }
    assert!(with_summons >= 10);
}
