//! Compiles lists of effects to instructions, and the triggers that hold them.

use skirmish_formula::Node;

use super::Compiler;
use super::place::Place;
use super::selectors::BASIC_ATTACK;
use super::symbols::Question;
use crate::Span;
use crate::program::*;
use crate::spec::{self, Effect as Written, Map, Spanned};
use crate::tree::{self, Value};

const MAX_NESTING: usize = 64;

impl Compiler<'_> {
    pub(super) fn body(&mut self, place: Place, effects: &[Spanned<Written>]) -> Body {
        self.body_over(place, effects, None)
    }

    /// A list of effects. With an `area`, those from the first that uses the target on run once for each target.
    pub(super) fn body_over(
        &mut self,
        place: Place,
        effects: &[Spanned<Written>],
        mut area: Option<Selector>,
    ) -> Body {
        let start = self.here();
        let locals = self.at(place, |compiler| {
            let mut looped = None;
            for effect in effects {
                // Room for the head of the loop, in case this effect turns out to start it.
                let room = compiler.here();
                if area.is_some() {
                    compiler.program.code.extend([Op::Jump(room + 2), Op::Jump(room + 2)]);
                }
                compiler.reads.target = false;
                compiler.effect(effect);
                if let Some(selector) = area.take_if(|_| compiler.reads.target) {
                    looped = Some((room, Box::new(selector)));
                }
            }
            // The loop's own locals come after all others.
            let slot = compiler.place.slots_needed.max(compiler.place.next_slot);
            let Some((room, selector)) = looped else { return slot };
            compiler.program.code[room as usize] = Op::Select { slot, selector };
            compiler.program.code[room as usize + 1] = Op::NextTarget { slot, exit: 0 };
            compiler.close_loop(room + 1);
            slot + 3
        });
        self.emit(Op::Return(effects.first().map_or(Span::START, |first| first.span)));
        mark_last_effects(&mut self.program.code, start);
        Body { start, locals }
    }

    /// The triggers at `path`, which belong to `feature` if they are an item's or a status's.
    pub(super) fn triggers(
        &mut self,
        path: &str,
        triggers: &[Spanned<spec::Trigger>],
        place: &Place,
        feature: Option<FeatureId>,
    ) -> Triggers {
        use Moment::*;
        let mut compiled = Triggers::default();
        for (index, trigger) in triggers.iter().enumerate() {
            let on = trigger.on;
            let place = Place {
                what: "this trigger",
                intercepts: matches!(on, Hitting | BeingHit),
                dealt: matches!(on, Dealt | Damaged | Defeated | Killed),
                amount: matches!(on, Hitting | BeingHit | Dealt | Damaged | Defeated | Killed | Healed),
                occasion: matches!(
                    on,
                    Hitting
                        | BeingHit
                        | Dealt
                        | Damaged
                        | Defeated
                        | Killed
                        | Healed
                        | AfterCast
                        | Applied
                        | Expired
                ),
                ..place.clone()
            };
            let when = self.at(place.clone(), |compiler| compiler.optional("when", trigger.when.as_ref()));
            let body = self.body(place, &trigger.effects);
            let trigger = Trigger {
                path: format!("{path}triggers.{index}"),
                on,
                when,
                limit: trigger.limit,
                body,
                feature,
            };
            compiled.list.push((on, self.program.rules.triggers.push(trigger)));
            compiled.moments.add(on);
            self.program.uses.moments.add(on);
        }
        compiled
    }

    fn here(&self) -> Address {
        self.program.code.len() as Address
    }

    fn emit(&mut self, op: Op) -> Address {
        self.program.code.push(op);
        self.here() - 1
    }

    /// Makes the jump at `from` land on the next instruction.
    fn land(&mut self, from: Address) {
        let here = self.here();
        if let Op::Jump(to)
        | Op::Branch { otherwise: to, .. }
        | Op::Count { exit: to, .. }
        | Op::NextTarget { exit: to, .. } = &mut self.program.code[from as usize]
        {
            *to = here;
        }
    }

    fn close_loop(&mut self, head: Address) {
        self.emit(Op::Jump(head));
        self.land(head);
    }

    /// A nested list, whose `Let` names end with it.
    fn block(&mut self, effects: &[Spanned<Written>]) {
        if let Some(first) = effects.first().filter(|_| self.place.nesting == MAX_NESTING) {
            let help = "move the inner effects into an ability, and `Perform` it";
            return self.error(first.span, "effects are nested past the limit of 64 levels", help);
        }
        let outer = (self.place.locals.len(), self.place.next_slot);
        self.place.nesting += 1;
        effects.iter().for_each(|effect| self.effect(effect));
        self.place.nesting -= 1;
        self.place.locals.truncate(outer.0);
        self.place.next_slot = outer.1;
    }

    fn for_each(&mut self, of: &spec::Selector, inside: impl FnOnce(&mut Self)) {
        let selector = Box::new(self.selector(of, Selector::default()));
        let slot = self.place.reserve(3);
        self.emit(Op::Select { slot, selector });
        let head = self.emit(Op::NextTarget { slot, exit: 0 });
        // Inside, `target` is the loop's own.
        let used_target = self.reads.target;
        inside(self);
        self.reads.target = used_target;
        self.place.next_slot = slot;
        self.close_loop(head);
    }

    /// Emits an effect for each character that `to` selects.
    fn emit_for(
        &mut self,
        to: Option<&Spanned<spec::Selector>>,
        quiet: Option<bool>,
        effect: impl FnOnce(&mut Self) -> Option<Effect>,
    ) {
        let emit = |compiler: &mut Self, to| {
            if let Some(effect) = effect(compiler) {
                compiler.emit(Op::Do { effect, to, quiet: quiet.unwrap_or(false), last: false });
            }
        };
        match party(to) {
            Ok(party) => {
                self.reads.target |= party == Party::Target;
                emit(self, party);
            }
            Err(selector) => self.for_each(selector, |compiler| emit(compiler, Party::Target)),
        }
    }

    /// Emits an effect that is done to nobody in particular.
    fn emit_own(&mut self, quiet: Option<bool>, effect: Option<Effect>) {
        let op = effect.map(|effect| Op::Do {
            effect,
            to: Party::Owner,
            quiet: quiet.unwrap_or(false),
            last: false,
        });
        self.program.code.extend(op);
    }

    fn effect(&mut self, effect: &Spanned<Written>) {
        match &effect.value {
            // A loop that did nothing would escape the limit on effects.
            Written::Repeat { effects, .. } | Written::ForEach { effects, .. } if effects.is_empty() => {
                self.error(effect.span, "this loop has no effects", "give it some, or remove it");
            }
            Written::Let { name, value } => {
                self.check_name(name);
                let value = self.formula(name, value);
                if !self.local_fits(self.place.locals.len(), name) {
                    return;
                }
                let slot = self.place.bind(name);
                self.place.tests.extend(self.reads.tests_a_total.then_some(slot));
                self.program.symbols.local_names.insert(name.value.clone());
                self.emit(Op::Set { slot, value });
            }
            Written::If { when, then, otherwise } => {
                let when = self.formula("if", when);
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
            Written::SetAmount { value } => {
                if !self.place.intercepts {
                    self.error(
                        effect.span,
                        "there is no hit here for `SetAmount` to change",
                        "use it in a trigger on `Hitting` or `BeingHit`",
                    );
                }
                let value = self.stored("amount", value);
                self.emit_own(None, Some(Effect::SetAmount(value)));
            }
            Written::Say { text } => {
                let effect = self.message(self.place.clone(), text).map(Effect::Say);
                self.emit_own(None, effect);
            }
        }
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
            if dealt_before && !self.place.locals.iter().any(|(name, _)| name == "dealt") {
                let slot = self.place.bind("dealt");
                self.emit(Op::Set {
                    slot,
                    value: Formula::new(Node::Local(DEALT as u32), amount.span, false),
                });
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
        let performer =
            self.place.owner.clone().filter(|_| by == Party::Owner).unwrap_or(super::place::Holders::Anyone);
        let pending = &mut self.program.symbols.pending;
        pending.holders.extend(ability.map(|ability| (ability, performer, span)));
        pending.performs.extend(self.place.performing.map(|caller| (caller, ability, span)));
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
        let empty = tree::Node::new(name.span, Value::Record(None, Vec::new()));
        let fields = with.map_or(empty, |raw| self.program.symbols.raw[raw.0].clone());
        self.payload("effect", name, &fields, |registry| &registry.effects).map(Effect::Custom)
    }
}

/// The one party that `to` names, or else the selector that it is.
fn party(to: Option<&Spanned<spec::Selector>>) -> Result<Party, &spec::Selector> {
    match to.map(|to| &to.value) {
        None | Some(spec::Selector::Target) => Ok(Party::Target),
        Some(spec::Selector::Owner) => Ok(Party::Owner),
        Some(spec::Selector::Source) => Ok(Party::Source),
        Some(selector) => Err(selector),
    }
}

/// Marks the effects after which the list ends, so that the engine need not come back to it.
fn mark_last_effects(code: &mut [Op], start: Address) {
    for address in start as usize..code.len() - 1 {
        let mut next = address + 1;
        while let Op::Jump(to) = code[next] {
            next = to as usize;
        }
        let ends = matches!(code[next], Op::Return(_));
        if let Op::Do { last, .. } = &mut code[address] {
            *last = ends;
        }
    }
}
