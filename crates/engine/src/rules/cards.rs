//! Cards are drawn, played, discarded and added.
//!
//! Chance falls at each draw, not at a shuffle. So there is no hidden order to keep, or for a search to peek at.

use std::iter::repeat_n;

use skirmish_rules::program::{CardRoute, CharacterId, GrantId, MAX_COPIES, Moment, Pile};
use smallvec::SmallVec;

use super::choices;
use crate::chance::Chance;
use crate::character::{Abilities, Known, Read};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Cue, Delivery, EventId, Intent, MoveId, Origin, Parties, Task};

const RESHUFFLE: CardRoute = CardRoute::new(Pile::Discard, Pile::Draw);

/// Cards in the order in which they were moved, each with its number of copies.
type Moved = SmallVec<[(GrantId, u16); 8]>;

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
        if pile == Pile::Exhausted && combat.program.uses.moments.has(Moment::Exhausted) {
            raise_for_each(combat, Cue::new(Moment::Exhausted, Parties::only(who), cause), &[(card, 1)]);
        }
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
    let held = if pile == Pile::Deck { copies.deck.into() } else { copies.total() };
    if held.saturating_add(count) > MAX_COPIES.into() {
        let (who, card) = (combat.name(delivery.to), combat.program.rules.label(card));
        let message = format!("{who} went past the limit of 10,000 of the card `{card}`");
        return combat.fail_in_step(message, "add one only `when` `cards(…)` is low");
    }
    copies[pile] += count as u16;
    tell(combat, delivery, &[(card, count as u16)], None, pile);
}

/// Moves up to `count` cards. Where it makes a difference, chance or their holder picks them.
pub(super) fn move_cards(combat: &mut Combat<impl Mode>, delivery: &Delivery, route: CardRoute, count: u32) {
    if route.choice.is_some() && ask_holder(combat, delivery, route, count) {
        return;
    }
    let mut moved = Moved::new();
    move_at_random(combat, delivery, route, count, &mut moved);
    follow_up(combat, delivery, route, &moved);
}

/// The entries of a character's abilities that have cards for a route, and how many each has.
fn candidates(
    combat: &Combat<impl Mode>,
    who: CharacterId,
    route: CardRoute,
) -> (SmallVec<[usize; 16]>, SmallVec<[u32; 16]>) {
    let rules = &combat.program.rules;
    let is_meant = |known: &Known| {
        known.cards[route.from] > 0 && route.card.is_none_or(|word| rules.answers_to(known.ability, word))
    };
    let (mut entries, mut copies) = (SmallVec::new(), SmallVec::new());
    for (index, known) in combat.characters.abilities(who).iter().enumerate().filter(|it| is_meant(it.1)) {
        entries.push(index);
        copies.push(known.cards[route.from].into());
    }
    (entries, copies)
}

/// Has the holder pick the next card, while the rest of the move waits under that choice. False if it must take all
/// of the cards, or none.
#[inline(never)]
fn ask_holder(combat: &mut Combat<impl Mode>, delivery: &Delivery, route: CardRoute, count: u32) -> bool {
    let (entries, copies) = candidates(combat, delivery.to, route);
    let Some(choice) = route.choice.filter(|_| count > 0 && count < copies.iter().sum()) else {
        return false;
    };
    let held = combat.characters.abilities(delivery.to);
    let moves = entries.iter().map(|entry| Intent::new(MoveId::Card(held[*entry].ability), None)).collect();
    combat.state.agenda.push(Task::MoveCards { delivery: *delivery, route, count });
    choices::ask(combat, delivery.to, choice, moves);
    true
}

