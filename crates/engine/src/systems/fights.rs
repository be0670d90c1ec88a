//! How fights begin and end, and the battle with them.

use skirmish_rules::program::{CharacterId, Fight, FightId, Formula, Id, Line, Moment, PoolId, State};

use crate::Abilities;
use crate::character::Read;
use crate::rules::Entry;
use crate::scene::Scene;
use crate::state::{Ending, Parties, Presence, Stage, Task};
use crate::tally::entry;
use crate::{EventKind, Outcome};

impl Scene<'_, '_> {
    fn fight_name(&self) -> std::sync::Arc<str> {
        self.battle.flow.fight.map_or("".into(), |fight| self.program.script.fights[fight].name.clone())
    }

    pub(super) fn fight_entry(&self, line: Line, kind: EventKind) -> Entry {
        Entry::general(Some(line), kind).topic(self.fight_name())
    }

    pub(super) fn start_fight(&mut self, fight: FightId) {
        (self.battle.flow.fight, self.battle.flow.stage) = (Some(fight), Stage::FightStarted);
        self.battle.agenda.uses_this_fight.clear();
        self.battle.journal.fight = self.log(0, |scene| {
            scene.fight_entry(Line::FightStart, EventKind::FightStart { fight: scene.fight_name() })
        });
        self.raise_for_all(Moment::FightStart, self.battle.journal.fight);
    }

    /// Ends the fight if at most one team stands or its `until` holds.
    pub(super) fn end_fight_if_over(&mut self, fight: &Fight) -> bool {
        if let Some(ending) = self.battle.roster.decided() {
            self.end_fight(ending);
            return true;
        }
        fight.until.as_ref().is_some_and(|until| self.stop_if(until))
    }

    fn stop_if(&mut self, until: &Formula) -> bool {
        let holds = self.eval_scenario().holds(until);
        if holds {
            self.end_fight(Ending::Undecided);
        }
        holds
    }

    pub(super) fn end_fight(&mut self, ending: Ending) {
        self.battle.flow.fights.push(ending);
        self.battle.flow.stage = Stage::FightEnded;
        self.tally_fight(ending);
        self.battle.journal.fight = self.log(self.battle.journal.fight, |scene| {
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
                    EventKind::FightEnd {
                        fight: scene.fight_name(),
                        rounds: scene.battle.flow.round,
                        outcome,
                    },
                )
                .detail(winner)
        });
        self.raise_for_all(Moment::FightEnd, self.battle.journal.fight);
    }

    fn tally_fight(&mut self, ending: Ending) {
        let Some(tally) = self.battle.flow.fight.and_then(|fight| self.tally.fights.get_mut(fight.index()))
        else {
            return;
        };
        *tally.rounds.entry(self.battle.flow.round).or_default() += 1;
        if let Ending::Win(team) = ending {
            *entry(&mut tally.wins, team.index()) += 1;
        }
        for seat in
            self.battle.roster.seats().iter().filter(|seat| seat.is(State::Any) && seat.summoned.is_none())
        {
            let [health, mana] =
                [PoolId::HEALTH, PoolId::MANA].map(|pool| self.characters.gauge(seat.handle, pool));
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
            self.battle.flow.fight.take().and_then(|fight| self.program.script.fights[fight].stop_unless);
        if stop_unless.is_some_and(|team| self.battle.flow.fights.last() != Some(&Ending::Win(team))) {
            self.battle.flow.step = self.program.script.steps.len() as u32;
        }
        let flow = &mut self.battle.flow;
        (flow.round, flow.left, flow.lined, flow.now, flow.stage) =
            (0, 0, 0, Default::default(), Stage::Script);
        flow.line.clear();
        flow.plans.clear();
        self.battle.agenda.uses_this_fight.clear();
        self.battle.agenda.uses_this_turn.clear();
        (self.battle.journal.round, self.battle.journal.turn) = (0, 0);
        if self.program.uses.cooldowns {
            for who in self.battle.roster.seats().ids() {
                if let Some(abilities) = self.characters.get_mut::<Abilities>(self.handle(who)) {
                    abilities.cool_down(u32::MAX, self.battle.roster.kit_mut(who));
                }
            }
        }
        if self.battle.roster.seats().len() > self.program.script.cast.len() {
            self.see_summons_off();
        }
    }

    fn see_summons_off(&mut self) {
        // If they leave at the very end, the battle is judged as it stood with them.
        if self.battle.flow.step as usize == self.program.script.steps.len() && !self.battle.flow.open {
            self.battle.flow.with_summons = Some(self.battle.roster.decided());
        }
        for who in self.battle.roster.seats().ids().skip(self.program.script.cast.len()) {
            self.tally_departure(who);
            if self.battle.roster[who].is(State::Any) {
                self.log(self.battle.journal.fight, |scene| {
                    Entry::new(Line::Leave, Parties::only(who), EventKind::Leave { who: scene.name(who) })
                });
            }
        }
        self.battle.agenda.tasks.push(Task::Dismiss {});
    }

    fn tally_departure(&mut self, who: CharacterId) {
        let seat = &self.battle.roster[who];
        if let Some(row) =
            self.tally.rows.get_mut(seat.row as usize).filter(|_| seat.presence() != Presence::Waiting)
        {
            row.appearances += 1;
            row.deaths += u64::from(seat.presence() == Presence::Defeated);
        }
    }

    #[inline(never)]
    pub(super) fn end_battle(&mut self) {
        let timed_out = self.battle.flow.fights.contains(&Ending::Timeout);
        let ending = self.battle.flow.verdict(&self.battle.roster).unwrap_or(if timed_out {
            Ending::Timeout
        } else {
            Ending::Undecided
        });
        (self.battle.flow.ending, self.battle.flow.stage) = (Some(ending), Stage::Over);
        let metrics = &self.program.script.metrics;
        for metric in metrics {
            let value = self.eval_scenario().fixed(&metric.formula);
            self.battle.flow.metrics.push(value);
        }
        self.battle.roster.seats().ids().for_each(|who| self.tally_departure(who));
        self.log(0, |scene| {
            let metrics = metrics
                .iter()
                .zip(&scene.battle.flow.metrics)
                .map(|(metric, value)| (metric.name.clone(), value.get()))
                .collect();
            Entry::general(
                None,
                EventKind::End {
                    outcome: ending.outcome(scene.program),
                    actions: scene.battle.flow.actions,
                    metrics,
                },
            )
        });
    }
}
