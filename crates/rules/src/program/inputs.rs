//! What each instruction depends on. Exact odds use it to merge equal situations, and to work out the
//! chances of a calculation just once.

use skirmish_formula::Code;

use super::Variable;

/// Some of a list's locals. Those past the first 63 count as one, which is never [cleared](Self::clear).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slots(pub(crate) u64);

impl Slots {
    const THE_REST: u32 = 63;

    pub(crate) fn only(slot: u32) -> Self {
        Self(1 << slot.min(Self::THE_REST))
    }

    /// Sets these locals to 0.
    #[inline]
    pub fn clear(self, locals: &mut [f64]) {
        let mut left = self.0 & !(1 << Self::THE_REST);
        while left != 0 {
            locals[left.trailing_zeros() as usize] = 0.0;
            left &= left - 1;
        }
    }
}

/// What the formulas of one instruction depend on.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Which they read of the locals that change on the way: `Let` names and `dealt`.
    pub(crate) reads: Slots,
    /// Which of those nothing reads any more, once the list has come to this instruction.
    pub dead: Slots,
    /// Whether they may roll dice.
    pub rolls: bool,
    /// Their largest parts that read the battle, and neither dice nor locals.
    pub givens: Vec<Code<Variable>>,
    /// Whether they read more of the battle than those.
    pub is_opaque: bool,
}

impl Variable {
    /// Whether it is known to hold no formula, and so neither dice nor locals.
    pub(crate) fn is_plain(&self) -> bool {
        match self {
            Self::Sum(_, each) => each.constant().is_some(),
            Self::Of(..) | Self::Same(..) | Self::Allied(..) => true,
            Self::Kind(_) | Self::HasKind(_) | Self::Using(_) => true,
            Self::Round | Self::Rounds | Self::Actions => true,
            _ => false,
        }
    }
}
