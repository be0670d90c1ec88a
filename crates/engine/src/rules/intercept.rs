//! What a trigger can do to the action, hit, healing, signal or step that waits for it on the agenda.

use skirmish_formula::Fixed;
use skirmish_rules::program::{AMOUNT, CharacterId, Line, Moment, Op, Word};

use super::{hit, triggers};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::state::{Agenda, Cue, Delivery, Frame, MoveId, Occasion, Parties, PendingHit, Task};

/// The moment of the trigger on top, and the place of what waits for it, unless it has let go of that.
fn intercepted(combat: &mut Combat<impl Mode>) -> Option<(Moment, usize)> {
    let (frame, _) = combat.state.agenda.top();
    Some((frame.moment?, frame.intercepts? as usize))
}

/// Every trigger that the task at `place` is still waiting for.
fn interceptors(agenda: &mut Agenda, place: usize) -> impl Iterator<Item = &mut Frame> {
    agenda.waiting()[place..].iter_mut().filter_map(move |task| match task {
        Task::Run(frame) if frame.intercepts == Some(place as u32) => Some(frame),
        _ => None,
    })
}

/// `Signal`
pub(super) fn signal(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    name: Word,
    amount: Fixed,
    slot: u32,
) {
    let cause = narrate::signal(combat, delivery, name, amount);
    let agenda = &mut combat.state.agenda;
    let (local, intercepts) = (agenda.top().0.locals + slot, Some(agenda.tasks().len() as u32));
    agenda.push(Task::Signal { amount, local });
    let occasion = Occasion::of(Some(name), delivery.origin.grant());
    triggers::raise(combat, Cue { occasion, intercepts, ..delivery.cue(Moment::Signal, cause) });
}

/// `SetAmount`
pub(super) fn set_amount(combat: &mut Combat<impl Mode>, amount: Fixed) {
    let Some((moment, place)) = intercepted(combat) else { return };
    let (amount, agenda) =
        (if moment == Moment::Signal { amount } else { amount.max(Fixed::ZERO) }, &mut combat.state.agenda);
    agenda.top().1[AMOUNT] = amount.get();
    if let Some(waiting) = agenda.waiting()[place].amount() {
        *waiting = amount;
    }
}

/// `Cancel`
pub(super) fn cancel(combat: &mut Combat<impl Mode>, delivery: &Delivery) {
    let Some((moment, place)) = intercepted(combat) else { return };
    let (what, tasks) = (name_of(combat, place), combat.state.agenda.waiting());
    let (line, who) = match &mut tasks[place] {
        Task::Run(Frame { finished: true, .. }) if moment == Moment::Acting => return,
        Task::Run(frame) if moment == Moment::Acting => {
            frame.finished = true;
            let stopped = *frame;
            if stopped.has_sequel {
                // A second finished list in its place is dropped along with the first.
                tasks[place - 1] = Task::Run(stopped);
            }
            (Line::Cancel, stopped.parties.owner)
        }
        Task::Run(frame) => {
            let Op::Aim { spared } = combat.program.code[frame.address as usize - 1] else { return };
            frame.address = spared;
            (Line::Spare, frame.parties.target)
        }
        &mut Task::Hit(hit) => {
            tasks[place] = Task::Cancelled;
            hit::credit(combat, &hit.delivery, hit.one_of_several, Fixed::ZERO);
            (Line::Spare, hit.delivery.to)
        }
        &mut Task::Heal { delivery, .. } => {
            tasks[place] = Task::Cancelled;
            (Line::Cancel, delivery.to)
        }
        Task::Step(walk, step) => {
            *step = None;
            (Line::Cancel, walk.who)
        }
        _ => return,
    };
    // Triggers that have yet to fire have nothing left to answer, and running triggers have nothing to change.
    for frame in interceptors(&mut combat.state.agenda, place) {
        (frame.finished, frame.intercepts) = (frame.finished || frame.pending, None);
    }
    narrate::cancellation(combat, line, who, what, delivery);
}

/// `Redirect`. The new target's triggers fire within this one, so two who guard each other cannot go on for ever.
pub(super) fn redirect(combat: &mut Combat<impl Mode>, delivery: &Delivery) {
    let Some((moment, place)) = intercepted(combat).filter(|_| combat.is_up(delivery.to)) else { return };
    let (to, what) = (delivery.to, name_of(combat, place));
    let is_area = |frame: &Frame| combat.terms(frame.parties.owner, action_of(frame)).targets.is_area();
    // Who it was aimed at, who made it, and the moment at which its target hears of it.
    let (from, maker, occasion, again) = match combat.state.agenda.tasks()[place] {
        Task::Run(frame) if moment == Moment::Acting && is_area(&frame) => return,
        Task::Run(Frame { parties, origin, .. }) => {
            (parties.target, parties.owner, Occasion::of(None, origin.grant()), Moment::Targeted)
        }
        Task::Hit(hit) => (hit.delivery.to, hit.delivery.by, hit.occasion(), Moment::BeingHit),
        Task::Heal { delivery: Delivery { to, by, origin, .. }, .. } => {
            (to, by, Occasion::of(None, origin.grant()), Moment::BeingHealed)
        }
        _ => return,
    };
    if from == to {
        return;
    }
    aim_anew(&mut combat.state.agenda.waiting()[..=place], moment, from, to);
    for frame in interceptors(&mut combat.state.agenda, place).filter(|frame| frame.pending) {
        match frame.moment {
            Some(on) if on == again => frame.finished = true,
            _ => frame.parties.target = to,
        }
    }
    let cause = narrate::redirection(combat, from, what, delivery);
    if moment != Moment::Acting {
        let cue = Cue::new(again, Parties::answering(to, maker), cause);
        triggers::raise(combat, Cue { occasion, intercepts: Some(place as u32), ..cue });
    }
}

/// Changes the target of the last of these tasks.
fn aim_anew(tasks: &mut [Task], moment: Moment, from: CharacterId, to: CharacterId) {
    match tasks {
        [under @ .., Task::Run(frame)] => {
            (frame.parties.target, frame.target_was_down) = (to, false);
            if moment == Moment::Acting {
                frame.parties = Parties::aiming(frame.parties.owner, to);
            }
            if let Some(Task::Raise(sequel)) = under.last_mut().filter(|_| frame.has_sequel)
                && sequel.parties.target == from
            {
                sequel.parties.target = to;
            }
        }
        [.., Task::Hit(PendingHit { delivery, .. }) | Task::Heal { delivery, .. }] => {
            (delivery.to, delivery.on_purpose) = (to, false)
        }
        _ => {}
    }
}

fn action_of(frame: &Frame) -> MoveId {
    frame.origin.grant().map_or(MoveId::Attack, MoveId::Cast)
}

/// What the log calls the task at `place`.
fn name_of<'a>(combat: &Combat<'a, impl Mode>, place: usize) -> &'a str {
    match &combat.state.agenda.tasks()[place] {
        Task::Run(frame) => action_of(frame).label(&combat.program.rules),
        Task::Heal { .. } => "healing",
        Task::Step(..) => "step",
        _ => "hit",
    }
}
