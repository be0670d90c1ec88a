//! Decides what each character does with its turn: by its tactics, or by asking its player.

use bevy_ecs::prelude::*;
use skirmish_rules::program::*;
use smallvec::SmallVec;

use super::Prompt;
use crate::character::Read;
use crate::rules::Entry;
use crate::scene::{Battles, Scene};
use crate::state::{Action, Intent, Next, Parties, Stage};
use crate::{EventKind, Refusal};

pub(crate) fn choose_actions(mut battles: Battles<'_, '_>, mut prompts: Query<'_, '_, &mut Prompt>) {
    battles.each(Next::Choose, |scene| {
        let asked = if scene.flow.stage == Stage::Declaring { scene.declare() } else { scene.choose() };
        match asked.and_then(|who| Some((who, prompts.get_mut(scene.entity).ok()?))) {
            Some((who, mut prompt)) => {
                *prompt = scene.prompt(who);
                if scene.is_clear() { Next::Prompt } else { scene.next() }
            }
            None if scene.flow.stage == Stage::Chosen => scene.on_to(Next::Cast),
            None => scene.next(),
        }
    });
}

impl<'a> Scene<'a, '_, '_> {
    /// Settles the actor's action, unless its player must be asked.
    #[inline]
    fn choose(&mut self) -> Option<CharacterId> {
        let able = self.flow.actor.filter(|who| self.roster.stands(*who) && self.roster.decided().is_none());
        let Some(who) = able.filter(|who| !self.loses_turn(*who)) else {
            self.flow.stage = Stage::Acted;
            return None;
        };
        let intent = match self.flow.plans.get_mut(who.index()).and_then(Option::take) {
            Some(plan) => self.revisit(who, plan),
            None if self.roster[who].controlled => return Some(who),
            None => Some(self.by_tactics(who)),
        };
        self.flow.actions += 1;
        (self.flow.intent, self.flow.stage) =
            intent.map_or((Intent::default(), Stage::Acted), |intent| (intent, Stage::Chosen));
        None
    }

    #[inline]
    fn loses_turn(&mut self, who: CharacterId) -> bool {
        let Some(status) = self.hindrance(who) else { return false };
        self.log(self.journal.turn, |scene| {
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
        while (self.flow.cursor as usize) < self.flow.plans.len() {
            let who = CharacterId::new(self.flow.cursor as usize);
            if self.roster.stands(who) && self.roster.decided().is_none() {
                if self.dice.wants_break() {
                    return None;
                } else if !self.roster[who].controlled {
                    self.flow.plans[who.index()] = Some(self.by_tactics(who));
                } else if self.hindrance(who).is_none() {
                    return Some(who);
                }
            }
            self.flow.cursor += 1;
        }
        self.flow.cursor = 0;
        self.line_up_declared();
        None
    }

    /// A declared action, if it is still possible. If its target has fallen, it finds another.
    #[inline(never)]
    fn revisit(&mut self, who: CharacterId, plan: Intent) -> Option<Intent> {
        let targets = self.targets_of(plan.action);
        let revised = self.check(who, plan.action).and_then(|()| {
            let target = plan
                .target
                .filter(|target| self.roster[*target].is(targets.state))
                .or_else(|| self.aim(who, plan.action, targets, who));
            target.ok_or(crate::rules::Obstacle::new(Refusal::NoTarget, plan.action.grant()))
        });
        revised
            .map(|target| Intent { target: Some(target), ..plan })
            .map_err(|obstacle| self.refuse(who, obstacle, self.journal.turn))
            .ok()
    }

    /// The target that `selector` gives an action. For an area it is enough that there is one.
    #[inline]
    pub(super) fn aim(
        &mut self,
        who: CharacterId,
        action: Action,
        selector: &'a Selector,
        source: CharacterId,
    ) -> Option<CharacterId> {
        let (area, locals) = (self.targets_of(action).is_area(), self.locals_of(action));
        let mut eval = self.eval(Parties::affected(who, source), locals);
        if area { eval.first_candidate(selector) } else { eval.pick_one(selector) }
    }

    #[inline(always)]
    fn by_tactics(&mut self, who: CharacterId) -> Intent {
        let chosen = if self.program.rules.tactics.is_empty() { None } else { self.first_tactic(who) };
        chosen.unwrap_or_else(|| Intent {
            action: Action::Attack,
            target: self.roster.first_enemy(self.roster[who].team),
        })
    }

    /// Its statuses' tactics come first, then its own, then the ruleset's.
    #[inline(never)]
    fn first_tactic(&mut self, who: CharacterId) -> Option<Intent> {
        let Program { rules, script, uses, .. } = self.program;
        if uses.statuses {
            let statuses = self.characters.statuses(self.entity(who)).iter();
            let imposed: SmallVec<[_; 4]> = statuses
                .flat_map(|borne| {
                    rules.features[borne.status].tactics.iter().map(|tactic| (*tactic, borne.source))
                })
                .collect();
            if let Some(intent) =
                imposed.into_iter().find_map(|(tactic, source)| self.try_tactic(who, tactic, source))
            {
                return Some(intent);
            }
        }
        script.profiles[self.roster[who].profile]
            .tactics
            .iter()
            .chain(&rules.last_tactics)
            .find_map(|tactic| self.try_tactic(who, *tactic, who))
    }

    fn try_tactic(&mut self, who: CharacterId, id: TacticId, source: CharacterId) -> Option<Intent> {
        let rules = &self.program.rules;
        let (tactic, line) = (&rules.tactics[id], self.journal.working.len());
        let verdict = self.weigh(who, tactic, source);
        if self.journal.explaining && line < crate::state::Journal::MAX_WORKING {
            let action = tactic.action.map_or("attack", |(_, name)| &rules.words[name].text);
            let text = match verdict {
                Ok(_) => format!("chose {action} ({})", tactic.path),
                Err(Some(Refusal::NoTarget)) if !tactic.target.filters.is_empty() => {
                    format!("passed over {action} ({}): no target meets its `when`", tactic.path)
                }
                Err(Some(reason)) => format!("passed over {action} ({}): {reason}", tactic.path),
                Err(None) => format!("passed over {action} ({}): its `when` does not hold", tactic.path),
            };
            self.journal.working[line..].iter_mut().for_each(|inner| inner.insert_str(0, "  "));
            self.journal.working.insert(line, text);
        }
        if let Some(count) = self.tally.tactics.get_mut(id.index()).filter(|_| verdict.is_ok()) {
            *count += 1;
        }
        verdict.ok()
    }

    /// What a tactic would do, or why not; without a reason, its `when` does not hold.
    #[inline]
    fn weigh(
        &mut self,
        who: CharacterId,
        tactic: &'a Tactic,
        source: CharacterId,
    ) -> Result<Intent, Option<Refusal>> {
        let action = tactic
            .action
            .map_or(Ok(Action::Attack), |(kind, name)| self.check_named(who, kind, name))
            .map_err(|obstacle| obstacle.reason)?;
        let locals = self.locals_of(action);
        if !tactic
            .gate
            .as_ref()
            .is_none_or(|gate| self.eval(Parties::affected(who, source), locals).holds(gate))
        {
            return Err(None);
        }
        Ok(Intent {
            action,
            target: Some(self.aim(who, action, &tactic.target, source).ok_or(Refusal::NoTarget)?),
        })
    }
}
