//! A card battle on a map, drawn as text, with tooltips, a preview of walks and areas, and undo.
//!
//! ```sh
//! cargo run --example card_battle
//! ```

mod game;
mod screen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    game::play(std::io::stdin().lock(), &mut std::io::stdout())
}
