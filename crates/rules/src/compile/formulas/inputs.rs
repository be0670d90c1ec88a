//! Notes what the instructions of a list of effects depend on, as their formulas are compiled.

use skirmish_formula::Node;

use super::compiler::FormulaCompiler;
use crate::program::{Address, DEALT, Inputs, Op, Slots, Variable};

impl FormulaCompiler<'_> {
    /// The inputs of the instruction that comes next, if a list is being compiled. Messages shape no battle.
    fn next_inputs(&mut self) -> Option<&mut Inputs> {
        (self.place.in_list && !self.place.message).then(|| {
            self.below.program.inputs.resize_with(self.below.program.code.len() + 1, Inputs::default);
            &mut self.below.program.inputs[self.below.program.code.len()]
        })
    }

    /// Has the instruction that comes next depend on all that an earlier one does.
    pub(in crate::compile) fn repeat_inputs(&mut self, earlier: Address) {
        let known = self.below.program.inputs.get(earlier as usize).cloned().unwrap_or_default();
        if let Some(inputs) = self.next_inputs() {
            *inputs = known;
        }
    }

    /// A reading of a local.
    pub(in crate::compile) fn local(&mut self, slot: u32) -> Node<Variable> {
        if let Some(inputs) = self.next_inputs() {
            inputs.reads.0 |= Slots::only(slot).0;
        }
        Node::Local(slot)
    }

    pub(in crate::compile) fn note_inputs(&mut self, formula: &Node<Variable>) {
        let Some(inputs) = self.next_inputs() else { return };
        let hides_formulas =
            formula.has(&|part| matches!(part, Node::Read(variable) if !variable.is_plain()));
        inputs.rolls |= hides_formulas || formula.has(&Node::is_chance);
        inputs.is_opaque |= hides_formulas && inputs.reads != Slots::default();
        inputs.givens.extend(formula.givens().into_iter().map(|part| part.clone().into()));
    }

    /// Finds where each local of the list that has just been compiled is dead.
    pub(in crate::compile) fn find_dead_locals(&mut self, start: Address) {
        self.below.program.inputs.resize_with(self.below.program.code.len(), Inputs::default);
        let start = start as usize;
        let (code, inputs) = (&self.below.program.code[start..], &mut self.below.program.inputs[start..]);
        let written = |op: &Op| if let Op::Set { slot, .. } = op { Slots::only(*slot).0 } else { 0 };
        let changing = code.iter().map(written).fold(Slots::only(DEALT as u32).0, |all, slot| all | slot);
        let (mut live, mut settled) = (vec![0; code.len()], false);
        // Each sweep carries what is live one more loop outwards.
        while !std::mem::replace(&mut settled, true) {
            for (place, op) in code.iter().enumerate().rev() {
                let (next, at) =
                    (live.get(place + 1).copied().unwrap_or(0), |to: Address| to as usize - start);
                let after = match *op {
                    Op::Jump(to) => live[at(to)],
                    Op::Branch { otherwise: to, .. } | Op::Aim { spared: to } => next | live[at(to)],
                    Op::Count { slot, exit } => next | live[at(exit)] | Slots::only(slot).0,
                    Op::NextTarget { exit } => next | live[at(exit)],
                    Op::Choose { choice, exit } => {
                        let options = self.below.program.choices[choice].options.iter();
                        options.fold(live[at(exit)], |after, option| after | live[at(option.start)])
                    }
                    Op::Set { .. } => next & !written(op),
                    Op::StartCount { .. }
                    | Op::Select(_)
                    | Op::SelectCards(_)
                    | Op::Do { .. }
                    | Op::Return(_) => next,
                };
                let now = after | inputs[place].reads.0;
                settled &= std::mem::replace(&mut live[place], now) == now;
            }
        }
        inputs.iter_mut().zip(live).for_each(|(inputs, live)| inputs.dead = Slots(changing & !live));
    }
}
