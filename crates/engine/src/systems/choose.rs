//! Decides what each character does with its turn: by its tactics, or by asking its player.

use bevy_ecs::prelude::*;
use skirmish_rules::program::*;
use smallvec::SmallVec;

use super::Prompt;
use crate::character::Read;
use crate::rules::Entry;
use crate::scene::{Battles, Scene};
use crate::state::{Action, Battle, Intent, Journal, Next, Parties, Stage};
use crate::{EventKind, Refusal};

pub(crate) fn choose_actions(mut battles: Battles<'_, '_>, mut prompts: Query<'_, '_, &mut Prompt>) {
    battles.each(Next::Choose, |scene| {
        if let Some(who) = scene.free_actor() {
            let intent = scene.by_tactics(who);
            let flow = &mut scene.battle.flow;
            (flow.intent, flow.stage, flow.actions) = (intent, Stage::Chosen, flow.actions + 1);
            return scene.on_to(Next::Cast);
        }
        let asked =
            if scene.battle.flow.stage == Stage::Declaring { scene.declare() } else { scene.settle() };
        match asked {
            Some(who) => scene.ask(who, &mut prompts),
            None => scene.next(),
        }
    });
}

impl<'a> Scene<'a, '_> {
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
            target.ok_or(crate::rules::Obstacle::new(Refusal::NoTarget, plan.action.grant()))
        });
        revised
            .map(|target| Intent { target: Some(target), ..plan })
            .map_err(|obstacle| self.refuse(who, obstacle, self.battle.journal.turn))
            .ok()
    }

    /// The target that `selector` gives an action.
    pub(super) fn aim(
        &mut self,
        who: CharacterId,
        action: Action,
        selector: &'a Selector,
        source: CharacterId,
    ) -> Option<CharacterId> {
        let (area, locals) = (self.targets_of(action).is_area(), self.locals_of(action));
        self.eval(Parties::affected(who, source), locals).aim(selector, area)
    }

    #[inline(always)]
    fn by_tactics(&mut self, who: CharacterId) -> Intent {
        let chosen = if self.program.rules.tactics.is_empty() { None } else { self.first_tactic(who) };
        chosen.unwrap_or_else(|| Intent {
            action: Action::Attack,
            target: self.battle.roster.first_enemy(self.battle.roster[who].team),
        })
    }

    /// Its statuses' tactics come first, then its own, then the ruleset's.
    #[inline(always)]
    fn first_tactic(&mut self, who: CharacterId) -> Option<Intent> {
        let Program { rules, script, uses, .. } = self.program;
        if uses.status_tactics
            && let Some(intent) = self.imposed_tactic(who)
        {
            return Some(intent);
        }
        let own = &script.profiles[self.battle.roster[who].profile].tactics;
        [own, &rules.last_tactics]
            .into_iter()
            .filter(|list| !list.is_empty())
            .find_map(|list| self.first_of(who, list, who))
    }

    #[inline(never)]
    fn imposed_tactic(&mut self, who: CharacterId) -> Option<Intent> {
        let (features, statuses) = (&self.program.rules.features, self.characters.statuses(self.handle(who)));
        let imposed: SmallVec<[_; 4]> = statuses.iter().map(|borne| (borne.status, borne.source)).collect();
        imposed.into_iter().find_map(|(status, source)| self.first_of(who, &features[status].tactics, source))
    }

    #[inline(never)]
    fn first_of(&mut self, who: CharacterId, tactics: &[TacticId], source: CharacterId) -> Option<Intent> {
        let all = &*self.program.rules.tactics;
        for &id in tactics {
            let tactic = &all[id.index()];
            let verdict = if self.battle.journal.explaining {
                self.weigh_aloud(who, tactic, source)
            } else {
                self.weigh(who, tactic, source).ok()
            };
            if verdict.is_some() {
                self.tally.tactics.get_mut(id.index()).into_iter().for_each(|count| *count += 1);
                return verdict;
            }
        }
        None
    }

    /// Weighs a tactic, and heads its working with what became of it.
    #[cold]
    fn weigh_aloud(&mut self, who: CharacterId, tactic: &'a Tactic, source: CharacterId) -> Option<Intent> {
        let line = self.battle.journal.working.len();
        let verdict = self.weigh(who, tactic, source);
        if line >= Journal::MAX_WORKING {
            return verdict.ok();
        }
        let action = tactic.action.map_or("attack", |(_, name)| &self.program.rules.words[name].text);
        let text = match verdict {
            Ok(_) => format!("chose {action} ({})", tactic.path),
            Err(Some(Refusal::NoTarget)) if !tactic.target.filters.is_empty() => {
                format!("passed over {action} ({}): no target meets its `when`", tactic.path)
            }
            Err(Some(reason)) => format!("passed over {action} ({}): {reason}", tactic.path),
            Err(None) => format!("passed over {action} ({}): its `when` does not hold", tactic.path),
        };
        let working = &mut self.battle.journal.working;
        working[line..].iter_mut().for_each(|inner| inner.insert_str(0, "  "));
        working.insert(line, text);
        verdict.ok()
    }

    /// What a tactic would do, or why not; without a reason, its `when` does not hold.
    #[inline(always)]
    fn weigh(
        &mut self,
        who: CharacterId,
        tactic: &'a Tactic,
        source: CharacterId,
    ) -> Result<Intent, Option<Refusal>> {
        let action = match tactic.action {
            Some((kind, name)) => self.check_named(who, kind, name).map_err(|obstacle| obstacle.reason)?,
            None => Action::Attack,
        };
        let (locals, is_area) = (self.locals_of(action), self.targets_of(action).is_area());
        let mut eval = self.eval(Parties::affected(who, source), locals);
        if let Some(gate) = &tactic.gate
            && !eval.holds(gate)
        {
            return Err(None);
        }
        Ok(Intent { action, target: Some(eval.aim(&tactic.target, is_area).ok_or(Refusal::NoTarget)?) })
    }
}
