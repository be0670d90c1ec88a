//! Compiles a list of effects to instructions: its loops, its branches and whom each effect is done to.

use super::compiler::EffectCompiler;
use crate::Span;
use crate::compile::formulas::place::Place;
use crate::program::*;
use crate::spec::{self, Effect as Written, Spanned};

const MAX_NESTING: usize = 64;

pub(in crate::compile) type To<'a> = Option<&'a Spanned<spec::Selector>>;

impl EffectCompiler<'_> {
    pub(in crate::compile) fn body(&mut self, place: Place, effects: &[Spanned<Written>]) -> Body {
        self.body_for(place, effects, None)
    }

    /// A list of effects. If it is that of an action with these `terms`, then from the first effect that uses
    /// the target on, it runs once for each target.
    pub(in crate::compile) fn body_for(
        &mut self,
        place: Place,
        effects: &[Spanned<Written>],
        terms: Option<&Terms>,
    ) -> Body {
        let start = self.here();
        let area = terms.and_then(Terms::affected);
        let aims = terms.is_some() && self.program.symbols.aims;
        let room = 2 * u32::from(area.is_some()) + u32::from(aims);
        let locals = self.at(Place { in_list: true, ..place }, |compiler| {
            if spec::any_effect(effects, |effect| matches!(effect, Written::Signal { .. })) {
                compiler.place.signalled = Some((compiler.place.reserve(1), false));
            }
            let mut first_use = None;
            for effect in effects {
                // Room for the head of the loop, in case this effect turns out to start it.
                let here = compiler.here();
                if first_use.is_none() {
                    compiler.program.code.extend((0..room).map(|_| Op::Jump(here + room)));
                }
                compiler.reads.target = false;
                compiler.effect(effect);
                first_use = first_use.or(compiler.reads.target.then_some(here));
            }
            let locals = compiler.place.slots_needed.max(compiler.place.next_slot);
            let Some(head) = first_use else { return locals };
            if aims {
                let spared = if area.is_some() { head + 1 } else { compiler.here() };
                compiler.program.code[(head + room - 1) as usize] = Op::Aim { spared };
            }
            let Some(area) = area else { return locals };
            compiler.program.code[head as usize] = Op::Select(Box::new(area));
            compiler.program.code[head as usize + 1] = Op::NextTarget { exit: 0 };
            compiler.close_loop(head + 1);
            locals
        });
        self.emit(Op::Return(effects.first().map_or(Span::START, |first| first.span)));
        mark_last_effects(&mut self.program.code, start);
        self.find_dead_locals(start);
        Body { start, locals }
    }

    pub(in crate::compile) fn here(&self) -> Address {
        self.program.code.len() as Address
    }

    pub(in crate::compile) fn emit(&mut self, op: Op) -> Address {
        self.program.code.push(op);
        self.here() - 1
    }

    /// Makes the jump at `from` land on the next instruction.
    pub(in crate::compile) fn land(&mut self, from: Address) {
        let here = self.here();
        if let Op::Jump(to)
        | Op::Branch { otherwise: to, .. }
        | Op::Count { exit: to, .. }
        | Op::Choose { exit: to, .. }
        | Op::NextTarget { exit: to } = &mut self.program.code[from as usize]
        {
            *to = here;
        }
    }

    pub(in crate::compile) fn close_loop(&mut self, head: Address) {
        self.emit(Op::Jump(head));
        self.land(head);
    }

    /// A nested list, whose `Let` names end with it.
    pub(in crate::compile) fn block(&mut self, effects: &[Spanned<Written>]) {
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

    pub(in crate::compile) fn for_each(
        &mut self,
        of: &Spanned<spec::Selector>,
        inside: impl FnOnce(&mut Self),
    ) {
        let selector = Box::new(self.selector(of, Selector::default()));
        let slot = self.place.next_slot;
        self.emit(Op::Select(selector));
        let head = self.emit(Op::NextTarget { exit: 0 });
        // Inside, `target` is the loop's own.
        let used_target = self.reads.target;
        inside(self);
        self.reads.target = used_target;
        self.place.next_slot = slot;
        self.close_loop(head);
    }

    /// Emits an effect for each character that `to` selects.
    pub(in crate::compile) fn emit_for(
        &mut self,
        to: To<'_>,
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
                if let Some(to) = to {
                    self.check_party(party, to.span);
                }
                emit(self, party);
            }
            Err(selector) => self.for_each(selector, |compiler| emit(compiler, Party::Target)),
        }
    }

    /// Emits an effect that is `to: Owner` by default.
    pub(in crate::compile) fn emit_for_owner(
        &mut self,
        to: To<'_>,
        quiet: Option<bool>,
        effect: impl FnOnce(&mut Self) -> Option<Effect>,
    ) {
        let owner = Spanned { span: Span::START, value: spec::Selector::Owner };
        self.emit_for(to.or(Some(&owner)), quiet, effect);
    }

    /// Emits an effect that is done to nobody in particular.
    pub(in crate::compile) fn emit_own(&mut self, quiet: Option<bool>, effect: Option<Effect>) {
        let op = effect.map(|effect| Op::Do {
            effect,
            to: Party::Owner,
            quiet: quiet.unwrap_or(false),
            last: false,
        });
        self.program.code.extend(op);
    }
}

/// The one party that `to` names, or else the selector that it is.
pub(in crate::compile) fn party(to: To<'_>) -> Result<Party, &Spanned<spec::Selector>> {
    let Some(to) = to else { return Ok(Party::Target) };
    match to.value {
        spec::Selector::Target => Ok(Party::Target),
        spec::Selector::Owner => Ok(Party::Owner),
        spec::Selector::Source => Ok(Party::Source),
        spec::Selector::Subject => Ok(Party::Subject),
        _ => Err(to),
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
