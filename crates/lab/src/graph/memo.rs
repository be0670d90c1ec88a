//! What one thread remembers of the moves that it has worked out.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::{Intent, Snapshot};
use skirmish_rules::program::PoolSet;

use super::State;
use super::step::{Amount, Amounts, ShapeId};

/// About what a table takes for an entry, besides the entry's own bytes.
const BYTES_AN_ENTRY: usize = 200;

/// The key of a state, which counts as equal to any that differs only in its amounts.
struct Shape(Box<[u8]>);

fn past_amounts(key: &[u8]) -> &[u8] {
    &key[Snapshot::amounts_in(key).end..]
}

impl Borrow<[u8]> for Shape {
    fn borrow(&self) -> &[u8] {
        past_amounts(&self.0)
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        past_amounts(&self.0) == past_amounts(&other.0)
    }
}

impl Eq for Shape {}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        past_amounts(&self.0).hash(hasher);
    }
}

/// The shapes of states, each with the first state that had it.
#[derive(Default)]
pub(super) struct Shapes {
    known: IndexMap<Shape, State, FxBuildHasher>,
    pub(super) bytes: usize,
}

impl Shapes {
    /// The shape and the amounts of a key. `state` is called if the shape is new.
    #[inline]
    pub(super) fn split<'k>(
        &mut self,
        key: &'k [u8],
        state: impl FnOnce() -> State,
    ) -> (ShapeId, &'k [Amount]) {
        let index = self.known.get_index_of(past_amounts(key)).unwrap_or_else(|| {
            self.bytes += key.len() + BYTES_AN_ENTRY;
            self.known.insert_full(Shape(key.into()), state()).0
        });
        (ShapeId(index as u32), key[Snapshot::amounts_in(key)].as_chunks().0)
    }

    /// Replaces `key` with that of a shape and its amounts.
    #[inline]
    pub(super) fn join(&self, shape: ShapeId, amounts: &[Amount], key: &mut Vec<u8>) {
        let (Shape(first), _) = self.known.get_index(shape.0 as usize).expect("it is one of its shapes");
        first[..].clone_into(key);
        key[Snapshot::amounts_in(first)].copy_from_slice(amounts.as_flattened());
    }

    /// The first state of a shape. All others differ from it only in their amounts and counters.
    #[inline]
    pub(super) fn state(&self, shape: ShapeId) -> &State {
        &self.known[shape.0 as usize]
    }
}

/// All that a move depends on, apart from amounts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Occasion {
    pub(super) shape: ShapeId,
    pub(super) answer: Option<Intent>,
    /// The engine treats a fight's first round and its last in their own ways. This is the round up to 2, and
    /// whether it is the last.
    pub(super) round: (u32, bool),
}

type ByAmounts<T> = FxHashMap<Box<[Amount]>, T>;

/// Results under their occasions and the amounts that they have touched.
pub(super) struct Memo<T> {
    known: FxHashMap<Occasion, Vec<(PoolSet, ByAmounts<T>)>>,
    pub(super) bytes: usize,
    /// Scratch space.
    seen: Vec<Amount>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { known: FxHashMap::default(), bytes: 0, seen: Vec::new() }
    }
}

impl<T: Clone> Memo<T> {
    pub(super) fn find(&mut self, occasion: Occasion, amounts: Amounts<'_>) -> Option<T> {
        self.known.get(&occasion)?.iter().find_map(|(touched, results)| {
            amounts.as_seen(*touched, &mut self.seen);
            results.get(&self.seen[..]).cloned()
        })
    }

    /// Keeps a result that takes so many `bytes`.
    pub(super) fn add(
        &mut self,
        occasion: Occasion,
        amounts: Amounts<'_>,
        touched: PoolSet,
        result: T,
        bytes: usize,
    ) {
        let tables = self.known.entry(occasion).or_default();
        let place = tables.iter().position(|(other, _)| *other == touched).unwrap_or_else(|| {
            tables.reserve_exact(1);
            tables.push((touched, ByAmounts::default()));
            tables.len() - 1
        });
        amounts.as_seen(touched, &mut self.seen);
        tables[place].1.insert(self.seen[..].into(), result);
        self.bytes += bytes + size_of_val(amounts.all) + BYTES_AN_ENTRY;
    }
}
