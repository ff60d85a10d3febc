//! Which group of cells has claimed each plot of the plane. A plot is a cell, or a few at a greater range.

use ahash::AHashMap;

use super::ListStepper;
use crate::geometry::Cell;

/// Plots along the side of a field.
const SIDE: i64 = 16;
/// Set once a cell has been on the plot, so that those around it are claimed too.
const VISITED: u32 = 1 << 31;

/// For each plot, one more than the number of its group.
type Field = [u32; (SIDE * SIDE) as usize];

pub struct Ground<'a> {
    stepper: &'a ListStepper,
    /// Cells along the side of a plot.
    plot: i64,
    fields: Vec<Field>,
    numbers: AHashMap<Cell, usize>,
    last: Option<(Cell, usize)>,
    /// Groups that have claimed the same plot.
    pub contacts: Vec<[usize; 2]>,
}

impl<'a> Ground<'a> {
    pub fn new(stepper: &'a ListStepper) -> Self {
        let (fields, numbers, last, contacts) = Default::default();
        Self { stepper, plot: (stepper.range() + 1) / 2, fields, numbers, last, contacts }
    }

    pub fn bytes(&self) -> usize {
        self.fields.capacity() * size_of::<Field>()
    }

    /// What it has cost, in cells stepped.
    pub fn work(&self) -> u64 {
        self.fields.len() as u64 * 128
    }

    /// Claims all that a cell sees.
    #[inline]
    pub fn claim(&mut self, cell: Cell, group: usize) {
        if self.take(cell, group, VISITED) {
            return;
        }
        let plots = (self.stepper.range() + self.plot - 1) / self.plot;
        for (x, y) in (-plots..=plots).flat_map(|y| (-plots..=plots).map(move |x| (x, y))) {
            let Cell { x, y } = cell + Cell { x, y } * self.plot;
            if let Some(seen) = self.stepper.grid().map_or(Some((x, y)), |grid| grid.seen_at(x, y))
            {
                self.take(seen.into(), group, 0);
            }
        }
    }

    /// Whether the plot had been visited.
    #[inline(always)]
    fn take(&mut self, cell: Cell, group: usize, mark: u32) -> bool {
        let Cell { x, y } = match self.plot {
            1 => cell,
            side => Cell { x: cell.x.div_euclid(side), y: cell.y.div_euclid(side) },
        };
        let field = Cell { x: x.div_euclid(SIDE), y: y.div_euclid(SIDE) };
        let number = match self.last {
            Some((last, number)) if last == field => number,
            _ => *self.numbers.entry(field).or_insert_with(|| {
                self.fields.push([0; _]);
                self.fields.len() - 1
            }),
        };
        self.last = Some((field, number));
        let plot =
            &mut self.fields[number][(y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize];
        let before = std::mem::replace(plot, *plot & VISITED | mark | (group as u32 + 1));
        if let Some(owner) = ((before & !VISITED) as usize).checked_sub(1).filter(|&it| it != group)
        {
            self.contacts.push([group, owner]);
        }
        before & VISITED != 0
    }
}
