//! The abilities that a character knows or has as cards, and how ready each is.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;
use skirmish_rules::program::{GrantId, MAX_COPIES, Pile, Rules};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Known {
    pub(crate) ability: GrantId,
    /// How many of its owner's turns must end before the ability is ready.
    pub(crate) ready_in: u32,
    /// How many of the ability's `uses` are gone.
    pub(crate) used: u32,
    /// Whether the ability can be cast without a card.
    pub(crate) learned: bool,
    pub(crate) cards: Copies,
}

impl Known {
    pub(crate) fn new(ability: GrantId, learned: bool) -> Self {
        Self { ability, ready_in: 0, used: 0, learned, cards: Copies::default() }
    }

    /// Whether the ability can be cast at all, and its triggers fire.
    pub(crate) fn is_at_hand(&self) -> bool {
        self.learned || self.cards[Pile::Hand] > 0
    }
}

/// How many cards of one ability a character has. Piles have no order, but for the top of the draw pile, so these
/// counts are all that there is to them. A card that is being played is in none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Copies {
    /// How many each fight starts with.
    pub(crate) deck: u16,
    pub(crate) piles: [u16; 4],
    /// Which of the cards on top of the draw pile are these: a bit for each, from the topmost. They count as in that pile.
    pub(crate) on_top: u16,
}

impl Copies {
    pub(crate) fn unplayed(deck: u16) -> Self {
        Self { deck, piles: [deck, 0, 0, 0], on_top: 0 }
    }

    /// How many are in a pile. As an index, `Top` is the whole draw pile.
    pub(crate) fn count(self, pile: Pile) -> u32 {
        if pile == Pile::Top { self.on_top.count_ones() } else { self[pile].into() }
    }

    pub(crate) fn total(self) -> u32 {
        self.piles.into_iter().map(u32::from).sum()
    }
}

impl std::ops::Index<Pile> for Copies {
    type Output = u16;

    fn index(&self, pile: Pile) -> &u16 {
        if pile == Pile::Deck { &self.deck } else { &self.piles[pile as usize % 4] }
    }
}

impl std::ops::IndexMut<Pile> for Copies {
    fn index_mut(&mut self, pile: Pile) -> &mut u16 {
        if pile == Pile::Deck { &mut self.deck } else { &mut self.piles[pile as usize % 4] }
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

    /// Adds cards to a pile. Past the limit of cards on top, the lowest of those lose their places.
    #[inline(always)]
    pub(crate) fn put_cards(&mut self, pile: Pile, ability: GrantId, copies: u16) {
        let held = &mut self.cards_mut(ability)[pile];
        *held = (*held + copies).min(MAX_COPIES);
        for _ in (0..copies).take_while(|_| pile == Pile::Top).take(u16::BITS as usize) {
            let lower = |known: &mut Known| {
                known.cards.on_top = known.cards.on_top << 1 | u16::from(known.ability == ability)
            };
            self.list.iter_mut().for_each(lower);
        }
    }

    /// Takes cards out of a pile that has them, those on top first.
    #[inline(always)]
    pub(crate) fn take_cards(&mut self, pile: Pile, ability: GrantId, copies: u16) {
        let cards = self.cards_mut(ability);
        cards[pile] -= copies;
        if cards.on_top != 0 && matches!(pile, Pile::Draw | Pile::Top) {
            (0..copies).for_each(|_| self.close_gap(ability));
        }
    }

    /// Takes away the place of an ability's topmost card, if it has one, and has the cards under it move up.
    fn close_gap(&mut self, ability: GrantId) {
        let own = self.cards_mut(ability).on_top;
        let above = (own & own.wrapping_neg()).wrapping_sub(1);
        for Known { cards: Copies { on_top, .. }, .. } in &mut self.list {
            *on_top = (*on_top & above) | (*on_top >> 1 & !above);
        }
    }

    /// Puts one card in the place of another, which the pile has.
    pub(crate) fn replace_card(&mut self, pile: Pile, old: GrantId, new: GrantId) {
        let cards = self.cards_mut(old);
        let topmost = cards.on_top & cards.on_top.wrapping_neg();
        let place = if matches!(pile, Pile::Draw | Pile::Top) { topmost } else { 0 };
        (cards[pile], cards.on_top) = (cards[pile] - 1, cards.on_top ^ place);
        let cards = self.cards_mut(new);
        (cards[pile], cards.on_top) = ((cards[pile] + 1).min(MAX_COPIES), cards.on_top | place);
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
            (&self.names.program().rules, self.list.iter().filter(move |known| known.cards.count(pile) > 0));
        held.map(move |known| (&**rules.label(known.ability), known.cards.count(pile)))
    }
}
