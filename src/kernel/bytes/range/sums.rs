//! The running sums of the cells around a target. They wrap around, which no count notices, since
//! a count itself always fits.

use bytemuck::Pod;
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};

use super::taps::{ACROSS, DOWN, Direction, OVERHANG, Tap, Taps};
use crate::kernel::bytes::step::ByteStep;
use crate::kernel::bytes::vector::{Bytes, LANES};

/// An unsigned word for sums. The narrower, the more go into an instruction.
pub trait Sum: Pod + Ord + From<u8> + WrappingAdd + WrappingSub + WrappingMul {
    fn wrapped(number: i32) -> Self;
}

impl<T: Pod + Ord + From<u8> + WrappingAdd + WrappingSub + WrappingMul> Sum for T
where
    i32: AsPrimitive<T>,
{
    #[inline(always)]
    fn wrapped(number: i32) -> Self {
        number.as_()
    }
}

/// Masks of the first lanes, by where the vector is loaded from.
const RAMP: [[u8; LANES]; 2] = [[!0; LANES], [0; LANES]];

/// How the cells are summed.
pub struct Summing {
    /// What each state adds, unless state 1 adds one and no other anything.
    state_weights: Option<Box<[i32; 256]>>,
    /// These two are done while the cells are read, and each of the others in a pass of its own.
    across: bool,
    down: bool,
    others: Vec<Direction>,
}

/// A row of zeros, which stands for all above the source, and then the rows that follow. The last
/// stands for all below it.
#[derive(Clone, Copy)]
pub struct Sums<'a, T> {
    entries: &'a [T],
    pitch: usize,
    /// The cell of the first entry.
    left: i32,
    top: i32,
    last_row: i32,
}

impl Summing {
    pub fn new(directions: &[Direction], state_weights: Option<Box<[i32; 256]>>) -> Self {
        let mut others = directions.to_vec();
        let mut take = |wanted| {
            let place = others.iter().position(|&direction| direction == wanted);
            place.map(|at| others.remove(at)).is_some()
        };
        let (across, down) = (state_weights.is_none() && take(ACROSS), take(DOWN));
        Self { state_weights, across, down, others }
    }

    /// In taps.
    pub fn cost(&self) -> usize {
        let pass = |&(_, dy): &Direction| if dy == 0 { 100 } else { 3 };
        4 * usize::from(self.across) + self.others.iter().map(pass).sum::<usize>()
    }

    /// The most entries for a target of this side.
    pub fn entries_for(side: usize, reach: usize) -> usize {
        (side + 2 * (reach + OVERHANG as usize) + LANES) * (side + 2 * reach + 2)
    }

    #[inline(always)]
    pub fn sum<'a, V: Bytes, T: Sum>(
        &self,
        step: &ByteStep,
        reach: i32,
        scratch: &'a mut Vec<u32>,
    ) -> Sums<'a, T> {
        let (seen, pitch) = (step.target.grown(reach), step.pitch);
        let source = step.occupied.within(seen);
        let source = if source.is_empty() { step.target } else { source };
        let (left, top) = (seen.left - OVERHANG, source.top - 1);
        let indent = (source.left - left) as usize;
        let width = ((seen.right + OVERHANG - source.left) as usize).next_multiple_of(LANES);
        let settles = self.others.iter().all(|&(_, dy)| dy == 0);
        let last_row =
            if settles { source.bottom.min(seen.bottom - 1) } else { seen.bottom - 1 } - top;
        let sums_pitch = indent + width;
        let len = sums_pitch * (last_row as usize + 1);
        if scratch.len() * 4 < len * size_of::<T>() {
            scratch.resize((len * size_of::<T>()).div_ceil(4), 0);
        }
        let entries = &mut bytemuck::cast_slice_mut::<u32, T>(scratch)[..len];
        entries[..sums_pitch].fill(T::zeroed());
        let cells = &step.cells[source.relative_to(step.source).start(pitch)..];
        for y in 0..last_row as usize {
            let (earlier, row) = entries.split_at_mut((y + 1) * sums_pitch);
            let above = &earlier[usize::from(self.down) * y * sums_pitch + indent..][..width];
            for vector in 0..indent.div_ceil(LANES) {
                row.as_chunks_mut().0[vector] = [T::zeroed(); LANES];
            }
            let (cells, count) = if y < source.height() {
                (&cells[y * pitch..], source.width())
            } else {
                (cells, 0)
            };
            self.sum_row::<V, T>(cells, count, above, &mut row[indent..][..width]);
        }
        for &direction in &self.others {
            sum_along(entries, sums_pitch, direction);
        }
        Sums { entries, pitch: sums_pitch, left, top, last_row }
    }

    /// The row has `count` cells, and then zeros.
    #[inline(always)]
    fn sum_row<V: Bytes, T: Sum>(&self, cells: &[u8], count: usize, above: &[T], row: &mut [T]) {
        if let Some(weights) = &self.state_weights {
            row.copy_from_slice(above);
            for (sum, &state) in row.iter_mut().zip(&cells[..count]) {
                *sum = sum.wrapping_add(&T::wrapped(weights[usize::from(state)]));
            }
            return;
        }
        let (row, above) = (row.as_chunks_mut::<LANES>().0, above.as_chunks::<LANES>().0);
        let cells = cells[..count.next_multiple_of(LANES)].as_chunks::<LANES>().0;
        let last_lanes = V::load(&RAMP.as_flattened()[cells.len() * LANES - count..]);
        let (mut carry, across) = (T::zeroed(), self.across);
        for vector in 0..row.len() {
            let mut new = above[vector];
            merge(&mut new, &[carry; LANES], |sum, carry| sum.wrapping_add(&carry));
            if let Some(&states) = cells.get(vector) {
                let mut alive = V::from_array(states).is(1);
                if vector + 1 == cells.len() {
                    alive = alive.and(last_lanes);
                }
                let mut added = alive.masked(1);
                if across {
                    added = added.prefix_sums();
                    carry = carry.wrapping_add(&(alive.bits().count_ones() as u8).into());
                }
                let added = added.to_array();
                for lane in 0..LANES {
                    new[lane] = new[lane].wrapping_add(&added[lane].into());
                }
            }
            row[vector] = new;
        }
    }
}

