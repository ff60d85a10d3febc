//! A rule and its grid, acting on lists of cells in reading order.
//!
//! The engines are faster by far. This is only for what they cannot do: saying which cells caused
//! which, and stepping a small object in less time than a universe takes to set up. Under a rule that
//! alternates, a list is taken at an even generation, and `time` counts from there.

use crate::base::bits::ones;
use crate::geometry::{Cell, Orientation, Turn};
use crate::rule::{Grid, HEXAGON, Rule, Table, endless_axes};

/// A 3 x 3 block that has a live cell.
pub struct Neighbourhood {
    pub centre: Cell,
    pub bits: usize,
    /// For each live bit of the neighbourhood, that cell's index in the list.
    indices: [u32; 9],
}

impl Neighbourhood {
    /// The index and the bit of each live cell among these bits.
    #[inline(always)]
    pub fn members(&self, among: usize) -> impl Iterator<Item = (usize, usize)> {
        ones((self.bits & among) as u64).map(|bit| (self.indices[bit as usize] as usize, 1 << bit))
    }
}

#[derive(Clone, Copy)]
pub struct ListStepper {
    tables: [Table; 2],
    pub grid: Option<Grid>,
    pub is_life: bool,
    /// The bits of a neighbourhood that are taken to touch its centre.
    pub touching: usize,
}

impl ListStepper {
    pub fn of(rule: &Rule) -> Self {
        assert!(rule.is_two_state_3x3(), "lists hold no states, and see only the nearest cells");
        Self { tables: *rule.tables(), grid: rule.grid(), is_life: rule.is_life(), touching: 0o777 }
    }

    pub fn on_plane(self) -> Self {
        Self { grid: None, ..self }
    }

    pub fn on_hexagons(self) -> Self {
        Self { touching: HEXAGON, ..self }
    }

    pub fn table(&self, time: u64) -> &Table {
        &self.tables[(time % 2) as usize]
    }

    /// Whether the background blinks, so that every period is even.
    pub fn alternates(&self) -> bool {
        self.tables[0] != self.tables[1]
    }

    pub fn endless_axes(&self) -> [bool; 2] {
        endless_axes(self.grid)
    }

    pub fn is_finite(&self) -> bool {
        self.endless_axes() == [false; 2]
    }

    /// The part of a shift that lies along the endless axes.
    pub fn free_part(&self, shift: Cell) -> Cell {
        let [along_x, along_y] = self.endless_axes();
        Cell { x: shift.x * i64::from(along_x), y: shift.y * i64::from(along_y) }
    }

    /// The rotations and reflections that the rule cannot tell apart on the plane.
    pub fn symmetries(&self) -> Vec<Turn> {
        let table = &self.tables[0];
        let square =
            Vec::from_iter(Orientation::ALL.into_iter().filter(|&it| table.is_symmetric(it)));
        Turn::symmetries(&square, |turn| table.has_hexagonal_symmetry(turn))
    }

    pub fn step(&self, cells: &[Cell], time: u64) -> Vec<Cell> {
        let (table, mut next) = (self.table(time), Vec::with_capacity(cells.len() + 8));
        self.scan(cells, |block| {
            if table.next(block.bits) {
                next.push(block.centre);
            }
        });
        next
    }

    /// Visits, in reading order, every block of the grid that has a live cell.
    #[inline(always)]
    pub fn scan(&self, cells: &[Cell], mut visit: impl FnMut(&Neighbourhood)) {
        let Some(grid) = self.grid else {
            return scan_plane(cells, |index| index as u32, visit);
        };
        let (places, indices): (Vec<Cell>, Vec<u32>) = with_images(grid, cells).into_iter().unzip();
        let visit_inside = |block: &Neighbourhood| {
            if grid.contains(block.centre.x, block.centre.y) {
                visit(block);
            }
        };
        scan_plane(&places, |index| indices[index], visit_inside);
    }
}

/// The cells and the places just outside the grid where they are seen, each with the cell's index.
fn with_images(grid: Grid, cells: &[Cell]) -> Vec<(Cell, u32)> {
    let outside = |(x, y): (i64, i64)| {
        let around = (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1));
        around.filter(move |&(x, y)| !grid.contains(x, y))
    };
    let mut all: Vec<(Cell, u32)> = cells.iter().copied().zip(0..).collect();
    for (&cell, index) in cells.iter().zip(0..) {
        if !grid.contains(cell.x - 1, cell.y - 1) || !grid.contains(cell.x + 1, cell.y + 1) {
            let across = outside(cell.pair()).filter_map(|(x, y)| grid.seen_at(x, y));
            let images =
                across.flat_map(outside).filter(|&(x, y)| grid.seen_at(x, y) == Some(cell.pair()));
            all.extend(images.map(|image| (image.into(), index)));
        }
    }
    all.sort();
    all.dedup();
    all
}

/// Slides a block along each three rows, skipping the gaps.
#[inline(always)]
fn scan_plane(
    cells: &[Cell],
    index_of: impl Fn(usize) -> u32,
    mut visit: impl FnMut(&Neighbourhood),
) {
    let mut block = Neighbourhood { centre: Cell::ZERO, bits: 0, indices: [0; 9] };
    // Where the rows above, at and below the centre end in the list.
    let mut ends = [0; 3];
    loop {
        let mut heads = ends;
        block.centre.y = match cells.get(ends[2]) {
            _ if ends[0] < ends[2] => block.centre.y + 1,
            Some(cell) => cell.y - 1,
            None => return,
        };
        let below = cells[ends[2]..].iter().take_while(|cell| cell.y == block.centre.y + 1).count();
        ends = [ends[1], ends[2], ends[2] + below];
        loop {
            let head =
                |row: usize| if heads[row] < ends[row] { cells[heads[row]].x } else { i64::MAX };
            let columns = [head(0), head(1), head(2)];
            block.bits = block.bits << 1 & 0o666;
            let east = match block.bits {
                0 => columns[0].min(columns[1]).min(columns[2]),
                _ => block.centre.x + 2,
            };
            if east == i64::MAX {
                break;
            }
            block.centre.x = east - 1;
            for row in 0..3 {
                let (bit, is_alive) = (6 - 3 * row, columns[row] == east);
                block.indices[bit + 2] = block.indices[bit + 1];
                block.indices[bit + 1] = block.indices[bit];
                block.indices[bit] = if is_alive { index_of(heads[row]) } else { 0 };
                block.bits |= usize::from(is_alive) << bit;
                heads[row] += usize::from(is_alive);
            }
            visit(&block);
        }
    }
}
