//! The bottom of the recursion, which is all that depends on the rule and on what a leaf holds.

use crate::kernel::{InstructionSet, Stepper, Window};
use crate::tree::{Id, Interner, Leaf, Quad};

/// Steps squares of four leaves. Each thread has its own.
///
/// Both ways of making leaves append them to `leaves`, the planes of each in a row.
pub trait Base: Send {
    /// A square advances by at most 2^this generations, in which light crosses at most half a leaf.
    /// It is at least 1 for a rule that alternates.
    fn generation_bits(&self) -> u32;

    fn instructions(&self) -> InstructionSet;

    /// The centre of each square, some generations on.
    fn step(
        &mut self,
        store: &Interner,
        squares: &[Id],
        generations: u32,
        from_odd: bool,
        leaves: &mut Vec<Leaf>,
    );

    /// The centre of each block of four leaves, as it is.
    fn centres(&self, store: &Interner, blocks: &[Quad], leaves: &mut Vec<Leaf>) {
        self.instructions().vectorised(
            #[inline(always)]
            || {
                for &block in blocks {
                    let planes = block.map(|id| store.leaf_planes(id));
                    for at in 0..planes[0].len() {
                        leaves.push(centre_of(&window_of(planes.map(|planes| &planes[at]))));
                    }
                }
            },
        );
    }

    /// Only a two-state rule of the 3 x 3 neighbourhood has one.
    fn stepper(&mut self) -> Option<&mut Stepper> {
        None
    }
}

impl Base for Stepper {
    fn generation_bits(&self) -> u32 {
        Leaf::LEVEL - 1
    }

    fn instructions(&self) -> InstructionSet {
        Stepper::instructions(self)
    }

    fn step(
        &mut self,
        store: &Interner,
        squares: &[Id],
        generations: u32,
        from_odd: bool,
        leaves: &mut Vec<Leaf>,
    ) {
        const AHEAD: usize = 3;
        squares.iter().take(AHEAD).for_each(|&square| store.prefetch_leaves_of(square));
        Stepper::instructions(self).vectorised(
            #[inline(always)]
            || {
                for (at, &square) in squares.iter().enumerate() {
                    if let Some(&later) = squares.get(at + AHEAD) {
                        store.prefetch_leaves_of(later);
                    }
                    let mut window = window_of(store.leaves(store.node(square).children));
                    self.advance_centre(&mut window, generations, from_odd);
                    leaves.push(centre_of(&window));
                }
            },
        );
    }

    fn stepper(&mut self) -> Option<&mut Stepper> {
        Some(self)
    }
}

/// A square of the base level as one window.
#[inline(always)]
pub fn window_of([nw, ne, sw, se]: [&Leaf; 4]) -> Window {
    let mut window = Window::EMPTY;
    for y in 0..Leaf::SIDE {
        window.rows[y] = u64::from(nw.rows[y]) | u64::from(ne.rows[y]) << Leaf::SIDE;
        window.rows[y + Leaf::SIDE] = u64::from(sw.rows[y]) | u64::from(se.rows[y]) << Leaf::SIDE;
    }
    window
}

#[inline(always)]
pub fn centre_of(window: &Window) -> Leaf {
    let mut leaf = Leaf::EMPTY;
    for y in 0..Leaf::SIDE {
        leaf.rows[y] = (window.rows[y + Leaf::SIDE / 2] >> (Leaf::SIDE / 2)) as u32;
    }
    leaf
}
