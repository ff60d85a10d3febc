//! A search from its start to its end.

use std::ops::{ControlFlow, Range};

use super::haul::Haul;
use super::options::Options;
use super::status::{Outcome, Status};
use super::supply::Supply;
use super::threads::Team;
use crate::base::Error;
use crate::object::ListStepper;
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
        self.search_within(options, None, &mut observer)
    }

    /// With `most_unsettled`, it goes in stages that grow, and ends after one that leaves so many.
    pub(super) fn search_within(
        &mut self,
        options: &Options,
        most_unsettled: Option<u64>,
        observer: &mut dyn FnMut(&Status) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        if options.symmetry.is_none() {
            return Err(Error::Invalid("soups need a symmetry".into()));
        }
        let (root, range) = self.prepare(options)?;
        let first = |soups: u64| range.start..range.end.min(range.start.saturating_add(soups));
        let gaps = self.coverage.gaps(&root, range.clone());
        let total = options.soups.map(|_| gaps.iter().map(|gap| gap.end - gap.start).sum());
        let (mut team, mut soups) =
            (Team::new(options, &root, first(TRIAL), total, observer)?, TRIAL);
        loop {
            let supply = Supply::numbers(self.coverage.gaps(&root, first(soups)));
            if team.run(self, supply)?.is_break() {
                return Ok(Outcome::Stopped);
            }
            if first(soups) != range && self.mostly_unsettled(&first(TRIAL)) {
                return Ok(Outcome::Explodes);
            }
            if first(soups) == range
                || most_unsettled.is_some_and(|most| self.unsettled_count() >= most)
            {
                return Ok(Outcome::Finished);
            }
            soups = most_unsettled.map_or(u64::MAX, |_| soups.saturating_mul(3));
        }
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
        let flow = Team::new(options, &root, 0..TRIAL, None, &mut observer)?.run(self, supply)?;
        Ok(if flow.is_break() { Outcome::Stopped } else { Outcome::Finished })
    }

    /// Checks that the search suits the haul, and gives the root and the numbers of its soups.
    fn prepare(&mut self, options: &Options) -> Result<(String, Range<u64>), Error> {
        let range = options.range()?;
        ListStepper::of(&options.rule)?;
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
