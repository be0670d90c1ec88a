//! The distributions of the calculations that a tape has gone through.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_formula::Fixed;
use skirmish_rules::program::Address;

/// Past this many numbers in all, the distributions are forgotten.
const MAX_KEPT: usize = 4_000_000;

/// What a calculation has come to. The list's address is that of the instruction which is to be done next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reached {
    /// A `Damage` of this amount, whose victim can be hit.
    Hit(Fixed),
    /// Any other effect, a part of a loop, or the end.
    Instruction,
    /// Nothing yet: its tape wants to merge the paths so far.
    Break,
}

/// One result of a calculation, which may have many paths to it.
#[derive(Debug)]
pub(crate) struct Way {
    pub(crate) reached: Reached,
    /// Where its list has come to, and how many effects that took.
    pub(crate) address: Address,
    pub(crate) effects: u32,
    pub(crate) locals: Vec<f64>,
    pub(crate) probability: f64,
}

/// The work of going through one calculation.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// What tells it from others, if its distribution is kept. Any tape that meets it does the same work once.
    pub once_for: Option<u64>,
    /// How many paths it has.
    pub paths: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Calculations {
    /// By the address at which a calculation starts, the instructions that it can come to.
    pub(crate) extents: FxHashMap<Address, Arc<[Address]>>,
    /// The results under all that they depend on.
    known: FxHashMap<Box<[u64]>, Arc<[Way]>>,
    kept: usize,
    pub(super) efforts: Vec<Effort>,
}

impl Calculations {
    pub(crate) fn find(&self, key: &[u64]) -> Option<Arc<[Way]>> {
        self.known.get(key).cloned()
    }

    /// Takes note of one that has had to be gone through, and keeps its results if they have a key.
    pub(crate) fn add(&mut self, key: Option<&[u64]>, ways: &Arc<[Way]>, paths: usize) {
        self.efforts.push(Effort { once_for: key.map(|key| FxBuildHasher.hash_one(key)), paths });
        let Some(key) = key else { return };
        let size = key.len() + ways.iter().map(|way| 8 + way.locals.len()).sum::<usize>();
        if self.kept + size > MAX_KEPT {
            (self.known, self.kept) = Default::default();
        }
        self.kept += size;
        self.known.insert(key.into(), ways.clone());
    }
}
