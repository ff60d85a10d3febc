//! Running code with the vector instructions that the processor turns out to have.
#![allow(unsafe_code)]

use std::ops::Range;

use super::Window;
use super::logic::Logic;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon;
#[cfg(not(target_arch = "x86_64"))]
use super::portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512, sse2 as portable};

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
}

impl Kernel {
    const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The kernels that this processor can run, fastest first.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|&kernel| InstructionSet::detect(kernel).is_some()).collect()
    }

    /// The name in lower case: `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    /// Rows to a vector.
    pub(super) fn lanes(self) -> usize {
        match self {
            Self::Avx512 => 8,
            Self::Avx2 => 4,
            Self::Neon | Self::Portable => 2,
        }
    }
}

/// A kernel that this processor is known to run.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Kernel);

impl InstructionSet {
    pub fn detect(kernel: Kernel) -> Option<Self> {
        let is_present = match kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => avx512::is_present(),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => avx2::is_present(),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kernel::Neon => true,
            _ => kernel == Kernel::Portable,
        };
        is_present.then_some(Self(kernel))
    }

    pub(super) fn kernel(self) -> Kernel {
        self.0
    }

    /// Lets the compiler use these instructions for `work`, which must be `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorised<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` saw the features.
            Kernel::Avx512 => unsafe { avx512::vectorised(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` saw the features.
            Kernel::Avx2 => unsafe { avx2::vectorised(work) },
            _ => work(),
        }
    }

    #[inline(always)]
    pub(super) fn advance(
        self,
        logic: &mut Logic,
        window: &mut Window,
        rows: Range<usize>,
        generations: u32,
    ) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` saw the features.
            Kernel::Avx512 => unsafe { avx512::advance(logic, window, rows, generations) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` saw the features.
            Kernel::Avx2 => unsafe { avx2::advance(logic, window, rows, generations) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kernel::Neon => neon::advance(logic, window, rows, generations),
            _ => portable::advance(logic, window, rows, generations),
        }
    }
}

impl Default for InstructionSet {
    /// The fastest that this processor runs.
    fn default() -> Self {
        Kernel::ALL.into_iter().find_map(Self::detect).unwrap_or(Self(Kernel::Portable))
    }
}
