//! Starts lists of effects, and hands each effect to the rule that it is about.

use skirmish_formula::Fixed;
use skirmish_rules::program::*;
use smallvec::SmallVec;

use super::{
    belongings, card_loops, cards, hit, intercept, placements, pools, reach, reserves, statuses, summons,
    triggers, walk,
};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{
    Approach, Cue, Delivery, EventId, Frame, Intent, MoveId, Next, Occasion, Origin, Parties, PendingHit,
    Switch, Task,
};

/// The frame of a list that starts now.
pub(super) fn frame_for(
    combat: &Combat<impl Mode>,
    parties: Parties,
    origin: Origin,
    cause: EventId,
) -> Frame {
    let (owner_was_down, target_was_down) = (!combat.stands(parties.owner), !combat.stands(parties.target));
    Frame { parties, origin, owner_was_down, target_was_down, cause, ..Frame::default() }
}

/// Counts and logs an action whose params are as in `locals`.
#[inline(always)]
pub(super) fn announce(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    intent: Intent,
    locals: &[f64],
    quiet: bool,
    cause: EventId,
) -> EventId {
    let origin = intent.action.grant().map_or(Origin::Attack, Origin::Feature);
    if let Some(tally) = combat.observer.tally() {
        tally.origin(&combat.state.roster[who], origin).uses += 1;
    }
    narrate::action(combat, who, intent, locals, quiet, cause)
}

/// How an action has come about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Begun {
    /// With `has_sequel`, its `AfterAttack` or `AfterCast` is on top of the agenda.
    Chosen {
        has_sequel: bool,
    },
    Performed,
}

/// Starts an action that has been chosen or played, with its `AfterAttack` or `AfterCast` to follow.
#[inline(always)]
pub(super) fn start_chosen(
    combat: &mut Combat<impl Mode>,
    mut parties: Parties,
    intent: Intent,
    locals: &[f64],
    cause: EventId,
) {
    if let Some(aim) = intent.aim {
        parties.target = placements::nominal_target(combat, parties.owner, intent.action, aim);
    }
    let after = |on| Cue::new(on, parties, cause).using(intent.action.grant());
    let has_sequel = match intent.action {
        MoveId::Attack => triggers::raise_later(combat, after(Moment::AfterAttack)),
        MoveId::Cast(_) => triggers::raise_later(combat, after(Moment::AfterCast)),
        _ => false,
    };
    start_action(combat, parties, intent, locals, Begun::Chosen { has_sequel }, cause);
}

/// Puts an action's effects on the agenda, under the triggers that can stop it.
#[inline(always)]
fn start_action(
    combat: &mut Combat<impl Mode>,
    parties: Parties,
    Intent { action, aim, .. }: Intent,
    locals: &[f64],
    begun: Begun,
    cause: EventId,
) {
    let (body, origin) = match action.grant() {
        None => (combat.class(parties.owner).attack, Origin::Attack),
        Some(grant) => (combat.program.rules.feature(grant).body, Origin::Feature(grant)),
    };
    let intercepts = Some(combat.state.agenda.tasks().len() as u32);
    let aiming = Parties::aiming(parties.owner, parties.target);
    let has_sequel = begun == Begun::Chosen { has_sequel: true };
    let occasion = Occasion { square: aim, ..Occasion::default() };
    let frame = Frame { has_sequel, occasion, ..frame_for(combat, aiming, origin, cause) };
    combat.state.agenda.push_list(body, frame, locals)[PERFORMED] = (begun == Begun::Performed).into();
    if combat.observer.log().is_some()
        && let Some(reach) = &combat.terms(parties.owner, action).reach
    {
        narrate::reach(combat, parties, aim, reach, locals, cause);
    }
    let cue = Cue::new(Moment::Acting, parties, cause).using(action.grant());
    triggers::raise(combat, Cue { intercepts, ..cue });
}

/// Fires the triggers of the one whom the action on top has come to.
#[inline(never)]
pub(super) fn aim(combat: &mut Combat<impl Mode>) {
    let intercepts = Some(combat.state.agenda.tasks().len() as u32 - 1);
    let Frame { parties: Parties { owner, target, .. }, origin, cause, .. } = *combat.state.agenda.top().0;
    let cue = Cue::new(Moment::Targeted, Parties::answering(target, owner), cause).using(origin.grant());
    triggers::raise(combat, Cue { intercepts, ..cue });
}

