//! A pattern as a list of cells, with the tools to run, split and name such lists.

use num_bigint::BigUint;

use crate::analysis::{Analysis, Limit, Options};
use crate::base::{Error, Monitor};
use crate::geometry::LiveCell;
use crate::object::{Classifier, Instances, ListStepper, Object, Patience, Survey};
use crate::universe::Universe;

/// Times count from its generation, which is even if the background blinks.
pub struct Bench<'a> {
    pub pattern: &'a Universe,
    pub cells: Vec<LiveCell>,
    pub generation: BigUint,
    pub classifier: Classifier,
}

impl<'a> Bench<'a> {
    pub fn of(pattern: &'a Universe, monitor: &mut Monitor) -> Result<Self, Error> {
        let rule = pattern.rule();
        if rule.grid().is_some() {
            return Err(Error::Invalid(format!(
                "ships cannot come from afar on the grid of {rule}"
            )));
        }
        let (classifier, (cells, generation)) =
            (Classifier::of(rule)?, pattern.list_when_even(monitor)?);
        Ok(Self { pattern, cells, generation, classifier })
    }

    pub fn stepper(&self) -> &ListStepper {
        &self.classifier.stepper
    }

    pub fn survey(
        &self,
        cells: &[LiveCell],
        patience: Patience,
        monitor: &mut Monitor,
    ) -> Result<Survey, Error> {
        let budget = self.pattern.settings().budget();
        Survey::with_ships_apart(self.stepper(), cells, patience, &budget, monitor)
    }

    /// A universe that has these cells at this time.
    pub fn universe(&self, cells: &[LiveCell], time: u64) -> Result<Universe, Error> {
        let (rule, settings) = (self.pattern.rule(), self.pattern.settings());
        let mut universe =
            Universe::from_states(cells.iter().map(|&cell| cell.into()), rule, settings)?;
        universe.set_generation(&self.generation + time);
        Ok(universe)
    }

    /// What the cells of one time are at another, by the engines.
    pub fn run(
        &self,
        cells: &[LiveCell],
        [from, to]: [u64; 2],
        monitor: &mut Monitor,
    ) -> Result<Vec<LiveCell>, Error> {
        let mut universe = self.universe(cells, from)?;
        universe.advance_under(to - from, monitor)?;
        universe.try_list()?.ok_or(Error::OutOfMemory)
    }

    /// The time of a generation that is not before the bench's own.
    pub fn time_of(&self, generation: &BigUint) -> u64 {
        u64::try_from(generation - &self.generation).unwrap_or(u64::MAX)
    }

    /// The separate objects of some groups at a time, in reading order.
    pub fn objects<'b>(
        &self,
        groups: impl IntoIterator<Item = &'b Instances>,
        time: u64,
        monitor: &mut Monitor,
    ) -> Result<Vec<Object>, Error> {
        let when = (time as i64, &(&self.generation + time));
        self.classifier.inventory(groups, monitor)?.objects(self.stepper(), when, monitor)
    }
}

impl Universe {
    /// An analysis as a part of longer work, which ends with it if time or memory runs out.
    pub(super) fn analyze_or_stop(
        &self,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Analysis, Error> {
        match self.analyze_with(options, |_| monitor.flow())? {
            Analysis::Undecided(it) if it.limit == Limit::Memory => Err(Error::OutOfMemory),
            analysis => monitor.poll().map(|()| analysis),
        }
    }
}
