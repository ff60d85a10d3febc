//! What a pattern is, or what it becomes.
//!
//! ```
//! use life_explorer::Universe;
//! use life_explorer::analysis::Analysis;
//!
//! let r_pentomino: Universe = "b2o$2o$bo!".parse()?;
//! let Analysis::Settles(ending) = r_pentomino.analyze()? else { unreachable!() };
//! assert_eq!(ending.lifespan, 1103u32.into());
//! assert_eq!((ending.census[0].count, ending.census[0].name), (8, Some("block")));
//! # Ok::<(), life_explorer::Error>(())
//! ```

// `verdict` walks through the pattern's future, by single steps (`run`, `settling`) and by leaps
// (`scout`). What it sees only prompts a `guess`. The `prover` accepts or rejects that, and all else is
// worked out afterwards (`describe`). A `census` needs no future.
mod canvas;
mod census;
mod copies;
mod describe;
mod findings;
mod growth;
mod guess;
mod hearing;
mod prover;
mod record;
mod run;
mod scout;
mod separate;
mod settling;
#[cfg(test)]
mod tests;
mod verdict;

use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

pub use crate::geometry::Motion;
pub use crate::object::names::apgcode_of;
pub use crate::object::{Course, Object, Tally};
pub use census::{ActivePart, Census, CensusOptions};
pub use findings::{
    Analysis, Changes, Ending, Growth, Limit, Linear, Periodic, RuleRange, Sample, Stream,
    Undecided,
};
pub use record::Record;

use crate::base::{Error, Monitor, Progress};
use crate::geometry::{LiveCell, Rect};
use crate::object::Patience;
use crate::rule::endless_axes;
use crate::universe::Universe;
use copies::Copier;
use prover::objects::Apart;
use run::SteppedRun;

/// How far [`Universe::analyze_with`] looks. Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most generations to search. The default is 10^9. Confirming what was found in them may
    /// look further.
    pub max_generations: u64,
    /// The longest time to take. The default is 30 seconds.
    pub timeout: Option<Duration>,
    /// Instead of searching, jump this many generations and see whether the pattern is back.
    pub period: Option<BigUint>,
    /// Also list each final object with its place.
    pub objects: bool,
    /// Also find the rules in which the pattern evolves the same. There are none if its own rule is
    /// not isotropic, or if that means following more than 500 million cells.
    pub rule_range: bool,
    /// Leaves out what a search has no use for.
    pub(crate) is_census_enough: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_generations: 1_000_000_000,
            timeout: Some(Duration::from_secs(30)),
            period: None,
            objects: false,
            rule_range: false,
            is_census_enough: false,
        }
    }
}

impl Universe {
    /// Finds what the pattern is or becomes, within the default [`Options`]. It stays as it is.
    pub fn analyze(&self) -> Result<Analysis, Error> {
        self.analyze_with(&Options::default(), |_| ControlFlow::Continue(()))
    }

