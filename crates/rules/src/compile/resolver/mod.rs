//! Declares names, and finds what a name stands for. It is the lowest layer, and holds the program and its errors.

pub(super) mod compiler;
pub(super) mod namesakes;
pub(super) mod size;
pub(super) mod symbols;
