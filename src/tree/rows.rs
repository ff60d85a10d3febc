//! The cells of a tree, one by one or as runs in row order, at a cost that follows the output.
//!
//! For row order, a [`Strip`] across the whole pattern is split into its halves, north first,
//! until it is one of leaves.

use std::ops::{Add, Deref, Shl};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::build::MAX_EXTENT;
use super::states::state_at;
use super::strip::{Segment, Strip};
use super::{Id, Leaf, Square, Tree};
use crate::base::Error;
use crate::base::bits::ones;
use crate::geometry::Rect;

/// What strips may take even when the store has used up its budget.
const LEAST_ROOM: usize = 4 << 20;

/// Cells of one state side by side, counted from the top-left corner of a frame.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Run {
    pub x: u128,
    pub y: u128,
    pub length: u128,
    /// Never 0.
    pub state: u8,
}

impl Tree {
    /// Every `(x, y)` in row order, or `None` if some lie 2^61 or more from the origin.
    #[cfg(test)]
    pub fn cells(&self) -> Option<Vec<(i64, i64)>> {
        (self.root.level <= 62).then(|| {
            let mut cells: Vec<(i64, i64)> = each_cell(self).collect();
            cells.sort_unstable_by_key(|&(x, y)| (y, x));
            cells
        })
    }

    /// Visits the longest runs in row order. `frame` holds every cell, and neither of its sides is
    /// above [`MAX_EXTENT`].
    pub fn for_each_run(
        &self,
        frame: &Rect,
        mut visit: impl FnMut(Run) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let side = frame.longer_side();
        debug_assert!(side <= MAX_EXTENT.into());
        if self.root.id.is_empty() {
            return Ok(());
        }
        // The frame lies within a 2 x 2 block of squares of this level.
        let level = (side.bits() as u32).clamp(Leaf::LEVEL, self.root.level);
        let (left, top) = self.corner();
        let split = |offset: BigInt| {
            let square = (&offset >> level).to_biguint().unwrap_or_default();
            let within: BigInt = offset - BigInt::from(&square << level);
            (square, within.to_i128().unwrap_or_default())
        };
        let ((column, x), (row, y)) = (split(frame.left() - left), split(frame.top() - top));
        let mut stack = Vec::new();
        for down in [1u8, 0] {
            let mut strip = Strip::new(down.into());
            for across in [0u8, 1] {
                let id = self.square_at(level, &(&column + across), &(&row + down));
                strip.push(across.into(), i128::from(across) + 1, id);
            }
            stack.push((strip, level));
        }

        let spare = self.store.budget().spare().max(LEAST_ROOM);
        while let Some((strip, level)) = stack.pop() {
            if level == Leaf::LEVEL {
                self.runs_of_leaves(&strip, (x, y), &mut visit)?;
                continue;
            }
            let held = strip.bytes() + stack.iter().map(|(strip, _)| strip.bytes()).sum::<usize>();
            for south in [1, 0] {
                let half = strip.half(south, &self.store, spare.saturating_sub(held) / 2)?;
                if !half.segments.is_empty() {
                    stack.push((half, level - 1));
                }
            }
        }
        Ok(())
    }

    /// The square of this level at a column and row counted from the root's corner.
    fn square_at(&self, level: u32, column: &BigUint, row: &BigUint) -> Id {
        let depth = u64::from(self.root.level - level);
        if column.bits().max(row.bits()) > depth {
            return Id::EMPTY;
        }
        (0..depth).rev().fold(self.root.id, |id, bit| {
            self.store.children(id)[2 * usize::from(row.bit(bit)) + usize::from(column.bit(bit))]
        })
    }

    fn runs_of_leaves(
        &self,
        strip: &Strip,
        (left, top): (i128, i128),
        visit: &mut impl FnMut(Run) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let rows = strip.segments.iter().map(|segment| self.store.leaf(segment.id).occupied_rows());
        for row in ones(rows.fold(0, |any, rows| any | rows).into()) {
            let y = (32 * strip.row + i128::from(row) - top) as u128;
            let mut run = Run { x: 0, y, length: 0, state: 0 };
            let mut add = |x: i128, length: u128, state: u8| {
                let x = (x - left) as u128;
                if run.x + run.length != x || run.state != state {
                    let ended = std::mem::replace(&mut run, Run { x, y, length, state });
                    return if ended.length == 0 { Ok(()) } else { visit(ended) };
                }
                run.length += length;
                Ok(())
            };
            for &Segment { start, end, id } in &strip.segments {
                let (planes, row) = (self.store.leaf_planes(id), row as usize);
                let word = planes[0].rows[row];
                // A bit for each cell that differs from the next.
                let changes = planes
                    .iter()
                    .fold(0, |any, plane| any | plane.rows[row] ^ plane.rows[row] >> 1);
                let (firsts, lasts) = (word & (changes << 1 | 1), word & changes);
                if (firsts, lasts) == (1, 1 << 31) {
                    add(32 * start, 32 * end.abs_diff(start), state_at(planes, 0, row))?;
                } else if word != 0 {
                    for column in start..end {
                        for (first, last) in ones(firsts.into()).zip(ones(lasts.into())) {
                            let state = state_at(planes, first as usize, row);
                            add(32 * column + i128::from(first), (last - first + 1).into(), state)?;
                        }
                    }
                }
            }
            visit(run)?;
        }
        Ok(())
    }
}

/// Every `(x, y)`, a leaf at a time. `C` must be able to hold the root's coordinates.
pub fn each_cell<C>(tree: impl Deref<Target = Tree>) -> impl Iterator<Item = (C, C)>
where
    C: Clone + From<i32> + Add<Output = C> + Shl<u32, Output = C>,
{
    each_state(tree).map(|(x, y, _)| (x, y))
}

/// Like [`each_cell`], with the state of each.
pub fn each_state<C>(tree: impl Deref<Target = Tree>) -> impl Iterator<Item = (C, C, u8)>
where
    C: Clone + From<i32> + Add<Output = C> + Shl<u32, Output = C>,
{
    let left = C::from(-1) << (tree.root.level - 1);
    let mut stack = vec![(tree.root, left.clone(), left + C::from(1))];
    let leaves = std::iter::from_fn(move || {
        loop {
            let (Square { id, level }, left, top) = stack.pop()?;
            if level == Leaf::LEVEL {
                return Some((tree.store.leaf_planes(id).to_vec(), left, top));
            }
            let level = level - 1;
            for (at, id) in (0..4).zip(tree.store.children(id)).rev() {
                if !id.is_empty() {
                    let moved = |edge: &C, halves: i32| edge.clone() + (C::from(halves) << level);
                    stack.push((Square { id, level }, moved(&left, at % 2), moved(&top, at / 2)));
                }
            }
        }
    });
    leaves.flat_map(|(planes, left, top)| {
        let leaf = planes[0];
        let cells = ones(leaf.occupied_rows().into())
            .flat_map(move |y| ones(leaf.rows[y as usize].into()).map(move |x| (x, y)));
        cells.map(move |(x, y)| {
            let state = state_at(&planes, x as usize, y as usize);
            (left.clone() + C::from(x as i32), top.clone() + C::from(y as i32), state)
        })
    })
}
