//! Running totals that can be changed and searched in logarithmic time: a Fenwick tree.
//!
//! It lets a random target be "the k-th living one" in a battle of any size. Unlike a list with holes
//! filled from its end, the answer depends only on who is alive, not on the order in which others fell.

use smallvec::SmallVec;

#[derive(Clone, Debug, Default)]
pub(crate) struct Counts {
    /// Entry `i` is the total of the `lowest_bit(i + 1)` counts that end at `i`.
    tree: SmallVec<[u32; 4]>,
    total: u32,
}

fn lowest_bit(n: usize) -> usize {
    n & n.wrapping_neg()
}

impl Counts {
    #[inline]
    pub(crate) fn total(&self) -> u32 {
        self.total
    }

    /// Adds a count of 0 at the end.
    pub(crate) fn grow(&mut self) {
        let length = self.tree.len();
        self.tree.push(self.total - self.before(length + 1 - lowest_bit(length + 1)));
    }

    pub(crate) fn add(&mut self, index: usize, change: i32) {
        self.total = self.total.wrapping_add_signed(change);
        let mut node = index + 1;
        while let Some(sum) = self.tree.get_mut(node - 1) {
            *sum = sum.wrapping_add_signed(change);
            node += lowest_bit(node);
        }
    }

    /// The total of the counts before `index`.
    pub(crate) fn before(&self, mut index: usize) -> u32 {
        let mut sum = 0;
        while index > 0 {
            sum += self.tree[index - 1];
            index -= lowest_bit(index);
        }
        sum
    }

    /// The index that the unit numbered `rank` falls in, and its rank within that count.
    #[inline]
    pub(crate) fn find(&self, mut rank: u32) -> (usize, u32) {
        let mut index = 0;
        let mut step = (self.tree.len() + 1).next_power_of_two() / 2;
        while step > 0 {
            let sum = self.tree.get(index + step - 1).copied().unwrap_or(u32::MAX);
            // Which way it goes is a coin toss, which a branch would mispredict half the time.
            (index, rank) = std::hint::select_unpredictable(
                sum <= rank,
                (index + step, rank.wrapping_sub(sum)),
                (index, rank),
            );
            step /= 2;
        }
        (index, rank)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finding_a_rank_agrees_with_counting_along() {
        let plain = [2, 0, 1, 0, 0, 3, 1, 0, 4, 1, 0];
        let mut counts = Counts::default();
        for (index, count) in plain.into_iter().enumerate() {
            counts.grow();
            counts.add(index, count);
        }
        let expected = plain
            .into_iter()
            .enumerate()
            .flat_map(|(index, count)| (0..count as u32).map(move |rank| (index, rank)));
        assert!((0..counts.total()).map(|rank| counts.find(rank)).eq(expected));
    }
}
