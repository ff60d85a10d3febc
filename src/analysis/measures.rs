//! The measures of a still life, an oscillator or a spaceship whose period is known.

use ahash::AHashSet;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::copies::Copier;
use super::phase_measures::PhaseMeasures;
use super::{Limit, Options, Periodic, period};
use crate::base::{Engine, Error, Monitor};
use crate::geometry::{Cell, Motion, for_each_difference};
use crate::object::{
    Classifier, Instances, Kind, LARGEST_AREA, ListStepper, MOST_CODED_CELLS, Orbit, names, unfold,
};
use crate::universe::Universe;

/// The most cells, summed over the phases, for which the heat is measured.
const MOST_MEASURED: u64 = 50_000_000;
/// The same for the census, which takes several passes.
pub const MOST_SPLIT: u64 = 5_000_000;

/// The pattern's least period and its measures, if it is back after `claimed` generations.
pub fn confirmed(
    copier: Copier,
    claimed: &BigUint,
    options: &Options,
    monitor: &mut Monitor,
) -> Result<Option<Periodic>, Error> {
    let found = period::confirm(copier.start, claimed, copier, monitor)?;
    let periodic = found.map(|(motion, modulus)| Periodic { modulus, ..Periodic::new(motion) });
    periodic.map(|periodic| periodic.complete(copier, options, monitor)).transpose()
}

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
            rotor: None,
            stator: None,
            objects: Vec::new(),
            rule_range: None,
        }
    }

    /// Fills in what is missing, as far as time and memory go. The period stands in any case.
    pub(super) fn complete(
        mut self,
        copier: Copier,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        if let Err(error) = self.measure(copier, options, monitor) {
            Limit::behind(error, monitor)?;
        }
        Ok(self)
    }

    fn measure(
        &mut self,
        copier: Copier,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let (start, rule) = (copier.start, copier.start.rule());
        let work = (&self.motion.period * start.population()).to_u64().unwrap_or(u64::MAX);
        if rule.grid().is_none() {
            if rule.is_two_state_3x3() && self.is_oversized(start) {
                self.apgcode = Some(Kind::oversized(&self.motion, &start.population()).apgcode);
            }
            self.symmetry = Some(period::symmetry(start, monitor)?);
            // With a census, the period may be that of many oscillators, and too long to run.
            if self.modulus.is_none() && (self.census.is_empty() || work <= MOST_MEASURED) {
                self.modulus = Some(period::modulus(copier, &self.motion.period, monitor)?);
            }
        }
        if work <= MOST_MEASURED && rule.is_two_state_3x3() {
            self.measure_on_lists(copier, work, options, monitor)?;
        }
        if self.population_range.is_none() {
            let phases = match options.period {
                Some(_) => PhaseMeasures::if_cheap(start, &self.motion, copier, monitor)?,
                None => PhaseMeasures::if_affordable(start, &self.motion, copier, monitor)?,
            };
            self.population_range = phases.and_then(|phases| phases.population_range(&[]));
        }
        Ok(())
    }

    fn measure_on_lists(
        &mut self,
        copier: Copier,
        work: u64,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let (start, rule) = (copier.start, copier.start.rule());
        let (stepper, mut even) = (ListStepper::of(rule), copier.copy(start, Engine::Auto)?);
        let lead = u8::from(rule.is_odd_time(start.generation()));
        even.advance_under(lead, monitor)?;
        let (Some(cells), Some(period)) = (copier.try_list(&even)?, self.motion.period.to_u64())
        else {
            return Ok(());
        };
        self.measure_changes(&stepper, &cells, period, monitor)?;
        let splits = self.census.is_empty() && (work <= MOST_SPLIT || options.objects);
        if (self.apgcode.is_none() || splits)
            && let Some(orbit) = Orbit::of(&stepper, &cells, period, monitor)?
        {
            let classifier = Classifier::new(&stepper);
            self.identify(&classifier, &orbit, monitor)?;
            let whole = [Instances::one(orbit)];
            if splits {
                self.census = classifier.count(&whole, monitor)?.tallies(&stepper);
            }
            if splits && options.objects {
                self.objects =
                    classifier.objects(&whole, -i64::from(lead), start.generation(), monitor)?;
            }
        }
        Ok(())
    }

    /// Whether it is sure that no phase has an apgcode. Each grows into this one at no more than the
    /// speed of light.
    fn is_oversized(&self, start: &Universe) -> bool {
        let growth = BigInt::from(self.motion.period.clone()) * 2u8;
        let least_side = |side: BigUint| (BigInt::from(side) - &growth).max(1.into()) + 2u8;
        let least_area =
            start.bounding_box().map(|it| least_side(it.width()) * least_side(it.height()));
        let least_population = self.population_range.as_ref().map(|range| range.start());
        // A hexagonal rotation can make a box far smaller.
        (least_area > Some(LARGEST_AREA.into()) && !start.rule().is_hexagonal())
            || least_population > Some(&MOST_CODED_CELLS.into())
    }

    fn measure_changes(
        &mut self,
        stepper: &ListStepper,
        cells: &[Cell],
        period: u64,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let stands = !self.motion.moves();
        let (mut phase, mut changes, mut rotor) = (cells.to_vec(), 0u64, AHashSet::<Cell>::new());
        let (mut least, mut most) = (cells.len(), cells.len());
        for time in 0..period {
            monitor.spend(phase.len())?;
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
            (self.rotor, self.stator) =
                stands.then(|| (BigUint::from(rotor.len()), BigUint::from(stator))).unzip();
        }
        Ok(())
    }

    fn identify(
        &mut self,
        classifier: &Classifier,
        orbit: &Orbit,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let stepper = &classifier.stepper;
        self.apgcode = match stepper.grid {
            None => Some(classifier.apgcode(orbit, monitor)?),
            Some(grid) => unfold::on_plane(stepper, grid, orbit, monitor)?
                .filter(|free| {
                    (free.period(), free.flight.shift) == (orbit.period(), orbit.flight.shift)
                })
                .map(|free| classifier.apgcode(&free, monitor))
                .transpose()?,
        };
        self.name = self.apgcode.as_ref().and_then(|apgcode| names::find(stepper, apgcode));
        Ok(())
    }
}
