//! Following cells through time, to learn which of them belong together.

use super::ListStepper;
use crate::base::{Error, Monitor};
use crate::geometry::Cell;
use crate::rule::CENTRE;

/// Disjoint sets of the numbers below some count. A set's root is its least member.
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            (self.0[member as usize], member) = (grandparent, grandparent);
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    pub fn join_all(&mut self, shares: &[Share]) {
        shares.windows(2).for_each(|pair| self.join(pair[0].group, pair[1].group));
    }

    /// The cells of each set, where a member is an index into `cells`.
    pub fn groups(&mut self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        let (mut groups, mut places) = (Vec::new(), vec![0; cells.len()]);
        for (index, &cell) in cells.iter().enumerate() {
            let root = self.root(index as u32) as usize;
            if root == index {
                places[root] = groups.len();
                groups.push(Vec::new());
            }
            groups[places[root]].push(cell);
        }
        groups
    }
}

/// The part of a neighbourhood that one group supplies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Share {
    pub group: u32,
    pub bits: usize,
}

pub fn add_share(shares: &mut Vec<Share>, group: u32, bits: usize) {
    match shares.iter_mut().find(|share| share.group == group) {
        Some(share) => share.bits |= bits,
        None => shares.push(Share { group, bits }),
    }
}

/// Cells that were followed for a while.
pub struct Followed {
    /// Of the first cells.
    pub sets: DisjointSets,
    pub last_cells: Vec<Cell>,
    /// For each of the last cells, one of the first cells of its set.
    pub ancestors: Vec<u32>,
}

/// The cells after `lead` generations, an even number, grouped by [`follow`]ing them through those
/// and `window` more. Only its past ties a dying spark to the object that threw it.
pub fn groups_after(
    stepper: &ListStepper,
    cells: &[Cell],
    (lead, window): (u64, u64),
    monitor: &mut Monitor,
    mut at_gap: impl FnMut(&mut DisjointSets, &[Share], u64),
) -> Result<Vec<Vec<Cell>>, Error> {
    let mut past = follow(stepper, cells, lead, monitor, &mut at_gap)?;
    let mut sets = follow(stepper, &past.last_cells, window, monitor, &mut at_gap)?.sets;
    let mut first_descendants = vec![None; cells.len()];
    for (ancestor, descendant) in past.ancestors.into_iter().zip(0..) {
        sets.join(
            *first_descendants[past.sets.root(ancestor) as usize].get_or_insert(descendant),
            descendant,
        );
    }
    Ok(sets.groups(&past.last_cells))
}

/// Steps the cells, and joins those whose descendants touch, in one generation or from one to the
/// next. `at_gap` hears of each dead cell that stays dead between several groups, with the time.
pub fn follow(
    stepper: &ListStepper,
    cells: &[Cell],
    generations: u64,
    monitor: &mut Monitor,
    mut at_gap: impl FnMut(&mut DisjointSets, &[Share], u64),
) -> Result<Followed, Error> {
    let mut sets = DisjointSets::new(cells.len());
    let (mut cells, mut labels) = (cells.to_vec(), (0..cells.len() as u32).collect::<Vec<_>>());
    let mut shares = Vec::new();
    for time in 0..generations {
        monitor.spend(cells.len())?;
        let table = stepper.table(time);
        let mut next = (Vec::with_capacity(cells.len()), Vec::with_capacity(cells.len()));
        stepper.scan(&cells, |block| {
            let lives = table.next(block.bits);
            let mut members = block.members(stepper.touching).map(|(index, _)| labels[index]);
            let label = members.next().unwrap_or_default();
            if members.any(|other| other != label) {
                shares.clear();
                for (index, bit) in block.members(stepper.touching) {
                    add_share(&mut shares, sets.root(labels[index]), bit);
                }
                if lives || block.bits & CENTRE != 0 {
                    sets.join_all(&shares);
                } else if shares.len() > 1 {
                    at_gap(&mut sets, &shares, time);
                }
            }
            if lives {
                next.0.push(block.centre);
                next.1.push(sets.root(label));
            }
        });
        (cells, labels) = next;
    }
    Ok(Followed { sets, last_cells: cells, ancestors: labels })
}
