//! A character whose health has reached 0 is defeated.

use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Line, Recipient, Side};
use smallvec::SmallVec;

use crate::EventKind;
use crate::battles::Battles;
use crate::rules::Entry;
use crate::scene::Scene;
use crate::state::{Fall, Next, Parties, Presence, Task};

/// Sent when a character is defeated. Any system can read it, in this schedule or the host's.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defeat {
    /// The battle's handle.
    pub battle: Entity,
    /// The defeated character's.
    pub character: Entity,
    /// That of whoever gets the credit, unless nobody does.
    pub by: Option<Entity>,
}

pub(crate) fn defeat_the_fallen(mut battles: Battles<'_, '_>, mut defeats: MessageWriter<'_, Defeat>) {
    battles.each(Next::Defeat, |scene| {
        let Some(Fall { who, by, cause }) = scene.battle.agenda.pass.fall else { return scene.next() };
        let credited = Some(by).filter(|by| *by != who);
        scene.battle.roster.set_presence(who, Presence::Defeated);
        scene.cancel_actions(who);
        defeats.write(Defeat {
            battle: scene.battle.entity,
            character: scene.handle(who).entity,
            by: credited.map(|by| scene.handle(by).entity),
        });
        let cause = scene.log(cause, move |scene| {
            Entry::new(
                Line::Defeat,
                Parties::affected(who, by),
                EventKind::Defeat { who: scene.name(who), source: credited.map(|by| scene.name(by)) },
            )
        });
        let fall = Fall { who, by, cause };
        scene.battle.agenda.pass.fall = Some(fall);
        scene.reward(fall);
        if super::react::is_needed(&scene.program.uses) { Next::React } else { scene.next() }
    });
}

impl Scene<'_, '_> {
    /// Cancels the rest of what a character was doing, even if it is revived at once.
    fn cancel_actions(&mut self, who: CharacterId) {
        let lenient = self.battle.flow.is_lenient(self.program);
        for task in self.battle.agenda.tasks.iter_mut().filter(|_| !lenient) {
            match task {
                Task::Run { frame }
                    if frame.parties.owner == who && !frame.pending && !frame.owner_was_down =>
                {
                    frame.finished = true
                }
                _ => {}
            }
        }
    }

    /// Hands out the experience for a defeat. A summon earns it for its summoner.
    fn reward(&mut self, Fall { who, by, cause }: Fall) {
        let (rules, team) = (&self.program.rules.experience, self.battle.roster[by].team);
        let Some(reward) = rules.reward.as_ref().filter(|_| team != self.battle.roster[who].team) else {
            return;
        };
        let xp = self.eval(Parties::affected(who, by), &[]).fixed(reward);
        let earners: SmallVec<[CharacterId; 8]> = match rules.goes_to {
            Recipient::Killer => {
                [self.battle.roster[by].summoned.map_or(by, |summoned| summoned.by)].into_iter().collect()
            }
            Recipient::Team => {
                let members = self.battle.roster.including(Side::Allies, team).iter().copied();
                members
                    .filter(|member| {
                        self.battle.roster.stands(*member) && self.battle.roster[*member].summoned.is_none()
                    })
                    .collect()
            }
        };
        let shares = Fixed::from_millionths(earners.len() as i64);
        let xp = if earners.len() > 1 { xp.scaled(Fixed::from_millionths(1), shares) } else { xp };
        if xp > Fixed::ZERO {
            self.battle.agenda.tasks.extend(earners.into_iter().rev().map(|who| Task::Gain {
                who,
                xp,
                quiet: false,
                cause,
            }));
        }
    }
}
