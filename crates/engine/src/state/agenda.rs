//! What a battle still has to do before its turn goes on: a stack of tasks.
//!
//! Triggers are pushed on top of what set them off, which is what makes them run depth first. A decision waits
//! here too, and whatever is under it goes on once it is answered.

use serde::{Deserialize, Serialize};
use skirmish_rules::program::{Address, Body, CharacterId, Effect, Limit, PARAMS, Program, TriggerId};

use super::decision::{Answer, Decision};
use super::intent::Intent;
use super::roster::Roster;
use super::task::{Frame, Task};
use crate::copy::CopyFrom;

/// A target that waits for a loop.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct LoopTarget {
    who: CharacterId,
    /// Whether it was defeated or in reserve when it was picked.
    was_down: bool,
    /// Whether it is the target from before the loop, which ends the loop.
    is_outer: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    tasks: Vec<Task>,
    /// The locals of all its lists, end to end.
    locals: Vec<f64>,
    /// The targets that loops have yet to visit, the next last.
    picked: Vec<LoopTarget>,
    /// The effect of each [`Task::Queued`].
    queued: Vec<Effect>,
    /// The triggers that are running, none of which may fire again.
    chain: Vec<(CharacterId, TriggerId)>,
    uses: TriggerUses,
}

impl CopyFrom for Agenda {
    fn copy_from(&mut self, Self { tasks, locals, picked, queued, chain, uses }: &Self) {
        self.tasks.copy_from(tasks);
        self.locals.copy_from(locals);
        self.picked.copy_from(picked);
        self.queued.copy_from(queued);
        self.chain.copy_from(chain);
        self.uses.this_turn.copy_from(&uses.this_turn);
        self.uses.this_fight.copy_from(&uses.this_fight);
    }
}

/// The stack of tasks.
impl Agenda {
    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    /// The tasks that are waiting, for a rule that changes or cancels one where it is.
    pub(crate) fn waiting(&mut self) -> &mut [Task] {
        &mut self.tasks
    }

    pub(crate) fn push(&mut self, task: Task) {
        self.tasks.push(task);
    }

    /// Adds tasks so that they are done in this order.
    pub(crate) fn push_in_order(&mut self, tasks: impl IntoIterator<Item = Task>) {
        let waiting = self.tasks.len();
        self.tasks.extend(tasks);
        self.tasks[waiting..].reverse();
    }

    pub(crate) fn pop(&mut self) -> Option<Task> {
        self.tasks.pop()
    }

    /// Adds what a program's own systems have asked for, with an effect for each [`Task::Queued`] among the tasks.
    pub(crate) fn queue(&mut self, tasks: &mut Vec<Task>, effects: &mut Vec<Effect>) {
        self.ask_again();
        self.push_in_order(tasks.drain(..));
        self.queued.extend(effects.drain(..).rev());
    }

    pub(crate) fn take_queued(&mut self) -> Option<Effect> {
        self.queued.pop()
    }
}

/// Decisions.
impl Agenda {
    /// The decision on top.
    pub(crate) fn decision(&self) -> Option<Decision> {
        if let Some(Task::Decide(decision)) = self.tasks.last() { Some(*decision) } else { None }
    }

    /// The decision that the battle has stopped at.
    pub(crate) fn awaited(&self) -> Option<Decision> {
        self.decision().filter(|decision| decision.answer == Answer::Awaited)
    }

    /// Whether all effects are done, so that at most decisions are left.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.tasks.iter().all(|task| matches!(task, Task::Decide(_)))
    }

    /// Gives the topmost decision that has been put to a policy its move.
    pub(crate) fn answer(&mut self, intent: Intent) {
        let asked = self.tasks.iter_mut().rev().find_map(|task| match task {
            Task::Decide(Decision { answer: answer @ (Answer::Free | Answer::Awaited), .. }) => Some(answer),
            _ => None,
        });
        if let Some(answer) = asked {
            *answer = Answer::Given(intent);
        }
    }

    /// Has the decision that the battle has stopped at be checked and asked afresh, since things are about to change.
    pub(crate) fn ask_again(&mut self) {
        if let Some(Task::Decide(Decision { answer: answer @ Answer::Awaited, .. })) = self.tasks.last_mut() {
            *answer = Answer::Free;
        }
    }
}

/// Lists of effects.
impl Agenda {
    /// Clears the locals that will not be read again, so that situations which differ only in those are one.
    pub(crate) fn forget_dead_locals(&mut self, program: &Program) {
        for task in &self.tasks {
            // A trigger's `when` is no instruction of its list.
            if let Task::Run(frame @ Frame { pending: false, finished: false, .. }) = task {
                program.inputs[frame.address as usize].dead.clear(&mut self.locals[frame.locals as usize..]);
            }
        }
    }

