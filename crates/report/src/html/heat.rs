//! A heat map, as a table: each cell has its number as well as its colour.

use maud::{Markup, html};

use super::frame::{left_out, name, sentence};
use crate::document::{Cell, Grid};
use crate::words::{Digits, fixed, percent, rounded};

pub(super) fn render(grid: &Grid) -> Markup {
    let (Grid { rows, columns, target, .. }, digits) = (grid, Digits::of(grid.is_rate));
    let values = grid.cells.iter().flatten().flatten().map(|cell| cell.estimate.value).chain(*target);
    let ends = [f64::min, f64::max].map(|end| values.clone().reduce(end).unwrap_or(0.0));
    let [low, high] = if grid.is_rate { [0.0, 1.0] } else { ends };
    // The value that has no colour. Those above it are blue, and those below it orange.
    let middle = target.unwrap_or(if grid.is_rate { 0.5 } else { low });
    let reach = (high - middle).max(middle - low).max(f64::MIN_POSITIVE);
    let shade = |value: f64| {
        let side = if value < middle { "below" } else { "above" };
        format!("--color:var(--{side});--heat:{}", fixed(((value - middle).abs() / reach).min(1.0), 2))
    };
    let mut key = vec![low, (low + middle) / 2.0, middle, (middle + high) / 2.0, high];
    key.dedup();
    let places =
        || (0..rows.paged.len()).flat_map(|row| (0..columns.paged.len()).map(move |column| [row, column]));
    html! {
        .axis-title.upright { (sentence(&grid.caption())) }
        .scrolls tabindex="0" {
            table.heat {
                thead { tr { td {} @for column in &columns.paged { th scope="col" { (name(&columns.names[*column])) } } } }
                tbody {
                    @for (row, index) in rows.paged.iter().enumerate() {
                        tr {
                            th scope="row" { (name(&rows.names[*index])) }
                            @for column in 0..columns.paged.len() {
                                @if let Some(Cell { estimate, remark, closest, missed, .. }) = cell(grid, [row, column]) {
                                    td.shaded.marked[*closest || is_crossing(grid, [row, column])].missed[*missed] style=(shade(estimate.value)) {
                                        @if grid.is_rate { (percent(estimate.value, 0)) } @else { (rounded(estimate.value)) }
                                        " " small { (digits.interval(*estimate).replace("% to ", "–")) }
                                        @if !remark.is_empty() { " " small { (remark) } }
                                        @if *closest { " " small { "closest" } }
                                    }
                                } @else {
                                    td { "–" }
                                }
                            }
                        }
                    }
                }
            }
        }
        .heat-key { @for value in key { span.shaded style=(shade(value)) { (digits.show(value)) } } }
        @if let Some(target) = target.filter(|_| places().any(|at| is_crossing(grid, at))) {
            p.lead { "Where the target of " (digits.show(target)) " lies between two neighbours, the nearer one is outlined." }
        }
        @if places().filter_map(|at| cell(grid, at)).any(|it| it.missed) { p.lead { "A cell with a dashed edge is not as expected." } }
        (left_out(rows.names.len(), rows.paged.len(), "rows, evenly; --format csv has them all"))
        (left_out(columns.names.len(), columns.paged.len(), "columns, evenly"))
    }
}

/// The cell in a row and a column of the page.
fn cell(grid: &Grid, [row, column]: [usize; 2]) -> Option<&Cell> {
    grid.cells[*grid.rows.paged.get(row)?][*grid.columns.paged.get(column)?].as_ref()
}

/// Whether a cell has the target between it and a neighbour along a scale, and is the nearer of the two.
fn is_crossing(grid: &Grid, [row, column]: [usize; 2]) -> bool {
    let excess = |at| Some(cell(grid, at)?.estimate.value - grid.target?);
    let Some(own) = excess([row, column]) else { return false };
    let down = grid.rows.is_scale.then_some([[row.wrapping_sub(1), column], [row + 1, column]]);
    let across = grid.columns.is_scale.then_some([[row, column.wrapping_sub(1)], [row, column + 1]]);
    let mut around = down.into_iter().chain(across).flatten().filter_map(excess);
    own == 0.0 || around.any(|other| own * other < 0.0 && own.abs() <= other.abs())
}
