//! What the answer to a choice does.

use skirmish_rules::program::{CharacterId, ChoiceId, ChoiceKind, Op};

use super::{card_loops, cards, choices, forks, triggers};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::state::{Intent, MoveId};

/// Whether a choice still has to be made: it has a move, and the list that asks has not been cancelled.
pub(super) fn is_due(combat: &Combat<impl Mode>, choice: ChoiceId) -> bool {
    let is_cancelled =
        combat.program.choices[choice].kind.is_in_list() && combat.state.agenda.asking_list().0.finished;
    !is_cancelled && !choices::legal(combat).is_empty()
}

/// Acts on the answer to the choice that has just been popped.
#[inline(never)]
pub(super) fn answer(combat: &mut Combat<impl Mode>, who: CharacterId, choice: ChoiceId, intent: Intent) {
    let (rules, mut offer) = (&combat.program.choices[choice], combat.state.agenda.take_offer());
    narrate::answer(combat, who, rules, &offer.moves, intent);
    choices::note_offers(combat, combat.state.roster[who].team, rules, &offer.moves, intent);
    match (rules.kind, intent.action, intent.target) {
        (ChoiceKind::Effects, MoveId::Choose(index), _) => {
            combat.state.agenda.top().0.address = rules.options[index as usize].start
        }
        (ChoiceKind::Character, _, Some(picked)) => {
            combat.state.agenda.extend_loop(&combat.state.roster, picked);
            offer.moves.retain(|other| *other != intent);
            match offer.more.checked_sub(1) {
                Some(more) => combat.state.agenda.ask(who, choice, offer.moves, more),
                None => combat.state.agenda.top().0.address += 1,
            }
        }
        (ChoiceKind::Trigger, MoveId::Accept, _) => triggers::accept(combat),
        (ChoiceKind::CardLoop, MoveId::Card(card), _) => {
            card_loops::add_picked(combat, who, card, offer.more)
        }
        (ChoiceKind::Card, MoveId::Card(card), _) => cards::move_picked(combat, card),
        (ChoiceKind::Actions, MoveId::Choose(index), _) => {
            combat.state.flow.jump(rules.options[index as usize].start)
        }
        (ChoiceKind::Reward, MoveId::Choose(index), _) => {
            if let Some(prize) = rules.options[index as usize].grant {
                forks::award(combat, who, prize);
            }
        }
        _ => go_on_without(combat, choice),
    }
}

/// Goes on from a choice that has just been popped, and has no answer.
#[inline(never)]
pub(super) fn drop_unanswered(combat: &mut Combat<impl Mode>, choice: ChoiceId) {
    combat.state.agenda.take_offer();
    go_on_without(combat, choice);
}

fn go_on_without(combat: &mut Combat<impl Mode>, choice: ChoiceId) {
    match combat.program.choices[choice].kind {
        ChoiceKind::Trigger => triggers::drop_pending(combat),
        ChoiceKind::Actions => forks::pass_over(combat),
        ChoiceKind::Card => _ = combat.state.agenda.pop(),
        ChoiceKind::CardLoop | ChoiceKind::Reward | ChoiceKind::Chance => {}
        ChoiceKind::Effects | ChoiceKind::Character => {
            let (frame, _) = combat.state.agenda.top();
            frame.address = match combat.program.code[frame.address as usize] {
                Op::Choose { exit, .. } => exit,
                _ => frame.address + 1,
            };
        }
    }
}
