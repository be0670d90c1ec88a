//! Tables, and those with bars as bar charts. Bars are laid out by CSS, so that long names wrap and nothing
//! shrinks on a phone.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::frame::{left_out, name, wrapping};
use crate::document::{Bar, Medium, Role, Scale, Table};
use crate::words::{Digits, fixed, percent};

pub(super) fn render(table: &Table) -> Markup {
    let (columns, (rows, things)) = (table.columns(Medium::Page), &table.paged);
    let mut by_axis = IndexMap::<_, Vec<_>>::new();
    for row in rows.iter().filter(|_| columns.iter().any(|column| column.role == Role::Bar)) {
        by_axis.entry(&table.bars[*row].axis).or_default().push(*row);
    }
    html! {
        @for rows in by_axis.values() { (bars(table, rows)) }
        @if by_axis.is_empty() {
            .scrolls tabindex="0" {
                table.numbers {
                    thead { tr { @for it in &columns { th.name[it.role == Role::Name] scope="col" { (wrapping(&name(&it.heading))) } } } }
                    tbody {
                        @for row in rows {
                            tr {
                                th.name scope="row" { (wrapping(&name(&columns[0].cells[*row]))) }
                                @for it in &columns[1..] { td.name[it.role == Role::Name] {
                                    // A column without a heading holds marks, which a terminal points at with `<-`.
                                    @if it.heading.is_empty() { (name(&it.cells[*row].replace("<-", "←"))) } @else { (name(&it.cells[*row])) }
                                } }
                            }
                        }
                    }
                }
            }
        }
        (left_out(table.len(), rows.len(), things))
    }
}

/// The ends of an axis that holds some bars. Its furthest end is a round number, with a round half.
fn ends(bars: &[&Bar]) -> [f64; 2] {
    let drawn = bars.iter().flat_map(|bar| {
        let ranges = bar.interval.into_iter().chain(bar.allowed).flatten().filter(|end| end.is_finite());
        ranges.chain([bar.value]).chain(bar.target).chain(bar.parts.iter().map(|part| part.1))
    });
    let furthest = drawn.clone().map(f64::abs).fold(0.0, f64::max);
    let powers = std::iter::successors(Some(0.001), |power| Some(power * 10.0)).take(24);
    let mut round = powers.flat_map(|power| [1.0, 2.0, 3.0, 4.0, 6.0, 8.0].map(|digit| digit * power));
    let reach = round.find(|end| *end >= furthest).filter(|_| furthest > 0.0).unwrap_or(furthest.max(1.0));
    // The mere tip of a whisker does not give a gain another side.
    let goes = |sign: f64| {
        bars.iter().any(|it| sign * it.value > reach / 50.0)
            || drawn.clone().any(|end| sign * end > reach / 10.0)
    };
    match (bars[0].scale, goes(-1.0), goes(1.0)) {
        (Scale::Rate, ..) => [0.0, 1.0],
        (Scale::Amount, ..) if drawn.clone().all(|value| value >= 0.0) => [0.0, reach],
        (Scale::Gain(_), false, true) => [0.0, reach],
        (Scale::Gain(_), true, false) => [-reach, 0.0],
        _ => [-reach, reach],
    }
}

/// Some rows of a table, on one axis.
fn bars(table: &Table, rows: &[usize]) -> Markup {
    let (mut columns, bars) =
        (table.columns(Medium::Page), Vec::from_iter(rows.iter().map(|row| &table.bars[*row])));
    let label = columns.iter().rposition(|it| it.role == Role::Name && !it.heading.is_empty());
    let (label, [low, high]) = (columns.remove(label.unwrap_or(0)), ends(&bars));
    let cells = |row: usize, role: Role| {
        let filled = columns.iter().filter(|it| it.role == role && !it.cells[row].is_empty());
        let cells = filled.map(|it| match role {
            Role::Number => format!("{} {}", it.heading, it.cells[row]).replace(' ', "\u{a0}"),
            _ => it.cells[row].clone(),
        });
        Vec::from_iter(cells.map(|cell| name(&cell))).join(if role == Role::Number { " · " } else { ", " })
    };
    let small = |text: String| html! { @if !text.is_empty() { " " small { (text) } } };
    let between = |from: f64, to: f64| {
        let [from, to] = [from.min(to), from.max(to)].map(|at| ((at - low) / (high - low)).clamp(0.0, 1.0));
        format!("left:{}%;width:{}%", fixed(from * 100.0, 2), fixed((to - from) * 100.0, 2))
    };
    let tick = |at: f64| match bars[0].scale {
        Scale::Rate => percent(at, 0),
        Scale::Amount => Digits::of(false).show(at),
        _ => Digits::of(false).signed().show(at),
    };
    html! {
        .bars {
            @for (&row, bar) in rows.iter().zip(&bars) {
                .bar style=(bar.color.style()) {
                    span.label { (name(&label.cells[row])) (small(cells(row, Role::Name))) }
                    span.plot {
                        span.track {
                            span.fill style=(between(0.0, bar.value)) {}
                            @if let Some([from, to]) = bar.allowed { span.allowed style=(between(from, to)) {} }
                            @if let Some([from, to]) = bar.interval { span.whisker style=(between(from, to)) {} }
                            @if let Some(target) = bar.target { span.target style=(between(target, target)) {} }
                        }
                        (small(cells(row, Role::Number)))
                    }
                    span.value { (cells(row, Role::Value)) (small(cells(row, Role::Interval))) }
                }
                @for (label, value, text, color) in &bar.parts {
                    .bar.part style=(color.style()) {
                        span.label { (name(label)) }
                        span.plot { span.track { span.fill style=(between(0.0, *value)) {} } }
                        span.value { (text) }
                    }
                }
            }
            .ticks { @for at in [low, (low + high) / 2.0, high] { span { (tick(at)) } } }
            .axis-title { (name(&bars[0].axis)) }
        }
    }
}
