//! Finding an object in a pattern, and replacing it.

use std::collections::HashSet;
use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};

use super::seam::{self, Crossing, Footprint, Seams};
use crate::base::{Error, Monitor, Progress};
use crate::geometry::{Cell, CellList, HexRotation, Motion, Orientation, Shape, Turn};
use crate::object::Phases;
use crate::tree::{Combination, Places, Template, Tree};
use crate::universe::{Universe, check_in_step};

/// Which forms of an object count. Start from the default, which is the object as it is.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct FindOptions {
    /// Every phase. The object must then be a still life, an oscillator or a spaceship.
    pub any_phase: bool,
    /// Every rotation and reflection: in a hexagonal rule, those that the rule has.
    pub any_orientation: bool,
    /// For replacing: how far the corner of the replacement's box is from that of the object's,
    /// before both are advanced and turned.
    pub offset: (BigInt, BigInt),
}

/// One place of an object. [`Universe::place`] with these values puts the object there.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Occurrence {
    /// The first column of its bounding box.
    pub left: BigInt,
    /// The first row.
    pub top: BigInt,
    /// The fewest generations by which the object is advanced.
    pub phase: u64,
    /// How it is turned after that: the first of [`Orientation::ALL`] that serves.
    pub orientation: Orientation,
    /// What comes before that orientation, in a hexagonal rule.
    pub hex_rotation: HexRotation,
}

impl Occurrence {
    /// Its rotation and its orientation together.
    pub fn turn(&self) -> Turn {
        Turn { hex_rotation: self.hex_rotation, orientation: self.orientation }
    }
}

/// All places of an object, in room that follows the pattern's distinct squares.
pub struct Occurrences {
    places: Places,
    /// Those at the joined edges of a grid, which are not among the places.
    crossings: Vec<Crossing>,
    /// The phase and orientation of each form.
    forms: Vec<(u64, Turn)>,
}

impl Occurrences {
    /// How many there are.
    pub fn count(&self) -> BigUint {
        self.places.count() + self.crossings.len()
    }

    /// In reading order of their corners. They are listed as they are asked for.
    pub fn iter(&self) -> impl Iterator<Item = Occurrence> {
        let mut clear = self.places.iter().peekable();
        let crossings = self.crossings.iter();
        let mut crossings = crossings.map(|&([x, y], form)| (x.into(), y.into(), form)).peekable();
        std::iter::from_fn(move || {
            let is_due = |(x, y, _): &(BigInt, BigInt, usize)| {
                clear.peek().is_none_or(|next| (y, x) < (&next.1, &next.0))
            };
            let (left, top, form) = crossings.next_if(is_due).or_else(|| clear.next())?;
            let (phase, Turn { hex_rotation, orientation }) = self.forms[form];
            Some(Occurrence { left, top, phase, orientation, hex_rotation })
        })
    }
}

/// An object in one phase and orientation. No two forms have the same cells.
pub(super) struct Form {
    phase: u64,
    turn: Turn,
    pub shape: Shape,
}

impl Universe {
    /// Finds where every cell of `object` has its state, and every other cell that touches one,
    /// diagonally too, is dead. The object is taken to be in this universe's rule. In a hexagonal
    /// rule a cell touches six others, and a match may cross the joined edges of a grid.
    ///
    /// ```
    /// use life_explorer::{BigUint, FindOptions, Universe, catalog};
    ///
    /// let mut gun: Universe = catalog::find("gosper").unwrap().rle().parse()?;
    /// gun.advance(BigUint::from(10u8).pow(30) * 30u8)?;
    /// let mut options = FindOptions::default();
    /// options.any_phase = true;
    /// let gliders = gun.find(&"bo$2bo$3o!".parse()?, &options)?;
    /// assert_eq!(gliders.count(), BigUint::from(10u8).pow(30));
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn find(&self, object: &Self, options: &FindOptions) -> Result<Occurrences, Error> {
        self.find_with(object, options, |_| ControlFlow::Continue(()))
    }

