//! HashLife's base case: the centre of a window, some generations on.
//!
//! It goes in stages of four generations, and each steps only the rows that can both change and still
//! reach the centre. A cell cannot change if the last stage changed nothing within four cells of it.
//! So still lifes and oscillators of period 2 or 4 cost one stage, and empty rows none.

use super::stepper::Stepper;
use super::window::{Window, widened};
use crate::base::bits::span;

/// Cells between the centre and each edge, and so the most generations.
const BORDER: usize = Window::SIDE / 4;
/// Generations in a stage.
const STAGE: usize = Window::STRIP;

impl Stepper {
    /// Advances the middle 32 x 32 cells by at most 16 generations, and spoils the rest.
    /// Call it under [`vectorised`](super::InstructionSet::vectorised).
    #[inline(always)]
    pub fn advance_centre(&mut self, window: &mut Window, generations: u32, mut from_odd: bool) {
        let mut left = generations as usize;
        // A bit for each strip that the last stage changed. At first that is any with live cells.
        let mut active = window.occupied_strips();
        let mut occupied = active;
        while left > 0 {
            let stage = (left - 1) % STAGE + 1;
            left -= stage;
            let border = BORDER - left;
            let columns = !0 << (2 * border) >> border;
            let in_reach = u64::from(!0u16 << (2 * border / STAGE) >> (border / STAGE));
            let wanted = widened(active) & in_reach;
            if wanted == 0 {
                break;
            }
            occupied = widened(occupied);
            let (strips, band) = (span(wanted), span(widened(wanted) & occupied));
            let mut next = *window;
            self.advance_rows(
                &mut next.rows,
                band.start * STAGE..band.end * STAGE,
                stage as u32,
                from_odd,
            );
            from_odd ^= stage % 2 == 1;
            // A short stage says nothing about the next.
            active = if stage < STAGE { occupied } else { 0 };
            let (old, new) =
                (window.rows.as_chunks_mut::<STAGE>().0, next.rows.as_chunks::<STAGE>().0);
            for at in strips {
                let mut changes = new[at];
                changes
                    .iter_mut()
                    .zip(old[at])
                    .for_each(|(row, old)| *row = (*row ^ old) & columns);
                active |= u64::from(changes != [0; STAGE]) << at;
                old[at] = new[at];
            }
        }
    }
}