#[inline(always)]
fn sum_along<T: Sum>(entries: &mut [T], pitch: usize, (dx, dy): Direction) {
    if dy == 0 {
        for row in entries.chunks_exact_mut(pitch) {
            for x in dx as usize..pitch {
                row[x] = row[x].wrapping_add(&row[x - dx as usize]);
            }
        }
        return;
    }
    // What runs over the end of a row goes on in the next, and cancels out like any other term.
    let mut stretches = entries.chunks_mut((dy * pitch as i32 + dx) as usize);
    let mut before = stretches.next().unwrap_or_default();
    for stretch in stretches {
        for at in 0..stretch.len().min(before.len()) {
            stretch[at] = stretch[at].wrapping_add(&before[at]);
        }
        before = stretch;
    }
}

impl<'a, T: Sum> Sums<'a, T> {
    /// What a tap reads for the cells from `(x, y)` on.
    #[inline(always)]
    fn under(self, Tap { dx, dy, .. }: Tap, x: i32, y: i32, width: usize) -> &'a [[T; LANES]] {
        let row = (y + dy - self.top).max(0).min(self.last_row) as usize;
        self.entries[row * self.pitch + (x + dx - self.left) as usize..][..width].as_chunks().0
    }

    /// The counts of so many cells from `(x, y)` on.
    #[inline(always)]
    pub fn row(self, taps: &'a Taps, x: i32, y: i32, width: usize) -> CountRow<'a, T> {
        let mut corners = [&[][..]; 4];
        for at in 0..4 {
            corners[at] = self.under(taps.corners[at], x, y, width);
        }
        CountRow { sums: self, corners, others: &taps.others, x, y }
    }
}

pub struct CountRow<'a, T> {
    sums: Sums<'a, T>,
    corners: [&'a [[T; LANES]]; 4],
    others: &'a [Tap],
    x: i32,
    y: i32,
}

impl<T: Sum> CountRow<'_, T> {
    #[inline(always)]
    pub fn at(&self, vector: usize) -> [T; LANES] {
        let [a, b, c, d] = self.corners;
        let mut counts = a[vector];
        merge(&mut counts, &b[vector], |count, sum| count.wrapping_add(&sum));
        merge(&mut counts, &c[vector], |count, sum| count.wrapping_sub(&sum));
        merge(&mut counts, &d[vector], |count, sum| count.wrapping_sub(&sum));
        for &tap @ Tap { weight, .. } in self.others {
            let sums = &self.sums.under(tap, self.x + (vector * LANES) as i32, self.y, LANES)[0];
            match weight {
                1 => merge(&mut counts, sums, |count, sum| count.wrapping_add(&sum)),
                -1 => merge(&mut counts, sums, |count, sum| count.wrapping_sub(&sum)),
                _ => merge(&mut counts, sums, |count, sum| {
                    count.wrapping_add(&sum.wrapping_mul(&T::wrapped(weight)))
                }),
            }
        }
        counts
    }
}

#[inline(always)]
fn merge<T: Sum>(counts: &mut [T; LANES], sums: &[T; LANES], with: impl Fn(T, T) -> T) {
    for lane in 0..LANES {
        counts[lane] = with(counts[lane], sums[lane]);
    }
}
