//! Decides what each character does with its turn: by its tactics, or by asking its player.

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, Id, Line};

use super::Prompt;

use crate::battles::Battles;
use crate::rules::{Entry, Obstacle};
use crate::scene::Scene;
use crate::state::{Battle, Intent, Next, Parties, Stage};
use crate::{EventKind, Refusal};

pub(crate) fn choose_actions(mut battles: Battles<'_, '_>, mut prompts: Query<'_, '_, &mut Prompt>) {
    battles.each_usually(
        Next::Choose,
        #[inline(always)]
        |scene| {
            let who = scene.program.rules.tactics.is_empty().then(|| scene.free_actor())??;
            scene.intend(scene.last_resort(who));
            Some(Next::Cast)
        },
        |scene| {
            let Some(who) = scene.free_actor() else {
                return scene.apart(|scene| scene.choose_otherwise(&mut prompts));
            };
            let intent = scene.by_tactics(who);
            scene.intend(intent);
            scene.on_to(Next::Cast)
        },
    );
}

impl Scene<'_, '_> {
    #[inline(always)]
    fn intend(&mut self, intent: Intent) {
        let flow = &mut self.battle.flow;
        (flow.intent, flow.stage, flow.actions) = (intent, Stage::Chosen, flow.actions + 1);
    }

    #[cold]
    fn choose_otherwise(&mut self, prompts: &mut Query<'_, '_, &mut Prompt>) -> Next {
        let asked = if self.battle.flow.stage == Stage::Declaring { self.declare() } else { self.settle() };
        match asked {
            Some(who) => self.ask(who, prompts),
            None => self.next(),
        }
    }

    #[cold]
    fn ask(&mut self, who: CharacterId, prompts: &mut Query<'_, '_, &mut Prompt>) -> Next {
        let Ok(mut prompt) = prompts.get_mut(self.battle.entity) else { return self.next() };
        *prompt = self.prompt(who);
        if self.is_clear() { Next::Prompt } else { self.next() }
    }

    /// The actor, if it is up to its tactics what it does now.
    #[inline(always)]
    fn free_actor(&self) -> Option<CharacterId> {
        let Battle { flow, roster, .. } = &*self.battle;
        let (who, seat) = flow.actor.map(|who| (who, &roster[who]))?;
        let is_able = roster.stands(who) && roster.decided().is_none() && !seat.summary.skips_turns;
        (is_able && !seat.controlled && !matches!(flow.plans.get(who.index()), Some(Some(_)))).then_some(who)
    }

    /// Settles the turn of any other actor, unless its player must be asked.
    #[inline(never)]
    fn settle(&mut self) -> Option<CharacterId> {
        let roster = &self.battle.roster;
        let able = self.battle.flow.actor.filter(|who| roster.stands(*who) && roster.decided().is_none());
        let Some(who) = able.filter(|who| !self.loses_turn(*who)) else {
            self.battle.flow.stage = Stage::Acted;
            return None;
        };
        let Some(plan) = self.battle.flow.plans.get_mut(who.index()).and_then(Option::take) else {
            return Some(who);
        };
        (self.battle.flow.intent, self.battle.flow.stage) = self
            .revisit(who, plan)
            .map_or((Intent::default(), Stage::Acted), |intent| (intent, Stage::Chosen));
        self.battle.flow.actions += 1;
        None
    }

    fn loses_turn(&mut self, who: CharacterId) -> bool {
        let Some(status) = self.hindrance(who) else { return self.battle.roster[who].summary.skips_turns };
        self.log(self.battle.journal.turn, move |scene| {
            let status = scene.program.rules.label(status.into()).clone();
            Entry::new(
                Line::Skip,
                Parties::only(who),
                EventKind::Skip { who: scene.name(who), status: status.clone() },
            )
            .topic(status)
        });
        true
    }

    /// Has each character declare its action for the round, up to one whose player must be asked.
    #[inline(never)]
    fn declare(&mut self) -> Option<CharacterId> {
        while (self.battle.flow.cursor as usize) < self.battle.flow.plans.len() {
            let who = CharacterId::new(self.battle.flow.cursor as usize);
            if self.battle.roster.stands(who) && self.battle.roster.decided().is_none() {
                if self.battle.dice.wants_break() {
                    return None;
                } else if !self.battle.roster[who].controlled {
                    self.battle.flow.plans[who.index()] = Some(self.by_tactics(who));
                } else if self.hindrance(who).is_none() {
                    return Some(who);
                }
            }
            self.battle.flow.cursor += 1;
        }
        self.battle.flow.cursor = 0;
        self.line_up_declared();
        None
    }

    /// A declared action, if it is still possible. If its target has fallen, it finds another.
    fn revisit(&mut self, who: CharacterId, plan: Intent) -> Option<Intent> {
        let targets = self.targets_of(plan.action);
        let revised = self.check(who, plan.action).and_then(|()| {
            let target = plan
                .target
                .filter(|target| self.battle.roster[*target].is(targets.state))
                .or_else(|| self.aim(who, plan.action, targets, who));
            target.ok_or(Obstacle::new(Refusal::NoTarget, plan.action.grant()))
        });
        revised
            .map(|target| Intent { target: Some(target), ..plan })
            .map_err(|obstacle| self.refuse(who, obstacle, self.battle.journal.turn))
            .ok()
    }
}
