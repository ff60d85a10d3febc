//! A stepper so plain that it can be checked by reading it: a set of cells, one generation at a
//! time. It shares nothing with the other engines but the rule as written, and spells out the edges
//! of grids and the background of B0 rules on its own, so that it is a check on them too.

use std::ops::ControlFlow;

use ahash::{AHashMap, AHashSet};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::rule::{Grid, Topology};
use crate::tree::Tree;
use crate::{Error, Rule};

type Cell = (i64, i64);

/// The most cells, summed over the generations of one run.
const MOST_WORK: u64 = 100_000_000;
/// Work done before a run is judged, so that the judgement knows how the population goes.
const TRIAL_WORK: u64 = 1_000_000;
const MOST_CELLS: usize = 1_000_000;
const BYTES_PER_CELL: usize = 512;

/// The 3 x 3 block around a cell, row by row.
fn block((x, y): Cell) -> impl Iterator<Item = Cell> {
    (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| (x + dx, y + dy)))
}

/// The cell that is read at a place in the grid or next to it; `None` for the background.
fn read_at(grid: Grid, (x, y): Cell) -> Option<Cell> {
    let (w, h) = (grid.width, grid.height);
    let (x, y) = (x + w / 2, y + h / 2);
    let (left, right) = (w > 0 && x < 0, w > 0 && x >= w);
    let (above, below) = (h > 0 && y < 0, h > 0 && y >= h);
    let (beside, beyond) = (left || right, above || below);
    let mod_w = |x: i64| if w > 0 { x.rem_euclid(w) } else { x };
    let mod_h = |y: i64| if h > 0 { y.rem_euclid(h) } else { y };
    let (x, y) = match grid.topology {
        _ if !beside && !beyond => (x, y),
        Topology::Plane => return None,
        Topology::Torus { shift_x: s, shift_y: 0 } if above => (mod_w(x - s), h - 1),
        Topology::Torus { shift_x: s, shift_y: 0 } if below => (mod_w(x + s), 0),
        Topology::Torus { shift_y: s, .. } if left => (w - 1, mod_h(y - s)),
        Topology::Torus { shift_y: s, .. } if right => (0, mod_h(y + s)),
        Topology::Klein { mirrors_x: true, shift: s } if beyond => (mod_w(w - 1 - x - s), mod_h(y)),
        Topology::Klein { mirrors_x: false, shift: s } if beside => {
            (mod_w(x), mod_h(h - 1 - y - s))
        }
        Topology::Torus { .. } | Topology::Klein { .. } => (mod_w(x), mod_h(y)),
        Topology::CrossSurface | Topology::Sphere if beside && beyond => {
            (if left { 0 } else { w - 1 }, if above { 0 } else { h - 1 })
        }
        Topology::CrossSurface if beyond => (w - 1 - x, mod_h(y)),
        Topology::CrossSurface => (mod_w(x), h - 1 - y),
        Topology::Sphere if above => (0, x),
        Topology::Sphere if left => (y, 0),
        Topology::Sphere if below => (w - 1, x),
        Topology::Sphere => (y, h - 1),
    };
    Some((x - w / 2, y - h / 2))
}

/// A pattern as the cells that differ from the background.
#[derive(Clone)]
pub struct Board<'a> {
    rule: &'a Rule,
    cells: AHashSet<Cell>,
    background_alive: bool,
}

impl<'a> Board<'a> {
    pub fn new(cells: &[Cell], rule: &'a Rule, odd_generation: bool) -> Self {
        let (comes_alive, stays_alive) = (rule.as_written().next(0), rule.as_written().next(0o777));
        let background_alive = comes_alive && (stays_alive || odd_generation);
        Self { rule, cells: cells.iter().copied().collect(), background_alive }
    }

