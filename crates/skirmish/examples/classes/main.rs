//! Three classes that RON alone could not have, and every command of `skirmish` with them in it.
//!
//! ```sh
//! cargo run --example classes -- run crates/skirmish/examples/classes/battle.ron
//! cargo run --example classes -- odds crates/skirmish/examples/classes/battle.ron
//! ```

mod guardian;
mod necromancer;
mod tactician;

fn main() -> std::process::ExitCode {
    let classes = [guardian::add, necromancer::add, tactician::add];
    skirmish::cli::main(classes.into_iter().fold(skirmish::Engine::new(), |engine, add| add(engine)))
}
