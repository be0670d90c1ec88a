//! The letters that stand for a character on a map.

use std::collections::{HashMap, HashSet};

/// The marks that are in use. No two characters have the same.
#[derive(Debug, Default)]
pub(super) struct Marks {
    taken: HashSet<String>,
    /// By initial, the last number that told two apart.
    numbered: HashMap<char, u32>,
}

impl Marks {
    /// `Br` for Brenna and `G2` for Goblin 2. Every second team has small initials, which tells sides apart
    /// without colour. Marks are ASCII, so that each letter takes one column.
    pub(super) fn assign(&mut self, who: &str, team: &str, team_index: usize) -> String {
        let words = || who.split_whitespace().filter(|word| word.starts_with(char::is_alphabetic));
        // "West Pike" and "West Bow" of the team "west" differ in their second words.
        let word = words().find(|word| !word.eq_ignore_ascii_case(team)).or(words().next()).unwrap_or("");
        let mut letters = word.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase());
        let initial = letters.next().unwrap_or(char::from(b'a' + (team_index % 26) as u8));
        let initial = if team_index.is_multiple_of(2) { initial.to_ascii_uppercase() } else { initial };
        let rest = match who.rsplit_once(' ').and_then(|(_, last)| last.parse::<u8>().ok()) {
            Some(number) => number.to_string(),
            None => letters.take(1).collect(),
        };
        let mut mark = format!("{initial}{rest}");
        while !self.taken.insert(mark.clone()) {
            let number = self.numbered.entry(initial).or_default();
            *number += 1;
            mark = format!("{initial}{number}");
        }
        mark
    }

    pub(super) fn release(&mut self, mark: &str) {
        self.taken.remove(mark);
    }
}
