//! What the modelled modules import from the rest of the project.

pub mod base {
    #[derive(Debug)]
    pub struct OutOfMemory;

    pub struct Budget;

    /// Only the calling thread.
    #[derive(Clone, Copy)]
    pub struct Pool;

    impl Pool {
        pub fn threads_for(self, _work: usize, _per_thread: usize) -> usize {
            1
        }

        pub fn share<J>(
            self,
            _: std::ops::Range<usize>,
            jobs: impl Iterator<Item = J>,
            work: impl Fn(&mut usize, J),
        ) {
            jobs.for_each(|job| work(&mut 0, job));
        }
    }

    pub mod sync {
        pub use loom::sync::atomic::*;

        // Loom's atomics cannot be zeroed memory, so deriving `Zeroable` derives `Default` here.
        mod derive {
            pub use std::prelude::v1::Default as Zeroable;
        }
        pub use derive::*;

        #[allow(hidden_glob_reexports)]
        pub trait Zeroable: Default {
            fn zeroed() -> Self {
                Self::default()
            }
        }

        impl<T: Default> Zeroable for T {}

        pub fn spin(_: &mut u32) -> bool {
            loom::thread::yield_now();
            true
        }
    }
}

pub mod region {
    use std::cell::UnsafeCell;
    use std::ops::Range;

    use super::base::sync::Zeroable;
    use super::base::{Budget, OutOfMemory};

    pub const HUGE_PAGE: usize = 2 << 20;
    pub type Pages = Range<usize>;
    pub type View<'a, T> = &'a Region<T>;

    pub struct Region<T> {
        items: Vec<UnsafeCell<T>>,
        /// Loom cannot see through a pointer, so each access to an item is made to one of these too.
        shadows: Vec<loom::cell::UnsafeCell<()>>,
    }

    // SAFETY: loom fails the test on any access that is not ordered with the others.
    unsafe impl<T: Sync> Sync for Region<T> {}

    impl<T: Zeroable> Region<T> {
        pub fn new(len: usize) -> Result<Self, OutOfMemory> {
            let items = (0..len).map(|_| T::zeroed().into()).collect();
            Ok(Self { items, shadows: (0..len).map(|_| loom::cell::UnsafeCell::new(())).collect() })
        }

        pub fn resize(&mut self, len: usize, _: &Budget) -> Result<(), OutOfMemory> {
            self.items.resize_with(len, || T::zeroed().into());
            self.shadows.resize_with(len, || loom::cell::UnsafeCell::new(()));
            Ok(())
        }
    }

    impl<T> Region<T> {
        pub fn view(&self) -> View<'_, T> {
            self
        }

        pub fn len(&self) -> usize {
            self.items.len()
        }

        pub fn as_mut_slice(&mut self) -> &mut [T] {
            // SAFETY: `&mut self` makes this the only reference.
            unsafe { std::slice::from_raw_parts_mut(self.pointer(0, self.len()), self.len()) }
        }

        pub fn get(&self, index: usize) -> &T {
            &self.slice(index, 1)[0]
        }

        pub fn slice(&self, start: usize, len: usize) -> &[T] {
            self.shadows[start..][..len].iter().for_each(|shadow| shadow.with(|_| ()));
            // SAFETY: loom has just checked that no write is at odds with this.
            unsafe { std::slice::from_raw_parts(self.items[start..].as_ptr().cast(), len) }
        }

        /// It counts as a write.
        pub fn pointer(&self, start: usize, len: usize) -> *mut T {
            self.shadows[start..][..len].iter().for_each(|shadow| shadow.with_mut(|_| ()));
            UnsafeCell::raw_get(self.items[start..].as_ptr())
        }

        pub fn pages(&self, items: Range<usize>) -> Pages {
            items
        }

        pub fn prefetch(&self, _: usize) {}
    }
}