/// The hit of a `Damage` whose amount has been calculated.
pub(super) fn as_hit(effect: &Effect, delivery: Delivery, amount: Fixed) -> PendingHit {
    let Effect::Damage { kind, mitigated, one_of_several, .. } = *effect else {
        unreachable!("only a `Damage` hits")
    };
    let amount = amount.max(Fixed::ZERO);
    PendingHit { delivery, amount, kind, mitigated, one_of_several, is_rerouted: false, dealt: None }
}

/// Does the effect that a program's own system has queued, as a list that has nothing else in it.
pub(super) fn apply_queued(
    combat: &mut Combat<impl Mode>,
    parties: Parties,
    revives: bool,
    intercepts: Option<(Moment, u32)>,
    cause: EventId,
) -> Option<Next> {
    let effect = combat.state.agenda.take_queued()?;
    let frame = Frame { parties, origin: Origin::Code, cause, ..Frame::default() };
    let (moment, intercepts) = intercepts.unzip();
    let frame = Frame { finished: true, target_was_down: revives, moment, intercepts, ..frame };
    // The one local past the usual is for a signal's amount.
    combat.state.agenda.push_list(Body { start: 0, locals: PARAMS as u32 + 1 }, frame, &[]);
    let to = if let Effect::Walk { .. } = effect { Party::Owner } else { Party::Target };
    let delivery = Delivery::of(combat.state.agenda.top().0, to, false);
    apply(combat, &effect, &delivery)
}

/// Does an effect of the list on top. Returns the phase that must take over, if any.
pub(super) fn apply(combat: &mut Combat<impl Mode>, effect: &Effect, delivery: &Delivery) -> Option<Next> {
    let Delivery { to: who, quiet, cause, .. } = *delivery;
    let rules = &combat.program.rules;
    match effect {
        // Its victim does not stand, or it would have been calculated as a hit.
        Effect::Damage { amount, .. } if hit::reaches(combat, delivery) => {
            let amount = combat.eval_in_list().fixed(amount);
            return hit::strike(combat, as_hit(effect, *delivery, amount));
        }
        Effect::Damage { one_of_several, .. } => hit::credit(combat, delivery, *one_of_several, Fixed::ZERO),
        Effect::Change { pool, amount, spend } => {
            let amount = combat.eval_in_list().fixed(amount);
            pools::change(combat, delivery, *pool, amount, *spend);
        }
        Effect::Apply { status, turns, stacks, with } => {
            let (turns, stacks) = (count(combat, turns), count(combat, stacks));
            let granted = &rules.grants[(*status).into()].locals[..];
            let locals = if with.is_empty() { granted } else { &arguments(combat, granted, with) };
            statuses::apply(combat, delivery, *status, turns, stacks.unwrap_or(1), locals);
        }
        Effect::Remove { status, stacks } => {
            let stacks = count(combat, stacks);
            statuses::remove(combat, delivery, *status, stacks);
        }
        Effect::Give { item, count: how_many } => {
            let how_many = count(combat, how_many);
            belongings::give(combat, delivery, *item, how_many.unwrap_or(1));
        }
        Effect::GainXp { amount } => {
            let xp = combat.eval_in_list().fixed(amount);
            combat.state.agenda.push(Task::Gain { who, xp, quiet, shelved: false, cause });
        }
        Effect::Summon { profile } => {
            if let Some((_, tasks)) = summons::enlist(combat, delivery, *profile, None) {
                combat.state.agenda.push_in_order(tasks);
            }
        }
        Effect::Perform { ability, by, with } => {
            let (frame, _) = combat.state.agenda.top();
            let by = frame.parties.get(*by);
            let may_be_down = by == frame.parties.owner && frame.owner_was_down;
            let granted = as_move(*ability).locals(rules);
            let locals = if with.is_empty() { granted } else { &arguments(combat, granted, with) };
            if combat.is_up(by) || may_be_down {
                perform(combat, &Delivery { by, ..*delivery }, as_move(*ability), locals);
            }
        }
        Effect::SetAmount(value) => {
            let amount = combat.eval_in_list().fixed(value);
            intercept::set_amount(combat, amount);
        }
        Effect::Cancel => intercept::cancel(combat, delivery),
        Effect::Redirect => intercept::redirect(combat, delivery),
        Effect::Signal { name, amount, slot } => {
            let amount = amount.as_ref().map_or(Fixed::ZERO, |amount| combat.eval_in_list().fixed(amount));
            intercept::signal(combat, delivery, *name, amount, *slot);
        }
        Effect::Recharge { ability, uses } => {
            let uses = count(combat, uses);
            belongings::recharge(combat, delivery, *ability, uses);
        }
        Effect::EndTurn => combat.state.flow.end_actions(),
        Effect::Switch => {
            let leaver = combat.state.agenda.top().0.parties.owner;
            reserves::begin_switch(combat, Switch { leaver, newcomer: who, quiet, cause });
        }
        Effect::Shift { by } => {
            let by = combat.eval_in_list().whole(by);
            reserves::shift(combat, delivery, by);
        }
        Effect::Walk { others, within, steps } => {
            let others = combat.eval_in_list().pick(others);
            match (count(combat, within), count(combat, steps).unwrap_or(u32::MAX - 1)) {
                (Some(within), steps) => walk::toward(combat, delivery, &others, within, steps),
                (None, steps) => walk::away(combat, delivery, &others, steps),
            }
        }
        Effect::Push { steps } => {
            let (steps, owner) =
                (combat.eval_in_list().whole(steps), combat.state.agenda.top().0.parties.owner);
            walk::push(combat, delivery, owner, steps);
        }
        Effect::MoveCards { count: how_many, route } => {
            let how_many = count(combat, how_many);
            cards::move_cards(combat, delivery, *route, how_many.unwrap_or(u32::MAX));
        }
        Effect::AddCard { card, pile, count: how_many } => {
            let how_many = count(combat, how_many);
            cards::add(combat, delivery, *card, *pile, how_many.unwrap_or(1));
        }
        Effect::Card(effect) => {
            if let Some(card) = card_loops::apply(combat, delivery, *effect) {
                play_card(combat, delivery, card);
            }
        }
        Effect::Say(message) => narrate::say(combat, delivery, message),
        Effect::Custom(_) => {
            // The pass ends here, so that a program's systems see each such effect on its own.
            let (frame, _) = combat.state.agenda.top();
            combat.state.pass.custom =
                Some((frame.address - 1, Parties { target: who, ..frame.parties }, frame.occasion, cause));
            return Some(combat.state.next());
        }
    }
    None
}

