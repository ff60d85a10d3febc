//! The generations at which a run is sampled.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

/// Which generations to sample on the way to a target. Start from the default and set fields.
///
/// They are absolute, so a run that is continued from a checkpoint takes the same samples as an
/// unbroken one.
///
/// ```
/// use life_explorer::{Series, Universe};
///
/// let mut acorn = Universe::open("acorn")?;
/// let mut series = Series::default();
/// series.every = Some(100u8.into());
/// let mut populations = Vec::new();
/// acorn.head_for(250u8);
/// for generation in series.generations(acorn.generation().clone(), 250u8.into()) {
///     acorn.advance(generation - acorn.generation())?;
///     populations.push(acorn.population());
/// }
/// assert_eq!(populations, [7u8, 76, 169, 149].map(Into::into));
/// # Ok::<(), life_explorer::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Series {
    /// The multiples of this number, unless it is 0.
    pub every: Option<BigUint>,
    /// These generations.
    pub at: BTreeSet<BigUint>,
    /// Generations 0, 1, 2, 4, 8 and so on.
    pub doubling: bool,
}

impl Series {
    /// The samples from `start` on, in order. The last is always `target`.
    pub fn generations(&self, start: BigUint, target: BigUint) -> impl Iterator<Item = BigUint> {
        let mut from = Some(start);
        std::iter::from_fn(move || {
            let sample = self.first_from(&from.take()?).filter(|sample| *sample < target);
            from = sample.as_ref().map(|sample| sample + 1u8);
            Some(sample.unwrap_or_else(|| target.clone()))
        })
    }

    fn first_from(&self, from: &BigUint) -> Option<BigUint> {
        let every = self.every.as_ref().filter(|every| !every.is_zero());
        let multiple = every.map(|every| from.next_multiple_of(every));
        let listed = self.at.range(from..).next().cloned();
        let power = self.doubling.then(|| {
            if from.is_zero() { BigUint::ZERO } else { BigUint::from(1u8) << (from - 1u8).bits() }
        });
        [multiple, listed, power].into_iter().flatten().min()
    }
}
