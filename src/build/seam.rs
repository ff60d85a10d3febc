//! Finding an object at the joined edges of a grid.
//!
//! The tree takes the cells beyond an edge for dead, so it is asked only for the places that keep
//! clear of the edges. The others are tried one by one, on a list of the cells near the edges.

use ahash::{AHashMap, AHashSet};
use num_bigint::BigInt;

use crate::base::{Error, Monitor, Reservation};
use crate::geometry::{Cell, CellList, Rect, Shape};
use crate::rule::{Grid, Topology};
use crate::tree::{Tree, each_state};

/// An entry of a hash table that doubles.
const BYTES_PER_CELL: usize = 64;
/// Sums of coordinates in a tree of this level cannot overflow.
const HIGHEST_LEVEL: u32 = 60;

/// The corner of a match, and the index of its form.
pub type Crossing = ([i64; 2], usize);

/// A grid whose edges are joined.
#[derive(Clone, Copy)]
pub struct Seams(Grid);

/// The first and last column and row that a match reads or writes, from its corner.
#[derive(Clone, Copy)]
pub struct Footprint([[i64; 2]; 2]);

impl Footprint {
    pub fn of(shape: &Shape, replacement: &[(i64, i64, u8)]) -> Self {
        let mut spans = shape.diagonal.axes().map(|last| [-1, last + 1]);
        for &(x, y, _) in replacement {
            for (span, at) in spans.iter_mut().zip([x, y]) {
                *span = [span[0].min(at), span[1].max(at)];
            }
        }
        Self(spans)
    }
}

/// The cells of a tree, which the reservation grows to hold.
pub fn listed(tree: &Tree, memory: &mut Reservation) -> Result<CellList, Error> {
    if tree.root.level > HIGHEST_LEVEL {
        let limit = HIGHEST_LEVEL - 1;
        return Err(Error::Limit(format!(
            "cells at the edge of a grid must be within 2^{limit} of (0, 0)"
        )));
    }
    let hold = |cell| Ok(memory.resize(memory.bytes() + BYTES_PER_CELL).map(|()| cell)?);
    each_state(tree).map(hold).collect()
}

impl Seams {
    pub fn of(grid: Option<Grid>) -> Option<Self> {
        grid.filter(|grid| grid.topology != Topology::Plane).map(Self)
    }

    /// The cell of the grid that lies at a place of the unfolded plane. Only a torus unfolds further
    /// than to the copies next to it.
    pub fn fold(self, x: i64, y: i64) -> Option<(i64, i64)> {
        let Self(grid @ Grid { width: w, height: h, .. }) = self;
        let (across, down) = (x - grid.left(), y - grid.top());
        let is_next = |at: i64, size: i64| size == 0 || (-size..2 * size).contains(&at);
        match grid.topology {
            Topology::Torus { .. } => grid.seen_at(x, y),
            _ if !is_next(across, w) || !is_next(down, h) => None,
            Topology::Sphere if (0..w).contains(&across) != (0..h).contains(&down) => {
                let inward = |at: i64| at.max(-1 - at).min(2 * w - 1 - at);
                Some((inward(down) + grid.left(), inward(across) + grid.top()))
            }
            _ => grid.seen_at(x, y),
        }
    }

    /// The corners at which a footprint lies within the grid. `view` holds all that matter.
    pub fn clear_corners(self, Footprint([columns, rows]): Footprint, view: &Rect) -> Option<Rect> {
        let span = |first: i64, size: i64, [low, high]: [i64; 2], seen: [&BigInt; 2]| match size {
            0 => seen.map(Clone::clone),
            _ => [first - low, first + size - 1 - high].map(Into::into),
        };
        let [left, right] = span(self.0.left(), self.0.width, columns, [view.left(), view.right()]);
        let [top, bottom] = span(self.0.top(), self.0.height, rows, [view.top(), view.bottom()]);
        Rect::from_edges(left, top, right, bottom)
    }

