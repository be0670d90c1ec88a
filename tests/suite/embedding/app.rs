//! The plugin. The feature `cli` turns Bevy's `multi_threaded` on, so these run with it.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use skirmish::app::*;
use skirmish::{
    BattleSetup, Character, Choice, ChoiceError, Combatants, Defeat, Engine, Event, EventKind, Health,
    Prompt, StartError, Status,
};

use super::{TURN_ORDERS, busy, examples, finish};
use crate::support::{lines, repository, skirmish};

/// What the game has been told.
#[derive(Resource, Default)]
pub(super) struct Heard {
    events: Vec<BattleEvent>,
    pub(super) failures: Vec<Failure>,
    defeats: Vec<Defeat>,
}

#[derive(Component)]
struct Sprite;

fn listen(
    mut heard: ResMut<Heard>,
    mut events: MessageReader<BattleEvent>,
    mut failures: MessageReader<BattleFailure>,
    mut defeats: MessageReader<Defeat>,
) {
    heard.events.extend(events.read().cloned());
    heard.failures.extend(failures.read().map(|message| message.failure.clone()));
    heard.defeats.extend(defeats.read());
}

/// Moves every other character to another table, as a game's own components do.
fn dress(characters: Query<(Entity, &Character), Added<Character>>, mut commands: Commands) {
    for (entity, _) in characters.iter().filter(|(_, character)| character.name().len() % 2 == 1) {
        commands.entity(entity).insert(Sprite);
    }
}

pub(super) fn game() -> App {
    let mut app = App::new();
    app.add_plugins(SkirmishPlugin::new(Engine::new())).init_resource::<Heard>();
    app.add_systems(Update, (listen, dress).after(SkirmishSystems));
    app
}

pub(super) fn start(app: &mut App, setup: BattleSetup) -> Entity {
    app.world_mut().spawn(setup).id()
}

/// Answers any prompt with its last choice, and updates. False once the battle is over.
pub(super) fn advance(app: &mut App, battle: Entity) -> bool {
    let choice = app.world().get::<Prompt>(battle).and_then(|prompt| prompt.choices().last().cloned());
    app.world_mut().write_message_batch(choice.map(|choice| SubmitChoice::new(battle, choice)));
    app.update();
    !matches!(app.world().get::<BattleStatus>(battle).unwrap().get(), Status::Over(_))
}

pub(super) fn heard(app: &App, battle: Entity) -> Vec<Event> {
    let events = app.world().resource::<Heard>().events.iter();
    events.filter(|message| message.battle == battle).map(|message| message.event.clone()).collect()
}

pub(super) fn characters(app: &App, battle: Entity) -> Vec<Entity> {
    app.world().get::<Combatants>(battle).map_or(Vec::new(), |combatants| combatants.iter().collect())
}

#[test]
fn all_examples_at_once_in_one_app_give_the_events_of_run() {
    let mut app = game();
    let own = app.world_mut().spawn(Sprite).id();
    let battles: Vec<_> = examples()
        .into_iter()
        .map(|(path, scenario)| (path, start(&mut app, BattleSetup::new(&scenario).seed(5))))
        .collect();
    for (path, battle) in battles {
        while advance(&mut app, battle) {}
        let json: String =
            heard(&app, battle).iter().map(|event| serde_json::to_string(event).unwrap() + "\n").collect();
        let ran = skirmish(&["run", repository(&path).to_str().unwrap(), "--seed", "5", "--format", "json"]);
        assert!(json == ran.out, "{path}");
    }
    let Heard { events, defeats, failures } = app.world().resource();
    let fallen = events.iter().filter(|message| matches!(message.event.kind, EventKind::Defeat { .. }));
    assert!(!defeats.is_empty() && fallen.count() == defeats.len() && failures.is_empty());
    assert!(app.world().get::<Sprite>(own).is_some());
}

#[test]
fn a_players_battle_is_the_same_in_an_app_even_if_it_is_saved_at_every_update() {
    for turn_order in TURN_ORDERS {
        let (mut app, scenario) = (game(), busy(turn_order));
        let setup = BattleSetup::new(&scenario).player("A");
        let mut battle = start(&mut app, setup.clone());
        app.update();
        loop {
            let saved = save_battle(app.world(), battle).unwrap();
            app.world_mut().despawn(battle);
            battle = start(&mut app, BattleSetup::restore(&scenario, saved));
            app.update();
            if !advance(&mut app, battle) {
                break;
            }
        }
        let events: Vec<_> =
            app.world().resource::<Heard>().events.iter().map(|message| message.event.clone()).collect();
        assert_eq!(events, finish(Engine::new().start(setup).unwrap()), "{turn_order}");
    }
}

