//! The measures of a still life, an oscillator or a spaceship whose period is known.

use ahash::AHashSet;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cell::{Cell, for_each_difference};
use super::census::{self, Classifier, MOST_CODED_CELLS};
use super::copies::{list, working_copy};
use super::limits::Limits;
use super::orbit::{Instances, Orbit};
use super::stepper::ListStepper;
use super::{Motion, Periodic, names, period, unfold};
use crate::{Engine, Error, Universe};

/// The most cells, summed over the phases, for which the heat is measured.
const MOST_MEASURED: u64 = 50_000_000;
/// The same for the census, which takes several passes.
const MOST_SPLIT: u64 = 5_000_000;

impl Periodic {
    pub(super) fn new(motion: Motion) -> Self {
        Self {
            motion,
            modulus: None,
            apgcode: None,
            name: None,
            heat: None,
            volatility: None,
            population_range: None,
            symmetry: None,
            census: Vec::new(),
        }
    }

    /// Fills in what is missing, as far as time and memory go. The period stands in any case.
    pub(super) fn complete(mut self, start: &Universe, limits: &mut Limits) -> Result<Self, Error> {
        if let Err(error) = self.measure(start, limits) {
            limits.limit_behind(error)?;
        }
        Ok(self)
    }

    fn measure(&mut self, start: &Universe, limits: &mut Limits) -> Result<(), Error> {
        let stepper = ListStepper::of(start.rule());
        let (period, population) = (self.motion.period.clone(), start.population());
        let work = (&period * &population).to_u64().unwrap_or(u64::MAX);
        if stepper.grid.is_none() {
            let least = self.population_range.as_ref().map(|range| range.start());
            if least.is_some_and(|least| *least > MOST_CODED_CELLS.into()) {
                self.apgcode =
                    Some(format!("ov_{}", census::class(&period, self.motion.moves(), population)));
            }
            self.symmetry = Some(period::symmetry(start)?);
            if self.modulus.is_none() && self.census.is_empty() {
                self.modulus = Some(period::modulus(start, &period, limits)?);
            }
        }
        if work > MOST_MEASURED {
            return Ok(());
        }
        let mut even = working_copy(start, start, Engine::Auto)?;
        limits.advance(&mut even, u8::from(stepper.alternates() && start.generation().bit(0)))?;
        let (Some(cells), Some(period)) = (list(&even)?, period.to_u64()) else {
            return Ok(());
        };
        self.measure_changes(&stepper, &cells, period, limits)?;
        if (self.apgcode.is_none() || work <= MOST_SPLIT)
            && let Some(orbit) = Orbit::of(&stepper, &cells, period, limits)?
        {
            self.identify(&stepper, orbit, work <= MOST_SPLIT, limits)?;
        }
        if stepper.grid.is_none() && self.modulus.is_none() {
            self.modulus = Some(period::modulus(start, &self.motion.period, limits)?);
        }
        Ok(())
    }

    fn measure_changes(
        &mut self,
        stepper: &ListStepper,
        cells: &[Cell],
        period: u64,
        limits: &mut Limits,
    ) -> Result<(), Error> {
        let stands = !self.motion.moves();
        let (mut phase, mut changes, mut rotor) = (cells.to_vec(), 0u64, AHashSet::new());
        let (mut least, mut most) = (cells.len(), cells.len());
        for time in 0..period {
            limits.spend(phase.len())?;
            let next = stepper.step(&phase, time);
            for_each_difference(&phase, &next, |cell| {
                changes += 1;
                if stands {
                    rotor.insert(cell);
                }
            });
            (least, most, phase) = (least.min(next.len()), most.max(next.len()), next);
        }
        self.population_range = Some(BigUint::from(least)..=BigUint::from(most));
        // Where the background blinks, every cell of the plane changes.
        if !stepper.alternates() {
            let stator = cells.iter().filter(|cell| !rotor.contains(cell)).count();
            self.heat = Some(changes as f64 / period as f64);
            self.volatility = stands.then(|| rotor.len() as f64 / (rotor.len() + stator) as f64);
        }
        Ok(())
    }

    fn identify(
        &mut self,
        stepper: &ListStepper,
        orbit: Orbit,
        splits: bool,
        limits: &mut Limits,
    ) -> Result<(), Error> {
        let classifier = Classifier::new(stepper);
        self.apgcode = match stepper.grid {
            None => Some(classifier.apgcode(&orbit, limits)?),
            Some(grid) => unfold::on_plane(stepper, grid, &orbit, limits)?
                .filter(|free| (free.period(), free.shift) == (orbit.period(), orbit.shift))
                .map(|free| classifier.apgcode(&free, limits))
                .transpose()?,
        };
        self.name = self.apgcode.as_ref().and_then(|apgcode| names::find(stepper, apgcode));
        if splits && self.census.is_empty() {
            let whole = Instances { orbit, places: vec![Cell::ZERO] };
            self.census = classifier.count(&[whole], limits)?.tallies(stepper);
        }
        Ok(())
    }
}
