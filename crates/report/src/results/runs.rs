//! How far runs get, what ends them, and what is picked in them, for `sim` and for `odds`.

use skirmish_formula::number::sort_key;
use skirmish_lab::{Choices, Estimate, OptionReport, RunReport};

use super::breakdown::{BRIEF_ROWS, DETAILS};
use crate::document::{
    Axis, Bar, Block, Chart, Color, Document, Mark, Medium, Place, Scale, Table, Ticks, left_out, spread,
};
use crate::words::{Digits, fixed, percent, rounded};

const MAX_CHOICES: usize = 12;
const MAX_OPTIONS: usize = 60;
const MAX_POINTS: usize = 400;
/// With fewer options than this, a chart of them says no more than their table.
const CHARTED_OPTIONS: usize = 6;

/// Each rate gets so many `decimals`.
pub(super) fn add_run(document: &mut Document, run: Option<&RunReport>, decimals: u8) {
    let Some(RunReport { team, fights_won, ended_by, ended_elsewhere, .. }) = run else { return };
    let mean: f64 = fights_won.iter().zip(0..).map(|(share, fights)| share * f64::from(fights)).sum();
    let mut at_least = fights_won.clone();
    (1..at_least.len()).rev().for_each(|fights| at_least[fights - 1] += at_least[fights]);
    let points = Vec::from_iter(
        spread(at_least.len(), MAX_POINTS, None).into_iter().map(|it| (it as f64, at_least[it])),
    );
    let x = Axis::new("Fights won", Ticks::Whole, &[0.0, 1.0]);
    let mut chart = Chart::new(x, Axis::new("Runs that get so far", Ticks::Percent, &[0.0, 1.0]));
    chart.draw(Mark::Line, Color::default(), points.clone()).draw(Mark::Dots, Color::default(), points);
    let lead = format!("The share of runs in which {team} wins at least so many fights.");
    document.section(Place::Page, "How far runs get", &lead).add(Block::Chart(chart));

    let ends = ended_by.iter().map(|(fight, share)| (fight.as_str(), *share));
    let mut ends =
        Vec::from_iter(ends.chain([("no fight", *ended_elsewhere)]).filter(|(_, share)| *share > 0.0));
    ends.sort_by_cached_key(|it| sort_key(-it.1));
    let table = Table::of(ends)
        .name("Run ended by", |(fight, _)| fight)
        .value("Runs", |(_, share)| percent(share, decimals))
        .bars(|(_, share)| Bar::new("Share of runs", Scale::Rate, share).colored(Color::BAD))
        .brief(BRIEF_ROWS, DETAILS);
    let most = fights_won.len().saturating_sub(1);
    let note = format!("Fights that {team} wins in a run: {} on average, and at most {most}.", rounded(mean));
    document
        .section(
            Place::Body,
            "What ends runs",
            &format!("The runs that {team} does not win, by the fight that ends them."),
        )
        .add(table)
        .add(Block::Note(note));
}

