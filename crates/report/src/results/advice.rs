//! `advise`

use skirmish_lab::{Advice, Estimate, Mark, Mistake, MoveAdvice, Rung, Watched};

use super::phrases::{self, APPLY, NOTHING_KNOWN, WHISKERS, digits, subject};
use super::training::practice_notes;
use crate::document::{Bar, Block, Color, Document, Medium, Place, Scale, Table};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, measured, row};
use crate::words::{Digits, count, fixed, grouped, percent, set_arguments, when};

const MAX_MOVES: usize = 40;
const TACTICS: Color = Color::Series(1);

impl Report for Advice {
    fn document(&self, provenance: &Provenance) -> Document {
        let (mut document, (axis, scale)) =
            (Document::new("Advice", headline(self)), phrases::axis(&self.watched));
        let ladder = Table::of(
            self.ladder
                .iter()
                .zip([Color::Muted, TACTICS].into_iter().chain(std::iter::repeat(Color::default()))),
        )
        .name("Player", |(it, _)| &it.play)
        .estimate("Result", |(it, _)| (digits(&self.watched), it.result))
        .number("Battles", |(it, _)| it.battles.map_or("exact".into(), grouped))
        .bars(|(it, color)| Bar::of(&axis, scale, it.result).colored(color));
        document.section(Place::Body, "From random moves to good play", WHISKERS).add(ladder);
        let bar = |it: &MoveAdvice| Bar {
            parts: vec![("by the tactics".into(), it.tactics, fixed(it.tactics, 2), TACTICS)],
            ..Bar::new("Uses in a battle", Scale::Amount, it.good_play)
        };
        let moves = Table::of(&self.moves)
            .name("Uses a battle", |it| &it.who)
            .name("Move", |it| &it.action)
            .number("Tactics", |it| fixed(it.tactics, 2))
            .only(Medium::Text)
            .value("Good play", |it| fixed(it.good_play, 2))
            .number("When it can", |it| percent(it.chosen_rate, 0))
            .bars(bar)
            .only(Medium::Page)
            .name("", mark)
            .top(MAX_MOVES);
        let lead = "Each cost is what the change gains, exactly or on fresh seeds.";
        let run = provenance.replay.as_deref().unwrap_or("run");
        let steps = self.mistakes.iter().zip(1..).map(|(it, number)| step(self, it, number, run));
        let key = "A dominant move is made nearly whenever it can be, and a useless one nearly never.";
        document.section(Place::Body, "What good play uses", key).add(moves);
        document.section(Place::Body, "Where the tactics lose most", lead).extend(steps);
        document.notes(notes(self).into_iter().chain(practice_notes(&self.practice)));
        document
    }

    /// One number a row, as for `sim`.
    fn csv(&self) -> String {
        let mut rows = Vec::new();
        let mut add = |path: [&str; 3], note: &str, measures: &str, values: &[f64]| {
            rows.extend(measured(path, measures, values).map(|row| [row, row![note]].concat()));
        };
        for Rung { play, result: Estimate { value, interval: [low, high] }, .. } in &self.ladder {
            add(["ladder", play, ""], "", "result low high", &[*value, *low, *high]);
        }
        for it in &self.moves {
            let values = [it.tactics, it.good_play, it.chosen_rate];
            add(["move", &it.who, &it.action], mark(it), "tactics good_play chosen_rate", &values);
        }
        for it in &self.mistakes {
            let values = [it.cost.value, it.cost.interval[0], it.cost.interval[1], it.battle as f64];
            add(["mistake", &it.who, &remedy(it)], &it.set.join("; "), "cost low high battle", &values);
        }
        csv(self.partial, ["section", "name", "part", "measure", "value", "note"], rows)
    }
}

fn headline(advice: &Advice) -> String {
    let Some(tactics) = advice.tactics() else { return NOTHING_KNOWN.into() };
    let result = |rung: &Rung| digits(&advice.watched).phrase(rung.result, "");
    let good =
        advice.good_play().map_or(String::new(), |rung| format!(", and {} by {}", result(rung), rung.play));
    let start = match &advice.watched {
        Watched::Team(team) => format!("{team} wins"),
        watched => format!("For {}, {} is", advice.team, subject(watched)),
    };
    format!("{start} {} by its tactics{good}{}.", result(tactics), phrases::partial(advice.partial))
}

/// A mistake, what it costs, and how to mend it. `run` is the command that replays a battle.
fn step(advice: &Advice, mistake: &Mistake, number: usize, run: &str) -> Block {
    let (Mistake { cost, seed, battle, .. }, is_rate) = (mistake, advice.watched.is_rate());
    let digits = Digits::of_difference(is_rate).telling(if is_exact(cost) {
        [0.0, cost.value]
    } else {
        cost.interval
    });
    let cost = digits.phrase(*cost, &when(is_rate, " points")) + &when(is_exact(cost), " (exactly)");
    let change = format!(
        "The change is to {} line {}",
        if mistake.remove { "take out" } else { "put in" },
        mistake.index + 1
    );
    let file = mistake.file.as_ref().map_or(String::new(), |file| format!(" in {file}"));
    let replaces =
        when(mistake.inherited_from.is_some(), ", since a character's own list replaces its class's");
    let mut lines = vec![
        (change, mistake.tactic.clone()),
        (
            format!("Give {}{file} this whole list{replaces}", mistake.entry),
            format!("tactics: [{}]", mistake.tactics.join(", ")),
        ),
        ("To try it".into(), set_arguments(&mistake.set)),
        ("To see it, without that and with it".into(), format!("{run} --seed {seed} --battle {battle}")),
    ];
    lines.extend(mistake.apply.clone().map(|command| (APPLY.into(), command)));
    Block::Step(number, format!("{}. The mistake costs {cost}.", remedy(mistake)), lines)
}

fn mark(advice: &MoveAdvice) -> &'static str {
    match advice.mark {
        Some(Mark::Dominant) => "dominant",
        Some(Mark::Useless) => "useless",
        None => "",
    }
}

/// `Tam should use Aimed Shot on Vex, not Volley`
fn remedy(mistake: &Mistake) -> String {
    let Mistake { who, instead_of, action, manner, .. } = mistake;
    let better = [action.as_str(), manner].join(" ");
    match (instead_of == action, manner.is_empty()) {
        (true, true) if mistake.remove => format!("{who} is better off without one of its tactics"),
        (true, true) => format!("{who} should use {action} sooner"),
        (true, false) => format!("{who} should use {better}"),
        (false, _) => format!("{who} should use {} rather than {instead_of}", better.trim_end()),
    }
}

fn is_exact(cost: &Estimate) -> bool {
    cost.interval[0] == cost.interval[1]
}

/// How it was measured, and what else a reader should know.
fn notes(advice: &Advice) -> Vec<String> {
    let tried = count(advice.changes_tried as u64, "change");
    let mistakes = match advice.mistakes.first() {
        _ if advice.partial => None,
        None => Some(format!("None of {tried} of one line clearly improves the tactics.")),
        Some(_) if advice.mistakes.iter().all(|mistake| is_exact(&mistake.cost)) => Some(format!(
            "Of {tried} of one line, the best were worked out exactly. Their gains need not add up."
        )),
        Some(first) => Some(format!(
            "Of {tried} of one line, the best were measured again on {} fresh battles each. Their gains need not add up.",
            grouped(first.battles)
        )),
    };
    let without_best = advice.without_best.as_ref().map(|reason| format!("No `best`: {reason}."));
    let lowest = advice.lowest.then(|| "Less is better.".into());
    [lowest, mistakes, without_best].into_iter().flatten().collect()
}
