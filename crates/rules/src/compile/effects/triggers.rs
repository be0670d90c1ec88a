//! Compiles triggers, and notes where the engine has to look for them.

use skirmish_formula::Role;

use super::compiler::EffectCompiler;
use crate::Span;
use crate::compile::formulas::place::Place;
use crate::program::*;
use crate::spec::{self, Spanned};

/// Each priority of a moment is one more look at everybody who may answer it.
const MAX_PRIORITIES: usize = 100;

impl EffectCompiler<'_> {
    /// Adds the triggers at `path` to `compiled`. They belong to `feature`, or else to a class.
    pub(in crate::compile) fn triggers(
        &mut self,
        path: &str,
        triggers: &[Spanned<spec::Trigger>],
        place: &Place,
        feature: Option<FeatureId>,
        mut compiled: Triggers,
    ) -> Triggers {
        for (index, written) in triggers.iter().enumerate() {
            let spec::Trigger { on, of, priority, while_defeated, limit, optional, .. } = written.value;
            let mut place = at_moment(place, on);
            let when = self.at(place.clone(), |compiler| {
                compiler.optional("when", written.when.as_ref(), Role::Condition)
            });
            let of_cost = Place { what: "a cost", chance: false, ..place.clone() };
            let cost = self.at(of_cost, |compiler| compiler.cost(&written.cost));
            let choice = optional.then(|| {
                self.at(place.clone(), |compiler| {
                    compiler.add_choice(ChoiceKind::Trigger, None, written.span)
                })
            });
            let paid = place.reserve_paid(&cost);
            let (path, body) = (format!("{path}triggers.{index}"), self.body(place, &written.effects));
            let paid = std::mem::take(&mut self.reads_paid).then_some(paid);
            let trigger = Trigger {
                path,
                on,
                of,
                priority,
                while_defeated,
                when,
                cost,
                paid,
                choice,
                limit,
                body,
                feature,
            };
            self.note_tier(&trigger, written.span);
            compiled.list.push((on, self.program.rules.triggers.push(trigger)));
            compiled.moments.add(on);
            compiled.while_defeated |= while_defeated;
            self.program.uses.moments.add(on);
            self.program.uses.while_defeated |= while_defeated;
        }
        compiled
    }

    fn note_tier(&mut self, trigger: &Trigger, span: Span) {
        let rules = &mut self.program.rules;
        let (tiers, priority) = (&mut rules.tiers[trigger.on as usize], trigger.priority);
        let index = match tiers.binary_search_by_key(&priority, |tier| tier.priority) {
            Ok(index) => index,
            Err(_) if tiers.len() == MAX_PRIORITIES => {
                let message = "the triggers of this moment are past the limit of 100 different priorities";
                return self.error(
                    span,
                    message,
                    "let some share a priority; they then fire in the order written",
                );
            }
            Err(index) => {
                tiers.insert(index, Tier { priority, ..Tier::default() });
                index
            }
        };
        let tier = &mut tiers[index];
        tier.others |= trigger.of != Audience::Owner;
        *match trigger.feature.map(|feature| rules.features[feature].kind) {
            None => &mut tier.classes,
            Some(FeatureKind::Ability) => &mut tier.abilities,
            Some(FeatureKind::Item) => &mut tier.items,
            Some(FeatureKind::Status) => &mut tier.statuses,
        } = true;
    }

    /// Reports an effect that is not in a trigger on one of these moments.
    pub(in crate::compile) fn check_moment(&mut self, span: Span, message: &str, moments: &[Moment]) {
        if self.place.moment.is_none_or(|moment| !moments.contains(&moment)) {
            let mut names: Vec<String> = moments.iter().map(|moment| format!("`{moment:?}`")).collect();
            let last = names.pop().unwrap_or_default();
            self.error(span, message, format!("use it in a trigger on {} or {last}", names.join(", ")));
        }
    }

    /// Reports a `Subject` outside a trigger.
    pub(in crate::compile) fn check_party(&mut self, party: Party, span: Span) {
        if party == Party::Subject && self.place.moment.is_none() {
            self.error(span, "only a trigger has a `Subject`", "write `Owner`, `Target` or `Source`");
        }
    }
}

/// What a trigger can read of its moment.
fn at_moment(place: &Place, on: Moment) -> Place {
    use Moment::*;
    let dealt = matches!(on, Dealt | Damaged | Defeated | Killed);
    let amount = dealt || matches!(on, Hitting | BeingHit | BeingHealed | Healed | Signal);
    let has_card = on.is_of_card() || matches!(on, Acting | AfterCast);
    let occasion = amount || has_card || matches!(on, Targeted | Applied | Expired);
    Place { what: "this trigger", moment: Some(on), dealt, amount, occasion, has_card, ..place.clone() }
}
