//! A set of small numbers that finds its next and its k-th member in logarithmic time.
//!
//! It lets a random target be "the k-th who stands" in a battle of any size. Unlike a list with holes
//! filled from its end, the answer depends only on who stands, not on the order in which others fell.

use educe::Educe;

/// Running totals that can be changed and searched in logarithmic time: a Fenwick tree.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(super) struct Counts {
    /// Entry `i` is the total of the `lowest_bit(i + 1)` counts that end at `i`.
    tree: Vec<u32>,
    total: u32,
}

fn lowest_bit(n: usize) -> usize {
    n & n.wrapping_neg()
}

impl Counts {
    pub(super) fn total(&self) -> u32 {
        self.total
    }

    /// Adds a count of 0 at the end.
    pub(super) fn grow(&mut self) {
        let length = self.tree.len();
        self.tree.push(self.total - self.before(length + 1 - lowest_bit(length + 1)));
    }

    pub(super) fn add(&mut self, index: usize, change: i32) {
        self.total = self.total.wrapping_add_signed(change);
        let mut node = index + 1;
        while let Some(sum) = self.tree.get_mut(node - 1) {
            *sum = sum.wrapping_add_signed(change);
            node += lowest_bit(node);
        }
    }

    /// The total of the counts before `index`.
    pub(super) fn before(&self, mut index: usize) -> u32 {
        let mut sum = 0;
        while index > 0 {
            sum += self.tree[index - 1];
            index -= lowest_bit(index);
        }
        sum
    }

    /// The index that the unit numbered `rank` falls in, and its rank within that count.
    pub(super) fn find(&self, mut rank: u32) -> (usize, u32) {
        let mut index = 0;
        let mut step = (self.tree.len() + 1).next_power_of_two() / 2;
        while step > 0 {
            let sum = self.tree.get(index + step - 1).copied().unwrap_or(u32::MAX);
            // Which way it goes is a coin toss, which a branch would mispredict half the time.
            let beyond = (index + step, rank.wrapping_sub(sum));
            (index, rank) = std::hint::select_unpredictable(sum <= rank, beyond, (index, rank));
            step /= 2;
        }
        (index, rank)
    }
}

/// A bit for each number, and running totals for each 64.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(super) struct RankSet {
    words: Vec<u64>,
    counts: Counts,
}

impl RankSet {
    pub(super) fn len(&self) -> u32 {
        self.counts.total()
    }

    /// Makes room for the numbers below `end`.
    pub(super) fn reserve(&mut self, end: usize) {
        while self.words.len() * 64 < end {
            self.words.push(0);
            self.counts.grow();
        }
    }

    /// Adds a number that it lacks, for a `change` of 1, or removes one that it has, for -1.
    pub(super) fn change(&mut self, number: usize, change: i32) {
        self.words[number / 64] ^= 1 << (number % 64);
        self.counts.add(number / 64, change);
    }

    /// The member that has `rank` smaller ones.
    pub(super) fn nth(&self, rank: u32) -> usize {
        let (word, rank) = self.counts.find(rank);
        word * 64 + (0..rank).fold(self.words[word], |bits, _| bits & (bits - 1)).trailing_zeros() as usize
    }

    /// How many members are smaller than `number`, for which it has room.
    pub(super) fn rank(&self, number: usize) -> u32 {
        self.counts.before(number / 64)
            + (self.words[number / 64] & !(u64::MAX << (number % 64))).count_ones()
    }

    /// The smallest member that is at least `from`.
    #[inline(always)]
    pub(super) fn next(&self, from: usize) -> Option<usize> {
        match self.words.get(from / 64)? >> (from % 64) {
            0 if from / 64 + 1 == self.words.len() => None,
            0 => self.first_from_word(from / 64 + 1),
            rest => Some(from + rest.trailing_zeros() as usize),
        }
    }

    #[inline(never)]
    fn first_from_word(&self, word: usize) -> Option<usize> {
        Some(self.counts.before(word)).filter(|before| *before < self.len()).map(|rank| self.nth(rank))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_and_successors_agree_with_counting_along() {
        let (mut set, stays) = (RankSet::default(), |n: &usize| n * n % 7 >= 2 && !(100..400).contains(n));
        set.reserve(700);
        (0..600).for_each(|n| set.change(n, 1));
        (0..600).filter(|n| !stays(n)).for_each(|n| set.change(n, -1));
        assert!((0..set.len()).map(|rank| set.nth(rank)).eq((0..600).filter(stays)));
        assert!((0..set.len()).all(|rank| set.rank(set.nth(rank)) == rank));
        (0..800).for_each(|from| assert_eq!(set.next(from), (from..600).find(stays), "{from}"));
    }
}
