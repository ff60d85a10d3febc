//! A decision tree of any size, as a few tables that each stand for several of its levels.
//!
//! The indices into them are worked out for a whole vector. Only the cells that see a change, or failing
//! that knowledge a restless state, are then looked up. Where those are few they are listed first, which spares a branch.

use super::classes::{LongTable, classes_at};
use super::inert::Restless;
use super::{follow, renumber};
use crate::kernel::bytes::step::{Around, ByteStep, Row, row_at};
use crate::kernel::bytes::vector::{Bytes, LANES};
use crate::rule::DecisionTree;

/// Levels are merged while their table has no more entries than this.
const LARGEST_TABLE: usize = 1 << 16;
/// So many lanes of a vector are listed without asking whether there are as many.
const LISTED_AT_ONCE: usize = 4;
/// With more cells than this to look up, it is faster to take the whole vector.
const MOST_LISTED: usize = 16;
/// So many vectors wait for their look-ups.
const WAITING: usize = 16;
const MOST_STAGES: usize = 9;

pub struct Walked {
    stages: Vec<Stage>,
    /// The table of the last stage, long enough for any index.
    states: Vec<u8>,
    restless: Restless,
    sees_corners: bool,
}

/// Consecutive levels of the tree.
struct Stage {
    /// Of an index, which counts from where the last stage led.
    digits: Vec<Digit>,
    /// Places in the next stage's table.
    table: Vec<u32>,
}

/// The state of one cell of the neighbourhood, or its class.
struct Digit {
    cell: (i32, i32),
    classes: Option<LongTable>,
    base: u16,
}

/// Vectors whose cells are still to be looked up. Each thread has its own.
#[derive(Clone)]
pub struct Waiting {
    /// By stage and then vector.
    indices: [[[u16; LANES]; WAITING]; MOST_STAGES],
    /// Where each vector is in the output.
    starts: [usize; WAITING],
    /// Each is a vector times [`LANES`], plus a lane.
    cells: [u16; WAITING * LANES],
}

impl Default for Waiting {
    fn default() -> Self {
        Self { indices: [[[0; _]; _]; _], starts: [0; _], cells: [0; _] }
    }
}

impl Walked {
    pub fn new(tree: &DecisionTree, has_shuffles: bool) -> Self {
        let mut stages = stages_of(tree, has_shuffles);
        let last = std::mem::take(&mut stages.last_mut().expect("a tree has levels").table);
        let mut states = Vec::from_iter(last.into_iter().map(|state| state as u8));
        states.resize(states.len().max(LARGEST_TABLE), 0);
        Self {
            stages,
            states,
            restless: Restless::of(tree),
            sees_corners: tree.cells.iter().any(|&(x, y)| x != 0 && y != 0),
        }
    }

    #[inline(always)]
    pub fn step<V: Bytes>(&self, mut step: ByteStep, waiting: &mut Waiting) {
        let (wanted, earlier, mut vectors, mut listed) = (step.lanes, step.earlier, 0, 0);
        step.by_columns(
            #[inline(always)]
            |row, at| {
                let stirring = match earlier {
                    Some(earlier) => changes::<V>(row, row_at(earlier, at)),
                    None => self.restless.in_row::<V>(row),
                };
                (stirring, V::load(&row[1..]))
            },
            #[inline(always)]
            |[(above, _), (beside, cells), (below, _)], around, next| {
                let column = above | beside | below;
                let sides = if self.sees_corners { column } else { beside };
                let mut lanes = (sides | column >> 1 | sides >> 2) as u32 & wanted;
                cells.store(&mut next[around.start..]);
                if lanes == 0 {
                    return;
                }
                for (stage, indices) in self.stages.iter().zip(&mut waiting.indices) {
                    indices[vectors] = stage.indices::<V>(around);
                }
                if lanes.count_ones() as usize > MOST_LISTED {
                    return self.look_up_vector(waiting, vectors, &mut next[around.start..]);
                }
                let mut end = listed;
                listed += lanes.count_ones() as usize;
                while end < listed {
                    for cell in &mut waiting.cells[end..end + LISTED_AT_ONCE] {
                        *cell = (vectors * LANES) as u16 + lanes.trailing_zeros() as u16;
                        lanes &= lanes.wrapping_sub(1);
                    }
                    end += LISTED_AT_ONCE;
                }
                (waiting.starts[vectors], vectors) = (around.start, vectors + 1);
                if vectors == WAITING {
                    self.look_up_listed(waiting, listed, next);
                    (vectors, listed) = (0, 0);
                }
            },
        );
        self.look_up_listed(waiting, listed, step.next);
    }

