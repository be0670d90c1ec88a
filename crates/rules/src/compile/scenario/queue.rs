//! Lays a scenario's nested actions out in one line, and declares the characters that they spawn.
//!
//! A `Repeat` is written out lap by lap, so `lap` is a constant, and each lap has fights and characters of its own.
//! Branches become jumps, which all lead forward. No formula about the battle is compiled yet, since one may name a
//! character who is spawned further down.

use std::collections::BTreeSet;

use skirmish_formula::number;

use super::cast::{Entry, Naming, Site};
use super::compiler::ScenarioCompiler;
use crate::Span;
use crate::compile::formulas::place::Place;
use crate::spec::{self, Action, Spanned};

const MAX_ACTIONS: usize = 100_000;
const MAX_REPEATED_BYTES: usize = 16 << 20;

pub(in crate::compile) struct Plan<'a> {
    pub(in crate::compile) opening: Vec<Entry<'a>>,
    /// One for each step of the queue.
    pub(in crate::compile) actions: Vec<Planned<'a>>,
    /// Whether it branches, or any of its characters arrive late.
    pub(in crate::compile) is_run: bool,
}

pub(in crate::compile) struct Planned<'a> {
    pub(in crate::compile) span: Span,
    pub(in crate::compile) lap: Option<u32>,
    pub(in crate::compile) action: Written<'a>,
}

/// Each number is the index of a step.
pub(in crate::compile) enum Written<'a> {
    Plain(&'a Spanned<Action>),
    Spawn(Vec<Entry<'a>>),
    Branch {
        when: &'a spec::Formula,
        otherwise: u32,
    },
    Jump(u32),
    /// An action with options. `starts` has where each option begins, and then where the last one ends.
    Fork {
        action: &'a Spanned<Action>,
        starts: Vec<u32>,
    },
}

struct Planner<'c, 'p, 'a> {
    compiler: &'c mut ScenarioCompiler<'p>,
    plan: Plan<'a>,
    naming: Naming<'a>,
    site: Site,
    /// How many `Repeat`s around the current action have laps still to come.
    open_repeats: usize,
    /// The first actions of the lists that have been laid out.
    seen: BTreeSet<Span>,
    /// The laps and actions that `Repeat`s have written out, and the size of their text.
    repeated: (usize, usize),
}

impl ScenarioCompiler<'_> {
    pub(in crate::compile) fn plan<'a>(
        &mut self,
        opening: &'a [spec::Character],
        actions: &'a [Spanned<Action>],
    ) -> Plan<'a> {
        let mut planner = Planner::new(self, Site::Queue);
        planner.plan.opening = planner.compiler.declare(opening, Site::Fixed, &mut planner.naming);
        planner.compiler.program.script.opening_cast = planner.compiler.program.script.cast.len();
        planner.list(actions);
        planner.plan
    }

    /// The plan of an action that a host submits, which must be a single step.
    pub(in crate::compile) fn plan_for_host<'a>(&mut self, action: &'a Spanned<Action>) -> Option<Plan<'a>> {
        if action.value.shapes_queue() || matches!(action.value, Action::Reward { .. }) {
            let help = "put it in the scenario's `actions`";
            self.error(action.span, "this action cannot be added to a battle that has begun", help);
            return None;
        }
        let mut planner = Planner::new(self, Site::Fixed);
        planner.action(action);
        Some(planner.plan)
    }

    /// The value of a condition that depends on nothing but `lap` and constants.
    fn settled_by_lap(&mut self, when: &spec::Formula) -> Option<bool> {
        self.lap?;
        let (errors, warnings) = (self.problems.len(), self.program.warnings.len());
        self.has_read_lap = false;
        let value = self.constant_at(Place::constant(), when);
        let is_settled = self.has_read_lap && self.problems.len() == errors;
        self.problems.truncate(errors);
        self.program.warnings.truncate(warnings);
        is_settled.then(|| number::holds(value))
    }
}

impl<'c, 'p, 'a> Planner<'c, 'p, 'a> {
    fn new(compiler: &'c mut ScenarioCompiler<'p>, site: Site) -> Self {
        let plan = Plan { opening: Vec::new(), actions: Vec::new(), is_run: false };
        let (naming, seen) = Default::default();
        Self { compiler, plan, naming, site, open_repeats: 0, seen, repeated: (0, 0) }
    }

    fn here(&self) -> u32 {
        self.plan.actions.len() as u32
    }

    fn push(&mut self, span: Span, action: Written<'a>) -> usize {
        self.plan.actions.push(Planned { span, lap: self.compiler.lap, action });
        self.plan.actions.len() - 1
    }

    /// Makes the branch or jump at `from` lead to the next step.
    fn land(&mut self, from: usize) {
        let here = self.here();
        if let Written::Jump(to) | Written::Branch { otherwise: to, .. } = &mut self.plan.actions[from].action
        {
            *to = here;
        }
    }

    fn list(&mut self, actions: &'a [Spanned<Action>]) {
        actions.iter().for_each(|action| self.action(action));
    }

