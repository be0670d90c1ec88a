//! A character does what the first of its tactics that is possible says.

use skirmish_rules::program::{CharacterId, Formula, GrantSet, Id, Program, Selector, Tactic, TacticId};
use smallvec::SmallVec;

use crate::Refusal;
use crate::character::Read;
use crate::eval::{holds_at_once, pick_directly};
use crate::scene::Scene;
use crate::state::{Action, Battle, Intent, Journal, Parties, Places};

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
        self.eval(Parties::affected(who, source), locals).aim(selector, area)
    }

    #[inline(always)]
    pub(super) fn by_tactics(&mut self, who: CharacterId) -> Intent {
        debug_assert_eq!(self.battle.roster[who].kit, self.kit(who));
        self.first_tactic(who).unwrap_or_else(|| self.last_resort(who))
    }

    /// Where no tactic is possible, it attacks its first enemy.
    #[inline(always)]
    pub(super) fn last_resort(&self, who: CharacterId) -> Intent {
        Intent {
            action: Action::Attack,
            target: self.battle.roster.first_enemy(self.battle.roster[who].team),
        }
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
        // Through `find_map`, this would become a call that makes choosing a fifth longer.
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
        for some in tactics.chunks(Places::MOST) {
            for place in self.possible(who, some) {
                let id = some[place];
                let tactic = &self.program.rules.tactics[id];
                let action = tactic.means.filter(|_| !self.battle.journal.explaining);
                let verdict = match action {
                    Some(action) => self.follow(who, tactic, action, source).ok(),
                    None => self.apart(|scene| scene.weigh(who, tactic, source)),
                };
                if let Some(Intent { action, target: Some(target) }) = verdict {
                    self.tally.tactics.get_mut(id.index()).into_iter().for_each(|count| *count += 1);
                    return Some(Intent { action, target: Some(target) });
                }
            }
        }
        None
    }

    /// The places of all but the tactics whose means a character lacks, must wait for or cannot pay for.
    /// An explanation goes through those too.
    #[inline(always)]
    fn possible(&self, who: CharacterId, tactics: &[TacticId]) -> Places {
        let Battle { roster, journal, .. } = &*self.battle;
        let (kit, readings) = (roster[who].kit, roster.readings(who));
        Places::of(tactics.iter().map(|id| {
            let needs = &self.program.rules.needs[*id];
            let can_pay = readings[needs.pool.index()] >= needs.least;
            ((needs.kit.without(kit) == GrantSet::EMPTY) & can_pay) | journal.explaining
        }))
    }

    /// What a tactic would do. In an explanation, its working is headed with what became of it.
    #[inline(never)]
    fn weigh(&mut self, who: CharacterId, tactic: &'a Tactic, source: CharacterId) -> Option<Intent> {
        let line = self.battle.journal.working.len();
        let action =
            tactic.action.map_or(Ok(Action::Attack), |(kind, name)| self.check_named(who, kind, name));
        let verdict = action
            .map_err(|obstacle| Some(obstacle.reason))
            .and_then(|action| self.follow(who, tactic, action, source));
        if !self.battle.journal.explaining || line >= Journal::MAX_WORKING {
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

    /// What a tactic would do with an action that is possible, or why not; without a reason, its `when` does not hold.
    #[inline(always)]
    fn follow(
        &mut self,
        who: CharacterId,
        tactic: &'a Tactic,
        action: Action,
        source: CharacterId,
    ) -> Result<Intent, Option<Refusal>> {
        let grant = action.grant().map(|grant| &self.program.rules.grants[grant]);
        let (parties, locals) =
            (Parties::affected(who, source), || grant.map_or(&[][..], |grant| &grant.locals));
        if let Some(gate) = &tactic.gate
            && !holds_at_once(gate, locals(), &self.battle.roster, parties.by_bank())
                .unwrap_or_else(|| self.apart(|scene| scene.gate_is_open(gate, parties, locals())))
        {
            return Err(None);
        }
        let is_area = grant.is_some_and(|grant| grant.digest.is_area);
        let Battle { roster, dice, journal, .. } = &mut *self.battle;
        let target = pick_directly(roster, dice, journal, who, &tactic.target, tactic.route, is_area)
            .unwrap_or_else(|| {
                self.apart(|scene| {
                    scene.eval(parties, locals()).search_by(&tactic.target, tactic.route, is_area)
                })
            });
        Ok(Intent { action, target: Some(target.ok_or(Refusal::NoTarget)?) })
    }

    #[inline(never)]
    fn gate_is_open(&mut self, gate: &Formula, parties: Parties, locals: &[f64]) -> bool {
        self.eval(parties, locals).holds(gate)
    }
}
