//! A host that changes its characters' components is honoured.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use skirmish::app::{BattleStatus, Failure, save_battle};
use skirmish::*;

use super::app::{Heard, advance, characters, game, heard, start};
use super::finish;
use crate::support::lines;

/// A hits for a tenth of its health and its power; B hits for its mana.
const DUEL: &str = r#"(
    rules: (
        stats: {"max_health": 50, "max_mana": 8, "power": 1},
        pools: {"mana": (min: -2)},
        triggers: [(on: Defeated, effects: [Say(text: "{name} groans")])],
        abilities: {"Zap": (cost: {"mana": 5}, effects: [Damage(amount: 1)])},
        statuses: {"Huge": (modifiers: [(stat: "max_health", add: 30), (stat: "power", add: 100)])},
        classes: {
            "Brute": (attack: [Damage(amount: "health / 10 + power")], abilities: ["Zap"]),
            "Witch": (attack: [Damage(amount: "mana")], stats: {"power": 7}),
        },
    ),
    characters: [(name: "A", class: "Brute"), (name: "B", class: "Witch"), (name: "C", class: "Witch", team: "B", statuses: ["Huge"])],
)"#;

fn duel() -> Scenario {
    Engine::new().parse(DUEL).unwrap()
}

fn step(battle: &mut Battle) -> Vec<String> {
    battle.step().unwrap();
    said(battle)
}

fn said(battle: &mut Battle) -> Vec<String> {
    lines(&battle.take_events()).into_iter().map(Into::into).collect()
}

/// An `App` in which the battle has begun, the battle, and A, B and C.
fn begun(setup: BattleSetup) -> (App, Entity, Vec<Entity>) {
    let mut app = game();
    let battle = start(&mut app, setup);
    app.update();
    app.insert_resource(Heard::default());
    let all = characters(&app, battle);
    (app, battle, all)
}

#[test]
fn setters_keep_their_bounds() {
    let mut battle = Engine::new().start(BattleSetup::new(&duel())).unwrap();
    for (value, kept) in [(3.5, 3.5), (f64::NAN, 3.5), (1e300, 8.0), (-1.0, -1.0), (f64::NEG_INFINITY, -2.0)]
    {
        battle.modify("B", |mana: &mut Mana| mana.set(value));
        assert_eq!(battle.get::<Mana>("B").unwrap().current(), kept);
    }
    assert_eq!(battle.modify("Nobody", |_: &mut Mana| ()), None);
}

#[test]
fn formulas_and_saves_see_what_has_been_set() {
    let (engine, scenario) = (Engine::new(), duel());
    let mut battle = engine.start(BattleSetup::new(&scenario)).unwrap();
    battle.modify("A", |health: &mut Health| health.set(20.0));
    battle.modify("B", |mana: &mut Mana| mana.set(6.0));
    let restored = engine.start(BattleSetup::restore(&scenario, battle.save().unwrap())).unwrap();
    for mut battle in [battle, restored] {
        assert_eq!(step(&mut battle), ["Round 1", "A attacks B", "B takes 3 damage (HP 47)"]);
        assert_eq!(step(&mut battle), ["B attacks A", "A takes 6 damage (HP 14)"]);
    }
}

#[test]
fn no_health_defeats_and_some_revives_and_a_waiting_player_is_asked_afresh() {
    let mut battle = Engine::new().start(BattleSetup::new(&duel()).player("A")).unwrap();
    assert_eq!((battle.run().unwrap(), battle.prompt().choices().len()), (Status::Waiting, 4));
    said(&mut battle);
    battle.modify("B", |health: &mut Health| health.set(0.0));
    assert_eq!(said(&mut battle), ["B is defeated!", "B groans"]);
    battle.modify("A", |mana: &mut Mana| mana.set(2.0));
    assert_eq!(battle.prompt().choices(), [Choice::attack("C")]);
    battle.modify("B", |health: &mut Health| health.set(1.0));
    assert_eq!(said(&mut battle), ["B is back in the fight"]);
    assert_eq!(battle.prompt().choices(), [Choice::attack("B"), Choice::attack("C")]);
    // A choice that has been made waits for the next step all the same.
    battle.submit(&Choice::attack("C")).unwrap();
    battle.modify("A", |health: &mut Health| health.set(10.0));
    assert_eq!(said(&mut battle), [""; 0]);
    assert_eq!(step(&mut battle), ["A attacks C", "C takes 2 damage (HP 78)"]);
}

