//! The outcomes of one move, in a form that also serves every state that differs only in pools which the move
//! has not touched.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::Progress;
use skirmish_rules::program::{CharacterId, Id, PoolId, PoolSet};

use super::{Edge, StateId};

/// What is in one pool, as a key has it.
pub(super) type Amount = [u8; 8];
const EMPTY: Amount = [0; 8];

/// Stands for all of a state apart from its amounts, among the shapes that one thread has met.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ShapeId(pub(super) u32);

/// What is in each pool of a battle, by character and then by pool.
#[derive(Clone, Copy)]
pub(super) struct Amounts<'a> {
    pub(super) all: &'a [Amount],
    pub(super) pools_each: usize,
}

impl Amounts<'_> {
    /// The place of each amount that is not among `touched`, and whether it is a health.
    fn untouched(self, touched: PoolSet) -> impl Iterator<Item = (usize, bool)> {
        let pools = (0..self.all.len() / self.pools_each).flat_map(move |who| {
            (0..self.pools_each).map(move |pool| (CharacterId::new(who), PoolId::new(pool)))
        });
        let untouched = pools.enumerate().filter(move |(_, (who, pool))| !touched.has(*who, *pool));
        untouched.map(|(place, (_, pool))| (place, pool == PoolId::HEALTH))
    }

    /// Whether other states are likely to agree on all of `touched`, since that leaves out a living character's health.
    pub(super) fn can_share(self, touched: PoolSet) -> bool {
        self.untouched(touched).any(|(place, is_health)| is_health && self.all[place] != EMPTY)
    }

    /// Replaces `seen` with the amounts as far as `touched` tells them apart. Of any other health it keeps whether
    /// that is 0, so that [`can_share`](Self::can_share) is the same wherever `seen` is.
    pub(super) fn as_seen(self, touched: PoolSet, seen: &mut Vec<Amount>) {
        self.all.clone_into(seen);
        for (place, is_health) in self.untouched(touched) {
            seen[place] = [u8::from(is_health && seen[place] != EMPTY); 8];
        }
    }
}

/// How a move changes a battle's counters. The fields are those of an [`Edge`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Advance {
    actions: u16,
    rounds: u8,
    entry: u8,
}

impl Advance {
    pub(super) fn between(from: &Progress, to: &Progress) -> Self {
        let entry = if to.fights == from.fights { Edge::SAME_FIGHT } else { to.round as u8 };
        // One turn begins far fewer actions and rounds than these hold.
        Self { actions: (to.actions - from.actions) as u16, rounds: (to.rounds - from.rounds) as u8, entry }
    }

    /// This advance, and then the rest of its turn, which begins no round and no fight.
    pub(super) fn then(self, rest: Self) -> Self {
        Self { actions: self.actions + rest.actions, ..self }
    }

    pub(super) fn edge(self, probability: f64, to: StateId) -> Edge {
        Edge { probability, to, actions: self.actions, rounds: self.rounds, entry: self.entry }
    }

    /// The progress `to`, with the counters that this advance leads to from `from`.
    pub(super) fn apply(self, from: &Progress, to: &Progress) -> Progress {
        Progress {
            round: self.edge(1.0, 0).round_after(from.round),
            actions: from.actions + u64::from(self.actions),
            rounds: from.rounds + u64::from(self.rounds),
            ..*to
        }
    }
}

pub(super) struct Outcome {
    pub(super) probability: f64,
    pub(super) shape: ShapeId,
    pub(super) advance: Advance,
    /// Where its amounts are among the step's.
    amounts: std::ops::Range<usize>,
}

/// Where a move leads: as far as the next states, or if it has been folded, to the end of its turn.
#[derive(Default)]
pub(super) struct Step {
    pub(super) outcomes: Vec<Outcome>,
    amounts: Vec<Amount>,
    /// The pools that it reads or changes, and the places of all other amounts.
    pub(super) touched: PoolSet,
    untouched: Vec<usize>,
    /// How many replays it takes, if nothing is known yet.
    pub(super) replays: usize,
    /// The most cuts that have been folded into one of its paths.
    pub(super) height: usize,
}

impl Step {
    /// Replaces `after` with an outcome's amounts, for a state whose amounts are `before`.
    #[inline]
    pub(super) fn amounts_after(&self, outcome: &Outcome, before: &[Amount], after: &mut Vec<Amount>) {
        self.amounts[outcome.amounts.clone()].clone_into(after);
        for &place in &self.untouched {
            after[place] = before[place];
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.outcomes[..]) + size_of_val(&self.amounts[..])
    }
}

/// Gathers the outcomes of a step, and makes one of those that are equal.
#[derive(Default)]
pub(super) struct Merger {
    outcomes: Vec<Outcome>,
    amounts: Vec<Amount>,
    /// The place of each outcome, by its hash or, should that be taken, by the next free number.
    places: FxHashMap<u64, usize>,
}

impl Merger {
    pub(super) fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub(super) fn clear(&mut self) {
        self.outcomes.clear();
        self.amounts.clear();
        self.places.clear();
    }

    #[inline]
    pub(super) fn add(&mut self, probability: f64, shape: ShapeId, advance: Advance, amounts: &[Amount]) {
        let mut hash = FxBuildHasher.hash_one((shape, advance, amounts.as_flattened()));
        loop {
            let place = *self.places.entry(hash).or_insert(self.outcomes.len());
            let Some(known) = self.outcomes.get_mut(place) else { break };
            if (known.shape, known.advance) == (shape, advance)
                && self.amounts[known.amounts.clone()] == *amounts
            {
                known.probability += probability;
                return;
            }
            hash = hash.wrapping_add(1);
        }
        let start = self.amounts.len();
        self.amounts.extend_from_slice(amounts);
        self.outcomes.push(Outcome { probability, shape, advance, amounts: start..self.amounts.len() });
    }

    /// The step of these outcomes, from a state with the amounts `before`.
    pub(super) fn finish(&mut self, before: Amounts<'_>, touched: PoolSet) -> Step {
        let untouched = before.untouched(touched).map(|(place, _)| place).collect();
        let (outcomes, amounts) = (self.outcomes.drain(..).collect(), self.amounts.clone());
        Step { outcomes, amounts, touched, untouched, ..Step::default() }
    }
}
