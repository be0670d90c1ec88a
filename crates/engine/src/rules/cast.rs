//! An action is first checked, which changes nothing, and then paid for and begun, which cannot fail.

use skirmish_rules::program::{CharacterId, FeatureKind, GrantId, Turn, TurnOrder, Word};

use super::{belongings, cards, costs, effects, reach, walk};
use crate::character::{Abilities, Known, Read};
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;
use crate::observe::Observer;
use crate::state::{About, Approach, Intent, MoveId, Next, Obstacle, Parties, Refusal, Task};

const MAX_ACTIONS_A_TURN: u32 = 10_000;

/// Pays for the chosen action, and puts its effects on the agenda.
#[inline(always)]
pub(crate) fn cast(combat: &mut Combat<impl Mode>) -> Next {
    let chosen = combat.state.flow.take_chosen().filter(|(who, _)| combat.is_up(*who));
    let Some((who, intent @ Intent { action, target, .. })) = chosen else { return combat.state.next() };
    if let Some(square) = intent.square() {
        combat.state.flow.choose_again((!intent.is_walk()).then_some(intent.after_walk(None)));
        count_action(combat, who);
        walk::set_out(combat, who, square);
        return combat.state.next();
    } else if action == MoveId::Pass {
        return pass(combat, who);
    }
    if combat.program.uses.many_actions {
        keep_turn(combat, who);
    }
    let (mut own_locals, has_price) = (None, action != MoveId::Attack || combat.program.uses.dead_ends);
    let is_card = has_price && pay(combat, who, action, &mut own_locals);
    let locals = own_locals.as_deref().unwrap_or(action.locals(&combat.program.rules));
    let turn = combat.observer.event(|log| log.turn);
    let cause = effects::announce(combat, who, intent, locals, false, turn);
    if let Some(card) = action.grant().filter(|_| is_card) {
        combat.state.agenda.push(Task::PutAway { who, card, cause });
    }
    let Some(target) = target else { return combat.state.next() };
    effects::start_chosen(combat, Parties::acting(who, target), intent, locals, cause);
    combat.state.on_to(Next::Resolve)
}

/// Only a turn in which nothing else was done has a line for it.
#[inline(never)]
fn pass(combat: &mut Combat<impl Mode>, who: CharacterId) -> Next {
    let so_far = combat.state.flow.turn;
    let is_all = so_far.opening == Some(MoveId::Pass) && so_far.walked == 0 && !so_far.is_halted;
    let turn = combat.observer.event(|log| log.turn);
    combat.observer.count(|tally| tally.row(&combat.state.roster[who]).passes += u64::from(is_all));
    narrate::action(combat, who, Intent::PASS, &[], !is_all, turn);
    combat.state.next()
}

/// Has a character with `ManyActions` choose again, once this action is over.
#[inline(never)]
fn keep_turn(combat: &mut Combat<impl Mode>, who: CharacterId) {
    if combat.class(who).turn == Turn::OneAction || combat.state.flow.fight.is_none() {
        return;
    }
    combat.state.flow.choose_again(None);
    // Only a timeline asks which action came first.
    if !matches!(combat.program.rules.turn_order, TurnOrder::Timeline(_)) {
        combat.state.flow.forget_opening();
    }
    count_action(combat, who);
}

fn count_action(combat: &mut Combat<impl Mode>, who: CharacterId) {
    combat.state.guard.actions_this_turn += 1;
    if combat.state.guard.actions_this_turn > MAX_ACTIONS_A_TURN {
        let message = format!("{} went past the limit of 10,000 actions in one turn", combat.name(who));
        let help =
            "give each of its actions, the basic attack included, a `cost` that runs out or an `EndTurn()`";
        combat.fail_in_step(message, help);
    }
}

