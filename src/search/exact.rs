//! The exact path: a soup's fate as an analysis finds it, within a limit of work.

use num_traits::ToPrimitive;

use super::runaway::Lookout;
use crate::analysis::{Analysis, Limit, Options};
use crate::base::{Control, Engine, Error, Monitor, Progress, Settings, Stop};
use crate::geometry::LiveCell;
use crate::object::{ListStepper, Tally};
use crate::rule::Rule;
use crate::universe::Universe;

/// In live cells, summed over the generations. Lidka takes 5 x 10^7.
const WORK: u64 = 500_000_000;
/// Most soups have settled by then, and the others are first watched for running away.
const FIRST_WORK: u64 = 1_000_000;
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
    rule: Rule,
    settings: Settings,
    lookout: Lookout,
}

impl Exact {
    pub fn new(rule: &Rule, settings: Settings) -> Result<Self, Error> {
        Ok(Self { rule: rule.clone(), settings, lookout: Lookout::new(ListStepper::of(rule)?) })
    }

    /// The error is [`Error::Cancelled`] if the control stops it. A soup `is_hard` if the quick path
    /// has given it up.
    pub fn fate(
        &mut self,
        cells: &[LiveCell],
        is_hard: bool,
        control: &Control,
    ) -> Result<Fate, Error> {
        let soup =
            Universe::from_states(cells.iter().map(|&it| it.into()), &self.rule, &self.settings)?;
        if !is_hard
            && let fate = fate_of(&soup, FIRST_WORK, control)?
            && !matches!(fate, Fate::Unsettled("undecided"))
        {
            return Ok(fate);
        }
        match self
            .lookout
            .runs_away(&soup, &mut Monitor::new(control.clone(), Progress::default()))?
        {
            true => Ok(Fate::Unsettled("grows")),
            false => fate_of(&soup, WORK, control),
        }
    }

    /// The fate of what the naive stepper makes of the cells in so many generations.
    pub fn naive_fate(
        &self,
        cells: &[LiveCell],
        generations: u64,
        control: &Control,
    ) -> Result<Fate, Error> {
        let naive = Settings { engine: Engine::Naive, ..self.settings.clone() };
        let mut soup =
            Universe::from_states(cells.iter().map(|&it| it.into()), &self.rule, &naive)?;
        soup.advance_under(generations, &mut Monitor::new(control.clone(), Progress::default()))?;
        soup.set_settings(&self.settings)?;
        fate_of(&soup, WORK, control)
    }
}

/// The lifespan counts from the universe's generation.
fn fate_of(soup: &Universe, work: u64, control: &Control) -> Result<Fate, Error> {
    let options =
        Options { max_generations: MOST_GENERATIONS, is_census_enough: true, ..Options::default() };
    let monitor = &mut Monitor::new(control.clone(), Progress::default()).allowing(work);
    Ok(match soup.analyze_under(&options, monitor)? {
        Analysis::Empty => Fate::Settles { lifespan: 0, census: Vec::new() },
        // The census was cut short.
        Analysis::Periodic(periodic) if periodic.census.is_empty() => {
            monitor
                .stop()
                .filter(|&it| it != Stop::Work)
                .map_or(Ok(()), |_| Err(Error::Cancelled))?;
            Fate::Unsettled("undecided")
        }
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
