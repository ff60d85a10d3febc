//! Drawing a copy of a pattern at each of many places, once for each distinct group of places.

use num_bigint::{BigInt, BigUint};

use super::cache::Cache;
use super::places::{Group, GroupId, Groups, NO_PLACES, Place, Places};
use super::stack::descend;
use super::{Combination, Id, Leaf, MAX_LEVEL, Square, Store, Tree};
use crate::base::{Error, Monitor};
use crate::geometry::Rect;

/// A group is drawn in a square whose corner stands for the corner of `frame` at the group's first
/// cell, so that no copy reaches above it or to its left.
struct Stamper<'a, 'm> {
    store: &'a mut Store,
    groups: &'a Groups,
    stamps: Vec<Square>,
    pitch: &'a BigUint,
    /// The longer side of the frame.
    extent: BigUint,
    drawn: Cache<GroupId>,
    moved: Cache<Place>,
    unions: Cache<(Id, Id)>,
    monitor: &'a mut Monitor<'m>,
}

impl Stamper<'_, '_> {
    /// The level of the drawing of a group of this level.
    fn level_for(&self, level: u32) -> u32 {
        let last = ((BigUint::from(1u8) << level) - 1u8) * self.pitch + &self.extent - 1u8;
        (last.bits() as u32).max(Leaf::LEVEL)
    }

    fn draw(&mut self, group: GroupId, level: u32) -> Result<Id, Error> {
        if let Some(drawing) = self.drawn.get(&group) {
            return Ok(drawing);
        }
        let mut drawing = Id::EMPTY;
        match self.groups.get(group) {
            Group::List(places) => {
                for &place in places.iter() {
                    drawing = self.add_copy(drawing, place, level)?;
                }
            }
            Group::Quadrants(quadrants) => {
                for at in (0..4).filter(|&at| quadrants[at] != NO_PLACES) {
                    let part = self.draw(quadrants[at], level - 1)?;
                    drawing = self.add_quadrant(drawing, part, at, level)?;
                }
            }
        }
        Ok(self.drawn.insert(self.store.budget(), group, drawing)?)
    }

    #[inline(never)]
    fn add_copy(&mut self, drawing: Id, place: Place, level: u32) -> Result<Id, Error> {
        let copy = match self.moved.get(&place) {
            Some(copy) => copy,
            None => {
                let by = [place.x, place.y].map(|cells| self.pitch * cells.unsigned_abs());
                let copy = self.store.within(self.stamps[place.form], self.level_for(level), by)?;
                self.moved.insert(self.store.budget(), place, copy)?
            }
        };
        self.add(drawing, copy)
    }

    #[inline(never)]
    fn add_quadrant(&mut self, drawing: Id, part: Id, at: usize, level: u32) -> Result<Id, Error> {
        let part = Square { id: part, level: self.level_for(level - 1) };
        let by = [at % 2, at / 2].map(|halves| (self.pitch * halves) << (level - 1));
        let part = self.store.within(part, self.level_for(level), by)?;
        self.add(drawing, part)
    }

    fn add(&mut self, drawing: Id, part: Id) -> Result<Id, Error> {
        self.monitor.poll()?;
        self.store.combine_squares(drawing, part, Combination::Union, &mut self.unions, &mut || {
            self.monitor.poll()
        })
    }
}

