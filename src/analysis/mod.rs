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

// The engines step the whole pattern and record its populations (`run`, `history`). Those only
// suggest what to try (`search`). Verdicts come from cells: `period` compares whole patterns, and
// `ash` and `linear` take lists of cells apart (`medium`, `lineage`, `orbit`).
mod ash;
mod census;
mod findings;
mod growth;
mod history;
mod lineage;
mod linear;
mod medium;
mod motion;
mod names;
mod orbit;
mod period;
mod portrait;
mod run;
mod search;
mod split;
#[cfg(test)]
mod tests;
mod unfold;
mod watch;

use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

pub use findings::{Analysis, Ending, Growth, Limit, Linear, Periodic, Sample, Tally, Undecided};
pub use motion::Motion;

use crate::{Error, Progress, Rect, Universe};
use medium::Medium;
use run::Run;
use watch::Watch;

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
        let Some(bounds) = self.bounding_box() else {
            return Ok(Analysis::Empty);
        };
        let watch = &mut Watch::new(self, options.timeout, &mut observer);
        let Some((dx, dy)) = self.far_offset(&bounds) else {
            return search::analyze(self, options, watch);
        };
        let mut near = self.try_clone()?;
        near.shift(&-&dx, &-&dy)?;
        let mut analysis = search::analyze(&near, options, watch)?;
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
        let watch = &mut Watch::new(self, None, &mut observer);
        let mut run = Run::new(self)?;
        while run.age() < max_generations && run.history.latest() > 0 {
            run.step(watch)?;
            if let Some(motion) = run.recurrence()? {
                return Ok(Some(motion));
            }
        }
        Ok(None)
    }

    /// Where a pattern is along the endless axes, if that is too far out for machine integers.
    fn far_offset(&self, bounds: &Rect) -> Option<(BigInt, BigInt)> {
        let [along_x, along_y] = Medium::of(self.rule()).endless_axes();
        let (dx, dy) = (bounds.left() * u8::from(along_x), bounds.top() * u8::from(along_y));
        (dx.bits().max(dy.bits()) > 32).then_some((dx, dy))
    }
}
