//! Room on the stack for reading and compiling, which recurse as deep as a file nests.

/// Runs `work` on a stack that holds the deepest nesting that the limits allow, even in a debug build. The caller's
/// may be too small: the main thread has 1 MiB on Windows.
pub(crate) fn with_room<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(not(target_family = "wasm"))]
    return stacker::maybe_grow(7 << 20, 32 << 20, work);
    #[cfg(target_family = "wasm")]
    work()
}
