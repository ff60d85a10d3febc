//! A set of numbered places as a quadtree in which equal groups are stored once, so that it can
//! hold as many places as a pattern has cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::cache::Cache;
use crate::base::{Budget, OutOfMemory, Reservation};
use crate::geometry::Rect;

/// A cell, counted from the corner of its group, and what is there. They sort in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Place {
    pub y: i64,
    pub x: i64,
    pub form: usize,
}

/// An index into [`Groups`].
pub type GroupId = u32;
/// The empty group of every level.
pub const NO_PLACES: GroupId = 0;

/// The places within one square.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Group {
    /// In reading order.
    List(Arc<[Place]>),
    Quadrants([GroupId; 4]),
}

/// Distinct groups, each after its quadrants.
pub struct Groups {
    all: Vec<Group>,
    ids: Cache<Group, GroupId>,
    reservation: Reservation,
}

impl Groups {
    pub fn new(budget: &Budget) -> Self {
        let all = vec![Group::List(Arc::new([]))];
        Self { all, ids: Cache::new(), reservation: budget.reservation() }
    }

    pub fn get(&self, id: GroupId) -> &Group {
        &self.all[id as usize]
    }

    pub fn list(&mut self, mut places: Vec<Place>) -> Result<GroupId, OutOfMemory> {
        if places.is_empty() {
            return Ok(NO_PLACES);
        }
        places.sort_unstable();
        self.add(size_of_val(&*places), Group::List(places.into()))
    }

    #[inline(never)]
    pub fn join(&mut self, quadrants: [GroupId; 4]) -> Result<GroupId, OutOfMemory> {
        if quadrants == [NO_PLACES; 4] {
            return Ok(NO_PLACES);
        }
        self.add(0, Group::Quadrants(quadrants))
    }

    fn add(&mut self, list_bytes: usize, group: Group) -> Result<GroupId, OutOfMemory> {
        /// The group in a vector that doubles, and the tables that counting and listing make.
        const BYTES_PER_GROUP: usize = 2 * size_of::<Group>() + 96;
        if let Some(id) = self.ids.get(&group) {
            return Ok(id);
        }
        self.reservation.resize(self.reservation.bytes() + BYTES_PER_GROUP + list_bytes)?;
        let id = GroupId::try_from(self.all.len()).or(Err(OutOfMemory))?;
        self.all.push(group.clone());
        self.ids.insert(self.reservation.budget(), group, id)
    }

    /// Visits the places of a group of a level below 63 whose corner is at `(x, y)`.
    pub fn for_each<E>(
        &self,
        (id, level): (GroupId, u32),
        (x, y): (i64, i64),
        visit: &mut impl FnMut(Place) -> Result<(), E>,
    ) -> Result<(), E> {
        match self.get(id) {
            Group::List(places) => {
                places.iter().try_for_each(|at| visit(Place { x: x + at.x, y: y + at.y, ..*at }))
            }
            Group::Quadrants(quadrants) => (0..4).zip(quadrants).try_for_each(|(at, &id)| {
                let corner = (x + ((at % 2) << (level - 1)), y + ((at / 2) << (level - 1)));
                self.for_each((id, level - 1), corner, visit)
            }),
        }
    }
}

/// A group, and where it lies on the plane.
pub struct Places {
    pub groups: Groups,
    pub root: GroupId,
    pub level: u32,
    pub corner: (BigInt, BigInt),
}

/// A row and a column, which sort in reading order.
type RowAndColumn = (BigInt, BigInt);

/// The corner of a quadrant, from that of its square.
fn quadrant_corner((top, left): &RowAndColumn, level: u32, at: usize) -> RowAndColumn {
    (top + (BigInt::from(at / 2) << (level - 1)), left + (BigInt::from(at % 2) << (level - 1)))
}

/// Keeps the places that are within the window of their form.
struct Cropper<'a> {
    groups: &'a mut Groups,
    windows: &'a [Option<Rect>],
    /// By a group, and by its row and its column where they matter.
    done: Cache<(GroupId, [Option<BigInt>; 2]), GroupId>,
}

