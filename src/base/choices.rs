//! The ways of stepping that a user can choose among.

/// A way of advancing a pattern. All give the same cells.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Engine {
    /// Times the others during the run and switches to whichever is fastest.
    #[default]
    Auto,
    /// Remembers the future of every square it meets. Best for patterns that repeat themselves.
    HashLife,
    /// Steps every region that is changing. Best for chaos.
    Tiles,
    /// HashLife with opposed streams of spaceships held apart.
    Streams,
    /// One cell at a time, sharing no code with the others. For checking small runs.
    Naive,
}

/// The vector instructions that step the cells. All give the same cells.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Kernel {
    /// 512-bit vectors on x86-64.
    Avx512,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// For any processor: SSE2 on x86-64, and plain Rust elsewhere.
    Portable,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
    /// The logic of AVX-512 in plain Rust, which gets wrong all that kernels do not promise.
    #[cfg(test)]
    Strict,
}
