//! Scenarios and rulesets as assets. These run with `--features bevy_asset`.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer, Assets};
use skirmish::asset::{RulesetAsset, ScenarioAsset, SkirmishAssetPlugin};
use skirmish::{BattleSetup, CharacterBuilder, Engine, Health, Scenario};

fn until<T>(app: &mut App, done: impl Fn(&App) -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        app.update();
        if let Some(found) = done(app) {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60));
    }
}

fn health(scenario: &Scenario) -> f64 {
    Engine::new().start(BattleSetup::new(scenario)).unwrap().get::<Health>("A").unwrap().max()
}

#[test]
fn an_asset_reads_what_it_extends_and_imports_from_its_source_and_is_reloaded() {
    let files = Dir::default();
    let write = |path: &str, text: &str| files.insert_asset_text(Path::new(path), text);
    write(
        "fights/den.ron",
        r#"Scenario(rules: "../rules/game.ron", characters: [(name: "A", class: "Wolf")])"#,
    );
    write("fights/lost.ron", r#"Scenario(rules: "gone.ron")"#);
    write(
        "rules/game.ron",
        r#"Ruleset(extends: "base.ron", import: [(file: "beasts.csv", into: "classes")])"#,
    );
    write("rules/base.ron", r#"Ruleset(stats: {"max_health": 1}, attack: [Damage(amount: 1)])"#);
    write("rules/beasts.csv", "name,max_health\nWolf,12\n");
    let (mut app, root) = (App::new(), files.clone());
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source);
    app.add_plugins((
        TaskPoolPlugin::default(),
        AssetPlugin::default(),
        SkirmishAssetPlugin::new(Engine::new()),
    ));
    let server = app.world().resource::<AssetServer>().clone();
    let (den, rules) =
        (server.load::<ScenarioAsset>("fights/den.ron"), server.load::<RulesetAsset>("rules/game.ron"));
    let loaded =
        |app: &App| app.world().resource::<Assets<ScenarioAsset>>().get(&den).map(|it| health(it.scenario()));
    assert_eq!(until(&mut app, loaded), 12.0);
    let rules = until(&mut app, |app| app.world().resource::<Assets<RulesetAsset>>().get(&rules).cloned());
    assert_eq!(health(&rules.scenario(&[CharacterBuilder::new("A", "Wolf")], &[]).unwrap()), 12.0);

    write("rules/beasts.csv", "name,max_health\nWolf,30\n");
    server.reload("fights/den.ron");
    until(&mut app, |app| loaded(app).filter(|health| *health == 30.0));
    let lost = server.load::<ScenarioAsset>("fights/lost.ron");
    let failure = until(&mut app, |_| Some(server.load_state(&lost)).filter(|state| state.is_failed()));
    assert!(format!("{failure:?}").contains("cannot read `fights/gone.ron`"), "{failure:?}");
}
