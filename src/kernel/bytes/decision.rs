//! Rules that are a decision tree.
//!
//! Several levels of the tree are merged into one table, whose index is worked out for a whole
//! vector at once. So a cell costs one to three look-ups instead of five or nine. And most cells
//! cost none, since a rule has *inert* states, among which nothing ever changes: empty space, idle
//! wire, the colours under an ant.

use super::generations::BITS;
use super::step::{Around, Row, Step};
use super::vector::{Bytes, LANES};
use crate::bits::ones;
use crate::rule::DecisionTree;

/// Levels are merged while their table has no more entries than this.
const LARGEST_TABLE: usize = 1 << 16;
/// The search for inert states ends after following this many links.
const MOST_LINKS_FOLLOWED: usize = 2_000_000;

pub struct Decision {
    states: u16,
    stages: Vec<Stage>,
    /// By state, 1 unless it is inert.
    is_restless: [u8; 256],
    /// The same as bits: by the top bit and the low nibble of a state, a bit for its high nibble.
    restless_bits: [[u8; 16]; 2],
    sees_corners: bool,
}

/// Consecutive levels of the tree.
struct Stage {
    /// Their states are the digits of an index, which counts from where the last stage led.
    cells: Vec<(i32, i32)>,
    /// Places in the next stage's table. Those of the last stage are states.
    table: Vec<u32>,
}

impl Decision {
    pub fn new(tree: &DecisionTree) -> Self {
        let (mut is_restless, mut restless_bits) = ([1; 256], [[!0; 16]; 2]);
        for state in inert_states(tree) {
            is_restless[state] = 0;
            restless_bits[state / 128][state % 16] &= !BITS[state / 16];
        }
        Self {
            states: tree.states as u16,
            stages: stages_of(tree),
            is_restless,
            restless_bits,
            sees_corners: tree.cells.iter().any(|&(x, y)| x != 0 && y != 0),
        }
    }

    #[inline(always)]
    pub fn step<V: Bytes>(&self, step: Step) {
        match &self.stages[..] {
            [only] => self.step_through::<V, 1>([only], step),
            [first, second] => self.step_through::<V, 2>([first, second], step),
            stages => self.step_through_any::<V>(stages, step),
        }
    }

    #[inline(always)]
    fn step_through<V: Bytes, const N: usize>(&self, stages: [&Stage; N], step: Step) {
        let tables = stages.map(|stage| &stage.table[..]);
        self.where_restless::<V>(
            step,
            #[inline(always)]
            |lanes, around, next| {
                let mut indices = [[0; LANES]; N];
                for stage in 0..N {
                    indices[stage] = self.indices(stages[stage], around);
                }
                for lane in ones(lanes.into()).map(|lane| lane as usize % LANES) {
                    let mut place = 0;
                    for stage in 0..N {
                        place = tables[stage][place + usize::from(indices[stage][lane])] as usize;
                    }
                    next[lane] = place as u8;
                }
            },
        );
    }

    #[inline(always)]
    fn step_through_any<V: Bytes>(&self, stages: &[Stage], step: Step) {
        let mut indices = [[0; LANES]; 9];
        self.where_restless::<V>(
            step,
            #[inline(always)]
            |lanes, around, next| {
                for (stage, indices) in stages.iter().zip(&mut indices) {
                    *indices = self.indices(stage, around);
                }
                for lane in ones(lanes.into()).map(|lane| lane as usize % LANES) {
                    let mut place = 0;
                    for (stage, indices) in stages.iter().zip(&indices) {
                        place = stage.table[place + usize::from(indices[lane])] as usize;
                    }
                    next[lane] = place as u8;
                }
            },
        );
    }

