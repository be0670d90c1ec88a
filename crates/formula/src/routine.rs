//! Several formulas as one [`Chain`].
//!
//! Starting and finishing a formula costs about as much as a short one does, so those that follow one
//! another are laid end to end. Where the chain gets stuck, the formula that it was in can be
//! [finished](Code::finish) on its own.

use crate::code::Instruction;
use crate::number::tolerance;
use crate::{Chain, Code, Unary, Writing};

/// A chain cannot read a variable.
const STUCK: Instruction = Instruction::Read(0);

/// Formulas with what is done with their values, on their way to becoming a chain.
#[derive(Debug, Default)]
pub struct Routine {
    instructions: Vec<Instruction>,
}

/// The jumps of a condition that fails, which have yet to [land](Routine::land).
#[derive(Debug)]
#[must_use]
pub struct Failures(Vec<usize>);

impl Routine {
    /// Makes it ready to run.
    pub fn chain(&self) -> Chain<Writing> {
        Chain::of(&self.instructions)
    }

    /// The place of what is added next.
    pub fn end(&self) -> u32 {
        self.instructions.len() as u32
    }

    /// Adds a formula, whose value an [`exit`](Self::exit) right after it returns.
    pub fn value<V>(&mut self, code: &Code<V>) {
        let failures = self.copy(code);
        if code.is_test {
            self.instructions.extend([Instruction::Constant(1.0), Instruction::Jump(self.end() + 3)]);
            self.land(failures);
            self.instructions.push(Instruction::Constant(0.0));
        }
    }

    /// Adds a formula, whose value goes into a local.
    pub fn store<V>(&mut self, code: &Code<V>, local: u32) {
        if let [Instruction::Die { sides }] = *code.instructions {
            return self.instructions.push(Instruction::Throw { local, sides });
        }
        self.value(code);
        self.instructions.push(Instruction::Store(local));
    }

    /// Adds a condition, which goes on with what is added next if it holds.
    pub fn test<V>(&mut self, code: &Code<V>) -> Failures {
        let mut failures = self.copy(code);
        if !code.is_test {
            let is_zero = Instruction::Reaches { to: 0, sign: -1.0, bound: -tolerance(0.0) };
            self.instructions.extend([Instruction::Unary(Unary::Abs), is_zero]);
            failures.0.push(self.instructions.len() - 1);
        }
        failures
    }

    /// Has a condition that fails go on with what is added next.
    pub fn land(&mut self, failures: Failures) {
        let end = self.end();
        for place in failures.0 {
            self.instructions[place].destination().into_iter().for_each(|to| *to = end);
        }
    }

    /// Adds an instruction at which the chain always gets stuck.
    pub fn give_up(&mut self) {
        self.instructions.push(STUCK);
    }

    /// Adds a way out, with the number by which the caller knows it. Every path must come to one.
    pub fn exit(&mut self, number: u32) {
        self.instructions.push(Instruction::Exit(number));
    }

    fn copy<V>(&mut self, code: &Code<V>) -> Failures {
        let (start, mut failures) = (self.end(), Vec::new());
        let instructions = if code.suits_a_chain() { &code.instructions[..] } else { &[STUCK] };
        for mut instruction in instructions.iter().copied() {
            if let Some(to) = instruction.destination() {
                failures.extend((*to as usize > instructions.len()).then_some(self.instructions.len()));
                *to += start;
            }
            self.instructions.push(instruction);
        }
        Failures(failures)
    }
}
