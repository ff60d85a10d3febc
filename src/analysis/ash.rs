//! The proof that a pattern has settled, and the generation at which it did.
//!
//! The cells are followed through a window of time, and put in one cluster whenever they come close
//! enough to share a neighbour. The pattern has settled if each cluster repeats alone and no two
//! ever come that close. Times count from the start of the window, a little ahead of the run.

use ahash::AHashSet;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::run::SteppedRun;
use super::{Ending, Options, period};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Flight, Motion, Rect, corners};
use crate::object::{
    Classifier, Instances, ListStepper, OrbitFinder, PhasePopulations, groups_after,
};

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
    pub fn of(run: &SteppedRun, window: u64, monitor: &mut Monitor) -> Result<Option<Self>, Error> {
        let lead = window / 4 * 2;
        if let Some(stepper) = &run.stepper
            && let Some(cells) = run.copier.try_list(&run.now)?
            && let Some(instances) = periodic_clusters(stepper, &cells, (lead, window), monitor)?
        {
            return Self::new(stepper, instances, run.age() + lead, window, monitor);
        }
        Ok(None)
    }

    /// Of clusters that were followed from `age` through the window.
    pub fn new(
        stepper: &ListStepper,
        instances: Vec<Instances>,
        age: u64,
        window: u64,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, Error> {
        let mut ash = Self {
            stepper: *stepper,
            age,
            populations: PhasePopulations::of(&instances),
            instances,
            encounter: None,
            apart_since: i128::MIN,
        };
        Ok(ash.find_encounters(window, monitor)?.then_some(ash))
    }

    /// `false` if two clusters keep pace so closely that only a longer window can tell them apart.
    fn find_encounters(&mut self, window: u64, monitor: &mut Monitor) -> Result<bool, Error> {
        let endless = self.stepper.endless_axes();
        for (at, a) in self.instances.iter().enumerate() {
            monitor.spend(at)?;
            // Copies of one orbit, like any two that keep pace, have shown all in a common period.
            for b in &self.instances[..at] {
                let keep_pace = a.orbit.flight.keeps_pace_with(&b.orbit.flight);
                if keep_pace && a.orbit.period().lcm(&b.orbit.period()) <= window {
                    continue;
                }
                for &place in &a.places {
                    monitor.spend(b.places.len())?;
                    let ours = a.orbit.flight.moved(place);
                    for times in b.flights().filter_map(|theirs| ours.close_times(&theirs, endless))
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
        let [dx, dy] =
            first.flight.shift.axes().map(|way| BigInt::from(&period / first.period()) * way);
        let keep_pace =
            self.instances.iter().all(|other| first.flight.keeps_pace_with(&other.orbit.flight));
        keep_pace.then_some(Motion { period, dx, dy })
    }

    /// Whether two clusters might change places in a part of their period.
    pub fn shares_a_hull(&self) -> bool {
        let mut hulls = AHashSet::new();
        !self
            .instances
            .iter()
            .flat_map(Instances::flights)
            .all(|it| hulls.insert((it.period, it.hull)))
    }

    /// Whether every cluster stays clear of a standing box from some time on.
    pub fn has_left(&self, bounds: &Rect, since: i128) -> bool {
        bounds.corners().is_some_and(|hull| {
            let (standing, endless) =
                (Flight::of_phases(&[hull], Cell::ZERO), self.stepper.endless_axes());
            let flights = self.instances.iter().flat_map(Instances::flights);
            flights
                .filter_map(|it| standing.close_times(&it, endless))
                .all(|times| *times.end() < since)
        })
    }

    /// The age from which the run has been just these clusters, wound back. It may lie ahead.
    /// Nothing before `floor` is looked at.
    pub fn formed_at(
        &self,
        run: &SteppedRun,
        floor: u64,
        monitor: &mut Monitor,
    ) -> Result<u64, Error> {
        let time_of = |age: u64| age as i64 - self.age as i64;
        let differs = |&age: &u64| run.populations.at(age) != self.populations.at(time_of(age));
        let earliest = (run.populations.first_age()..=run.age())
            .rev()
            .find(differs)
            .map_or(floor, |age| age + 1);

        let mut real = run.copier.list(&run.replay(earliest, monitor)?)?;
        let wind =
            |entry: &Instances| entry.orbit.cells_at(&self.stepper, time_of(earliest), monitor);
        let mut phases = self.instances.iter().map(wind).collect::<Result<Vec<_>, _>>()?;
        let mut formed = earliest;
        for age in earliest..self.age {
            monitor.spend(4 * real.len())?;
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
        monitor: &mut Monitor,
    ) -> Result<Ending, Error> {
        let (classifier, time) = (Classifier::new(&self.stepper), formed as i64 - self.age as i64);
        let mut ending =
            Ending::new(run.sample((formed, self.populations.at(time))), run.peak(formed));
        let standing = self.instances.iter().filter(|it| !it.orbit.moves());
        ending.ash = corners(standing.flat_map(|it| it.placed(&it.orbit.flight.hull)))
            .and_then(Rect::between);
        ending.population_range = self.populations.range();
        ending.census = classifier.count(&self.instances, monitor)?.tallies(&self.stepper);
        ending.motion = self.common_motion();
        if let Some(motion) = ending.motion.as_ref().filter(|_| formed > 0 && self.shares_a_hull())
        {
            let least = period::confirm(&run.now, &motion.period, run.copier, monitor)?;
            ending.motion = least.map(|(motion, _)| motion);
        }
        if options.objects {
            ending.objects =
                classifier.objects(&self.instances, time, &ending.lifespan, monitor)?;
        }
        Ok(ending)
    }
}

/// The clusters that the cells form after `lead` generations, if each repeats alone within the window.
pub fn periodic_clusters(
    stepper: &ListStepper,
    cells: &[Cell],
    (lead, window): (u64, u64),
    monitor: &mut Monitor,
) -> Result<Option<Vec<Instances>>, Error> {
    let mut finder = OrbitFinder::new(stepper, window);
    for cluster in groups_after(stepper, cells, (lead, window), monitor, |sets, shares, _| {
        sets.join_all(shares)
    })? {
        if !finder.add(&cluster, monitor)? {
            return Ok(None);
        }
    }
    Ok(Some(finder.instances))
}
