//! Putting a part into a pattern: advanced, turned, moved and repeated.

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint, Sign};

use crate::base::{Error, Monitor, Progress};
use crate::geometry::{HexRotation, Orientation, Rect};
use crate::tree::{Combination, MAX_LEVEL, Square, Store};
use crate::universe::{Universe, check_in_step, check_same_rule};

/// What [`Universe::place`] does to a part, in the order of the fields. Start from the default,
/// which adds the part as it is.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Placement {
    /// How far to advance it. Periodic objects can [go back](Universe::rewind).
    pub generations: BigInt,
    /// How to rotate it first, in a hexagonal rule.
    pub hex_rotation: HexRotation,
    /// How to turn it, keeping the top-left corner of its bounding box.
    pub orientation: Orientation,
    /// Where that corner goes. With `None` it stays.
    pub at: Option<(BigInt, BigInt)>,
    /// Each is a number of copies, and the `(dx, dy)` from one to the next. One makes a row, and a
    /// second repeats that row.
    pub repeats: Vec<(BigUint, (BigInt, BigInt))>,
    /// How the copies, taken together, join the pattern.
    pub combination: Combination,
    /// Whether the pattern's cells within their bounding box are dropped before that.
    pub clears_box: bool,
}

/// How close a part came to the cells that were there, or its copies to each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[non_exhaustive]
pub enum Contact {
    /// There is a dead cell between them everywhere.
    Apart,
    /// Two of their cells are neighbours, perhaps diagonally.
    Touching,
    /// They share a cell.
    Overlapping,
}

/// A root with its bounding box.
struct Boxed {
    root: Square,
    bounds: Rect,
}

/// Joins copies in one store, and keeps the closest contact between them.
struct Joiner<'a, 'm> {
    store: &'a mut Store,
    contact: Contact,
    monitor: &'a mut Monitor<'m>,
}

impl Joiner<'_, '_> {
    /// Doubles the row for each bit of `count`, which is not 0.
    fn repeat(
        &mut self,
        one: &Boxed,
        count: &BigUint,
        step: &(BigInt, BigInt),
    ) -> Result<Boxed, Error> {
        let mut row = Boxed { root: one.root, bounds: one.bounds.clone() };
        for bit in (0..count.bits() - 1).rev() {
            let copies = count >> (bit + 1);
            row = self.extend(&row, &row, &copies, step)?;
            if count.bit(bit) {
                row = self.extend(&row, one, &(copies * 2u8), step)?;
            }
        }
        Ok(row)
    }

    fn extend(
        &mut self,
        row: &Boxed,
        more: &Boxed,
        steps: &BigUint,
        (dx, dy): &(BigInt, BigInt),
    ) -> Result<Boxed, Error> {
        let [dx, dy] = [dx, dy].map(|cells| cells * BigInt::from(steps.clone()));
        let root = self.store.shifted(more.root, &dx, &dy)?;
        if root.level > MAX_LEVEL {
            return Err(Error::too_far_out());
        }
        let more = Boxed { root, bounds: more.bounds.translated(&dx, &dy) };
        self.note_contact(row.root, &more)?;
        let root = self.combine(row.root, more.root, Combination::Union)?;
        Ok(Boxed { root, bounds: row.bounds.union(&more.bounds) })
    }

    fn note_contact(&mut self, root: Square, part: &Boxed) -> Result<(), Error> {
        if self.contact == Contact::Overlapping {
            return Ok(());
        }
        let near = self.store.cropped(root, &part.bounds.widened(1u8))?;
        if near.id.is_empty() {
            return Ok(());
        }
        if self.meet(near, part.root)? {
            self.contact = Contact::Overlapping;
        } else if self.contact == Contact::Apart {
            let mut both = [near, part.root];
            both.sort_by_cached_key(|root| self.store.population(*root));
            let [mut grown, larger] = both;
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let moved = self.store.shifted(grown, &dx.into(), &dy.into())?;
                grown = self.combine(grown, moved, Combination::Union)?;
            }
            if self.meet(grown, larger)? {
                self.contact = Contact::Touching;
            }
        }
        Ok(())
    }

    fn combine(&mut self, a: Square, b: Square, how: Combination) -> Result<Square, Error> {
        self.store.combine_under(a, b, how, self.monitor)
    }

    fn meet(&mut self, a: Square, b: Square) -> Result<bool, Error> {
        Ok(!self.combine(a, b, Combination::Intersection)?.id.is_empty())
    }
}

