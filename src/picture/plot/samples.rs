//! The measurements behind a plot. Samples are a power of two apart, which suits HashLife best.
//! For as long as that is affordable, every generation between two is measured too, and those with
//! the least and the greatest values are kept.

use num_bigint::BigUint;

use super::options::PlotOptions;
use crate::base::text::abridged;
use crate::base::{Error, Monitor};
use crate::universe::Universe;

const MOST_SAMPLES: u32 = 100_000;
/// The cells times generations that may be stepped one generation at a time.
const MOST_SINGLE_STEPPING: u64 = 100_000_000;
/// What a step costs before any cell, counted in cells.
const STEP_OVERHEAD: u32 = 100;

#[derive(Clone)]
pub struct Sample {
    pub generation: BigUint,
    pub population: BigUint,
    /// This and the height are 0 unless the box is plotted.
    pub width: BigUint,
    pub height: BigUint,
}

pub struct Measurements {
    /// In order of their generations.
    pub samples: Vec<Sample>,
    /// The generation after which some were passed over, if any were.
    pub sampled_after: Option<BigUint>,
}

impl Sample {
    fn of(universe: &Universe, with_box: bool) -> Self {
        let bounds = with_box.then(|| universe.bounding_box()).flatten();
        let (width, height) = bounds.map(|it| (it.width(), it.height())).unwrap_or_default();
        let (generation, population) = (universe.generation().clone(), universe.population());
        Self { generation, population, width, height }
    }

    fn values(&self) -> [&BigUint; 3] {
        [&self.population, &self.width, &self.height]
    }
}

/// For each of a sample's values, the first sample in which it was least, and greatest.
struct Extremes([[Sample; 2]; 3]);

impl Extremes {
    fn of(first: &Sample) -> Self {
        Self(std::array::from_fn(|_| [first.clone(), first.clone()]))
    }

    fn include(&mut self, sample: &Sample) {
        for (value, [least, greatest]) in self.0.iter_mut().enumerate() {
            if sample.values()[value] < least.values()[value] {
                least.clone_from(sample);
            } else if sample.values()[value] > greatest.values()[value] {
                greatest.clone_from(sample);
            }
        }
    }
}

/// Measures at the present generation, at `target`, and between them.
pub fn take(
    universe: &mut Universe,
    target: &BigUint,
    options: &PlotOptions,
    monitor: &mut Monitor,
) -> Result<Measurements, Error> {
    let count = options.samples.clamp(2, MOST_SAMPLES);
    let generations = generations(universe.generation(), target, count, options.log_x);
    universe.head_for(target.clone());
    let mut latest = Sample::of(universe, options.with_box);
    let (mut samples, mut sampled_after) = (vec![latest.clone()], None);
    let mut work = BigUint::ZERO;
    for (done, next) in generations.iter().enumerate().skip(1) {
        let share = Some(done as f64 / generations.len() as f64);
        monitor.begin(format!("generation {}", abridged(next)), share);
        let mut extremes = Extremes::of(&latest);
        while latest.generation < *next {
            let (left, cost) = (next - &latest.generation, &latest.population + STEP_OVERHEAD);
            let is_affordable = &work + &left * &cost <= MOST_SINGLE_STEPPING.into();
            if !is_affordable && left > 1u8.into() {
                sampled_after.get_or_insert(latest.generation);
            }
            work += cost;
            let step = if sampled_after.is_some() { left } else { 1u8.into() };
            universe.advance_under(step, monitor)?;
            latest = Sample::of(universe, options.with_box);
            extremes.include(&latest);
        }
        let mut kept = Vec::from_iter(extremes.0.into_iter().flatten().chain([latest.clone()]));
        kept.sort_by(|a, b| a.generation.cmp(&b.generation));
        kept.dedup_by(|a, b| a.generation == b.generation);
        samples.extend(kept.into_iter().filter(|it| it.generation > generations[done - 1]));
    }
    Ok(Measurements { samples, sampled_after })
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
