//! A formula as instructions.
//!
//! They work on one running value. Most take their other operand from where it lies, so only a
//! formula with brackets on its right has to set a value aside.

use crate::dice::Plain;
use crate::{Bank, Binary, Comparison, Form, Roll, Unary};

/// How many values can be set aside at once. A part that needs more is [`Instruction::Call`]ed.
pub(crate) const ASIDE: usize = 4;

/// One step of a formula. An `aside` is the place of a value that was set aside.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Instruction {
    // Instructions that replace the running value.
    Constant(f64),
    Local(u32),
    Slot(Bank, u32),
    ScaledSlot(Bank, u32, f64),
    LocalAndSlot {
        bank: Bank,
        index: u32,
        local: u32,
        times: f64,
    },
    Read(u32),
    Die {
        sides: u32,
    },
    Dice(Plain),
    OtherDice(Box<Roll>),
    /// The instruction's numbers are the parts from `first` on.
    DiceOfParts {
        form: Box<Form>,
        first: u32,
    },
    Call(u32),
    // Instructions with the running value on their left. All but the last three are shortcuts for the commonest cases.
    AddConstant(f64),
    AddScaledSlot(Bank, u32, f64),
    AddDice(Plain),
    Scale(f64),
    DivideBy(f64),
    Between(f64, f64),
    RollOfSlot(Bank, u32),
    FloorAtLeast(f64),
    WithConstant(Binary, f64),
    WithSlot(Binary, Bank, u32),
    Unary(Unary),
    // Keeps the running value for one of the instructions below.
    SetAside {
        aside: u8,
    },
    // Instructions with the running value as their last operand.
    WithAside {
        how: Binary,
        aside: u8,
    },
    Clamp {
        aside: u8,
    },
    Roll {
        aside: u8,
    },
    Random {
        aside: u8,
    },
    Jump(u32),
    // Tests, which jump to the instruction `to` if they hold. With a `sign` of 1 or -1, `<` and `>` are the same test.
    Reaches {
        to: u32,
        sign: f64,
        bound: f64,
    },
    LocalReaches {
        index: u32,
        to: u32,
        sign: f64,
        bound: f64,
    },
    /// `lean` is 1 if it must be past the slot by more than float error, and -1 if it may be that short.
    ReachesSlot {
        bank: Bank,
        index: u32,
        to: u32,
        sign: f64,
        lean: f64,
    },
    LocalIs {
        index: u32,
        to: u32,
        value: f64,
        error: f64,
    },
    LocalIsNot {
        index: u32,
        to: u32,
        value: f64,
        error: f64,
    },
    Compare {
        how: Comparison,
        aside: u8,
        when: bool,
        to: u32,
    },
    Chance {
        when: bool,
        to: u32,
    },
}

// Larger ones would slow every formula.
const _: () = assert!(size_of::<Instruction>() <= 32);

impl Instruction {
    /// Where the instruction jumps to, if it may.
    pub(crate) fn destination(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump(to)
            | Self::Reaches { to, .. }
            | Self::LocalReaches { to, .. }
            | Self::ReachesSlot { to, .. }
            | Self::LocalIs { to, .. }
            | Self::LocalIsNot { to, .. }
            | Self::Compare { to, .. }
            | Self::Chance { to, .. } => Some(to),
            _ => None,
        }
    }
}

/// A compiled formula. `V` is whatever else the caller's names can stand for.
#[derive(Clone, Debug)]
pub struct Code<V> {
    pub(crate) instructions: Box<[Instruction]>,
    /// What the formula's instructions refer to.
    pub(crate) variables: Box<[V]>,
    pub(crate) parts: Box<[Self]>,
    /// Whether the formula is a condition, which holds if it runs to its end and fails if it jumps past that.
    pub(crate) is_test: bool,
}

impl<V> Code<V> {
    /// The number, if it is known at load.
    #[inline]
    pub fn constant(&self) -> Option<f64> {
        if let [Instruction::Constant(value)] = *self.instructions { Some(value) } else { None }
    }

    /// The entry of a bank, if that is all that it reads.
    #[inline]
    pub fn slot(&self) -> Option<(Bank, u32)> {
        if let [Instruction::Slot(bank, index)] = *self.instructions { Some((bank, index)) } else { None }
    }

    /// The caller's name, if that is all that it reads.
    pub fn variable(&self) -> Option<&V> {
        self.variables.first().filter(|_| self.instructions.len() == 1)
    }
}
