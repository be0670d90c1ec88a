//! The line in which characters wait for their turns.

/// A line of people, or of anything that stands for them. The front is next.
///
/// It is no `VecDeque`, because most lines are only ever read, and finding a place in a ring costs more.
#[derive(Clone, Debug)]
pub struct TurnQueue<T> {
    places: Vec<T>,
    /// How many at the front of `places` have left.
    gone: usize,
}

impl<T> Default for TurnQueue<T> {
    fn default() -> Self {
        Self { places: Vec::new(), gone: 0 }
    }
}

impl<T> FromIterator<T> for TurnQueue<T> {
    fn from_iter<I: IntoIterator<Item = T>>(line: I) -> Self {
        Self { places: line.into_iter().collect(), gone: 0 }
    }
}

impl<T: Copy> TurnQueue<T> {
    /// Adds one at the back.
    pub fn join(&mut self, one: T) {
        self.places.push(one);
    }

    /// Adds one behind all whose `key` is no later. The line must be in the order of `key`.
    pub fn join_by<K: Ord>(&mut self, one: T, key: impl Fn(&T) -> K) {
        let place = self.places[self.gone..].partition_point(|other| key(other) <= key(&one));
        self.places.insert(self.gone + place, one);
    }

    /// Takes the one at the front out of the line.
    pub fn leave(&mut self) -> Option<T> {
        let first = *self.places.get(self.gone)?;
        self.gone += 1;
        if self.gone > self.len() {
            self.forget_the_gone();
        }
        Some(first)
    }

    fn forget_the_gone(&mut self) {
        self.places.drain(..std::mem::take(&mut self.gone));
    }

    /// The one with `behind` others behind it. The line must be longer than that.
    #[inline(always)]
    pub(crate) fn before_last(&self, behind: usize) -> Option<T> {
        self.places.get(self.places.len().wrapping_sub(behind).wrapping_sub(1)).copied()
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.places.len() - self.gone
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.places[self.gone..].iter()
    }

    pub(crate) fn retain_mut(&mut self, stays: impl FnMut(&mut T) -> bool) {
        self.forget_the_gone();
        self.places.retain_mut(stays);
    }

    pub(crate) fn clear(&mut self) {
        self.places.clear();
        self.gone = 0;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    #[test]
    fn it_keeps_the_order_that_a_deque_does() {
        let (mut queue, mut deque) = (TurnQueue::default(), VecDeque::new());
        for step in 0..300_u32 {
            if step * step % 11 < 4 || step > 240 {
                assert_eq!(queue.leave(), deque.pop_front());
            } else {
                let one = (step * 7 % 13, step);
                queue.join_by(one, |one| one.0);
                deque.insert(deque.iter().filter(|other| other.0 <= one.0).count(), one);
            }
            assert!(queue.iter().eq(&deque));
            assert!(
                (0..queue.len())
                    .filter_map(|behind| queue.before_last(behind))
                    .eq(deque.iter().copied().rev())
            );
        }
    }
}