    #[inline(always)]
    fn look_up_listed(&self, waiting: &Waiting, count: usize, next: &mut [u8]) {
        let index =
            |stage: usize, cell: usize| usize::from(waiting.indices[stage].as_flattened()[cell]);
        match &self.stages[..] {
            [_] => waiting.fill(count, next, |cell| self.states[index(0, cell)]),
            [first, _] => waiting.fill(count, next, |cell| {
                self.states[first.table[index(0, cell)] as usize + index(1, cell)]
            }),
            stages => waiting.fill(count, next, |cell| {
                let onward =
                    |place, at: usize| stages[at].table[place] as usize + index(at + 1, cell);
                self.states[(0..stages.len() - 1).fold(index(0, cell), onward)]
            }),
        }
    }

    #[inline(always)]
    fn look_up_vector(&self, waiting: &Waiting, vector: usize, next: &mut [u8]) {
        let (next, first) = (&mut next[..LANES], &waiting.indices[0][vector]);
        if self.stages.len() == 1 {
            let states = &self.states[..LARGEST_TABLE];
            for lane in 0..LANES {
                next[lane] = states[usize::from(first[lane])];
            }
            return;
        }
        let mut places = first.map(u32::from);
        for (stage, indices) in self.stages.iter().zip(&waiting.indices[1..self.stages.len()]) {
            for lane in 0..LANES {
                places[lane] =
                    stage.table[places[lane] as usize] + u32::from(indices[vector][lane]);
            }
        }
        for lane in 0..LANES {
            next[lane] = self.states[places[lane] as usize];
        }
    }
}

/// A bit for each cell of a row that differs.
#[inline(always)]
fn changes<V: Bytes>(row: &Row, earlier: &Row) -> u64 {
    let differ =
        |at: usize| u64::from(!V::load(&row[at..]).equals(V::load(&earlier[at..])).bits()) << at;
    differ(0) | differ(2)
}

impl Waiting {
    #[inline(always)]
    fn fill(&self, count: usize, next: &mut [u8], state_of: impl Fn(usize) -> u8) {
        for &cell in &self.cells[..count] {
            let cell = usize::from(cell) % (WAITING * LANES);
            next[self.starts[cell / LANES] + cell % LANES] = state_of(cell);
        }
    }
}

impl Stage {
    #[inline(always)]
    fn indices<V: Bytes>(&self, around: Around) -> [u16; LANES] {
        let mut indices = [0u16; LANES];
        for Digit { cell, classes, base } in &self.digits {
            let mut digits = [V::load(around.at(*cell))];
            if let Some(classes) = classes {
                digits = classes.look_up(digits);
            }
            let digits = digits[0].to_array();
            for lane in 0..LANES {
                indices[lane] = indices[lane].wrapping_mul(*base).wrapping_add(digits[lane].into());
            }
        }
        indices
    }
}

/// Each level's digit, with a state for each of its values.
fn digits_of(tree: &DecisionTree, has_shuffles: bool) -> Vec<(Digit, Vec<usize>)> {
    let mut nodes = vec![tree.root];
    let digit = |(depth, &cell)| {
        let halves = |(_, states): &(_, Vec<usize>)| 2 * states.len() <= tree.states;
        let classed = has_shuffles.then(|| classes_at(tree, &nodes)).flatten().filter(halves);
        let (classes, states) = classed.unzip();
        let states = states.unwrap_or_else(|| (0..tree.states).collect());
        if depth + 1 < tree.cells.len() {
            nodes = renumber(&mut follow(tree, &nodes, &states), tree.links.len());
        }
        let classes = classes.as_deref().map(LongTable::new);
        (Digit { cell, classes, base: states.len() as u16 }, states)
    };
    tree.cells.iter().enumerate().map(digit).collect()
}

fn stages_of(tree: &DecisionTree, has_shuffles: bool) -> Vec<Stage> {
    let mut levels = digits_of(tree, has_shuffles).into_iter().peekable();
    let (mut stages, mut nodes) = (Vec::<Stage>::new(), vec![tree.root]);
    while levels.peek().is_some() {
        let (mut table, mut digits) = (nodes.clone(), Vec::new());
        while let Some((digit, states)) = levels
            .next_if(|(_, states)| digits.is_empty() || table.len() * states.len() <= LARGEST_TABLE)
        {
            table = follow(tree, &table, &states);
            digits.push(digit);
        }
        if let Some(before) = stages.last_mut() {
            let width = (table.len() / nodes.len()) as u32;
            before.table.iter_mut().for_each(|number| *number *= width);
        }
        if levels.peek().is_some() {
            nodes = renumber(&mut table, tree.links.len());
        }
        stages.push(Stage { digits, table });
    }

    stages
}
