//! Groups of cells that repeat when left alone.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ahash::{AHashMap, AHashSet};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::ListStepper;
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Flight, LiveCell, corners, for_each_change, moved};

/// The longest cycle of populations that is gone through.
const LONGEST_CYCLE: u64 = 1 << 20;

/// A still life, an oscillator or a spaceship, or several that keep pace.
#[derive(Clone)]
pub struct Orbit {
    /// At time 0.
    pub cells: Vec<LiveCell>,
    /// For each phase.
    pub populations: Vec<u64>,
    pub flight: Flight,
    envelope: OnceCell<Vec<Cell>>,
}

impl Orbit {
    /// `None` unless the cells are back within `limit` generations.
    pub fn of(
        stepper: &ListStepper,
        cells: &[LiveCell],
        limit: u64,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, Error> {
        let (mut phase, mut populations, mut boxes) = (cells.to_vec(), Vec::new(), Vec::new());
        for time in 0..limit {
            populations.push(phase.len() as u64);
            boxes.extend(corners(phase.iter().copied()));
            phase = stepper.step(&phase, time, monitor)?;
            if phase.is_empty() {
                break;
            }
            if let Some(shift) = stepper.shift_between(cells, &phase, time + 1) {
                let flight = Flight::of_phases(&boxes, shift);
                return Ok(Some(Self {
                    cells: cells.to_vec(),
                    populations,
                    flight,
                    envelope: OnceCell::new(),
                }));
            }
        }
        Ok(None)
    }

    pub fn period(&self) -> u64 {
        self.flight.period
    }

    pub fn moves(&self) -> bool {
        self.flight.moves()
    }

    pub fn moved(&self, shift: Cell) -> Self {
        let (cells, populations) = (moved(&self.cells, shift), self.populations.clone());
        Self { cells, populations, flight: self.flight.moved(shift), envelope: OnceCell::new() }
    }

    /// The same object, whose time 0 is this time.
    pub fn starting_at(
        &self,
        stepper: &ListStepper,
        time: i64,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let cells = self.cells_at(stepper, time, monitor)?;
        let lost = || Error::Invalid("the object is out of step with the background".into());
        Self::of(stepper, &cells, self.period(), monitor)?.ok_or_else(lost)
    }

    /// Every cell that is alive in some phase, in reading order. Those of a ship are brought back by its
    /// way so far, rounded down, which is the same for all that keep its pace.
    pub fn envelope(&self, stepper: &ListStepper, monitor: &mut Monitor) -> Result<&[Cell], Error> {
        if let Some(known) = self.envelope.get() {
            return Ok(known);
        }
        let (mut phase, mut cells) =
            (self.cells.clone(), AHashSet::from_iter(self.cells.iter().map(|it| it.at)));
        for time in 1..self.period() {
            let next = stepper.step(&phase, time - 1, monitor)?;
            if self.moves() {
                let [x, y] = (self.flight.shift * time as i64)
                    .axes()
                    .map(|way| way.div_euclid(self.period() as i64));
                cells.extend(next.iter().map(|cell| cell.at - Cell { x, y }));
            } else {
                for_each_change(&phase, &next, |cell, state| {
                    cells.extend((state != 0).then_some(cell))
                });
            }
            phase = next;
        }
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        Ok(self.envelope.get_or_init(|| cells))
    }

    /// The cells at any time, past or future.
    pub fn cells_at(
        &self,
        stepper: &ListStepper,
        time: i64,
        monitor: &mut Monitor,
    ) -> Result<Vec<LiveCell>, Error> {
        let period = self.period() as i64;
        let shift = self.flight.shift * time.div_euclid(period);
        let mut cells = moved(&self.cells, shift);
        for time in 0..time.rem_euclid(period) {
            cells = stepper.step(&cells, time as u64, monitor)?;
        }
        Ok(cells)
    }
}

/// Copies of one orbit, in the same phase and orientation.
#[derive(Clone)]
pub struct Instances {
    pub orbit: Orbit,
    /// How far each copy is from the orbit's own cells.
    pub places: Vec<Cell>,
}

impl Instances {
    pub fn one(orbit: Orbit) -> Self {
        Self { orbit, places: vec![Cell::ZERO] }
    }

