//! What it takes to draw a map without its scenario. A shard stores it, which makes this part of a file format.

use serde::{Deserialize, Serialize};
use skirmish_rules::program::{BattleMap, Grid, Program, Terrain};

/// The look of a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// Whether the map is of hexes, whose odd rows are half a hex to the right.
    pub hex: bool,
    /// The map's rows, as they are written.
    pub rows: Vec<String>,
    /// The kinds of terrain in them, apart from open ground.
    pub grounds: Vec<Ground>,
}

/// A kind of terrain, as a legend tells of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// What stands for it in the rows.
    pub symbol: char,
    /// Whether nobody can stand on it.
    pub blocks_steps: bool,
    /// Whether nobody can see across it.
    pub blocks_sight: bool,
    /// The terrain's tags and what it does, in words.
    pub note: String,
}

impl Layout {
    /// The layout of one of a program's maps.
    pub fn new(map: &BattleMap, program: &Program) -> Self {
        let grounds = program.rules.terrain.iter().map(|terrain| Ground::new(terrain, program));
        let is_there = |ground: &Ground| map.rows.iter().any(|row| row.contains(ground.symbol));
        Self {
            hex: map.grid == Grid::Hex,
            rows: map.rows.iter().map(ToString::to_string).collect(),
            grounds: grounds.filter(|it| (it.symbol != '.' || !it.note.is_empty()) && is_there(it)).collect(),
        }
    }
}

impl Ground {
    /// One of a program's kinds of terrain. Its note is empty if it is just like open ground.
    pub fn new(terrain: &Terrain, program: &Program) -> Self {
        let &Terrain { symbol, cost, blocks_sight, .. } = terrain;
        let effects = match (cost, blocks_sight) {
            (0, true) => vec!["wall".to_owned()],
            (0, false) => vec!["impassable".to_owned()],
            _ => {
                let cost = (cost > 1).then(|| format!("costs {cost}"));
                cost.into_iter().chain(blocks_sight.then(|| "blocks sight".into())).collect()
            }
        };
        let tags = terrain.tags.iter().map(|tag| program.rules.words[*tag].text.to_string());
        let note = Vec::from_iter(tags.chain(effects)).join(", ");
        Self { symbol, blocks_steps: cost == 0, blocks_sight, note }
    }
}
