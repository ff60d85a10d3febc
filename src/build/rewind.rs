//! Winding periodic objects back.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::bench::Bench;
use crate::base::text::grouped;
use crate::base::{Error, Monitor};
use crate::geometry::{LiveCell, Motion, corners};
use crate::object::{Clash, Instances, Object, Patience, nearest_clash};
use crate::tree::Combination;
use crate::universe::Universe;

/// Two objects that cannot have got where they are, since they would have met on the way.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Meeting {
    /// Both, as they are now.
    pub objects: [Object; 2],
    /// How long ago they would last have disturbed each other.
    pub generations_ago: u64,
}

impl fmt::Display for Meeting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.objects.each_ref().map(|it| {
            format!(
                "the {} at ({}, {})",
                it.name.unwrap_or(&it.apgcode),
                it.bounds.left(),
                it.bounds.top()
            )
        });
        let (time, plural) =
            (grouped(self.generations_ago), if self.generations_ago == 1 { "" } else { "s" });
        write!(f, "{first} and {second} would have met {time} generation{plural} earlier")
    }
}

impl Bench<'_> {
    /// All its cells as periodic groups, with each ship apart.
    pub fn periodic_groups(&self, monitor: &mut Monitor) -> Result<Vec<Instances>, Error> {
        let survey = self.survey(&self.cells, Patience::ample(self.cells.len()), monitor)?;
        match survey.active.first().and_then(|cells| corners(cells.iter().copied())) {
            Some([corner, _]) => Err(Error::Invalid(format!(
                "the cells at ({}, {}) are not a still life, an oscillator or a spaceship in {}",
                corner.x,
                corner.y,
                self.pattern.rule()
            ))),
            None => Ok(survey.objects),
        }
    }

    /// The latest meeting within so many generations before time 0.
    pub fn meeting(
        &self,
        groups: &[Instances],
        generations: i128,
        monitor: &mut Monitor,
    ) -> Result<Option<Meeting>, Error> {
        let clash = nearest_clash(self.stepper(), groups, -generations..=-1, monitor)?;
        let Some(Clash { time, mut pair }) = clash else { return Ok(None) };
        pair.sort_unstable();
        let (mut objects, orbits) = (Vec::new(), groups.iter().flat_map(Instances::orbits));
        for (_, orbit) in orbits.enumerate().filter(|(at, _)| pair.contains(at)) {
            objects.extend(self.objects([&Instances::one(orbit)], 0, monitor)?.into_iter().next());
        }
        objects.sort_by(Object::reading_order);
        Ok(objects
            .try_into()
            .ok()
            .map(|objects| Meeting { objects, generations_ago: time.unsigned_abs() }))
    }

    /// Each group goes back by whole periods, which can be any way, and then on by the rest.
    fn wound_back(&self, generations: &BigUint, monitor: &mut Monitor) -> Result<Universe, Error> {
        let groups = self.periodic_groups(monitor)?;
        if let Some(meeting) =
            self.meeting(&groups, generations.to_i128().unwrap_or(i128::MAX), monitor)?
        {
            return Err(Error::Invalid(meeting.to_string()));
        }
        let mut fleets: Vec<(Motion, Vec<LiveCell>)> = Vec::new();
        for copies in &groups {
            let (motion, period) = (copies.orbit.flight.motion(), copies.orbit.period());
            let rest = (generations % period).to_i64().unwrap_or_default();
            let cells = copies.orbit.cells_at(self.stepper(), -rest, monitor)?;
            match fleets.iter_mut().find(|fleet| fleet.0 == motion) {
                Some(fleet) => fleet.1.extend(copies.placed(&cells)),
                None => fleets.push((motion, copies.placed(&cells).collect())),
            }
        }
        let mut whole = self.pattern.cleared()?;
        for (Motion { period, dx, dy }, cells) in fleets {
            let (mut fleet, periods) =
                (self.universe(&cells, 0)?, -BigInt::from(generations / period));
            fleet.shift(&(dx * &periods), &(dy * &periods))?;
            whole.combine(&fleet, Combination::Union)?;
        }
        Ok(whole)
    }
}

impl Universe {
    /// Goes back by so many generations. The pattern has to be periodic, or made of still lifes,
    /// oscillators and spaceships that would not have met in that time. If two would have, the error
    /// names them. On failure nothing changes.
    ///
    /// No generation is negative, so the count stops at 0, or at 1 if the background needs that.
    ///
    /// ```
    /// let mut glider: life_explorer::Universe = "bo$2bo$3o!".parse()?;
    /// glider.rewind(400u32)?;
    /// assert_eq!(glider.bounding_box().unwrap().corner(), [(-100).into(), (-100).into()]);
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn rewind(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        let monitor = &mut self.monitor().doing("winding back");
        self.wound_back(&generations.into(), monitor).map(|earlier| *self = earlier)
    }

    pub(super) fn wound_back(
        &self,
        generations: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let mut earlier = if self.is_extinct() {
            self.try_clone()?
        } else if let Some(motion) = self.short_motion(monitor)? {
            self.wound_back_whole(&motion, generations, monitor)?
        } else {
            let by_objects = Bench::of(self, monitor).and_then(|bench| {
                bench.wound_back(&(generations + &bench.generation - self.generation()), monitor)
            });
            match by_objects {
                // A ship that goes round a loop has met much, and a vast one cannot be listed.
                Err(refusal @ (Error::Invalid(_) | Error::Limit(_))) => {
                    match self.motion(monitor) {
                        Ok(motion) => self.wound_back_whole(&motion, generations, monitor)?,
                        Err(Error::Invalid(_)) if self.rule().grid().is_none() => {
                            return Err(refusal);
                        }
                        Err(error) => return Err(error),
                    }
                }
                outcome => outcome?,
            }
        };
        let first = || self.rule().is_odd_time(&(self.generation() + generations)).into();
        earlier.set_generation(self.generation().checked_sub(generations).unwrap_or_else(first));
        earlier.metadata_mut().clone_from(self.metadata());
        // Marks have no past, so they stay where they are.
        self.marked()?.map_or(Ok(()), |marked| earlier.take_marks_of(&marked))?;
        Ok(earlier)
    }

    fn wound_back_whole(
        &self,
        motion: &Motion,
        generations: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let (periods, rest) =
            (-BigInt::from(generations.clone())).div_mod_floor(&motion.period.clone().into());
        let mut copy = self.try_clone()?;
        copy.advance_under(rest.into_parts().1, monitor)?;
        copy.shift(&(&motion.dx * &periods), &(&motion.dy * &periods))?;
        Ok(copy)
    }
}
