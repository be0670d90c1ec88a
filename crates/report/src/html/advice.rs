//! The page of `advise`.

use maud::{Markup, html};
use skirmish_lab::{Advice, Mistake, MoveAdvice, Rung};

use super::bars::{self, Bar};
use super::chart::Color;
use super::frame::{command, left_out, name, section, sentence};
use super::page::{Document, Page, Provenance};
use crate::advice::{self, is_rate};
use crate::verdict;
use crate::words::{count, fixed, percent, set_arguments};

const MAX_MOVES: usize = 40;
const TACTICS: Color = Color::Series(1);
const GOOD_PLAY: Color = Color::Series(0);

impl Page for Advice {
    fn html(&self, provenance: &Provenance) -> String {
        let body = html! {
            (ladder(self))
            @if !self.mistakes.is_empty() {
                (section("Where the tactics lose most", "Each cost is what the change gains, exactly or on fresh seeds.", html! {
                    @for it in &self.mistakes { (mistake(self, it, provenance)) }
                }))
            }
            (moves(self))
            (section("Notes", "", html! { @for note in advice::notes(self) { p { (sentence(&note)) } } }))
        };
        Document::new("Advice", advice::headline(self), body).render(provenance)
    }
}

fn ladder(advice: &Advice) -> Markup {
    let bar = |(index, rung): (usize, &Rung)| Bar {
        caption: rung.battles.map_or("exact".into(), |battles| count(battles, "battle")),
        interval: rung.battles.map(|_| rung.result.interval),
        detail: verdict::interval(&advice.watched, &rung.result).unwrap_or_default(),
        color: [Color::Muted, TACTICS].get(index).copied().unwrap_or(GOOD_PLAY),
        ..Bar::new(&rung.play, rung.result.value, verdict::measured(&advice.watched, &rung.result))
    };
    let bars: Vec<Bar> = advice.ladder.iter().enumerate().map(bar).collect();
    let chart = match is_rate(advice) {
        true => bars::rates("Share of battles won", &bars),
        false => bars::amounts(&name(&verdict::subject(&advice.watched)), &bars),
    };
    section("From random moves to good play", "Whiskers are 95% intervals.", chart)
}

fn mistake(advice: &Advice, mistake: &Mistake, provenance: &Provenance) -> Markup {
    let (cost, interval) = advice::cost(advice, &mistake.cost);
    let run = format!("{} {}", provenance.replay.as_deref().unwrap_or("run"), advice::battle(mistake));
    html! {
        p.judgement { span.badge.failed { (cost) } " " strong { (sentence(&advice::remedy(mistake))) "." } " " small { (interval) } }
        dl.commands {
            dt { (advice::instruction(mistake)) } dd { (command(&mistake.tactic)) }
            dt { "A battle that shows it" } dd { (command(&run)) }
            dt { "The same battle, mended" } dd { (command(&format!("{run} {}", set_arguments(&mistake.set)))) }
        }
    }
}

fn moves(advice: &Advice) -> Markup {
    let pair = |it: &MoveAdvice| {
        let caption = [name(&it.who), advice::mark(it).into()].into_iter().filter(|part| !part.is_empty());
        let good = Bar {
            caption: caption.collect::<Vec<_>>().join(", "),
            detail: format!("{} when it can", percent(it.chosen_rate, 0)),
            ..Bar::new(&it.action, it.good_play, fixed(it.good_play, 2)).colored(GOOD_PLAY)
        };
        [
            good,
            Bar {
                part: true,
                ..Bar::new("by the tactics", it.tactics, fixed(it.tactics, 2)).colored(TACTICS)
            },
        ]
    };
    let bars: Vec<Bar> = advice.moves.iter().take(MAX_MOVES).flat_map(pair).collect();
    let lead = "A dominant move is made nearly whenever it can be, and a useless one nearly never.";
    html! {
        @if !bars.is_empty() {
            (section("What good play uses", lead, html! {
                (bars::amounts("Uses in a battle", &bars))
                (left_out(advice.moves.len(), MAX_MOVES, "moves; --format csv has them all"))
            }))
        }
    }
}
