//! Copying the parts of a battle, which exact odds and a search do for every path that they try.

/// `clone_from`, but quicker for what is mostly empty or mostly the same.
pub(crate) trait CopyFrom: Clone {
    #[inline(always)]
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

impl<T: Clone> CopyFrom for Vec<T> {
    #[inline(always)]
    fn copy_from(&mut self, other: &Self) {
        match (&mut self[..], &other[..]) {
            (_, []) => self.clear(),
            ([own], [other]) => own.clone_from(other),
            (own, other) if own.len() == other.len() => own.clone_from_slice(other),
            _ => self.clone_from(other),
        }
    }
}

impl<T: Copy> CopyFrom for Option<T> {}

impl<A: Copy, B: Copy> CopyFrom for (A, B) {}
