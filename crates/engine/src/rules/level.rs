//! Experience and level-ups, and bringing a new or changed character up to date.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Id, MAX_LEVEL, Moment, PoolId, StatSet};
use smallvec::SmallVec;

use super::{arrivals, pools, resolve, standing, stats, summons, triggers};
use crate::chance::Chance;
use crate::character::{Experience, Read, Stale, Stats};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::state::{Cue, Delivery, EventId, Fall, Next, Parties, Presence, Task};

/// Does the tasks of the `Experience` phase that are on top of the agenda.
#[inline(never)]
pub(crate) fn advance(combat: &mut Combat<impl Mode>) -> Next {
    loop {
        match combat.state.agenda.pop() {
            Some(Task::Gain { who, xp, quiet, shelved, cause }) => {
                if shelved {
                    combat.observer.note(Log::unshelve);
                }
                gain(combat, who, xp, quiet, cause);
            }
            Some(Task::CheckLevel { who, cause }) => check_level(combat, who, cause),
            Some(Task::LevelUp { who, cause }) => level_up(combat, who, cause),
            Some(Task::Review(who)) => review(combat, who),
            Some(Task::Enter { who, by, level, quiet, cause }) => {
                enter(combat, who, level);
                if by.is_some() {
                    summons::join(combat, who.index()..who.index() + 1, by, quiet, cause);
                }
            }
            other => unreachable!("{other:?} is another step's to do"),
        }
        let next = combat.state.next();
        if next != Next::Experience || combat.dice.wants_break() {
            return next;
        }
    }
}

fn gain(combat: &mut Combat<impl Mode>, who: CharacterId, xp: Fixed, quiet: bool, cause: EventId) {
    let Some(experience) = combat.part_mut::<Experience>(who) else { return };
    let xp = xp.max(Fixed::ZERO);
    if experience.points() + xp > Fixed::MAX {
        let message = format!("{} went past the limit of 1e12 experience", combat.name(who));
        return combat.fail_in_step(message, "give less of it");
    }
    experience.set_points(experience.points() + xp);
    let cause = narrate::experience(combat, who, xp, quiet, cause);
    check_level(combat, who, cause);
}

fn check_level(combat: &mut Combat<impl Mode>, who: CharacterId, cause: EventId) {
    let (rules, now) = (&combat.program.rules.experience, combat.characters.experience(who));
    let Some(formula) = rules.needed.as_ref().filter(|_| rules.max_level.is_none_or(|cap| now.level() < cap))
    else {
        return;
    };
    let line = combat.observer.working();
    let needed = combat.eval_for(who).fixed(formula);
    if needed <= Fixed::ZERO {
        let message = format!("a level cannot take {needed} experience");
        return combat.fail(formula.span, message, "keep `needed` above 0");
    } else if now.points() < needed {
        return combat.observer.forget_working(line);
    }
    let Some(experience) = combat.part_mut::<Experience>(who) else { return };
    experience.set_points(if rules.carry_over { now.points() - needed } else { Fixed::ZERO });
    combat.state.agenda.push(Task::CheckLevel { who, cause });
    level_up(combat, who, cause);
}

fn level_up(combat: &mut Combat<impl Mode>, who: CharacterId, cause: EventId) {
    if combat.characters.experience(who).level() >= MAX_LEVEL {
        let message = format!("{} went past the limit of level 100,000", combat.name(who));
        return combat.fail_in_step(message, "give `experience` a `max_level`");
    }
    grow(combat, who, 1);
    let cause = narrate::level_up(combat, who, cause);
    triggers::raise(combat, Cue::new(Moment::LevelUp, Parties::only(who), cause));
}

/// Adds levels, and for each of them the growth as it is worked out for the last.
fn grow(combat: &mut Combat<impl Mode>, who: CharacterId, levels: u32) {
    let Some(experience) = combat.part_mut::<Experience>(who) else { return };
    let (stale, growth) = (experience.add_levels(levels), &combat.class(who).growth);
    let gains: SmallVec<[Fixed; 8]> =
        growth.iter().map(|(_, amount)| combat.eval_for(who).fixed(amount)).collect();
    if let Some(stats) = combat.part_mut::<Stats>(who) {
        for ((stat, _), gain) in growth.iter().zip(&gains) {
            stats.grow(*stat, Fixed::from_millionths(gain.millionths().saturating_mul(levels.into())));
        }
    }
    stats::refresh(combat, who, stale);
}

/// Brings a new character to its level. Growth is applied, no trigger fires, and pools start full.
pub(super) fn enter(combat: &mut Combat<impl Mode>, who: CharacterId, level: Option<u32>) {
    let (program, line) = (combat.program, combat.observer.working());
    let profile = &program.script.profiles[combat.state.roster[who].profile];
    let rolled = profile.late.as_ref().and_then(|late| late.level.as_ref());
    let level = level.or_else(|| Some(combat.eval_scenario().count(rolled?).max(1))).unwrap_or(profile.level);
    // Growth that is given stands for all its levels.
    let (first, rest) = if profile.grown.is_some() { (level, 0) } else { (1, level - 1) };
    if let Some((grown, stats)) = profile.grown.as_ref().zip(combat.part_mut::<Stats>(who)) {
        grown.iter().for_each(|(stat, gain)| stats.grow(*stat, *gain));
    }
    if !stats::alter(combat, who, |experience: &mut Experience| experience.add_levels(first)) {
        return;
    }
    let is_steady = combat.class(who).growth.iter().all(|(_, amount)| amount.code.constant().is_some());
    let (times, levels) = if is_steady { (u32::from(rest > 0), rest) } else { (rest, 1) };
    for _ in 0..times {
        combat.state.guard.effects += 1;
        if resolve::is_within_limit(combat) {
            grow(combat, who, levels);
        }
    }
    combat.observer.forget_working(line);
    if let Some(experience) = combat.part_mut::<Experience>(who) {
        experience.set_points(profile.xp);
    }
    pools::fill(combat, who);
    if combat.characters.pool(who, PoolId::HEALTH).current() == Fixed::ZERO {
        let base = &profile.stats[program.rules.pools[PoolId::HEALTH].max];
        let span = base.as_ref().map_or(combat.state.flow.step_span(program), |base| base.span);
        let message = format!("{} would start with no health", combat.name(who));
        combat.fail(span, message, "keep `max_health`, and the start of health, above 0");
    }
}

/// Draws the consequences from components that were set from outside: stats, bounds, defeat and revival.
fn review(combat: &mut Combat<impl Mode>, who: CharacterId) {
    if combat.state.roster[who].presence() == Presence::Waiting && !arrivals::has_entered(combat, who) {
        return;
    }
    combat.state.fallen.forget();
    stats::refresh(combat, who, Stale(StatSet::ALL));
    // A fall that waits under a choice already knows who gets the credit.
    let (agenda, is_its_fall) =
        (&combat.state.agenda, |task: &Task| matches!(task, Task::Fall(fall) if fall.who == who));
    if !(agenda.has_choice() && agenda.tasks().iter().any(is_its_fall)) {
        standing::check(combat, Fall { who, by: who, cause: 0 });
    }
    if standing::revive(combat, who) {
        narrate::revival(combat, Delivery::by_rule(who, who, false, 0));
    }
}
