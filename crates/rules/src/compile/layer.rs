//! How one layer of the compiler reaches the layers below it.

/// Lets a layer, which owns the next one as `below`, use the lower layer's methods as its own. A lower layer cannot reach a higher one.
macro_rules! builds_on {
    ($layer:ident, $below:ident) => {
        impl<'p> std::ops::Deref for $layer<'p> {
            type Target = $below<'p>;

            fn deref(&self) -> &Self::Target {
                &self.below
            }
        }

        impl std::ops::DerefMut for $layer<'_> {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.below
            }
        }

        impl $layer<'_> {
            /// Does `work` with formulas allowed to mention what `place` says.
            pub(in crate::compile) fn at<T>(
                &mut self,
                place: crate::compile::formulas::place::Place,
                work: impl FnOnce(&mut Self) -> T,
            ) -> T {
                let outer = std::mem::replace(&mut self.place, place);
                let result = work(self);
                self.place = outer;
                result
            }
        }
    };
}

pub(super) use builds_on;
