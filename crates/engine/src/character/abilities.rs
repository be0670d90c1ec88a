//! The abilities that a character knows or has as cards, and how ready each is.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;
use skirmish_rules::program::{GrantId, Pile, Rules};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Known {
    pub(crate) ability: GrantId,
    /// How many of its owner's turns must end before it is ready.
    pub(crate) ready_in: u32,
    /// How many of its `uses` are gone.
    pub(crate) used: u32,
    /// Whether it can be cast without a card.
    pub(crate) learned: bool,
    pub(crate) cards: Copies,
}

impl Known {
    pub(crate) fn new(ability: GrantId, learned: bool) -> Self {
        Self { ability, ready_in: 0, used: 0, learned, cards: Copies::default() }
    }

    /// Whether it can be cast at all, and its triggers fire.
    pub(crate) fn is_at_hand(&self) -> bool {
        self.learned || self.cards[Pile::Hand] > 0
    }
}

/// How many cards of one ability a character has. Piles have no order, so these counts are all that there is to
/// them. A card that is being played is in none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Copies {
    /// How many each fight starts with.
    pub(crate) deck: u16,
    pub(crate) piles: [u16; 4],
}

impl Copies {
    pub(crate) fn unplayed(deck: u16) -> Self {
        Self { deck, piles: [deck, 0, 0, 0] }
    }

    pub(crate) fn total(self) -> u32 {
        self.piles.into_iter().map(u32::from).sum()
    }
}

impl std::ops::Index<Pile> for Copies {
    type Output = u16;

    fn index(&self, pile: Pile) -> &u16 {
        self.piles.get(pile as usize).unwrap_or(&self.deck)
    }
}

impl std::ops::IndexMut<Pile> for Copies {
    fn index_mut(&mut self, pile: Pile) -> &mut u16 {
        self.piles.get_mut(pile as usize).unwrap_or(&mut self.deck)
    }
}

/// The abilities that a character knows, and its cards.
#[derive(Component, Clone, Debug)]
pub struct Abilities {
    pub(super) list: Vec<Known>,
    pub(super) names: Scenario,
}

impl Abilities {
    pub(crate) fn new(names: &Scenario, list: Vec<Known>) -> Self {
        Self { list, names: names.clone() }
    }

    pub(crate) fn list(&self) -> &[Known] {
        &self.list
    }

    /// Adds an ability. It replaces the one in its slot and, unless it is renamed, its earlier self.
    pub(crate) fn learn(&mut self, rules: &Rules, ability: GrantId) {
        let (new, slot) = (&rules.grants[ability], rules.feature(ability).slot);
        let same = |known: &&mut Known| {
            !rules.grants[known.ability].renamed && rules.grants[known.ability].feature == new.feature
        };
        if !new.renamed
            && let Some(known) = self.list.iter_mut().find(same)
        {
            (known.ability, known.learned) = (ability, true);
            return;
        }
        if slot.is_some() {
            self.list.retain(|known| rules.feature(known.ability).slot != slot);
        }
        self.list.push(Known::new(ability, true));
    }

    pub(crate) fn forget(&mut self, ability: GrantId) {
        self.list.retain(|known| known.ability != ability);
    }

    /// Each entry, to change how ready it is or where its cards are.
    pub(crate) fn entries(&mut self) -> &mut [Known] {
        &mut self.list
    }

    /// The cards of an ability, which gets an entry if it has none.
    pub(crate) fn cards_mut(&mut self, ability: GrantId) -> &mut Copies {
        let index = self.list.iter().position(|known| known.ability == ability).unwrap_or_else(|| {
            self.list.push(Known::new(ability, false));
            self.list.len() - 1
        });
        &mut self.list[index].cards
    }

    /// Puts the whole deck in the draw pile, without the cards that a fight has added.
    pub(crate) fn gather_cards(&mut self) {
        self.list.retain_mut(|known| {
            known.cards = Copies::unplayed(known.cards.deck);
            known.learned || known.cards.deck > 0
        });
    }

    /// Counts turns off every cooldown.
    pub(crate) fn cool_down(&mut self, turns: u32) {
        self.list.iter_mut().for_each(|known| known.ready_in = known.ready_in.saturating_sub(turns));
    }

    /// The name of each, and whether it is off cooldown.
    pub fn iter(&self) -> impl Iterator<Item = (&str, bool)> {
        let rules = &self.names.program().rules;
        self.list.iter().map(|known| (&**rules.label(known.ability), known.ready_in == 0))
    }

    /// The name of each card in a pile, and how many of it there are.
    pub fn cards(&self, pile: Pile) -> impl Iterator<Item = (&str, u32)> {
        let (rules, held) =
            (&self.names.program().rules, self.list.iter().filter(move |known| known.cards[pile] > 0));
        held.map(move |known| (&**rules.label(known.ability), known.cards[pile].into()))
    }
}
