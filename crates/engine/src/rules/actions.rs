//! An action is first checked, which changes nothing, and then begun, which cannot fail.

use std::sync::Arc;

use skirmish_rules::program::*;

use super::Entry;
use crate::character::{Known, Read};
use crate::scene::Scene;
use crate::state::{Action, EventId, Frame, Intent, Origin, Parties};
use crate::{EventKind, Refusal};

/// The target of a basic attack that is given no other: the first living enemy.
static FIRST_ENEMY: Selector = Selector {
    side: Side::Enemies,
    state: State::Living,
    filters: Vec::new(),
    pick: Pick::First,
    count: None,
};

/// What stands in the way of an action.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle {
    pub(crate) reason: Refusal,
    about: About,
    pool: Option<PoolId>,
}

#[derive(Clone, Copy)]
enum About {
    Nothing,
    Grant(GrantId),
    Word(Word),
    Position(i64),
    Character(CharacterId),
}

impl Obstacle {
    pub(crate) fn new(reason: Refusal, grant: Option<GrantId>) -> Self {
        Self { reason, about: grant.map_or(About::Nothing, About::Grant), pool: None }
    }

    pub(crate) fn lacking(reason: Refusal, name: Word) -> Self {
        Self { reason, about: About::Word(name), pool: None }
    }

    pub(crate) fn no_ability_at(position: i64) -> Self {
        Self { reason: Refusal::NoAbility, about: About::Position(position), pool: None }
    }

    pub(crate) fn target_defeated(target: CharacterId) -> Self {
        Self { reason: Refusal::TargetDefeated, about: About::Character(target), pool: None }
    }
}

