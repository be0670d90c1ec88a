//! Gathers a battle's events into the steps of a replay.
//!
//! A step is a line of the log, together with the silent events that follow it. Once the limits
//! are reached, lines are only counted, and one last step jumps to the end of the battle.

use skirmish_engine::{Event, EventKind, Outcome};
use skirmish_rules::Scenario;

use super::cast::{Cast, Changes, State, Strength};
use super::causes::Causes;
use super::field::{Field, Scene};
use super::lines::{line, parties, tone, walk_so_far};
use crate::html::frame::{name, sentence};
use crate::words::count;

const MAX_STEPS: usize = 3_000;
/// About how much of the page the steps may take, apart from their explanations.
const MAX_STEP_BYTES: usize = 1_500_000;
const MAX_EXPLANATION_BYTES: usize = 1_500_000;
/// About what markup or JSON adds to each piece of text.
const OVERHEAD_BYTES: usize = 24;

/// One battle's events, which must come with explanations, gathered for a replay.
#[derive(Debug)]
pub struct Replay {
    pub(super) cast: Cast,
    /// The map, if there is one.
    pub(super) field: Option<Field>,
    /// The first is the state before any line.
    pub(super) steps: Vec<Step>,
    /// The first step of each fight, and its name.
    pub(super) fights: Vec<(usize, String)>,
    pub(super) rounds: u64,
    /// How the battle ended, and after how many actions.
    pub(super) ending: Option<(Outcome, u64)>,
    pub(super) left_out: LeftOut,
    causes: Causes,
    /// Changes that wait for the next line, so that the last of a fight still shows who fought it.
    upcoming: Option<Changes>,
    /// A walk that is under way and has had no line yet. It gets one if any other line interrupts it.
    untold_walk: Option<Event>,
    /// Whether anybody has fallen or left since the field was last cleared.
    has_losses: bool,
    /// Whether a turn has begun that has had no line yet.
    is_new_turn: bool,
    step_bytes: usize,
    explanation_bytes: usize,
}

#[derive(Debug, Default)]
pub(super) struct LeftOut {
    pub(super) lines: u64,
    pub(super) explanations: bool,
}

#[derive(Debug, Default)]
pub(super) struct Step {
    /// The id of its line's event.
    pub(super) event: u64,
    pub(super) text: String,
    /// The class of its line in `replay.css`.
    pub(super) tone: &'static str,
    /// Whether the step's line is the first of a turn.
    pub(super) opens_turn: bool,
    pub(super) explanation: Vec<String>,
    /// The cards of those whom it concerns, or what follows from it does; its subject's first.
    pub(super) concerns: Vec<usize>,
    pub(super) changes: Changes,
    pub(super) scene: Scene,
    pub(super) strengths: Vec<Strength>,
    /// The name and the team of the first who falls in it.
    pub(super) defeat: Option<(String, Option<usize>)>,
    /// The step that it follows from.
    cause: Option<usize>,
}

