//! A character does what the first of its tactics that is possible says.

use skirmish_rules::program::{CharacterId, Program, Tactic, TacticId};

use super::cast;
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Intent, MoveId, Parties, Refusal};

/// Its statuses' tactics come first, then its own, then the ruleset's. Failing all, it attacks its first enemy.
#[inline(always)]
pub(super) fn choose(combat: &mut Combat<impl Mode>, who: CharacterId) -> Intent {
    imposed(combat, who).unwrap_or_else(|| own(combat, who))
}

/// What it does where no status has a say.
#[inline(always)]
pub(super) fn own(combat: &mut Combat<impl Mode>, who: CharacterId) -> Intent {
    let Program { rules, script, .. } = combat.program;
    let found = first_of(combat, who, &script.profiles[combat.state.roster[who].profile].tactics, who);
    found.or_else(|| first_of(combat, who, &rules.last_tactics, who)).unwrap_or_else(|| Intent {
        action: MoveId::Attack,
        target: combat.state.roster.first_enemy(combat.state.roster[who].team),
    })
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
    for &id in tactics {
        let (tactic, line) = (&combat.program.rules.tactics[id], combat.observer.working());
        let verdict = follow(combat, parties, tactic);
        narrate::tactic(combat, tactic, verdict.map(|_| ()), line);
        if let Ok(intent) = verdict {
            combat.observer.count(|tally| tally.tactic(id));
            return Some(intent);
        }
    }
    None
}

/// What a tactic would do, or why not. Without a reason, its `when` does not hold.
#[inline(always)]
fn follow(
    combat: &mut Combat<impl Mode>,
    parties: Parties,
    tactic: &Tactic,
) -> Result<Intent, Option<Refusal>> {
    let rules = &combat.program.rules;
    let action = match tactic.action {
        Some((kind, name)) => {
            cast::check_named(combat, parties.owner, kind, name).map_err(|obstacle| obstacle.0)?
        }
        None => MoveId::Attack,
    };
    let mut eval = combat.eval(parties, action.locals(rules));
    if tactic.gate.as_ref().is_some_and(|gate| !eval.holds(gate)) {
        return Err(None);
    }
    let target = eval.aim(&tactic.target, action.targets(rules).is_area()).ok_or(Refusal::NoTarget)?;
    Ok(Intent { action, target: Some(target) })
}
