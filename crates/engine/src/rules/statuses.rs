//! Statuses come, count down and go.

use std::mem::take;

use skirmish_rules::program::{CharacterId, FeatureId, Id, Line, Moment, PARAMS, STACKS, Word};

use super::{Effect, Entry};
use crate::EventKind;
use crate::Statuses;
use crate::character::{Read, Status};
use crate::scene::Scene;
use crate::state::{EventId, Frame, Occasion, Parties, Task};
use crate::tally::entry;

impl Scene<'_, '_> {
    fn status_entry(&self, line: Line, who: CharacterId, borne: &Status, kind: EventKind) -> Entry {
        let entry =
            Entry::new(line, Parties::affected(who, borne.source), kind).local(STACKS, borne.locals[STACKS]);
        entry.feature(&self.program.rules, Some(borne.status.into()), Some(&borne.locals))
    }

    fn raise_about(&mut self, on: Moment, who: CharacterId, borne: &Status, cause: EventId) {
        let (parties, occasion) = (
            Parties { owner: who, target: borne.source, source: borne.source },
            Occasion { kind: None, using: Some(borne.status.into()) },
        );
        self.raise(on, Frame { parties, occasion, cause, ..Frame::default() }, [0.0; 2]);
    }

    /// Applies a status, whose params are as in `locals`.
    pub(crate) fn apply(
        &mut self,
        effect: &Effect,
        status: FeatureId,
        turns: Option<u32>,
        stacks: u32,
        locals: &[f64],
    ) {
        let (rules, who) = (&self.program.rules, effect.who);
        if !self.reaches(effect) || turns == Some(0) || stacks == 0 {
            return;
        }
        let Some(statuses) = self.characters.get_mut::<Statuses>(self.handle(who)) else { return };
        let borne = statuses.add(rules, Status::new(status, effect.by, turns, stacks, &locals[PARAMS..]));
        let is_noticed = self.battle.journal.recording || self.program.uses.moments.has(Moment::Applied);
        let borne = is_noticed.then(|| borne.clone());
        self.refresh(who, rules.features[status].affects);
        let Some(borne) = borne else { return };
        let cause = self.log(effect.cause, |scene| {
            let kind = EventKind::Apply {
                who: scene.name(who),
                source: scene.name(effect.by),
                status: rules.label(status.into()).clone(),
                stacks: borne.stacks(),
                turns,
            };
            scene.status_entry(Line::Apply, who, &borne, kind).quiet(effect.quiet)
        });
        if self.listens(Moment::Applied) {
            self.raise_about(Moment::Applied, who, &borne, cause);
        }
    }

    /// Takes `stacks`, or all, off each status with this name or tag.
    pub(crate) fn remove(&mut self, effect: &Effect, word: Word, stacks: Option<u32>) {
        let (rules, who, handle) = (&self.program.rules, effect.who, self.handle(effect.who));
        let mut index = 0;
        while let Some(borne) = self.characters.statuses(handle).get(index).filter(|_| stacks != Some(0)) {
            index += 1;
            if !rules.answers_to(borne.status.into(), word) {
                continue;
            }
            let mut borne = borne.clone();
            let left = borne.stacks().saturating_sub(stacks.unwrap_or(u32::MAX));
            borne.locals[STACKS] = left.into();
            let Some(statuses) = self.characters.get_mut::<Statuses>(handle) else { return };
            if left == 0 {
                index -= 1;
                statuses.list.remove(index);
            } else {
                statuses.list[index - 1].locals[STACKS] = left.into();
            }
            self.refresh(who, rules.features[borne.status].affects);
            self.log(effect.cause, |scene| {
                let kind = EventKind::Remove {
                    who: scene.name(who),
                    status: rules.label(borne.status.into()).clone(),
                    stacks: left,
                };
                scene.status_entry(Line::Remove, who, &borne, kind).quiet(effect.quiet)
            });
        }
    }

    /// Marks the statuses that the turn now beginning counts against.
    #[inline]
    pub(crate) fn start_counting(&mut self, who: CharacterId) {
        let seat = &self.battle.roster[who];
        let Some(statuses) = self.characters.get_unmarked::<Statuses>(seat.handle) else { return };
        for borne in &mut statuses.list {
            borne.counting = borne.turns.is_some();
            if let Some(row) = self.tally.rows.get_mut(seat.row as usize) {
                *entry(&mut row.statuses, borne.status.index()) += 1;
            }
        }
    }

    /// Counts the turn now ending against the statuses that were there when it began.
    #[inline]
    pub(crate) fn count_down_statuses(&mut self, who: CharacterId) {
        let Some(statuses) = self.characters.get_unmarked::<Statuses>(self.handle(who)) else { return };
        let mut has_run_out = false;
        for borne in &mut statuses.list {
            borne.turns = borne.turns.map(|turns| turns.saturating_sub(take(&mut borne.counting).into()));
            has_run_out |= borne.turns == Some(0);
        }
        if has_run_out {
            self.expire(who);
        }
    }

    /// Ends the statuses that have no turns left, stopping for the triggers of each.
    pub(crate) fn expire(&mut self, who: CharacterId) {
        let (rules, handle, waiting) =
            (&self.program.rules, self.handle(who), self.battle.agenda.tasks.len());
        while let Some(index) =
            self.characters.statuses(handle).iter().position(|borne| borne.turns == Some(0))
        {
            let borne = self.characters.statuses(handle)[index].clone();
            self.battle.agenda.tasks.push(Task::Expire { who });
            // Its triggers are gathered while it is still there, and follow from the event below.
            if self.listens(Moment::Expired) {
                self.raise_about(
                    Moment::Expired,
                    who,
                    &borne,
                    self.battle.journal.last + u64::from(self.battle.journal.recording),
                );
            }
            if let Some(statuses) = self.characters.get_mut::<Statuses>(handle) {
                statuses.list.remove(index);
            }
            self.refresh(who, rules.features[borne.status].affects);
            self.log(self.battle.journal.turn, |scene| {
                let kind = EventKind::Expire {
                    who: scene.name(who),
                    status: rules.label(borne.status.into()).clone(),
                };
                scene.status_entry(Line::Expire, who, &borne, kind).quiet(!scene.battle.roster.stands(who))
            });
            if self.battle.agenda.tasks.len() > waiting + 1 {
                return;
            }
            self.battle.agenda.tasks.pop();
        }
    }

    /// The status that keeps a character from acting.
    #[inline(never)]
    pub(crate) fn hindrance(&self, who: CharacterId) -> Option<FeatureId> {
        let mut statuses = self.characters.statuses(self.handle(who)).iter().map(|borne| borne.status);
        statuses.find(|status| self.program.rules.features[*status].skips_turn)
    }
}
