//! An event with what its message needs, and how that becomes a line of the log.

use std::sync::Arc;

use skirmish_rules::program::*;

use crate::character::{Copies, Read, Store, stacks_by_name};
use crate::combat::Combat;
use crate::eval::{Access, Words};
use crate::observe::{EventKind, Observer, Vitals};
use crate::state::{Delivery, EventId, Occasion, Parties};

pub(super) struct Entry {
    kind: EventKind,
    line: Option<Line>,
    parties: Option<Parties>,
    pub(super) occasion: Occasion,
    /// The feature whose own messages come first.
    feature: Option<GrantId>,
    locals: Vec<f64>,
    topic: Option<Arc<str>>,
    pub(super) detail: Option<Arc<str>>,
    pub(super) area: bool,
    /// The event's line, if that is not one of the ruleset's messages.
    pub(super) text: String,
}

impl Entry {
    /// An event about the owner among `parties`, or without any, about the battle as a whole.
    pub(super) fn new(
        line: impl Into<Option<Line>>,
        parties: impl Into<Option<Parties>>,
        kind: EventKind,
    ) -> Self {
        Self {
            kind,
            line: line.into(),
            parties: parties.into(),
            occasion: Occasion::default(),
            feature: None,
            locals: vec![0.0; PARAMS],
            topic: None,
            detail: None,
            area: false,
            text: String::new(),
        }
    }

    /// An event about an effect's target, which its origin's own messages can word.
    pub(super) fn delivered(
        combat: &Combat<impl Access>,
        line: Line,
        delivery: &Delivery,
        kind: EventKind,
    ) -> Self {
        let locals = delivery.locals.map(|start| &combat.state.agenda.locals()[start as usize..]);
        Self::new(line, Parties::affected(delivery.to, delivery.by), kind)
            .topic(delivery.origin.name(combat.program))
            .feature(&combat.program.rules, delivery.origin.grant(), locals)
            .quiet(delivery.quiet)
    }

    pub(super) fn quiet(self, quiet: bool) -> Self {
        Self { line: self.line.filter(|_| !quiet), ..self }
    }

    /// Makes it about a feature, with its params as in `locals`, or else as granted.
    pub(super) fn feature(mut self, rules: &Rules, grant: Option<GrantId>, locals: Option<&[f64]>) -> Self {
        if let Some(grant) = grant {
            let granted = &rules.grants[grant].locals;
            self.locals.extend_from_slice(&locals.unwrap_or(granted)[PARAMS..granted.len()]);
            (self.feature, self.topic) = (Some(grant), Some(rules.label(grant).clone()));
        }
        self
    }

    pub(super) fn local(mut self, slot: usize, value: f64) -> Self {
        self.locals[slot] = value;
        self
    }

    pub(super) fn topic(self, topic: Arc<str>) -> Self {
        Self { topic: Some(topic), ..self }
    }

    pub(super) fn detail(self, detail: Option<Arc<str>>) -> Self {
        Self { detail, ..self }
    }
}

/// Records an event that follows from `cause`, if there is a log, and returns its id.
pub(super) fn record<'a, A: Access>(
    combat: &mut Combat<'a, A>,
    cause: EventId,
    entry: impl FnOnce(&mut Combat<'a, A>) -> Entry,
) -> EventId {
    if !A::Observer::MAY_LOG || combat.observer.log().is_none() {
        return 0;
    }
    let entry = entry(combat);
    write(combat, cause, entry)
}

fn write(combat: &mut Combat<impl Access>, cause: EventId, entry: Entry) -> EventId {
    let (rules, who) = (&combat.program.rules, entry.parties.map(|parties| parties.owner));
    let (feature, class) =
        (entry.feature.map(|grant| rules.feature(grant)), who.map(|who| combat.class(who)));
    let messages =
        [feature.map(|feature| &feature.messages), class.map(|class| &class.messages), Some(&rules.messages)];
    let message =
        entry.line.and_then(|line| messages.into_iter().flatten().find_map(|messages| messages.get(line)));
    let [topic, detail] = [&entry.topic, &entry.detail].map(|word| word.as_deref().unwrap_or(""));
    let text = message.map_or(entry.text, |message| {
        let eval = combat.eval(entry.parties.unwrap_or_default(), &entry.locals).on(entry.occasion);
        eval.render(message, Words { topic, detail, area: entry.area })
    });
    let Some(log) = combat.observer.log() else { return 0 };
    // What follows a fault would show stand-in numbers.
    if combat.state.guard.has_failed() {
        return log.last;
    }
    let vitals = who.filter(|_| log.explaining).map(|who| vitals(rules, &combat.characters, who));
    log.record(cause, who.and_then(|who| combat.characters.entity(who)), entry.kind, text, vitals)
}

pub(crate) fn vitals(rules: &Rules, characters: &impl Store, who: CharacterId) -> Vitals {
    let pool = |id| {
        let pool = characters.pool(who, id);
        (rules.pools[id].name.clone(), [pool.current().get(), pool.max().get()])
    };
    let statuses = stacks_by_name(rules, characters.statuses(who));
    let abilities = characters.abilities(who);
    let has_cards = abilities.iter().any(|known| known.cards != Copies::default());
    let held = abilities.iter().filter(|known| known.cards[Pile::Hand] > 0);
    let hand = held.map(|known| (rules.label(known.ability).clone(), known.cards[Pile::Hand].into()));
    Vitals {
        level: characters.experience(who).level(),
        pools: rules.pools.ids().map(pool).collect(),
        statuses,
        hand: has_cards.then(|| hand.collect()),
    }
}