    /// Like [`analyze`](Self::analyze), but calls `observer` many times a second. If that breaks, or
    /// a limit or the memory budget is reached, the answer is [`Analysis::Undecided`].
    pub fn analyze_with(
        &self,
        options: &Options,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Analysis, Error> {
        self.analyze_under(
            options,
            &mut self.monitor().timeout(options.timeout).observed_by(&mut observer),
        )
    }

    pub(crate) fn analyze_under(
        &self,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Analysis, Error> {
        if self.is_extinct() {
            return Ok(Analysis::Empty);
        }
        let Some((dx, dy)) = self.bounding_box().and_then(|bounds| self.far_offset(&bounds)) else {
            return verdict::analyze(self, options, monitor);
        };
        let mut near = self.working_copy(0)?;
        near.shift(&-&dx, &-&dy)?;
        let mut analysis = verdict::analyze(&near, options, monitor)?;
        analysis.translate(&dx, &dy);
        Ok(analysis)
    }

    /// The least period and the displacement, if the whole pattern is back within so many
    /// generations. This is the first question of an analysis alone, and much cheaper.
    ///
    /// An empty pattern has none. If `observer` breaks, the result is [`Error::Cancelled`].
    pub fn find_period(
        &self,
        max_generations: u64,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Option<Motion>, Error> {
        let monitor = &mut self.monitor().observed_by(&mut observer);
        Ok(self.step_until_back(max_generations, u64::MAX, monitor)?.ok())
    }

    /// The motion, or else the generations within which it is not back. `max_work` is in cells,
    /// summed over the generations.
    pub(crate) fn step_until_back(
        &self,
        max_generations: u64,
        max_work: u64,
        monitor: &mut Monitor,
    ) -> Result<Result<Motion, u64>, Error> {
        let mut run = SteppedRun::new(Copier::new(self))?;
        while run.age() < max_generations && run.work <= max_work && !run.has_died() {
            run.step(monitor)?;
            if let Some(motion) = run.recurrence()? {
                return Ok(Ok(motion));
            }
        }
        Ok(Err(if run.has_died() { max_generations } else { run.age() }))
    }

    /// The motion of a pattern whose period is so short that plain stepping is quicker than an analysis.
    pub(crate) fn short_motion(&self, monitor: &mut Monitor) -> Result<Option<Motion>, Error> {
        Ok(self.step_until_back(256, u64::MAX, monitor)?.ok())
    }

    /// The period and displacement of a pattern that must be periodic from its first generation.
    pub(crate) fn motion(&self, monitor: &mut Monitor) -> Result<Motion, Error> {
        self.object_box()?;
        if let Some(motion) = self.short_motion(monitor)? {
            return Ok(motion);
        }
        let options = Options::default();
        let verdict = match self.analyze_with(&options, |_| monitor.flow())? {
            Analysis::Periodic(periodic) => return Ok(periodic.motion),
            Analysis::Undecided(undecided) => match undecided.limit {
                _ if monitor.stop().is_some() => return Err(Error::Cancelled),
                Limit::Memory => return Err(Error::OutOfMemory),
                _ => "was not found to be",
            },
            _ => "is not",
        };
        Err(Error::Invalid(format!(
            "the pattern {verdict} a still life, an oscillator or a spaceship in {}",
            self.rule()
        )))
    }

    /// The cells in reading order, unless there are too many or they are too far out.
    pub(crate) fn try_list(&self) -> Result<Option<Vec<LiveCell>>, Error> {
        Copier::new(self).try_list(self)
    }

    /// The cells and their generation, which is the next if this is odd and the background blinks.
    pub(crate) fn list_when_even(
        &self,
        monitor: &mut Monitor,
    ) -> Result<(Vec<LiveCell>, BigUint), Error> {
        let copier = Copier::new(self);
        let mut even = copier.snapshot(self)?;
        even.advance_under(self.rule().is_odd_time(self.generation()), monitor)?;
        let too_much = "the pattern has too many cells for the memory allowed, or lies too far out, to be taken apart";
        let cells = copier.try_list(&even)?.ok_or_else(|| Error::Limit(too_much.into()))?;
        Ok((cells, even.generation().clone()))
    }

    /// The separate objects that the pattern is proved to be, if they are found with this patience.
    pub(crate) fn prove_apart(
        &self,
        patience: Patience,
        monitor: &mut Monitor,
    ) -> Result<Option<Apart>, Error> {
        separate::objects_of(Copier::new(self), patience, monitor)
    }

    /// Roughly where a pattern is along the endless axes, if that is far out for its size. A shift by
    /// a multiple of a large power of two leaves all smaller squares as they are, and so is cheap.
    fn far_offset(&self, bounds: &Rect) -> Option<(BigInt, BigInt)> {
        let unit = BigInt::from(1) << bounds.longer_side().bits().max(32);
        let rounded = |edge: &BigInt, is_endless: bool| edge / &unit * &unit * u8::from(is_endless);
        let [along_x, along_y] = endless_axes(self.rule().grid());
        let (dx, dy) = (rounded(bounds.left(), along_x), rounded(bounds.top(), along_y));
        (dx.bits().max(dy.bits()) > 0).then_some((dx, dy))
    }
}
