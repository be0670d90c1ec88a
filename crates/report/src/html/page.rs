//! A whole page: the document around a result, and what made it.

use std::collections::BTreeMap;
use std::sync::Arc;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use skirmish_rules::{Edit, printable};

use super::frame::{command, left_out, name, sentence, wrapping};
use super::replay::Replay;

const STYLE: &str = include_str!("page.css");
/// Nothing can be fetched. The only image is the empty icon, which keeps browsers from asking for one.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
const MAX_FILES: usize = 50;

/// A result that can be shown as a page.
pub trait Page {
    /// The whole page.
    fn html(&self, provenance: &Provenance) -> String;
}

/// What made a page.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// The files that were read.
    pub files: Vec<String>,
    /// The seed, unless the result depends on none.
    pub seed: Option<u64>,
    /// The version of the program.
    pub version: String,
    /// The command, quoted for a shell.
    pub command: String,
    /// The command that replays one of its battles, once ` --battle K` is added.
    pub replay: Option<String>,
    /// For a `sim`, its [`battles_to_watch`](super::battles_to_watch).
    pub replays: Replays,
    /// For a comparison, what was compared.
    pub sides: Option<Sides>,
}

/// Battles by number: the replay of each, or why there is none.
pub type Replays = BTreeMap<u64, Result<Arc<Replay>, String>>;

/// The two scenarios of a comparison.
#[derive(Clone, Debug)]
pub struct Sides {
    /// The file of each.
    pub files: [String; 2],
    /// The values that they differ in.
    pub edits: Vec<Edit>,
}

/// One page.
pub(super) struct Document {
    /// What kind of page it is.
    pub(super) kind: &'static str,
    /// The answer, in a sentence.
    pub(super) verdict: String,
    /// What the answer is about, which stands with it.
    pub(super) subject: Markup,
    pub(super) body: Markup,
    /// Its own style sheet and script, if it is interactive.
    pub(super) player: Option<(&'static str, &'static str)>,
}

impl Document {
    pub(super) fn new(kind: &'static str, verdict: String, body: Markup) -> Self {
        Self { kind, verdict, subject: html! {}, body, player: None }
    }

    pub(super) fn render(self, provenance: &Provenance) -> String {
        let verdict = sentence(&self.verdict);
        let scripts = if self.player.is_some() { "; script-src 'unsafe-inline'" } else { "" };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content={ (POLICY) (scripts) };
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (self.kind) ": " (verdict) }
                    style { (PreEscaped(STYLE)) @if let Some((style, _)) = self.player { (PreEscaped(style)) } }
                }
                body {
                    header {
                        p.kind {
                            strong { "Skirmish" } span { (self.kind) }
                            @if let Some(file) = provenance.files.first() { span { (name(file)) } }
                        }
                        h1 { (wrapping(&verdict)) }
                        (self.subject)
                    }
                    main { (self.body) }
                    (footer(provenance))
                    @if let Some((_, script)) = self.player { script type="module" { (PreEscaped(script)) } }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn footer(provenance: &Provenance) -> Markup {
    html! {
        footer {
            dl {
                dt { "Command" } dd { (command(&provenance.command)) }
                dt { "Files" }
                dd {
                    @for file in provenance.files.iter().take(MAX_FILES) { div { (printable(file)) } }
                    (left_out(provenance.files.len(), MAX_FILES, "files"))
                }
                @if let Some(seed) = provenance.seed { dt { "Seed" } dd { (seed) } }
                dt { "Version" } dd { (provenance.version) }
            }
        }
    }
}
