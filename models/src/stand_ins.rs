//! What the modelled modules import from the rest of the project.

pub mod error {
    #[derive(Debug)]
    pub struct OutOfMemory;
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

pub mod region {
    pub struct Region<T>(Vec<T>);

    impl<T: Default> Region<T> {
        pub fn new(len: usize) -> Result<Self, super::error::OutOfMemory> {
            Ok(Self(std::iter::repeat_with(T::default).take(len).collect()))
        }

        pub fn view(&self) -> View<'_, T> {
            self
        }

        pub fn as_mut_slice(&mut self) -> &mut [T] {
            &mut self.0
        }
    }

    pub type View<'a, T> = &'a Region<T>;

    impl<T> Region<T> {
        pub fn len(&self) -> usize {
            self.0.len()
        }

        pub fn get(&self, index: usize) -> &T {
            &self.0[index]
        }

        pub fn prefetch(&self, _: usize) {}
    }
}
