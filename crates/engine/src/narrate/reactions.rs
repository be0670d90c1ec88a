//! How triggers answer what is about to happen.

use std::sync::Arc;

use skirmish_formula::Fixed;
use skirmish_rules::program::*;

use super::entry::{Entry, record};
use crate::combat::Combat;
use crate::eval::Access;
use crate::observe::{EventKind, Observer};
use crate::state::{Delivery, EventId, Frame, Parties};

/// Adds to the working whose step has set off the trigger on top, if it is another character's.
pub(crate) fn provocation(combat: &mut Combat<impl Access>) {
    let Frame { parties: Parties { owner, subject, .. }, occasion, .. } = *combat.state.agenda.top().0;
    let is_wanted = combat.observer.explainer().is_some() && owner != subject;
    if is_wanted && let Some((to, from)) = occasion.square.zip(combat.square(subject)) {
        let (who, [x, y], [to_x, to_y]) = (combat.name(subject), from.xy(), to.xy());
        let line = format!("provoked by {who}, who steps from ({x}, {y}) to ({to_x}, {to_y})");
        combat.observer.note(|log| log.working.push(line));
    }
}

/// The trigger on top, which has just fired.
pub(crate) fn reaction(combat: &mut Combat<impl Access>) -> EventId {
    let Frame { parties, origin, occasion, cause, .. } = *combat.state.agenda.top().0;
    record(combat, cause, |combat| {
        let (who, subject) = (combat.name(parties.owner), combat.name(parties.subject));
        let step = occasion.square.map(Square::xy);
        let kind = EventKind::React { who, subject, using: origin.name(combat.program), step };
        let line = if origin.grant().is_some() { Line::ReactWith } else { Line::React };
        let (_, locals) = combat.state.agenda.top();
        Entry::new(line, parties, kind).feature(&combat.program.rules, origin.grant(), Some(locals))
    })
}

/// `line` says whether an action of `who` is stopped, or `who` is spared.
pub(crate) fn cancellation(
    combat: &mut Combat<impl Access>,
    line: Line,
    who: CharacterId,
    what: &str,
    delivery: &Delivery,
) {
    record(combat, delivery.cause, |combat| {
        let what: Arc<str> = what.into();
        let kind =
            EventKind::Cancel { who: combat.name(who), source: combat.name(delivery.to), what: what.clone() };
        Entry::new(line, Parties::affected(who, delivery.to), kind).topic(what).quiet(delivery.quiet)
    });
}

pub(crate) fn redirection(
    combat: &mut Combat<impl Access>,
    from: CharacterId,
    what: &str,
    delivery: &Delivery,
) -> EventId {
    let Delivery { to, by, quiet, cause, .. } = *delivery;
    record(combat, cause, |combat| {
        let (what, [who, target, source]): (Arc<str>, _) =
            (what.into(), [from, to, by].map(|who| combat.name(who)));
        let kind = EventKind::Redirect { who, target, source, what: what.clone() };
        Entry::new(Line::Redirect, Parties { source: by, ..Parties::acting(from, to) }, kind)
            .topic(what)
            .quiet(quiet)
    })
}

pub(crate) fn signal(
    combat: &mut Combat<impl Access>,
    delivery: &Delivery,
    name: Word,
    amount: Fixed,
) -> EventId {
    let Delivery { to, by, cause, .. } = *delivery;
    record(combat, cause, |combat| {
        let (signal, amount) = (&combat.program.rules.words[name].text, amount.get());
        let (who, source) = (combat.name(to), combat.name(by));
        let kind = EventKind::Signal { who, source, signal: signal.clone(), amount };
        Entry::new(Line::Signal, Parties::affected(to, by), kind).topic(signal.clone()).local(AMOUNT, amount)
    })
}
