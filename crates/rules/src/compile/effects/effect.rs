//! Compiles each kind of effect.

use skirmish_formula::Node;

use super::compiler::EffectCompiler;
use super::lists::party;
use super::tactics::BASIC_ATTACK;
use crate::Span;
use crate::program::symbols::{Holders, Question};
use crate::program::*;
use crate::spec::{self, Effect as Written, Map, Spanned};
use crate::tree::{self, Value};

impl EffectCompiler<'_> {
    pub(in crate::compile) fn effect(&mut self, effect: &Spanned<Written>) {
        match &effect.value {
            // A loop that did nothing would escape the limit on effects.
            Written::Repeat { effects, .. } | Written::ForEach { effects, .. } if effects.is_empty() => {
                self.error(effect.span, "this loop has no effects", "give it some, or remove it");
            }
            Written::Let { name, value } => {
                self.check_name(name);
                let value = self.formula(name, value);
                let locals = self.place.locals.len();
                if !self.local_fits(locals, name) {
                    return;
                }
                let slot = self.place.bind(name);
                let suspect = self.reads.suspect.map(|suspect| (slot, suspect));
                self.place.suspects.extend(suspect);
                self.program.symbols.local_names.insert(name.value.clone());
                self.emit(Op::Set { slot, value });
            }
            Written::If { when, then, otherwise } => {
                let when = self.condition("if", when);
                let mut open = self.emit(Op::Branch { when, otherwise: 0 });
                self.block(then.as_deref().unwrap_or_default());
                if let Some(otherwise) = otherwise {
                    let skip = self.emit(Op::Jump(0));
                    self.land(std::mem::replace(&mut open, skip));
                    self.block(otherwise);
                }
                self.land(open);
            }
            Written::Repeat { times, effects } => {
                let (times, slot) = (self.counted("times", times), self.place.reserve(1));
                self.emit(Op::StartCount { slot, times });
                let head = self.emit(Op::Count { slot, exit: 0 });
                self.block(effects);
                self.close_loop(head);
            }
            Written::ForEach { of, effects } => self.for_each(of, |compiler| compiler.block(effects)),
            Written::Choose { name, options, offer, quiet } => {
                self.choose(name.as_ref(), options, offer.as_ref(), *quiet, effect.span)
            }
            Written::Damage { amount, kind, mitigated, to, quiet } => {
                self.damage(amount, kind.as_ref(), *mitigated, to.as_ref(), *quiet)
            }
            Written::Heal { amount, to, quiet } => self.emit_for(to.as_ref(), *quiet, |compiler| {
                Some(Effect::Change {
                    pool: PoolId::HEALTH,
                    amount: compiler.stored("healing", amount),
                    spend: false,
                })
            }),
            Written::Restore { pool, amount, to, quiet } | Written::Spend { pool, amount, to, quiet } => self
                .emit_for(to.as_ref(), *quiet, |compiler| {
                    let (amount, spend) =
                        (compiler.stored(pool, amount), matches!(effect.value, Written::Spend { .. }));
                    Some(Effect::Change { pool: compiler.pool_named(pool)?, amount, spend })
                }),
            Written::Apply { status, turns, stacks, with, to, quiet } => {
                self.emit_for(to.as_ref(), *quiet, |compiler| {
                    let turns = turns.as_ref().map(|turns| compiler.counted("turns", turns));
                    let stacks = stacks.as_ref().map(|stacks| compiler.counted("stacks", stacks));
                    let status = compiler.feature_named(FeatureKind::Status, status)?;
                    Some(Effect::Apply {
                        status,
                        turns,
                        stacks,
                        with: compiler.arguments(Some(status), with.as_ref()),
                    })
                })
            }
            Written::Remove { status, stacks, to, quiet } => self.emit_for(to.as_ref(), *quiet, |compiler| {
                let stacks = stacks.as_ref().map(|stacks| compiler.counted("stacks", stacks));
                Some(Effect::Remove {
                    status: compiler.asked_word(status, Question::Status, status.span),
                    stacks,
                })
            }),
            Written::GainXp { amount, to, quiet } => {
                self.emit_for(to.as_ref(), *quiet, |compiler| {
                    Some(Effect::GainXp { amount: compiler.stored("experience", amount) })
                });
            }
            Written::Give { item, count, name, with, to, quiet } => {
                self.emit_for(to.as_ref(), *quiet, |compiler| {
                    let count = count.as_ref().map(|count| compiler.counted("count", count));
                    Some(Effect::Give {
                        item: compiler.grant(FeatureKind::Item, item, name.as_ref(), with.as_ref())?,
                        count,
                    })
                })
            }
            Written::Perform { ability, by, with, to, quiet } => {
                let by = by.unwrap_or(Party::Owner);
                self.reads.target |= by == Party::Target;
                self.check_party(by, effect.span);
                if by == Party::Target && party(to.as_ref()).is_err() {
                    let help = "with `by: Target`, write `to: Owner`, `Source` or `Target`, and let the ability's effects choose others";
                    self.error(
                        effect.span,
                        "a selector in `to` rebinds the target, who would then act on itself",
                        help,
                    );
                }
                self.emit_for(to.as_ref(), *quiet, |compiler| {
                    compiler.perform(ability.as_ref(), by, with.as_ref(), effect.span)
                });
            }
            Written::Custom { name, with, to } => {
                self.emit_for(to.as_ref(), None, |compiler| compiler.custom(name, *with))
            }
            Written::Summon { class, name, level, quiet } => {
                let effect = self
                    .summon_profile(class, name.as_ref(), level.as_ref())
                    .map(|profile| Effect::Summon { profile });
                self.emit_own(*quiet, effect);
            }
            Written::Recharge { ability, uses, to, quiet } => {
                self.emit_for(to.as_ref(), *quiet, |compiler| {
                    Some(Effect::Recharge {
                        ability: ability
                            .as_ref()
                            .map(|name| compiler.asked_word(name, Question::Ability, name.span)),
                        uses: uses.as_ref().map(|uses| compiler.counted("uses", uses)),
                    })
                })
            }
            Written::EndTurn {} => self.emit_own(None, Some(Effect::EndTurn)),
            Written::Switch { to, quiet } => {
                let finds_reserves = |state: Option<State>| state == Some(State::Reserve);
                if party(to.as_ref()).is_err_and(
                    |to| !matches!(to.value, spec::Selector::Select { state, .. } if finds_reserves(state)),
                ) {
                    let help = "write `to: Select(side: Allies, state: Reserve, pick: First)`";
                    self.error(effect.span, "this never finds a reserve to switch with", help);
                }
                self.emit_for(to.as_ref(), *quiet, |_| Some(Effect::Switch));
            }
            Written::Shift { by, to, quiet } => {
                self.program.uses.formation = true;
                self.emit_for(to.as_ref(), *quiet, |compiler| {
                    Some(Effect::Shift { by: compiler.signed("by", by) })
                });
            }
            Written::Walk { toward, away, steps, within, quiet } => {
                let walk = self.walk(
                    [toward.as_ref(), away.as_ref()],
                    [steps.as_ref(), within.as_ref()],
                    effect.span,
                );
                self.emit_walk(*quiet, walk);
            }
            Written::Push { steps, to, quiet } => {
                self.needs_map("`Push`", effect.span);
                self.emit_for(to.as_ref(), *quiet, |compiler| {
                    Some(Effect::Push { steps: compiler.signed("steps", steps) })
                });
            }
            Written::Draw { count, to, quiet } => self.emit_for_owner(to.as_ref(), *quiet, |compiler| {
                Some(compiler.draw(count.as_ref(), effect.span))
            }),
            Written::Discard { count, card, from, into, pick, to, quiet } => {
                self.emit_for_owner(to.as_ref(), *quiet, |compiler| {
                    Some(compiler.discard(
                        count.as_ref(),
                        card.as_ref(),
                        [*from, *into],
                        pick.as_ref(),
                        effect.span,
                    ))
                })
            }
            Written::ForCards { from, card, count, pick, effects } => {
                self.for_cards(*from, card.as_ref(), count.as_ref(), pick.as_ref(), effects, effect.span)
            }
            Written::MoveCard { into, quiet } => {
                self.on_card(CardEffect::Move(into.unwrap_or(Pile::Discard)), *quiet, effect.span)
            }
            Written::CopyCard { pile, quiet } => {
                self.on_card(CardEffect::Copy(pile.unwrap_or(Pile::Discard)), *quiet, effect.span)
            }
            Written::Upgrade { quiet } => self.on_card(CardEffect::Upgrade, *quiet, effect.span),
            Written::SetParam { name, value } => self.set_param(name, value, effect.span),
            Written::PlayCard { quiet } => self.on_card(CardEffect::Play, *quiet, effect.span),
            Written::AddCard { card, pile, count, to, quiet } => {
                self.emit_for_owner(to.as_ref(), *quiet, |compiler| {
                    compiler.add_card(card, *pile, count.as_ref())
                })
            }
            Written::Signal { name, amount, to } => self.signal(name, amount.as_ref(), to.as_ref()),
            Written::SetAmount { value } => {
                use Moment::{BeingHealed, BeingHit, Hitting, Signal};
                let moments = [Hitting, BeingHit, BeingHealed, Signal];
                self.check_moment(effect.span, "there is no hit here for `SetAmount` to change", &moments);
                let value = self.stored("amount", value);
                self.emit_own(None, Some(Effect::SetAmount(value)));
            }
            Written::Cancel { quiet } => {
                use Moment::{Acting, BeingHealed, BeingHit, Hitting, Moving, Targeted};
                let moments = [Acting, Targeted, Hitting, BeingHit, BeingHealed, Moving];
                self.check_moment(effect.span, "there is nothing here for `Cancel` to stop", &moments);
                self.emit_own(*quiet, Some(Effect::Cancel));
            }
            Written::Redirect { to, quiet } => {
                use Moment::{Acting, BeingHealed, BeingHit, Hitting, Targeted};
                let moments = [Acting, Targeted, Hitting, BeingHit, BeingHealed];
                self.check_moment(
                    effect.span,
                    "there is nothing here for `Redirect` to send elsewhere",
                    &moments,
                );
                self.emit_for_owner(to.as_ref(), *quiet, |_| Some(Effect::Redirect));
            }
            Written::Say { text } => {
                let place = self.place.clone();
                let effect = self.message(place, text).map(Effect::Say);
                self.emit_own(None, effect);
            }
        }
    }

    /// A walk's selector is no loop, so one that needs a decision gets a loop around the walk.
    fn emit_walk(&mut self, quiet: Option<bool>, mut walk: Option<Effect>) {
        match &mut walk {
            Some(Effect::Walk { others, .. }) if matches!(others.pick, Pick::Chosen(_)) => {
                self.emit(Op::Select(std::mem::replace(others, Selector::target())));
                let head = self.emit(Op::NextTarget { exit: 0 });
                self.repeat_inputs(head - 1);
                self.emit_own(quiet, walk);
                self.close_loop(head);
            }
            _ => self.emit_own(quiet, walk),
        }
    }

    fn signal(
        &mut self,
        name: &spec::Name,
        amount: Option<&spec::Formula>,
        to: Option<&Spanned<spec::Selector>>,
    ) {
        self.check_name(name);
        let (name, slot) = (self.word(name), self.place.signalled.map_or(0, |(slot, _)| slot));
        self.program.rules.words[name].signal = true;
        self.emit_for(to, None, |compiler| {
            Some(Effect::Signal {
                name,
                amount: amount.map(|amount| compiler.stored("amount", amount)),
                slot,
            })
        });
        self.place.signalled = Some((slot, true));
    }

    fn damage(
        &mut self,
        amount: &spec::Formula,
        kind: Option<&spec::Name>,
        mitigated: Option<bool>,
        to: Option<&Spanned<spec::Selector>>,
        quiet: Option<bool>,
    ) {
        let kind = kind.map(|kind| self.damage_word(kind)).or(self.place.kind.flatten());
        let one_of_several = party(to).is_err();
        let (outer_locals, dealt_before) = (self.place.locals.len(), self.place.dealt);
        if one_of_several {
            // `dealt` is about to become a running total, so the amount reads a copy of the old one.
            if dealt_before && !self.is_number("dealt") {
                let slot = self.place.bind("dealt");
                let value = Formula::new(self.local(DEALT as u32), amount.span, false);
                self.emit(Op::Set { slot, value });
            }
            self.emit(Op::Set {
                slot: DEALT as u32,
                value: Formula::new(Node::Constant(0.0), amount.span, false),
            });
        }
        self.emit_for(to, quiet, |compiler| {
            Some(Effect::Damage {
                amount: compiler.stored("damage", amount),
                kind,
                mitigated: mitigated.unwrap_or(true),
                one_of_several,
            })
        });
        self.place.locals.truncate(outer_locals);
        self.place.dealt = true;
    }

    fn perform(
        &mut self,
        ability: Option<&spec::Name>,
        by: Party,
        with: Option<&Map<spec::Formula>>,
        span: Span,
    ) -> Option<Effect> {
        let abilities = &self.program.symbols.features[FeatureKind::Ability as usize];
        let ability =
            match ability.filter(|name| name.value != BASIC_ATTACK || abilities.contains_key(BASIC_ATTACK)) {
                Some(name) => Some(self.feature_named(FeatureKind::Ability, name)?),
                None => None,
            };
        let performer = self.place.owner.clone().filter(|_| by == Party::Owner).unwrap_or(Holders::Anyone);
        let caller = self.place.performing;
        let pending = &mut self.program.symbols.pending;
        pending.holders.extend(ability.map(|ability| (ability, performer, span)));
        pending.performs.extend(caller.map(|caller| (caller, ability, span)));
        Some(Effect::Perform { ability, by, with: self.arguments(ability, with) })
    }

    /// The params that `with` gives, each with its slot among the feature's locals.
    fn arguments(
        &mut self,
        feature: Option<FeatureId>,
        with: Option<&Map<spec::Formula>>,
    ) -> Vec<(usize, Formula)> {
        let given = with.into_iter().flat_map(Map::iter);
        given
            .filter_map(|(name, value)| Some((self.param_slot(feature, name)?, self.stored(name, value))))
            .collect()
    }

    fn custom(&mut self, name: &spec::Name, with: Option<spec::Raw>) -> Option<Effect> {
        let empty = tree::Node::new(name.span, Value::Record(None, Default::default()));
        let fields = with.map_or(empty, |raw| self.program.symbols.raw[raw.0].clone());
        self.payload("effect", name, &fields, |registry| &registry.effects).map(Effect::Custom)
    }
}
