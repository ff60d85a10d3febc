//! A decision tree of any size, walked only for the cells that have a restless one in sight.
//!
//! Where those are few, they are listed first, so that their walks overlap. Where they are many,
//! the whole vector goes through tables that each stand for several levels of the tree.

use super::inert::Restless;
use super::{links_of, renumber};
use crate::kernel::bytes::step::{Around, ByteStep};
use crate::kernel::bytes::vector::{Bytes, LANES};
use crate::rule::DecisionTree;

/// Levels are merged while their table has no more entries than this.
const LARGEST_TABLE: usize = 1 << 16;
/// So many lanes of a vector are listed without asking whether there are as many.
const LISTED_AT_ONCE: usize = 4;

pub struct Walked {
    tree: DecisionTree,
    stages: Vec<Stage>,
    /// The table of the only stage, if there is only one, in which any index is safe.
    direct: Option<Box<[u8; LARGEST_TABLE]>>,
    restless: Restless,
    sees_corners: bool,
    /// The most cells of a vector that are faster to walk one by one.
    most_listed: u32,
}

/// Consecutive levels of the tree.
struct Stage {
    /// Their states are the digits of an index, which counts from where the last stage led.
    cells: Vec<(i32, i32)>,
    /// Places in the next stage's table. Those of the last stage are states.
    table: Vec<u32>,
}

impl Walked {
    pub fn new(tree: &DecisionTree) -> Self {
        let stages = stages_of(tree);
        let direct = (stages.len() == 1).then(|| {
            let mut direct = Box::new([0; LARGEST_TABLE]);
            direct.iter_mut().zip(&stages[0].table).for_each(|(to, &state)| *to = state as u8);
            direct
        });
        Self {
            tree: tree.clone(),
            most_listed: (LISTED_AT_ONCE * (2 * stages.len() - 1)) as u32,
            stages,
            direct,
            restless: Restless::of(tree),
            sees_corners: tree.cells.iter().any(|&(x, y)| x != 0 && y != 0),
        }
    }

    #[inline(always)]
    pub fn step<V: Bytes>(&self, mut step: ByteStep, list: &mut Vec<u32>) {
        let room = step.target.width() * step.target.height() + LISTED_AT_ONCE;
        if list.len() < room {
            list.resize(room, 0);
        }
        let (list, wanted, mut listed) = (&mut list[..], step.lanes, 0);
        step.by_columns(
            #[inline(always)]
            |row| (self.restless.in_row::<V>(row), V::load(&row[1..])),
            #[inline(always)]
            |[(above, _), (beside, cells), (below, _)], around, next| {
                let column = above | beside | below;
                let sides = if self.sees_corners { column } else { beside };
                let mut lanes = (sides | column >> 1 | sides >> 2) as u32 & wanted;
                if lanes.count_ones() > self.most_listed {
                    return self.look_up_all(around, next);
                }
                cells.store(next);
                let (place, mut end) = (around.row << 16 | around.column, listed);
                listed += lanes.count_ones() as usize;
                loop {
                    for entry in &mut list[end..end + LISTED_AT_ONCE] {
                        *entry = place + lanes.trailing_zeros();
                        lanes &= lanes.wrapping_sub(1);
                    }
                    end += LISTED_AT_ONCE;
                    if lanes == 0 {
                        break;
                    }
                }
            },
        );
        match self.tree.cells.len() {
            3 => self.walk::<3>(step, &list[..listed]),
            5 => self.walk::<5>(step, &list[..listed]),
            7 => self.walk::<7>(step, &list[..listed]),
            _ => self.walk::<9>(step, &list[..listed]),
        }
    }

    /// Each place is a row of the target in its high half, and a column in its low half.
    #[inline(always)]
    fn walk<const LEVELS: usize>(&self, step: ByteStep, places: &[u32]) {
        let ByteStep { cells, pitch, source, target, next, next_pitch, .. } = step;
        let mut offsets = [0; LEVELS];
        for level in 0..LEVELS {
            let (dx, dy) = self.tree.cells[level];
            offsets[level] = target.moved(dx, dy).relative_to(source).start(pitch);
        }
        let (links, root) = (&self.tree.links[..], self.tree.root);
        for &place in places {
            let (y, x, mut node) = (place as usize >> 16, place as usize & 0xffff, root);
            for level in 0..LEVELS {
                node = links[node as usize + usize::from(cells[y * pitch + x + offsets[level]])];
            }
            next[y * next_pitch + x] = node as u8;
        }
    }

    #[inline(always)]
    fn look_up_all(&self, around: Around, next: &mut [u8; LANES]) {
        if let Some(direct) = &self.direct {
            let indices = self.indices(&self.stages[0], around);
            for lane in 0..LANES {
                next[lane] = direct[usize::from(indices[lane])];
            }
            return;
        }
        let mut places = [0; LANES];
        for stage in &self.stages {
            let (indices, table) = (self.indices(stage, around), &stage.table[..]);
            for lane in 0..LANES {
                places[lane] = table[places[lane] as usize + usize::from(indices[lane])];
            }
        }
        for lane in 0..LANES {
            next[lane] = places[lane] as u8;
        }
    }

    #[inline(always)]
    fn indices(&self, stage: &Stage, around: Around) -> [u16; LANES] {
        let (mut indices, base) = ([0u16; LANES], self.tree.states as u16);
        for &cell in &stage.cells {
            let states = around.at(cell);
            for lane in 0..LANES {
                indices[lane] = indices[lane].wrapping_mul(base).wrapping_add(states[lane].into());
            }
        }
        indices
    }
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