impl<'a> Scene<'a, '_> {
    /// The locals that an action's formulas start with.
    #[inline(always)]
    pub(crate) fn locals_of(&self, action: Action) -> &'a [f64] {
        action.grant().map_or(&[], |grant| &self.program.rules.grants[grant].locals)
    }

    /// Whom an action can be aimed at.
    #[inline(always)]
    pub(crate) fn targets_of(&self, action: Action) -> &'a Selector {
        action.grant().map_or(&FIRST_ENEMY, |grant| &self.program.rules.feature(grant).targets)
    }

    pub(crate) fn check_requirement(&mut self, who: CharacterId, grant: GrantId) -> Result<(), Obstacle> {
        let rules = &self.program.rules;
        let holds = rules.feature(grant).requires.as_ref().is_none_or(|requires| {
            self.eval(Parties::only(who), &rules.grants[grant].locals).holds(requires)
        });
        if holds { Ok(()) } else { Err(Obstacle::new(Refusal::NotAllowed, Some(grant))) }
    }

    /// The casting of an ability, if it is ready and can be paid for.
    pub(crate) fn check_ability(&mut self, who: CharacterId, known: Known) -> Result<Action, Obstacle> {
        if known.ready_in > 0 {
            return Err(Obstacle::new(Refusal::OnCooldown, Some(known.ability)));
        }
        self.check_price(who, known.ability).map(|()| Action::Cast(known.ability))
    }

    /// The use of the ability or item with this name, if it is possible.
    pub(crate) fn check_named(
        &mut self,
        who: CharacterId,
        kind: FeatureKind,
        name: Word,
    ) -> Result<Action, Obstacle> {
        if kind == FeatureKind::Ability {
            return self.check_ability(
                who,
                self.find_ability(who, name).ok_or(Obstacle::lacking(Refusal::NoAbility, name))?,
            );
        }
        let item = self.find_item(who, name).ok_or(Obstacle::lacking(Refusal::NoItem, name))?;
        self.check_price(who, item).map(|()| Action::Use(item))
    }

    /// Whether an action that was chosen earlier is still possible.
    pub(crate) fn check(&mut self, who: CharacterId, action: Action) -> Result<(), Obstacle> {
        let handle = self.handle(who);
        match action {
            Action::Attack => Ok(()),
            Action::Cast(ability) => {
                let known =
                    self.characters.abilities(handle).iter().find(|known| known.ability == ability).copied();
                self.check_ability(who, known.ok_or(Obstacle::new(Refusal::NoAbility, Some(ability)))?)
                    .map(|_| ())
            }
            Action::Use(item) if self.characters.items(handle).iter().any(|carried| carried.item == item) => {
                self.check_price(who, item)
            }
            Action::Use(item) => Err(Obstacle::new(Refusal::NoItem, Some(item))),
        }
    }

    fn check_price(&mut self, who: CharacterId, grant: GrantId) -> Result<(), Obstacle> {
        let rules = &self.program.rules;
        let (feature, locals) = (rules.feature(grant), &rules.grants[grant].locals);
        self.check_requirement(who, grant)?;
        for &(pool, ref amount) in &feature.cost {
            let left = self.characters.gauge(self.handle(who), pool).current
                - self.eval(Parties::only(who), locals).fixed(amount);
            let min = rules.pools[pool].min;
            // A price in health must leave its payer standing.
            if left < min || (pool == PoolId::HEALTH && left == min && self.battle.roster.stands(who)) {
                return Err(Obstacle { pool: Some(pool), ..Obstacle::new(Refusal::CannotPay, Some(grant)) });
            }
        }
        Ok(())
    }

    /// Logs that an action was not carried out.
    pub(crate) fn refuse(&mut self, who: CharacterId, obstacle: Obstacle, cause: EventId) {
        self.log(cause, |scene| {
            let rules = &scene.program.rules;
            let (what, grant, target): (Arc<str>, _, _) = match obstacle.about {
                About::Nothing => ("".into(), None, who),
                About::Grant(grant) => (rules.label(grant).clone(), Some(grant), who),
                About::Word(word) => (rules.words[word].text.clone(), None, who),
                About::Position(position) => (position.to_string().into(), None, who),
                About::Character(target) => (scene.name(target), None, target),
            };
            let line = match obstacle.reason {
                Refusal::NoAbility => Line::NoAbility,
                Refusal::NoItem => Line::NoItem,
                Refusal::CannotPay => Line::CannotPay,
                Refusal::OnCooldown => Line::OnCooldown,
                Refusal::NotAllowed => Line::NotAllowed,
                Refusal::NoTarget => Line::NoTarget,
                Refusal::CannotAct => Line::CannotAct,
                Refusal::IsDefeated => Line::IsDefeated,
                Refusal::TargetDefeated => Line::TargetDefeated,
            };
            let kind =
                EventKind::Refused { who: scene.name(who), reason: obstacle.reason, what: what.clone() };
            let pool = obstacle.pool.map(|pool| rules.pools[pool].name.clone());
            Entry::new(line, Parties::acting(who, target), kind)
                .topic(what)
                .feature(rules, grant, None)
                .detail(pool)
        });
    }

    /// Logs an action whose params are as in `locals`, and counts it.
    #[inline(always)]
    pub(crate) fn announce(
        &mut self,
        who: CharacterId,
        intent: Intent,
        locals: &[f64],
        quiet: bool,
        cause: EventId,
    ) -> EventId {
        if let Some(tally) = self.tally.origin(
            self.battle.roster[who].row,
            intent.action.grant().map_or(Origin::Attack, Origin::Feature),
        ) {
            tally.uses += 1;
        }
        if self.battle.journal.recording {
            self.log_action(who, intent.action, intent.target, locals, quiet, cause)
        } else {
            0
        }
    }

    #[cold]
    fn log_action(
        &mut self,
        who: CharacterId,
        action: Action,
        target: Option<CharacterId>,
        locals: &[f64],
        quiet: bool,
        cause: EventId,
    ) -> EventId {
        let intent = Intent { action, target };
        self.log(cause, |scene| {
            let (rules, area) = (&scene.program.rules, scene.targets_of(intent.action).is_area());
            let parties = Parties::acting(who, intent.target.unwrap_or(who));
            let (who, target) =
                (scene.name(who), intent.target.filter(|_| !area).map(|target| scene.name(target)));
            let (line, kind) = match intent.action {
                Action::Attack => (
                    if target.is_some() { Line::Attack } else { Line::Announce },
                    EventKind::Attack { who, target },
                ),
                Action::Cast(ability) => {
                    (Line::Cast, EventKind::Cast { who, ability: rules.label(ability).clone(), target })
                }
                Action::Use(item) => {
                    (Line::Use, EventKind::Use { who, item: rules.label(item).clone(), target })
                }
            };
            Entry::new(line, parties, kind)
                .feature(rules, intent.action.grant(), Some(locals))
                .area(area)
                .quiet(quiet)
        })
    }

    /// Puts an action's effects on the agenda.
    #[inline(always)]
    pub(crate) fn begin(
        &mut self,
        who: CharacterId,
        action: Action,
        target: CharacterId,
        locals: &[f64],
        cause: EventId,
    ) {
        let rules = &self.program.rules;
        let (body, origin) = match action.grant() {
            None => (rules.classes[self.battle.roster[who].class].attack, Origin::Attack),
            Some(grant) => (rules.feature(grant).body, Origin::Feature(grant)),
        };
        self.start_list(body, Parties::acting(who, target), origin, locals, cause);
    }

    /// Puts a list of effects on the agenda. Whoever is defeated at this point is meant to be.
    #[inline(always)]
    pub(crate) fn start_list(
        &mut self,
        body: Body,
        parties: Parties,
        origin: Origin,
        locals: &[f64],
        cause: EventId,
    ) {
        let (owner_was_down, target_was_down) =
            (!self.battle.roster.stands(parties.owner), !self.battle.roster.stands(parties.target));
        let frame = Frame {
            address: body.start,
            parties,
            origin,
            owner_was_down,
            target_was_down,
            cause,
            ..Frame::default()
        };
        self.battle.agenda.push_frame(frame, locals, body.locals);
    }
}
