//! Reading and writing single cells, and windows of cells as one byte each.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::stack::descend;
use super::states::plane_bits;
use super::transform::within_leaf;
use super::{Id, Leaf, MAX_LEVEL, MIN_ROOT_LEVEL, Square, Store, Tree, state_at};
use crate::base::{Error, OutOfMemory};
use crate::geometry::Rect;

/// The level of the smallest root that has room for a cell.
fn level_to_hold(x: &BigInt, y: &BigInt) -> u64 {
    let bits = |at: &BigInt| if *at < BigInt::ZERO { (!at).bits() } else { at.bits() };
    (bits(x).max(bits(&(y - 1))) + 1).max(MIN_ROOT_LEVEL.into())
}

/// The level of the smallest root that has room for a window.
fn level_around(window: &Rect) -> Result<u32, Error> {
    let level = level_to_hold(window.left(), window.top())
        .max(level_to_hold(window.right(), window.bottom()));
    u32::try_from(level).ok().filter(|&level| level <= MAX_LEVEL).ok_or_else(Error::too_far_out)
}

/// How far a cell is from the corner of a root that has room for it.
fn from_corner(level: u32, x: &BigInt, y: &BigInt) -> [BigUint; 2] {
    let half = BigInt::from(1) << (level - 1);
    [x + &half, y + half - 1].map(|distance: BigInt| distance.into_parts().1)
}

/// Which quadrant of a square holds the cell at this distance from the root's corner.
fn quadrant_of([x, y]: &[BigUint; 2], level: u32) -> usize {
    let bit = u64::from(level - 1);
    2 * usize::from(y.bit(bit)) + usize::from(x.bit(bit))
}

/// Sets the cell at `[x, y]` in the planes of a leaf.
pub(super) fn put_state(planes: &mut [Leaf], [x, y]: [usize; 2], state: u8) {
    let bits = u32::from(plane_bits(state));
    for (at, plane) in planes.iter_mut().enumerate() {
        plane.rows[y] = plane.rows[y] & !(1 << x) | (bits >> at & 1) << x;
    }
}

/// A square, with the place of its top-left cell in a window.
struct Placed {
    square: Square,
    corner: [BigInt; 2],
}

impl Placed {
    fn root(root: Square, window: &Rect) -> Self {
        let (left, top) = root.corner();
        Self { square: root, corner: [left - window.left(), top - window.top()] }
    }

    /// The quadrants that meet a window of this size, each with its index.
    #[inline(never)]
    fn quadrants(&self, store: &Store, size: [usize; 2]) -> Vec<(usize, Self)> {
        let level = self.square.level - 1;
        let side = BigInt::from(1) << level;
        let quadrant = |(at, id): (usize, Id)| {
            let corner = [0, 1].map(|axis| &self.corner[axis] + &side * (at >> axis & 1));
            let meets = |axis: usize| {
                corner[axis] < size[axis].into() && &corner[axis] + &side > BigInt::ZERO
            };
            (meets(0) && meets(1)).then_some((at, Self { square: Square { id, level }, corner }))
        };
        store.children(self.square.id).into_iter().enumerate().filter_map(quadrant).collect()
    }

    /// For a leaf: each row that meets the window, its columns that do, and their bytes.
    fn rows(&self, size: [usize; 2]) -> impl Iterator<Item = (usize, Range<usize>, Range<usize>)> {
        let [(columns, left), (rows, top)] = [0, 1].map(|axis| {
            let start = self.corner[axis].to_isize().unwrap_or_default();
            let (before, first) = ((-start).max(0) as usize, start.max(0) as usize);
            (before..Leaf::SIDE.min(before + size[axis] - first), first)
        });
        rows.zip(top..).map(move |(row, y)| {
            let first = y * size[0] + left;
            (row, columns.clone(), first..first + columns.len())
        })
    }
}

impl Store {
    /// A root in which the cells of a window, and no others, have state 1.
    pub fn filled(&mut self, window: &Rect) -> Result<Square, Error> {
        let level = level_around(window)?;
        let mut id = self.add_leaf(&Leaf::from_fn(|_| u32::MAX))?;
        for _ in Leaf::LEVEL..level {
            id = self.join([id; 4])?;
        }
        Ok(self.cropped(Square { id, level }, window)?)
    }

