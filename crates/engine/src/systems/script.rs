//! Carries out the scenario's queue, one action at a time.

use skirmish_rules::program::*;

use crate::character::Read;
use crate::rules::{Entry, Obstacle};
use crate::scene::Scene;
use crate::state::{Action, EventId, Intent, Origin, Parties, Presence, Stage, Task};
use crate::{EventKind, Refusal};

impl Scene<'_, '_> {
    #[inline(never)]
    pub(super) fn next_step(&mut self) {
        let Some((step, _)) = self.program.script.steps.get(self.battle.flow.step as usize) else {
            self.battle.flow.resting = self.battle.flow.open;
            return if !self.battle.flow.open {
                self.end_battle()
            };
        };
        self.battle.flow.step += 1;
        self.battle.flow.stage = Stage::StepDone;
        match *step {
            Step::Fight(fight) => self.start_fight(fight),
            Step::Act(who, order, target) => {
                self.battle.flow.actions += 1;
                self.battle.flow.actor = Some(who);
                self.attempt(who, |scene| scene.order(who, order, target));
            }
            Step::Learn(who, ability) => self.attempt(who, |scene| scene.learn(who, ability)),
            Step::Forget(who, ability) => self.attempt(who, |scene| scene.forget(who, ability)),
            Step::Equip(who, item) => self.attempt(who, |scene| scene.equip(who, item)),
            Step::Unequip(who, item) => self.attempt(who, |scene| scene.unequip(who, item)),
            Step::Affect(who, body) => {
                self.attempt(who, |scene| scene.check_up(who).map(|()| scene.do_to(who, body)))
            }
            Step::Do(who, body) => self.do_to(who, body),
            Step::DoTeam(..) => self
                .battle
                .agenda
                .tasks
                .push(Task::DoForTeam { next: 0, end: self.battle.roster.seats().len() as u32 }),
            Step::LevelUp(who) => self.attempt(who, |scene| {
                scene.check_up(who).map(|()| scene.battle.agenda.tasks.push(Task::LevelUp { who, cause: 0 }))
            }),
            Step::Show(who) => self.show(who),
            Step::Inventory(who) => self.list_items(who),
            Step::Spawn(ref arrivals) => {
                arrivals.clone().map(CharacterId::new).for_each(|who| self.join(who, None, false, 0))
            }
            Step::Expect(check) => self.expect(check),
        }
    }

    fn attempt(&mut self, who: CharacterId, action: impl FnOnce(&mut Self) -> Result<(), Obstacle>) {
        if let Err(obstacle) = action(self) {
            self.refuse(who, obstacle, 0);
        }
    }

    fn check_up(&self, who: CharacterId) -> Result<(), Obstacle> {
        if self.is_up(who) { Ok(()) } else { Err(Obstacle::new(Refusal::IsDefeated, None)) }
    }

    pub(super) fn do_to(&mut self, who: CharacterId, body: Body) {
        self.start_list(body, Parties::only(who), Origin::Script, &[], 0);
    }

    /// Checks a queued attack, cast or use, and hands it to the casting phase.
    fn order(&mut self, who: CharacterId, order: Order, target: Option<CharacterId>) -> Result<(), Obstacle> {
        self.check_up(who)?;
        if let Some(status) = self.hindrance(who) {
            return Err(Obstacle::new(Refusal::CannotAct, Some(status.into())));
        }
        let action = match order {
            Order::Attack => match target.filter(|target| !self.is_up(*target)) {
                Some(target) => return Err(Obstacle::target_defeated(target)),
                None => Action::Attack,
            },
            Order::Cast(name) => self.check_named(who, FeatureKind::Ability, name)?,
            Order::Use(name) => self.check_named(who, FeatureKind::Item, name)?,
            Order::CastAt(position) => {
                let known = usize::try_from(position)
                    .ok()
                    .and_then(|index| self.characters.abilities(self.handle(who)).get(index).copied());
                self.check_ability(who, known.ok_or(Obstacle::no_ability_at(position))?)?
            }
        };
        let target = match (target, action.grant()) {
            (None, Some(grant)) => Some(
                self.aim(who, action, self.targets_of(action), who)
                    .ok_or(Obstacle::new(Refusal::NoTarget, Some(grant)))?,
            ),
            _ => target,
        };
        (self.battle.flow.intent, self.battle.flow.stage) = (Intent { action, target }, Stage::Chosen);
        Ok(())
    }

    /// Brings a waiting character into the battle.
    pub(super) fn join(&mut self, who: CharacterId, by: Option<CharacterId>, quiet: bool, cause: EventId) {
        if self.battle.roster[who].presence() != Presence::Waiting {
            return;
        }
        self.battle.roster.set_presence(who, Presence::Standing);
        self.log(cause, |scene| {
            let (seat, program) = (&scene.battle.roster[who], scene.program);
            let (class, team) =
                (program.class_name(seat.class).clone(), program.script.teams[seat.team].clone());
            let kind =
                EventKind::Enter { who: scene.name(who), class, team, source: by.map(|by| scene.name(by)) };
            Entry::new(
                if by.is_some() { Line::Summon } else { Line::Spawn },
                Parties::affected(who, by.unwrap_or(who)),
                kind,
            )
            .quiet(quiet)
        });
    }

    fn show(&mut self, who: CharacterId) {
        self.log(0, |scene| {
            let (program, handle) = (scene.program, scene.handle(who));
            let profile = &program.script.profiles[scene.battle.roster[who].profile];
            let pools = program
                .rules
                .pools
                .ids()
                .map(|pool| {
                    (
                        program.rules.pools[pool].name.clone(),
                        scene.characters.gauge(handle, pool).current.get(),
                    )
                })
                .collect();
            let owned = program.rules.stats.ids().filter(|stat| profile.stats[*stat].is_some());
            let stats = owned
                .map(|stat| (program.rules.stats[stat].clone(), scene.eval_for(who).stat(who, stat)))
                .collect();
            let experience = scene.characters.experience(handle);
            Entry::new(
                Line::Show,
                Parties::only(who),
                EventKind::Show {
                    who: scene.name(who),
                    level: experience.level(),
                    xp: experience.xp(),
                    pools,
                    stats,
                },
            )
        });
    }

    fn expect(&mut self, index: usize) {
        let check = &self.program.script.checks[index];
        let holds = self.eval_scenario().holds(&check.that);
        if !holds {
            self.battle.flow.failed.push(index as u32);
        }
        self.log(0, |scene| {
            let at = scene.program.place(check.that.span);
            Entry::general(None, EventKind::Expect { that: check.text.clone(), holds, at })
        });
    }
}
