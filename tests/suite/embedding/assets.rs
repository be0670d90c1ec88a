//! Scenarios and rulesets as assets.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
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

#[test]
fn an_asset_that_has_failed_is_reloaded_once_a_file_that_it_names_is_mended() {
    struct Watcher;
    impl AssetWatcher for Watcher {}

    let (files, (watching, sender)) = (Dir::default(), std::sync::mpsc::channel());
    let (mut app, root) = (App::new(), files.clone());
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    let source =
        source.with_watcher(move |events| watching.send(events).ok().map(|()| Box::new(Watcher) as _));
    let assets = AssetPlugin { watch_for_changes_override: Some(true), ..AssetPlugin::default() };
    app.register_asset_source(AssetSourceId::Default, source);
    app.add_plugins((TaskPoolPlugin::default(), assets, SkirmishAssetPlugin::new(Engine::new())));
    let (events, server) = (sender.recv().unwrap(), app.world().resource::<AssetServer>().clone());
    let write = |path: &str, text: &str| {
        files.insert_asset_text(Path::new(path), text);
        events.try_send(AssetSourceEvent::ModifiedAsset(path.into())).unwrap();
    };
    let ruleset = |health| format!(r#"Ruleset(stats: {{"max_health": {health}}}, classes: {{"Wolf": ()}})"#);
    write("den.ron", r#"Scenario(rules: "game.ron", characters: [(name: "A", class: "Wolf")])"#);
    write("game.ron", "Ruleset(");
    let den = server.load::<ScenarioAsset>("den.ron");
    let fails_with = |app: &mut App, cause: &str| {
        until(app, |_| format!("{:?}", server.load_state(&den)).contains(cause).then_some(()));
    };
    let loads_with = |app: &mut App, wanted: f64| {
        let assets = |app: &App| app.world().resource::<Assets<ScenarioAsset>>().get(&den).cloned();
        until(app, |app| assets(app).filter(|it| health(it.scenario()) == wanted));
    };
    fails_with(&mut app, "never closed");
    write("game.ron", &ruleset(5));
    loads_with(&mut app, 5.0);

    // A newly named parent is missing, then broken, and then mended.
    write("game.ron", r#"Ruleset(extends: "base.ron")"#);
    fails_with(&mut app, "cannot read `base.ron`");
    write("base.ron", "Ruleset(");
    fails_with(&mut app, "never closed");
    write("base.ron", &ruleset(7));
    loads_with(&mut app, 7.0);
}
