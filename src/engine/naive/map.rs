//! A pattern as a map from cells to states, and one generation of it.

use ahash::{AHashMap, AHashSet};

use super::Cell;
use super::edges::{block, read_at};
use super::fate::{self, Block};
use crate::rule::{Family, Grid, RangeRule, Rule};

/// The cells that differ from the background.
#[derive(Clone)]
pub struct CellMap<'a> {
    rule: &'a Rule,
    cells: AHashMap<Cell, u8>,
    odd_generation: bool,
    /// Of a range rule, each offset with its weight.
    offsets: Vec<(i64, i64, i64)>,
}

impl<'a> CellMap<'a> {
    pub fn new(
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
        rule: &'a Rule,
        odd_generation: bool,
    ) -> Self {
        let cells = cells.into_iter().filter(|cell| cell.2 != 0);
        let mut offsets = Vec::new();
        if let Family::Range { rule: range, .. } = rule.family() {
            let reach = range.reach() as i32;
            let square = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
            offsets.extend(square.map(|(x, y)| (x.into(), y.into(), range.weight(x, y).into())));
            offsets.retain(|&(_, _, weight)| weight != 0);
        }
        let cells = cells.map(|(x, y, state)| ((x, y), state)).collect();
        Self { rule, cells, odd_generation, offsets }
    }

    pub fn population(&self) -> usize {
        self.cells.len()
    }

    /// What a generation costs, where a cell of the 3 x 3 neighbourhood costs 1.
    pub fn work(&self) -> u64 {
        let cells = self.filled_grid().map_or(self.cells.len() as i64, |it| it.width * it.height);
        (cells as u64).saturating_mul((self.offsets.len() as u64).div_ceil(9).max(1))
    }

    /// Whether there are no cells, and never will be.
    pub fn is_over(&self) -> bool {
        self.cells.is_empty() && self.filled_grid().is_none()
    }

    /// The grid, if cells can be born anywhere on it.
    fn filled_grid(&self) -> Option<Grid> {
        self.rule.grid().filter(|_| self.rule.fills_empty_space())
    }

    /// In reading order.
    pub fn cells(&self) -> Vec<(i64, i64, u8)> {
        let mut cells: Vec<_> = self.cells.iter().map(|(&(x, y), &state)| (x, y, state)).collect();
        cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
        cells
    }

    /// Steps once, unless that has to look at more than `most` cells.
    pub fn step(&mut self, most: usize) -> Option<()> {
        if self.filled_grid().is_some() && self.work() > most as u64 {
            return None;
        }
        let mut cells = match self.rule.family() {
            Family::TwoState(base) => {
                let background_alive =
                    base.written.next(0) && (base.written.next(0o777) || self.odd_generation);
                self.by_block(|block| fate::two_state(base, block, background_alive))
            }
            Family::Generations { base, states } => {
                self.by_block(|block| fate::generations(base, *states, block))
            }
            Family::Marked { base, marks } => {
                self.by_block(|block| fate::marked(base, *marks, block))
            }
            Family::Tree(tree) => self.by_block(|block| fate::by_tree(tree, block)),
            Family::Range { rule, has_history, .. } => self.by_count(rule, *has_history, most)?,
        };
        cells.retain(|&(cell, state)| state != 0 && self.is_inside(cell));
        (self.cells, self.odd_generation) = (cells.into_iter().collect(), !self.odd_generation);
        Some(())
    }

    fn is_inside(&self, cell: Cell) -> bool {
        self.rule.grid().is_none_or(|grid| read_at(grid, cell) == Some(cell))
    }

    /// The places just outside the grid at which one of the cells is read. A cell is seen across an
    /// edge by the same cells that it sees there.
    fn images(&self, grid: Grid) -> AHashMap<Cell, u8> {
        let outside = |cell| block(cell).filter(|&place| !self.is_inside(place));
        let across = self.cells.keys().flat_map(|&cell| outside(cell));
        let places: AHashSet<Cell> =
            across.filter_map(|place| read_at(grid, place)).flat_map(outside).collect();
        let image = |place| Some((place, *self.cells.get(&read_at(grid, place)?)?));
        places.into_iter().filter_map(image).collect()
    }

