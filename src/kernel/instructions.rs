//! Running code with the vector instructions that the processor turns out to have.
#![allow(unsafe_code)]

use super::lanes::Work;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon;
#[cfg(any(test, not(target_arch = "x86_64")))]
use super::portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512, sse2};
use crate::base::Kernel;

impl Kernel {
    const ALL: &[Self] = &[
        Self::Avx512,
        Self::Avx2,
        Self::Neon,
        Self::Portable,
        #[cfg(test)]
        Self::Strict,
    ];

    /// The kernels that this processor can run, fastest first.
    pub fn available() -> Vec<Self> {
        Self::ALL.iter().copied().filter(|&it| InstructionSet::detect(it).is_some()).collect()
    }

    /// The name in lower case: `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
            #[cfg(test)]
            Self::Strict => "strict",
        }
    }

    /// Rows to a vector.
    pub(super) fn lanes(self) -> usize {
        match self {
            Self::Avx512 => 8,
            Self::Avx2 => 4,
            Self::Neon | Self::Portable => 2,
            #[cfg(test)]
            Self::Strict => 8,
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
            #[cfg(test)]
            Kernel::Strict => true,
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

    /// Runs `work` on this kernel's vectors.
    #[inline(always)]
    pub(super) fn run(self, work: impl Work) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` saw the features.
            Kernel::Avx512 => unsafe { avx512::run(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` saw the features.
            Kernel::Avx2 => unsafe { avx2::run(work) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kernel::Neon => neon::run(work),
            #[cfg(test)]
            Kernel::Strict => portable::run::<8>(work),
            #[cfg(target_arch = "x86_64")]
            _ => sse2::run(work),
            #[cfg(not(target_arch = "x86_64"))]
            _ => portable::run::<2>(work),
        }
    }
}

impl Default for InstructionSet {
    /// The fastest that this processor runs.
    fn default() -> Self {
        Kernel::ALL.iter().copied().find_map(Self::detect).unwrap_or(Self(Kernel::Portable))
    }
}