impl Universe {
    /// Adds a copy of a part, which must be in the same rule. On failure nothing changes. The
    /// contact is always [`Contact::Apart`] for an intersection and a difference. Where the
    /// background alternates, an empty pattern moves on by a generation if the part needs that.
    ///
    /// ```
    /// use life_explorer::{Contact, Placement, Rule, Settings, Universe};
    ///
    /// let mut field = Universe::empty(&Rule::default(), &Settings::default())?;
    /// let mut grid = Placement::default();
    /// grid.repeats = vec![(1000u32.into(), (5.into(), 0.into())), (1000u32.into(), (0.into(), 5.into()))];
    /// assert_eq!(field.place(&"2o$2o!".parse()?, &grid)?, Contact::Apart);
    /// assert_eq!(field.population(), 4_000_000u32.into());
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn place(&mut self, part: &Self, placement: &Placement) -> Result<Contact, Error> {
        self.place_with(part, placement, |_| ControlFlow::Continue(()))
    }

    /// Like [`place`](Self::place), but calls `observer` many times a second. If it breaks, the
    /// result is [`Error::Cancelled`].
    pub fn place_with(
        &mut self,
        part: &Self,
        placement: &Placement,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Contact, Error> {
        let Placement {
            generations,
            hex_rotation,
            orientation,
            at,
            repeats,
            combination,
            clears_box,
        } = placement;
        let monitor = &mut self.monitor().doing("placing").observed_by(&mut observer);
        check_same_rule(self.rule(), part.rule())?;
        let age = part.generation() + generations.magnitude();
        if self.bounding_box().is_some() {
            check_in_step(self.rule(), self.generation(), &age)?;
        }
        let is_repeated = repeats.iter().all(|(count, _)| *count != BigUint::ZERO);
        let mut part = part.aged(generations, monitor)?;
        part.make_room()?;
        let Some(bounds) = part.bounding_box().filter(|_| is_repeated) else {
            return self.combine(&self.cleared()?, *combination).map(|()| Contact::Apart);
        };
        let (dx, dy) = at
            .as_ref()
            .map_or_else(Default::default, |(x, y)| (x - bounds.left(), y - bounds.top()));
        part.rotate_hexagonally(*hex_rotation)?;
        part.tree_mut()?.transform(*orientation, &dx, &dy)?;
        let (bounds, part) = (part.object_box()?, part.tree()?);

        let mut contact = Contact::Apart;
        let adds_cells = matches!(combination, Combination::Union | Combination::ExclusiveOr);
        self.edit_within_grid(|store, mut root| {
            let mut copies =
                Boxed { root: store.import(&part.store, part.root)?, bounds: bounds.clone() };
            // Nothing is closer than overlapping, so nothing more is looked for.
            let known = if adds_cells { Contact::Apart } else { Contact::Overlapping };
            let mut joiner = Joiner { store, contact: known, monitor };
            for (count, step) in repeats {
                copies = joiner.repeat(&copies, count, step)?;
            }
            if *clears_box {
                let covered = joiner.store.cropped(root, &copies.bounds)?;
                root = joiner.combine(root, covered, Combination::Difference)?;
            }
            joiner.note_contact(root, &copies)?;
            contact = if adds_cells { joiner.contact } else { Contact::Apart };
            joiner.combine(root, copies.root, *combination)
        })?;
        if check_in_step(self.rule(), self.generation(), &age).is_err() {
            self.skip_a_generation();
        }
        Ok(contact)
    }

    /// A copy with the cells of so many generations later, or earlier.
    fn aged(&self, generations: &BigInt, monitor: &mut Monitor) -> Result<Self, Error> {
        if generations.sign() == Sign::Minus {
            return self.wound_back(generations.magnitude(), monitor);
        }
        let mut copy = self.try_clone()?;
        copy.advance_under(generations.magnitude().clone(), monitor)?;
        Ok(copy)
    }
}
