//! Cards are drawn, played, discarded and added.
//!
//! Chance falls at each draw, not at a shuffle. So there is no hidden order to keep, or for a search to peek at. Only
//! the cards that an effect has put on top of the draw pile have an order.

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
use crate::state::{Cue, Delivery, EventId, Intent, MoveId, Occasion, Origin, Task};

const RESHUFFLE: CardRoute = CardRoute::new(Pile::Discard, Pile::Draw);

/// Cards in the order in which they were moved, each with its number of copies.
type Moved = SmallVec<[(GrantId, u16); 8]>;

/// Gives everybody its deck back, for a new fight.
pub(super) fn gather(combat: &mut Combat<impl Mode>) {
    for who in combat.state.roster.ids().take_while(|_| combat.program.uses.cards) {
        if let Some(abilities) = combat.part_mut::<Abilities>(who) {
            abilities.gather_cards();
        }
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
        let (delivery, played) = (Delivery::by_rule(who, who, pile == Pile::Discard, cause), [(card, 1)]);
        tell(combat, &delivery, &played, None, pile);
        // Playing a card is not discarding it.
        if pile == Pile::Exhausted {
            follow_up(combat, &delivery, CardRoute::new(Pile::Hand, pile), &played);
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
    abilities.put_cards(pile, card, count as u16);
    tell(combat, delivery, &[(card, count as u16)], None, pile);
}

/// Moves up to `count` cards. Where it makes a difference, chance or their holder picks them.
pub(super) fn move_cards(combat: &mut Combat<impl Mode>, delivery: &Delivery, route: CardRoute, count: u32) {
    if let Some(choice) = route.choice
        && let candidates = Candidates::of(combat, delivery.to, route)
        && (1..candidates.total()).contains(&count)
    {
        combat.state.agenda.push(Task::MoveCards { delivery: *delivery, route, count });
        return choices::ask(combat, delivery.to, choice, candidates.moves());
    }
    let mut moved = Moved::new();
    move_at_random(combat, delivery, route, count, &mut moved);
    follow_up(combat, delivery, route, &moved);
}

/// Moves the card that its holder has picked, for the move that has waited under that choice.
pub(super) fn move_picked(combat: &mut Combat<impl Mode>, card: GrantId) {
    let Some(Task::MoveCards { delivery, route, count }) = combat.state.agenda.pop() else {
        unreachable!("a move of cards waits under its choice")
    };
    // A host may have taken the card away since it was offered.
    let is_held = is_in_pile(combat, delivery.to, card, route.from);
    if count > is_held.into() {
        combat.state.agenda.push(Task::MoveCards { delivery, route, count: count - u32::from(is_held) });
    }
    if is_held {
        move_one(combat, &delivery, card, route.from, route.into);
    }
}

pub(super) fn is_in_pile(combat: &Combat<impl Mode>, who: CharacterId, card: GrantId, pile: Pile) -> bool {
    combat.characters.abilities(who).iter().any(|known| known.ability == card && known.cards[pile] > 0)
}

/// Moves a card that is in the pile `from`.
pub(super) fn move_one(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    card: GrantId,
    from: Pile,
    into: Pile,
) {
    let (route, moved) = (CardRoute::new(from, into), [(card, 1)]);
    shift(combat, delivery.to, route, card, 1);
    combat.state.guard.effects += 1;
    tell(combat, delivery, &moved, Some(from), into);
    follow_up(combat, delivery, route, &moved);
}

#[inline(never)]
fn shift(combat: &mut Combat<impl Mode>, who: CharacterId, route: CardRoute, card: GrantId, copies: u16) {
    let Some(abilities) = combat.part_mut::<Abilities>(who) else { return };
    abilities.take_cards(route.from, card, copies);
    // What leaves the lasting deck is in no pile of the fight.
    if route.from != Pile::Deck {
        abilities.put_cards(route.into, card, copies);
    }
}

/// One ability's cards that a route can take.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) card: GrantId,
    /// The card's place among its holder's abilities.
    entry: u32,
    /// As in [`Copies`](crate::character::Copies).
    on_top: u16,
}

/// The cards that a route can take, and how many copies of each.
pub(super) struct Candidates {
    cards: SmallVec<[Candidate; 16]>,
    copies: SmallVec<[u32; 16]>,
    has_order: bool,
}

impl Candidates {
    #[inline(always)]
    pub(super) fn of(combat: &Combat<impl Mode>, who: CharacterId, route: CardRoute) -> Self {
        let (rules, mut all) = (
            &combat.program.rules,
            Self { cards: SmallVec::new(), copies: SmallVec::new(), has_order: false },
        );
        for (Known { ability: card, cards, .. }, entry) in combat.characters.abilities(who).iter().zip(0..) {
            let (mut copies, mut on_top) = (u32::from(cards[route.from]), 0);
            if copies == 0 {
                continue;
            } else if cards.on_top != 0 && route.from == Pile::Draw {
                // A guess at a hand leaves the top of the pile as it is.
                if route.is_guess { copies -= cards.on_top.count_ones() } else { on_top = cards.on_top }
            }
            if copies > 0 && route.card.is_none_or(|word| rules.answers_to(*card, word)) {
                all.cards.push(Candidate { card: *card, entry, on_top });
                all.copies.push(copies);
                all.has_order |= on_top != 0;
            }
        }
        all
    }

    pub(super) fn total(&self) -> u32 {
        self.copies.iter().sum()
    }

    pub(super) fn moves(&self) -> Vec<Intent> {
        self.cards.iter().map(|it| Intent::new(MoveId::Card(it.card), None)).collect()
    }

    pub(super) fn retain(&mut self, is_wanted: impl Fn(GrantId) -> bool) {
        for place in (0..self.cards.len()).rev() {
            if !is_wanted(self.cards[place].card) {
                self.remove(place, self.copies[place]);
            }
        }
    }

    /// Leaves out one copy of a card.
    pub(super) fn set_aside(&mut self, card: GrantId) {
        if let Some(place) = self.cards.iter().position(|it| it.card == card) {
            self.remove(place, 1);
        }
    }

    /// Takes the topmost card if any are on top, and otherwise one at random, or `in_order` the first.
    #[inline(always)]
    pub(super) fn take(&mut self, dice: &mut impl Chance, in_order: bool) -> Candidate {
        let on_top = (0..self.cards.len()).filter(|place| self.cards[*place].on_top != 0);
        let topmost = self.has_order.then(|| on_top.min_by_key(|it| self.cards[*it].on_top.trailing_zeros()));
        let place =
            topmost.flatten().unwrap_or_else(|| if in_order { 0 } else { dice.weighted(&self.copies) });
        self.remove(place, 1)
    }

    #[inline(always)]
    fn remove(&mut self, place: usize, copies: u32) -> Candidate {
        let taken = self.cards[place];
        self.cards[place].on_top &= taken.on_top.wrapping_sub(1);
        self.copies[place] -= copies;
        if self.copies[place] == 0 {
            self.cards.remove(place);
            self.copies.remove(place);
        }
        taken
    }
}

fn move_at_random(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    route: CardRoute,
    mut count: u32,
    moved: &mut Moved,
) {
    let (who, first) = (delivery.to, moved.len());
    let mut candidates = Candidates::of(combat, who, route);
    let takes_all = count >= candidates.total();
    let only_counts = route.from != Pile::Deck && !matches!(route.into, Pile::Top | Pile::Deck);
    while count > 0 && !candidates.cards.is_empty() {
        // Triggers fire once all the cards have moved, so a move that has any cannot be left half done.
        if moved.len() > first && !takes_all && combat.dice.wants_break() && moment(combat, route).is_none() {
            combat.state.agenda.push(Task::MoveCards { delivery: *delivery, route, count });
            break;
        }
        let copies = if takes_all { candidates.copies[0] } else { 1 };
        let taken =
            if takes_all { candidates.remove(0, copies) } else { candidates.take(combat.dice, false) };
        if !only_counts || taken.on_top != 0 {
            shift(combat, who, route, taken.card, copies as u16);
        } else if let Some(abilities) = combat.part_mut::<Abilities>(who) {
            let cards = &mut abilities.entries()[taken.entry as usize].cards;
            cards[route.from] -= copies as u16;
            cards[route.into] += copies as u16;
        }
        moved.push((taken.card, copies as u16));
        count -= copies;
    }
    combat.state.guard.effects += (moved.len() - first) as u32;
    tell(combat, delivery, &moved[first..], Some(route.from), route.into);
    if takes_all && count > 0 && route.reshuffles && reshuffle(combat, delivery) {
        move_at_random(combat, delivery, CardRoute { reshuffles: false, ..route }, count, moved);
    }
}

/// Puts the discard pile into the draw pile, and says whether it had any cards.
pub(super) fn reshuffle(combat: &mut Combat<impl Mode>, delivery: &Delivery) -> bool {
    let mut moved = Moved::new();
    move_at_random(combat, delivery, RESHUFFLE, u32::MAX, &mut moved);
    !moved.is_empty()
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
    (combat.state.moments.has(moment) && !route.is_guess).then_some(moment)
}

/// Has the triggers of the cards that have been moved fire.
fn follow_up(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    route: CardRoute,
    moved: &[(GrantId, u16)],
) {
    if let Some(on) = moment(combat, route) {
        raise_for_each(combat, delivery.cue(on, delivery.cause), moved, route.into);
    }
}

#[inline(never)]
fn raise_for_each(combat: &mut Combat<impl Mode>, cue: Cue, moved: &[(GrantId, u16)], into: Pile) {
    let cards = moved.iter().flat_map(|&(card, copies)| repeat_n(card, copies.into()));
    combat.state.guard.effects += cards.clone().count() as u32;
    let about = |card| Occasion { using: Some(card), pile: Some(into), ..Occasion::default() };
    combat.state.agenda.push_in_order(cards.map(|card| Task::Raise(Cue { occasion: about(card), ..cue })));
}

fn tell(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    moved: &[(GrantId, u16)],
    from: Option<Pile>,
    into: Pile,
) {
    for &(card, count) in moved.iter().filter(|_| into == Pile::Hand) {
        count_drawn(combat, delivery.to, card, count);
    }
    narrate::cards(combat, delivery, moved, from, into);
}

/// Counts cards that could be played: they have come into the hand, or are played from another pile.
#[inline(always)]
pub(super) fn count_drawn(combat: &mut Combat<impl Mode>, who: CharacterId, card: GrantId, count: u16) {
    let holder = &combat.state.roster[who];
    combat.observer.count(|tally| tally.origin(holder, Origin::Feature(card)).drawn += u64::from(count));
}