    /// The matches whose footprints do not lie within the grid, in reading order.
    pub fn crossings(
        self,
        tree: &Tree,
        forms: &[(&Shape, Footprint)],
        touching: &[(i64, i64)],
        monitor: &mut Monitor,
    ) -> Result<Vec<Crossing>, Error> {
        let mut memory = tree.store.budget().reservation();
        let depth = forms.iter().flat_map(|(_, it)| it.0).map(|[low, high]| high - low + 1).max();
        let states = self.near_edges(tree, depth.unwrap_or_default(), &mut memory)?;
        let is_torus = matches!(self.0.topology, Topology::Torus { .. });
        let (mut crossings, mut seen) = (Vec::new(), AHashSet::new());
        let mut anchors = Vec::from_iter(states.keys().copied());
        anchors.sort_unstable();
        for (form, &(shape, Footprint([columns, rows]))) in forms.iter().enumerate() {
            // Where an edge mirrors, an object has another form from either side.
            let leads = &shape.cells[..if is_torus { 1 } else { shape.cells.len() }];
            for (anchor, lead) in
                anchors.iter().flat_map(|it| leads.iter().map(move |lead| (it, lead)))
            {
                monitor.poll()?;
                let (x, y) = (anchor.0 - lead.0, anchor.1 - lead.1);
                let is_clear = (0..2).all(|end| self.0.contains(x + columns[end], y + rows[end]));
                if !is_clear
                    && let Some(cells) = self.cells_of_match(shape, [x, y], touching, &states)
                    && seen.insert(cells)
                {
                    memory.resize(memory.bytes() + BYTES_PER_CELL * shape.cells.len())?;
                    let corner = self.fold(x, y).filter(|_| is_torus).unwrap_or((x, y));
                    crossings.push((<[i64; 2]>::from(corner), form));
                }
            }
        }
        crossings.sort_unstable_by_key(|&([x, y], form)| (y, x, form));
        Ok(crossings)
    }

    /// The states of the cells that are at most `depth` from an edge.
    fn near_edges(
        self,
        tree: &Tree,
        depth: i64,
        memory: &mut Reservation,
    ) -> Result<AHashMap<(i64, i64), u8>, Error> {
        let mut states = AHashMap::new();
        let Some(all) = tree.bounding_box() else { return Ok(states) };
        let Self(grid) = self;
        let starts = |first: i64, size: i64| {
            [first, first + size - depth].into_iter().filter(move |_| size > 0)
        };
        let columns = starts(grid.left(), grid.width)
            .map(|x| Rect::new(x, all.top().clone(), depth.unsigned_abs(), all.height()));
        let rows = starts(grid.top(), grid.height)
            .map(|y| Rect::new(all.left().clone(), y, all.width(), depth.unsigned_abs()));
        for band in columns.chain(rows).flatten() {
            let cells = listed(&tree.cropped(&band)?, memory)?;
            states.extend(cells.into_iter().map(|(x, y, state)| ((x, y), state)));
        }
        Ok(states)
    }

    /// The cells of the grid that a shape with this corner covers, if it matches there.
    fn cells_of_match(
        self,
        shape: &Shape,
        corner: [i64; 2],
        touching: &[(i64, i64)],
        states: &AHashMap<(i64, i64), u8>,
    ) -> Option<Vec<(i64, i64)>> {
        let state_at =
            |x: i64, y: i64| states.get(&self.fold(corner[0] + x, corner[1] + y)?).copied();
        let wanted_at = |x: i64, y: i64| {
            let at = shape.cells.binary_search_by_key(&(x, y), |cell| (cell.0, cell.1));
            at.ok().map(|at| shape.cells[at].2)
        };
        let mut around = (shape.cells.iter())
            .flat_map(|cell| touching.iter().map(move |way| (cell.0 + way.0, cell.1 + way.1)));
        around.all(|(x, y)| state_at(x, y) == wanted_at(x, y)).then_some(())?;
        let mut cells = Vec::from_iter(
            shape.at(Cell { x: corner[0], y: corner[1] }).filter_map(|(x, y, _)| self.fold(x, y)),
        );
        cells.sort_unstable();
        // An object that is larger than the grid would use a cell twice.
        cells.is_sorted_by(|a, b| a < b).then_some(cells)
    }
}
