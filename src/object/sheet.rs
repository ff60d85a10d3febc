//! Stepping a compact list of cells on the kernels.

use crate::base::bits::ones;
use crate::geometry::Area;
use crate::geometry::{Cell, LiveCell, corners};
use crate::kernel::bytes::{ByteStep, ByteStepper, LANES};
use crate::kernel::{InstructionSet, Stepper, Window};
use crate::rule::{Rule, Table};

/// The cells of a row that the kernel gets right.
const WIDTH: usize = Window::SIDE - 2;
/// With more rows than this for each cell, it is quicker to go from cell to cell.
const MOST_ROWS_PER_CELL: usize = 16;

/// The same for bytes.
const MOST_BYTES_PER_CELL: usize = 512;

#[allow(clippy::large_enum_variant, reason = "a stepper has only one")]
pub enum Sheet {
    Bits(BitSheet),
    Bytes(ByteSheet),
}

impl Sheet {
    pub fn new(rule: &Rule) -> Self {
        match ByteStepper::new(rule.family(), InstructionSet::default()) {
            Some(stepper) => {
                Self::Bytes(ByteSheet { stepper, cells: Vec::new(), next: Vec::new() })
            }
            None => Self::Bits(BitSheet::new(rule.tables())),
        }
    }

    /// On the plane. `None` if the cells are too scattered.
    pub fn step(&mut self, cells: &[LiveCell], from_odd: bool) -> Option<Vec<LiveCell>> {
        match self {
            Self::Bits(sheet) => sheet.step(cells, from_odd),
            Self::Bytes(sheet) => sheet.step(cells, from_odd),
        }
    }
}

pub struct ByteSheet {
    stepper: ByteStepper,
    cells: Vec<u8>,
    next: Vec<u8>,
}

impl ByteSheet {
    fn step(&mut self, cells: &[LiveCell], from_odd: bool) -> Option<Vec<LiveCell>> {
        let ([low, high], reach) = (corners(cells.iter().copied())?, self.stepper.reach());
        let size = high - low + Cell::diagonal(1);
        let [width, height] = size.axes().map(|cells| cells as usize + 2 * reach as usize);
        let width = width.next_multiple_of(LANES);
        width
            .checked_mul(height)
            .filter(|&it| it <= (MOST_BYTES_PER_CELL * cells.len()).min(1 << 22))?;
        let (target, corner) =
            (Area::sized(width as i32, height as i32), low - Cell::diagonal(reach.into()));
        let pitch = width + 2;
        self.cells.clear();
        self.cells.resize(pitch * (height + 2) + 2 * LANES, 0);
        self.next.resize(width * height, 0);
        for cell in cells {
            self.cells[(cell.at.y - corner.y + 1) as usize * pitch
                + (cell.at.x - corner.x + 1) as usize] = cell.state;
        }
        self.stepper.step(ByteStep {
            cells: &self.cells,
            earlier: None,
            pitch,
            source: target.grown(1),
            occupied: Area::sized(size.x as i32, size.y as i32).moved(reach, reach),
            target,
            next: &mut self.next,
            next_pitch: width,
            lanes: !0,
            from_odd,
            origin_is_odd: false,
        });
        let mut next = Vec::with_capacity(cells.len() + cells.len() / 4 + 8);
        for (row, y) in self.next.chunks(width).zip(corner.y..) {
            let eights = row.as_chunks::<8>().0.iter().zip((corner.x..).step_by(8));
            for (states, left) in eights.filter(|it| *it.0 != [0; 8]) {
                next.extend(
                    states
                        .iter()
                        .zip(left..)
                        .filter(|it| *it.0 != 0)
                        .map(|(&state, x)| LiveCell { at: Cell { x, y }, state }),
                );
            }
        }
        Some(next)
    }
}

/// The box around the cells, cut into columns that are stacked one on another.
pub struct BitSheet {
    stepper: Stepper,
    rows: Vec<u64>,
}

impl BitSheet {
    fn new(tables: &[Table; 2]) -> Self {
        Self { stepper: Stepper::new(tables, InstructionSet::default()), rows: Vec::new() }
    }

    fn step(&mut self, cells: &[LiveCell], from_odd: bool) -> Option<Vec<LiveCell>> {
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
