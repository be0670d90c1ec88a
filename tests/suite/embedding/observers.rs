//! What observers in an `App` see.

use bevy_ecs::prelude::*;
use skirmish::app::{BattleEvent, BattleFailure, Failure, SubmitAction, fork_battle, save_battle};
use skirmish::{ActionError, Character, Defeat, Stats};

use super::app::{Heard, advance, characters, game, heard, start};
use super::{Action, BattleSetup, CharacterBuilder, Health, busy};

#[derive(Resource, Default)]
struct Seen {
    arrivals: Vec<String>,
    events: Vec<skirmish::Event>,
    defeats: usize,
    failures: Vec<Failure>,
}

fn observed() -> bevy_app::App {
    let mut app = game();
    app.init_resource::<Seen>()
        .add_observer(
            |added: On<Add<Character>>, all: Query<(&Character, &Health, &Stats)>, mut seen: ResMut<Seen>| {
                let (character, health, stats) = all.get(added.entity).unwrap();
                assert!(
                    health.max() > 0.0 && stats.get("max_health") == Some(health.max()),
                    "{}",
                    character.name()
                );
                seen.arrivals.push(character.name().into());
            },
        )
        .add_observer(|told: On<BattleEvent>, mut seen: ResMut<Seen>| seen.events.push(told.event.clone()))
        .add_observer(|_: On<Defeat>, mut seen: ResMut<Seen>| seen.defeats += 1)
        .add_observer(|told: On<BattleFailure>, mut seen: ResMut<Seen>| {
            seen.failures.push(told.failure.clone())
        });
    app
}

#[test]
fn observers_hear_what_readers_do_and_find_each_character_complete() {
    let (mut app, scenario) = (observed(), busy("Listed"));
    let battle = start(&mut app, BattleSetup::new(&scenario));
    (0..3).for_each(|_| app.update());
    let late = Action::spawn([CharacterBuilder::new("Late", "Imp")]);
    app.world_mut()
        .write_message_batch([late, Action::fight()].map(|action| SubmitAction::new(battle, action)));
    app.update();
    assert!(fork_battle(app.world(), battle).unwrap().get::<Health>("Late").is_some());
    let saved = save_battle(app.world(), battle).unwrap();
    while advance(&mut app, battle) {}
    let seen = app.world().resource::<Seen>();
    assert!(["Late", "Imp 1"].iter().all(|name| seen.arrivals.iter().any(|it| it == name)));
    assert_eq!(seen.events, heard(&app, battle));
    let defeats =
        seen.events.iter().filter(|it| matches!(it.kind, skirmish::EventKind::Defeat { .. })).count();
    assert!(defeats > 0 && seen.defeats == defeats);
    assert!(matches!(seen.failures[..], [Failure::Action(ActionError::Invalid(_))]));
    assert_eq!(seen.failures, app.world().resource::<Heard>().failures);

    let mut app = observed();
    let battle = start(&mut app, BattleSetup::restore(&scenario, saved));
    app.update();
    assert_eq!(app.world().resource::<Seen>().arrivals.len(), characters(&app, battle).len());
}

#[test]
fn a_new_setup_on_a_finished_battle_replaces_its_characters() {
    let (mut app, scenario) = (game(), busy("Listed"));
    let battle = start(&mut app, BattleSetup::new(&scenario));
    app.update();
    let old = characters(&app, battle);
    while advance(&mut app, battle) {}
    app.world_mut().entity_mut(battle).insert(BattleSetup::new(&scenario));
    assert!(advance(&mut app, battle));
    assert!(old.iter().all(|entity| app.world().get_entity(*entity).is_err()));
    assert_eq!(app.world_mut().query::<&Character>().iter(app.world()).count(), old.len());
}
