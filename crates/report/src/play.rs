//! What somebody who plays at the terminal is shown.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use skirmish_engine::Sighting;
use skirmish_formula::number::plain;
use skirmish_lab::Menu;
use skirmish_rules::printable;
use skirmish_rules::program::ChoiceKind;

use crate::document::{Bar, Scale, Table};
use crate::look::Look;
use crate::text::{heading, wrap};
use crate::words::{count, when};

/// Past this many characters, the rest are only counted.
const MOST_SHOWN: usize = 40;
/// What a pool without a maximum has for one.
const NO_MAXIMUM: f64 = 1e12;

/// A line for each character with its health, its other pools and its statuses, and then each hand of cards.
pub fn standings(all: &[Sighting], look: Look) -> String {
    let pool = |(pool, &[now, max]): (&Arc<str>, &[f64; 2])| match max {
        NO_MAXIMUM => (now != 0.0).then(|| format!("{pool} {}", plain(now))),
        _ => (max != 0.0).then(|| format!("{pool} {}/{}", plain(now), plain(max))),
    };
    let stands = |it: &&Sighting| it.vitals.pools[0][0] > 0.0;
    let state = |it: &Sighting| {
        let (reserve, pools) = (it.in_reserve.then(|| "in reserve".into()), it.vitals.pools.iter().skip(1));
        let notes = reserve.into_iter().chain(pools.filter_map(pool)).chain(counted(&it.vitals.statuses));
        if stands(&it) { Vec::from_iter(notes).join(", ") } else { "defeated".into() }
    };
    let hands = all.iter().take(MOST_SHOWN).filter(stands).map(|it| {
        let hidden = (it.hidden_cards > 0).then(|| count(it.hidden_cards.into(), "card"));
        let cards = Vec::from_iter(it.vitals.hand.iter().flat_map(counted).chain(hidden)).join(", ");
        wrap(&when(!cards.is_empty(), format!("{} holds {cards}", it.name)), 2, look)
    });
    let table = Table::of(all.iter().map(|it| (it, it.vitals.pools[0])))
        .name("Name", |(it, _)| &*it.name)
        .name("Team", |(it, _)| &*it.team)
        .number("Health", |(_, health)| health.map(plain).join("/"))
        .bars(|(_, [health, most])| Bar::new("", Scale::Rate, (health / most.max(1e-6)).clamp(0.0, 1.0)))
        .name("", |(it, _)| state(it));
    let unseen = all.len().saturating_sub(MOST_SHOWN);
    table.text(MOST_SHOWN, look)
        + &when(unseen > 0, format!("and {unseen} more\n"))
        + &String::from_iter(hands)
}

/// `Guard`, or `Guard x2`.
fn counted(all: &IndexMap<Arc<str>, u32>) -> impl Iterator<Item = String> {
    all.iter().map(|(name, count)| if *count == 1 { name.to_string() } else { format!("{name} x{count}") })
}

/// The texts that have been shown in a battle.
#[derive(Default)]
pub struct Glossary(HashSet<(Arc<str>, String)>);

impl Glossary {
    /// A line for each class, ability, item and status in sight whose text is new, unless the menu is about to show it.
    pub fn news(&mut self, all: &[Sighting], menu: &Menu, look: Look) -> String {
        let texts =
            all.iter().take(MOST_SHOWN).filter(|it| it.vitals.pools[0][0] > 0.0).flat_map(|it| &it.texts);
        let is_on_menu = |text: &String| menu.texts.iter().flatten().any(|listed| listed == text);
        let new = texts.filter(|entry| self.0.insert((*entry).clone()) && !is_on_menu(&entry.1));
        new.map(|(name, text)| wrap(&format!("{name}: {}", on_one_line(text)), 2, look)).collect()
    }
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// A menu's choices, numbered from 1. A text is shown once for the choices that share it.
pub fn menu(menu: &Menu, look: Look) -> String {
    let (choices, who) = (&menu.listed, printable(&menu.who));
    let width = choices.len().to_string().len() + 2;
    let line = |(place, choice): (usize, _)| {
        let is_new = |_: &&String| place == 0 || menu.texts[place] != menu.texts[place - 1];
        let text = menu.texts[place].as_ref().filter(is_new).map(|text| format!(": {}", on_one_line(text)));
        format!("{:width$}. {}\n", place + 1, printable(&format!("{choice}{}", text.unwrap_or_default())))
    };
    let question = match menu.topic.as_ref().map(|(kind, name)| (kind, printable(name))) {
        None => format!("What does {who} do?"),
        Some((ChoiceKind::Trigger, name)) => format!("{name}: does {who} react?"),
        Some((ChoiceKind::Character, name)) => format!("{name}: whom does {who} pick?"),
        Some((ChoiceKind::Card | ChoiceKind::CardLoop, name)) => {
            format!("{name}: which card does {who} pick?")
        }
        Some((_, name)) => format!("{name}: what does {who} choose?"),
    };
    heading(&question, look) + &choices.iter().enumerate().map(line).collect::<String>()
}
