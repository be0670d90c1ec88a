//! The page of `run`: a battle to step through.

mod record;

use maud::{Markup, html};
use skirmish_engine::Outcome;

pub use record::Replay;

use super::chart::{Axis, Chart, Color, Mark, Point, Ticks};
use super::frame::{Document, name, section, spread};
use super::{Page, Provenance};
use crate::words::{count, grouped};

/// The most steps at which the chart shows health.
const MAX_CHART_STEPS: usize = 400;

impl Page for Replay {
    fn html(&self, provenance: &Provenance) -> String {
        let changes: Vec<_> = self.steps.iter().map(|step| &step.changes).collect();
        let changes = serde_json::to_string(&changes).expect("numbers are valid keys");
        let body = html! {
            noscript { p.left-out { "The player needs JavaScript. The log and the chart do not." } }
            (self.omissions())
            (self.controls())
            #stage data-changes=(changes) { (self.cards()) (self.log()) }
            (section(
                "Health over time",
                "Bold lines are teams, and faint ones their characters. Click to go to a step.",
                self.chart().render(),
            ))
        };
        let player = Some((include_str!("replay.css"), include_str!("replay.js")));
        Document { player, ..Document::new("Replay", self.verdict(), body) }.render(provenance)
    }
}

impl Replay {
    fn verdict(&self) -> String {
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
            @if left_out.characters > 0 {
                p.left-out {
                    "Left out: the cards of " (count(left_out.characters, "character"))
                    ". The chart counts only the " (self.characters.len()) " that have one."
                }
            }
            @if left_out.explanations {
                p.left-out { "Left out: the explanations of later lines, which --explain prints." }
            }
            @if left_out.pools { p.left-out { "Left out: pools after a character's fourth." } }
        }
    }

    fn controls(&self) -> Markup {
        html! {
            #controls {
                .buttons {
                    button #first type="button" title="Home" { "Start" }
                    button #back type="button" title="Left arrow" { "Back" }
                    button #play type="button" title="Space" { "Play" }
                    button #next type="button" title="Right arrow" { "Next" }
                    button #last type="button" title="End" { "End" }
                }
                input #scrubber type="range" min="0" max=(self.steps.len() - 1) value="0" aria-label="Step" autocomplete="off";
                span #position {}
                p #now aria-live="polite" {}
            }
        }
    }

    fn cards(&self) -> Markup {
        html! {
            #teams {
                @for (team, team_name) in self.teams.iter().enumerate() {
                    .team style=(Color::Series(team).style()) {
                        h2.key { (name(team_name)) }
                        @for (who, character) in self.characters.iter().enumerate().filter(|(_, character)| character.team == team) {
                            .card data-who=(who) {
                                .title { strong { (name(&character.name)) } small { (character.class) " " span.level {} } }
                                .pools {}
                                .statuses {}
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
                    h2 { "Log" }
                    select #filter aria-label="Show the lines of" autocomplete="off" {
                        option value="" { "Everyone" }
                        @for (who, character) in self.characters.iter().enumerate() {
                            option value=(who) { (name(&character.name)) }
                        }
                    }
                }
                ol #log {
                    @for step in &self.steps {
                        @let concerns: Vec<_> = step.concerns.iter().map(usize::to_string).collect();
                        li class=(step.tone) data-event=(step.event) data-concerns=(concerns.join(" ")) {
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

    fn chart(&self) -> Chart {
        let (mut characters, mut teams) =
            (vec![Vec::new(); self.characters.len()], vec![Vec::new(); self.teams.len()]);
        let (mut states, charted) =
            (vec![None; self.characters.len()], spread(self.steps.len(), MAX_CHART_STEPS));
        for (index, step) in self.steps.iter().enumerate() {
            step.changes.iter().for_each(|(who, state)| states[*who] = Some(state));
            if charted.binary_search(&index).is_err() {
                continue;
            }
            let mut totals = vec![[0.0; 2]; teams.len()];
            for ((state, character), line) in states.iter().zip(&self.characters).zip(&mut characters) {
                let Some([now, max]) = state.filter(|state| !state.gone).map(|state| state.health()) else {
                    continue;
                };
                let total = &mut totals[character.team];
                *total = [total[0] + now.max(0.0), total[1] + max];
                extend(line, index, [now, max]);
            }
            teams.iter_mut().zip(totals).for_each(|(line, total)| extend(line, index, total));
        }
        // `replay.js` counts on one trace for each character, so none may be empty.
        let traces = characters.into_iter().zip(&self.characters).map(|(line, character)| {
            (
                Color::Series(character.team),
                Mark::Trace(if line.is_empty() { vec![(0.0, 0.0)] } else { line }),
            )
        });
        let lines = teams.into_iter().enumerate().map(|(team, line)| (Color::Series(team), Mark::Line(line)));
        Chart {
            x: Axis::over("Step", Ticks::Whole, [0.0, (self.steps.len() - 1) as f64]),
            y: Axis::over("Share of full health", Ticks::Percent, [0.0, 1.0]),
            marks: traces.chain(lines).collect(),
            legend: self
                .teams
                .iter()
                .enumerate()
                .map(|(team, name)| (Color::Series(team), name.clone()))
                .collect(),
        }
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
