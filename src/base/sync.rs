//! What the lock-free modules are built from. `models/` builds the same modules on loom's
//! versions of these, and tries their interleavings.

pub use std::sync::atomic::{
    AtomicBool, AtomicPtr, AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize,
};

pub use bytemuck::Zeroable;

/// One turn of a loop that waits for another thread. Now and then it lets other threads run, which
/// matters when they outnumber cores, and returns true.
pub fn spin(turns: &mut u32) -> bool {
    *turns += 1;
    let yields = turns.is_multiple_of(256);
    if yields {
        std::thread::yield_now()
    } else {
        std::hint::spin_loop()
    }
    yields
}
