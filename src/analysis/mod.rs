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

// `verdict` steps the whole pattern and records its populations (`run`, `populations`). Those only
// suggest what to try. Verdicts come from cells: `period` compares whole patterns, `ash` and `linear`
// take lists of cells apart (`stepper`, `clusters`, `orbit`), and `leap` works on the tree far ahead.
mod ash;
mod cell;
mod census;
mod change;
mod classify;
mod clusters;
mod copies;
mod findings;
mod growth;
mod horizon;
mod leap;
mod limits;
mod linear;
mod measures;
mod motion;
mod names;
mod objects;
mod orbit;
mod period;
mod phases;
mod populations;
mod record;
mod rule_range;
mod run;
mod settling;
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
pub use names::apgcode_of;
pub use objects::{Course, Object};
#[cfg(feature = "pictures")]
pub(crate) use period::recurrence;
pub use record::Record;
pub use rule_range::RuleRange;
pub(crate) use {census::Classifier, classify::Cluster};

use crate::{Error, Progress, Rect, Universe};
use copies::Copier;
use limits::Limits;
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
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_generations: 1_000_000_000,
            timeout: Some(Duration::from_secs(30)),
            period: None,
            objects: false,
            rule_range: false,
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
        max_generations: u64,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Analysis, Error> {
        let limits = &mut Limits::new(self, None, &mut observer).with_work(work);
        self.analyze_within(&Options { max_generations, ..Options::default() }, limits)
    }

    fn analyze_within(&self, options: &Options, limits: &mut Limits) -> Result<Analysis, Error> {
        if self.is_extinct() {
            return Ok(Analysis::Empty);
        }
        let Some((dx, dy)) = self.bounding_box().and_then(|bounds| self.far_offset(&bounds)) else {
            return verdict::analyze(self, options, limits);
        };
        let (mut near, mut settings) = (self.try_clone()?, self.settings().clone());
        settings.memory -= self.memory_used().min(settings.memory / 2);
        near.set_settings(&settings)?;
        near.shift(&-&dx, &-&dy)?;
        let mut analysis = verdict::analyze(&near, options, limits)?;
        let (ash, objects) = match &mut analysis {
            Analysis::Settles(it) => (it.ash.as_mut(), &mut it.objects[..]),
            Analysis::Periodic(it) => (None, &mut it.objects[..]),
            _ => Default::default(),
        };
        for bounds in objects.iter_mut().map(|object| &mut object.bounds).chain(ash) {
            *bounds = bounds.translated(&dx, &dy);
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
        let limits = &mut Limits::new(self, None, &mut observer);
        let mut run = SteppedRun::new(Copier::new(self))?;
        while run.age() < max_generations && !run.has_died() {
            run.step(limits)?;
            if let Some(motion) = run.recurrence()? {
                return Ok(Some(motion));
            }
        }
        Ok(None)
    }

    /// Roughly where a pattern is along the endless axes, if that is far out for its size. A shift by
    /// a multiple of a large power of two leaves all smaller squares as they are, and so is cheap.
    fn far_offset(&self, bounds: &Rect) -> Option<(BigInt, BigInt)> {
        let unit = BigInt::from(1) << bounds.width().max(bounds.height()).bits().max(32);
        let rounded = |edge: &BigInt, is_endless: bool| edge / &unit * &unit * u8::from(is_endless);
        let [along_x, along_y] = stepper::endless_axes(self.rule().grid());
        let (dx, dy) = (rounded(bounds.left(), along_x), rounded(bounds.top(), along_y));
        (dx.bits().max(dy.bits()) > 0).then_some((dx, dy))
    }
}
