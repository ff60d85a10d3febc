//! One form of an object that is sought: its cells, and the dead cells that touch them.

use std::collections::BTreeMap;

use super::{Id, Leaf, Quad, Store};
use crate::base::bits::ones;

const SIDE: i64 = Leaf::SIDE as i64;

/// A part of a template that is as large as a leaf.
struct Piece {
    /// From the template's corner.
    offset: (i64, i64),
    planes: Vec<Leaf>,
    /// The cells that have to agree.
    mask: Leaf,
}

/// One bit that a match needs.
struct Test {
    /// A row of [`Block::rows`], if the match is in the block's first row.
    row: usize,
    column: u32,
    /// All ones if the bit must be 0.
    inversion: u32,
}

/// Its corner is one cell above and to the left of the object's bounding box.
pub struct Template {
    /// The first has the most live cells. It is the probe, which is sought everywhere.
    pieces: Vec<Piece>,
    probe: Vec<Test>,
    /// A bit for each row of the probe that has a live cell.
    probe_rows: u32,
    /// The longer side, with the dead cells around the object.
    pub side: i64,
}

/// 2 x 2 leaves, as rows of 64 cells.
#[derive(Default)]
pub struct Block {
    /// 64 for each plane.
    rows: Vec<u64>,
    occupied_rows: u64,
}

impl Block {
    pub fn load(&mut self, store: &Store, [nw, ne, sw, se]: Quad) {
        self.rows.clear();
        for plane in 0..store.planes() {
            for halves in [[nw, ne], [sw, se]] {
                let [west, east] = halves.map(|id| &store.leaf_planes(id)[plane].rows);
                let row = |(&west, &east)| u64::from(east) << Leaf::SIDE | u64::from(west);
                self.rows.extend(west.iter().zip(east).map(row));
            }
        }
        let live = self.rows[..2 * Leaf::SIDE].iter().rev();
        self.occupied_rows = live.fold(0, |rows, &row| rows << 1 | u64::from(row != 0));
    }
}

impl Template {
    /// `cells` are `(x, y, state)` from the corner of their box. There is at least one. `touching`
    /// are the ways from a cell to itself and to the cells next to it.
    pub fn new(cells: &[(i64, i64, u8)], touching: &[(i64, i64)], planes: usize) -> Self {
        let mut pieces = BTreeMap::new();
        for &(x, y, state) in cells {
            for &(dx, dy) in touching {
                let (x, y) = (x + 1 + dx, y + 1 + dy);
                let offset = (x - x % SIDE, y - y % SIDE);
                let blank =
                    || Piece { offset, planes: vec![Leaf::EMPTY; planes], mask: Leaf::EMPTY };
                let piece = pieces.entry(offset).or_insert_with(blank);
                let (column, row) = ((x % SIDE) as usize, (y % SIDE) as usize);
                piece.mask.rows[row] |= 1 << column;
                if (dx, dy) == (0, 0) {
                    super::window::put_state(&mut piece.planes, [column, row], state);
                }
            }
        }
        let mut pieces: Vec<Piece> = pieces.into_values().collect();
        pieces.sort_by_cached_key(|piece| std::cmp::Reverse(piece.planes[0].population()));
        Self {
            probe: pieces[0].tests(),
            probe_rows: pieces[0].planes[0].occupied_rows(),
            side: cells.iter().map(|&(x, y, _)| x.max(y) + 3).max().unwrap_or_default(),
            pieces,
        }
    }

    pub fn bytes(&self) -> usize {
        let piece = size_of::<Piece>() + size_of_val(&*self.pieces[0].planes);
        self.pieces.len() * piece + size_of_val(&*self.probe)
    }

    pub fn is_all_probe(&self) -> bool {
        self.pieces.len() == 1
    }

    pub fn probe_offset(&self) -> (i64, i64) {
        self.pieces[0].offset
    }

    /// Visits each `(x, y)` of the block's first leaf at which the probe's corner can lie. The 32
    /// columns are tried at once, a bit for each.
    #[inline]
    pub fn scan(&self, block: &Block, mut visit: impl FnMut(i64, i64)) {
        let has_cells = |rows: u32, row: u32| rows & (block.occupied_rows >> row) as u32;
        for y in ones(ones(self.probe_rows.into()).fold(u32::MAX, has_cells).into()) {
            let columns = self.probe.iter().try_fold(u32::MAX, |columns, test| {
                let bits = (block.rows[test.row + y as usize] >> test.column) as u32;
                Some(columns & (bits ^ test.inversion)).filter(|&columns| columns != 0)
            });
            ones(columns.unwrap_or(0).into()).for_each(|x| visit(x.into(), y.into()));
        }
    }

    /// Whether the pieces other than the probe agree, with the template's corner at `(x, y)` in a
    /// 2 x 2 block of squares of this level. Beyond the block all is taken to be dead.
    pub fn rest_agrees(&self, store: &Store, block: Quad, level: u32, (x, y): (i64, i64)) -> bool {
        let leaf_at = |x: i64, y: i64| {
            let quadrant = |bit: u32| (2 * (y >> bit & 1) + (x >> bit & 1)) as usize;
            let square = if (x | y) >> level > 1 { Id::EMPTY } else { block[quadrant(level)] };
            (Leaf::LEVEL..level).rev().fold(square, |id, bit| store.children(id)[quadrant(bit)])
        };
        self.pieces[1..].iter().all(|piece| {
            let (x, y) = (x + piece.offset.0, y + piece.offset.1);
            let leaves = [0, 1, 2, 3].map(|at| leaf_at(x + at % 2 * SIDE, y + at / 2 * SIDE));
            piece.planes.iter().enumerate().all(|(plane, wanted)| {
                let around = leaves.map(|id| &store.leaf_planes(id)[plane]);
                let seen = Leaf::cut_from(around, (x % SIDE) as usize, (y % SIDE) as usize);
                Leaf::from_fn(|row| seen.rows[row] & piece.mask.rows[row]) == *wanted
            })
        })
    }
}

impl Piece {
    /// Live cells come first, since in most of a pattern they fail soonest.
    fn tests(&self) -> Vec<Test> {
        let mut tests = Vec::new();
        for (plane, wanted) in self.planes.iter().enumerate() {
            let mask = if plane == 0 { &self.mask } else { &self.planes[0] };
            for y in 0..Leaf::SIDE {
                tests.extend(ones(mask.rows[y].into()).map(|column| Test {
                    row: 2 * Leaf::SIDE * plane + y,
                    column,
                    inversion: (wanted.rows[y] >> column & 1).wrapping_sub(1),
                }));
            }
        }
        tests.sort_by_key(|test| test.inversion);
        tests
    }
}
