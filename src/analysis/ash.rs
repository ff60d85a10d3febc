//! The proof that a pattern has settled, and the generation at which it did.
//!
//! The cells are followed through a window of time, and put in one cluster whenever they come close
//! enough to share a neighbour. The pattern has settled if each cluster repeats alone and no two
//! ever come that close. Times count from the start of the window, a little ahead of the run.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ahash::AHashSet;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::cell::{Cell, corners};
use super::census::Classifier;
use super::clusters::groups_after;
use super::copies::list;
use super::limits::Limits;
use super::orbit::{Instances, Orbit, OrbitFinder};
use super::run::SteppedRun;
use super::stepper::ListStepper;
use super::{Ending, Motion};
use crate::{Error, Rect};

/// Cells further apart than this have no neighbour in common.
const REACH: i64 = 2;
/// The longest cycle of populations that is gone through for its range.
const LONGEST_CYCLE: u64 = 1 << 20;

/// Clusters that each repeat alone.
pub struct Ash {
    stepper: ListStepper,
    /// The age at time 0.
    pub age: u64,
    instances: Vec<Instances>,
    /// For each period, the total population in each phase.
    populations: BTreeMap<u64, Vec<u64>>,
    /// Start and end of the first encounter that cannot be ruled out. Without one, it has settled.
    pub encounter: Option<(i128, i128)>,
    /// No two clusters have been close since this time.
    apart_since: i128,
}

impl Ash {
    /// `None` if the window does not show the cells to be separate periodic clusters.
    pub fn of(run: &SteppedRun, window: u64, limits: &mut Limits) -> Result<Option<Self>, Error> {
        let Some(cells) = list(&run.now)? else { return Ok(None) };
        let (stepper, lead) = (&run.stepper, window / 4 * 2);
        let mut finder = OrbitFinder::new(stepper, window);
        for cluster in groups_after(stepper, &cells, (lead, window), limits, |sets, shares, _| {
            sets.join_all(shares)
        })? {
            if !finder.add(&cluster, limits)? {
                return Ok(None);
            }
        }
        let (instances, mut populations) = (finder.instances, BTreeMap::new());
        for Instances { orbit, places } in &instances {
            let totals = populations
                .entry(orbit.period())
                .or_insert_with(|| vec![0; orbit.populations.len()]);
            for (total, population) in totals.iter_mut().zip(&orbit.populations) {
                *total += population * places.len() as u64;
            }
        }
        let mut ash = Self {
            stepper: *stepper,
            age: run.age() + lead,
            instances,
            populations,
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
        self.populations.keys().fold(1u8.into(), |all, &period| all.lcm(&period.into()))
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

    fn population_at(&self, time: i64) -> u64 {
        self.populations
            .iter()
            .map(|(&period, totals)| totals[time.rem_euclid(period as i64) as usize])
            .sum()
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
        let differs = |&age: &u64| run.populations.at(age) != self.population_at(time_of(age));
        let earliest = (run.populations.first_age()..=run.age())
            .rev()
            .find(differs)
            .map_or(floor, |age| age + 1);

        let mut real = list(&run.replay(earliest, limits)?)?.ok_or(Error::OutOfMemory)?;
        let wind =
            |entry: &Instances| entry.orbit.cells_at(&self.stepper, time_of(earliest), limits);
        let mut phases = self.instances.iter().map(wind).collect::<Result<Vec<_>, _>>()?;
        let mut formed = earliest;
        for age in earliest..self.age {
            limits.spend(4 * real.len())?;
            let mut wound = Vec::with_capacity(real.len());
            for (entry, phase) in self.instances.iter().zip(&phases) {
                for &place in &entry.places {
                    wound.extend(phase.iter().map(|&cell| cell + place));
                }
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
        limits: &mut Limits,
    ) -> Result<Ending, Error> {
        let cycle = self.period().to_u64().filter(|&period| period <= LONGEST_CYCLE);
        let populations = (0..cycle.unwrap_or(0) as i64).map(|time| self.population_at(time));
        let range = populations.clone().min().zip(populations.max());

        let standing = self.instances.iter().filter(|entry| entry.orbit.shift == Cell::ZERO);
        let hulls = standing.flat_map(|Instances { orbit, places }| {
            places.iter().flat_map(|&place| orbit.hull.map(|corner| corner + place))
        });
        Ok(Ending {
            lifespan: run.start.generation() + formed,
            population: self.population_at(formed as i64 - self.age as i64).into(),
            population_range: range.map(|(least, most)| least.into()..=most.into()),
            peak: run.sample(run.populations.peak(formed)),
            ash: corners(hulls).and_then(|[low, high]| {
                Rect::from_edges(low.x.into(), low.y.into(), high.x.into(), high.y.into())
            }),
            census: Classifier::new(&self.stepper)
                .count(&self.instances, limits)?
                .tallies(&self.stepper),
        })
    }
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