impl Cropper<'_> {
    fn crop(
        &mut self,
        id: GroupId,
        level: u32,
        corner: &RowAndColumn,
    ) -> Result<GroupId, OutOfMemory> {
        let ((top, left), last) = (corner, (BigInt::from(1) << level) - 1);
        let mut windows = self.windows.iter().flatten();
        let cuts_rows = windows.clone().any(|it| top < it.top() || top + &last > *it.bottom());
        let cuts_columns = windows.any(|it| left < it.left() || left + &last > *it.right());
        if !cuts_rows && !cuts_columns && self.windows.iter().all(Option::is_some) {
            return Ok(id);
        }
        let key = (id, [cuts_rows.then(|| top.clone()), cuts_columns.then(|| left.clone())]);
        if let Some(kept) = self.done.get(&key) {
            return Ok(kept);
        }
        let kept = match self.groups.get(id).clone() {
            Group::List(places) => {
                let is_kept = |at: &Place| {
                    let cell = Rect::of_cell(&[left + at.x, top + at.y]);
                    self.windows[at.form].as_ref().is_some_and(|it| it.union(&cell) == *it)
                };
                self.groups.list(places.iter().copied().filter(is_kept).collect())?
            }
            Group::Quadrants(mut ids) => {
                for (at, id) in ids.iter_mut().enumerate() {
                    *id = self.crop(*id, level - 1, &quadrant_corner(corner, level, at))?;
                }
                self.groups.join(ids)?
            }
        };
        self.done.insert(self.groups.reservation.budget(), key, kept)
    }
}

impl Places {
    /// Keeps the places that are within the window of their form.
    pub fn crop(&mut self, windows: &[Option<Rect>]) -> Result<(), OutOfMemory> {
        let corner = (self.corner.1.clone(), self.corner.0.clone());
        let mut cropper = Cropper { groups: &mut self.groups, windows, done: Cache::new() };
        self.root = cropper.crop(self.root, self.level, &corner)?;
        Ok(())
    }

    pub fn count(&self) -> BigUint {
        let mut counts: Vec<BigUint> = Vec::with_capacity(self.groups.all.len());
        for group in &self.groups.all {
            counts.push(match group {
                Group::List(places) => places.len().into(),
                Group::Quadrants(ids) => ids.iter().map(|&id| &counts[id as usize]).sum(),
            });
        }
        counts.swap_remove(self.root as usize)
    }

    /// The first place of every group, from that group's corner. Empty groups have none.
    fn firsts(&self) -> Vec<Option<RowAndColumn>> {
        let mut levels = vec![self.level; self.groups.all.len()];
        for (at, group) in self.groups.all.iter().enumerate().rev() {
            if let Group::Quadrants(ids) = group {
                ids.iter().for_each(|&id| levels[id as usize] = levels[at] - 1);
            }
        }
        let mut firsts: Vec<Option<RowAndColumn>> = Vec::with_capacity(levels.len());
        for (group, level) in self.groups.all.iter().zip(levels) {
            let of_quadrant = |(at, &id): (usize, &GroupId)| {
                Some(quadrant_corner(firsts[id as usize].as_ref()?, level, at))
            };
            firsts.push(match group {
                Group::List(places) => places.first().map(|at| (at.y.into(), at.x.into())),
                Group::Quadrants(ids) => ids.iter().enumerate().filter_map(of_quadrant).min(),
            });
        }
        firsts
    }

    /// Every `(x, y, form)` in reading order. A group is opened only when its first place is due,
    /// so the first few of any number come at once.
    pub fn iter(&self) -> impl Iterator<Item = (BigInt, BigInt, usize)> {
        let firsts = self.firsts();
        let unopened = move |id: GroupId, level: u32, corner: RowAndColumn| {
            let (y, x) = firsts[id as usize].as_ref()?;
            Some(Reverse(Due { next: (y + &corner.0, x + &corner.1), id, level, corner, taken: 0 }))
        };
        let corner = (self.corner.1.clone(), self.corner.0.clone());
        let mut queue = BinaryHeap::from_iter(unopened(self.root, self.level, corner));
        std::iter::from_fn(move || {
            loop {
                let Reverse(due) = queue.pop()?;
                match self.groups.get(due.id) {
                    Group::Quadrants(ids) => queue.extend((0..4).filter_map(|at| {
                        unopened(
                            ids[at],
                            due.level - 1,
                            quadrant_corner(&due.corner, due.level, at),
                        )
                    })),
                    Group::List(places) => {
                        let ((y, x), taken) = (due.next, due.taken + 1);
                        if let Some(at) = places.get(taken) {
                            let next = (&due.corner.0 + at.y, &due.corner.1 + at.x);
                            queue.push(Reverse(Due { next, taken, ..due }));
                        }
                        return Some((x, y, places[taken - 1].form));
                    }
                }
            }
        })
    }
}

/// A group that has places still to be listed. They sort by the next of those.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Due {
    next: RowAndColumn,
    id: GroupId,
    level: u32,
    corner: RowAndColumn,
    taken: usize,
}
