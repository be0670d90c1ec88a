//! The page of `run`.

use maud::html;

use super::page::{Document, Page, Provenance};
use super::replay::{PLAYER, Replay};

impl Page for Replay {
    fn html(&self, provenance: &Provenance) -> String {
        let body = html! {
            noscript { p.left-out { "The player needs JavaScript. The log and the chart do not." } }
            (self.player())
        };
        Document { player: Some(PLAYER), ..Document::new("Replay", self.verdict(), body) }.render(provenance)
    }
}
