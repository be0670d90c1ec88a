//! Scenarios and rulesets as Bevy assets.
//!
//! Add [`SkirmishAssetPlugin`] after Bevy's `AssetPlugin`, and load with the type that you want:
//! `assets.load::<ScenarioAsset>("battles/crypt.ron")`. The rulesets and sheets that a file names come from the
//! same asset source. They are its dependencies, so with Bevy's `file_watcher` it is reloaded when any of them is
//! saved, also after a load that has failed. A battle under way keeps the rules that it began with.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetEvent, AssetLoader, AssetPath, AssetServer, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use skirmish_rules::{FileKind, Files};

use crate::{Action, CharacterBuilder, Engine, LoadError, Scenario};

/// Lets an `AssetServer` load [`ScenarioAsset`]s and [`RulesetAsset`]s.
#[derive(Debug)]
pub struct SkirmishAssetPlugin(Engine);

impl SkirmishAssetPlugin {
    /// A plugin whose files may name this engine's components, effects and numbers.
    pub fn new(engine: Engine) -> Self {
        Self(engine)
    }
}

impl Plugin for SkirmishAssetPlugin {
    fn build(&self, app: &mut App) {
        let loads = Loads::default();
        app.init_asset::<ScenarioAsset>()
            .init_asset::<RulesetAsset>()
            .init_asset::<NamedFile>()
            .register_asset_loader(Loader::<ScenarioAsset>(self.0.clone(), loads.clone(), PhantomData))
            .register_asset_loader(Loader::<RulesetAsset>(self.0.clone(), loads.clone(), PhantomData))
            .register_asset_loader(NamedFile)
            .insert_resource(loads)
            .add_systems(PreUpdate, reload_mended);
    }
}

/// A scenario file with its rules, checked and ready to run.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ScenarioAsset(Scenario);

impl ScenarioAsset {
    /// What [`BattleSetup::new`](crate::BattleSetup::new) takes.
    pub fn scenario(&self) -> &Scenario {
        &self.0
    }
}

/// A ruleset file with all that it extends and imports, checked.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct RulesetAsset(Scenario);

impl RulesetAsset {
    /// A scenario under these rules. Without any actions, it is one fight.
    pub fn scenario(
        &self,
        characters: &[CharacterBuilder],
        actions: &[Action],
    ) -> Result<Scenario, LoadError> {
        let fight = [Action::fight()];
        self.0.program().recast(characters, Some(if actions.is_empty() { &fight } else { actions }))
    }
}

/// An asset that is one kind of file.
trait Loaded: Asset {
    const KIND: FileKind;
    const WRAP: fn(Scenario) -> Self;
}

impl Loaded for ScenarioAsset {
    const KIND: FileKind = FileKind::Scenario;
    const WRAP: fn(Scenario) -> Self = Self;
}

impl Loaded for RulesetAsset {
    const KIND: FileKind = FileKind::Ruleset;
    const WRAP: fn(Scenario) -> Self = Self;
}

#[derive(TypePath)]
struct Loader<A>(Engine, Loads, PhantomData<fn() -> A>);

impl<A: Loaded> AssetLoader for Loader<A> {
    type Asset = A;
    type Settings = ();
    type Error = BevyError;

    /// Which files it needs shows only as each is read, so it loads again with every one that it has lacked.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<A, BevyError> {
        let (own, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut files = Files::from([(PathBuf::from(own.path()), bytes.into())]);
        let mut named = Vec::new();
        let loaded = loop {
            let error = match self.0.loader().in_memory(own.path(), &files, Some(A::KIND)) {
                Ok(loaded) => break Ok(A::WRAP(loaded)),
                Err(error) => error,
            };
            let Some(lacking) = error.files().iter().find(|path| !files.contains_key(*path)).cloned() else {
                break Err(error.into());
            };
            let path = AssetPath::from_path_buf(lacking.clone()).with_source(own.source().clone_owned());
            named.extend((!path.is_unapproved()).then(|| path.clone()));
            // The error says where the file is named, which the reader's own would not.
            let Some(bytes) =
                (if path.is_unapproved() { None } else { context.read_asset_bytes(path).await.ok() })
            else {
                break Err(error.into());
            };
            files.insert(lacking, bytes.into());
        };
        named.retain(|_| loaded.is_err());
        self.1.0.lock().unwrap_or_else(PoisonError::into_inner).push((own, named));
        loaded
    }
}

/// The latest loads, each with the files that it names if it has failed.
#[derive(Resource, Clone, Default)]
struct Loads(Arc<Mutex<Vec<(AssetPath<'static>, Vec<AssetPath<'static>>)>>>);

/// A file that a failed asset names. Bevy records dependencies only for a load that succeeds, so such a file is loaded as
/// an asset without content, just to hear when it changes.
#[derive(Asset, TypePath)]
struct NamedFile;

impl AssetLoader for NamedFile {
    type Asset = Self;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, _: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<Self, BevyError> {
        Ok(Self)
    }
}

/// Reloads each failed asset when a file that it names changes or appears.
fn reload_mended(
    server: Res<AssetServer>,
    loads: Res<Loads>,
    mut changes: MessageReader<AssetEvent<NamedFile>>,
    mut failed: Local<HashMap<AssetPath<'static>, Vec<Handle<NamedFile>>>>,
) {
    for (asset, named) in loads.0.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        let handles = named.into_iter().map(|path| server.load(path)).collect();
        failed.insert(asset, handles);
    }
    failed.retain(|asset, named| !named.is_empty() && !server.get_path_ids(asset).is_empty());
    for change in changes.read() {
        let has_changed = |file: &Handle<NamedFile>| change.is_added(file) || change.is_modified(file);
        failed
            .iter()
            .filter(|(_, named)| named.iter().any(has_changed))
            .for_each(|(asset, _)| server.reload(asset.clone()));
    }
}
