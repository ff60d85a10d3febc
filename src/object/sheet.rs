//! Stepping a compact list of two-state cells on the kernel.

use crate::base::bits::ones;
use crate::geometry::{Cell, LiveCell, corners};
use crate::kernel::{InstructionSet, Stepper, Window};
use crate::rule::Table;

/// The cells of a row that the kernel gets right.
const WIDTH: usize = Window::SIDE - 2;
/// With more rows than this for each cell, it is quicker to go from cell to cell.
const MOST_ROWS_PER_CELL: usize = 16;

/// The box around the cells, cut into columns that are stacked one on another.
pub struct Sheet {
    stepper: Stepper,
    rows: Vec<u64>,
}

impl Sheet {
    pub fn new(tables: &[Table; 2]) -> Self {
        Self { stepper: Stepper::new(tables, InstructionSet::default()), rows: Vec::new() }
    }

    /// `None` if the cells are too scattered.
    pub fn step(&mut self, cells: &[LiveCell], from_odd: bool) -> Option<Vec<LiveCell>> {
        let [low, high] = corners(cells.iter().copied())?;
        let (corner, size) = (low - Cell::diagonal(1), high - low + Cell::diagonal(3));
        let (columns, height) = ((size.x as usize).div_ceil(WIDTH), size.y as usize);
        let total =
            columns.checked_mul(height).filter(|&it| it <= MOST_ROWS_PER_CELL * cells.len())?;
        self.rows.clear();
        self.rows.resize(total + Window::TALLEST, 0);
        for cell in cells {
            let (x, y) = ((cell.at.x - corner.x) as usize, (cell.at.y - corner.y) as usize);
            let (row, bit) = (x / WIDTH * height + y, x % WIDTH + 1);
            self.rows[row] |= 1 << bit;
            if bit == 1 {
                self.rows[row - height] |= 1 << (WIDTH + 1);
            } else if bit == WIDTH {
                self.rows[row + height] |= 1;
            }
        }
        self.advance(total, from_odd);
        let mut next = Vec::with_capacity(cells.len() + cells.len() / 4 + 8);
        for y in 0..height {
            for column in 0..columns {
                let first = corner + Cell { x: (column * WIDTH) as i64, y: y as i64 };
                for x in ones(self.rows[column * height + y] << 1 >> 2) {
                    next.push(LiveCell { at: first + Cell { x: x.into(), y: 0 }, state: 1 });
                }
            }
        }
        Some(next)
    }

    /// Stacks overlap by two rows, since their ends are spoilt. Beyond the first and last row all is dead.
    fn advance(&mut self, total: usize, from_odd: bool) {
        const LAST: usize = Window::TALLEST - 1;
        let (mut top, mut shared) = (0, None);
        loop {
            let stack = &mut self.rows[top..][..Window::TALLEST];
            let overlap = [stack[LAST - 1], stack[LAST]];
            self.stepper.advance_rows(stack, 0..Window::TALLEST.min(total - top), 1, from_odd);
            stack[0] = shared.unwrap_or(stack[0]);
            if top + Window::TALLEST >= total {
                return;
            }
            (top, shared) = (top + LAST - 1, Some(stack[LAST - 1]));
            stack[LAST - 1..].copy_from_slice(&overlap);
        }
    }
}
