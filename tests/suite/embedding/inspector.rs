//! Editing a character by reflection.

use bevy_ecs::reflect::AppTypeRegistry;
use bevy_reflect::GetPath;
use skirmish::app::{CharacterFields, Paused};
use skirmish::{BattleSetup, Engine, Health, Position, Stats};

use super::app::{characters, game, heard, start};
use crate::support::lines;

#[test]
fn fields_are_edited_by_their_paths_and_kept_within_bounds() {
    let scenario = Engine::new().parse(r#"(
        rules: (
            stats: {"max_health": 20}, classes: {"Unit": ()},
            statuses: {"Stout": (max_stacks: 3, modifiers: [(stat: "max_health", add: 5)])},
        ),
        map: (rows: ["..#."]),
        characters: [(name: "A", class: "Unit", at: (0, 0), statuses: ["Stout"]), (name: "B", class: "Unit", at: (3, 0))],
    )"#);
    let mut app = game();
    let battle = start(&mut app, BattleSetup::new(&scenario.unwrap()));
    (0..2).for_each(|_| app.update());
    app.world_mut().entity_mut(battle).insert(Paused);
    let a = characters(&app, battle)[0];
    assert!(
        app.world()
            .resource::<AppTypeRegistry>()
            .read()
            .get_with_type_path("skirmish::CharacterFields")
            .is_some()
    );
    let mut edit = |change: &dyn Fn(&mut CharacterFields)| {
        change(&mut app.world_mut().get_mut(a).unwrap());
        app.update();
        let character = app.world().entity(a);
        let (health, fields) =
            (character.get::<Health>().unwrap(), character.get::<CharacterFields>().unwrap());
        assert_eq!((fields.pools[0].current, fields.pools[0].max), (health.current(), health.max()));
        assert_eq!(fields.position, character.get::<Position>().unwrap().get());
        assert_eq!(character.get::<Stats>().unwrap().get("max_health"), Some(health.max()));
        (health.current(), health.max(), fields.position.unwrap()[0])
    };
    let set_health =
        |to: f64| move |fields: &mut CharacterFields| *fields.path_mut("pools[0].current").unwrap() = to;
    assert_eq!(edit(&set_health(7.5)), (7.5, 25.0, 0));
    assert_eq!(edit(&set_health(f64::NAN)), (7.5, 25.0, 0));
    assert_eq!(edit(&set_health(1e300)), (25.0, 25.0, 0));
    assert_eq!(edit(&|fields| *fields.path_mut("statuses[0].count").unwrap() = 9_u32), (25.0, 35.0, 0));
    assert_eq!(
        edit(&|fields| fields.stats.iter_mut().find(|it| it.name == "max_health").unwrap().value = 22.0),
        (22.0, 22.0, 0)
    );
    for (x, reached) in [(2, 0), (3, 0), (99, 0), (1, 1)] {
        assert_eq!(edit(&|fields| fields.position = Some([x, 0])).2, reached);
    }
    assert_eq!(edit(&set_health(-3.0)).0, 0.0);
    assert!(lines(&heard(&app, battle)).contains(&"A is defeated!"));
}
