//! Places in source texts.

/// A range of bytes in one of a program's source texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(crate) source: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The start of the first text.
    pub const START: Self = Self { source: 0, start: 0, end: 0 };
}
