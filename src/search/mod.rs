//! Running Catagolue's random soups, and counting what they leave.
//!
//! Each soup gets the census that [`Universe::analyze`] would give it, so a [`Haul`] depends on its
//! soups alone.
//!
//! ```
//! use std::ops::ControlFlow;
//! use life_explorer::search::{Haul, Options};
//!
//! let mut options = Options::default();
//! (options.root, options.soups) = ("k_abc".to_owned(), Some(100));
//! let mut haul = Haul::new(&options);
//! haul.search(&options, |_| ControlFlow::Continue(()))?;
//! assert_eq!(haul.soups(), 100);
//! assert!(haul.census().iter().any(|find| find.name.as_deref() == Some("glider")));
//! # Ok::<(), life_explorer::Error>(())
//! ```

// `threads` gives each `worker` soups from a `supply`. A worker tries the `quick` path, falls back on
// the `exact` one, and sends back small hauls to be added up.
mod coverage;
mod exact;
mod haul;
mod json;
mod objects;
mod quick;
mod soup;
mod supply;
#[cfg(test)]
mod tests;
mod threads;
mod worker;

use std::ops::{ControlFlow, Range};

pub use coverage::SoupRange;
pub use haul::{Find, Haul, SoupId};
pub use soup::Symmetry;
pub(crate) use soup::rle as soup_rle;

use crate::{Error, Rule, Settings, Universe};
use supply::Supply;

/// A search ends early if most of its first so many soups do not settle.
const TRIAL: u64 = 16;

/// What to search. Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A two-state rule of the 3 x 3 neighbourhood. The default is B3/S23.
    pub rule: Rule,
    /// The default is `C1`. It is `None` for [`Haul::search_patterns`].
    pub symmetry: Option<Symmetry>,
    /// What the ids of the soups begin with. The default is a fresh one each time.
    pub root: String,
    /// The number of the first soup. The default is 0.
    pub first: u64,
    /// How many soups. The default, `None`, is until the observer stops the search.
    pub soups: Option<u64>,
    /// `(i, n)` takes only the `i`th of `n` equal parts of the soups, counting from 1. Part 0 is
    /// another name for part `n`.
    pub shard: Option<(u64, u64)>,
    /// Recheck the first 16 soups and every thousandth on the naive stepper. A difference is
    /// [`Error::Miscount`].
    pub verify: bool,
    /// The threads, the kernel, and the memory for all threads together.
    pub settings: Settings,
}

impl Default for Options {
    fn default() -> Self {
        let letters = std::iter::repeat_with(fastrand::alphanumeric).take(12);
        Self {
            rule: Rule::default(),
            symmetry: Some(Symmetry::default()),
            root: "k_".chars().chain(letters).collect(),
            first: 0,
            soups: None,
            shard: None,
            verify: false,
            settings: Settings::default(),
        }
    }
}

impl Options {
    /// The numbers of the soups of all shards.
    fn whole_range(&self) -> Result<Range<u64>, Error> {
        let end = self.soups.map_or(Some(u64::MAX), |soups| self.first.checked_add(soups));
        Ok(self.first..end.ok_or(Error::Invalid("the numbers of soups end at 2^64-2".into()))?)
    }

    /// The numbers of the soups to search.
    fn range(&self) -> Result<Range<u64>, Error> {
        let Some((part, parts)) = self.shard else { return self.whole_range() };
        let soups = self.soups.ok_or(Error::Invalid("a shard needs a number of soups".into()))?;
        if part > parts || parts == 0 {
            return Err(Error::Invalid(format!("there is no shard {part} of {parts}")));
        }
        let (first, part) = (self.whole_range()?.start, if part == 0 { parts } else { part });
        let end_of =
            |part| first + (u128::from(soups) * u128::from(part) / u128::from(parts)) as u64;
        Ok(end_of(part - 1)..end_of(part))
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Status<'a> {
    /// The haul, which is up to about a second behind. It can be saved, and continued later.
    pub haul: &'a Haul,
    /// The soups that this call has run.
    pub done: u64,
    /// The soups that this call is to run, if there is an end to them.
    pub total: Option<u64>,
}

/// Why a search ended.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// Every soup is counted.
    Finished,
    /// The observer asked to stop.
    Stopped,
    /// Most of the first 16 soups do not settle, so no more were run.
    Explodes,
}

impl Haul {
    /// Runs those soups of `options` that are not yet counted, and calls `observer` on this thread
    /// about 20 times a second. However it ends, the haul is whole and can be continued.
    ///
    /// The error is [`Error::Invalid`] if the haul is of another rule, symmetry or root.
    pub fn search(
        &mut self,
        options: &Options,
        mut observer: impl FnMut(&Status) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        if options.symmetry.is_none() {
            return Err(Error::Invalid("soups need a symmetry".into()));
        }
        let range = self.prepare(options)?;
        let trial = range.start..range.end.min(range.start.saturating_add(TRIAL));
        let gaps = self.coverage.gaps(&options.root, range.clone());
        let total = options.soups.map(|_| gaps.iter().map(|gap| gap.end - gap.start).sum());
        let mut team = threads::Team::new(options, trial.clone(), total, &mut observer);
        for numbers in [trial.clone(), range.clone()] {
            if numbers != trial && self.mostly_unsettled(&trial) {
                return Ok(Outcome::Explodes);
            }
            let supply = Supply::numbers(self.coverage.gaps(&options.root, numbers));
            if team.run(self, supply)?.is_break() {
                return Ok(Outcome::Stopped);
            }
        }
        Ok(Outcome::Finished)
    }

    /// Like [`search`](Self::search), but the soups are these patterns, numbered from 0, and
    /// `options.symmetry` is `None`. To continue a haul, give the same patterns again.
    pub fn search_patterns(
        &mut self,
        patterns: impl Iterator<Item = Result<Universe, Error>> + Send,
        options: &Options,
        mut observer: impl FnMut(&Status) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        if options.symmetry.is_some() {
            return Err(Error::Invalid("patterns that are given have no symmetry".into()));
        }
        let range = self.prepare(options)?;
        let supply = Supply::patterns(patterns, self, options, range);
        let flow = threads::Team::new(options, 0..TRIAL, None, &mut observer).run(self, supply)?;
        Ok(if flow.is_break() { Outcome::Stopped } else { Outcome::Finished })
    }

    /// Checks that the search suits the haul, and gives the numbers of its soups.
    fn prepare(&mut self, options: &Options) -> Result<Range<u64>, Error> {
        let Options { rule, root, .. } = options;
        if !rule.is_two_state_3x3() {
            return Err(Error::Limit(format!(
                "{rule} cannot be searched: it is no two-state rule of the 3 x 3 neighbourhood"
            )));
        }
        self.check_same_search(&Self::new(options))?;
        if self.root() != Some(root) {
            let roots = Vec::from_iter(self.coverage.roots()).join(" and ");
            return Err(Error::Invalid(format!("the haul has the root {roots}, not {root}")));
        }
        let range = options.range()?;
        if options.soups.is_some() && options.symmetry.is_some() {
            self.coverage.plan(root, options.whole_range()?);
        }
        Ok(range)
    }

    fn mostly_unsettled(&self, numbers: &Range<u64>) -> bool {
        let unsettled = self.unsettled().filter(|(soup, _)| numbers.contains(&soup.number));
        2 * unsettled.count() as u64 > TRIAL
    }
}