pub(super) fn add_choices(document: &mut Document, choices: &Choices, decimals: u8) {
    for (name, options) in choices.iter().take(MAX_CHOICES) {
        let mut options = Vec::from_iter(options.iter().filter(|(_, it)| it.offered > 0.0));
        options.sort_by_cached_key(|(_, it)| sort_key(-it.pick_rate.unwrap_or(0.0)));
        let won = |it: &OptionReport| {
            it.win_rate.map(|value| Estimate { value, interval: it.interval.unwrap_or([value; 2]) })
        };
        let table = Table::of(options.iter().copied())
            .name(&format!("Choice: {name}"), |(option, _)| option)
            .number("Offered", |(_, it)| fixed(it.offered, decimals + 1))
            .number("Picked", |(_, it)| fixed(it.picked, decimals + 1))
            .only(Medium::Text)
            .value("Pick rate", |(_, it)| percent(it.pick_rate.unwrap_or(0.0), decimals))
            .bars(|(_, it)| {
                Bar::new("Picked, of the times offered", Scale::Rate, it.pick_rate.unwrap_or(0.0))
            })
            .number("Win rate", |(_, it)| it.win_rate.map_or(String::new(), |rate| percent(rate, decimals)))
            .number("95% interval", |(_, it)| {
                won(it).map_or(String::new(), |it| Digits::of(true).interval(it))
            })
            .only(Medium::Text)
            .brief(MAX_OPTIONS, DETAILS)
            .paged((0..options.len().min(MAX_OPTIONS)).collect(), "options, the least picked");
        let lead = "Each option's offers in a run, on average, and how often the runs in which it is picked are won.";
        document.section(Place::Body, &format!("The choice {name}"), lead).add(table);
        let dots =
            Vec::from_iter(options.iter().filter_map(|(name, it)| Some((*name, it.pick_rate?, won(it)?))));
        if dots.len() >= CHARTED_OPTIONS {
            let lead = "Each dot is an option. One in the top right is taken eagerly and wins; one in the bottom right may be a trap.";
            document
                .section(Place::Page, &format!("Pick rate against win rate: {name}"), lead)
                .add(scatter(&dots));
        }
    }
    document.section(Place::Body, "", "").extend(left_out(choices.len(), MAX_CHOICES, "choices"));
}

/// What a reader must know of the win rates of choices, or nothing without any.
pub(super) fn caveat(choices: &Choices) -> String {
    let words = "The win rate of an option flatters it if it is offered late, since only the survivors see it. \
        `rank --options NAME` measures what each option is worth.";
    if choices.is_empty() { String::new() } else { words.into() }
}

/// Each option's name, pick rate and win rate.
fn scatter(options: &[(&String, f64, Estimate)]) -> Block {
    let [x, y] = ["Pick rate", "Win rate when picked"].map(|title| Axis::new(title, Ticks::Percent, &[]));
    let mut chart = Chart::new(Axis { holds: vec![0.0, 1.0], ..x }, y);
    let dots = options.iter().take(MAX_POINTS).map(|(_, picked, won)| (*picked, won.value));
    chart.draw(Mark::Dots, Color::default(), dots);
    // An option that is seldom picked can have any rate, so these go by what is sure.
    let highest = options.iter().max_by(|a, b| a.2.interval[0].total_cmp(&b.2.interval[0]));
    let lowest = options.iter().min_by(|a, b| a.2.interval[1].total_cmp(&b.2.interval[1]));
    if let Some((high, low)) =
        highest.zip(lowest).filter(|(high, low)| high.2.interval[0] > low.2.interval[1])
    {
        for ((name, picked, won), color, label) in [(high, Color::GOOD, "High"), (low, Color::BAD, "Low")] {
            chart.draw(Mark::Rings, color, [(*picked, won.value)]).key(format!("{label} win rate: {name}"));
        }
    }
    Block::Chart(chart)
}

/// Each number of a run and its choices: its section, name and part, its measure and its value.
pub(super) fn figures(run: Option<&RunReport>, choices: &Choices) -> Vec<([String; 3], &'static str, f64)> {
    let mut all = Vec::new();
    let mut add = |path: [&str; 3], measure, value| all.push((path.map(String::from), measure, value));
    if let Some(run) = run {
        for (fights, share) in run.fights_won.iter().enumerate() {
            add(["run", &run.team, &fights.to_string()], "fights_won", *share);
        }
        run.ended_by.iter().for_each(|(fight, share)| add(["run", &run.team, fight], "ended_by", *share));
        add(["run", &run.team, ""], "ended_elsewhere", run.ended_elsewhere);
    }
    for (choice, options) in choices {
        for (option, it) in options {
            let values = [Some(it.offered), Some(it.picked), it.pick_rate, it.win_rate];
            for (measure, value) in ["offered", "picked", "pick_rate", "win_rate"].into_iter().zip(values) {
                if let Some(value) = value {
                    add(["choice", choice, option], measure, value);
                }
            }
        }
    }
    all
}
