//! A number for each pair of two things, which a page shows as a heat map.

use skirmish_lab::Estimate;

pub(crate) struct Grid {
    pub(crate) rows: Side,
    pub(crate) columns: Side,
    /// Row by row. A cell that was not measured is `None`.
    pub(crate) cells: Vec<Vec<Option<Cell>>>,
    pub(crate) is_rate: bool,
    pub(crate) target: Option<f64>,
}

/// The rows or the columns.
pub(crate) struct Side {
    pub(crate) title: String,
    pub(crate) names: Vec<String>,
    /// Whether they are numbers in order, so that something lies between two neighbours.
    pub(crate) is_scale: bool,
    /// The indices of those that a page shows.
    pub(crate) paged: Vec<usize>,
}

pub(crate) struct Cell {
    pub(crate) estimate: Estimate,
    /// The value, as a text has it.
    pub(crate) text: String,
    /// What a page adds under the value.
    pub(crate) remark: String,
    pub(crate) closest: bool,
    /// Whether the cell is not as expected.
    pub(crate) missed: bool,
}

impl Grid {
    pub(crate) fn caption(&self) -> String {
        format!("Down: {}. Across: {}.", self.rows.title, self.columns.title)
    }
}
