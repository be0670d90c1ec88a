//! Three classes that answer moments of a battle, and every command of `skirmish` with them in it.
//!
//! ```sh
//! cargo run --example moments -- run crates/skirmish/examples/moments/battle.ron
//! ```

mod classes;

fn main() -> std::process::ExitCode {
    skirmish::cli::main(classes::engine())
}