    /// Copies the cells, and calls `decide` with the lanes that have a restless cell in sight.
    #[inline(always)]
    fn where_restless<V: Bytes>(
        &self,
        step: Step,
        mut decide: impl FnMut(u32, Around, &mut [u8; LANES]),
    ) {
        let wanted = step.lanes;
        step.by_columns(
            #[inline(always)]
            |row| (self.restless::<V>(row), V::load(&row[1..])),
            #[inline(always)]
            |[(above, _), (beside, cells), (below, _)], around, next| {
                cells.store(next);
                let column = above | beside | below;
                let sides = if self.sees_corners { column } else { beside };
                let lanes = (sides | column >> 1 | sides >> 2) as u32 & wanted;
                if lanes != 0 {
                    decide(lanes, around, next);
                }
            },
        );
    }

    /// A bit for each cell of the row that is not inert.
    #[inline(always)]
    fn restless<V: Bytes>(&self, row: &Row) -> u64 {
        let cells = V::load(&row[1..]);
        let (low, [lower, upper]) = (cells.masked(15), &self.restless_bits);
        let bytes = cells.has(128).select(low.look_up(upper), low.look_up(lower));
        let inert = bytes.and(cells.high_nibbles().look_up(&BITS)).is(0).bits();
        let end = |at: usize| u64::from(self.is_restless[usize::from(row[at])]) << at;
        end(0) | u64::from(!inert) << 1 | end(LANES + 1)
    }

    #[inline(always)]
    fn indices(&self, stage: &Stage, around: Around) -> [u16; LANES] {
        let mut indices = [0u16; LANES];
        for &cell in &stage.cells {
            for (index, &state) in indices.iter_mut().zip(around.at(cell)) {
                *index = index.wrapping_mul(self.states).wrapping_add(state.into());
            }
        }
        indices
    }
}

fn links_of(tree: &DecisionTree, node: u32) -> &[u32] {
    &tree.links[node as usize..][..tree.states]
}

fn stages_of(tree: &DecisionTree) -> Vec<Stage> {
    let (mut stages, mut cells, mut nodes) =
        (Vec::<Stage>::new(), &tree.cells[..], vec![tree.root]);
    while !cells.is_empty() {
        let (mut table, mut depth) = (nodes.clone(), 0);
        while depth == 0 || depth < cells.len() && table.len() * tree.states <= LARGEST_TABLE {
            let mut longer = Vec::with_capacity(table.len() * tree.states);
            table.iter().for_each(|&node| longer.extend_from_slice(links_of(tree, node)));
            (table, depth) = (longer, depth + 1);
        }
        if let Some(before) = stages.last_mut() {
            let width = (table.len() / nodes.len()) as u32;
            before.table.iter_mut().for_each(|number| *number *= width);
        }
        let merged = cells.split_off(..depth).unwrap_or_default().to_vec();
        if !cells.is_empty() {
            nodes = renumber(&mut table, tree.links.len());
        }
        stages.push(Stage { cells: merged, table });
    }
    stages
}

/// Replaces nodes by their places in a list of the distinct ones, which is returned.
fn renumber(nodes: &mut [u32], links: usize) -> Vec<u32> {
    let (mut distinct, mut counted) = (Vec::new(), vec![0; links]);
    for node in nodes {
        if counted[*node as usize] == 0 {
            distinct.push(*node);
            counted[*node as usize] = distinct.len() as u32;
        }
        *node = counted[*node as usize] - 1;
    }
    distinct
}

/// States such that a cell never changes while it and its neighbours are all among them. Low
/// states come first, since rules give them to what is commonest.
fn inert_states(tree: &DecisionTree) -> Vec<usize> {
    let (mut inert, mut followed) = (vec![0], 0);
    for state in 1..tree.states {
        inert.push(state);
        let mut always_stays = |&centre: &usize| {
            let mut nodes = vec![tree.root];
            for &cell in &tree.cells {
                let states = if cell == (0, 0) { &[centre][..] } else { &inert };
                followed += nodes.len() * states.len();
                if followed > MOST_LINKS_FOLLOWED {
                    return false;
                }
                let links = |&node| states.iter().map(move |&state| links_of(tree, node)[state]);
                nodes = nodes.iter().flat_map(links).collect();
                nodes.sort_unstable();
                nodes.dedup();
            }
            nodes == [centre as u32]
        };
        if !inert.iter().rev().all(&mut always_stays) {
            inert.pop();
        }
    }
    inert
}
