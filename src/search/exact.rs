//! The exact path: a soup's fate as an analysis finds it, within a limit of work.

use num_traits::ToPrimitive;

use crate::analysis::{Analysis, Limit, Options};
use crate::base::{Control, Engine, Error, Monitor, Progress, Settings};
use crate::object::Tally;
use crate::rule::Rule;
use crate::universe::Universe;

/// In live cells, summed over the generations. Lidka takes 5 x 10^7.
const WORK: u64 = 500_000_000;
/// Twice what the quick path runs. Leaping further through a replicator takes minutes.
const MOST_GENERATIONS: u64 = 1 << 17;

pub enum Fate {
    Settles {
        lifespan: u64,
        census: Vec<Tally>,
    },
    /// With the kind of the analysis.
    Unsettled(&'static str),
}

pub struct Exact {
    pub rule: Rule,
    pub settings: Settings,
}

impl Exact {
    /// The error is [`Error::Cancelled`] if the control stops it.
    pub fn fate(&self, cells: &[(i64, i64)], control: &Control) -> Result<Fate, Error> {
        let soup = Universe::from_cells(cells.iter().copied(), &self.rule, &self.settings)?;
        fate_of(&soup, control)
    }

    /// The fate of what the naive stepper makes of the cells in so many generations.
    pub fn naive_fate(
        &self,
        cells: &[(i64, i64)],
        generations: u64,
        control: &Control,
    ) -> Result<Fate, Error> {
        let naive = Settings { engine: Engine::Naive, ..self.settings.clone() };
        let mut soup = Universe::from_cells(cells.iter().copied(), &self.rule, &naive)?;
        soup.advance_under(generations, &mut Monitor::new(control.clone(), Progress::default()))?;
        soup.set_settings(&self.settings)?;
        fate_of(&soup, control)
    }
}

/// The lifespan counts from the universe's generation.
fn fate_of(soup: &Universe, control: &Control) -> Result<Fate, Error> {
    let options = Options { max_generations: MOST_GENERATIONS, ..Options::default() };
    let monitor = &mut Monitor::new(control.clone(), Progress::default()).allowing(WORK);
    Ok(match soup.analyze_under(&options, monitor)? {
        Analysis::Empty => Fate::Settles { lifespan: 0, census: Vec::new() },
        Analysis::Periodic(periodic) => Fate::Settles { lifespan: 0, census: periodic.census },
        Analysis::Dies(ending) | Analysis::Settles(ending) => Fate::Settles {
            lifespan: (ending.lifespan - soup.generation()).to_u64().unwrap_or(u64::MAX),
            census: ending.census,
        },
        // These limits are not the soup's own, so they must leave no mark on a haul.
        Analysis::Undecided(it) if it.limit == Limit::Memory => return Err(Error::OutOfMemory),
        Analysis::Undecided(it) if it.limit == Limit::Cancelled => return Err(Error::Cancelled),
        other => Fate::Unsettled(other.kind()),
    })
}
