//! A pattern as a map from cells to states, and one generation of it.

use ahash::{AHashMap, AHashSet};

use super::Cell;
use super::edges::{block, read_at};
use super::fate::{self, Block};
use crate::Rule;
use crate::rule::{Family, Grid, RangeRule};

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
        if let Family::Range(range) = rule.family() {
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
        self.cells.len() as u64 * (self.offsets.len() as u64).div_ceil(9).max(1)
    }

    /// In reading order.
    pub fn cells(&self) -> Vec<(i64, i64, u8)> {
        let mut cells: Vec<_> = self.cells.iter().map(|(&(x, y), &state)| (x, y, state)).collect();
        cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
        cells
    }

    /// Steps once, unless that has to look at more than `most` cells.
    pub fn step(&mut self, most: usize) -> Option<()> {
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
            Family::Range(range) => self.by_count(range, most)?,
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

    /// The next state of every cell whose 3 x 3 block is not empty.
    fn by_block(&self, next: impl Fn(&Block) -> u8) -> Vec<(Cell, u8)> {
        let images = self.rule.grid().map(|grid| self.images(grid)).unwrap_or_default();
        let mut blocks = AHashMap::<Cell, Block>::with_capacity(4 * self.cells.len());
        for (&cell, &state) in self.cells.iter().chain(&images) {
            // To the cell on its north-west this one is the south-east, which is last; and so on.
            for (at, neighbour) in block(cell).enumerate() {
                blocks.entry(neighbour).or_default()[8 - at] = state;
            }
        }
        blocks.iter().map(|(&cell, block)| (cell, next(block))).collect()
    }

    /// The next state of every cell that is not 0, or whose count is not that of empty space.
    fn by_count(&self, range: &RangeRule, most: usize) -> Option<Vec<(Cell, u8)>> {
        let grid = self.rule.grid();
        let (left, top) = grid.map_or((0, 0), |grid| (-(grid.width / 2), -(grid.height / 2)));
        let is_mirrored = |(x, y): Cell| range.mirrored && (x - left + y - top) % 2 != 0;
        let weight_of = |state: u8| i64::from(range.state_weights[usize::from(state)]);
        let in_empty_space = self.offsets.iter().map(|offset| offset.2 * weight_of(0)).sum();

        let mut counts: AHashMap<Cell, i64> =
            self.cells.keys().map(|&cell| (cell, in_empty_space)).collect();
        for (&(x, y), &state) in self.cells.iter().filter(|it| weight_of(*it.1) != weight_of(0)) {
            for &(dx, dy, weight) in &self.offsets {
                // The cells that see this one at that offset: as it stands, and in the mirror.
                for (place, mirrored) in [((x - dx, y - dy), false), ((x - dx, y + dy), true)] {
                    let seer = grid.map_or(Some(place), |grid| read_at(grid, place));
                    if let Some(seer) = seer.filter(|&seer| is_mirrored(seer) == mirrored) {
                        *counts.entry(seer).or_insert(in_empty_space) +=
                            weight * (weight_of(state) - weight_of(0));
                    }
                }
            }
            if counts.len() > most {
                return None;
            }
        }
        let next = |(cell, count)| {
            let state = self.cells.get(&cell).copied().unwrap_or(0);
            let lists = if state == 0 { &range.birth } else { &range.survival };
            let lives = lists[usize::from(self.odd_generation)].contains(count);
            (cell, fate::decaying(state, range.states, lives))
        };
        Some(counts.into_iter().map(next).collect())
    }
}
