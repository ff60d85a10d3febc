//! Going through the phases of a periodic pattern on the engines, for what needs no list of cells.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::copies::{Copier, capped_population, distinct_squares};
use crate::base::{Error, Monitor};
use crate::geometry::{Motion, Rect};
use crate::object::{Instances, PhasePopulations};
use crate::universe::Universe;

/// What is cheap, in distinct squares summed over the phases. A step costs about a hundred more.
const MOST_SQUARES: u64 = 10_000_000;
/// What is affordable, in cells summed over the phases.
const MOST_CELLS: u64 = 2_000_000_000;

pub struct PhaseMeasures {
    populations: Vec<u64>,
    /// The box around all of them.
    pub bounds: Option<Rect>,
}

impl PhaseMeasures {
    pub fn if_cheap(
        pattern: &Universe,
        motion: &Motion,
        copier: Copier,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, Error> {
        let period = motion.period.to_u64().unwrap_or(u64::MAX);
        if (distinct_squares(pattern)? + 100).saturating_mul(period) > MOST_SQUARES
            || pattern.population().bits() > 60
        {
            return Ok(None);
        }
        Self::of(pattern, period, copier, monitor).map(Some)
    }

    pub fn if_affordable(
        pattern: &Universe,
        motion: &Motion,
        copier: Copier,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, Error> {
        let cells = &motion.period * pattern.population();
        match motion.period.to_u64().filter(|_| cells <= MOST_CELLS.into()) {
            Some(period) => Self::of(pattern, period, copier, monitor).map(Some),
            None => Self::if_cheap(pattern, motion, copier, monitor),
        }
    }

    fn of(
        pattern: &Universe,
        period: u64,
        copier: Copier,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let mut phases =
            Self { populations: vec![capped_population(pattern)], bounds: pattern.bounding_box() };
        if period > 1 {
            let mut phase = copier.for_single_steps(pattern)?;
            for _ in 1..period {
                copier.step(&mut phase, monitor)?;
                phases.populations.push(capped_population(&phase));
                phases.bounds = phases
                    .bounds
                    .into_iter()
                    .chain(phase.bounding_box())
                    .reduce(|a, b| a.union(&b));
            }
        }
        Ok(phases)
    }

    /// The least and the greatest population, together with some other objects.
    pub fn population_range(&self, others: &[Instances]) -> Option<RangeInclusive<BigUint>> {
        let mut all = PhasePopulations::of(others);
        all.add(&self.populations, 1);
        all.range()
    }
}
