//! What to search.

use std::ops::Range;

use super::soup::Symmetry;
use crate::base::{Error, Settings};
use crate::rule::Rule;

/// What to search. Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The default is B3/S23. The cells of a soup have state 1.
    pub rule: Rule,
    /// The default is `C1`. It is `None` for [`search_patterns`](super::Haul::search_patterns).
    pub symmetry: Option<Symmetry>,
    /// What the ids of the soups begin with. The default, empty, is the root of the haul, which
    /// for a new haul is a fresh one.
    pub root: String,
    /// The number of the first soup. The default is 0.
    pub first: u64,
    /// How many soups. The default, `None`, is until the observer stops the search.
    pub soups: Option<u64>,
    /// `(i, n)` takes only the `i`th of `n` equal parts of the soups, counting from 1. Part 0 is
    /// another name for part `n`. A shard needs `soups` and `root`.
    pub shard: Option<(u64, u64)>,
    /// Recheck the first 16 soups and every thousandth on the naive stepper. A difference in
    /// the census or the lifespan is [`Error::Miscount`].
    pub verify: bool,
    /// The threads, the kernel, and the memory for all threads together.
    pub settings: Settings,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rule: Rule::default(),
            symmetry: Some(Symmetry::default()),
            root: String::new(),
            first: 0,
            soups: None,
            shard: None,
            verify: false,
            settings: Settings::default(),
        }
    }
}

impl Options {
    /// Whether these are the numbers of some soups. A search begins with this check, and the error
    /// is [`Error::Invalid`].
    pub fn check(&self) -> Result<(), Error> {
        self.range().map(drop)
    }

    /// The root of a new haul. Fresh ones let the hauls of any two searches be merged.
    pub(super) fn root_or_fresh(&self) -> String {
        let letters = String::from_iter(std::iter::repeat_with(fastrand::alphanumeric).take(12));
        match self.symmetry {
            _ if !self.root.is_empty() => self.root.clone(),
            Some(_) => format!("k_{letters}"),
            None => format!("stdin_{letters}_"),
        }
    }

    /// The numbers of the soups of all shards.
    pub(super) fn whole_range(&self) -> Result<Range<u64>, Error> {
        let end = self.soups.map_or(Some(u64::MAX), |soups| self.first.checked_add(soups));
        Ok(self.first..end.ok_or(Error::Invalid("the numbers of soups end at 2^64-2".into()))?)
    }

    /// The numbers of the soups to search.
    pub(super) fn range(&self) -> Result<Range<u64>, Error> {
        let Some(shard) = self.shard else { return self.whole_range() };
        self.soups.ok_or(Error::Invalid("a shard needs a number of soups".into()))?;
        if self.root.is_empty() {
            let why = "a shard needs a root, or each would be part of another search";
            return Err(Error::Invalid(why.into()));
        }
        shard_of(self.whole_range()?, shard)
    }
}

/// The `i`th of `n` equal parts of a range, counting from 1. Part 0 is another name for part `n`.
pub fn shard_of(whole: Range<u64>, (part, parts): (u64, u64)) -> Result<Range<u64>, Error> {
    if part > parts || parts == 0 {
        return Err(Error::Invalid(format!("there is no shard {part} of {parts}")));
    }
    let (length, part) =
        (u128::from(whole.end - whole.start), if part == 0 { parts } else { part });
    let end_of = |part| whole.start + (length * u128::from(part) / u128::from(parts)) as u64;
    Ok(end_of(part - 1)..end_of(part))
}
