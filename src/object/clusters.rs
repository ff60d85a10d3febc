//! Sorting cells into the groups that have a neighbour in common.

use super::{ListStepper, scan};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, LiveCell};

/// Disjoint sets of the numbers below some count. A set's root is its least member.
pub struct DisjointSets {
    parents: Vec<u32>,
    pub count: usize,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect(), count }
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            let grandparent = self.parents[self.parents[member] as usize];
            (self.parents[member], member) = (grandparent, grandparent as usize);
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
        self.count -= usize::from(a != b);
    }

    /// The items of each set, where there is one for each member.
    pub fn groups<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let (mut groups, mut places) = (Vec::new(), vec![0; self.parents.len()]);
        for (index, item) in items.into_iter().enumerate() {
            let root = self.root(index);
            if root == index {
                places[root] = groups.len();
                groups.push(Vec::new());
            }
            groups[places[root]].push(item);
        }
        groups
    }
}

/// The groups of cells that are linked by steps within reach, in the order of their first cells.
pub fn clusters(
    stepper: &ListStepper,
    cells: &[LiveCell],
    monitor: &mut Monitor,
) -> Result<Vec<Vec<LiveCell>>, Error> {
    clusters_within(stepper.space().reach, stepper, cells, monitor)
}

/// The same for steps of a shorter `reach`.
pub fn clusters_within(
    reach: i64,
    stepper: &ListStepper,
    cells: &[LiveCell],
    monitor: &mut Monitor,
) -> Result<Vec<Vec<LiveCell>>, Error> {
    let images = stepper.grid().map(|grid| scan::with_images(grid, stepper.range(), cells));
    let seen = images.as_ref().map_or(cells, |it| &it.0);
    let index = |at: usize| images.as_ref().map_or(at, |it| it.1[at]);
    let mut sets = DisjointSets::new(cells.len());
    // For this row and each below it, where the cells within reach begin and end.
    let mut near = vec![[0; 2]; reach as usize + 1];
    for (at, cell) in seen.iter().enumerate() {
        monitor.spend(stepper.range() as usize)?;
        for ([start, end], y) in near.iter_mut().zip(cell.at.y..) {
            let [left, right] = [-reach, reach].map(|way| Cell { x: cell.at.x + way, y });
            *start += seen[*start..].iter().take_while(|other| other.at < left).count();
            *end += seen[*end..].iter().take_while(|other| other.at <= right).count();
            // So short a stretch of a row has at most two groups.
            if start < end {
                sets.join(index(at), index(*start));
                sets.join(index(at), index(*end - 1));
            }
        }
    }
    Ok(sets.groups(cells.iter().copied()))
}

/// The groups of cells that see each other.
pub fn islands(
    stepper: &ListStepper,
    cells: &[LiveCell],
    monitor: &mut Monitor,
) -> Result<Vec<Vec<LiveCell>>, Error> {
    clusters_within(stepper.range(), stepper, cells, monitor)
}