impl Store {
    /// The root that has, for each place `(x, y)`, the tree of its form moved by `pitch` times
    /// `(x, y)`. Where copies overlap, they are joined.
    pub fn stamped(
        &mut self,
        places: &Places,
        stamps: &[Tree],
        pitch: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<Square, Error> {
        let boxes = stamps.iter().filter_map(Tree::bounding_box);
        let Some(frame) = boxes.reduce(|all, next| all.union(&next)) else {
            return Ok(Square::EMPTY);
        };
        let extent = frame.longer_side();
        let level = ((&extent - 1u8).bits() as u32).max(Leaf::LEVEL);
        if level > MAX_LEVEL || pitch.bits() + u64::from(places.level) > MAX_LEVEL.into() {
            return Err(Error::too_far_out());
        }
        let framed = |stamp: &Tree| {
            let root = self.import(&stamp.store, stamp.root)?;
            self.square_from(root, frame.left(), frame.top(), level)
        };
        let mut stamper = Stamper {
            stamps: stamps.iter().map(framed).collect::<Result<_, _>>()?,
            groups: &places.groups,
            pitch,
            extent,
            drawn: Cache::new(),
            moved: Cache::new(),
            unions: Cache::new(),
            store: self,
            monitor,
        };
        let level = stamper.level_for(places.level);
        let id = descend(places.level + level, || stamper.draw(places.root, places.level))?;
        drop(stamper);
        // The south-east quadrant of a root begins at (0, 1).
        let root =
            Square { id: self.join([Id::EMPTY, Id::EMPTY, Id::EMPTY, id])?, level: level + 1 };
        let pitch = BigInt::from(pitch.clone());
        let (x, y) = (&places.corner.0 * &pitch, &places.corner.1 * &pitch);
        Ok(self.shifted(root, &(x + frame.left()), &(y + frame.top() - 1))?)
    }

    /// The square of this level that begins at `(left, top)` and holds every cell of a root.
    fn square_from(
        &mut self,
        root: Square,
        left: &BigInt,
        top: &BigInt,
        level: u32,
    ) -> Result<Square, Error> {
        let root = self.shifted(root, &-left, &(1 - top))?;
        let root = self.padded(root, level + 1)?;
        Ok(Square { id: self.children(root.id)[3], level })
    }

    /// A place for each cell of a window: of form 1 where `root` has a cell, and else of form 0.
    pub fn places_of_cells(
        &mut self,
        root: Square,
        window: &Rect,
        monitor: &mut Monitor,
    ) -> Result<Places, Error> {
        let frame = self.filled(window)?;
        let root = self.padded(root, frame.level)?;
        let frame = self.padded(frame, root.level)?;
        let mut groups = Groups::new(self.budget());
        let [dead, live] = [0, 1].map(|form| groups.list(vec![Place { x: 0, y: 0, form }]));
        let cache = Cache::new();
        let mut lister = CellLister { store: self, groups, cells: [dead?, live?], cache, monitor };
        let group = descend(root.level, || lister.square(root.id, frame.id))?;
        Ok(Places { groups: lister.groups, root: group, level: root.level, corner: root.corner() })
    }
}

/// Splits squares down to single cells, so that equal parts of leaves are drawn once too.
struct CellLister<'a, 'm> {
    store: &'a Store,
    groups: Groups,
    /// The groups of one dead cell and of one live cell.
    cells: [GroupId; 2],
    cache: Cache<(Id, Id), GroupId>,
    monitor: &'a mut Monitor<'m>,
}

impl CellLister<'_, '_> {
    fn square(&mut self, id: Id, frame: Id) -> Result<GroupId, Error> {
        if frame.is_empty() {
            return Ok(NO_PLACES);
        }
        if let Some(group) = self.cache.get(&(id, frame)) {
            return Ok(group);
        }
        let group = if frame.is_leaf() {
            self.monitor.poll()?;
            self.part_of_leaf([id, frame].map(|id| self.store.leaf(id)), 0, 0, Leaf::SIDE)?
        } else {
            let mut quadrants = [NO_PLACES; 4];
            for (at, group) in quadrants.iter_mut().enumerate() {
                *group =
                    self.square(self.store.children(id)[at], self.store.children(frame)[at])?;
            }
            self.groups.join(quadrants)?
        };
        Ok(self.cache.insert(self.store.budget(), (id, frame), group)?)
    }

    fn part_of_leaf(
        &mut self,
        leaves: [&Leaf; 2],
        x: usize,
        y: usize,
        side: usize,
    ) -> Result<GroupId, Error> {
        if side == 1 {
            let [is_live, is_inside] = leaves.map(|leaf| leaf.rows[y] >> x & 1 != 0);
            return Ok(if is_inside { self.cells[usize::from(is_live)] } else { NO_PLACES });
        }
        let (mut quadrants, half) = ([NO_PLACES; 4], side / 2);
        for (at, group) in quadrants.iter_mut().enumerate() {
            *group = self.part_of_leaf(leaves, x + at % 2 * half, y + at / 2 * half, half)?;
        }
        Ok(self.groups.join(quadrants)?)
    }
}
