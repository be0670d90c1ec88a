//! Cards are drawn, played, discarded and added.
//!
//! Chance falls at each draw, not at a shuffle. So there is no hidden order to keep, or for a search to peek at.

use skirmish_rules::program::{CardRoute, CharacterId, GrantId, MAX_COPIES, Pile};
use smallvec::SmallVec;

use crate::chance::Chance;
use crate::character::{Abilities, Known, Read};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Delivery, EventId, Origin, Task};

const RESHUFFLE: CardRoute =
    CardRoute { card: None, from: Pile::Discard, into: Pile::Draw, reshuffles: false };

/// Gives everybody its deck back, for a new fight.
pub(super) fn gather(combat: &mut Combat<impl Mode>) {
    for who in combat.state.roster.ids().take_while(|_| combat.program.uses.cards) {
        combat.part_mut(who).into_iter().for_each(Abilities::gather_cards);
    }
}

/// Takes a card to be played, if there is one.
pub(super) fn take_from_hand(combat: &mut Combat<impl Mode>, who: CharacterId, card: GrantId) -> bool {
    let Some(abilities) = combat.part_mut::<Abilities>(who) else { return false };
    let held =
        abilities.entries().iter_mut().find(|known| known.ability == card && known.cards[Pile::Hand] > 0);
    held.map(|known| known.cards[Pile::Hand] -= 1).is_some()
}

pub(super) fn put_away(combat: &mut Combat<impl Mode>, who: CharacterId, card: GrantId, cause: EventId) {
    let pile = if combat.program.rules.feature(card).exhausts { Pile::Exhausted } else { Pile::Discard };
    if let Some(abilities) = combat.part_mut::<Abilities>(who) {
        abilities.cards_mut(card)[pile] += 1;
        tell(combat, &Delivery::by_rule(who, who, pile == Pile::Discard, cause), &[(card, 1)], None, pile);
    }
}

pub(super) fn add(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    card: GrantId,
    pile: Pile,
    count: u32,
) {
    let Some(abilities) = combat.part_mut::<Abilities>(delivery.to).filter(|_| count > 0) else {
        return;
    };
    let copies = abilities.cards_mut(card);
    if copies.total().saturating_add(count) > MAX_COPIES.into() {
        let (who, card) = (combat.name(delivery.to), combat.program.rules.label(card));
        let message = format!("{who} went past the limit of 10,000 of the card `{card}`");
        return combat.fail_in_step(message, "add one only `when` `cards(…)` is low");
    }
    copies[pile] += count as u16;
    tell(combat, delivery, &[(card, count as u16)], None, pile);
}

/// Moves up to `count` cards, picked at random where that makes a difference.
pub(super) fn move_cards(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    route: CardRoute,
    mut count: u32,
) {
    let (rules, who) = (&combat.program.rules, delivery.to);
    let is_meant = |known: &Known| {
        known.cards[route.from] > 0 && route.card.is_none_or(|word| rules.answers_to(known.ability, word))
    };
    // The entries that have cards to give, and how many each has left.
    let (mut entries, mut left) = (SmallVec::<[usize; 16]>::new(), SmallVec::<[u32; 16]>::new());
    let abilities = combat.characters.abilities(who).iter();
    for (index, known) in abilities.enumerate().filter(|(_, known)| is_meant(known)) {
        entries.push(index);
        left.push(known.cards[route.from].into());
    }
    let (takes_all, mut moved) = (count >= left.iter().sum(), SmallVec::<[(GrantId, u16); 8]>::new());
    while count > 0 && !entries.is_empty() {
        if !moved.is_empty() && !takes_all && combat.dice.wants_break() {
            combat.state.agenda.push(Task::MoveCards { delivery: *delivery, route, count });
            break;
        }
        let (pick, copies) = if takes_all { (0, left[0]) } else { (combat.dice.weighted(&left), 1) };
        let Some(abilities) = combat.part_mut::<Abilities>(who) else { return };
        let known = &mut abilities.entries()[entries[pick]];
        known.cards[route.from] -= copies as u16;
        known.cards[route.into] += copies as u16;
        moved.push((known.ability, copies as u16));
        (count, left[pick]) = (count - copies, left[pick] - copies);
        if left[pick] == 0 {
            entries.remove(pick);
            left.remove(pick);
        }
    }
    combat.state.guard.effects += moved.len() as u32;
    tell(combat, delivery, &moved, Some(route.from), route.into);
    let has_discards = || combat.characters.abilities(who).iter().any(|known| known.cards[Pile::Discard] > 0);
    if takes_all && count > 0 && route.reshuffles && has_discards() {
        move_cards(combat, delivery, RESHUFFLE, u32::MAX);
        move_cards(combat, delivery, CardRoute { reshuffles: false, ..route }, count);
    }
}

fn tell(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    moved: &[(GrantId, u16)],
    from: Option<Pile>,
    into: Pile,
) {
    for &(card, count) in moved.iter().filter(|_| into == Pile::Hand) {
        let holder = &combat.state.roster[delivery.to];
        combat.observer.count(|tally| tally.origin(holder, Origin::Feature(card)).drawn += u64::from(count));
    }
    narrate::cards(combat, delivery, moved, from, into);
}
