//! `ForCards` runs effects for each of some cards, and those effects can move, copy, upgrade or play the card.
//!
//! All the cards are picked before the first effect runs. A picked card stays in its pile until an effect moves it,
//! so one that has gone meanwhile is passed over by the effects that would take it.

use skirmish_rules::program::{CardEffect, CardLoop, CharacterId, GrantId, Op, Pile};

use super::cards::{self, Candidates};
use crate::character::Abilities;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::state::{Delivery, Task};

/// Picks the cards of a loop of the list on top, or has its owner pick the first.
#[inline(never)]
pub(super) fn begin(combat: &mut Combat<impl Mode>, rules: &CardLoop) {
    let count = rules.count.as_ref().map_or(u32::MAX, |count| combat.eval_in_list().count(count));
    let frame = *combat.state.agenda.top().0;
    let owner = frame.parties.owner;
    if rules.route.reshuffles && count > 0 && unpicked(combat, owner, rules, []).total() == 0 {
        cards::reshuffle(combat, &Delivery::by_rule(owner, owner, false, frame.cause));
    }
    combat.state.agenda.begin_loop(&combat.state.roster, &[]);
    pick(combat, owner, rules, count);
}

/// Adds the card that its owner has picked to the loop that has just begun, and goes on to so many `more`.
pub(super) fn add_picked(combat: &mut Combat<impl Mode>, owner: CharacterId, card: GrantId, more: u32) {
    let address = combat.state.agenda.top().0.address as usize;
    let Op::SelectCards(rules) = &combat.program.code[address - 1] else { unreachable!("a loop has asked") };
    combat.state.agenda.extend_card_loop([card], rules.route.from);
    pick(combat, owner, rules, more);
}

fn pick(combat: &mut Combat<impl Mode>, owner: CharacterId, rules: &CardLoop, count: u32) {
    let mut candidates = unpicked(combat, owner, rules, combat.state.agenda.cards_of_loop());
    let total = candidates.total();
    if let Some(choice) = rules.route.choice.filter(|_| count > 0 && count < total) {
        return combat.state.agenda.ask(owner, choice, candidates.moves(), count - 1);
    }
    let picked =
        Vec::from_iter((0..count.min(total)).map(|_| candidates.take(combat.dice, count >= total).card));
    combat.state.guard.effects += 1 + picked.len() as u32;
    combat.state.agenda.extend_card_loop(picked, rules.route.from);
}

fn unpicked(
    combat: &Combat<impl Mode>,
    owner: CharacterId,
    rules: &CardLoop,
    picked: impl IntoIterator<Item = GrantId>,
) -> Candidates {
    let mut candidates = Candidates::of(combat, owner, rules.route);
    picked.into_iter().for_each(|card| candidates.set_aside(card));
    candidates.retain(|card| !rules.upgrades || combat.program.rules.feature(card).upgrade.is_some());
    candidates
}

/// Does something to the card that the list on top is about. Returns it if it has been taken to be played.
#[inline(never)]
pub(super) fn apply(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    effect: CardEffect,
) -> Option<GrantId> {
    let frame = *combat.state.agenda.top().0;
    if let CardEffect::SetOwnParam(change) = effect {
        change_played_card(combat, delivery, change);
        return None;
    }
    let (card, holder) = (frame.occasion.using?, delivery.to);
    let pile = frame.occasion.pile.filter(|pile| cards::is_in_pile(combat, holder, card, *pile));
    let is_up = combat.is_up(holder);
    let occasion = &mut combat.state.agenda.top().0.occasion;
    match (effect, pile) {
        (CardEffect::Copy(into), _) => cards::add(combat, delivery, card, into, 1),
        (CardEffect::Move(into), Some(from)) if from != into => {
            occasion.pile = (from != Pile::Deck).then_some(into);
            cards::move_one(combat, delivery, card, from, into);
        }
        (CardEffect::Upgrade, Some(pile))
            if let Some(better) = combat.program.rules.feature(card).upgrade =>
        {
            replace(combat, holder, pile, [card, better]);
            narrate::upgrade(combat, delivery, [card, better], pile);
        }
        (CardEffect::SetParam(change), Some(pile)) if pile != Pile::Deck => {
            if let Some(new) = changed(combat, card, change).filter(|new| *new != card) {
                replace(combat, holder, pile, [card, new]);
            }
        }
        (CardEffect::Play, Some(pile)) if pile != Pile::Deck && is_up => {
            occasion.pile = None;
            if let Some(it) = combat.part_mut::<Abilities>(holder) {
                it.take_cards(pile, card, 1);
            }
            cards::count_drawn(combat, holder, card, (pile != Pile::Hand).into());
            return Some(card);
        }
        _ => {}
    }
    None
}

/// Makes the card that the list on top is about another one.
fn replace(combat: &mut Combat<impl Mode>, holder: CharacterId, pile: Pile, [old, new]: [GrantId; 2]) {
    combat.state.agenda.top().0.occasion.using = Some(new);
    if let Some(it) = combat.part_mut::<Abilities>(holder) {
        it.replace_card(pile, old, new);
    }
    cards::count_drawn(combat, holder, new, (pile == Pile::Hand).into());
}

/// What a `SetParam` makes of a card, if that has the param.
fn changed(combat: &mut Combat<impl Mode>, card: GrantId, change: u32) -> Option<GrantId> {
    let (rules, change) = (&combat.program.rules, &combat.program.rules.param_changes[change as usize]);
    let result = *change.results.get(&card)?;
    if result.is_none() {
        let message = format!("`{}` has gone past the limit on the changes to one card", rules.label(card));
        combat.fail(change.span, message, "bound the value, as with `min(power + 1, 99)`");
    }
    result
}

/// Changes the card whose effects are running, unless the ability has been cast or performed without a card.
fn change_played_card(combat: &mut Combat<impl Mode>, delivery: &Delivery, change: u32) {
    let (grants, tasks) = (&combat.program.rules.grants, combat.state.agenda.tasks());
    // The card waits under its list, and under that list's `AfterCast`.
    let below = tasks.iter().enumerate().rev().skip(1).find(|(_, task)| !matches!(task, Task::Raise(_)));
    if let Some((place, &Task::PutAway { who, card, cause })) = below
        && delivery.origin.grant().is_some_and(|own| grants[own].feature == grants[card].feature)
        && let Some(card) = changed(combat, card, change)
    {
        combat.state.agenda.waiting()[place] = Task::PutAway { who, card, cause };
    }
}
