//! A move and its worth, as reports tell them.

use serde::Serialize;
use skirmish_engine::{Choice, Move};

use crate::graph::Pick;

/// A legal move, and what it is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move's ability or item, or else `attack`, `pass`, `walk` or `replace`.
    #[serde(rename = "use")]
    pub action: String,
    /// The move's target, unless it covers an area or strikes at random.
    pub target: Option<String>,
    /// On a map, the square that it walks to first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[u32; 2]>,
    /// The square that its area is aimed at, if it is aimed at one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aim: Option<[u32; 2]>,
    /// The team's chance of winning after it, or the mean of its goal.
    pub value: f64,
    /// Whether the move is made, always or some of the time.
    pub chosen: bool,
    /// Where the team mixes its moves, how often it makes this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
}

impl MoveValue {
    pub(crate) fn all(choices: &[Choice], values: &[f64], pick: Pick<'_>) -> Vec<Self> {
        let named = |(index, (it, value)): (usize, (&Choice, &f64))| Self {
            action: it.action.name().into(),
            target: it.target.as_deref().map(Into::into),
            at: it.at,
            aim: it.aim,
            value: *value,
            chosen: pick.share(index) > 0.0,
            share: matches!(pick, Pick::Mixed(_)).then(|| pick.share(index)),
        };
        choices.iter().zip(values).enumerate().map(named).collect()
    }

    /// `Fireball on Orc`, `attack on Orc from (2, 5)`
    #[doc(hidden)]
    pub fn name(&self) -> String {
        let target = self.target.as_ref().map_or(String::new(), |target| format!(" on {target}"));
        let word = if self.target.is_none() && self.action == Move::Walk.name() { "to" } else { "from" };
        let square = self.at.map_or(String::new(), |[x, y]| format!(" {word} ({x}, {y})"));
        let aim = self.aim.map_or(String::new(), |[x, y]| format!(" at ({x}, {y})"));
        format!("{}{target}{aim}{square}", self.action)
    }
}
