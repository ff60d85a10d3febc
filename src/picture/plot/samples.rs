//! The measurements behind a plot. They are a power of two apart, which suits HashLife best.

use crate::picture::{self, Observer, Status};
use crate::text::abridged;
use crate::{BigUint, Error, Universe};

pub struct Sample {
    pub generation: BigUint,
    pub population: BigUint,
    pub width: BigUint,
    pub height: BigUint,
}

/// Measures at the present generation, at `target`, and at up to about `count` between them.
pub fn take(
    universe: &mut Universe,
    target: &BigUint,
    count: u32,
    is_logarithmic: bool,
    observer: Observer,
) -> Result<Vec<Sample>, Error> {
    let generations = generations(universe.generation(), target, count, is_logarithmic);
    universe.head_for(target.clone());
    let mut samples = Vec::with_capacity(generations.len());
    for generation in &generations {
        let share = Some(samples.len() as f64 / generations.len() as f64);
        let status = Status { action: format!("generation {}", abridged(generation)), share };
        picture::advance(universe, generation - universe.generation(), &status, observer)?;
        let size = universe.bounding_box().map(|bounds| (bounds.width(), bounds.height()));
        let ((width, height), population) = (size.unwrap_or_default(), universe.population());
        samples.push(Sample { generation: generation.clone(), population, width, height });
    }
    Ok(samples)
}

fn generations(start: &BigUint, end: &BigUint, count: u32, is_logarithmic: bool) -> Vec<BigUint> {
    let even_exponent = ((end - start - 1u8) / count).bits();
    let doublings = end.bits() - start.bits() + 1;
    let bits_within_doubling = u64::from((u64::from(count) / doublings).max(1).ilog2());
    let next = |generation: &BigUint| {
        let mut exponent = even_exponent;
        if is_logarithmic {
            exponent = exponent.min(generation.bits().saturating_sub(1 + bits_within_doubling));
        }
        (generation < end).then(|| (generation + (BigUint::from(1u8) << exponent)).min(end.clone()))
    };
    std::iter::successors(Some(start.clone()), next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(start: u32, end: u32, count: u32, is_logarithmic: bool) -> Vec<u32> {
        let generations = generations(&start.into(), &end.into(), count, is_logarithmic);
        generations.iter().map(|generation| generation.try_into().unwrap()).collect()
    }

    #[test]
    fn samples_reach_both_ends_and_are_even_on_their_axis() {
        assert_eq!(listed(7, 11, 4, false), [7, 8, 9, 10, 11]);
        assert_eq!(listed(0, 100, 5, false), [0, 32, 64, 96, 100]);
        assert_eq!(listed(0, 100, 5, true), [0, 1, 2, 4, 8, 16, 32, 64, 96, 100]);
    }
}
