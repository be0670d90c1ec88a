//! The actions of the queue that have options: chance picks in a `OneOf`, and a character in a `Choose` or a `Reward`.

use skirmish_rules::program::{CharacterId, ChoiceId, FeatureKind, GrantId, Pile, Step};

use super::{belongings, cards, choices};
use crate::chance::Chance;
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;
use crate::state::{Delivery, Intent, MoveId, Origin};

/// Goes on with one of the options of a `OneOf`, or at `end` if none is possible. With a `memory`, an option comes up
/// again only when no other is left.
#[inline(never)]
pub(super) fn one_of(combat: &mut Combat<impl Mode>, choice: ChoiceId, memory: Option<u32>, end: u32) {
    let (rules, anyone) = (&combat.program.choices[choice], CharacterId::default());
    let word = |index: u32| rules.options[index as usize].word;
    let mut open = choices::open_options(combat, anyone, rules);
    if let Some(memory) = memory.filter(|_| !open.is_empty()) {
        let used = &mut combat.state.flow.run_mut().used_options;
        let is_fresh = |(index, _): &(u32, u64)| used.binary_search(&(memory, word(*index))).is_err();
        if open.iter().any(is_fresh) {
            open.retain(is_fresh);
        } else {
            used.retain(|(own, option)| *own != memory || open.iter().all(|it| word(it.0) != *option));
        }
    }
    let answer = |(index, _): &(u32, u64)| Intent::new(MoveId::Choose(*index), None);
    let offered = Vec::from_iter(open.iter().map(answer));
    let allowed = choices::by_habit(combat.program, rules, offered.clone());
    open.retain(|option| allowed.contains(&answer(option)));
    if open.is_empty() {
        return combat.state.flow.jump(end);
    }
    let picked = open[combat.dice.weighted(&Vec::from_iter(open.iter().map(|(_, weight)| *weight)))];
    if let Some(memory) = memory {
        let used = &mut combat.state.flow.run_mut().used_options;
        used.push((memory, word(picked.0)));
        used.sort_unstable();
    }
    let team = combat.program.script.runner.unwrap_or_default();
    choices::note_offers(combat, team, rules, &offered, answer(&picked));
    combat.state.flow.jump(rules.options[picked.0 as usize].start);
}

/// Puts the options of a `Choose` or a `Reward` to a character.
#[inline(never)]
pub(super) fn offer(combat: &mut Combat<impl Mode>, who: CharacterId, choice: ChoiceId) {
    let mut moves = choices::draw_options(combat, who, choice);
    if combat.program.choices[choice].skip.is_some() && !moves.is_empty() {
        moves.push(Intent::new(MoveId::Decline, None));
    }
    choices::ask(combat, who, choice, moves);
}

/// Goes past all the options of the queue's current action, if it is a `Choose`.
pub(super) fn pass_over(combat: &mut Combat<impl Mode>) {
    let current = combat.program.script.steps.get((combat.state.flow.step as usize).wrapping_sub(1));
    if let Some((Step::Choose { end, .. }, _)) = current {
        combat.state.flow.jump(*end);
    }
}

/// Gives a character what it has picked of a reward.
pub(super) fn award(combat: &mut Combat<impl Mode>, who: CharacterId, prize: GrantId) {
    let (feature, cause) = (combat.program.rules.feature(prize), combat.observer.event(|log| log.last));
    let delivery = Delivery { origin: Origin::Script, ..Delivery::by_rule(who, who, true, cause) };
    if feature.kind == FeatureKind::Item {
        belongings::give(combat, &delivery, prize, 1);
        if feature.slot.is_some() {
            // An item that the character may not wear is only carried.
            _ = belongings::equip(combat, who, feature.name);
        }
    } else if has_deck(combat, who) {
        cards::add(combat, &delivery, prize, Pile::Deck, 1);
    } else {
        belongings::teach(combat, who, prize);
    }
}

fn has_deck(combat: &Combat<impl Mode>, who: CharacterId) -> bool {
    !combat.program.script.profiles[combat.state.roster[who].profile].deck.is_empty()
        || combat.characters.abilities(who).iter().any(|known| known.cards.deck > 0)
}