    /// The next state of every cell whose 3 x 3 block is not empty, or that may be born in spite of that.
    fn by_block(&self, next: impl Fn(&Block) -> u8) -> Vec<(Cell, u8)> {
        let images = self.rule.grid().map(|grid| self.images(grid)).unwrap_or_default();
        let mut blocks = AHashMap::<Cell, Block>::with_capacity(4 * self.cells.len());
        for (&cell, &state) in self.cells.iter().chain(&images) {
            // To the cell on its north-west this one is the south-east, which is last; and so on.
            for (at, neighbour) in block(cell).enumerate() {
                blocks.entry(neighbour).or_default()[8 - at] = state;
            }
        }
        if let Some(grid) = self.filled_grid() {
            for at in 0..grid.width * grid.height {
                let cell = (at % grid.width - grid.width / 2, at / grid.width - grid.height / 2);
                blocks.entry(cell).or_default();
            }
        }
        blocks.iter().map(|(&cell, block)| (cell, next(block))).collect()
    }

    /// The next state of every cell that is not 0, or that sees one.
    fn by_count(
        &self,
        range: &RangeRule,
        has_history: bool,
        most: usize,
    ) -> Option<Vec<(Cell, u8)>> {
        let weight_of = |state: u8| i64::from(range.state_weights[usize::from(state)]);
        let count_amid =
            |state| self.offsets.iter().map(|offset| offset.2 * weight_of(state)).sum();
        let next_state = |state: u8, count| {
            let counts = if state == 0 { &range.birth } else { &range.survival };
            fate::decaying(state, range.states(), counts.contains(count))
        };
        // Only a rule of two states can have a live background.
        let has_b0 = next_state(0, count_amid(0)) == 1;
        let background =
            u8::from(has_b0 && (next_state(1, count_amid(1)) == 1 || self.odd_generation));
        let (empty, true_state) = (count_amid(background), |state: u8| {
            if has_history { (state % 2) ^ background } else { state ^ background }
        });

        // For each cell, its count and whether it sees a wall.
        let mut counts: AHashMap<_, _> =
            self.cells.keys().map(|&cell| (cell, (empty, false))).collect();
        for (&cell, &state) in &self.cells {
            let (gain, is_wall) =
                (weight_of(true_state(state)) - weight_of(background), has_history && state == 6);
            if gain != 0 || is_wall {
                for (seer, weight) in self.seers(cell, range.mirrored) {
                    let (count, by_wall) = counts.entry(seer).or_insert((empty, false));
                    (*count, *by_wall) = (*count + weight * gain, *by_wall || is_wall);
                }
            }
            if counts.len() > most {
                return None;
            }
        }
        let next = |(cell, (count, by_wall))| {
            let state = self.cells.get(&cell).copied().unwrap_or(0);
            let next = next_state(true_state(state), count) ^ next_state(background, empty);
            (cell, if has_history { fate::history(state, by_wall, next == 1) } else { next })
        };
        Some(counts.into_iter().map(next).collect())
    }

    /// The cells that have this one in their neighbourhood, each with the weight that it gives it.
    fn seers(&self, (x, y): Cell, mirrors: bool) -> impl Iterator<Item = (Cell, i64)> {
        let grid = self.rule.grid();
        let (left, top) = grid.map_or((0, 0), |grid| (-(grid.width / 2), -(grid.height / 2)));
        let is_mirrored = move |(x, y): Cell| mirrors && (x - left + y - top) % 2 != 0;
        let places = self.offsets.iter().flat_map(move |&(dx, dy, weight)| {
            [((x - dx, y - dy), false, weight), ((x - dx, y + dy), true, weight)]
        });
        places.filter_map(move |(place, in_mirror, weight)| {
            let seer = grid.map_or(Some(place), |grid| read_at(grid, place))?;
            (is_mirrored(seer) == in_mirror).then_some((seer, weight))
        })
    }
}
