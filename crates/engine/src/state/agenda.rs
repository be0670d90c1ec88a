//! What a battle still has to do before its turn goes on: a stack of tasks.
//!
//! Triggers are pushed on top of what set them off, which is what makes them run depth first. A decision waits
//! here too, and whatever is under it goes on once it is answered.

use serde::{Deserialize, Serialize};
use skirmish_rules::program::{
    Address, Body, CharacterId, ChoiceId, Effect, GrantId, Limit, PARAMS, Pile, Program, TriggerId,
};

use super::decision::{Answer, Decision, Offer, Question};
use super::intent::Intent;
use super::roster::Roster;
use super::task::{Frame, Occasion, Origin, Task};
use crate::copy::CopyFrom;

/// A target that waits for a loop. A loop over cards has the same target each time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct LoopTarget {
    who: CharacterId,
    /// Whether the target was defeated or in reserve when it was picked.
    was_down: bool,
    /// Whether this is the target from before the loop, which ends the loop.
    is_outer: bool,
    /// What `using` asks about, and the pile that it is in.
    using: Option<GrantId>,
    pile: Option<Pile>,
    /// Whether the target is passed over if it has fallen since it was picked.
    must_stand: bool,
}

impl LoopTarget {
    /// A list's present target and card.
    fn of(frame: &Frame, is_outer: bool) -> Self {
        let Frame { parties, target_was_down: was_down, occasion: Occasion { using, pile, .. }, .. } = *frame;
        Self { who: parties.target, was_down, is_outer, using, pile, must_stand: false }
    }

    fn character(self, roster: &Roster, who: CharacterId) -> Self {
        let stands = roster.stands(who);
        Self { who, was_down: !stands, is_outer: false, must_stand: stands, ..self }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    tasks: Vec<Task>,
    /// The locals of all its lists, end to end.
    locals: Vec<f64>,
    /// The targets that loops have yet to visit, the next last.
    picked: Vec<LoopTarget>,
    /// The offer of each decision that is a choice, the topmost last.
    offers: Vec<Offer>,
    /// The effect of each [`Task::Queued`].
    queued: Vec<Effect>,
    /// The triggers that are running, none of which may fire again.
    chain: Vec<(CharacterId, TriggerId)>,
    uses: TriggerUses,
}

impl CopyFrom for Agenda {
    fn copy_from(&mut self, Self { tasks, locals, picked, offers, queued, chain, uses }: &Self) {
        self.tasks.copy_from(tasks);
        self.locals.copy_from(locals);
        self.picked.copy_from(picked);
        self.offers.copy_from(offers);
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

    /// Whether all that is left, if anything, waits for a decision.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.tasks.last().is_none_or(|task| matches!(task, Task::Decide(_)))
    }

    /// Whether a rule is under way that has stopped for a choice.
    pub(crate) fn has_choice(&self) -> bool {
        !self.offers.is_empty()
    }

    /// Puts a choice among some moves to a character, who then has so many `more` to pick.
    pub(crate) fn ask(&mut self, who: CharacterId, choice: ChoiceId, moves: Vec<Intent>, more: u32) {
        self.tasks.push(Task::Decide(Decision::new(who, Question::Choice(choice))));
        self.offers.push(Offer { choice, moves, more });
    }

    /// The topmost choice.
    pub(crate) fn asked_choice(&self) -> Option<ChoiceId> {
        self.offers.last().map(|offer| offer.choice)
    }

    /// What the topmost choice is among.
    pub(crate) fn offered(&self) -> &[Intent] {
        self.offers.last().map_or(&[], |offer| &offer.moves)
    }

