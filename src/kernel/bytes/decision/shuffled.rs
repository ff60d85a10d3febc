//! A small decision tree, walked for a whole vector of cells at once by byte shuffles.

use super::classes::{LONGEST_TABLE, LongTable, classes_at};
use super::{follow, renumber};
use crate::kernel::bytes::step::ByteStep;
use crate::kernel::bytes::vector::{Bytes, LANES};
use crate::rule::DecisionTree;

/// With more shuffles for a vector than this, it is faster to look up each cell that may change.
const MOST_SHUFFLES: usize = 56;
/// So many rows are walked together, which spreads the cost of the loops.
const ROWS: usize = 4;

struct Level {
    cell: (i32, i32),
    /// Numbers the states that this level tells apart, where that makes its table shorter.
    classes: Option<LongTable>,
    /// By node and class: the first entry of a node in the next level, or in the last a state.
    links: LongTable,
}

pub struct Shuffled(Vec<Level>);

impl Shuffled {
    /// `None` if the tree is too large.
    pub fn new(tree: &DecisionTree) -> Option<Self> {
        let (mut nodes, mut tables) = (vec![tree.root], Vec::<(Option<Vec<u32>>, Vec<u32>)>::new());
        for depth in 1..=tree.cells.len() {
            let (classes, states) = shortest_classes(tree, &nodes)?;
            if let Some((_, links)) = tables.last_mut() {
                links.iter_mut().for_each(|node| *node *= states.len() as u32);
            }
            let mut links = follow(tree, &nodes, &states);
            if depth < tree.cells.len() {
                nodes = renumber(&mut links, tree.links.len());
            }
            tables.push((classes, links));
        }
        let level = |(&cell, (classes, links)): (_, &(Option<Vec<u32>>, Vec<u32>))| Level {
            cell,
            classes: classes.as_deref().map(LongTable::new),
            links: LongTable::new(links),
        };
        let levels: Vec<Level> = tree.cells.iter().zip(&tables).map(level).collect();
        let tables = levels.iter().flat_map(|level| level.classes.iter().chain([&level.links]));
        (tables.map(|table| table.shuffles()).sum::<usize>() <= MOST_SHUFFLES)
            .then_some(Self(levels))
    }

    #[inline(always)]
    pub fn step<V: Bytes>(&self, step: ByteStep) {
        let ByteStep { cells, pitch, source, target, next, next_pitch, .. } = step;
        let (first, height) = (target.relative_to(source).start(pitch), target.height());
        for x in (0..target.width() / LANES).map(|vector| vector * LANES) {
            for top in (0..height.div_ceil(ROWS)).map(|band| band * ROWS) {
                let mut starts = [0; ROWS];
                for row in 0..ROWS {
                    starts[row] = first + (top + row).min(height - 1) * pitch + x;
                }
                let mut nodes = [V::splat(0); ROWS];
                for Level { cell: (dx, dy), classes, links } in &self.0 {
                    let offset = *dy as isize * pitch as isize + *dx as isize;
                    let mut states = nodes;
                    for row in 0..ROWS {
                        states[row] = V::load(&cells[starts[row].wrapping_add_signed(offset)..]);
                    }
                    if let Some(classes) = classes {
                        states = classes.look_up(states);
                    }
                    for row in 0..ROWS {
                        nodes[row] = nodes[row].add(states[row]);
                    }
                    nodes = links.look_up(nodes);
                }
                for row in 0..ROWS {
                    nodes[row].store(&mut next[(top + row).min(height - 1) * next_pitch + x..]);
                }
            }
        }
    }
}

/// For the nodes of one level: the class of each state unless each is to be its own, and a state
/// from each class. `None` if the table would be too long.
fn shortest_classes(tree: &DecisionTree, nodes: &[u32]) -> Option<(Option<Vec<u32>>, Vec<usize>)> {
    let (classes, states) = classes_at(tree, nodes).filter(|_| nodes.len() <= LONGEST_TABLE)?;
    let (plain, classed) = (nodes.len() * tree.states, nodes.len() * states.len());
    if plain <= LONGEST_TABLE
        && plain.div_ceil(16) <= classed.div_ceil(16) + tree.states.div_ceil(16)
    {
        return Some((None, (0..tree.states).collect()));
    }
    (classed <= LONGEST_TABLE).then_some((Some(classes), states))
}
