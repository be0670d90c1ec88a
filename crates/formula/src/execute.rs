//! What each instruction does. Both ways of running a formula are made of this.

use std::hint::cold_path;

use crate::code::{ASIDE, Instruction};
use crate::number::{self, less, tolerance};
use crate::{Bank, Binary, EvalError, Roll};

/// What instructions work on. Where a method gives `None`, this machine cannot do that, and has done nothing.
pub(crate) trait Machine {
    /// Whether it can do everything, even what takes a call.
    const IS_WHOLE: bool;

    fn local(&self, index: u32) -> Option<f64>;
    fn store(&mut self, index: u32, value: f64) -> Option<()>;
    fn set_aside(&mut self) -> &mut [f64; ASIDE];
    fn slot(&mut self, bank: Bank, index: u32) -> Option<f64>;
    fn read(&mut self, variable: u32) -> Option<f64>;
    fn call(&mut self, part: u32) -> Option<f64>;
    fn roll(&mut self, roll: Roll) -> Option<u64>;
    /// The count is at least 2.
    fn below(&mut self, count: u64) -> Option<u64>;
    fn chance(&mut self, probability: f64) -> Option<bool>;
    /// Notes that a calculation has no answer, and gives what stands in for one.
    fn fail(&mut self, error: EvalError) -> Option<f64>;
}

/// What an instruction has done.
pub(crate) enum Step {
    /// It has made this the running value.
    Value(f64),
    /// It jumps, and leaves the running value as it is.
    Jump(u32),
    Exit(u32),
}

/// Executes an instruction on the running value `it`, unless the machine cannot; nothing has then changed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn execute<M: Machine>(instruction: &Instruction, it: f64, machine: &mut M) -> Option<Step> {
    let aside = |machine: &mut M, aside: u8| machine.set_aside()[usize::from(aside) % ASIDE];
    let jump = |to, condition| Some(if condition { Step::Jump(to) } else { Step::Value(it) });
    Some(Step::Value(match *instruction {
        Instruction::Constant(value) => value,
        Instruction::Local(index) => machine.local(index)?,
        Instruction::Slot(bank, index) => machine.slot(bank, index)?,
        Instruction::ScaledSlot(bank, index, times) => machine.slot(bank, index)? * times,
        Instruction::LocalAndSlot { bank, index, local, times } => {
            machine.local(local)? + machine.slot(bank, index)? * times
        }
        Instruction::Read(variable) => machine.read(variable)?,
        Instruction::Die { sides } => real(machine.below(sides.into())? + 1),
        Instruction::Dice(roll) => real(machine.roll(roll)?),
        Instruction::Call(part) => machine.call(part)?,
        Instruction::AddConstant(value) => it + value,
        Instruction::AddScaledSlot(bank, index, times) => it + machine.slot(bank, index)? * times,
        Instruction::AddDice(roll) => it + real(machine.roll(roll)?),
        Instruction::Scale(factor) => binary(Binary::Multiply, it, factor, machine)?,
        Instruction::DivideBy(divisor) => it / divisor,
        Instruction::Between(low, high) => at_most(at_least(it, low), high),
        Instruction::RollOfSlot(bank, index) => roll(it, machine.slot(bank, index)?, machine)?,
        Instruction::FloorAtLeast(least) => at_least(number::floor(it), least),
        Instruction::WithConstant(how, value) => binary(how, it, value, machine)?,
        Instruction::WithSlot(how, bank, index) => binary(how, it, machine.slot(bank, index)?, machine)?,
        Instruction::Unary(how) => checked(how.apply(it), machine)?,
        Instruction::SetAside { aside } => {
            machine.set_aside()[usize::from(aside) % ASIDE] = it;
            it
        }
        Instruction::WithAside { how, aside: left } => binary(how, aside(machine, left), it, machine)?,
        Instruction::Clamp { aside: value } => {
            checked(clamp(aside(machine, value), aside(machine, value + 1), it), machine)?
        }
        Instruction::Roll { aside: count } => roll(aside(machine, count), it, machine)?,
        Instruction::Random { aside: low } => random(aside(machine, low), it, machine)?,
        Instruction::Jump(to) => return jump(to, true),
        Instruction::Reaches { sign, bound, to } => return jump(to, sign * it >= bound),
        Instruction::LocalReaches { index, sign, bound, to } => {
            return jump(to, sign * machine.local(index)? >= bound);
        }
        Instruction::ReachesSlot { bank, index, sign, lean, to } => {
            let bound = machine.slot(bank, index)?;
            return jump(to, sign * (it - bound) >= lean * tolerance(bound));
        }
        Instruction::LocalIs { index, value, error, to } => {
            return jump(to, (machine.local(index)? - value).abs() <= error);
        }
        Instruction::LocalIsNot { index, value, error, to } => {
            return jump(to, (machine.local(index)? - value).abs() > error);
        }
        Instruction::Compare { how, aside: left, when, to } => {
            return jump(to, how.holds(aside(machine, left), it) == when);
        }
        Instruction::Chance { when, to } => return jump(to, chance(it, machine)? == when),
        Instruction::Store(local) => machine.store(local, it).map(|()| it)?,
        Instruction::Throw { local, sides } => {
            machine.local(local)?;
            let face = real(machine.below(sides.into())? + 1);
            machine.store(local, face).map(|()| it)?
        }
        Instruction::Exit(number) => return Some(Step::Exit(number)),
    }))
}

