//! Carries out one effect.

use skirmish_formula::Fixed;
use skirmish_rules::program::*;
use smallvec::SmallVec;

use crate::EventKind;
use crate::character::Read;
use crate::eval::Words;
use crate::rules::{Effect, Entry};
use crate::scene::Scene;
use crate::state::{Action, Blow, EventId, Frame, Intent, Next, Origin, Parties, Request, Task};

impl Scene<'_, '_> {
    pub(super) fn health(&self, who: CharacterId) -> Fixed {
        self.characters.gauge(self.handle(who), PoolId::HEALTH).current
    }

    #[inline(always)]
    pub(super) fn may_intercept(&self) -> bool {
        self.listens(Moment::Hitting) || self.listens(Moment::BeingHit)
    }

    /// Sends the hit in flight on its way, past the triggers that intercept it.
    #[inline(always)]
    pub(super) fn strike(&mut self) -> Option<Next> {
        if self.may_intercept() && self.intercept() {
            return None;
        }
        Some(Next::Hit)
    }

    /// Sets the hit in flight aside, if there are triggers that intercept it.
    #[inline(never)]
    fn intercept(&mut self) -> bool {
        let Some(blow) = self.battle.agenda.pass.blow.take() else { return false };
        let (place, Blow { attacker, victim, cause, .. }) = (self.battle.agenda.tasks.len(), blow);
        self.battle.agenda.tasks.push(Task::Hit { blow });
        let like = |parties| Frame {
            parties,
            occasion: blow.occasion(),
            intercepts: Some(place as u32),
            cause,
            ..Frame::default()
        };
        self.raise(
            Moment::BeingHit,
            like(Parties { owner: victim, target: attacker, source: attacker }),
            [0.0; 2],
        );
        if attacker != victim {
            self.raise(Moment::Hitting, like(Parties::acting(attacker, victim)), [0.0; 2]);
        }
        let agenda = &mut self.battle.agenda;
        if agenda.tasks.len() == place + 1 {
            agenda.tasks.pop();
            agenda.pass.blow = Some(blow);
        }
        agenda.pass.blow.is_none()
    }

    /// Does a deed of the list on top. Returns the phase that must take over, if this pass has more for it to do.
    #[inline(never)]
    pub(super) fn perform(&mut self, deed: &Deed, to: Party, quiet: bool) -> Option<Next> {
        let frame = &{ *self.battle.agenda.top() };
        let effect = &Effect::of(frame, frame.parties.get(to), quiet);
        let Effect { who, cause, .. } = *effect;
        let count = |scene: &mut Self, formula: &Option<Formula>| {
            formula.as_ref().map(|formula| scene.eval_in(frame).count(formula))
        };
        match deed {
            Deed::Damage { .. } => {}
            Deed::Change { pool, amount, spend } => {
                let amount = self.eval_in(frame).fixed(amount);
                self.change_pool(effect, *pool, amount, *spend);
            }
            Deed::Apply { status, turns, stacks, with } => {
                let (turns, stacks) = (count(self, turns), count(self, stacks));
                let locals = if with.is_empty() {
                    &self.program.rules.grants[(*status).into()].locals[..]
                } else {
                    &self.arguments(frame, Some(*status), with)
                };
                self.apply(effect, *status, turns, stacks.unwrap_or(1), locals);
            }
            Deed::Remove { status, stacks } => {
                let stacks = count(self, stacks);
                self.remove(effect, *status, stacks);
            }
            Deed::Give { item, count: how_many } => {
                let how_many = count(self, how_many);
                self.give(effect, *item, how_many.unwrap_or(1));
            }
            Deed::GainXp { amount } => {
                let xp = self.eval_in(frame).fixed(amount);
                self.battle.agenda.tasks.push(Task::Gain { who, xp, quiet, cause });
            }
            Deed::Summon { profile } => {
                self.battle.agenda.tasks.push(Task::Summon { profile: *profile, by: who, quiet, cause })
            }
            Deed::Perform { ability, by, with } => {
                let (by, locals) = (frame.parties.get(*by), self.arguments(frame, *ability, with));
                if self.is_up(by) || (by == frame.parties.owner && frame.owner_was_down) {
                    self.perform_freely(&Effect { by, ..*effect }, *ability, &locals);
                }
            }
            Deed::SetAmount(value) => {
                let amount = self.eval_in(frame).fixed(value).max(Fixed::ZERO);
                self.battle.agenda.locals[frame.locals as usize + AMOUNT] = amount.get();
                if let Some(Task::Hit { blow }) =
                    frame.intercepts.map(|place| &mut self.battle.agenda.tasks[place as usize])
                {
                    blow.amount = amount;
                }
            }
            Deed::Say(message) => {
                self.log(cause, |scene| {
                    let text = scene.eval_in(frame).render(message, Words::default());
                    Entry::new(Line::Show, frame.parties, EventKind::Say { who: scene.name(who) })
                        .worded(text)
                });
            }
            Deed::Custom(_) => {
                // The pass ends here, so that the user's systems see each such effect on its own.
                self.battle.agenda.pass.custom =
                    Some((frame.address - 1, Parties { target: who, ..frame.parties }, cause));
                return Some(self.next());
            }
        }
        None
    }

