//! How fights begin and end, and the battle with them.

use skirmish_rules::program::{CharacterId, Fight, FightId, Formula, Id, Line, Moment, PoolId, State};

use crate::character::Read;
use crate::rules::Entry;
use crate::scene::Scene;
use crate::state::{Ending, Parties, Presence, Stage, Task};
use crate::tally::entry;
use crate::{EventKind, Outcome};

impl Scene<'_, '_, '_> {
    fn fight_name(&self) -> std::sync::Arc<str> {
        self.flow.fight.map_or("".into(), |fight| self.program.script.fights[fight].name.clone())
    }

    pub(super) fn fight_entry(&self, line: Line, kind: EventKind) -> Entry {
        Entry::general(Some(line), kind).topic(self.fight_name())
    }

    pub(super) fn start_fight(&mut self, fight: FightId) {
        (self.flow.fight, self.flow.stage) = (Some(fight), Stage::FightStarted);
        self.agenda.uses_this_fight.clear();
        self.journal.fight = self.log(0, |scene| {
            scene.fight_entry(Line::FightStart, EventKind::FightStart { fight: scene.fight_name() })
        });
        self.raise_for_all(Moment::FightStart, self.journal.fight);
    }

    /// Ends the fight if at most one team stands or its `until` holds.
    #[inline(always)]
    pub(super) fn end_fight_if_over(&mut self, fight: &Fight) -> bool {
        if let Some(ending) = self.roster.decided() {
            self.end_fight(ending);
            return true;
        }
        fight.until.as_ref().is_some_and(|until| self.stop_if(until))
    }

    #[inline(never)]
    fn stop_if(&mut self, until: &Formula) -> bool {
        let holds = self.eval_scenario().holds(until);
        if holds {
            self.end_fight(Ending::Undecided);
        }
        holds
    }

    #[inline(never)]
    pub(super) fn end_fight(&mut self, ending: Ending) {
        self.flow.fights.push(ending);
        self.flow.stage = Stage::FightEnded;
        self.tally_fight(ending);
        self.journal.fight = self.log(self.journal.fight, |scene| {
            let outcome = ending.outcome(scene.program);
            let (line, winner) = match &outcome {
                Outcome::Win(team) => (Line::Victory, Some(team.clone())),
                Outcome::Draw => (Line::Draw, None),
                Outcome::Timeout => (Line::Timeout, None),
                Outcome::Undecided => (Line::Stopped, None),
            };
            scene
                .fight_entry(
                    line,
                    EventKind::FightEnd { fight: scene.fight_name(), rounds: scene.flow.round, outcome },
                )
                .detail(winner)
        });
        self.raise_for_all(Moment::FightEnd, self.journal.fight);
    }

    fn tally_fight(&mut self, ending: Ending) {
        let Some(tally) = self.flow.fight.and_then(|fight| self.tally.fights.get_mut(fight.index())) else {
            return;
        };
        *tally.rounds.entry(self.flow.round).or_default() += 1;
        if let Ending::Win(team) = ending {
            *entry(&mut tally.wins, team.index()) += 1;
        }
        for seat in self.roster.seats().iter().filter(|seat| seat.is(State::Any) && seat.summoned.is_none()) {
            let [health, mana] =
                [PoolId::HEALTH, PoolId::MANA].map(|pool| self.characters.gauge(seat.entity, pool));
            let left = entry(&mut tally.left, seat.team.index());
            left.iter_mut()
                .zip([health.current, health.max, mana.current, mana.max])
                .for_each(|(total, more)| *total += i128::from(more.millionths()));
        }
    }

    /// Clears away what belongs to one fight. Pools and statuses stay.
    #[inline(never)]
    pub(super) fn close_fight(&mut self) {
        let stop_unless =
            self.flow.fight.take().and_then(|fight| self.program.script.fights[fight].stop_unless);
        if stop_unless.is_some_and(|team| self.flow.fights.last() != Some(&Ending::Win(team))) {
            self.flow.step = self.program.script.steps.len() as u32;
        }
        let flow = &mut *self.flow;
        (flow.round, flow.left, flow.lined, flow.now, flow.stage) =
            (0, 0, 0, Default::default(), Stage::Script);
        flow.line.0.clear();
        flow.plans.clear();
        self.agenda.uses_this_fight.clear();
        self.agenda.uses_this_turn.clear();
        (self.journal.round, self.journal.turn) = (0, 0);
        if self.program.uses.cooldowns {
            for seat in self.roster.seats().iter() {
                self.characters
                    .abilities
                    .get_mut(seat.entity)
                    .into_iter()
                    .flat_map(|known| &mut known.into_inner().list)
                    .for_each(|known| known.ready_in = 0);
            }
        }
        if self.roster.seats().len() > self.program.script.cast.len() {
            self.see_summons_off();
        }
    }

    fn see_summons_off(&mut self) {
        // If they leave at the very end, the battle is judged as it stood with them.
        if self.flow.step as usize == self.program.script.steps.len() && !self.flow.open {
            self.flow.with_summons = Some(self.roster.decided());
        }
        for who in self.roster.seats().ids().skip(self.program.script.cast.len()) {
            self.tally_departure(who);
            if self.roster[who].is(State::Any) {
                self.log(self.journal.fight, |scene| {
                    Entry::new(Line::Leave, Parties::only(who), EventKind::Leave { who: scene.name(who) })
                });
            }
        }
        self.agenda.tasks.push(Task::Dismiss {});
    }

    fn tally_departure(&mut self, who: CharacterId) {
        let seat = &self.roster[who];
        if let Some(row) =
            self.tally.rows.get_mut(seat.row as usize).filter(|_| seat.presence() != Presence::Waiting)
        {
            row.appearances += 1;
            row.deaths += u64::from(seat.presence() == Presence::Defeated);
        }
    }

    #[inline(never)]
    pub(super) fn end_battle(&mut self) {
        let timed_out = self.flow.fights.contains(&Ending::Timeout);
        let ending = self.flow.verdict(self.roster).unwrap_or(if timed_out {
            Ending::Timeout
        } else {
            Ending::Undecided
        });
        (self.flow.ending, self.flow.stage) = (Some(ending), Stage::Over);
        let metrics = &self.program.script.metrics;
        for metric in metrics {
            let value = self.eval_scenario().fixed(&metric.formula);
            self.flow.metrics.push(value);
        }
        self.roster.seats().ids().for_each(|who| self.tally_departure(who));
        self.log(0, |scene| {
            let metrics = metrics
                .iter()
                .zip(&scene.flow.metrics)
                .map(|(metric, value)| (metric.name.clone(), value.get()))
                .collect();
            Entry::general(
                None,
                EventKind::End {
                    outcome: ending.outcome(scene.program),
                    actions: scene.flow.actions,
                    metrics,
                },
            )
        });
    }
}
