//! Gathers a battle's events into the steps of a replay, in bounded memory.
//!
//! A step is a line of the log, together with the silent events that follow it. Once the limits
//! are reached, lines are only counted, and one last step jumps to the end of the battle.

use std::collections::BTreeMap;

use serde::Serialize;
use skirmish_engine::{Event, EventKind, Outcome, Vitals};
use skirmish_formula::number::plain;

use crate::html::frame::{name, sentence};
use crate::words::count;

const MAX_STEPS: usize = 3_000;
/// About how much of the page the steps may take, apart from their explanations.
const MAX_STEP_BYTES: usize = 1_500_000;
const MAX_EXPLANATION_BYTES: usize = 1_500_000;
/// About what markup or JSON adds to each piece of text.
const OVERHEAD_BYTES: usize = 24;
const MAX_TEAMS: usize = 24;
const MAX_MEMBERS: usize = 12;
const MAX_CHARACTERS: usize = 60;
const MAX_POOLS: usize = 4;
const MAX_STATUSES: usize = 8;
const MAX_TEXT_LINES: usize = 20;

/// One battle's events, which must come with explanations, gathered for a replay.
#[derive(Debug)]
pub struct Replay {
    pub(super) teams: Vec<String>,
    pub(super) characters: Vec<Character>,
    /// The first is the state before any line.
    pub(super) steps: Vec<Step>,
    pub(super) rounds: u64,
    /// How it ended, and after how many actions.
    pub(super) ending: Option<(Outcome, u64)>,
    pub(super) left_out: LeftOut,
    /// The working of silent events that belong to the next line.
    waiting: Vec<String>,
    step_bytes: usize,
    explanation_bytes: usize,
}

#[derive(Debug, Default)]
pub(super) struct LeftOut {
    pub(super) characters: u64,
    pub(super) lines: u64,
    pub(super) explanations: bool,
    pub(super) pools: bool,
}

#[derive(Debug)]
pub(super) struct Character {
    pub(super) name: String,
    pub(super) class: String,
    pub(super) team: usize,
    latest: Option<State>,
}

/// What a character's card shows.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct State {
    level: u32,
    /// Each pool's name, content and maximum, health first.
    pools: Vec<(String, f64, f64)>,
    statuses: Vec<String>,
    /// Whether it is a summon that has left.
    pub(super) gone: bool,
}

#[derive(Debug, Default)]
pub(super) struct Step {
    /// The id of its line's event.
    pub(super) event: u64,
    pub(super) text: String,
    /// The class of its line in `replay.css`.
    pub(super) tone: &'static str,
    pub(super) explanation: Vec<String>,
    /// The characters that it concerns, its subject first.
    pub(super) concerns: Vec<usize>,
    /// The new state of each character that it changes.
    pub(super) changes: BTreeMap<usize, State>,
}

impl Default for Replay {
    fn default() -> Self {
        Self {
            teams: Vec::new(),
            characters: Vec::new(),
            steps: vec![Step { text: "The battle begins".into(), tone: "heading", ..Step::default() }],
            rounds: 0,
            ending: None,
            left_out: LeftOut::default(),
            waiting: Vec::new(),
            step_bytes: 0,
            explanation_bytes: 0,
        }
    }
}

impl Replay {
    /// Takes the next event.
    pub fn push(&mut self, event: &Event) {
        match &event.kind {
            EventKind::Enter { who, class, team, .. } => self.enter(who, class, team),
            EventKind::Round { .. } => self.rounds += 1,
            EventKind::End { outcome, actions, .. } => self.ending = Some((outcome.clone(), *actions)),
            _ => {}
        }
        let parties = parties(&event.kind).map(|who| self.find(who?));
        let follows_line = event.cause.is_some_and(|cause| cause >= self.last_step().event);
        let (full, last) =
            (self.steps.len() > MAX_STEPS || self.step_bytes > MAX_STEP_BYTES, self.ending.is_some());
        let text = line(event, follows_line);
        let state =
            parties[0].zip(event.vitals.as_ref()).and_then(|(who, vitals)| self.update(who, event, vitals));
        if full && !last {
            self.left_out.lines += u64::from(text.is_some());
            return;
        }
        self.keep_explanation(&event.explanation);
        let belongs_to_last = text.is_some() || follows_line;
        if let Some(mut text) = text {
            if self.left_out.lines > 0 {
                text = format!("{text}, {} later", count(self.left_out.lines, "line"));
            }
            self.step_bytes += text.len() + OVERHEAD_BYTES;
            self.steps.push(Step { event: event.id, text, tone: tone(&event.kind), ..Step::default() });
        }
        let step = self.steps.last_mut().expect("there is always an opening step");
        if belongs_to_last {
            step.explanation.append(&mut self.waiting);
            // A turn follows from its round, whose heading is about nobody.
            for who in parties.into_iter().flatten().filter(|_| step.tone != "heading") {
                step.concerns.extend((!step.concerns.contains(&who)).then_some(who));
            }
        }
        if let Some((who, state)) = state {
            self.step_bytes += state.bytes();
            step.changes.insert(who, state);
        }
        if full {
            let latest = self.characters.iter().enumerate();
            step.changes.extend(latest.filter_map(|(who, character)| Some((who, character.latest.clone()?))));
        }
    }

