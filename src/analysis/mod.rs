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

#![allow(dead_code, reason = "until the soup search uses `classify` and `analyze_with_work`")]

// The engines step the whole pattern and record its populations (`run`, `populations`). Those only
// suggest what to try (`verdict`). Verdicts come from cells: `period` compares whole patterns, and
// `ash` and `linear` take lists of cells apart (`stepper`, `clusters`, `orbit`).
mod ash;
mod cell;
mod census;
mod classify;
mod clusters;
mod copies;
mod findings;
mod growth;
mod limits;
mod linear;
mod measures;
mod motion;
mod names;
mod orbit;
mod period;
mod populations;
mod record;
mod run;
mod split;
mod stepper;
#[cfg(test)]
mod tests;
mod unfold;
mod verdict;

use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

pub use findings::{Analysis, Ending, Growth, Limit, Linear, Periodic, Sample, Tally, Undecided};
pub use motion::Motion;
pub use record::Record;
#[allow(unused_imports, reason = "for the soup search")]
pub(crate) use {census::Classifier, classify::Cluster};

use crate::{Error, Progress, Rect, Universe};
use limits::Limits;
use run::SteppedRun;
use stepper::ListStepper;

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
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_generations: 1_000_000_000,
            timeout: Some(Duration::from_secs(30)),
            period: None,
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
        self.analyze_within(options, &mut Limits::new(self, options.timeout, &mut observer))
    }

    /// An analysis that the clock has no part in. After `work`, counted in cells summed over the
    /// generations that they are stepped for, it is undecided with [`Limit::Generations`].
    pub(crate) fn analyze_with_work(
        &self,
        work: u64,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Analysis, Error> {
        let limits = &mut Limits::new(self, None, &mut observer).with_work(work);
        self.analyze_within(&Options::default(), limits)
    }

    fn analyze_within(&self, options: &Options, limits: &mut Limits) -> Result<Analysis, Error> {
        self.check_analyzable()?;
        let Some(bounds) = self.bounding_box() else {
            return Ok(Analysis::Empty);
        };
        let Some((dx, dy)) = self.far_offset(&bounds) else {
            return verdict::analyze(self, options, limits);
        };
        let mut near = self.try_clone()?;
        near.shift(&-&dx, &-&dy)?;
        let mut analysis = verdict::analyze(&near, options, limits)?;
        if let Analysis::Settles(Ending { ash: Some(ash), .. }) = &mut analysis
            && let Some(far) = Rect::new(ash.left() + dx, ash.top() + dy, ash.width(), ash.height())
        {
            *ash = far;
        }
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
        self.check_analyzable()?;
        let limits = &mut Limits::new(self, None, &mut observer);
        let mut run = SteppedRun::new(self)?;
        while run.age() < max_generations && run.populations.latest() > 0 {
            run.step(limits)?;
            if let Some(motion) = run.recurrence()? {
                return Ok(Some(motion));
            }
        }
        Ok(None)
    }

    fn check_analyzable(&self) -> Result<(), Error> {
        let refusal = || Error::Limit(format!("patterns of {} cannot be analysed", self.rule()));
        self.rule().is_two_state_3x3().then_some(()).ok_or_else(refusal)
    }

    /// Where a pattern is along the endless axes, if that is too far out for machine integers.
    fn far_offset(&self, bounds: &Rect) -> Option<(BigInt, BigInt)> {
        let [along_x, along_y] = ListStepper::of(self.rule()).endless_axes();
        let (dx, dy) = (bounds.left() * u8::from(along_x), bounds.top() * u8::from(along_y));
        (dx.bits().max(dy.bits()) > 32).then_some((dx, dy))
    }
}
