//! The pattern stepped one generation at a time, with a record of its populations.

use super::copies::{Copier, capped_population};
use super::guess::populations::Populations;
use super::{Limit, Sample, Undecided};
use crate::base::{Engine, Error, Monitor};
use crate::geometry::Motion;

use crate::universe::Universe;

/// Leaping begins after this much stepping. Each doubling of that lets it go 16 times as far.
pub const FIRST_LEAP: u64 = 60_000_000;

pub struct SteppedRun<'a> {
    pub copier: Copier<'a>,
    pub now: Universe,
    pub populations: Populations,
    pub first_population: u64,
    /// [`work_for`](Self::work_for) the generations so far.
    pub work: u64,
}

impl<'a> SteppedRun<'a> {
    pub fn new(copier: Copier<'a>) -> Result<Self, Error> {
        let population = capped_population(copier.start);
        Ok(Self {
            copier,
            now: copier.for_single_steps(copier.start)?,
            populations: Populations::new(population),
            first_population: population,
            work: 0,
        })
    }

    /// A step costs as much as its cells, and a hundred more. A cell that is a byte costs several.
    pub fn work_for(&self, population: u64) -> u64 {
        let each = if self.start().rule().is_two_state_3x3() { 1 } else { 8 };
        population.saturating_mul(each).saturating_add(100)
    }

    pub fn start(&self) -> &'a Universe {
        self.copier.start
    }

    /// The generations since the start.
    pub fn age(&self) -> u64 {
        self.populations.age()
    }

    pub fn step(&mut self, monitor: &mut Monitor) -> Result<(), Error> {
        self.copier.step(&mut self.now, monitor)?;
        self.populations.push(capped_population(&self.now));
        let work = self.work_for(self.populations.latest());
        self.work = self.work.saturating_add(work);
        monitor.charge(work)
    }

    pub fn has_died(&self) -> bool {
        self.populations.latest() == 0 && self.now.is_extinct()
    }

    /// Goes on at a later age. The generations between must hold no new peak.
    pub fn skip_to(&mut self, age: u64, monitor: &mut Monitor) -> Result<(), Error> {
        let mut later = self.fork()?;
        later.advance_under(age - self.age(), monitor)?;
        self.now = self.copier.copy(&later, self.now.settings().engine)?;
        self.populations.resume_at(age, capped_population(&self.now));
        Ok(())
    }

    /// A copy of the present, for long jumps.
    pub fn fork(&self) -> Result<Universe, Error> {
        self.copier.copy(&self.now, Engine::Auto)
    }

    /// The pattern as it was at an earlier age.
    pub fn replay(&self, age: u64, monitor: &mut Monitor) -> Result<Universe, Error> {
        // Tiles are the fastest for the young and chaotic patterns that this is mostly asked of.
        let is_short = self.populations.first_age() == 0;
        let engine = if is_short { self.now.settings().engine } else { Engine::Auto };
        let mut then = self.copier.copy(self.start(), engine)?;
        then.advance_under(age, monitor)?;
        Ok(then)
    }

    pub fn population_at(&self, age: u64, monitor: &mut Monitor) -> Result<u64, Error> {
        match age >= self.populations.first_age() {
            true => Ok(self.populations.at(age)),
            false => Ok(capped_population(&self.replay(age, monitor)?)),
        }
    }

    /// How the pattern has moved, if it is now just as it was at the start.
    pub fn recurrence(&self) -> Result<Option<Motion>, Error> {
        if self.populations.latest() != self.first_population {
            return Ok(None);
        }
        self.now.motion_since(self.start())
    }

    pub fn sample(&self, (age, population): (u64, u64)) -> Sample {
        let population = match population {
            u64::MAX if age == 0 => self.start().population(),
            u64::MAX => self.now.population(),
            _ => population.into(),
        };
        Sample { generation: self.start().generation() + age, population }
    }

    /// The first generation with the greatest population, up to an age.
    pub fn peak(&self, until: u64) -> Sample {
        self.sample(self.populations.peak(until))
    }

    pub fn undecided(&self, limit: Limit) -> Undecided {
        let last = self.sample((self.age(), self.populations.latest()));
        Undecided {
            limit,
            last,
            peak: self.peak(self.age()),
            meeting: None,
            periods_ruled_out: self.age().into(),
        }
    }
}
