//! Ordinary habits of a Bevy game: observers, `Disabled`, `Paused`, undo, and an error handler that only warns.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish::app::*;
use skirmish::{
    Action, BattleSetup, Character, Choice, Combatants, Defeat, Engine, EventKind, Health, Hits, Outcome,
    Phase, Prompt, Scenario, Status,
};

use super::app::{Heard, characters, game, heard, start};
use crate::combat::harness::scenario;
use crate::support::lines;

/// A and B have 100 health, and hit for 10.
fn duel(actions: &str) -> Scenario {
    Engine::new().parse(&scenario("", &["A", "B"], actions)).unwrap()
}

fn updates(app: &mut App, count: usize) {
    (0..count).for_each(|_| app.update());
}

fn status(app: &App, battle: Entity) -> Status {
    app.world().get::<BattleStatus>(battle).unwrap().get().clone()
}

fn healths(app: &App, battle: Entity) -> Vec<f64> {
    characters(app, battle).into_iter().map(|it| app.world().get::<Health>(it).unwrap().current()).collect()
}

/// A duel that waits for A's first choice.
fn waiting() -> (App, Entity, Scenario) {
    let (mut app, scenario) = (game(), duel("Fight()"));
    let battle = start(&mut app, BattleSetup::new(&scenario).player("A"));
    updates(&mut app, 4);
    assert_eq!(status(&app, battle), Status::Waiting);
    (app, battle, scenario)
}