/// What happens once `change` has been made in an `App`, which a save taken right after it must repeat.
fn after(change: impl FnOnce(&mut World, &[Entity])) -> Vec<String> {
    let scenario = duel();
    let (mut app, battle, all) = begun(BattleSetup::new(&scenario));
    change(app.world_mut(), &all);
    let saved = save_battle(app.world(), battle).unwrap().to_string().parse().unwrap();
    while advance(&mut app, battle) {}
    assert_eq!(app.world().resource::<Heard>().failures, []);
    let events = heard(&app, battle);
    assert_eq!(finish(Engine::new().start(BattleSetup::restore(&scenario, saved)).unwrap()), events);
    lines(&events).into_iter().map(Into::into).collect()
}

fn copy<T: Component + Clone>(from: usize, to: usize) -> impl FnOnce(&mut World, &[Entity]) {
    move |world, all| {
        let component = world.get::<T>(all[from]).unwrap().clone();
        world.entity_mut(all[to]).insert(component);
    }
}

#[test]
fn an_app_may_set_or_overwrite_any_component() {
    let without_health = after(|world, all| world.get_mut::<Health>(all[1]).unwrap().set(0.0));
    assert_eq!(without_health[..4], ["B is defeated!", "B groans", "Round 1", "A attacks C"]);
    assert_eq!(after(|world, all| _ = world.entity_mut(all[1]).insert(Health::default())), without_health);
    // C's 80 health is cut down to A's maximum of 50.
    assert_eq!(after(copy::<Health>(2, 0))[2], "B takes 6 damage (HP 44)");
    assert_eq!(after(copy::<Statuses>(2, 0))[2], "B takes 106 damage (HP 0)");
    assert_eq!(after(copy::<Stats>(1, 0))[2], "B takes 12 damage (HP 38)");
    assert_eq!(after(copy::<Class>(1, 0))[2], "B takes 8 damage (HP 42)");
}

#[test]
fn a_character_that_lacks_a_component_or_is_disabled_has_left() {
    let despawned = after(|world, all| _ = world.despawn(all[1]));
    assert_eq!(despawned[..4], ["Round 1", "A attacks C", "C takes 6 damage (HP 74)", "C attacks A"]);
    let changes: [fn(&mut EntityWorldMut); 6] = [
        |entity| _ = entity.remove::<Health>(),
        |entity| _ = entity.remove::<Mana>(),
        |entity| _ = entity.remove::<Class>(),
        |entity| _ = entity.remove::<Statuses>(),
        |entity| _ = entity.remove::<Character>(),
        |entity| _ = entity.insert(Disabled),
    ];
    for change in changes {
        assert_eq!(after(|world, all| change(&mut world.entity_mut(all[1]))), despawned);
    }
}

#[test]
fn a_component_of_another_battle_is_a_failure() {
    let (mut app, battle, all) = begun(BattleSetup::new(&duel()));
    let other = Engine::new().start(BattleSetup::new(&duel())).unwrap();
    app.world_mut().entity_mut(all[0]).insert(other.get::<Statuses>("C").unwrap().clone());
    assert_eq!(save_battle(app.world(), battle).unwrap_err(), SaveError::ForeignComponent);
    app.update();
    let failures = &app.world().resource::<Heard>().failures;
    assert!(
        matches!(&failures[..], [Failure::Rule(error)] if error.message.contains("another battle")),
        "{failures:?}"
    );
    assert_eq!(app.world().get::<BattleStatus>(battle).unwrap().get(), &Status::Over(Outcome::Undecided));
}

#[test]
fn a_new_setup_on_a_battles_entity_replaces_its_characters() {
    let (mut app, battle, _) = begun(BattleSetup::new(&duel()));
    while advance(&mut app, battle) {}
    app.world_mut().entity_mut(battle).insert(BattleSetup::new(&duel()));
    app.update();
    let healths: Vec<_> =
        app.world_mut().query::<&Health>().iter(app.world()).map(Health::fraction).collect();
    assert_eq!(healths, [1.0; 3]);
}
