//! A search from its start to its end.

use std::ops::{ControlFlow, Range};

use super::haul::Haul;
use super::options::Options;
use super::status::{Outcome, Status};
use super::supply::Supply;
use super::threads::Team;
use crate::base::Error;
use crate::universe::Universe;

/// A search ends early if most of its first so many soups do not settle.
const TRIAL: u64 = 16;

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
        let (root, range) = self.prepare(options)?;
        let trial = range.start..range.end.min(range.start.saturating_add(TRIAL));
        let gaps = self.coverage.gaps(&root, range.clone());
        let total = options.soups.map(|_| gaps.iter().map(|gap| gap.end - gap.start).sum());
        let mut team = Team::new(options, &root, trial.clone(), total, &mut observer);
        for numbers in [trial.clone(), range.clone()] {
            if numbers != trial && self.mostly_unsettled(&trial) {
                return Ok(Outcome::Explodes);
            }
            let supply = Supply::numbers(self.coverage.gaps(&root, numbers));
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
        let (root, range) = self.prepare(options)?;
        let supply = Supply::patterns(patterns, self, &options.rule, &root, range);
        let flow = Team::new(options, &root, 0..TRIAL, None, &mut observer).run(self, supply)?;
        Ok(if flow.is_break() { Outcome::Stopped } else { Outcome::Finished })
    }

    /// Checks that the search suits the haul, and gives the root and the numbers of its soups.
    fn prepare(&mut self, options: &Options) -> Result<(String, Range<u64>), Error> {
        let (rule, range) = (&options.rule, options.range()?);
        if !rule.is_two_state_3x3() {
            return Err(Error::Limit(format!(
                "{rule} cannot be searched: it is no two-state rule of the 3 x 3 neighbourhood"
            )));
        }
        self.check_same_search(&Self::new(options))?;
        let roots = Vec::from_iter(self.coverage.roots()).join(" and ");
        let root = match (self.root(), options.root.as_str()) {
            (own, given) if !given.is_empty() && own != Some(given) => {
                return Err(Error::Invalid(format!("the haul has the root {roots}, not {given}")));
            }
            (None, _) => {
                return Err(Error::Invalid(format!("the haul has several roots: {roots}")));
            }
            (Some(own), _) => own.to_owned(),
        };
        if options.soups.is_some() && options.symmetry.is_some() {
            self.coverage.plan(&root, options.whole_range()?);
        }
        Ok((root, range))
    }

    fn mostly_unsettled(&self, numbers: &Range<u64>) -> bool {
        let unsettled = self.unsettled().filter(|(soup, _)| numbers.contains(&soup.number));
        2 * unsettled.count() as u64 > TRIAL
    }
}
