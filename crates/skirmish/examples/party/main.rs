//! One party through three battles in a headless Bevy `App`, with a save after each, a reinforcement in the
//! second, and a ruleset that is edited before the third.
//!
//! ```sh
//! cargo run --example party --features bevy_app
//! ```

mod game;

fn main() -> skirmish::bevy_ecs::error::Result {
    let folder = tempfile::tempdir()?;
    for sheet in game::play(folder.path(), |line| println!("{line}"))?.concat() {
        println!("{}: level {}, {} xp, {} health", sheet.name, sheet.level, sheet.xp, sheet.pools["health"]);
    }
    Ok(())
}
