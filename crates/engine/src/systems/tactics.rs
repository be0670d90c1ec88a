//! A character does what the first of its tactics that is possible says.

use skirmish_rules::program::{CharacterId, Id, Program, Selector, Tactic, TacticId};
use smallvec::SmallVec;

use crate::Refusal;
use crate::character::Read;
use crate::scene::Scene;
use crate::state::{Action, Intent, Journal, Parties};

impl<'a> Scene<'a, '_> {
    /// The target that `selector` gives an action.
    pub(super) fn aim(
        &mut self,
        who: CharacterId,
        action: Action,
        selector: &'a Selector,
        source: CharacterId,
    ) -> Option<CharacterId> {
        let (area, locals) = (self.targets_of(action).is_area(), self.locals_of(action));
        self.eval(Parties::affected(who, source), locals).aim(selector, selector.route(), area)
    }

    /// Where no tactic is possible, it attacks its first enemy.
    #[inline(always)]
    pub(super) fn by_tactics(&mut self, who: CharacterId) -> Intent {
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
            && let Some(intent) = self.apart(|scene| scene.imposed_tactic(who))
        {
            return Some(intent);
        }
        let own = &script.profiles[self.battle.roster[who].profile].tactics;
        let (mut tactics, mut later) = (&own[..], &rules.last_tactics[..]);
        loop {
            let chosen = self.first_of(who, tactics, who);
            if chosen.is_some() || later.is_empty() {
                return chosen;
            }
            tactics = std::mem::take(&mut later);
        }
    }

    #[inline(never)]
    fn imposed_tactic(&mut self, who: CharacterId) -> Option<Intent> {
        let (features, statuses) = (&self.program.rules.features, self.characters.statuses(self.handle(who)));
        let imposed: SmallVec<[_; 4]> = statuses.iter().map(|borne| (borne.status, borne.source)).collect();
        imposed.into_iter().find_map(|(status, source)| self.first_of(who, &features[status].tactics, source))
    }

    #[inline(always)]
    fn first_of(&mut self, who: CharacterId, tactics: &[TacticId], source: CharacterId) -> Option<Intent> {
        let all = &*self.program.rules.tactics;
        for &id in tactics {
            let tactic = &all[id.index()];
            let verdict = if self.battle.journal.explaining {
                self.apart(|scene| scene.weigh_aloud(who, tactic, source))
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
        let (action, locals, is_area) = match tactic.action {
            Some((kind, name)) => {
                let (action, grant) =
                    self.check_named(who, kind, name).map_err(|obstacle| obstacle.reason)?;
                (action, &grant.locals[..], grant.digest.is_area)
            }
            None => (Action::Attack, &[][..], false),
        };
        let mut eval = self.eval(Parties::affected(who, source), locals);
        if let Some(gate) = &tactic.gate
            && !eval.holds(gate)
        {
            return Err(None);
        }
        Ok(Intent {
            action,
            target: Some(eval.aim(&tactic.target, tactic.route, is_area).ok_or(Refusal::NoTarget)?),
        })
    }
}
