//! The battles of a `sim` that are worth a look, each with a replay that opens over the page.

use maud::{Markup, html};
use skirmish_lab::Sim;

use super::frame::{command, name, section, sentence};
use super::provenance::Replays;
use crate::words::grouped;

/// The battles that the page of a `sim` offers: what each is, and its number.
pub fn battles_to_watch(sim: &Sim) -> Vec<(String, u64)> {
    let chosen = [
        ("A typical battle", sim.replays.typical),
        ("The closest", sim.replays.closest),
        ("An upset", sim.replays.upset),
    ];
    let chosen = chosen.into_iter().filter_map(|(title, battle)| Some((title.to_owned(), battle?)));
    let found = sim.found.iter().filter_map(|found| {
        Some((
            format!("The first of {} with {}", grouped(found.count), name(&found.formula)),
            *found.battles.first()?,
        ))
    });
    chosen.chain(found).collect()
}

/// `run` is the command that replays a battle, once its number is added.
pub(crate) fn render(sim: &Sim, run: &str, replays: &Replays) -> Markup {
    let content = html! {
        noscript { p.left-out { "The player needs JavaScript." } }
        dl.commands {
            @for (title, battle) in battles_to_watch(sim) {
                dt { (title) }
                dd {
                    @match replays.get(&battle) {
                        Some(Ok(replay)) => p {
                            button.watch type="button" value=(battle) aria-label={ "Watch: " (title) } { "Watch" }
                            (replay.verdict())
                        }
                        Some(Err(reason)) => p.left-out { "Left out: its replay. " (sentence(reason)) }
                        None => {}
                    }
                    (command(&format!("{run} --battle {battle}")))
                }
            }
        }
    };
    html! {
        (section("Battles to watch", "Each command runs the same battle again.", content))
        @for (battle, replay) in replays.iter().filter_map(|(battle, replay)| Some((battle, replay.as_ref().ok()?))) {
            template id={ "battle-" (battle) } {
                header {
                    h2 #watched { "Battle " (battle) ": " (replay.verdict()) }
                    button #close type="button" title="Escape" { "Close" }
                }
                (replay.player())
            }
        }
        dialog tabindex="-1" aria-labelledby="watched" {}
    }
}
