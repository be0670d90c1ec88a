//! Which line an event follows from, and so whose "why" its working is.
//!
//! An event carries all the working since the one before it. That of a silent event belongs to the
//! line that it follows from, or, in an action that has had no line yet, to the action's first.
//! What belongs to no line is left out, since it would pass for the working of another.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use skirmish_engine::{Event, EventKind, Outcome};
use skirmish_formula::number::plain;

use crate::html::frame::name;

/// How many events of one turn are remembered as causes.
const MAX_LINKS: usize = 10_000;
/// How many lines of working may wait for a line of the log.
const MAX_WAITING: usize = 1_000;
/// What a hit is `using` if it is part of a basic attack.
const ATTACK: &str = "attack";

#[derive(Debug)]
pub(super) struct Causes {
    /// The events of the current turn, by id.
    links: BTreeMap<u64, Link>,
    /// The last heading, until the first turn under it brings the working of the turn order.
    heading: Option<usize>,
    /// The working of an action that has had no line yet, and the id of the action.
    waiting: (u64, Vec<String>),
    /// The working of the parts of a walk that has had no line yet.
    walked: Vec<String>,
    /// If the last event was a `Say` with a line: its speaker, its cause and its step.
    said: Option<(Arc<str>, Option<u64>, usize)>,
    /// Who last applied a status to a character, and at which step, if it had a line.
    applied: HashMap<[Arc<str>; 2], (Arc<str>, Option<usize>)>,
}

#[derive(Clone, Debug)]
struct Link {
    /// The first event of its chain of causes within the turn.
    root: u64,
    /// The step of its own line, or else of the nearest among its causes.
    line: Option<usize>,
    /// If it is an action, what its hits are `using`.
    action: Option<Arc<str>>,
    is_silent: bool,
}

impl Default for Causes {
    /// The opening step is a heading too.
    fn default() -> Self {
        Self {
            links: BTreeMap::new(),
            heading: Some(0),
            waiting: Default::default(),
            walked: Vec::new(),
            said: None,
            applied: HashMap::new(),
        }
    }
}

impl Causes {
    fn cause_of(&self, event: &Event) -> Option<&Link> {
        self.links.get(&event.cause?)
    }

    /// The step of the nearest line among an event's causes, short of its turn.
    pub(super) fn line_behind(&self, event: &Event) -> Option<usize> {
        self.announcement(event).or_else(|| self.cause_of(event)?.line)
    }

    /// The step that tells of a silent action in the ruleset's own words, just before it: "Ann strikes back".
    pub(super) fn announcement(&self, event: &Event) -> Option<usize> {
        use EventKind::*;
        let (Attack { who, .. } | Cast { who, .. } | Use { who, .. }) = &event.kind else { return None };
        let (speaker, cause, step) = self.said.as_ref()?;
        (speaker == who && *cause == event.cause && event.text.trim().is_empty()).then_some(*step)
    }

    /// Takes the next event, with its `step` if it has a line. Returns working, and the step that it explains.
    pub(super) fn push(&mut self, event: &Event, step: Option<usize>) -> Option<(usize, Vec<String>)> {
        use EventKind::*;
        let behind = self.line_behind(event);
        self.said = if let (Say { who, .. }, Some(step)) = (&event.kind, step) {
            Some((who.clone(), event.cause, step))
        } else {
            None
        };
        let own = if is_worked_out(&event.kind) { &event.explanation[..] } else { &[] };
        if matches!(event.kind, FightStart { .. } | Round { .. } | Turn { .. } | FightEnd { .. }) {
            self.links.clear();
            self.walked.clear();
            let heading = self.heading.take();
            if matches!(event.kind, FightStart { .. } | Round { .. }) {
                self.heading = step.or(heading);
            }
            let owner = if matches!(event.kind, Turn { .. }) { heading } else { step };
            return Some((owner?, own.to_vec()));
        }
        let root = self.cause_of(event).map_or(event.id, |cause| cause.root);
        let (line, origin) = (step.or(behind), step.and_then(|_| self.origin(event)));
        self.link(event, root, line);
        if self.waiting.0 != root {
            self.waiting = (root, Vec::new());
        }
        // The parts of a walk do not follow from each other, but the next one with a line tells of them all.
        if let Walk { source: None, next, .. } = &event.kind {
            if next.is_some() && line.is_none() {
                self.walked.extend(own.iter().take(MAX_WAITING - self.walked.len()).cloned());
                return None;
            }
            self.waiting.1.append(&mut self.walked);
        }
        self.waiting.1.extend(origin.into_iter().chain(own.iter().cloned()));
        self.waiting.1.truncate(MAX_WAITING);
        line.map(|line| (line, std::mem::take(&mut self.waiting.1)))
    }

    fn link(&mut self, event: &Event, root: u64, line: Option<usize>) {
        let mut action = None;
        match &event.kind {
            EventKind::Attack { .. } => action = Some(ATTACK.into()),
            EventKind::Cast { ability: using, .. } | EventKind::Use { item: using, .. } => {
                action = Some(using.clone())
            }
            EventKind::Apply { who, status, source, .. } => {
                self.applied.insert([who.clone(), status.clone()], (source.clone(), line));
            }
            // A ruleset may keep an action silent, and tell of it in its own words.
            EventKind::Say { .. } => {
                let cause = event.cause.and_then(|cause| self.links.get_mut(&cause));
                if let Some(cause) = cause.filter(|cause| cause.action.is_some() && cause.is_silent) {
                    cause.line = line;
                }
            }
            _ => {}
        }
        self.links.insert(event.id, Link { root, line, action, is_silent: event.text.trim().is_empty() });
        if self.links.len() > MAX_LINKS {
            self.links.pop_first();
        }
    }

    /// Where a hit or a healing comes from, if a trigger caused it: no line announces that.
    fn origin(&self, event: &Event) -> Option<String> {
        let (who, source, using, what) = match &event.kind {
            EventKind::Damage { who, source, using, kind, amount, .. } => {
                let kind = kind.as_ref().map_or(String::new(), |kind| name(kind) + " ");
                (who, source, using, format!("{} {kind}damage", plain(*amount)))
            }
            EventKind::Heal { who, source, using, amount, .. } => {
                (who, source, using, format!("{} health", plain(*amount)))
            }
            _ => return None,
        };
        if event.cause.is_none()
            || self.cause_of(event).is_some_and(|cause| cause.action.as_ref() == Some(using))
        {
            return None;
        }
        Some(match self.applied.get(&[who.clone(), using.clone()]).filter(|(by, _)| by == source) {
            Some((by, step)) => {
                let when = step.map_or(String::new(), |step| format!(" at step {step}"));
                format!("{what} from {}, which {} applied{when}", name(using), name(by))
            }
            None => format!("{what} from {}'s {}", name(source), name(using)),
        })
    }
}

/// Whether formulas lead to such an event. If none do, any working that it carries is left over from before.
fn is_worked_out(kind: &EventKind) -> bool {
    use EventKind::*;
    match kind {
        FightEnd { outcome, .. } => *outcome == Outcome::Undecided,
        Enter { source, .. } => source.is_some(),
        FightStart { .. } | Round { .. } | Skip { .. } | Expire { .. } => false,
        Defeat { .. } | Leave { .. } | Item { .. } | Total { .. } | Map { .. } | Place { .. } => false,
        _ => true,
    }
}
