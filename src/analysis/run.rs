//! The pattern stepped one generation at a time, with a record of its populations.

use num_traits::ToPrimitive;

use super::copies::{capped_population, working_copy};
use super::limits::Limits;
use super::populations::Populations;
use super::stepper::ListStepper;
use super::{Motion, Sample, period};
use crate::{Engine, Error, Universe};

pub struct SteppedRun<'a> {
    pub start: &'a Universe,
    pub now: Universe,
    pub stepper: ListStepper,
    pub populations: Populations,
    first_population: u64,
}

impl<'a> SteppedRun<'a> {
    pub fn new(start: &'a Universe) -> Result<Self, Error> {
        let population = capped_population(start);
        // Single steps suit tiles, unless only a tree can hold the pattern.
        let engine = if population < 1 << 25 { Engine::Tiles } else { Engine::HashLife };
        Ok(Self {
            start,
            now: working_copy(start, start, engine)?,
            stepper: ListStepper::of(start.rule()),
            populations: Populations::new(population),
            first_population: population,
        })
    }

    /// The generations since the start.
    pub fn age(&self) -> u64 {
        self.populations.age()
    }

    /// The longer side of the bounding box.
    pub fn extent(&self) -> u64 {
        let side = self.now.bounding_box().map(|bounds| bounds.width().max(bounds.height()));
        side.unwrap_or_default().to_u64().unwrap_or(u64::MAX)
    }

    pub fn step(&mut self, limits: &mut Limits) -> Result<(), Error> {
        match limits.advance(&mut self.now, 1u8) {
            Err(Error::OutOfMemory | Error::Limit(_))
                if self.now.settings().engine == Engine::Tiles =>
            {
                self.now = working_copy(&self.now, self.start, Engine::HashLife)?;
                return self.step(limits);
            }
            outcome => outcome?,
        }
        self.populations.push(capped_population(&self.now));
        limits.charge(self.populations.latest())
    }

    /// Skips to a later age. The generations between must hold no new peak.
    pub fn leap_to(&mut self, age: u64, limits: &mut Limits) -> Result<(), Error> {
        let mut later = self.fork()?;
        limits.advance(&mut later, age - self.age())?;
        self.now = working_copy(&later, self.start, self.now.settings().engine)?;
        self.populations.resume_at(age, capped_population(&self.now));
        Ok(())
    }

    /// A copy of the present, for long jumps.
    pub fn fork(&self) -> Result<Universe, Error> {
        working_copy(&self.now, self.start, Engine::Auto)
    }

    /// The pattern as it was at an earlier age.
    pub fn replay(&self, age: u64, limits: &mut Limits) -> Result<Universe, Error> {
        // Tiles are the fastest for the young and chaotic patterns that this is mostly asked of.
        let is_short = self.populations.first_age() == 0;
        let engine = if is_short { self.now.settings().engine } else { Engine::Auto };
        let mut then = working_copy(self.start, self.start, engine)?;
        limits.advance(&mut then, age)?;
        Ok(then)
    }

    /// How the pattern has moved, if it is now just as it was at the start.
    pub fn recurrence(&self) -> Result<Option<Motion>, Error> {
        if self.populations.latest() != self.first_population {
            return Ok(None);
        }
        period::recurrence(self.start, &self.now)
    }

    pub fn sample(&self, (age, population): (u64, u64)) -> Sample {
        let population = match population {
            u64::MAX if age == 0 => self.start.population(),
            u64::MAX => self.now.population(),
            _ => population.into(),
        };
        Sample { generation: self.start.generation() + age, population }
    }
}
