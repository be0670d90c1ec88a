//! An action is first checked, which changes nothing, and then paid for and begun, which cannot fail.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, FeatureKind, Formula, GrantId, Moment, PoolId, Word};

use super::{belongings, effects, pools, triggers};
use crate::character::{Abilities, Known, Read, StoreMut};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;
use crate::state::{About, Cue, Intent, MoveId, Next, Obstacle, Parties, Refusal, Stage};

/// Pays for the chosen action, and puts its effects on the agenda.
#[inline(always)]
pub(crate) fn cast(combat: &mut Combat<impl Mode>) -> Next {
    let flow = &mut combat.state.flow;
    flow.stage = if flow.fight.is_some() { Stage::Acted } else { Stage::StepDone };
    let (actor, intent @ Intent { action, target }) = (flow.actor, flow.intent);
    let Some(who) = actor.filter(|who| combat.is_up(*who)) else { return combat.state.next() };
    if let Some(grant) = action.grant() {
        pay(combat, who, grant);
    }
    let (locals, turn) = (action.locals(&combat.program.rules), combat.observer.event(|log| log.turn));
    let cause = effects::announce(combat, who, intent, locals, false, turn);
    let Some(target) = target else { return combat.state.next() };
    let after = |on| Cue::new(on, Parties::acting(who, target), cause).using(action.grant());
    match action {
        MoveId::Attack => triggers::raise_later(combat, after(Moment::AfterAttack)),
        MoveId::Cast(_) => triggers::raise_later(combat, after(Moment::AfterCast)),
        MoveId::Use(_) => {}
    }
    effects::start_action(combat, who, action, target, locals, cause);
    combat.state.on_to(Next::Resolve)
}

#[inline(never)]
fn pay(combat: &mut Combat<impl Mode>, who: CharacterId, grant: GrantId) {
    let rules = &combat.program.rules;
    let (feature, locals) = (rules.feature(grant), &rules.grants[grant].locals);
    let cooldown =
        feature.cooldown.as_ref().map_or(0, |turns| combat.eval(Parties::only(who), locals).count(turns));
    charge(combat, who, &feature.cost, locals);
    if let Some(abilities) = (cooldown > 0).then(|| combat.characters.get_mut::<Abilities>(who)).flatten() {
        // The end of this very turn counts one off.
        abilities.start_cooldown(grant, cooldown + 1);
    }
    if feature.consumed {
        belongings::use_up(combat, who, grant);
    }
}

/// Takes a cost. All its prices are settled before any is paid, as they were when they were checked.
#[inline(always)]
fn charge(combat: &mut Combat<impl Mode>, who: CharacterId, cost: &[(PoolId, Formula)], locals: &[f64]) {
    let mut prices = smallvec::SmallVec::<[Fixed; 4]>::new();
    cost.iter().for_each(|(_, amount)| prices.push(combat.eval(Parties::only(who), locals).fixed(amount)));
    for ((pool, _), price) in cost.iter().zip(&prices) {
        pools::shift(combat, who, *pool, Fixed::ZERO - *price);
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
    check_terms(combat, who, item).map(|()| MoveId::Use(item))
}

/// The casting of an ability, if it is ready and can be paid for.
#[inline(always)]
pub(super) fn check_ability(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    known: Known,
) -> Result<MoveId, Obstacle> {
    if known.ready_in > 0 {
        return Err(Obstacle(Refusal::OnCooldown, About::Grant(known.ability)));
    }
    check_terms(combat, who, known.ability).map(|()| MoveId::Cast(known.ability))
}

/// Whether a move is possible now.
pub(super) fn check(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    action: MoveId,
) -> Result<(), Obstacle> {
    match action {
        MoveId::Attack => Ok(()),
        MoveId::Cast(ability) => {
            let known =
                combat.characters.abilities(who).iter().find(|known| known.ability == ability).copied();
            check_ability(combat, who, known.ok_or(Obstacle(Refusal::NoAbility, About::Grant(ability)))?)
                .map(|_| ())
        }
        MoveId::Use(item) if combat.characters.items(who).iter().any(|carried| carried.item == item) => {
            check_terms(combat, who, item)
        }
        MoveId::Use(item) => Err(Obstacle(Refusal::NoItem, About::Grant(item))),
    }
}

/// Whether what a feature requires holds, and its cost can be paid.
#[inline(always)]
fn check_terms(combat: &mut Combat<impl Mode>, who: CharacterId, grant: GrantId) -> Result<(), Obstacle> {
    belongings::check_requirement(combat, who, grant)?;
    let rules = &combat.program.rules;
    for &(pool, ref amount) in &rules.feature(grant).cost {
        let price = combat.eval(Parties::only(who), &rules.grants[grant].locals).fixed(amount);
        let (left, min) = (combat.characters.pool(who, pool).current() - price, rules.pools[pool].min);
        // A price in health must leave its payer standing.
        if left < min || (pool == PoolId::HEALTH && left == min && combat.stands(who)) {
            return Err(Obstacle(Refusal::CannotPay, About::Cost(grant, pool)));
        }
    }
    Ok(())
}

/// The target that a move's own `targets` give it.
pub(super) fn aim(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    action: MoveId,
) -> Result<CharacterId, Obstacle> {
    let rules = &combat.program.rules;
    let target = combat
        .eval(Parties::only(who), action.locals(rules))
        .aim(action.targets(rules), action.targets(rules).is_area());
    target.ok_or(Obstacle(Refusal::NoTarget, action.grant().map_or(About::Nothing, About::Grant)))
}