    /// The pattern of a tree, unless it is too large for this stepper.
    pub fn of_tree(tree: &Tree, rule: &'a Rule, generation: &BigUint) -> Result<Self, Error> {
        let (population, most) = (tree.population(), most_cells(tree.store.budget().limit()));
        if population > most.into() {
            return Err(Error::Limit(format!(
                "the naive stepper takes at most {most} live cells, and the pattern has \
                 {population}; a cropped part of it would fit"
            )));
        }
        let cells = tree.cells().ok_or_else(|| {
            Error::Limit("the naive stepper takes only cells within 10^18 of the origin".into())
        })?;
        Ok(Self::new(&cells, rule, generation.bit(0)))
    }

    /// In reading order.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.cells.iter().copied().collect();
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells
    }

    fn is_inside(&self, cell: Cell) -> bool {
        self.rule.grid().is_none_or(|grid| read_at(grid, cell) == Some(cell))
    }

    /// The places just outside the grid at which one of the cells is read. A cell is seen across an
    /// edge by the same cells that it sees there.
    fn images(&self, grid: Grid) -> AHashSet<Cell> {
        let outside = |cell| block(cell).filter(|&place| !self.is_inside(place));
        let across = self.cells.iter().flat_map(|&cell| outside(cell));
        let places = across.filter_map(|place| read_at(grid, place)).flat_map(outside);
        places
            .filter(|&place| read_at(grid, place).is_some_and(|c| self.cells.contains(&c)))
            .collect()
    }

    pub fn step(&mut self) {
        let images = self.rule.grid().map(|grid| self.images(grid)).unwrap_or_default();
        let mut neighbourhoods = AHashMap::<Cell, usize>::with_capacity(4 * self.cells.len());
        for &cell in self.cells.iter().chain(&images) {
            // To the cell on its north-west this one is the south-east, which is bit 0; and so on.
            for (bit, neighbour) in block(cell).enumerate() {
                *neighbourhoods.entry(neighbour).or_default() |= 1 << bit;
            }
        }
        let background = if self.background_alive { 0o777 } else { 0 };
        let next = |differing: usize| self.rule.as_written().next(differing ^ background);
        let cells = neighbourhoods
            .into_iter()
            .filter(|&(cell, differing)| next(differing) != next(0) && self.is_inside(cell))
            .map(|(cell, _)| cell);
        (self.cells, self.background_alive) = (cells.collect(), next(0));
    }

    /// Steps until the end, or until `keep_going` breaks on being told the generations done, and
    /// returns how many were done. Refuses as soon as the run looks too long or too large.
    pub fn run(
        &mut self,
        generations: &BigUint,
        budget: usize,
        keep_going: &mut dyn FnMut(u64) -> ControlFlow<()>,
    ) -> Result<BigUint, Error> {
        let (wanted, mut work) = (generations.to_u64().unwrap_or(u64::MAX), 0u64);
        for done in 0..wanted {
            let population = self.cells.len() as u64;
            if population == 0 {
                break;
            }
            if self.cells.len() > most_cells(budget) {
                return Err(Error::Limit(format!(
                    "the naive stepper takes at most {} live cells; {done} generations of this \
                     pattern would fit",
                    most_cells(budget)
                )));
            }
            let foreseen = population.saturating_mul(wanted - done).saturating_add(work);
            if work >= TRIAL_WORK && foreseen > MOST_WORK {
                // A quarter, because the population may yet grow.
                let fits = done + (MOST_WORK / 4).saturating_sub(work) / population;
                return Err(Error::Limit(format!(
                    "the naive stepper takes at most {MOST_WORK} cells times generations; about \
                     {fits} generations of this pattern would fit"
                )));
            }
            if keep_going(done).is_break() {
                return Ok(done.into());
            }
            self.step();
            work += population;
        }
        Ok(generations.clone())
    }
}

fn most_cells(budget: usize) -> usize {
    MOST_CELLS.min(budget / BYTES_PER_CELL)
}

