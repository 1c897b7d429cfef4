//! Recursion over a graph, whatever stack the caller has.

/// Runs one level of a recursive walk, on a new stack if little of this one is left.
pub fn with_room<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