    /// A feature's locals, with the params that `with` gives.
    fn arguments(
        &mut self,
        frame: &Frame,
        feature: Option<FeatureId>,
        with: &[(usize, Formula)],
    ) -> SmallVec<[f64; 8]> {
        let mut locals = SmallVec::from_slice(
            feature.map_or(&[], |feature| &self.program.rules.grants[feature.into()].locals),
        );
        for (slot, value) in with {
            locals[*slot] = self.eval_in(frame).fixed(value).get();
        }
        locals
    }

    /// An ability or the basic attack, free of cost and turn.
    fn perform_freely(&mut self, effect: &Effect, ability: Option<FeatureId>, locals: &[f64]) {
        let action = ability.map_or(Action::Attack, |ability| Action::Cast(ability.into()));
        if self.reaches(effect) || self.targets_of(action).is_area() {
            let cause = self.announce(
                effect.by,
                Intent { action, target: Some(effect.who) },
                locals,
                effect.quiet,
                effect.cause,
            );
            self.begin(effect.by, action, effect.who, locals, cause);
        }
    }

    /// Carries out what a user's system has asked for.
    pub(super) fn grant(&mut self, request: Request, parties: Parties, cause: EventId) -> Option<Next> {
        let (who, by) = (parties.target, parties.owner);
        let effect =
            Effect { who, by, origin: Origin::Code, locals: None, on_purpose: false, quiet: false, cause };
        let defaults = |feature: FeatureId| &self.program.rules.grants[feature.into()].locals[..];
        match request {
            Request::Damage { amount, kind } if self.is_up(who) => {
                self.battle.agenda.pass.blow = Some(Blow { kind, ..effect.blow(amount) });
                return self.strike();
            }
            Request::Change { pool, amount } if amount < Fixed::ZERO => {
                self.change_pool(&effect, pool, Fixed::ZERO - amount, true)
            }
            Request::Change { pool, amount } => self.change_pool(&effect, pool, amount, false),
            Request::Revive { health } => {
                self.change_pool(&Effect { on_purpose: true, ..effect }, PoolId::HEALTH, health, false)
            }
            Request::Apply { status, turns } => self.apply(&effect, status, turns, 1, defaults(status)),
            Request::Remove { status } => self.remove(&effect, status, None),
            Request::Perform { ability } if self.is_up(by) => {
                self.perform_freely(&effect, ability, ability.map_or(&[], defaults))
            }
            Request::Damage { .. } | Request::Perform { .. } => {}
        }
        None
    }
}