    pub fn flights(&self) -> impl Iterator<Item = Flight> {
        self.places.iter().map(|&place| self.orbit.flight.moved(place))
    }

    /// Each copy as an orbit of its own.
    pub fn orbits(&self) -> impl Iterator<Item = Orbit> {
        self.places.iter().map(|&place| self.orbit.moved(place))
    }

    /// Some cells of the orbit, in the place of each copy.
    pub fn placed(&self, cells: &[LiveCell]) -> impl Iterator<Item = LiveCell> {
        self.places.iter().flat_map(move |&place| cells.iter().map(move |&cell| cell + place))
    }
}

/// For each period, the total population in each phase.
#[derive(Default)]
pub struct PhasePopulations(BTreeMap<u64, Vec<u64>>);

impl PhasePopulations {
    pub fn of<'a>(all: impl IntoIterator<Item = &'a Instances>) -> Self {
        let mut sums = Self::default();
        all.into_iter().for_each(|it| sums.add(&it.orbit.populations, it.places.len() as u64));
        sums
    }

    pub fn add(&mut self, phases: &[u64], copies: u64) {
        let totals = self.0.entry(phases.len() as u64).or_insert_with(|| vec![0; phases.len()]);
        totals.iter_mut().zip(phases).for_each(|(total, population)| *total += population * copies);
    }

    pub fn at(&self, time: i64) -> u64 {
        self.0.iter().map(|(&period, totals)| totals[time.rem_euclid(period as i64) as usize]).sum()
    }

    /// The time after which all are in the same phase again.
    pub fn period(&self) -> BigUint {
        self.0.keys().fold(1u8.into(), |all, &period| all.lcm(&period.into()))
    }

    /// The period, if it is short enough to go through.
    pub fn short_period(&self) -> Option<u64> {
        self.period().to_u64().filter(|&period| period <= LONGEST_CYCLE)
    }

    pub fn range(&self) -> Option<RangeInclusive<BigUint>> {
        let populations = (0..self.short_period()? as i64).map(|time| self.at(time));
        Some(populations.clone().min()?.into()..=populations.max()?.into())
    }
}

/// Finds the orbits of groups of cells. Equal groups are stepped once.
pub struct OrbitFinder<'a> {
    stepper: &'a ListStepper,
    known: AHashMap<Vec<LiveCell>, Option<usize>>,
    pub instances: Vec<Instances>,
}

impl<'a> OrbitFinder<'a> {
    pub fn new(stepper: &'a ListStepper) -> Self {
        Self { stepper, known: AHashMap::new(), instances: Vec::new() }
    }

    /// Takes a group that repeats within the limit, and gives its index among the instances. Of
    /// equal groups, the limit of the first counts.
    pub fn add(
        &mut self,
        group: &[LiveCell],
        limit: u64,
        monitor: &mut Monitor,
    ) -> Result<Option<usize>, Error> {
        monitor.spend(group.len())?;
        let Some(place) = group.first().map(|first| self.stepper.free_part(first.at)) else {
            return Ok(None);
        };
        let shape = moved(group, place * -1);
        let entry = match self.known.get(&shape) {
            Some(&entry) => entry,
            None => {
                let entry = Orbit::of(self.stepper, &shape, limit, monitor)?.map(|orbit| {
                    self.instances.push(Instances { orbit, places: Vec::new() });
                    self.instances.len() - 1
                });
                *self.known.entry(shape).or_insert(entry)
            }
        };
        Ok(entry.inspect(|&entry| self.instances[entry].places.push(place)))
    }
}
