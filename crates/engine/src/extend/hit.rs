//! The hit in flight as a program's own system sees it, and what becomes of the changes that it makes.

use std::sync::Arc;

use skirmish_formula::Fixed;
use skirmish_rules::program::Line;

use super::context::Context;
use crate::character::CharacterHandle;
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::rules::hit::credit;
use crate::state::{Delivery, Origin, PendingHit};

/// A hit, as a system sees it. Until it lands, changing a field changes the hit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Who gets the credit for it.
    pub attacker: CharacterHandle,
    /// Who takes it. Another who stands can take it instead, until it has been mitigated. That one's
    /// `BeingHit` triggers then fire.
    pub victim: CharacterHandle,
    /// The hit's amount.
    pub amount: f64,
    /// The hit's kind of damage, which can be changed until it has been mitigated.
    pub kind: Option<Arc<str>>,
    /// Set this to stop it altogether.
    pub cancelled: bool,
    /// The health really lost, once it has landed.
    pub dealt: Option<f64>,
    /// Whether a system queued it. One that answers hits with hits should not answer these.
    pub queued: bool,
}

impl Context<'_> {
    pub(super) fn hit(&self, hit: &PendingHit) -> Hit {
        Hit {
            attacker: self.handle(hit.delivery.by),
            victim: self.handle(hit.delivery.to),
            amount: hit.amount.get(),
            kind: hit.kind.map(|kind| self.combat.program.rules.words[kind].text.clone()),
            cancelled: false,
            dealt: hit.dealt.map(Fixed::get),
            queued: hit.delivery.origin == Origin::Code,
        }
    }

    /// Makes the hit in flight what a system of this component has `changed` it to.
    pub(super) fn change_hit(&mut self, mut hit: PendingHit, changed: &Hit, component: &str) {
        let before = self.hit(&hit);
        let changes = [
            ("the victim of a hit was changed", changed.victim != before.victim),
            ("the kind of a hit was changed", changed.kind != before.kind),
            ("the amount of a hit was changed", changed.amount != before.amount),
            ("the attacker of a hit was changed", changed.attacker != before.attacker),
            ("a hit was cancelled", changed.cancelled),
        ];
        let Some(first) = changes.iter().position(|(_, has_changed)| *has_changed) else { return };
        let (change, is_for_mitigation) = (changes[first].0, first < 2);
        if hit.dealt.is_some() {
            let help = if is_for_mitigation { "" } else { " or `Phase::Mitigate`" };
            let help = format!("move the system to `Phase::Outgoing`{help}");
            return self.fail(format!("{change} after it had landed"), &help);
        } else if is_for_mitigation && self.combat.state.pass.mitigated {
            let help = "move the system to `Phase::Outgoing`";
            return self.fail(format!("{change} after it had been mitigated"), help);
        }
        let mine = Delivery { by: self.me, ..hit.delivery };
        if changed.cancelled {
            self.combat.state.pass.hit = None;
            self.combat.observer.forget_working(0);
            credit(&mut self.combat, &hit.delivery, hit.one_of_several, Fixed::ZERO);
            return narrate::cancellation(&mut self.combat, Line::Spare, mine.to, "hit", &mine);
        }
        let (victim, attacker) = (self.place(changed.victim), self.place(changed.attacker));
        if changed.victim != before.victim && self.exists(victim) && self.combat.is_up(victim) {
            (hit.delivery.to, hit.delivery.on_purpose) = (victim, false);
            (hit.is_rerouted, self.combat.state.pass.has_new_victim) = (true, true);
            // The working so far is the hit's.
            self.combat.observer.note(Log::shelve);
            narrate::redirection(&mut self.combat, mine.to, "hit", &Delivery { to: victim, ..mine });
            self.combat.observer.note(Log::unshelve);
        }
        if self.exists(attacker) {
            hit.delivery.by = attacker;
        }
        if changed.kind != before.kind {
            hit.kind = changed.kind.as_ref().and_then(|kind| self.kind_of_damage(kind));
        }
        if changed.amount != before.amount {
            let amount = self.fixed(changed.amount).max(Fixed::ZERO);
            if let Some(log) = self.combat.observer.explainer() {
                let name = component.rsplit("::").next().unwrap_or(component);
                log.working.push(format!("{name} changes {} to {amount}", hit.amount));
            }
            hit.amount = amount;
        }
        self.combat.state.pass.hit = Some(hit);
    }
}
