//! Works through a battle's agenda, until a task needs another phase.

use skirmish_rules::program::{ChoiceId, Op, Pick, Selector};

use super::calculate::calculate;
use super::{
    card_loops, cards, choices, effects, hit, pools, reserves, script, standing, statuses, summons, triggers,
    walk,
};
use crate::chance::{Chance, Reached};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;
use crate::state::{Delivery, Frame, Intent, MoveId, Next, Task};

const MAX_EFFECTS: u32 = 10_000_000;
/// A pass stops once this many events are waiting, so that a long action's log is still streamed.
const EVENTS_A_PASS: usize = 1024;

#[inline(always)]
pub(crate) fn resolve(combat: &mut Combat<impl Mode>) -> Next {
    loop {
        let handed_to = match combat.state.agenda.tasks().last() {
            Some(&Task::Run(Frame { pending: true, trigger: None, .. })) => {
                Some(triggers::tell_systems(combat))
            }
            Some(&Task::Run(Frame { pending, .. })) => {
                let runs = !pending || triggers::try_start(combat);
                if runs { run_list(combat) } else { None }
            }
            _ => do_task(combat),
        };
        if let Some(next) = handed_to {
            return combat.state.on_to(next);
        }
        let next = combat.state.next();
        if next != Next::Resolve || should_pause(combat) {
            return next;
        }
    }
}

fn should_pause(combat: &mut Combat<impl Mode>) -> bool {
    combat.dice.wants_break() || combat.observer.log().is_some_and(|log| log.events.len() >= EVENTS_A_PASS)
}

/// Runs the list on top until it ends or puts something above itself. Returns the phase that must take over, if any.
#[inline(always)]
fn run_list(combat: &mut Combat<impl Mode>) -> Option<Next> {
    let (code, depth) = (&combat.program.code, combat.state.agenda.tasks().len());
    loop {
        let calculates = code[combat.state.agenda.top().0.address as usize].calculates();
        let reached = if calculates { calculate(combat) } else { Reached::Instruction };
        if reached == Reached::Break || !is_within_limit(combat) {
            return None;
        }
        let (frame, locals) = combat.state.agenda.top();
        let op = &code[frame.address as usize];
        frame.address += 1;
        match *op {
            Op::Do { ref effect, to, quiet, last } => {
                frame.finished = last;
                // Each arm makes its own delivery, so that a hit's need not go through memory.
                let (cause, delivery) = (frame.cause, || Delivery::of(frame, to, quiet));
                combat.state.guard.effects += 1;
                let handed_to = match reached {
                    Reached::Hit(amount) => {
                        let hit = effects::as_hit(effect, delivery(), amount);
                        hit::strike(combat, hit)
                    }
                    _ => {
                        let delivery = delivery();
                        effects::apply(combat, effect, &delivery)
                    }
                };
                let is_alone = handed_to.is_none() && combat.state.agenda.tasks().len() == depth;
                if last && is_alone {
                    combat.observer.note(|log| log.settle(cause, true));
                }
                if last || !is_alone || should_pause(combat) {
                    return handed_to;
                }
            }
            Op::Count { slot, exit } if locals[slot as usize] < 1.0 => frame.address = exit,
            Op::Count { slot, .. } => locals[slot as usize] -= 1.0,
            Op::Select(ref selector) if let Pick::Chosen(choice) = selector.pick => {
                begin_chosen_loop(combat, selector, choice);
                return None;
            }
            Op::Select(ref selector) => begin_loop(combat, selector),
            Op::SelectCards(ref rules) => {
                card_loops::begin(combat, rules);
                return None;
            }
            Op::Choose { choice, .. } => {
                choose(combat, choice);
                return None;
            }
            Op::NextTarget { exit } => combat.state.agenda.next_target(&combat.state.roster, exit),
            Op::Aim { .. } => {
                effects::aim(combat);
                return None;
            }
            _ => {
                frame.finished = true;
                combat.observer.note(|log| log.settle(frame.cause, true));
                return None;
            }
        }
    }
}

#[inline(never)]
fn begin_loop(combat: &mut Combat<impl Mode>, selector: &Selector) {
    combat.state.guard.effects += 1;
    let targets = combat.eval_in_list().pick(selector);
    combat.state.agenda.begin_loop(&combat.state.roster, &targets);
}