/// Advances a tree and its generation, which `keep_going` is told before each step. A run that is
/// stopped keeps its progress; one that is refused changes nothing.
pub fn advance(
    tree: &mut Tree,
    rule: &Rule,
    generation: &mut BigUint,
    generations: &BigUint,
    keep_going: &mut dyn FnMut(&BigUint) -> ControlFlow<()>,
) -> Result<(), Error> {
    let mut board = Board::of_tree(tree, rule, generation)?;
    let budget = tree.store.budget().limit();
    let done = board.run(generations, budget, &mut |done| keep_going(&(&*generation + done)))?;
    let stepped = Tree::from_cells(board.cells, budget)?;
    tree.rebuild(|store, _| store.import(&stepped.store, stepped.root))?;
    *generation += &done;
    if done == *generations { Ok(()) } else { Err(Error::Cancelled) }
}

/// The cells after some generations, in reading order, with no limit on the work.
#[cfg(test)]
pub fn step_cells(
    cells: &[Cell],
    rule: &Rule,
    odd_generation: bool,
    generations: u64,
) -> Vec<Cell> {
    let mut board = Board::new(cells, rule, odd_generation);
    (0..generations).for_each(|_| board.step());
    board.cells()
}

#[cfg(test)]
mod tests {
    use super::*;

    const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    const R_PENTOMINO: [Cell; 5] = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)];

    #[test]
    fn known_patterns_do_what_they_are_known_for() {
        let life = Rule::default();
        assert_eq!(step_cells(&GLIDER, &life, false, 4), GLIDER.map(|(x, y)| (x + 1, y + 1)));
        assert_eq!(step_cells(&R_PENTOMINO, &life, false, 1103).len(), 116);
        assert_eq!(step_cells(&GLIDER, &"Life:T8,8".parse().unwrap(), false, 32), GLIDER);
        let strobing = "B03/S23".parse().unwrap();
        let populations = [0, 1, 2, 3, 4].map(|n| step_cells(&GLIDER, &strobing, false, n).len());
        assert_eq!(populations, [5, 17, 6, 24, 10]);
    }

    #[test]
    fn edges_agree_with_the_engines_and_sight_across_them_is_mutual() {
        let grids = "P5,4 T5,4 T1,2 T5+2,4 T5,4-3 K6*,5 K6*+1,5 K5,4* K5,4*+1 C5,4 C1,2 S5 S1";
        for suffix in grids.split(' ') {
            let grid = format!("Life:{suffix}").parse::<Rule>().unwrap().grid().unwrap();
            let seen_by = |cell| block(cell).filter_map(move |place| read_at(grid, place));
            let square = (-4..4).flat_map(|x| (-4..4).map(move |y| (x, y)));
            for cell in square.filter(|&(x, y)| grid.contains(x, y)) {
                assert!(block(cell).all(|(x, y)| read_at(grid, (x, y)) == grid.seen_at(x, y)));
                assert!(
                    seen_by(cell).all(|other| seen_by(other).any(|back| back == cell)),
                    "{suffix}"
                );
            }
        }
    }

    #[test]
    fn a_refused_run_changes_nothing_and_a_stopped_one_keeps_its_progress() {
        let mut tree = Tree::from_cells(R_PENTOMINO, 1 << 24).unwrap();
        let (life, mut generation, far) =
            (Rule::default(), BigUint::ZERO, BigUint::from(u128::MAX));
        let refused =
            advance(&mut tree, &life, &mut generation, &far, &mut |_| ControlFlow::Continue(()));
        assert!(refused.unwrap_err().to_string().contains("generations of this pattern would fit"));
        assert_eq!((tree.cells().unwrap(), &generation), (R_PENTOMINO.to_vec(), &BigUint::ZERO));

        let stopped = advance(&mut tree, &life, &mut generation, &far, &mut |at| {
            if *at < 7u8.into() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        assert!(matches!(stopped, Err(Error::Cancelled)));
        assert_eq!(generation, 7u8.into());
        assert_eq!(tree.cells().unwrap(), step_cells(&R_PENTOMINO, &life, false, 7));
    }
}
