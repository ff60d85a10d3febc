//! Stepping a window of 64 x 64 cells, a bit per cell and many rows per instruction.
//!
//! The logic is written once, over `Lanes`; each instruction set adds a thin file. A window knows
//! nothing beyond its edges: [`Stepper::advance_rows`] says what every kernel promises there.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub mod bytes;
mod centre;
mod circuit;
#[cfg(target_arch = "x86_64")]
mod emitter;
mod instructions;
mod lanes;
mod logic;
#[cfg(any(test, target_arch = "x86_64"))]
mod lookup;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod network;
#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable;
#[cfg(target_arch = "x86_64")]
mod shuffle;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod stepper;
#[cfg(test)]
mod strict;
mod synthesis;
#[cfg(any(test, target_arch = "x86_64"))]
mod ternary;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vbmi;
mod window;

pub use instructions::InstructionSet;
pub use stepper::Stepper;
pub use window::Window;