    /// The root with the cells of a window replaced by `bytes`, whose states must fit the planes.
    /// `size` is the window's.
    pub fn with_window(
        &mut self,
        root: Square,
        window: &Rect,
        size: [usize; 2],
        bytes: &[u8],
    ) -> Result<Square, Error> {
        let root = self.padded(root, level_around(window)?)?;
        let id = descend(root.level, || self.with_bytes(&Placed::root(root, window), size, bytes))?;
        Ok(Square { id, ..root })
    }

    fn with_cell(
        &mut self,
        Square { id, level }: Square,
        cell: &[BigUint; 2],
        state: u8,
    ) -> Result<Id, OutOfMemory> {
        if level == Leaf::LEVEL {
            return self.leaf_with_cell(id, cell.each_ref().map(within_leaf), state);
        }
        let (mut quad, at) = (self.children(id), quadrant_of(cell, level));
        quad[at] = self.with_cell(Square { id: quad[at], level: level - 1 }, cell, state)?;
        self.join(quad)
    }

    #[inline(never)]
    fn leaf_with_cell(&mut self, id: Id, cell: [usize; 2], state: u8) -> Result<Id, OutOfMemory> {
        let mut planes = self.leaf_planes(id).to_vec();
        put_state(&mut planes, cell, state);
        self.add_planes(&planes)
    }

    fn with_bytes(
        &mut self,
        at: &Placed,
        size: [usize; 2],
        bytes: &[u8],
    ) -> Result<Id, OutOfMemory> {
        if at.square.level == Leaf::LEVEL {
            return self.leaf_with_bytes(at, size, bytes);
        }
        let mut quad = self.children(at.square.id);
        for (index, quadrant) in at.quadrants(self, size) {
            quad[index] = self.with_bytes(&quadrant, size, bytes)?;
        }
        self.join(quad)
    }

    #[inline(never)]
    fn leaf_with_bytes(
        &mut self,
        at: &Placed,
        size: [usize; 2],
        bytes: &[u8],
    ) -> Result<Id, OutOfMemory> {
        let mut states = self.states(at.square.id);
        for (row, columns, span) in at.rows(size) {
            states[row][columns].copy_from_slice(&bytes[span]);
        }
        self.add_states(&states)
    }
}

impl Tree {
    pub fn cell(&self, x: &BigInt, y: &BigInt) -> u8 {
        if level_to_hold(x, y) > self.root.level.into() {
            return 0;
        }
        let cell = from_corner(self.root.level, x, y);
        let descend = |id, level| self.store.children(id)[quadrant_of(&cell, level)];
        let leaf = (MIN_ROOT_LEVEL..=self.root.level).rev().fold(self.root.id, descend);
        let [x, y] = cell.each_ref().map(within_leaf);
        state_at(self.store.leaf_planes(leaf), x, y)
    }

    /// The store must have planes for the state.
    pub fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), Error> {
        if self.cell(x, y) == state {
            return Ok(());
        }
        let level = level_around(&Rect::of_cell(&[x.clone(), y.clone()]))?;
        self.rebuild(|store, root| {
            let root = store.padded(root, level)?;
            let id = descend(root.level, || {
                store.with_cell(root, &from_corner(root.level, x, y), state)
            })?;
            Ok(Square { id, ..root })
        })
    }

    /// Copies the states of a window, row by row, into zeroed `bytes`. `size` is the window's.
    pub fn export(&self, window: &Rect, size: [usize; 2], bytes: &mut [u8]) {
        let mut stack = vec![Placed::root(self.root, window)];
        while let Some(at) = stack.pop() {
            if at.square.level > Leaf::LEVEL {
                let quadrants = at.quadrants(&self.store, size).into_iter().map(|(_, at)| at);
                stack.extend(quadrants.filter(|at| !at.square.id.is_empty()).rev());
                continue;
            }
            let states = self.store.states(at.square.id);
            for (row, columns, span) in at.rows(size) {
                bytes[span].copy_from_slice(&states[row][columns]);
            }
        }
    }
}