    /// Takes the offer of the choice that has just been popped.
    pub(crate) fn take_offer(&mut self) -> Offer {
        self.offers.pop().unwrap_or_default()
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
        // A battle with dice must find its state at a choice among those that a tape has come to.
        let is_compared = self.has_choice();
        for task in &self.tasks {
            // A trigger's `when` is no instruction of its list.
            if let Task::Run(frame @ Frame { pending: false, .. }) = task
                && (!frame.finished || (is_compared && frame.origin != Origin::Code))
            {
                program.inputs[frame.address as usize].dead.clear(&mut self.locals[frame.locals as usize..]);
            }
        }
    }

    /// A copy without what makes no difference to the future: dead locals, and the events of a log.
    pub(crate) fn essence(&self, program: &Program) -> Self {
        let mut essence = self.clone();
        essence.forget_dead_locals(program);
        essence.tasks.iter_mut().filter_map(Task::cause_mut).for_each(|cause| *cause = 0);
        essence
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

    /// The list that has asked the choice on top, and its locals.
    pub(crate) fn asking_list(&self) -> (&Frame, &[f64]) {
        let mut lists =
            self.tasks.iter().filter_map(|task| if let Task::Run(frame) = task { Some(frame) } else { None });
        let frame = lists.next_back().expect("a list waits for the choice");
        (frame, &self.locals[frame.locals as usize..])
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
        let outer = LoopTarget::of(self.top().0, true);
        self.picked.push(outer);
        self.picked.extend(targets.iter().rev().map(|who| outer.character(roster, *who)));
    }

    /// Where the targets of the loop that has just begun start, after the one from before it.
    fn start_of_loop(&self) -> usize {
        self.picked.iter().rposition(|target| target.is_outer).expect("a loop has begun") + 1
    }

    /// Adds a last target to the loop that has just begun.
    pub(crate) fn extend_loop(&mut self, roster: &Roster, who: CharacterId) {
        let first = self.start_of_loop();
        self.picked.insert(first, self.picked[first - 1].character(roster, who));
    }

    /// Adds last cards to it, which are in a pile.
    pub(crate) fn extend_card_loop(
        &mut self,
        cards: impl IntoIterator<Item = GrantId, IntoIter: DoubleEndedIterator>,
        pile: Pile,
    ) {
        let first = self.start_of_loop();
        let same = LoopTarget { is_outer: false, pile: Some(pile), ..self.picked[first - 1] };
        self.picked.splice(
            first..first,
            cards.into_iter().rev().map(|card| LoopTarget { using: Some(card), ..same }),
        );
    }

    /// The cards that have been picked for the innermost loop, the last first.
    pub(crate) fn cards_of_loop(&self) -> impl Iterator<Item = GrantId> {
        self.picked[self.start_of_loop()..].iter().filter_map(|target| target.using)
    }

    /// Binds a loop's next target, passing over any who have fallen since they were picked. After the last it
    /// binds the one from before the loop, and goes on at `exit`.
    pub(crate) fn next_target(&mut self, roster: &Roster, exit: Address) {
        while let Some(LoopTarget { who, was_down, is_outer, using, pile, must_stand }) = self.picked.pop() {
            if !must_stand || roster.stands(who) {
                let (frame, _) = self.top();
                (frame.parties.target, frame.target_was_down) = (who, was_down);
                (frame.occasion.using, frame.occasion.pile) = (using, pile);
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

impl Agenda {
    /// Every character's id in it, for a change that keeps their order.
    pub(crate) fn visit_ids(&mut self, mut visit: impl FnMut(&mut CharacterId)) {
        let Self { tasks, locals: _, picked, offers, queued: _, chain, uses } = self;
        tasks.iter_mut().for_each(|task| task.visit_ids(&mut visit));
        picked.iter_mut().for_each(|target| visit(&mut target.who));
        offers
            .iter_mut()
            .flat_map(|offer| &mut offer.moves)
            .flat_map(|it| &mut it.target)
            .for_each(&mut visit);
        let used = uses.this_turn.iter_mut().chain(&mut uses.this_fight).map(|(key, _)| key);
        chain.iter_mut().chain(used).for_each(|(who, _)| visit(who));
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
