//! The soups that are still to be run, which threads take a few at a time.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use num_traits::ToPrimitive;

use super::haul::{Haul, SoupId};
use super::soup;
use crate::base::Error;
use crate::geometry::LiveCell;
use crate::rule::Rule;
use crate::universe::Universe;

/// The most soups that a thread takes at once: a few milliseconds' worth.
const LARGEST_BATCH: u64 = 64;
/// The most cells of a pattern that is given as a soup.
const MOST_CELLS: u32 = 1 << 20;

pub enum Batch {
    Numbers(Range<u64>),
    Pattern(u64, Vec<LiveCell>),
}

pub struct Supply<'a>(Box<dyn Iterator<Item = Result<Batch, Error>> + Send + 'a>);

impl<'a> Supply<'a> {
    pub fn numbers(ranges: Vec<Range<u64>>) -> Self {
        let mut ranges = VecDeque::from(ranges);
        Self(Box::new(std::iter::from_fn(move || {
            let Range { start, end } = ranges.pop_front()?;
            // Small batches near the end keep every thread busy.
            let middle = start + ((end - start) / LARGEST_BATCH).clamp(1, LARGEST_BATCH);
            if middle < end {
                ranges.push_front(middle..end);
            }
            Some(Ok(Batch::Numbers(start..middle)))
        })))
    }

    /// Those of the patterns in `range` that the haul lacks.
    pub fn patterns(
        patterns: impl Iterator<Item = Result<Universe, Error>> + Send + 'a,
        haul: &Haul,
        rule: &'a Rule,
        root: &'a str,
        range: Range<u64>,
    ) -> Self {
        let (wanted, known) = (haul.coverage.gaps(root, range.clone()), haul.patterns.clone());
        let batch = move |(number, pattern): (u64, Result<Universe, Error>)| {
            let id = SoupId { number, root: root.into() };
            let cells = cells_of(pattern?, rule)?;
            check_unchanged(&known, &id, &cells, rule)?;
            let is_wanted = wanted.iter().any(|gap| gap.contains(&number));
            Ok(is_wanted.then_some(Batch::Pattern(number, cells)))
        };
        Self(Box::new((0..range.end).zip(patterns).map(batch).filter_map(Result::transpose)))
    }

    /// After an error there is nothing more.
    pub fn take(&mut self) -> Result<Option<Batch>, Error> {
        self.0.next().transpose().inspect_err(|_| self.0 = Box::new(std::iter::empty()))
    }
}

fn check_unchanged(
    known: &BTreeMap<SoupId, String>,
    id: &SoupId,
    cells: &[LiveCell],
    rule: &Rule,
) -> Result<(), Error> {
    match known.get(id) {
        Some(rle) if *rle != soup::record(cells, rule)? => {
            Err(Error::Invalid(format!("the haul has counted another pattern as {id}")))
        }
        _ => Ok(()),
    }
}

fn cells_of(mut pattern: Universe, rule: &Rule) -> Result<Vec<LiveCell>, Error> {
    if *pattern.rule() != *rule {
        let own = pattern.rule();
        return Err(Error::Invalid(format!("a pattern has the rule {own}, not {rule}")));
    }
    // Soups start at an even generation.
    if rule.is_odd_time(pattern.generation()) {
        pattern.advance(1u8)?;
    }
    let too_large = || Error::Limit("a soup has at most 2^20 cells, within 2^31 of (0, 0)".into());
    if pattern.population() > MOST_CELLS.into() {
        return Err(too_large());
    }
    let cells = pattern
        .states()?
        .map(|(x, y, state)| Some((x.to_i32()?.into(), y.to_i32()?.into(), state).into()));
    cells.collect::<Option<_>>().ok_or_else(too_large)
}
