//! Turns what happens into events. Unless the battle is being recorded, none of this runs.

use std::sync::Arc;

use skirmish_formula::Fixed;
use skirmish_rules::program::*;

use crate::character::Read;
use crate::eval::Words;
use crate::scene::Scene;
use crate::state::{EventId, Occasion, Parties};
use crate::{EventKind, Vitals};

/// An event, with what its message needs.
pub(crate) struct Entry {
    kind: EventKind,
    line: Option<Line>,
    parties: Option<Parties>,
    occasion: Occasion,
    /// The feature whose own messages come first.
    feature: Option<GrantId>,
    locals: Vec<f64>,
    topic: Option<Arc<str>>,
    detail: Option<Arc<str>>,
    area: bool,
    text: String,
}

impl Entry {
    /// An event about the battle as a whole.
    pub(crate) fn general(line: Option<Line>, kind: EventKind) -> Self {
        let (locals, text) = (vec![0.0; PARAMS], String::new());
        Self {
            kind,
            line,
            parties: None,
            occasion: Occasion::default(),
            feature: None,
            locals,
            topic: None,
            detail: None,
            area: false,
            text,
        }
    }

    /// An event about the owner among `parties`.
    pub(crate) fn new(line: Line, parties: Parties, kind: EventKind) -> Self {
        Self { parties: Some(parties), ..Self::general(Some(line), kind) }
    }

    pub(crate) fn quiet(self, quiet: bool) -> Self {
        Self { line: self.line.filter(|_| !quiet), ..self }
    }

    /// Gives it a line that is not one of the ruleset's messages.
    pub(crate) fn worded(self, text: String) -> Self {
        Self { line: None, text, ..self }
    }

    /// Makes it about a feature, with its params as in `locals`, or else as granted.
    pub(crate) fn feature(mut self, rules: &Rules, grant: Option<GrantId>, locals: Option<&[f64]>) -> Self {
        if let Some(grant) = grant {
            let granted = &rules.grants[grant].locals;
            self.locals.extend_from_slice(&locals.unwrap_or(granted)[PARAMS..granted.len()]);
            (self.feature, self.topic) = (Some(grant), Some(rules.label(grant).clone()));
        }
        self
    }

    pub(crate) fn amount(self, amount: Fixed) -> Self {
        self.local(AMOUNT, amount.get())
    }

    pub(crate) fn local(mut self, slot: usize, value: f64) -> Self {
        self.locals[slot] = value;
        self
    }

    pub(crate) fn topic(self, topic: Arc<str>) -> Self {
        Self { topic: Some(topic), ..self }
    }

    pub(crate) fn detail(self, detail: Option<Arc<str>>) -> Self {
        Self { detail, ..self }
    }

    pub(crate) fn area(self, area: bool) -> Self {
        Self { area, ..self }
    }

    pub(crate) fn on(self, occasion: Occasion) -> Self {
        Self { occasion, ..self }
    }
}

impl Scene<'_, '_> {
    /// Records an event that follows from `cause`, and returns its id.
    #[inline(always)]
    pub(crate) fn log(&mut self, cause: EventId, entry: impl FnOnce(&mut Scene<'_, '_>) -> Entry) -> EventId {
        if self.battle.journal.recording { self.apart(|scene| scene.describe(cause, entry)) } else { 0 }
    }

    #[cold]
    fn describe(&mut self, cause: EventId, entry: impl FnOnce(&mut Self) -> Entry) -> EventId {
        let entry = entry(self);
        self.record(cause, entry)
    }

    fn record(&mut self, cause: EventId, entry: Entry) -> EventId {
        let rules = &self.program.rules;
        let who = entry.parties.map(|parties| parties.owner);
        let feature = entry.feature.map(|grant| &rules.feature(grant).messages);
        let class = who.map(|who| &rules.classes[self.battle.roster[who].class].messages);
        let message = entry.line.and_then(|line| {
            [feature, class, Some(&rules.messages)]
                .into_iter()
                .flatten()
                .find_map(|messages| messages.get(line))
        });
        let words = Words {
            topic: entry.topic.as_deref().unwrap_or(""),
            detail: entry.detail.as_deref().unwrap_or(""),
            area: entry.area,
        };
        let text = message.map_or(entry.text, |message| {
            self.eval(entry.parties.unwrap_or_default(), &entry.locals)
                .on(entry.occasion)
                .render(message, words)
        });
        let vitals = who.filter(|_| self.battle.journal.explaining).map(|who| self.vitals(who));
        self.battle.journal.record(cause, who.map(|who| self.handle(who).entity), entry.kind, text, vitals)
    }

    fn vitals(&self, who: CharacterId) -> Vitals {
        let (rules, handle) = (&self.program.rules, self.handle(who));
        let pool = |pool| {
            let gauge = self.characters.gauge(handle, pool);
            (rules.pools[pool].name.clone(), [gauge.current.get(), gauge.max.get()])
        };
        let statuses = self
            .characters
            .statuses(handle)
            .iter()
            .map(|borne| (rules.label(borne.status.into()).clone(), borne.stacks()));
        Vitals {
            level: self.characters.experience(handle).level,
            pools: rules.pools.ids().map(pool).collect(),
            statuses: statuses.collect(),
        }
    }
}
