//! A character does what the first of its tactics that is possible says.

use skirmish_rules::program::{
    CharacterId, Grant, GrantId, Id, Program, Selector, Tactic, TacticAction, TacticId,
};
use smallvec::SmallVec;

use super::{cast, reach};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Access, Mode, class_of};
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Approach, Intent, MoveId, Parties, Refusal};

/// A character's own tactics, and then the ruleset's. A tactic that names a tag is there once.
pub(super) fn of<'a, A: Access>(
    combat: &Combat<'a, A>,
    who: CharacterId,
) -> impl Iterator<Item = &'a Tactic> + use<'a, A> {
    combat.program.tactics_of(combat.state.roster[who].profile)
}

/// What a character does by its own tactics, and then by the ruleset's. Failing all, it attacks, or walks towards
/// the enemy, or passes.
#[inline(always)]
pub(super) fn own(combat: &mut Combat<impl Mode>, who: CharacterId) -> Intent {
    let Program { rules, script, .. } = combat.program;
    for tactics in [&*script.profiles[combat.state.roster[who].profile].tactics, &rules.last_tactics] {
        if let Some(intent) = first_of(combat, who, tactics, who) {
            return intent;
        }
    }
    let targets = &combat.terms(who, MoveId::Attack).targets;
    if cast::check_terms(combat, who, MoveId::Attack).is_ok()
        && let Ok(attack) =
            reach::aim(combat, Parties::only(who), MoveId::Attack, targets, Approach::Cheapest)
    {
        return attack;
    }
    advance(combat, who).unwrap_or(Intent::PASS)
}

/// A walk towards the enemy, unless it would give up the distance from which it has just acted.
#[inline(never)]
fn advance(combat: &mut Combat<impl Mode>, who: CharacterId) -> Option<Intent> {
    if combat.state.flow.turn.opening.is_some()
        && of(combat, who).any(|tactic| tactic.keep_distance.is_some())
    {
        return None;
    }
    let walk = reach::advance(combat, who)?;
    if let Some(log) = combat.observer.explainer() {
        log.working.push("no tactic is possible, so it walks towards the enemy".into());
    }
    Some(walk)
}

/// What a status, such as a taunt, makes its bearer do.
#[inline(always)]
pub(super) fn imposed(combat: &mut Combat<impl Mode>, who: CharacterId) -> Option<Intent> {
    let count = if combat.program.uses.status_tactics { combat.characters.statuses(who).len() } else { 0 };
    (0..count).find_map(|index| {
        let active = &combat.characters.statuses(who)[index];
        let (tactics, source) = (&combat.program.rules.features[active.status].tactics, active.source);
        first_of(combat, who, tactics, source)
    })
}

#[inline(always)]
fn first_of(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    tactics: &[TacticId],
    source: CharacterId,
) -> Option<Intent> {
    if tactics.is_empty() { None } else { weigh(combat, Parties::affected(who, source), tactics) }
}

#[inline(never)]
fn weigh(combat: &mut Combat<impl Mode>, parties: Parties, tactics: &[TacticId]) -> Option<Intent> {
    let rules = &combat.program.rules;
    for (first, tactic) in rules.first_tactics(tactics) {
        let held;
        let copies = match tactic.by_ability {
            None => std::slice::from_ref(&first),
            Some(_) => {
                held = copies_at_hand(combat, parties.owner, tactic);
                &held[..]
            }
        };
        for &id in copies {
            let (tactic, line) = (&rules.tactics[id], combat.observer.working());
            let verdict = follow(combat, parties, tactic, tactics);
            narrate::tactic(combat, tactic, verdict.map(|_| ()), line);
            if let Ok(intent) = verdict {
                combat.observer.count(|tally| tally.tactics[id.index()] += 1);
                return Some(intent);
            }
        }
    }
    None
}

