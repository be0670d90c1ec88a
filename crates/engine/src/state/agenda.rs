//! What a battle still has to do before its turn goes on: a stack of tasks.
//!
//! Triggers are pushed on top of what set them off, which is what makes them run depth first.

use serde::{Deserialize, Serialize};
use skirmish_rules::program::{Body, CharacterId, Limit, PARAMS, Program, TriggerId};

use super::task::{Frame, Task};
use crate::copy::CopyFrom;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    pub(crate) tasks: Vec<Task>,
    /// The locals of all its lists, end to end.
    pub(crate) locals: Vec<f64>,
    /// The targets that loops have yet to visit, the next last, each with whether it was picked while defeated.
    pub(crate) picked: Vec<(CharacterId, bool)>,
    /// The triggers that are running, none of which may fire again.
    pub(crate) chain: Vec<(CharacterId, TriggerId)>,
    pub(crate) uses_this_turn: TriggerUses,
    pub(crate) uses_this_fight: TriggerUses,
}

impl CopyFrom for Agenda {
    #[inline]
    fn copy_from(&mut self, Self { tasks, locals, picked, chain, uses_this_turn, uses_this_fight }: &Self) {
        self.tasks.copy_from(tasks);
        self.locals.copy_from(locals);
        self.picked.copy_from(picked);
        self.chain.copy_from(chain);
        self.uses_this_turn.0.copy_from(&uses_this_turn.0);
        self.uses_this_fight.0.copy_from(&uses_this_fight.0);
    }
}

impl Agenda {
    /// Clears the locals that will not be read again, so that situations which differ only in those are one.
    #[inline]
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
        self.tasks.push(Task::Run(Frame {
            address: body.start,
            locals: start as u32,
            picked: self.picked.len() as u32,
            ..frame
        }));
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
    #[inline(always)]
    pub(crate) fn top(&mut self) -> (&mut Frame, &mut [f64]) {
        let Some(Task::Run(frame)) = self.tasks.last_mut() else { unreachable!("a list is being run") };
        let locals = &mut self.locals[frame.locals as usize..];
        (frame, locals)
    }

    /// The counts that a limit is about.
    #[inline]
    pub(crate) fn uses(&mut self, limit: Limit) -> &mut TriggerUses {
        match limit {
            Limit::PerTurn { .. } => &mut self.uses_this_turn,
            Limit::PerFight { .. } => &mut self.uses_this_fight,
        }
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

/// How often limited triggers have fired for characters, sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TriggerUses(Vec<((CharacterId, TriggerId), u32)>);

impl TriggerUses {
    #[inline]
    pub(crate) fn count(&self, key: (CharacterId, TriggerId)) -> u32 {
        self.0.binary_search_by_key(&key, |entry| entry.0).map_or(0, |index| self.0[index].1)
    }

    pub(crate) fn add(&mut self, key: (CharacterId, TriggerId), times: u32) {
        match self.0.binary_search_by_key(&key, |entry| entry.0) {
            Ok(index) => self.0[index].1 = self.0[index].1.saturating_add(times),
            Err(index) => self.0.insert(index, (key, times)),
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Every id in it, for a change that keeps their order.
    pub(super) fn ids_mut(&mut self) -> impl Iterator<Item = &mut CharacterId> {
        self.0.iter_mut().map(|((who, _), _)| who)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = ((CharacterId, TriggerId), u32)> {
        self.0.iter().copied()
    }
}
