//! Walks of the tree recurse once for each level, and a tree can have thousands. They see to their
//! own stack, so that any thread may call them.

/// Any thread has room for so many levels, and nearly every tree has fewer.
const SHALLOW_LEVELS: u32 = 64;
/// More than any walk takes for a level, and for the work on a leaf, even if it is not optimised.
const BYTES_PER_LEVEL: usize = 2 << 10;
const BYTES_AT_LEAF: usize = 1 << 20;

/// Runs a walk of so many levels, on a new stack if the thread's own is too short.
#[inline]
pub fn descend<R>(levels: u32, walk: impl FnOnce() -> R) -> R {
    if levels <= SHALLOW_LEVELS {
        return walk();
    }
    let needed = levels as usize * BYTES_PER_LEVEL + BYTES_AT_LEAF;
    // Twice as much, so that the walks which this one starts need no stacks of their own.
    stacker::maybe_grow(needed, 2 * needed, walk)
}
