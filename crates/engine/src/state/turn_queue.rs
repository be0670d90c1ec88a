//! The line in which characters wait for their turns.

use std::collections::VecDeque;

/// A line of people, or of anything that stands for them. The front is next.
#[derive(Clone, Debug)]
pub struct TurnQueue<T>(pub(crate) VecDeque<T>);

impl<T> Default for TurnQueue<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy> TurnQueue<T> {
    /// Adds one at the back.
    pub fn join(&mut self, one: T) {
        self.0.push_back(one);
    }

    /// Adds one behind all whose `key` is no later. The line must be in the order of `key`.
    pub fn join_by<K: Ord>(&mut self, one: T, key: impl Fn(&T) -> K) {
        let place = self.0.partition_point(|other| key(other) <= key(&one));
        self.0.insert(place, one);
    }

    /// The one with `behind` others behind it.
    #[inline]
    pub(crate) fn before_last(&self, behind: usize) -> Option<T> {
        self.0.get(self.0.len().wrapping_sub(behind.wrapping_add(1))).copied()
    }

    /// Takes the one at the front out of the line.
    pub fn leave(&mut self) -> Option<T> {
        self.0.pop_front()
    }
}