impl Replay {
    /// For a battle of `scenario`, before its first event.
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            cast: Cast::default(),
            field: Field::new(scenario),
            steps: vec![Step { text: "The battle begins".into(), tone: "heading", ..Step::default() }],
            fights: Vec::new(),
            rounds: 0,
            ending: None,
            left_out: LeftOut::default(),
            causes: Causes::default(),
            upcoming: None,
            untold_walk: None,
            has_losses: false,
            is_new_turn: false,
            step_bytes: 0,
            explanation_bytes: 0,
        }
    }

    /// Takes the next event.
    pub fn push(&mut self, event: &Event) {
        if matches!(event.kind, EventKind::Walk { source: None, .. }) {
            let walker = parties(&event.kind)[0];
            self.untold_walk.take_if(|walk| parties(&walk.kind)[0] == walker);
        }
        let has_room = !self.is_full();
        if let Some(walk) = self.untold_walk.take_if(|_| has_room && line(event, false).is_some()) {
            self.take(&walk);
        }
        self.take(event);
        self.untold_walk = walk_so_far(event).or(self.untold_walk.take());
    }

    fn is_full(&self) -> bool {
        self.steps.len() > MAX_STEPS || self.step_bytes > MAX_STEP_BYTES
    }

    fn take(&mut self, event: &Event) {
        let is_full = self.is_full();
        let sets_up =
            matches!(event.kind, EventKind::FightStart { .. } | EventKind::Enter { source: None, .. });
        if is_full || sets_up && (self.steps.len() > 1 || self.has_losses) {
            self.upcoming.get_or_insert_default();
        }
        match &event.kind {
            EventKind::FightStart { fight, .. } if !is_full => {
                self.fights.push((self.steps.len(), name(fight)))
            }
            EventKind::Round { .. } => self.rounds += 1,
            EventKind::Turn { .. } => self.is_new_turn = true,
            EventKind::Defeat { .. } | EventKind::Leave { .. } => self.has_losses = true,
            EventKind::End { outcome, actions, .. } => self.ending = Some((outcome.clone(), *actions)),
            _ => {}
        }
        let cause = self.causes.line_behind(event);
        let mut text = line(event, cause == Some(self.steps.len() - 1));
        if is_full && self.ending.is_none() {
            self.left_out.lines += u64::from(text.take().is_some());
        }
        let step = text.map(|text| self.add_step(event, text, cause));
        self.follow_cast(event, sets_up);
        if let (Some(field), Some(last)) = (&mut self.field, self.steps.last_mut()) {
            self.step_bytes += field.push(event, !is_full);
            if self.upcoming.is_none() {
                let is_told = step.or(self.causes.announcement(event)).is_some();
                field.settle(&mut last.scene, is_told.then_some(event));
            }
        }
        if is_full && self.ending.is_none() {
            return;
        }
        self.involve(step.or(cause), event);
        if let Some((step, working)) = self.causes.push(event, step) {
            self.explain(step, &working);
        }
        if let (EventKind::Defeat { who, .. }, Some(step)) = (&event.kind, self.steps.last_mut()) {
            step.defeat.get_or_insert_with(|| (name(who), self.cast.team_of(who)));
        }
    }

    fn add_step(&mut self, event: &Event, mut text: String, cause: Option<usize>) -> usize {
        if self.left_out.lines > 0 {
            text = format!("{text}, {} later", count(self.left_out.lines, "line"));
        }
        self.step_bytes += text.len() + OVERHEAD_BYTES;
        let (tone, changes) = (tone(&event.kind), self.upcoming.take().unwrap_or_default());
        let opens_turn = std::mem::take(&mut self.is_new_turn);
        self.steps.push(Step { event: event.id, text, tone, opens_turn, changes, cause, ..Step::default() });
        self.steps.len() - 1
    }

    /// Brings the cards and the teams' health up to date.
    fn follow_cast(&mut self, event: &Event, sets_up: bool) {
        let mut changes = Changes::new();
        if sets_up && std::mem::take(&mut self.has_losses) {
            self.cast.clear_the_field(&mut changes);
        }
        match &event.kind {
            EventKind::Enter { who, class, team, reserve, .. } => {
                self.cast.enter(who, class, team, &mut changes);
                self.cast.bench(who, *reserve, &mut changes);
            }
            EventKind::Switch { who, replaces, .. } => {
                if let Some(leaver) = replaces {
                    self.cast.bench(leaver, true, &mut changes);
                }
                self.cast.bench(who, false, &mut changes);
            }
            _ => {}
        }
        if let ([Some(who), _], Some(vitals)) = (parties(&event.kind), &event.vitals) {
            self.cast.update(who, vitals, matches!(event.kind, EventKind::Leave { .. }), &mut changes);
        }
        self.step_bytes += changes.values().flatten().map(bytes).sum::<usize>();
        let step = self.steps.last_mut().expect("there is always an opening step");
        self.upcoming.as_mut().unwrap_or(&mut step.changes).extend(changes);
        if self.upcoming.is_none() {
            step.strengths = self.cast.strengths().collect();
        }
    }

    /// Has a step, and all that it follows from, concern those in an event.
    fn involve(&mut self, mut step: Option<usize>, event: &Event) {
        let cards = parties(&event.kind).map(|who| self.cast.card_of(who?));
        while let Some(Step { concerns, cause, .. }) = step.map(|step| &mut self.steps[step]) {
            for card in cards.into_iter().flatten() {
                concerns.extend((!concerns.contains(&card)).then_some(card));
            }
            step = *cause;
        }
    }

    fn explain(&mut self, step: usize, working: &[String]) {
        if self.explanation_bytes > MAX_EXPLANATION_BYTES {
            self.left_out.explanations |= !working.is_empty();
            return;
        }
        for line in working.iter().map(|line| sentence(line)) {
            self.explanation_bytes += line.len() + OVERHEAD_BYTES;
            self.steps[step].explanation.push(line);
        }
    }
}

/// About how much of the page a state takes.
fn bytes(state: &State) -> usize {
    let names =
        state.pools.iter().map(|(pool, ..)| pool).chain(&state.statuses).chain(state.hand.iter().flatten());
    2 * OVERHEAD_BYTES + names.map(|name| name.len() + OVERHEAD_BYTES).sum::<usize>()
}
