//! Objects that have been named: counting them, and listing them with their places.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use num_bigint::BigUint;

use super::kind::Form;
use super::{Instances, Kind, ListStepper, Object, names};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Rect, corners};
use crate::rule::Rule;

/// A line of a census. The most common objects come first.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Tally<Count = u64> {
    /// The object's canonical code. One that exists only with the help of a grid's edges has
    /// `grid_s` and its population, or `grid_p` or `grid_q` and its period.
    pub apgcode: String,
    /// Its common name in B3/S23.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: Count,
    /// The object's least period.
    pub period: BigUint,
    /// That of a spaceship, as [`Motion::speed`](crate::analysis::Motion::speed) gives it.
    pub speed: Option<String>,
}

impl Tally {
    pub(crate) fn is_oversized(&self) -> bool {
        self.apgcode.starts_with("ov_")
    }
}

/// How many objects there are of each kind.
#[derive(Clone, PartialEq, Eq, Default)]
pub struct Counts<Count = u64>(pub BTreeMap<Kind, Count>);

impl<Count: AddAssign + Default + Ord + Clone> Counts<Count> {
    pub fn add(&mut self, kind: Kind, count: Count) {
        *self.0.entry(kind).or_default() += count;
    }

    pub fn tallies(self, rule: &Rule) -> Vec<Tally<Count>> {
        let tally = |(Kind { apgcode, period, speed }, count): (Kind, Count)| Tally {
            name: names::find(rule, &apgcode),
            apgcode,
            count,
            period,
            speed,
        };
        let mut tallies: Vec<_> = self.0.into_iter().map(tally).collect();
        tallies.sort_by_key(|it| (Reverse(it.count.clone()), it.name.is_none(), it.name));
        tallies
    }
}

/// Copies of one object.
#[derive(Clone)]
pub struct Specimen {
    pub copies: Instances,
    pub kind: Kind,
    pub(super) form: Option<Form>,
}

impl Specimen {
    /// Each copy at a time, which is this generation.
    pub fn objects(
        &self,
        stepper: &ListStepper,
        (time, generation): (i64, &BigUint),
        monitor: &mut Monitor,
    ) -> Result<Vec<Object>, Error> {
        let Instances { orbit, places } = &self.copies;
        let phase =
            self.form.map_or(0, |it| (time - it.time as i64).rem_euclid(orbit.period() as i64));
        let mut box_at = |time| orbit.cells_at(stepper, time, monitor).map(corners);
        let (now, then) =
            (box_at(time)?.unwrap_or_default(), box_at(time - phase)?.unwrap_or_default());
        monitor.spend(32 * places.len())?;
        let object = |&place: &Cell| {
            let (apgcode, bounds) = (&self.kind.apgcode, Rect::between(now.map(|it| it + place))?);
            Some(Object {
                name: names::find(&stepper.rule, apgcode),
                orientation: self.form.map(|form| form.turn.orientation),
                hex_rotation: self.form.map(|form| form.turn.hex_rotation).unwrap_or_default(),
                phase: phase as u64,
                to_phase_0: then[0] - now[0],
                ..Object::new(apgcode.clone(), orbit.flight.motion(), generation, bounds)
            })
        };
        Ok(places.iter().filter_map(object).collect())
    }
}

#[derive(Clone, Default)]
pub struct Inventory(pub Vec<Specimen>);

impl Inventory {
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.0.iter().for_each(|it| counts.add(it.kind.clone(), it.copies.places.len() as u64));
        counts
    }

    /// Keeps the copies, each given by its place, that are wanted.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&super::Orbit, Cell) -> bool) {
        for Specimen { copies: Instances { orbit, places }, .. } in &mut self.0 {
            places.retain(|&place| is_wanted(orbit, place));
        }
        self.0.retain(|it| !it.copies.places.is_empty());
    }

    /// See [`Specimen::objects`]. They are in reading order.
    pub fn objects(
        &self,
        stepper: &ListStepper,
        when: (i64, &BigUint),
        monitor: &mut Monitor,
    ) -> Result<Vec<Object>, Error> {
        let mut objects = Vec::new();
        for specimen in &self.0 {
            objects.extend(specimen.objects(stepper, when, monitor)?);
        }
        objects.sort_by(Object::reading_order);
        Ok(objects)
    }
}