    /// Like [`find`](Self::find), but calls `observer` many times a second. If it breaks, the result
    /// is [`Error::Cancelled`].
    pub fn find_with(
        &self,
        object: &Self,
        options: &FindOptions,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Occurrences, Error> {
        let monitor = &mut self.monitor().doing("finding").observed_by(&mut observer);
        let forms = self.forms_of(object, options, monitor)?;
        self.occurrences(&forms, &[], monitor)
    }

    /// Erases all that [`find`](Self::find) finds, draws `replacement` in each place, and returns
    /// the number of places. On failure nothing changes.
    ///
    /// The replacement is turned as the object was. If it repeats within 256 generations, it is
    /// advanced as the object was too. An empty one only erases.
    pub fn replace(
        &mut self,
        object: &Self,
        replacement: &Self,
        options: &FindOptions,
    ) -> Result<BigUint, Error> {
        self.replace_with(object, replacement, options, |_| ControlFlow::Continue(()))
    }

    /// Like [`replace`](Self::replace), with an observer as for [`find_with`](Self::find_with).
    pub fn replace_with(
        &mut self,
        object: &Self,
        replacement: &Self,
        options: &FindOptions,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<BigUint, Error> {
        let monitor = &mut self.monitor().doing("replacing").observed_by(&mut observer);
        let replacement = replacement.on_plane_of(self.rule())?;
        let forms = self.forms_of(object, options, monitor)?;
        let new = replacement.stand_ins(&forms, object.generation(), &options.offset, monitor)?;
        let copy = |form: &Form| {
            Tree::from_states(
                form.shape.at(Cell::ZERO),
                self.settings().budget(),
                self.rule().states(),
            )
        };
        let old = forms.iter().map(copy).collect::<Result<Vec<_>, _>>()?;

        let seams = Seams::of(self.rule().grid());
        let mut memory = self.tree()?.store.budget().reservation();
        let lists = new.iter().filter(|_| seams.is_some()).map(|it| seam::listed(it, &mut memory));
        let new_cells = lists.collect::<Result<Vec<_>, _>>()?;
        let found = self.occurrences(&forms, &new_cells, monitor)?;
        let old_at_edges = self.folded(&found.crossings, |form| &forms[form].shape.cells)?;
        let new_at_edges =
            self.folded(&found.crossings, |form| new_cells.get(form).map_or(&[], Vec::as_slice))?;

        let pitch = 1u8.into();
        self.edit_within_grid(|store, mut root| {
            for (stamps, at_edges, how) in [
                (&old, &old_at_edges, Combination::Difference),
                (&new, &new_at_edges, Combination::Union),
            ] {
                let copies = store.stamped(&found.places, stamps, &pitch, monitor)?;
                for cells in [copies, store.import(&at_edges.store, at_edges.root)?] {
                    root = store.combine_under(root, cells, how, monitor)?;
                }
            }
            Ok(root)
        })?;
        Ok(found.count())
    }

    /// The cells of each crossing's form, brought into the grid. Those that cannot be stay outside.
    fn folded<'a>(
        &self,
        crossings: &[Crossing],
        cells_of: impl Fn(usize) -> &'a [(i64, i64, u8)],
    ) -> Result<Tree, Error> {
        let seams = Seams::of(self.rule().grid());
        let cells = crossings.iter().flat_map(|&([left, top], form)| {
            cells_of(form).iter().map(move |&(x, y, state)| {
                let (x, y) = (left + x, top + y);
                let (x, y) = seams.and_then(|seams| seams.fold(x, y)).unwrap_or((x, y));
                (x, y, state)
            })
        });
        Tree::from_states(cells, self.settings().budget(), self.rule().states())
    }

    /// By phase, and then by orientation.
    pub(super) fn forms_of(
        &self,
        object: &Self,
        options: &FindOptions,
        monitor: &mut Monitor,
    ) -> Result<Vec<Form>, Error> {
        let is_out_of_step = object.generation().bit(0) != self.generation().bit(0);
        let object = object.on_plane_of(self.rule())?;
        let motion = if options.any_phase { object.motion(monitor)? } else { Motion::standing(1) };
        let phases = Phases::of(object, &motion, monitor)?;
        let mut phases: Vec<_> = (0..).zip(phases.shapes).collect();
        if options.any_phase && self.rule().alternates() {
            // On the other background the same cells are something else.
            phases.retain(|(phase, _)| (phase % 2 == 1) == is_out_of_step);
        }
        let turns = if options.any_orientation { self.turns() } else { vec![Turn::default()] };
        let mut forms: Vec<Form> = Vec::new();
        for (phase, shape) in phases {
            let form = |&turn| Form { phase, turn, shape: shape.turned(turn) };
            forms.extend(turns.iter().map(form));
        }
        let mut seen = HashSet::new();
        let is_new: Vec<bool> = forms.iter().map(|form| seen.insert(&form.shape.cells)).collect();
        Ok(forms
            .into_iter()
            .zip(is_new)
            .filter_map(|(form, is_new)| is_new.then_some(form))
            .collect())
    }

    /// A match counts as a crossing also if just its replacement, in `new_cells`, crosses an edge.
    pub(super) fn occurrences(
        &self,
        forms: &[Form],
        new_cells: &[CellList],
        monitor: &mut Monitor,
    ) -> Result<Occurrences, Error> {
        let touching = self.rule().touching();
        self.walk(|tree| {
            let (mut templates, mut memory) = (Vec::new(), tree.store.budget().reservation());
            for form in forms {
                let template = Template::new(&form.shape.cells, &touching, tree.store.planes());
                memory
                    .resize(memory.bytes() + template.bytes() + size_of_val(&*form.shape.cells))?;
                templates.push(template);
                monitor.poll()?;
            }
            let (mut places, mut crossings) = (tree.find(&templates, monitor)?, Vec::new());
            if let Some((seams, view)) = Seams::of(self.rule().grid()).zip(tree.bounding_box()) {
                let footprints =
                    Vec::from_iter(forms.iter().enumerate().map(|(at, Form { shape, .. })| {
                        (shape, Footprint::of(shape, new_cells.get(at).map_or(&[], Vec::as_slice)))
                    }));
                // Along an endless axis, the places' whole square is clear.
                let view = view.widened(BigUint::from(1u8) << places.level);
                let clear = footprints.iter().map(|&(_, it)| seams.clear_corners(it, &view));
                places.crop(&Vec::from_iter(clear))?;
                crossings = seams.crossings(tree, &footprints, &touching, monitor)?;
            }
            let forms = forms.iter().map(|form| (form.phase, form.turn)).collect();
            Ok(Occurrences { places, crossings, forms })
        })
    }

    /// This replacement for each form of an object that was at `generation`, where it lies if the
    /// form's corner is the origin.
    fn stand_ins(
        mut self,
        forms: &[Form],
        generation: &BigUint,
        (dx, dy): &(BigInt, BigInt),
        monitor: &mut Monitor,
    ) -> Result<Vec<Tree>, Error> {
        if self.bounding_box().is_none() {
            return Ok(Vec::new());
        }
        let dx = dx - self.bring_to_origin()?;
        let follows =
            forms.iter().any(|form| form.phase > 0) && self.short_motion(monitor)?.is_some();
        let (mut trees, mut phase) = (Vec::new(), 0);
        let mut memory = self.tree()?.store.budget().reservation();
        for form in forms {
            if follows {
                self.advance_under(form.phase - phase, monitor)?;
                phase = form.phase;
            }
            check_in_step(self.rule(), self.generation(), &(generation + form.phase))?;
            let Turn { hex_rotation, orientation } = form.turn;
            let (mut copy, before) = (self.try_clone()?, self.object_box()?);
            let Cell { x: right, y: down } = copy.rotate_hexagonally(hex_rotation)?;
            let (x, y) = hex_rotation.apply((before.left() + &dx, before.top() + dy));
            let (bounds, Cell { x: left, y: top }) = (copy.object_box()?, form.shape.corner);
            let rotated =
                bounds.translated(&(x + right - bounds.left()), &(y + down - bounds.top()));
            let turned = rotated.turned(orientation);
            let (dx, dy) =
                (turned.left() - bounds.left() - left, turned.top() - bounds.top() - top);
            let mut tree = copy.tree()?.try_clone()?;
            tree.transform(orientation, &dx, &dy)?;
            memory.resize(memory.bytes() + tree.store.bytes())?;
            trees.push(tree);
        }
        Ok(trees)
    }
}