#[test]
#[ignore = "slow"]
fn any_fighter_can_be_despawned_at_any_point_and_takes_no_further_part() {
    let mut app = game();
    for turn_order in TURN_ORDERS {
        let scenario = busy(turn_order);
        let mut despawned_while_asking = false;
        // The player's witch at every point; in turn, the other one, the imp who comes later and two summons.
        for (updates, victim) in (1..22).flat_map(|updates| [(updates, 0), (updates, 1 + updates % 4)]) {
            let battle = start(&mut app, BattleSetup::new(&scenario).player("A"));
            (0..updates).for_each(|_| _ = advance(&mut app, battle));
            if let Some(&victim) = characters(&app, battle).get(victim) {
                let name = app.world().get::<Character>(victim).unwrap().name().to_owned();
                despawned_while_asking |= app.world().get::<Prompt>(battle).unwrap().who() == Some(&name);
                app.world_mut().despawn(victim);
                app.insert_resource(Heard::default());
                let saved = save_battle(app.world(), battle).unwrap();
                assert!((0..200).any(|_| !advance(&mut app, battle)), "{turn_order}, {updates}, {name}");
                assert_eq!(app.world().resource::<Heard>().failures, [], "{turn_order}, {updates}, {name}");
                let rest = heard(&app, battle);
                let takes_part = |event: &Event| match &event.kind {
                    EventKind::Turn { who, .. }
                    | EventKind::Attack { who, .. }
                    | EventKind::Cast { who, .. }
                    | EventKind::Damage { who, .. }
                    | EventKind::Defeat { who, .. } => **who == name,
                    _ => false,
                };
                assert!(!rest.iter().any(takes_part), "{turn_order}, {updates}, {name}: {:#?}", lines(&rest));
                assert_eq!(
                    finish(Engine::new().start(BattleSetup::restore(&scenario, saved)).unwrap()),
                    rest
                );
            }
            app.world_mut().despawn(battle);
        }
        assert!(despawned_while_asking);
    }
}

#[test]
fn despawning_a_battle_despawns_its_characters() {
    let mut app = game();
    let battle = start(&mut app, BattleSetup::new(&busy("Listed")));
    app.update();
    assert_eq!(app.world_mut().query::<&Character>().iter(app.world()).count(), 3);
    app.world_mut().despawn(battle);
    app.update();
    assert_eq!(app.world_mut().query::<&Character>().iter(app.world()).count(), 0);
}

#[test]
fn a_paused_battle_waits() {
    let mut app = game();
    let battle = start(&mut app, BattleSetup::new(&busy("Listed")));
    app.update();
    let before = heard(&app, battle).len();
    app.world_mut().entity_mut(battle).insert(Paused);
    (0..3).for_each(|_| app.update());
    assert_eq!(heard(&app, battle).len(), before);
    app.world_mut().entity_mut(battle).remove::<Paused>();
    app.update();
    assert!(heard(&app, battle).len() > before);
}

#[test]
fn what_goes_wrong_comes_as_messages() {
    let (mut app, scenario) = (game(), busy("Listed"));
    start(&mut app, BattleSetup::new(&scenario).player("Z"));
    let waiting = start(&mut app, BattleSetup::new(&scenario).player("A"));
    (0..2).for_each(|_| app.update());
    app.world_mut().write_message(SubmitChoice::new(waiting, Choice::attack("A")));
    let broken = scenario.with_settings([r#"attack=[Damage(amount: "1 / rage")]"#]).unwrap();
    let broken = start(&mut app, BattleSetup::new(&broken));
    while advance(&mut app, broken) {}
    app.update();
    let failures = &app.world().resource::<Heard>().failures;
    let expected =
        [Failure::Start(StartError::UnknownPlayer("Z".into())), Failure::Choice(ChoiceError::IllegalTarget)];
    assert_eq!(failures[..2], expected);
    assert!(
        matches!(&failures[2..], [Failure::Rule(error)] if error.message.contains("zero")),
        "{failures:?}"
    );
}

#[test]
fn change_detection_shows_just_the_health_that_a_turn_has_changed() {
    #[derive(Resource, Default)]
    struct Changes(Vec<(String, f64)>);

    fn watch(changed: Query<(&Character, &Health), Changed<Health>>, mut changes: ResMut<Changes>) {
        changes
            .0
            .extend(changed.iter().map(|(character, health)| (character.name().into(), health.current())));
    }

    let scenario = r#"(
        rules: (stats: {"max_health": 25}, attack: [Damage(amount: 10)], classes: {"Unit": ()}),
        characters: [(name: "A", class: "Unit"), (name: "Bo", class: "Unit")],
    )"#;
    let mut app = game();
    app.init_resource::<Changes>().add_systems(Update, watch.after(SkirmishSystems));
    let battle = start(&mut app, BattleSetup::new(&Engine::new().parse(scenario).unwrap()));
    while advance(&mut app, battle) {}
    let hits = app.world().resource::<Changes>().0.iter().filter(|(_, health)| *health < 25.0);
    let hits: Vec<_> = hits.map(|(name, health)| (name.as_str(), *health)).collect();
    assert_eq!(hits, [("Bo", 15.0), ("A", 15.0), ("Bo", 5.0), ("A", 5.0), ("Bo", 0.0)]);
}
