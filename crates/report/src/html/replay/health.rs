//! The chart of health over time.

use std::collections::BTreeMap;

use super::record::Replay;
use crate::html::chart::{Axis, Chart, Color, Mark, Point, Ticks};
use crate::html::frame::spread;

/// The most steps at which the chart shows health.
const MAX_STEPS: usize = 400;
const MAX_LEGEND: usize = 24;
/// More fights than this are not marked off, since their borders would hide the lines.
const MAX_FIGHTS: usize = 40;

pub(super) fn chart(replay: &Replay) -> Chart {
    let Replay { cast, steps, fights, .. } = replay;
    let (mut traces, mut waves) = (vec![Vec::new(); cast.cards.len()], BTreeMap::<_, Vec<_>>::new());
    let (mut states, charted) = (BTreeMap::new(), spread(steps.len(), MAX_STEPS));
    for (index, step) in steps.iter().enumerate() {
        states.extend(&step.changes);
        if charted.binary_search(&index).is_err() {
            continue;
        }
        for (card, state) in &states {
            if let Some(state) = state.as_ref().filter(|state| !state.gone) {
                extend(&mut traces[**card], index, state.health());
            }
        }
        for strength in &step.strengths {
            extend(waves.entry((strength.team, strength.wave)).or_default(), index, strength.health);
        }
    }
    // `replay.js` counts on one trace for each card, so none may be empty.
    let traces = traces.into_iter().zip(&cast.cards).map(|(line, card)| {
        (Color::Series(card.team), Mark::Trace(if line.is_empty() { vec![(0.0, 0.0)] } else { line }))
    });
    let lines = waves.into_iter().map(|((team, _), line)| (Color::Series(team), Mark::Line(line)));
    let last = (steps.len() - 1) as f64;
    let fights = if (2..=MAX_FIGHTS).contains(&fights.len()) { &fights[..] } else { &[] };
    let starts = || fights.iter().map(|(start, _)| *start as f64);
    let names = (starts().zip(starts().skip(1).chain([last])).zip(fights))
        .map(|((start, end), (_, name))| ((start + end) / 2.0, name.clone()));
    let (title, ticks) = match fights {
        [] => ("Step", Ticks::Whole),
        _ => ("Steps, fight by fight", Ticks::Named(names.collect())),
    };
    let borders = starts().skip(1).map(|start| (Color::Muted, Mark::Border(start)));
    let legend =
        cast.teams.iter().enumerate().map(|(index, team)| (Color::Series(index), team.name.to_string()));
    Chart {
        x: Axis::over(title, ticks, [0.0, last]),
        y: Axis::over("Share of full health", Ticks::Percent, [0.0, 1.0]),
        marks: borders.chain(traces).chain(lines).collect(),
        legend: legend.take(MAX_LEGEND).collect(),
    }
}

/// Adds a share of health to a line. A level stretch keeps only its ends.
fn extend(line: &mut Vec<Point>, step: usize, [now, max]: [f64; 2]) {
    if max > 0.0 {
        let share = (now / max).clamp(0.0, 1.0);
        if matches!(line[..], [.., (_, before), (_, last)] if before == share && last == share) {
            line.pop();
        }
        line.push((step as f64, share));
    }
}