/// Moves the card that its holder has picked for the move on top of the agenda.
pub(super) fn move_picked(combat: &mut Combat<impl Mode>, card: GrantId) {
    let Some(Task::MoveCards { delivery, route, count }) = combat.state.agenda.pop() else {
        unreachable!("a move of cards waits under its choice")
    };
    // A host may have taken the card away since it was offered.
    let is_held = |known: &Known| known.ability == card && known.cards[route.from] > 0;
    let entry = combat.characters.abilities(delivery.to).iter().position(is_held);
    let moved = Moved::from_iter(entry.and_then(|entry| shift(combat, delivery.to, route, entry, 1)));
    if count as usize > moved.len() {
        combat.state.agenda.push(Task::MoveCards { delivery, route, count: count - moved.len() as u32 });
    }
    combat.state.guard.effects += 1;
    tell(combat, &delivery, &moved, Some(route.from), route.into);
    follow_up(combat, &delivery, route, &moved);
}

/// Moves some copies of the card that is one `entry` of a character's abilities.
#[inline(always)]
fn shift(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    route: CardRoute,
    entry: usize,
    copies: u16,
) -> Option<(GrantId, u16)> {
    let known = &mut combat.part_mut::<Abilities>(who)?.entries()[entry];
    known.cards[route.from] -= copies;
    // What leaves the lasting deck is in no pile of the fight.
    if route.from != Pile::Deck {
        known.cards[route.into] = (known.cards[route.into] + copies).min(MAX_COPIES);
    }
    Some((known.ability, copies))
}

fn move_at_random(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    route: CardRoute,
    mut count: u32,
    moved: &mut Moved,
) {
    let (who, first) = (delivery.to, moved.len());
    let (mut entries, mut left) = candidates(combat, who, route);
    let takes_all = count >= left.iter().sum();
    while count > 0 && !entries.is_empty() {
        // Triggers fire once all the cards have moved, so a move that has any cannot be left half done.
        if moved.len() > first && !takes_all && combat.dice.wants_break() && moment(combat, route).is_none() {
            combat.state.agenda.push(Task::MoveCards { delivery: *delivery, route, count });
            break;
        }
        let (pick, copies) = if takes_all { (0, left[0]) } else { (combat.dice.weighted(&left), 1) };
        moved.extend(shift(combat, who, route, entries[pick], copies as u16));
        (count, left[pick]) = (count - copies, left[pick] - copies);
        if left[pick] == 0 {
            entries.remove(pick);
            left.remove(pick);
        }
    }
    combat.state.guard.effects += (moved.len() - first) as u32;
    tell(combat, delivery, &moved[first..], Some(route.from), route.into);
    let has_discards = || combat.characters.abilities(who).iter().any(|known| known.cards[Pile::Discard] > 0);
    if takes_all && count > 0 && route.reshuffles && has_discards() {
        move_at_random(combat, delivery, RESHUFFLE, u32::MAX, &mut Moved::new());
        move_at_random(combat, delivery, CardRoute { reshuffles: false, ..route }, count, moved);
    }
}

/// The moment of each card that takes a route, if any trigger waits for that.
fn moment(combat: &Combat<impl Mode>, route: CardRoute) -> Option<Moment> {
    let moment = match (route.from, route.into) {
        (Pile::Deck, _) => return None,
        (Pile::Draw, Pile::Hand) => Moment::Drawn,
        (_, Pile::Discard) => Moment::Discarded,
        (_, Pile::Exhausted) => Moment::Exhausted,
        _ => return None,
    };
    (combat.program.uses.moments.has(moment) && !route.is_guess).then_some(moment)
}

/// Has the triggers of the cards that have been moved fire.
fn follow_up(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    route: CardRoute,
    moved: &[(GrantId, u16)],
) {
    if let Some(on) = moment(combat, route) {
        raise_for_each(combat, delivery.cue(on, delivery.cause), moved);
    }
}

#[inline(never)]
fn raise_for_each(combat: &mut Combat<impl Mode>, cue: Cue, moved: &[(GrantId, u16)]) {
    let cards = moved.iter().flat_map(|&(card, copies)| repeat_n(card, copies.into()));
    combat.state.guard.effects += cards.clone().count() as u32;
    combat.state.agenda.push_in_order(cards.map(|card| Task::Raise(cue.using(Some(card)))));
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