/// A tactic that names a tag has a copy for each ability with that tag. These are the copies for the abilities that a
/// character has at hand, in order.
#[inline(never)]
fn copies_at_hand(
    combat: &Combat<impl Access>,
    who: CharacterId,
    tactic: &Tactic,
) -> SmallVec<[TacticId; 8]> {
    let mut copies = SmallVec::new();
    let Some(by_ability) = &tactic.by_ability else { return copies };
    for known in combat.characters.abilities(who).iter().filter(|known| known.is_at_hand()) {
        let Grant { name, feature_name, .. } = &combat.program.rules.grants[known.ability];
        for name in [name].into_iter().chain((name != feature_name).then_some(feature_name)) {
            if let Some(copy) = by_ability.get(name)
                && let Err(place) = copies.binary_search(copy)
            {
                copies.insert(place, *copy);
            }
        }
    }
    copies
}

/// What a tactic would do, or why not. Without a reason, its `when` does not hold.
fn follow(
    combat: &mut Combat<impl Mode>,
    parties: Parties,
    tactic: &Tactic,
    list: &[TacticId],
) -> Result<Intent, Option<Refusal>> {
    let (program, who) = (combat.program, parties.owner);
    let action = match tactic.action {
        TacticAction::Use(kind, name) => cast::check_named(combat, who, kind, name),
        TacticAction::Attack => cast::check_terms(combat, who, MoveId::Attack).map(|()| MoveId::Attack),
        TacticAction::Pass => Ok(MoveId::Pass),
    };
    let action = action.map_err(|obstacle| obstacle.0)?;
    if let Some(grant) =
        action.grant().filter(|grant| Some(program.rules.grants[*grant].feature) != tactic.feature)
    {
        return Err(Some(namesake(combat, tactic, list, grant)));
    }
    let targets = tactic.target_for(|| class_of(program, &combat.state.roster, &combat.characters, who));
    let locals = action.locals(&program.rules);
    if let Some(gate) = &tactic.gate
        && !combat.eval(parties, locals).holds(gate)
    {
        return Err(None);
    }
    let approach = approach(combat, parties, tactic, action);
    if action != MoveId::Pass {
        return Ok(reach::aim(combat, parties, action, targets, approach)?);
    }
    pass(combat, parties, targets, approach).ok_or(None)
}

#[inline(always)]
pub(super) fn approach(
    combat: &mut Combat<impl Access>,
    parties: Parties,
    tactic: &Tactic,
    action: MoveId,
) -> Approach {
    let Some(distance) = &tactic.keep_distance else { return Approach::Cheapest };
    Approach::Keeping(combat.eval(parties, action.locals(&combat.program.rules)).count(distance))
}

/// A tactic has found another ability or item by its name than the one that it was compiled for. That is left
/// to its copy for that one, unless the tactic did not suit it, or a host has only just given the name.
#[cold]
fn namesake(combat: &mut Combat<impl Mode>, tactic: &Tactic, list: &[TacticId], found: GrantId) -> Refusal {
    let rules = &combat.program.rules;
    let found = &rules.grants[found];
    let is_copy = |other: &Tactic| other.path == tactic.path && other.feature == Some(found.feature);
    if !list.iter().any(|id| is_copy(&rules.tactics[*id])) {
        let (name, real) = (&rules.words[found.name].text, &rules.words[found.feature_name].text);
        let message = format!("`{real}` goes by `{name}` here, but this tactic suits only another `{name}`");
        combat.fail(tactic.span, message, "give the two different names");
    }
    Refusal::NoAbility
}

/// The target of a pass matters only for whether there is one.
#[inline(never)]
fn pass(
    combat: &mut Combat<impl Mode>,
    parties: Parties,
    targets: &Selector,
    approach: Approach,
) -> Option<Intent> {
    (targets.filters.is_empty() || combat.eval(parties, &[]).aim(targets, None, true).is_some())
        .then(|| Intent::PASS.after_walk(reach::retreat(combat, parties.owner, approach)))
}
