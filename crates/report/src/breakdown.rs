//! The parts of a `sim`'s breakdown that only some games have, for the text and the page alike.

use skirmish_lab::{CharacterReport, Sim};

use crate::words::{fixed, percent};

type Measure = fn(&CharacterReport) -> f64;

const MOVES: [(&str, Measure); 3] =
    [("Passes", |it| it.passes), ("Reactions", |it| it.reactions), ("Switches in", |it| it.switches)];

/// The titles of those moves that anybody makes, after that of the turns, and a row with its name for each who makes any.
pub(crate) fn moves(sim: &Sim) -> (Vec<&'static str>, Vec<Vec<String>>) {
    let is_made = |(_, measure): &(&str, Measure)| sim.characters.values().any(|it| measure(it) > 0.0);
    let made = Vec::from_iter(MOVES.into_iter().filter(is_made));
    let makers = sim.characters.iter().filter(|(_, it)| made.iter().any(|(_, measure)| measure(it) > 0.0));
    let rows = makers.map(|(name, it)| {
        let means = [it.turns].into_iter().chain(made.iter().map(|(_, measure)| measure(it)));
        [name.clone()].into_iter().chain(means.map(mean)).collect()
    });
    (["Turns"].into_iter().chain(made.iter().map(|(title, _)| *title)).collect(), rows.collect())
}

/// One character's card, in the mean battle.
pub(crate) struct Card<'a> {
    pub(crate) holder: &'a str,
    pub(crate) name: &'a str,
    pub(crate) drawn: f64,
    pub(crate) played: f64,
}

impl Card<'_> {
    /// How often it is played, of the times that it is drawn.
    pub(crate) fn rate(&self) -> f64 {
        self.played / self.drawn
    }

    /// How often it is drawn and played, and its rate.
    pub(crate) fn figures(&self) -> [String; 3] {
        [mean(self.drawn), mean(self.played), percent(self.rate(), 0)]
    }
}

/// Each character's cards, those that it most readily plays first.
pub(crate) fn cards(sim: &Sim) -> Vec<Card<'_>> {
    let decks = sim.characters.iter().flat_map(|(holder, character)| {
        let drawn = character.abilities.iter().filter(|(_, used)| used.drawn > 0.0);
        let mut deck = Vec::from_iter(drawn.map(|(name, used)| Card {
            holder,
            name,
            drawn: used.drawn,
            played: used.uses,
        }));
        deck.sort_by(|a, b| b.rate().total_cmp(&a.rate()));
        deck
    });
    decks.collect()
}

/// Two decimals, unless that would show what is rare as never.
fn mean(value: f64) -> String {
    if value > 0.0 && value < 0.005 { "<0.01".into() } else { fixed(value, 2) }
}
