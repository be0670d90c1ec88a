//! A battle to step through, on the page of `run` or over that of `sim`.

mod cast;
mod causes;
mod field;
mod health;
mod lines;
mod record;

use maud::{Markup, html};
use skirmish_engine::Outcome;

pub use record::Replay;

use super::chart;
use super::frame::{name, section};
use crate::document::Color;
use crate::words::{count, fixed, grouped};

/// The style sheet and the script of a page that has a player.
pub(super) const PLAYER: (&str, &str) =
    (include_str!("replay.css"), concat!(include_str!("field.js"), include_str!("replay.js")));

impl Replay {
    pub(super) fn player(&self) -> Markup {
        let changes: Vec<_> = self.steps.iter().map(|step| &step.changes).collect();
        let changes = serde_json::to_string(&changes).expect("numbers are valid keys");
        html! {
            #player {
                (self.omissions())
                (self.controls())
                #stage data-changes=(changes) {
                    #scene {
                        @if let Some(field) = &self.field { (field.render(self.steps.iter().map(|step| &step.scene), &self.cast)) }
                        (self.cards())
                    }
                    (self.log())
                }
                (section(
                    "Health over time",
                    "Bold lines are teams, and faint ones their characters. Click to go to a step.",
                    chart::render(&health::chart(self)),
                ))
            }
        }
    }

    pub(super) fn verdict(&self) -> String {
        let Some((outcome, actions)) = &self.ending else { return "The battle has not ended.".into() };
        let outcome = match outcome {
            Outcome::Win(team) => format!("Victory for {}", name(team)),
            Outcome::Draw => "Nobody is left standing".into(),
            Outcome::Timeout => "Time runs out".into(),
            _ => "Nothing is decided".into(),
        };
        let rounds = if self.rounds > 0 { count(self.rounds, "round") + " and " } else { String::new() };
        format!("{outcome} after {rounds}{}.", count(*actions, "action"))
    }

    fn omissions(&self) -> Markup {
        let left_out = &self.left_out;
        html! {
            @if left_out.lines > 0 {
                p.left-out {
                    "Left out: " (count(left_out.lines, "line")) " after step " (grouped(self.steps.len() as u64 - 2))
                    ". The last step shows how the battle ends, and the text log has every line."
                }
            }
            @if self.cast.without_card > 0 {
                p.left-out { "Left out: the cards of " (count(self.cast.without_card, "character")) "." }
            }
            @if left_out.explanations {
                p.left-out { "Left out: the explanations of later lines, which --explain prints." }
            }
            @if self.cast.pools_left_out { p.left-out { "Left out: pools after a character's eighth." } }
            @if let Some(field) = &self.field { (field.omissions()) }
        }
    }

    fn controls(&self) -> Markup {
        let last = self.steps.len() - 1;
        html! {
            #controls {
                .buttons {
                    button #first type="button" title="Home" { "Start" }
                    button #back type="button" title="Left arrow" { "Back" }
                    button #play type="button" title="Space" { "Play" }
                    button #next type="button" title="Right arrow" { "Next" }
                    button #last type="button" title="End" { "End" }
                }
                .timeline {
                    input #scrubber type="range" min="0" max=(last) value="0" aria-label="Step" autocomplete="off";
                    // The log tells of each too, so the keyboard passes them by.
                    #defeats {
                        @for (index, step) in self.steps.iter().enumerate() {
                            @if let Some((who, team)) = &step.defeat {
                                @let color = team.map_or(Color::Muted, Color::Series).style();
                                button type="button" tabindex="-1" value=(index) title={ (who) " is defeated" }
                                    style={ (color) ";left:" (fixed(index as f64 * 100.0 / last.max(1) as f64, 2)) "%" } {}
                            }
                        }
                    }
                }
                span #position {}
                p #now aria-live="polite" {}
            }
        }
    }

    fn cards(&self) -> Markup {
        html! {
            #teams {
                @for (index, team) in self.cast.teams.iter().enumerate() {
                    .team style=(Color::Series(index).style()) {
                        h2.key { (name(&team.name)) }
                        @for (who, card) in self.cast.cards.iter().enumerate().filter(|(_, card)| card.team == index) {
                            .card data-who=(who) {
                                @let mark = self.field.as_ref().and_then(|field| field.mark_of(who, &self.cast));
                                .title {
                                    span { @if let Some(mark) = mark { span.mark { (mark) } } strong { (card.name) } }
                                    small { (card.class) " " span.level {} }
                                }
                                .pools {}
                                .statuses {}
                                .hand {}
                            }
                        }
                    }
                }
            }
        }
    }

    fn log(&self) -> Markup {
        html! {
            section #journal {
                .journal-head {
                    h2 { "Log " small.hint { "Enter opens the current “why”" } }
                    select #filter aria-label="Show the lines of" autocomplete="off" {
                        option value="" { "Everyone" }
                        @for (who, card) in self.cast.cards.iter().enumerate() {
                            option value=(who) { (card.name) }
                        }
                    }
                }
                ol #log {
                    @for step in &self.steps {
                        @let concerns: Vec<_> = step.concerns.iter().map(usize::to_string).collect();
                        li.(step.tone).turn[step.opens_turn] data-event=(step.event) data-concerns=(concerns.join(" ")) {
                            @if step.explanation.is_empty() {
                                .line { (step.text) }
                            } @else {
                                details { summary.line { (step.text) } pre { (step.explanation.join("\n")) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
