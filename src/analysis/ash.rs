//! The proof that a pattern has settled, and the generation at which it did.
//!
//! The cells are followed through a window of time, and put in one cluster whenever they come close
//! enough to share a neighbour. The pattern has settled if each cluster repeats alone and no two
//! ever come that close. Times count from the start of the window, a little ahead of the run.

use std::ops::RangeInclusive;

use ahash::AHashSet;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::cell::{Cell, corners, rect};
use super::census::Classifier;
use super::clusters::groups_after;
use super::limits::Limits;
use super::orbit::{Instances, Orbit, OrbitFinder, PhasePopulations};
use super::run::SteppedRun;
use super::stepper::ListStepper;
use super::{Ending, Motion, Options, period};
use crate::{Error, Rect};

/// Cells further apart than this have no neighbour in common.
const REACH: i64 = 2;

/// Clusters that each repeat alone.
pub struct Ash {
    stepper: ListStepper,
    /// The age at time 0.
    pub age: u64,
    pub instances: Vec<Instances>,
    populations: PhasePopulations,
    /// Start and end of the first encounter that cannot be ruled out. Without one, it has settled.
    pub encounter: Option<(i128, i128)>,
    /// No two clusters have been close since this time.
    apart_since: i128,
}

impl Ash {
    /// `None` if the window does not show the cells to be separate periodic clusters.
    pub fn of(run: &SteppedRun, window: u64, limits: &mut Limits) -> Result<Option<Self>, Error> {
        let lead = window / 4 * 2;
        if let Some(stepper) = &run.stepper
            && let Some(cells) = run.copier.try_list(&run.now)?
            && let Some(instances) = periodic_clusters(stepper, &cells, (lead, window), limits)?
        {
            return Self::new(stepper, instances, run.age() + lead, window, limits);
        }
        Ok(None)
    }

    /// Of clusters that were followed from `age` through the window.
    pub fn new(
        stepper: &ListStepper,
        instances: Vec<Instances>,
        age: u64,
        window: u64,
        limits: &mut Limits,
    ) -> Result<Option<Self>, Error> {
        let mut ash = Self {
            stepper: *stepper,
            age,
            populations: PhasePopulations::of(&instances),
            instances,
            encounter: None,
            apart_since: i128::MIN,
        };
        Ok(ash.find_encounters(window, limits)?.then_some(ash))
    }

    /// `false` if two clusters keep pace so closely that only a longer window can tell them apart.
    fn find_encounters(&mut self, window: u64, limits: &mut Limits) -> Result<bool, Error> {
        for (at, a) in self.instances.iter().enumerate() {
            limits.spend(at)?;
            // Copies of one orbit, like any two that keep pace, have shown all in a common period.
            for b in &self.instances[..at] {
                let keep_pace = relative_velocity(&a.orbit, &b.orbit) == [0; 2];
                if keep_pace && a.orbit.period().lcm(&b.orbit.period()) <= window {
                    continue;
                }
                for &place in &a.places {
                    limits.spend(b.places.len())?;
                    let offsets = b.places.iter().map(|&other| other - place);
                    for times in offsets
                        .filter_map(|offset| close_times(&self.stepper, &a.orbit, &b.orbit, offset))
                    {
                        if keep_pace {
                            return Ok(false);
                        }
                        let (first, last) = times.into_inner();
                        if first < 0 {
                            self.apart_since = self.apart_since.max(last + 1);
                        }
                        if last >= window.into() {
                            self.encounter = Some(
                                self.encounter
                                    .map_or((first, last), |other| other.min((first, last))),
                            );
                        }
                    }
                }
            }
        }
        Ok(true)
    }

    /// The time after which every cluster is in the same phase again.
    pub fn period(&self) -> BigUint {
        self.populations.period()
    }

    /// The motion of the whole, if all clusters keep pace. The period is a common one, and the least
    /// unless [`shares_a_hull`](Self::shares_a_hull).
    pub fn common_motion(&self) -> Option<Motion> {
        let (first, period) = (&self.instances[0].orbit, self.period());
        let [dx, dy] = first.shift.axes().map(|way| BigInt::from(&period / first.period()) * way);
        let keep_pace =
            self.instances.iter().all(|other| relative_velocity(first, &other.orbit) == [0; 2]);
        keep_pace.then_some(Motion { period, dx, dy })
    }

    /// Whether two clusters might change places in a part of their period.
    pub fn shares_a_hull(&self) -> bool {
        let mut hulls = AHashSet::new();
        !self.instances.iter().all(|Instances { orbit, places }| {
            let hull = |&place| (orbit.period(), orbit.hull.map(|corner| corner + place));
            places.iter().map(hull).all(|hull| hulls.insert(hull))
        })
    }

    /// Whether every cluster stays clear of a standing box from some time on.
    pub fn has_left(&self, bounds: &Rect, since: i128) -> bool {
        let corner = |x: &BigInt, y: &BigInt| Some(Cell { x: x.to_i64()?, y: y.to_i64()? });
        let corners =
            corner(bounds.left(), bounds.top()).zip(corner(bounds.right(), bounds.bottom()));
        corners.is_some_and(|hull| {
            let standing = Orbit {
                cells: Vec::new(),
                shift: Cell::ZERO,
                populations: vec![0],
                hull: hull.into(),
            };
            self.instances.iter().all(|Instances { orbit, places }| {
                let close = |&place: &Cell| close_times(&self.stepper, &standing, orbit, place);
                places.iter().filter_map(close).all(|times| *times.end() < since)
            })
        })
    }