    /// Pushes a list of effects whose params are as in the `given` locals, and returns its own.
    #[inline(always)]
    pub(crate) fn push_list(&mut self, body: Body, frame: Frame, given: &[f64]) -> &mut [f64] {
        let start = self.locals.len();
        let picked = self.picked.len() as u32;
        self.tasks.push(Task::Run(Frame { address: body.start, locals: start as u32, picked, ..frame }));
        // Four at a time is a few stores for most lists, where an exact length would take two calls.
        while self.locals.len() < start + body.locals as usize {
            self.locals.extend_from_slice(&[0.0; 4]);
        }
        let locals = &mut self.locals[start..];
        if given.len() > PARAMS {
            locals.iter_mut().zip(given).skip(PARAMS).for_each(|(local, param)| *local = *param);
        }
        locals
    }

    /// The list that is being run, and its locals.
    pub(crate) fn top(&mut self) -> (&mut Frame, &mut [f64]) {
        let Some(Task::Run(frame)) = self.tasks.last_mut() else { unreachable!("a list is being run") };
        let locals = &mut self.locals[frame.locals as usize..];
        (frame, locals)
    }

    pub(crate) fn locals(&self) -> &[f64] {
        &self.locals
    }

    /// The locals from one list's on.
    pub(crate) fn locals_from(&mut self, start: u32) -> &mut [f64] {
        &mut self.locals[start as usize..]
    }

    /// Starts a loop of the list on top over these targets.
    pub(crate) fn begin_loop(&mut self, roster: &Roster, targets: &[CharacterId]) {
        let Frame { parties, target_was_down: was_down, .. } = *self.top().0;
        self.picked.push(LoopTarget { who: parties.target, was_down, is_outer: true });
        let target = |&who| LoopTarget { who, was_down: !roster.stands(who), is_outer: false };
        self.picked.extend(targets.iter().rev().map(target));
    }

    /// Binds a loop's next target, passing over any who have fallen since they were picked. After the last it
    /// binds the one from before the loop, and goes on at `exit`.
    pub(crate) fn next_target(&mut self, roster: &Roster, exit: Address) {
        while let Some(LoopTarget { who, was_down, is_outer }) = self.picked.pop() {
            if is_outer || was_down || roster.stands(who) {
                let (frame, _) = self.top();
                (frame.parties.target, frame.target_was_down) = (who, was_down);
                frame.address = if is_outer { exit } else { frame.address };
                return;
            }
        }
    }

    /// The triggers that are running, the innermost last.
    pub(crate) fn chain(&self) -> &[(CharacterId, TriggerId)] {
        &self.chain
    }

    /// Has the pending trigger on top fire.
    pub(crate) fn fire(&mut self, key: (CharacterId, TriggerId), limit: Option<Limit>) {
        self.top().0.pending = false;
        self.chain.push(key);
        if let Some(limit) = limit {
            self.uses.add(limit, key, 1);
        }
    }

    pub(crate) fn uses(&self) -> &TriggerUses {
        &self.uses
    }

    pub(crate) fn uses_mut(&mut self) -> &mut TriggerUses {
        &mut self.uses
    }

    /// Pops the lists on top that have ended or been cancelled.
    #[inline(always)]
    pub(crate) fn drop_finished(&mut self) {
        while let Some(Task::Run(frame @ Frame { finished: true, .. })) = self.tasks.last() {
            self.locals.truncate(frame.locals as usize);
            self.picked.truncate(frame.picked as usize);
            if frame.trigger.is_some() && !frame.pending {
                self.chain.pop();
            }
            self.tasks.pop();
        }
    }
}

/// A trigger's owner, the trigger, and how often it has fired.
type Uses = Vec<((CharacterId, TriggerId), u32)>;

/// How often limited triggers have fired. Both lists are sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TriggerUses {
    pub(crate) this_turn: Uses,
    pub(crate) this_fight: Uses,
}

impl TriggerUses {
    pub(crate) fn is_within(&self, limit: Limit, key: (CharacterId, TriggerId)) -> bool {
        let list = if let Limit::PerTurn { .. } = limit { &self.this_turn } else { &self.this_fight };
        list.binary_search_by_key(&key, |entry| entry.0).map_or(0, |index| list[index].1) < limit.times()
    }

    pub(crate) fn add(&mut self, limit: Limit, key: (CharacterId, TriggerId), times: u32) {
        let list = if let Limit::PerTurn { .. } = limit { &mut self.this_turn } else { &mut self.this_fight };
        match list.binary_search_by_key(&key, |entry| entry.0) {
            Ok(index) => list[index].1 = list[index].1.saturating_add(times),
            Err(index) => list.insert(index, (key, times)),
        }
    }
}