/// Has the owner of the list on top pick a loop's targets, unless it must take them all or none.
#[inline(never)]
fn begin_chosen_loop(combat: &mut Combat<impl Mode>, selector: &Selector, choice: ChoiceId) {
    combat.state.guard.effects += 1;
    let mut eval = combat.eval_in_list();
    let count = selector.count.as_ref().map_or(1, |count| eval.count(count));
    let mut candidates = eval.candidates(selector, None, usize::MAX);
    if count == 0 || count as usize >= candidates.len() {
        candidates.truncate(count as usize);
        return combat.state.agenda.begin_loop(&combat.state.roster, &candidates);
    }
    let moves = candidates.iter().map(|who| Intent::new(MoveId::Pick, Some(*who))).collect();
    combat.state.agenda.begin_loop(&combat.state.roster, &[]);
    let (frame, _) = combat.state.agenda.top();
    frame.address -= 1;
    let owner = frame.parties.owner;
    combat.state.agenda.ask(owner, choice, moves, count - 1);
}

/// Has the owner of the list on top pick one of the options of a `Choose`.
#[inline(never)]
fn choose(combat: &mut Combat<impl Mode>, choice: ChoiceId) {
    let (frame, _) = combat.state.agenda.top();
    frame.address -= 1;
    let owner = frame.parties.owner;
    let moves = choices::draw_options(combat, owner, choice);
    choices::ask(combat, owner, choice, moves);
}

#[inline(never)]
fn do_task(combat: &mut Combat<impl Mode>) -> Option<Next> {
    match combat.state.agenda.pop()? {
        Task::Hit(hit) => return hit::resume(combat, hit),
        Task::Heal { delivery, amount } => pools::resume_healing(combat, &delivery, amount),
        Task::Signal { amount, local } => combat.state.agenda.locals_from(local)[0] = amount.get(),
        Task::Step(walk, step) => walk::resume(combat, walk, step),
        Task::Cancelled => combat.observer.note(|log| _ = log.shelved.pop()),
        Task::Switch(switch) => reserves::switch(combat, switch),
        Task::Release { source, status, cause } => statuses::end_released(combat, source, status, cause),
        Task::MoveCards { delivery, route, count } => cards::move_cards(combat, &delivery, route, count),
        Task::PutAway { who, card, cause } => cards::put_away(combat, who, card, cause),
        Task::Fall(fall) => return standing::confirm(combat, fall),
        Task::Raise(cue) => triggers::raise(combat, cue),
        Task::RaiseForAll { on, next, end, cause } => triggers::raise_for_next(combat, on, next..end, cause),
        Task::DoForTeam { next, end } => script::do_for_team(combat, next, end),
        Task::Expire(who) => statuses::expire(combat, who),
        Task::Queued { parties, revives, intercepts, cause } => {
            combat.state.guard.effects += 1;
            return is_within_limit(combat)
                .then(|| effects::apply_queued(combat, parties, revives, intercepts, cause))?;
        }
        Task::Dismiss { keep } => summons::dismiss(combat, keep as usize),
        Task::Join { first, end } => summons::join(combat, first as usize..end as usize, None, false, 0),
        Task::Enlist => {
            combat.state.roster.enlist(combat.program);
            combat.state.fallen.forget();
            combat.state.agenda.push(Task::Spawn);
        }
        other => unreachable!("{other:?} is another step's to do"),
    }
    None
}

/// False if the battle cannot go on.
pub(super) fn is_within_limit(combat: &mut Combat<impl Mode>) -> bool {
    if combat.state.guard.effects > MAX_EFFECTS {
        too_many_effects(combat);
    }
    !combat.state.guard.has_failed()
}

#[cold]
fn too_many_effects(combat: &mut Combat<impl Mode>) {
    let rest = match combat.state.agenda.tasks().last() {
        Some(Task::Run(frame)) => &combat.program.code[frame.address as usize..],
        _ => &[],
    };
    let list = rest.iter().find_map(|op| if let Op::Return(span) = op { Some(*span) } else { None });
    let span = list.unwrap_or(combat.state.flow.step_span(combat.program));
    let help = "look for a `Repeat` that is too long, or triggers that set one another off";
    combat.fail(span, "one action went past the limit of 10,000,000 effects", help);
}
