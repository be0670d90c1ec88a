//! The one difference between how formulas are read today and how the first release read them.

/// Which reading a formula gets. A saved battle goes on with the one that it began with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edition {
    /// The reading of battles saved in format version 1: `3d6!>4` compares the total of `3d6!` with 4.
    First,
    /// In `3d6!>4`, the faces above 4 explode.
    #[default]
    Current,
}
