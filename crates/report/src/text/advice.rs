//! `advise`

use skirmish_lab::Advice;
use skirmish_rules::printable;

use crate::advice::{self, is_rate};
use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, marked_csv};
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::verdict;
use crate::words::{fixed, grouped, percent, set_arguments};

const MAX_MOVES: usize = 40;

fn ladder(advice: &Advice) -> Table {
    let mut table = Table::new([
        ("Player", Left),
        ("Result", Right),
        ("95% interval", Right),
        ("Battles", Right),
        ("", Bar),
    ]);
    for rung in &advice.ladder {
        let cells = [
            rung.play.clone(),
            verdict::measured(&advice.watched, &rung.result),
            verdict::interval(&advice.watched, &rung.result).unwrap_or_default(),
            rung.battles.map_or("exact".into(), grouped),
        ];
        table.row(
            cells
                .map(Cell::from)
                .into_iter()
                .chain(is_rate(advice).then_some(Cell::Share(rung.result.value))),
        );
    }
    table
}

fn moves(advice: &Advice) -> Table {
    let mut table = Table::new([
        ("Uses a battle", Left),
        ("Move", Left),
        ("Tactics", Right),
        ("Good play", Right),
        ("When it can", Right),
        ("", Left),
    ]);
    for it in &advice.moves {
        let numbers = [fixed(it.tactics, 2), fixed(it.good_play, 2), percent(it.chosen_rate, 0)];
        let names = [&it.who, &it.action].map(Cell::from);
        table.row(names.into_iter().chain(numbers.map(Cell::from)).chain([advice::mark(it).into()]));
    }
    table
}

fn mistakes(advice: &Advice, look: Look) -> impl Iterator<Item = String> {
    advice.mistakes.iter().zip(1..).map(move |(mistake, number)| {
        let (cost, interval) = advice::cost(advice, &mistake.cost);
        let first = format!("{number}. {}. The mistake costs {cost} ({interval}).", advice::remedy(mistake));
        // What is to be copied is not wrapped.
        let lines = [
            format!("{}: {}", advice::instruction(mistake), mistake.tactic),
            format!("To try it: {}", set_arguments(&mistake.set)),
            format!("To see it: run {}, without that and with it", advice::battle(mistake)),
        ];
        wrap(&first, 3, look) + &lines.map(|line| format!("   {}\n", printable(&line))).concat()
    })
}

impl Report for Advice {
    fn text(&self, look: Look) -> String {
        let start = [
            heading(&advice::headline(self), look),
            ladder(self).render(look),
            moves(self).render_first(MAX_MOVES, "--format csv", look),
        ];
        let notes = advice::notes(self).iter().map(|note| wrap(note, 2, look)).collect();
        paragraphs(start.into_iter().chain(mistakes(self, look)).chain([notes]))
    }

    /// One number a row, as for `sim`.
    fn csv(&self) -> String {
        let mut rows: Vec<Vec<Field>> = Vec::new();
        let mut add = |path: [&str; 3], note: &str, measures: &[(&str, f64)]| {
            rows.extend(measures.iter().map(|(measure, value)| {
                let names = path.into_iter().chain([*measure]).map(Field::from);
                names.chain([(*value).into(), note.into()]).collect()
            }));
        };
        for rung in &self.ladder {
            let [low, high] = rung.result.interval;
            add(
                ["ladder", &rung.play, ""],
                "",
                &[("result", rung.result.value), ("low", low), ("high", high)],
            );
        }
        for it in &self.moves {
            let measures =
                [("tactics", it.tactics), ("good_play", it.good_play), ("chosen_rate", it.chosen_rate)];
            add(["move", &it.who, &it.action], advice::mark(it), &measures);
        }
        for it in &self.mistakes {
            let [low, high] = it.cost.interval;
            let measures =
                [("cost", it.cost.value), ("low", low), ("high", high), ("battle", it.battle as f64)];
            add(["mistake", &it.who, &advice::remedy(it)], &it.set.join("; "), &measures);
        }
        marked_csv(self.partial, ["section", "name", "part", "measure", "value", "note"], rows)
    }
}
