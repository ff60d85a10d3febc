//! The pattern stepped one generation at a time, with a record of its populations.

use num_traits::ToPrimitive;

use super::history::History;
use super::medium::{Cell, Medium};
use super::watch::Watch;
use super::{Motion, Sample, period};
use crate::{Engine, Error, Universe};

/// What the work on a list takes for each of its cells, generously.
const BYTES_PER_LISTED_CELL: usize = 256;

pub struct Run<'a> {
    pub start: &'a Universe,
    pub now: Universe,
    pub medium: Medium,
    pub history: History,
    first_population: u64,
}

/// A copy to advance. Two of them may be at work at once, so each has half of the memory.
pub fn working_copy(
    universe: &Universe,
    start: &Universe,
    engine: Engine,
) -> Result<Universe, Error> {
    let mut settings = start.settings().clone();
    (settings.engine, settings.memory) = (engine, settings.memory / 2);
    let tree = universe.tree()?.try_clone()?;
    Universe::from_tree(tree, universe.rule().clone(), universe.generation().clone(), &settings)
}

pub fn capped_population(universe: &Universe) -> u64 {
    universe.population().to_u64().unwrap_or(u64::MAX)
}

/// The cells in reading order, unless there are too many or they are too far out.
pub fn list(universe: &Universe) -> Result<Option<Vec<Cell>>, Error> {
    if universe.population() > (universe.settings().memory / BYTES_PER_LISTED_CELL).into() {
        return Ok(None);
    }
    Ok(universe.tree()?.cells().map(|cells| cells.into_iter().map(Cell::from).collect()))
}

impl<'a> Run<'a> {
    pub fn new(start: &'a Universe) -> Result<Self, Error> {
        let population = capped_population(start);
        // Single steps suit tiles, unless only a tree can hold the pattern.
        let engine = if population < 1 << 25 { Engine::Tiles } else { Engine::HashLife };
        Ok(Self {
            start,
            now: working_copy(start, start, engine)?,
            medium: Medium::of(start.rule()),
            history: History::new(population),
            first_population: population,
        })
    }

    /// The generations since the start.
    pub fn age(&self) -> u64 {
        self.history.age()
    }

    /// The longer side of the bounding box.
    pub fn extent(&self) -> u64 {
        let side = self.now.bounding_box().map(|bounds| bounds.width().max(bounds.height()));
        side.unwrap_or_default().to_u64().unwrap_or(u64::MAX)
    }

    pub fn step(&mut self, watch: &mut Watch) -> Result<(), Error> {
        match watch.advance(&mut self.now, 1u8) {
            Err(Error::OutOfMemory | Error::Limit(_))
                if self.now.settings().engine == Engine::Tiles =>
            {
                self.now = working_copy(&self.now, self.start, Engine::HashLife)?;
                return self.step(watch);
            }
            outcome => outcome?,
        }
        self.history.push(capped_population(&self.now));
        Ok(())
    }

    /// Skips to a later age. The generations between must hold no new peak.
    pub fn leap_to(&mut self, age: u64, watch: &mut Watch) -> Result<(), Error> {
        let mut later = self.fork()?;
        watch.advance(&mut later, age - self.age())?;
        self.now = working_copy(&later, self.start, self.now.settings().engine)?;
        self.history.resume_at(age, capped_population(&self.now));
        Ok(())
    }

    /// A copy of the present, for long jumps.
    pub fn fork(&self) -> Result<Universe, Error> {
        working_copy(&self.now, self.start, Engine::Auto)
    }

    /// The pattern as it was at an earlier age.
    pub fn replay(&self, age: u64, watch: &mut Watch) -> Result<Universe, Error> {
        // Tiles are the fastest for the young and chaotic patterns that this is mostly asked of.
        let is_short = self.history.first_age() == 0;
        let engine = if is_short { self.now.settings().engine } else { Engine::Auto };
        let mut then = working_copy(self.start, self.start, engine)?;
        watch.advance(&mut then, age)?;
        Ok(then)
    }

    /// How the pattern has moved, if it is now just as it was at the start.
    pub fn recurrence(&self) -> Result<Option<Motion>, Error> {
        if self.history.latest() != self.first_population {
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
