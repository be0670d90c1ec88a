//! A battle in a headless Bevy `App`, with a hero whose moves the game chooses.
//!
//! ```sh
//! cargo run --example bevy_hero --features bevy_app
//! ```

use bevy_app::{App, AppExit, Update};
use bevy_ecs::prelude::*;
use skirmish::app::{
    BattleEvent, BattleFailure, BattleStatus, SkirmishPlugin, SkirmishSystems, SubmitChoice,
};
use skirmish::{
    BattleSetup, Character, CharacterBuilder, Choice, Engine, Health, Prompt, ScenarioBuilder, Status,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::new();
    let scenario = engine.build(
        &ScenarioBuilder::new("heroes")
            .character(CharacterBuilder::new("Hero", "Warrior").level(3))
            .character(CharacterBuilder::new("Bandit", "Rogue").team("Raiders").stat("max_health", 60.0))
            .character(CharacterBuilder::new("Shaman", "Mage").team("Raiders").stat("max_health", 40.0)),
    )?;

    let mut app = App::new();
    app.add_plugins(SkirmishPlugin::new(engine))
        .add_systems(Update, (attack_the_weakest.before(SkirmishSystems), report.after(SkirmishSystems)));
    app.world_mut().spawn(BattleSetup::new(&scenario).player("Hero"));
    while app.should_exit().is_none() {
        app.update();
    }
    Ok(())
}

/// Stands in for a menu. A real game would show the prompt's choices, and wait as many frames as it likes.
fn attack_the_weakest(
    prompts: Query<(Entity, &Prompt)>,
    characters: Query<(&Character, &Health)>,
    mut choices: MessageWriter<SubmitChoice>,
) {
    for (battle, prompt) in &prompts {
        let weakest = characters
            .iter()
            .filter(|(character, _)| character.battle() == battle)
            .map(|(character, health)| (Choice::attack(character.name()), health.current()))
            .filter(|(choice, _)| prompt.choices().contains(choice))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        choices.write_batch(weakest.map(|(choice, _)| SubmitChoice::new(battle, choice)));
    }
}

fn report(
    mut events: MessageReader<BattleEvent>,
    mut failures: MessageReader<BattleFailure>,
    battles: Query<&BattleStatus>,
    mut exit: MessageWriter<AppExit>,
) {
    for message in events.read().filter(|message| !message.event.text.is_empty()) {
        println!("{}", message.event.text);
    }
    for message in failures.read() {
        eprintln!("{}", message.failure);
    }
    if battles.iter().all(|status| matches!(status.get(), Status::Over(_))) {
        exit.write(AppExit::Success);
    }
}
