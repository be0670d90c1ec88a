//! Scenarios and rulesets as Bevy assets.
//!
//! Add [`SkirmishAssetPlugin`] after Bevy's `AssetPlugin`, and load with the type that you want:
//! `assets.load::<ScenarioAsset>("battles/crypt.ron")`. The rulesets and sheets that a file names come from the
//! same asset source. They are its dependencies, so with Bevy's `file_watcher` it is reloaded when any of them is
//! saved. A battle under way keeps the rules that it began with.

use std::marker::PhantomData;
use std::path::PathBuf;

use bevy_app::{App, Plugin};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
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
        app.init_asset::<ScenarioAsset>()
            .init_asset::<RulesetAsset>()
            .register_asset_loader(Loader::<ScenarioAsset>(self.0.clone(), PhantomData))
            .register_asset_loader(Loader::<RulesetAsset>(self.0.clone(), PhantomData));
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
struct Loader<A>(Engine, PhantomData<fn() -> A>);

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
        loop {
            let error = match self.0.loader().in_memory(own.path(), &files, Some(A::KIND)) {
                Ok(loaded) => return Ok(A::WRAP(loaded)),
                Err(error) => error,
            };
            let Some(lacking) = error.files().iter().find(|path| !files.contains_key(*path)).cloned() else {
                return Err(error.into());
            };
            let path = AssetPath::from_path_buf(lacking.clone()).with_source(own.source().clone_owned());
            // The error says where the file is named, which the reader's own would not.
            let Some(bytes) =
                (if path.is_unapproved() { None } else { context.read_asset_bytes(path).await.ok() })
            else {
                return Err(error.into());
            };
            files.insert(lacking, bytes.into());
        }
    }
}