    /// The age from which the run has been just these clusters, wound back. It may lie ahead.
    /// Nothing before `floor` is looked at.
    pub fn formed_at(
        &self,
        run: &SteppedRun,
        floor: u64,
        limits: &mut Limits,
    ) -> Result<u64, Error> {
        let time_of = |age: u64| age as i64 - self.age as i64;
        let differs = |&age: &u64| run.populations.at(age) != self.populations.at(time_of(age));
        let earliest = (run.populations.first_age()..=run.age())
            .rev()
            .find(differs)
            .map_or(floor, |age| age + 1);

        let mut real = run.copier.list(&run.replay(earliest, limits)?)?;
        let wind =
            |entry: &Instances| entry.orbit.cells_at(&self.stepper, time_of(earliest), limits);
        let mut phases = self.instances.iter().map(wind).collect::<Result<Vec<_>, _>>()?;
        let mut formed = earliest;
        for age in earliest..self.age {
            limits.spend(4 * real.len())?;
            let mut wound = Vec::with_capacity(real.len());
            for (entry, phase) in self.instances.iter().zip(&phases) {
                wound.extend(entry.placed(phase));
            }
            wound.sort_unstable();
            if wound != real {
                formed = age + 1;
            } else if i128::from(time_of(age)) >= self.apart_since {
                break;
            }
            for cells in phases.iter_mut().chain([&mut real]) {
                *cells = self.stepper.step(cells, time_of(age).unsigned_abs());
            }
        }
        Ok(formed)
    }

    pub fn ending(
        &self,
        run: &SteppedRun,
        formed: u64,
        options: &Options,
        limits: &mut Limits,
    ) -> Result<Ending, Error> {
        let (classifier, time) = (Classifier::new(&self.stepper), formed as i64 - self.age as i64);
        let mut ending =
            Ending::new(run.sample((formed, self.populations.at(time))), run.peak(formed));
        let standing = self.instances.iter().filter(|it| !it.orbit.moves());
        ending.ash = corners(standing.flat_map(|it| it.placed(&it.orbit.hull))).and_then(rect);
        ending.population_range = self.populations.range();
        ending.census = classifier.count(&self.instances, limits)?.tallies(&self.stepper);
        ending.motion = self.common_motion();
        if let Some(motion) = ending.motion.as_ref().filter(|_| formed > 0 && self.shares_a_hull())
        {
            let least = period::confirm(&run.now, &motion.period, run.copier, limits)?;
            ending.motion = least.map(|(motion, _)| motion);
        }
        if options.objects {
            ending.objects = classifier.objects(&self.instances, time, &ending.lifespan, limits)?;
        }
        Ok(ending)
    }
}

/// The clusters that the cells form after `lead` generations, if each repeats alone within the window.
pub fn periodic_clusters(
    stepper: &ListStepper,
    cells: &[Cell],
    (lead, window): (u64, u64),
    limits: &mut Limits,
) -> Result<Option<Vec<Instances>>, Error> {
    let mut finder = OrbitFinder::new(stepper, window);
    for cluster in groups_after(stepper, cells, (lead, window), limits, |sets, shares, _| {
        sets.join_all(shares)
    })? {
        if !finder.add(&cluster, limits)? {
            return Ok(None);
        }
    }
    Ok(Some(finder.instances))
}

/// How far `a` gains on `b` along each axis, in the product of their periods.
fn relative_velocity(a: &Orbit, b: &Orbit) -> [i128; 2] {
    let way = |of: &Orbit, other: &Orbit, axis: usize| {
        i128::from(of.shift.axes()[axis]) * i128::from(other.period())
    };
    [0, 1].map(|axis| way(a, b, axis) - way(b, a, axis))
}

/// The times at which the hulls of `a`, and of `b` moved by `offset`, are within reach. Along a
/// bounded axis they are taken to be so always.
fn close_times(
    stepper: &ListStepper,
    a: &Orbit,
    b: &Orbit,
    offset: Cell,
) -> Option<RangeInclusive<i128>> {
    let (velocity, scale) =
        (relative_velocity(a, b), i128::from(a.period()) * i128::from(b.period()));
    let (nearest, furthest) = (b.hull[0] + offset - a.hull[1], b.hull[1] + offset - a.hull[0]);
    let (mut first, mut last) = (i128::MIN, i128::MAX);
    for axis in (0..2).filter(|&axis| stepper.endless_axes()[axis]) {
        let low = i128::from(nearest.axes()[axis] - REACH) * scale;
        let high = i128::from(furthest.axes()[axis] + REACH) * scale;
        let (low, high, speed) = match velocity[axis] {
            0 if low <= 0 && 0 <= high => continue,
            0 => return None,
            speed if speed > 0 => (low, high, speed),
            speed => (-high, -low, -speed),
        };
        (first, last) = (first.max(-(-low).div_euclid(speed)), last.min(high.div_euclid(speed)));
    }
    (first <= last).then_some(first..=last)
}
