//! Going through the phases of a periodic pattern on the engines, for what needs no list of cells.

use num_traits::ToPrimitive;

use crate::analysis::copies::{Copier, capped_population, distinct_squares};
use crate::base::{Engine, Error, Monitor};
use crate::engine::series::Series;
use crate::geometry::{Motion, Rect};
use crate::kernel::{InstructionSet, Stepper};

use crate::universe::Universe;

/// What is cheap, in distinct squares summed over the phases. A step costs about a hundred more.
const MOST_SQUARES: u64 = 10_000_000;
/// What is affordable, in cells summed over the phases.
const MOST_CELLS: u64 = 4_000_000_000;

pub struct PhaseMeasures {
    pub populations: Vec<u64>,
    /// The box around all of them, unless it moves.
    pub bounds: Option<Rect>,
}

impl PhaseMeasures {
    pub fn if_affordable(
        pattern: &Universe,
        motion: &Motion,
        copier: Copier,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, Error> {
        let (cells, period) = (pattern.population(), &motion.period);
        let is_affordable = cells.bits() <= 60
            && (period * &cells <= MOST_CELLS.into()
                || period * (distinct_squares(pattern)? + 100) <= MOST_SQUARES.into());
        let period = period.to_u64().filter(|_| is_affordable);
        let rule = pattern.rule();
        let measure = if motion.moves() && rule.is_two_state_3x3() && rule.grid().is_none() {
            Self::of_ship
        } else {
            Self::of
        };
        period.map(|period| measure(pattern, period, copier, monitor)).transpose()
    }

    /// A ship's box is of no use, and without it far less has to be stepped.
    fn of_ship(
        pattern: &Universe,
        period: u64,
        copier: Copier,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let (mut phase, mut populations) =
            (copier.copy(pattern, Engine::HashLife)?, vec![capped_population(pattern)]);
        let mut series = Series::new(
            Stepper::new(pattern.rule().tables(), InstructionSet::default()),
            pattern.settings().pool(),
        );
        while (populations.len() as u64) < period {
            phase.advance_to(&(pattern.generation() + (populations.len() - 1)), monitor)?;
            let from_odd = phase.generation().bit(0);
            populations.extend(series.populations(phase.tree_mut()?, from_odd, monitor)?);
        }
        populations.truncate(period as usize);
        Ok(Self { populations, bounds: None })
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
}
