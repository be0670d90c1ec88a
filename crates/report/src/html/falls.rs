//! Where characters fall, over all the battles of a `sim`.

use std::collections::BTreeMap;

use maud::{Markup, html};
use skirmish_formula::number::sort_key;
use skirmish_lab::{Falls, FightReport, Sim};

use super::frame::{left_out, name, section, sentence};
use super::map::{Backdrop, Plane, brief, spaced};
use crate::document::Color;
use crate::words::rounded;

const MAX_MAPS: usize = 4;
const MAX_SQUARES: usize = 1_000;
const MAX_TEAMS: usize = 12;
/// A map with more squares than this along a side is cut down to where anybody falls.
const MAX_WHOLE: f64 = 40.0;
const MARGIN: f64 = 4.0;

/// `source` says where the numbers come from, if not from the page's own battles.
pub(crate) fn render(sim: &Sim, source: &str) -> Markup {
    let fights = sim.fights.iter().filter(|fight| !fight.falls.is_empty());
    let fights = Vec::from_iter(fights.filter_map(|fight| Some((fight, fight.layout.as_deref()?))));
    let lead = format!("The area of a disc is how often somebody falls on its square.{source}");
    html! {
        @for (index, (fight, layout)) in fights.iter().take(MAX_MAPS).enumerate() {
            @let place = if sim.fights.len() > 1 { format!(" in {}", name(&fight.name)) } else { String::new() };
            (section(&format!("Where they fall{place}"), &lead, map(sim, fight, &Backdrop { layout, id: format!("falls-{index}") })))
        }
        (left_out(fights.len(), MAX_MAPS, "maps of where they fall"))
    }
}

fn map(sim: &Sim, fight: &FightReport, backdrop: &Backdrop<'_>) -> Markup {
    let (mut by_square, mut by_team) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for falls in &fight.falls {
        by_square.entry(falls.at).or_default().push(falls);
        by_team.entry(sim.teams.get_index_of(&falls.team)).or_default().push(falls);
    }
    let mut squares = Vec::from_iter(by_square.values());
    squares.sort_by_cached_key(|it| sort_key(-total(it)));
    let (plane, shown) = (backdrop.plane(), &squares[..squares.len().min(MAX_SQUARES)]);
    let view = view(backdrop.bounds(), shown.iter().map(|square| plane.centre(square[0].at)));
    // Where squares are too small to see, discs grow beyond them.
    let largest = (view[2].max(view[3]) / MAX_WHOLE).max(1.0) * 0.48;
    html! {
        figure.map {
            svg viewBox=(spaced(view)) style={ "max-width:" (brief(view[2] * 3.5)) "rem" } role="img" aria-label="Where they fall" {
                (backdrop.render())
                @for square in shown { (disc(sim, plane, square, largest * (total(square) / total(shown[0])).sqrt())) }
            }
            figcaption.map-key { (backdrop.key()) }
        }
        div {
            @for (team, all) in by_team.iter().take(MAX_TEAMS) {
                @if let Some(worst) = all.iter().rev().max_by(|a, b| a.mean.total_cmp(&b.mean)) {
                    p.key style=(team.map_or(Color::Muted, Color::Series).style()) {
                        (name(&worst.team)) ": " (rounded(total(all))) " a fight, of whom the most, " (rounded(worst.mean))
                        ", at (" (worst.at[0]) ", " (worst.at[1]) ")"
                    }
                }
            }
        }
        (left_out(by_team.len(), MAX_TEAMS, "teams' totals"))
        (left_out(squares.len(), MAX_SQUARES, "squares, those where the fewest fall"))
    }
}

fn total(falls: &[&Falls]) -> f64 {
    falls.iter().map(|falls| falls.mean).sum()
}

/// The part of a map's `bounds` to show.
fn view(bounds: [f64; 4], points: impl Iterator<Item = [f64; 2]> + Clone) -> [f64; 4] {
    let [[left, width], [top, height]] = [0, 1].map(|axis| {
        let (start, size, along) = (bounds[axis], bounds[axis + 2], points.clone().map(|point| point[axis]));
        let from = (along.clone().fold(f64::INFINITY, f64::min) - MARGIN).max(start);
        let to = (along.fold(0.0, f64::max) + MARGIN).min(start + size);
        if size > MAX_WHOLE && from < to { [from, to - from] } else { [start, size] }
    });
    [left, top, width, height].map(brief)
}

/// A pie with a slice for each team that falls on a square. A slice is a dash of a circle that is as thick as it is wide.
fn disc(sim: &Sim, plane: Plane, square: &[&Falls], radius: f64) -> Markup {
    let ([x, y], whole) = (square[0].at, total(square));
    let parts = square.iter().take(MAX_TEAMS).map(|falls| format!("{} {}", falls.team, rounded(falls.mean)));
    let slices = square.iter().take(MAX_TEAMS).scan(0.0, |before, falls| {
        let share = falls.mean / whole * 100.0;
        *before += share;
        Some((falls, [0.0, *before - share, share, 100.0].map(brief)))
    });
    html! {
        g.fall transform={ "translate(" (spaced(plane.centre([x, y]))) ") scale(" (brief(radius).max(0.04)) ")" } {
            title { (sentence(&format!("({x}, {y}): {}", Vec::from_iter(parts).join(", ")))) }
            @for (falls, dashes) in slices {
                circle r="50" pathLength="100" stroke-dasharray=[(square.len() > 1).then(|| spaced(dashes))]
                    style=(sim.teams.get_index_of(&falls.team).map_or(Color::Muted, Color::Series).style()) {}
            }
        }
    }
}