#[test]
fn what_an_observer_does_to_health_counts() {
    // A late arrival, who has no `Character` yet, must not keep the others from being looked at.
    for actions in
        ["Fight()", r#"Fight(), If(when: "0", then: [Spawn(characters: [(name: "C", class: "Unit")])])"#]
    {
        let mut app = game();
        app.add_observer(|told: On<BattleEvent>, mut healths: Query<&mut Health>| {
            if let EventKind::Damage { .. } = told.event.kind {
                healths.get_mut(told.character.unwrap()).unwrap().set(0.0);
            }
        });
        let battle = start(&mut app, BattleSetup::new(&duel(actions)));
        updates(&mut app, 9);
        assert_eq!(status(&app, battle), Status::Over(Outcome::Win("A".into())));
        assert!(!lines(&heard(&app, battle)).contains(&"B attacks A"));
    }

    let mut app = game();
    app.add_observer(|defeat: On<Defeat>, mut healths: Query<&mut Health>| {
        healths.get_mut(defeat.character).unwrap().set(7.0);
    });
    let actions = r#"Do(who: "A", effects: [Damage(amount: 100, to: Enemy)]), Attack(who: "B", target: "A")"#;
    let battle = start(&mut app, BattleSetup::new(&duel(actions)));
    updates(&mut app, 9);
    assert_eq!(healths(&app, battle), [90.0, 7.0]);
}

#[test]
fn a_disabled_battle_keeps_what_is_submitted_and_changed_until_it_is_enabled() {
    let (mut app, battle, _) = waiting();
    app.world_mut().entity_mut(battle).insert_recursive::<Combatants>(Disabled);
    app.world_mut().write_message(SubmitChoice::new(battle, Choice::attack("B")));
    app.world_mut().write_message(SubmitAction::new(battle, Action::attack("B", "A")));
    updates(&mut app, 5);
    assert_eq!(healths(&app, battle), [100.0, 100.0]);
    app.world_mut().entity_mut(battle).remove_recursive::<Combatants, Disabled>();
    app.update();
    assert_eq!(healths(&app, battle), [90.0, 90.0]);

    let b = characters(&app, battle)[1];
    app.world_mut().entity_mut(battle).insert(Disabled);
    app.world_mut().get_mut::<Health>(b).unwrap().set(0.0);
    updates(&mut app, 5);
    app.world_mut().entity_mut(battle).remove::<Disabled>();
    updates(&mut app, 5);
    assert_eq!(status(&app, battle), Status::Over(Outcome::Win("A".into())));
    assert_eq!(app.world().resource::<Heard>().failures, []);
}

#[test]
fn a_battle_can_be_disabled_as_a_character_arrives() {
    let mut app = game();
    let observer = app.world_mut().add_observer(
        |added: On<Add<Character>>, all: Query<&Character>, mut commands: Commands| {
            commands.entity(all.get(added.entity).unwrap().battle()).insert(Disabled);
        },
    );
    let observer = observer.id();
    let battle = start(&mut app, BattleSetup::new(&duel("Fight()")));
    updates(&mut app, 30);
    assert_eq!(healths(&app, battle), [100.0, 100.0]);
    app.world_mut().despawn(observer);
    app.world_mut().entity_mut(battle).remove::<Disabled>();
    updates(&mut app, 30);
    assert_eq!(healths(&app, battle), [10.0, 0.0]);
}

#[test]
fn a_choice_waits_for_the_end_of_a_pause() {
    let (mut app, battle, _) = waiting();
    app.world_mut().entity_mut(battle).insert(Paused);
    app.world_mut().write_message(SubmitChoice::new(battle, Choice::attack("B")));
    updates(&mut app, 5);
    assert_eq!(
        (healths(&app, battle), app.world().get::<Prompt>(battle).unwrap().who()),
        (vec![100.0, 100.0], None)
    );
    app.world_mut().entity_mut(battle).remove::<Paused>();
    app.update();
    assert_eq!(healths(&app, battle), [100.0, 90.0]);
}

#[test]
fn undo_keeps_the_entities_and_a_refused_setup_keeps_the_battle() {
    let (mut app, battle, scenario) = waiting();
    let (saved, entities) = (save_battle(app.world(), battle).unwrap(), characters(&app, battle));
    app.world_mut().write_message(SubmitChoice::new(battle, Choice::attack("B")));
    updates(&mut app, 4);
    let damaged = saved.to_string().replace("level: 1", "level: 999999").parse().unwrap();
    for refused in [
        BattleSetup::restore(&duel("Fight(), Fight()"), saved.clone()),
        BattleSetup::restore(&scenario, damaged),
        BattleSetup::restore(&scenario, saved.clone()).player("Nobody"),
        BattleSetup::new(&scenario).player("Nobody"),
    ] {
        app.world_mut().entity_mut(battle).insert(refused);
        app.update();
        assert!(matches!(app.world_mut().resource_mut::<Heard>().failures.pop(), Some(Failure::Start(_))));
        assert_eq!((characters(&app, battle), healths(&app, battle)), (entities.clone(), vec![90.0, 90.0]));
    }
    app.world_mut().entity_mut(battle).insert(BattleSetup::restore(&scenario, saved));
    app.update();
    assert_eq!((characters(&app, battle), healths(&app, battle)), (entities, vec![100.0, 100.0]));
    assert_eq!(status(&app, battle), Status::Waiting);
}

#[test]
fn a_panic_in_a_system_stops_only_its_own_battle() {
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    struct Cursed {}
    fn inside(mut hits: Hits<Cursed>) {
        hits.dealt(|_, _, _| panic!("the curse"));
    }
    fn outside(_: Hits<Cursed>, cursed: Query<&Character>) {
        assert!(cursed.iter().count() < 4);
    }
    let bare = || Engine::new().component::<Cursed>("Cursed");
    for (engine, cause) in [
        (bare().system(Phase::React, inside), "the curse"),
        (bare().system(Phase::React, outside), "panicked"),
    ] {
        let mut app = App::new();
        app.set_error_handler(bevy_ecs::error::warn)
            .add_plugins(SkirmishPlugin::new(engine.clone()))
            .init_resource::<Heard>();
        app.add_observer(|told: On<BattleFailure>, mut heard: ResMut<Heard>| {
            heard.failures.push(told.failure.clone())
        });
        let cursed =
            engine.parse(&scenario("", &[r#"A, components: {"Cursed": ()}"#, "B"], "Fight()")).unwrap();
        let battles = [cursed, duel("Fight()")].map(|scenario| start(&mut app, BattleSetup::new(&scenario)));
        updates(&mut app, 30);
        let outcomes = [Outcome::Undecided, Outcome::Win("A".into())].map(Status::Over);
        assert_eq!(battles.map(|battle| status(&app, battle)), outcomes);
        let failures = &app.world().resource::<Heard>().failures;
        assert!(
            matches!(&failures[..], [Failure::Rule(fault)] if fault.message.contains(cause)),
            "{failures:?}"
        );
    }
}

#[test]
fn a_search_plays_a_team_in_the_background_as_it_would_in_a_battle() {
    // The tactics only attack, and B, who goes second, would lose by them.
    let rules = r#"abilities: {"Smite": (effects: [Damage(amount: 60)])}"#;
    let scenario =
        Engine::new().parse(&scenario(rules, &["A", r#"B, abilities: ["Smite"]"#], "Fight()")).unwrap();
    let setup = BattleSetup::new(&scenario).search("B", 50);
    let mut alone = Engine::new().start(setup.clone()).unwrap();
    assert_eq!(alone.run().unwrap(), Status::Over(Outcome::Win("B".into())));

    let mut app = game();
    let battle = start(&mut app, setup);
    app.update();
    while status(&app, battle) == Status::Running {
        app.update();
    }
    assert_eq!(heard(&app, battle), alone.take_events());
}

#[test]
fn a_file_nested_past_the_limits_is_refused_on_a_small_stack() {
    let ifs = format!("attack: {}[]{}", r#"[If(when: "health > 1", then: "#.repeat(90), ")]".repeat(90));
    let deepest = format!("attack: {}[]{}", r#"[If(when: "health > 1", then: "#.repeat(60), ")]".repeat(60));
    let parentheses = format!(r#"attack: [Damage(amount: "{}1{}")]"#, "(".repeat(190), ")".repeat(190));
    let loads = move || {
        [ifs, parentheses, deepest].map(|rules| Engine::new().parse(&scenario(&rules, &["A"], "")).is_ok())
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(loads).unwrap();
    assert_eq!(thread.join().unwrap(), [false, false, true]);
}
