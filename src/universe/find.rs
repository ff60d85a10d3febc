//! Finding an object in a pattern, and replacing it.

use std::collections::HashSet;
use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};

use super::Universe;
use super::compose::check_in_step;
use super::shape::{Phases, SHORT_PERIOD, Shape};
use crate::engine::Observer;
use crate::tree::{Combination, Places, Template, Tree};
use crate::{Error, Orientation, Progress};

/// Which forms of an object count. Start from the default, which is the object as it is.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct FindOptions {
    /// Every phase. The object must then be a still life, an oscillator or a spaceship.
    pub any_phase: bool,
    /// Every rotation and reflection.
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
}

/// All places of an object, in room that follows the pattern's distinct squares.
pub struct Occurrences {
    places: Places,
    /// The phase and orientation of each form.
    forms: Vec<(u64, Orientation)>,
}

impl Occurrences {
    /// How many there are.
    pub fn count(&self) -> BigUint {
        self.places.count()
    }

    /// In reading order of their corners. They are listed as they are asked for.
    pub fn iter(&self) -> impl Iterator<Item = Occurrence> {
        self.places.iter().map(|(left, top, form)| {
            let (phase, orientation) = self.forms[form];
            Occurrence { left, top, phase, orientation }
        })
    }
}

/// An object in one phase and orientation. No two forms have the same cells.
struct Form {
    phase: u64,
    orientation: Orientation,
    shape: Shape,
}

impl Universe {
    /// Finds where every cell of `object` has its state, and every other cell that touches one,
    /// diagonally too, is dead. The object is taken to be in this universe's rule. The joined edges
    /// of a grid are not crossed.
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
        let forms = self.forms_of(object, options, &mut observer)?;
        let places = self.places_of(&forms, &mut observer)?;
        let forms = forms.iter().map(|form| (form.phase, form.orientation)).collect();
        Ok(Occurrences { places, forms })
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
        let replacement = replacement.on_plane_of(&self.rule)?;
        let forms = self.forms_of(object, options, &mut observer)?;
        let places = self.places_of(&forms, &mut observer)?;
        let new =
            replacement.stand_ins(&forms, &object.generation, &options.offset, &mut observer)?;
        let copy = |form: &Form| {
            Tree::from_states(form.shape.at([0; 2]), self.settings.memory, self.rule.states())
        };
        let old = forms.iter().map(copy).collect::<Result<Vec<_>, _>>()?;

        let (mut poll, pitch) = (self.poller(&mut observer), 1u8.into());
        self.edit_within_grid(|store, mut root| {
            for (stamps, how) in [(&old, Combination::Difference), (&new, Combination::Union)] {
                let copies = store.stamped(&places, stamps, &pitch, &mut poll)?;
                root = store.combine_with(root, copies, how, &mut poll)?;
            }
            Ok(root)
        })?;
        Ok(places.count())
    }

    /// By phase, and then by orientation.
    fn forms_of(
        &self,
        object: &Self,
        options: &FindOptions,
        observer: Observer,
    ) -> Result<Vec<Form>, Error> {
        let is_out_of_step = object.generation.bit(0) != self.generation.bit(0);
        let list = if options.any_phase { Phases::all } else { Phases::first };
        let phases = list(object.on_plane_of(&self.rule)?, observer)?;
        let mut phases: Vec<_> = (0..).zip(phases.shapes).collect();
        if options.any_phase && self.rule.alternates() {
            // On the other background the same cells are something else.
            phases.retain(|(phase, _)| (phase % 2 == 1) == is_out_of_step);
        }
        let orientations = &Orientation::ALL[..if options.any_orientation { 8 } else { 1 }];
        let mut forms: Vec<Form> = Vec::new();
        for (phase, shape) in phases {
            let form = |&orientation| Form { phase, orientation, shape: shape.turned(orientation) };
            forms.extend(orientations.iter().map(form));
        }
        let mut seen = HashSet::new();
        let is_new: Vec<bool> = forms.iter().map(|form| seen.insert(&form.shape.cells)).collect();
        Ok(forms
            .into_iter()
            .zip(is_new)
            .filter_map(|(form, is_new)| is_new.then_some(form))
            .collect())
    }

    fn places_of(&self, forms: &[Form], observer: Observer) -> Result<Places, Error> {
        let mut poll = self.poller(observer);
        self.walk(|tree| {
            let (mut templates, mut memory) = (Vec::new(), tree.store.budget().reservation());
            for form in forms {
                let template = Template::new(&form.shape.cells, tree.store.planes());
                memory
                    .resize(memory.bytes() + template.bytes() + size_of_val(&*form.shape.cells))?;
                templates.push(template);
                poll()?;
            }
            tree.find(&templates, &mut poll)
        })
    }

    /// This replacement for each form of an object that was at `generation`, where it lies if the
    /// form's corner is the origin.
    fn stand_ins(
        mut self,
        forms: &[Form],
        generation: &BigUint,
        (dx, dy): &(BigInt, BigInt),
        observer: Observer,
    ) -> Result<Vec<Tree>, Error> {
        if self.bounding_box().is_none() {
            return Ok(Vec::new());
        }
        let dx = dx - self.bring_to_origin()?;
        let follows = forms.iter().any(|form| form.phase > 0)
            && self.find_period(SHORT_PERIOD, &mut *observer)?.is_some();
        let (mut trees, mut phase) = (Vec::new(), 0);
        let mut memory = self.tree()?.store.budget().reservation();
        for form in forms {
            if follows {
                self.advance_with(form.phase - phase, &mut *observer)?;
                phase = form.phase;
            }
            check_in_step(&self.rule, &self.generation, &(generation + form.phase))?;
            let (bounds, [left, top]) = (self.object_box()?, form.shape.corner);
            let turned = bounds.translated(&dx, dy).turned(form.orientation);
            let (dx, dy) =
                (turned.left() - bounds.left() - left, turned.top() - bounds.top() - top);
            let mut tree = self.tree()?.try_clone()?;
            tree.transform(form.orientation, &dx, &dy)?;
            memory.resize(memory.bytes() + tree.store.bytes())?;
            trees.push(tree);
        }
        Ok(trees)
    }
}