/// Through `i64`, which converts in one instruction.
#[inline(always)]
fn real(whole: u64) -> f64 {
    whole as i64 as f64
}

/// `f64::max` takes several instructions, for the sake of NaN.
#[inline(always)]
fn at_least(value: f64, least: f64) -> f64 {
    if least > value { least } else { value }
}

#[inline(always)]
fn at_most(value: f64, most: f64) -> f64 {
    if most < value { most } else { value }
}

#[inline(always)]
fn clamp(value: f64, low: f64, high: f64) -> Result<f64, EvalError> {
    if less(high, low) { Err(EvalError::Clamp(low, high)) } else { Ok(at_most(at_least(value, low), high)) }
}

#[inline(always)]
fn checked(result: Result<f64, EvalError>, machine: &mut impl Machine) -> Option<f64> {
    match result {
        Ok(value) => Some(value),
        Err(error) => {
            cold_path();
            machine.fail(error)
        }
    }
}

#[inline(always)]
fn binary<M: Machine>(how: Binary, a: f64, b: f64, machine: &mut M) -> Option<f64> {
    if how == Binary::Pow && !M::IS_WHOLE {
        return None;
    }
    checked(how.apply(a, b), machine)
}

#[inline(always)]
fn roll<M: Machine>(count: f64, sides: f64, machine: &mut M) -> Option<f64> {
    let roll = match Roll::ordinary(count, sides) {
        Some(roll) => roll,
        None => match M::IS_WHOLE.then(|| Roll::new(count, sides))? {
            Ok(roll) => roll,
            Err(error) => return machine.fail(error),
        },
    };
    machine.roll(roll).map(real)
}

#[inline(always)]
fn random(low: f64, high: f64, machine: &mut impl Machine) -> Option<f64> {
    match (number::whole(low), number::whole(high)) {
        (Some(low), Some(high)) if low == high => Some(low as f64),
        (Some(low), Some(high)) if low < high => {
            Some((low + machine.below((high - low + 1) as u64)? as i64) as f64)
        }
        _ => machine.fail(EvalError::Range(low, high)),
    }
}

#[inline(always)]
fn chance(probability: f64, machine: &mut impl Machine) -> Option<bool> {
    match probability {
        p if p > 1e-15 && p < 1.0 - 1e-15 => machine.chance(p),
        p if less(p, 0.0) || less(1.0, p) => machine.fail(EvalError::Chance(p)).map(|_| false),
        p => Some(p > 0.5),
    }
}