    fn last_step(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    fn find(&self, who: &str) -> Option<usize> {
        self.characters.iter().position(|character| character.name == who)
    }

    fn enter(&mut self, who: &str, class: &str, team_name: &str) {
        if self.find(who).is_some() {
            return;
        }
        let team = self.teams.iter().position(|team| team == team_name).unwrap_or(self.teams.len());
        let members = self.characters.iter().filter(|character| character.team == team).count();
        if team == MAX_TEAMS || members == MAX_MEMBERS || self.characters.len() == MAX_CHARACTERS {
            self.left_out.characters += 1;
            return;
        }
        self.teams.extend((members == 0).then(|| team_name.to_owned()));
        self.characters.push(Character { name: who.into(), class: name(class), team, latest: None });
    }

    /// Notes a character's state, and returns it if it is new.
    fn update(&mut self, who: usize, event: &Event, vitals: &Vitals) -> Option<(usize, State)> {
        // Health comes first, and is shown even if there can be none of it.
        let pools =
            vitals.pools.iter().enumerate().filter(|(index, (_, [_, max]))| *index == 0 || *max > 0.0);
        self.left_out.pools |= pools.clone().count() > MAX_POOLS;
        let status = |(status, stacks): (&std::sync::Arc<str>, &u32)| match stacks {
            0 | 1 => name(status),
            _ => format!("{} ×{stacks}", name(status)),
        };
        let more = vitals.statuses.len().saturating_sub(MAX_STATUSES);
        let more = (more > 0).then(|| format!("{more} more"));
        let state = State {
            level: vitals.level,
            pools: pools.take(MAX_POOLS).map(|(_, (pool, [now, max]))| (name(pool), *now, *max)).collect(),
            statuses: vitals.statuses.iter().take(MAX_STATUSES).map(status).chain(more).collect(),
            gone: matches!(event.kind, EventKind::Leave { .. }),
        };
        let before = self.characters[who].latest.replace(state.clone());
        (before.as_ref() != Some(&state)).then_some((who, state))
    }

    fn keep_explanation(&mut self, lines: &[String]) {
        if self.explanation_bytes > MAX_EXPLANATION_BYTES {
            self.left_out.explanations |= !lines.is_empty();
            return;
        }
        for line in lines.iter().map(|line| sentence(line)) {
            self.explanation_bytes += line.len() + OVERHEAD_BYTES;
            self.waiting.push(line);
        }
    }
}

impl State {
    /// Its health, and the most that it can have.
    pub(super) fn health(&self) -> [f64; 2] {
        self.pools.first().map_or([0.0; 2], |(_, now, max)| [*now, *max])
    }

    fn bytes(&self) -> usize {
        let names = self.pools.iter().map(|(pool, ..)| pool).chain(&self.statuses);
        2 * OVERHEAD_BYTES + names.map(|name| name.len() + OVERHEAD_BYTES).sum::<usize>()
    }
}

/// An event's line, if it has one. A change of health always shows, even if the ruleset keeps it silent.
fn line(event: &Event, follows_line: bool) -> Option<String> {
    match &event.kind {
        EventKind::Expect { holds: true, .. } => None,
        EventKind::Expect { that, at, .. } => Some(sentence(&format!("FAILED: {that} ({at})"))),
        EventKind::End { .. } => Some("The battle ends".into()),
        _ if !event.text.trim().is_empty() => {
            let mut lines =
                event.text.trim_matches('\n').split('\n').map(|line| sentence(&line.replace('\t', "  ")));
            let mut shown: Vec<_> = lines.by_ref().take(MAX_TEXT_LINES).collect();
            shown.extend(lines.next().map(|_| "…".into()));
            Some(shown.join("\n"))
        }
        EventKind::Damage { who, health, .. } | EventKind::Heal { who, health, .. } if !follows_line => {
            Some(format!("({} has {} health)", name(who), plain(*health)))
        }
        _ => None,
    }
}

fn tone(kind: &EventKind) -> &'static str {
    use EventKind::*;
    match kind {
        FightStart { .. } | Round { .. } | FightEnd { .. } | End { .. } => "heading",
        Damage { .. } => "harm",
        Defeat { .. } | Expect { .. } => "defeat",
        Heal { .. } | Revive { .. } => "help",
        Apply { .. } | Skip { .. } => "status",
        Expire { .. } | Remove { .. } | Pool { .. } | Refused { .. } => "quiet",
        _ => "plain",
    }
}

/// The character that an event is about, and the other one in it.
fn parties(kind: &EventKind) -> [Option<&str>; 2] {
    use EventKind::*;
    match kind {
        Enter { who, source: other, .. }
        | Defeat { who, source: other, .. }
        | Attack { who, target: other, .. }
        | Cast { who, target: other, .. }
        | Use { who, target: other, .. } => [Some(who), other.as_deref()],
        Damage { who, source, .. }
        | Heal { who, source, .. }
        | Pool { who, source, .. }
        | Revive { who, source, .. }
        | Apply { who, source, .. } => [Some(who), Some(source)],
        Leave { who, .. }
        | Turn { who, .. }
        | Skip { who, .. }
        | Refused { who, .. }
        | Expire { who, .. }
        | Remove { who, .. }
        | Xp { who, .. }
        | LevelUp { who, .. }
        | Learn { who, .. }
        | Forget { who, .. }
        | Give { who, .. }
        | Equip { who, .. }
        | Unequip { who, .. }
        | Show { who, .. }
        | Item { who, .. }
        | Total { who, .. }
        | Say { who, .. } => [Some(who), None],
        _ => [None, None],
    }
}
