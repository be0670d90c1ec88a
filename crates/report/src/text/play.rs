//! What somebody who plays at the terminal is shown.

use std::sync::Arc;

use indexmap::IndexMap;
use skirmish_engine::Sighting;
use skirmish_formula::number::plain;
use skirmish_lab::Menu;
use skirmish_rules::printable;

use crate::look::Look;
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, wrap};
use crate::words::count;

/// Past this many characters, the rest are only counted.
const MOST_SHOWN: usize = 40;
/// What a pool without a maximum has for one.
const NO_MAXIMUM: f64 = 1e12;

/// A line for each character with its health, its other pools and its statuses, and then each hand of cards.
pub fn standings(all: &[Sighting], look: Look) -> String {
    let mut table = Table::new([("Name", Left), ("Team", Left), ("Health", Right), ("", Bar), ("", Left)]);
    let mut hands = String::new();
    for Sighting { name, team, in_reserve, vitals, hidden_cards, .. } in all.iter().take(MOST_SHOWN) {
        let [health, most] = vitals.pools[0];
        let pool = |(pool, &[now, max]): (&Arc<str>, &[f64; 2])| match max {
            NO_MAXIMUM => (now != 0.0).then(|| format!("{pool} {}", plain(now))),
            _ => (max != 0.0).then(|| format!("{pool} {}/{}", plain(now), plain(max))),
        };
        let notes = match health {
            0.0 => vec!["defeated".into()],
            _ => (in_reserve.then(|| "in reserve".into()).into_iter())
                .chain(vitals.pools.iter().skip(1).filter_map(pool))
                .chain(counted(&vitals.statuses))
                .collect(),
        };
        let amount = format!("{}/{}", plain(health), plain(most));
        table.row([
            name.into(),
            team.into(),
            amount.into(),
            Cell::Share(health / most.max(1e-6)),
            notes.join(", ").into(),
        ]);
        let hidden = (*hidden_cards > 0).then(|| count((*hidden_cards).into(), "card"));
        let cards = Vec::from_iter(vitals.hand.iter().flat_map(counted).chain(hidden)).join(", ");
        if !cards.is_empty() && health > 0.0 {
            hands += &wrap(&printable(&format!("{name} holds {cards}")), 2, look);
        }
    }
    let unseen = all.len().saturating_sub(MOST_SHOWN);
    table.render(look) + &if unseen > 0 { format!("and {unseen} more\n") } else { String::new() } + &hands
}

/// `Guard`, or `Guard x2`.
fn counted(all: &IndexMap<Arc<str>, u32>) -> impl Iterator<Item = String> {
    all.iter().map(|(name, count)| if *count == 1 { name.to_string() } else { format!("{name} x{count}") })
}

/// A menu's choices, numbered from 1.
pub fn menu(menu: &Menu, look: Look) -> String {
    let (choices, who) = (&menu.listed, printable(&menu.who));
    let width = choices.len().to_string().len() + 2;
    let line =
        |(choice, number): (_, usize)| format!("{number:width$}. {}\n", printable(&format!("{choice}")));
    heading(&format!("What does {who} do?"), look) + &choices.iter().zip(1..).map(line).collect::<String>()
}
