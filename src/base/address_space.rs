//! What a limit on the process's address space leaves room for.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

/// A stack, and a heap for which glibc's allocator reserves 64 MiB.
const BYTES_PER_THREAD: usize = 80 << 20;

/// The most that [`Settings`](crate::base::Settings) should allow under `ulimit -v`. With more, an
/// allocation may fail and end the process.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct AddressSpace {
    /// In bytes, for all universes together.
    pub memory: usize,
    /// For the whole process.
    pub threads: NonZeroUsize,
}

impl AddressSpace {
    /// `None` if there was no limit at the first call. Only Linux enforces one.
    ///
    /// If the limit leaves no room for a thread's own heap, the first call also makes glibc serve
    /// new threads from the main one.
    pub fn allowed() -> Option<Self> {
        static ALLOWED: LazyLock<Option<AddressSpace>> = LazyLock::new(|| {
            // Tables reserve about twice what they touch, and the last third is for threads.
            let third = limit()? / 3;
            let threads = NonZeroUsize::new(third / BYTES_PER_THREAD).unwrap_or_else(|| {
                share_one_heap();
                NonZeroUsize::MIN
            });
            Some(AddressSpace { memory: third, threads })
        });
        *ALLOWED
    }
}

/// A thread for which glibc cannot reserve a heap tries again at each allocation, and then maps
/// pages for that allocation alone.
#[allow(unsafe_code, reason = "only the C library can set this")]
fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes two integers, and sets a parameter under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

#[cfg(target_os = "linux")]
fn limit() -> Option<usize> {
    rustix::process::getrlimit(rustix::process::Resource::As).current?.try_into().ok()
}

#[cfg(not(target_os = "linux"))]
fn limit() -> Option<usize> {
    None
}
