//! The chart of health over time.

use std::collections::BTreeMap;

use super::record::Replay;
use crate::document::{Axis, Chart, Color, Mark, Point, Ticks, spread};

/// The most steps at which the chart shows health.
const MAX_STEPS: usize = 400;
const MAX_LEGEND: usize = 24;
/// More fights than this are not marked off, since their borders would hide the lines.
const MAX_FIGHTS: usize = 40;

pub(super) fn chart(replay: &Replay) -> Chart {
    let Replay { cast, steps, fights, .. } = replay;
    let (mut traces, mut waves) = (vec![Vec::new(); cast.cards.len()], BTreeMap::<_, Vec<_>>::new());
    let (mut states, charted) = (BTreeMap::new(), spread(steps.len(), MAX_STEPS, None));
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
    // `replay.js` counts on one trace for each card, in their order.
    let traces =
        traces.into_iter().zip(&cast.cards).map(|(line, card)| (Mark::Trace, Color::Series(card.team), line));
    let lines = waves.into_iter().map(|((team, _), line)| (Mark::Line, Color::Series(team), line));
    let last = (steps.len() - 1) as f64;
    let fights = if (2..=MAX_FIGHTS).contains(&fights.len()) { &fights[..] } else { &[] };
    let starts = || fights.iter().map(|(start, _)| *start as f64);
    let names = (starts().zip(starts().skip(1).chain([last])).zip(fights))
        .map(|((start, end), (_, name))| ((start + end) / 2.0, name.clone()));
    let (title, ticks) = match fights {
        [] => ("Step", Ticks::Whole),
        _ => ("Steps, fight by fight", Ticks::Named(names.collect())),
    };
    let borders =
        starts().skip(1).map(|start| (Mark::Border, Color::Muted, vec![(start, 0.0), (start, 1.0)]));
    let legend =
        cast.teams.iter().enumerate().map(|(index, team)| (Color::Series(index), team.name.to_string()));
    Chart {
        x: Axis::new(title, ticks, &[0.0, last]),
        y: Axis::new("Share of full health", Ticks::Percent, &[0.0, 1.0]),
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