/// Takes all that an action costs, and says whether that includes a card from the hand. If the action's effects
/// start with other locals than its ability or item has, those go into `own_locals`.
#[inline(never)]
fn pay(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    action: MoveId,
    own_locals: &mut Option<Vec<f64>>,
) -> bool {
    let (rules, locals) = (&combat.program.rules, action.locals(&combat.program.rules));
    let cooldown = action.grant().and_then(|grant| rules.feature(grant).cooldown.as_ref());
    let cooldown = cooldown.map_or(0, |turns| {
        turns.known_count().unwrap_or_else(|| combat.eval(Parties::only(who), locals).count(turns))
    });
    let cost = &combat.terms(who, action).cost;
    let prices = costs::charge(combat, who, cost, |combat, price| {
        combat.eval(Parties::only(who), locals).fixed(price)
    });
    if action.grant().is_some_and(|grant| rules.feature(grant).reads_paid) {
        *own_locals = Some(locals.iter().copied().chain(prices.iter().map(|price| price.get())).collect());
    }
    match action {
        MoveId::Use(item) if rules.feature(item).consumed => belongings::use_up(combat, who, item),
        MoveId::Cast(ability) => {
            wear(combat, who, ability, cooldown);
            return combat.program.uses.cards && cards::take_from_hand(combat, who, ability);
        }
        _ => {}
    }
    false
}

/// Starts an ability's cooldown, and counts one of its uses.
fn wear(combat: &mut Combat<impl Mode>, who: CharacterId, ability: GrantId, cooldown: u32) {
    let is_limited = combat.program.rules.feature(ability).uses.is_some();
    let Some(abilities) = (cooldown > 0 || is_limited).then(|| combat.part_mut::<Abilities>(who)).flatten()
    else {
        return;
    };
    for known in abilities.entries().iter_mut().filter(|known| known.ability == ability) {
        // The end of this very turn counts one off.
        known.ready_in = if cooldown > 0 { cooldown + 1 } else { 0 };
        known.used += u32::from(is_limited);
    }
}

/// The use of the ability or item with this name, if it is possible.
#[inline(always)]
pub(super) fn check_named(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    kind: FeatureKind,
    name: Word,
) -> Result<MoveId, Obstacle> {
    if kind == FeatureKind::Ability {
        let known = belongings::find_ability(combat, who, name)?;
        return check_ability(combat, who, known);
    }
    let item = belongings::find_item(combat, who, name)?;
    check_terms(combat, who, MoveId::Use(item)).map(|()| MoveId::Use(item))
}

/// The casting of an ability, if it is ready and can be paid for.
#[inline(always)]
pub(super) fn check_ability(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    known: Known,
) -> Result<MoveId, Obstacle> {
    let refusal = match known {
        _ if !known.is_at_hand() => Refusal::NotInHand,
        Known { ready_in: 1.., .. } => Refusal::OnCooldown,
        _ if combat.eval_for(who).uses_left(who, &known) == Some(0) => Refusal::NoUses,
        Known { ability, .. } => {
            return check_terms(combat, who, MoveId::Cast(ability)).map(|()| MoveId::Cast(ability));
        }
    };
    Err(Obstacle(refusal, About::Grant(known.ability)))
}

/// Whether a move is possible now.
pub(super) fn check(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
) -> Result<(), Obstacle> {
    match action {
        MoveId::Attack => check_terms(combat, who, action),
        MoveId::Cast(ability) => {
            let known = combat.characters.abilities(who).iter().find(|known| known.ability == ability);
            let known = *known.ok_or(Obstacle(Refusal::NoAbility, About::Grant(ability)))?;
            check_ability(combat, who, known).map(drop)
        }
        MoveId::Use(item) if combat.characters.items(who).iter().any(|carried| carried.item == item) => {
            check_terms(combat, who, action)
        }
        MoveId::Use(item) => Err(Obstacle(Refusal::NoItem, About::Grant(item))),
        _ => Ok(()),
    }
}

/// Whether what an action requires holds, and its cost can be paid.
#[inline(always)]
pub(super) fn check_terms(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
) -> Result<(), Obstacle> {
    belongings::check_requirement(combat, who, action)?;
    let cost = &combat.terms(who, action).cost;
    let lacking =
        costs::lacking(combat, who, cost, |combat, it| combat.eval_for_action(who, action).fixed(it));
    lacking.map_or(Ok(()), |pool| Err(Obstacle(Refusal::CannotPay, About::Cost(action, pool))))
}

/// A move, aimed by its own `targets`.
#[inline(always)]
pub(super) fn aim(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    action: MoveId,
    approach: Approach,
) -> Result<Intent, Obstacle> {
    let aimed = reach::aim(combat, Parties::only(who), action, &combat.terms(who, action).targets, approach);
    aimed.map_err(|refusal| Obstacle(refusal, action.grant().map_or(About::Nothing, About::Grant)))
}
