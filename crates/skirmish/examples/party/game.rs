//! The game. Between two battles nothing lasts but the files in its folder: the rules, and a sheet for each hero.

use std::fs;
use std::path::{Path, PathBuf};

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use skirmish::app::{
    BattleEvent, BattleStatus, SkirmishPlugin, SkirmishSystems, SubmitAction, character_sheet,
};
use skirmish::{Action, BattleSetup, Character, CharacterBuilder, CharacterSheet, Engine, EventKind, Status};

const RULES: &str = include_str!("rules.ron");
/// The heroes here stand in until there are sheets to take their place.
const ENCOUNTER: &str = r#"Scenario(
    rules: "rules.ron",
    characters: [
        (name: "Ada", class: "Knight", team: "Party", statuses: [(status: "Blessed", turns: 6)]),
        (name: "Wolf", class: "Wolf"),
    ],
)"#;

#[derive(Resource)]
struct Campaign {
    engine: Engine,
    folder: PathBuf,
    /// The party after each battle so far.
    history: Vec<Vec<CharacterSheet>>,
}

/// Plays three battles, and returns the party as it was after each.
pub(crate) fn play(folder: &Path, show: fn(&str)) -> Result<Vec<Vec<CharacterSheet>>> {
    fs::write(folder.join("rules.ron"), RULES)?;
    fs::write(folder.join("encounter.ron"), ENCOUNTER)?;
    fs::create_dir_all(folder.join("save"))?;
    let (engine, mut app) = (Engine::new(), App::new());
    app.add_plugins(SkirmishPlugin::new(engine.clone()))
        .insert_resource(Campaign { engine, folder: folder.into(), history: Vec::new() })
        .add_systems(Update, (begin_battle.before(SkirmishSystems), make_camp.after(SkirmishSystems)))
        .add_observer(send_help)
        .add_observer(move |told: On<BattleEvent>| told.event.text.lines().for_each(show));
    while app.world().resource::<Campaign>().history.len() < 3 {
        app.update();
    }
    Ok(std::mem::take(&mut app.world_mut().resource_mut::<Campaign>().history))
}

/// Loads the rules as they are now, and the party as it was saved.
fn begin_battle(campaign: Res<Campaign>, battles: Query<&BattleStatus>, mut commands: Commands) -> Result {
    if !battles.is_empty() {
        return Ok(());
    }
    let mut party = Vec::new();
    for file in fs::read_dir(campaign.folder.join("save"))? {
        party.push(fs::read_to_string(file?.path())?.parse::<CharacterSheet>()?);
    }
    party.sort_by(|a, b| a.name.cmp(&b.name));
    let party = party.iter().map(|sheet| CharacterBuilder::from(sheet).team("Party"));
    let scenario = campaign.engine.load(campaign.folder.join("encounter.ron"))?.with_characters(party)?;
    commands.spawn(BattleSetup::new(&scenario).seed(campaign.history.len() as u64));
    Ok(())
}

/// A squire arrives in the second round of the second battle.
fn send_help(told: On<BattleEvent>, campaign: Res<Campaign>, mut actions: MessageWriter<SubmitAction>) {
    if campaign.history.len() == 1 && matches!(told.event.kind, EventKind::Round { round: 2, .. }) {
        let squire = CharacterBuilder::new("Bo", "Squire").team("Party");
        actions.write(SubmitAction::new(told.battle, Action::spawn([squire])));
    }
}

/// Saves the party once its battle is over.
fn make_camp(world: &mut World) -> Result {
    let (battle, status) = world.query::<(Entity, &BattleStatus)>().single(world)?;
    if !matches!(status.get(), Status::Over(_)) {
        return Ok(());
    }
    let (folder, mut party) = (world.resource::<Campaign>().folder.clone(), Vec::new());
    for (entity, character) in world.query::<(Entity, &Character)>().iter(world) {
        if character.team() == "Party" {
            let sheet = character_sheet(world, entity)?;
            fs::write(folder.join(format!("save/{}.ron", sheet.name)), sheet.to_string())?;
            party.push(sheet);
        }
    }
    party.sort_by(|a, b| a.name.cmp(&b.name));
    world.despawn(battle);
    let history = &mut world.resource_mut::<Campaign>().into_inner().history;
    history.push(party);
    if history.len() == 2 {
        // The designer sharpens every sword while the game runs.
        fs::write(folder.join("rules.ron"), RULES.replace(r#""edge": 2"#, r#""edge": 14"#))?;
    }
    Ok(())
}