fn count(combat: &mut Combat<impl Mode>, formula: &Option<Formula>) -> Option<u32> {
    formula.as_ref().map(|formula| combat.eval_in_list().count(formula))
}

/// A feature's locals, with the params that `with` gives.
fn arguments(
    combat: &mut Combat<impl Mode>,
    granted: &[f64],
    with: &[(usize, Formula)],
) -> SmallVec<[f64; 8]> {
    let mut locals = SmallVec::from_slice(granted);
    with.iter().for_each(|(slot, value)| locals[*slot] = combat.eval_in_list().fixed(value).get());
    locals
}

fn as_move(ability: Option<FeatureId>) -> MoveId {
    ability.map_or(MoveId::Attack, |ability| MoveId::Cast(ability.into()))
}

/// An ability or the basic attack, free of cost and turn.
fn perform(combat: &mut Combat<impl Mode>, delivery: &Delivery, action: MoveId, locals: &[f64]) {
    let Delivery { to, by, quiet, cause, .. } = *delivery;
    if pools::reaches(combat, delivery) || combat.terms(by, action).targets.is_area() {
        let intent = Intent::new(action, Some(to));
        let cause = announce(combat, by, intent, locals, quiet, cause);
        start_action(combat, Parties::acting(by, to), intent, locals, Begun::Performed, cause);
    }
}

/// Plays a card for nothing, aimed by its own `targets`. One that cannot be played is only put away.
#[inline(never)]
fn play_card(combat: &mut Combat<impl Mode>, delivery: &Delivery, card: GrantId) {
    let (who, action, rules) = (delivery.to, MoveId::Cast(card), &combat.program.rules);
    let targets = &rules.feature(card).terms.targets;
    let is_playable =
        rules.feature(card).is_action && belongings::check_requirement(combat, who, action).is_ok();
    let aimed = is_playable
        .then(|| reach::aim(combat, Parties::only(who), action, targets, Approach::Stay).ok())
        .flatten();
    let Some((intent, target)) = aimed.and_then(|intent| Some((intent, intent.target?))) else {
        return combat.state.agenda.push(Task::PutAway { who, card, cause: delivery.cause });
    };
    let (locals, parties) = (action.locals(rules), Parties::acting(who, target));
    let cause = announce(combat, who, intent, locals, delivery.quiet, delivery.cause);
    combat.state.agenda.push(Task::PutAway { who, card, cause });
    start_chosen(combat, parties, intent, locals, cause);
}
