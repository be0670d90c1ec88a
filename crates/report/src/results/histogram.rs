//! How many rounds battles or fights take, as columns.

use crate::document::{Axis, Block, Chart, Color, Mark, Ticks};
use crate::words::{percent, when};

const MAX_COLUMNS: u64 = 60;
/// Exact odds have long tails, whose columns would be too low to see beside the highest.
const VISIBLE: f64 = 1e-4;

/// The share of each number of rounds, which come in order.
pub(super) fn histogram(title: &str, lengths: impl Iterator<Item = (u64, f64)> + Clone) -> Vec<Block> {
    let highest = lengths.clone().map(|(_, share)| share).fold(0.0, f64::max);
    let mut visible = lengths.clone().filter(|(_, share)| *share >= highest * VISIBLE).map(|it| it.0);
    let Some(first) = visible.next() else { return vec![Block::Note("No battle gets this far.".into())] };
    let last = visible.last().unwrap_or(first);
    let width = (last - first) / MAX_COLUMNS + 1;
    let (mut shares, mut beyond) = (vec![0.0; ((last - first) / width + 1) as usize], 0.0);
    for (rounds, share) in lengths {
        match (first..=last).contains(&rounds) {
            true => shares[((rounds - first) / width) as usize] += share,
            false => beyond += share,
        }
    }
    let corners = |(share, index): (f64, u64)| {
        let [from, to] = [0.08, 0.92].map(|part| (first + index * width) as f64 - 0.5 + part * width as f64);
        [(from, 0.0), (from, share), (to, share), (to, 0.0)]
    };
    let title = title.to_owned() + &when(width > 1, format!(", {width} to a column"));
    let x = Axis::new(&title, Ticks::Whole, &[(first as f64 - 1.0).max(0.0), last as f64 + 1.0]);
    let mut chart = Chart::new(x, Axis::new("Share of battles", Ticks::Percent, &[0.0]));
    chart.draw(Mark::Columns, Color::default(), shares.into_iter().zip(0..).flat_map(corners));
    let rare = Block::LeftOut(format!("rarer lengths, {} of battles in all", percent(beyond, 3)));
    [Block::Chart(chart)].into_iter().chain((beyond > 0.0).then_some(rare)).collect()
}