    fn nested(&mut self, actions: &'a [Spanned<Action>]) {
        self.seen.extend(actions.first().map(|first| first.span));
        let outer = std::mem::replace(&mut self.site, Site::Nested);
        self.naming.pass_time();
        self.list(actions);
        self.naming.pass_time();
        self.site = outer;
    }

    /// Lays out a list that cannot run here, unless another lap has it or may. Its names must be known, and its
    /// mistakes found, whatever the number of laps.
    fn unreachable(&mut self, actions: &'a [Spanned<Action>]) {
        let is_due = |first: &&Spanned<Action>| self.open_repeats == 0 && !self.seen.contains(&first.span);
        if let Some(first) = actions.first().filter(is_due) {
            let (skip, taken) = (self.push(first.span, Written::Jump(0)), self.naming.taken.clone());
            self.nested(actions);
            self.land(skip);
            self.naming.taken = taken;
        }
    }

    /// Lays out lists of which just one runs, and returns where each begins.
    fn alternatives(&mut self, span: Span, lists: &[&'a [Spanned<Action>]]) -> Vec<u32> {
        let (before, mut starts, mut exits) = (self.naming.taken.clone(), Vec::new(), Vec::new());
        let mut after = before.clone();
        for (place, list) in lists.iter().enumerate() {
            starts.push(self.here());
            self.nested(list);
            after.merge(std::mem::replace(&mut self.naming.taken, before.clone()));
            exits.extend((place + 1 < lists.len()).then(|| self.push(span, Written::Jump(0))));
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        self.naming.taken = after;
        starts
    }

    fn action(&mut self, action: &'a Spanned<Action>) {
        let span = action.span;
        self.plan.is_run |= action.value.shapes_queue();
        match &action.value {
            Action::Spawn { characters } => {
                let entries = self.compiler.declare(characters, self.site, &mut self.naming);
                self.plan.is_run |= entries.iter().any(|entry| entry.is_late);
                self.push(span, Written::Spawn(entries));
            }
            Action::If { when, then, otherwise } => {
                let lists = [then, otherwise].map(|list| list.as_deref().unwrap_or_default());
                if let Some(holds) = self.compiler.settled_by_lap(when) {
                    self.unreachable(lists[usize::from(holds)]);
                    return self.nested(lists[usize::from(!holds)]);
                }
                let head = self.push(span, Written::Jump(0));
                let otherwise = self.alternatives(span, &lists)[1];
                self.plan.actions[head].action = Written::Branch { when, otherwise };
            }
            Action::Repeat { times, actions } => self.repeat(span, times, actions),
            Action::OneOf { .. } | Action::Choose { .. } => {
                let head = self.push(span, Written::Jump(0));
                let lists = Vec::from_iter(action.value.lists().into_iter().map(Vec::as_slice));
                let mut starts = self.alternatives(span, &lists);
                starts.push(self.here());
                self.plan.actions[head].action = Written::Fork { action, starts };
            }
            plain => {
                self.naming.follow(plain);
                self.push(span, Written::Plain(action));
            }
        }
    }

    fn repeat(&mut self, span: Span, times: &spec::Formula, actions: &'a [Spanned<Action>]) {
        let (outer, errors) = (self.compiler.lap, self.compiler.problems.len());
        let value = self.compiler.constant(times);
        // What is too large to be whole is past the limit.
        let Some(laps) = number::whole(value.min(1e9)).and_then(|whole| u32::try_from(whole).ok()) else {
            let help = "give a whole number from 0; `floor` makes one whole";
            return self.compiler.error(times.span, format!("`times` cannot be {value}"), help);
        };
        if actions.is_empty() {
            return self.compiler.error(span, "this loop has no actions", "give it some, or remove it");
        } else if laps == 0 {
            self.compiler.lap = Some(1);
            self.unreachable(actions);
        }
        let bytes =
            actions.iter().map(|action| (action.span.end - action.span.start) as usize).sum::<usize>();
        let fits = self.has_room(times.span, laps as usize, [actions.len(), bytes]);
        for lap in (1..=laps).take_while(|_| fits) {
            let is_open = usize::from(lap < laps);
            (self.compiler.lap, self.open_repeats) = (Some(lap), self.open_repeats + is_open);
            self.nested(actions);
            self.open_repeats -= is_open;
            if self.compiler.problems.len() > errors {
                break;
            }
        }
        self.compiler.lap = outer;
    }

    /// Counts the laps of a list with so many actions and bytes against the limits, and reports one that is passed.
    fn has_room(&mut self, span: Span, laps: usize, [actions, bytes]: [usize; 2]) -> bool {
        let (all_actions, all_bytes) = &mut self.repeated;
        *all_actions = all_actions.saturating_add(laps.saturating_mul(actions));
        *all_bytes = all_bytes.saturating_add(laps.saturating_mul(bytes));
        let fits = *all_actions <= MAX_ACTIONS && *all_bytes <= MAX_REPEATED_BYTES;
        if !fits {
            let message =
                "with each lap written out, the `Repeat`s are past the limit of 100,000 actions or 16 MiB";
            self.compiler.error(
                span,
                message,
                "lower `times`; the effect `Repeat` in a `Do` can go on for longer",
            );
        }
        fits
    }
}
