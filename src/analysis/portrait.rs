//! The measures of a still life, an oscillator or a spaceship whose period is known.

use ahash::AHashSet;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::census::{self, Counter, MOST_CODED_CELLS};
use super::medium::{Cell, Medium, for_each_difference};
use super::orbit::{Family, Orbit};
use super::run::{list, working_copy};
use super::watch::Watch;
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
    pub(super) fn complete(mut self, start: &Universe, watch: &mut Watch) -> Result<Self, Error> {
        if let Err(error) = self.measure(start, watch) {
            watch.limit_behind(error)?;
        }
        Ok(self)
    }

    fn measure(&mut self, start: &Universe, watch: &mut Watch) -> Result<(), Error> {
        let medium = Medium::of(start.rule());
        let (period, population) = (self.motion.period.clone(), start.population());
        let work = (&period * &population).to_u64().unwrap_or(u64::MAX);
        if medium.grid.is_none() {
            let least = self.population_range.as_ref().map(|range| range.start());
            if least.is_some_and(|least| *least > MOST_CODED_CELLS.into()) {
                self.apgcode =
                    Some(format!("ov_{}", census::class(&period, self.motion.moves(), population)));
            }
            self.symmetry = Some(period::symmetry(start)?);
            if self.modulus.is_none() && self.census.is_empty() {
                self.modulus = Some(period::modulus(start, &period, watch)?);
            }
        }
        if work > MOST_MEASURED {
            return Ok(());
        }
        let mut even = working_copy(start, start, Engine::Auto)?;
        watch.advance(&mut even, u8::from(medium.alternates() && start.generation().bit(0)))?;
        let (Some(cells), Some(period)) = (list(&even)?, period.to_u64()) else {
            return Ok(());
        };
        self.measure_changes(&medium, &cells, period, watch)?;
        if (self.apgcode.is_none() || work <= MOST_SPLIT)
            && let Some(orbit) = Orbit::of(&medium, &cells, period, watch)?
        {
            self.identify(&medium, orbit, work <= MOST_SPLIT, watch)?;
        }
        if medium.grid.is_none() && self.modulus.is_none() {
            self.modulus = Some(period::modulus(start, &self.motion.period, watch)?);
        }
        Ok(())
    }

    fn measure_changes(
        &mut self,
        medium: &Medium,
        cells: &[Cell],
        period: u64,
        watch: &mut Watch,
    ) -> Result<(), Error> {
        let stands = !self.motion.moves();
        let (mut phase, mut changes, mut rotor) = (cells.to_vec(), 0u64, AHashSet::new());
        let (mut least, mut most) = (cells.len(), cells.len());
        for time in 0..period {
            watch.spend(phase.len())?;
            let next = medium.step(&phase, time);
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
        if !medium.alternates() {
            let stator = cells.iter().filter(|cell| !rotor.contains(cell)).count();
            self.heat = Some(changes as f64 / period as f64);
            self.volatility = stands.then(|| rotor.len() as f64 / (rotor.len() + stator) as f64);
        }
        Ok(())
    }

    fn identify(
        &mut self,
        medium: &Medium,
        orbit: Orbit,
        splits: bool,
        watch: &mut Watch,
    ) -> Result<(), Error> {
        let counter = Counter::new(medium);
        self.apgcode = match medium.grid {
            None => Some(counter.apgcode(&orbit, watch)?),
            Some(grid) => unfold::on_plane(medium, grid, &orbit, watch)?
                .filter(|free| (free.period(), free.shift) == (orbit.period(), orbit.shift))
                .map(|free| counter.apgcode(&free, watch))
                .transpose()?,
        };
        self.name = self.apgcode.as_ref().and_then(|apgcode| names::find(medium, apgcode));
        if splits && self.census.is_empty() {
            let whole = Family { orbit, places: vec![Cell::ZERO] };
            self.census = counter.count(&[whole], watch)?.tallies(medium);
        }
        Ok(())
    }
}
