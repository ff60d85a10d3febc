//! Measuring the order of growth, by doubling the generation again and again.

use super::Growth;
use super::copies::{capped_population, distinct_squares};
use super::limits::Limits;
use super::run::SteppedRun;
use crate::Error;

/// Far enough for what is set up in a pattern to have played out, if it is not itself vast.
const FAR: u64 = 1 << 24;
/// The order is measured over this many doublings, in each of which the population must rise.
const DOUBLINGS: usize = 3;
const MOST_SQUARES: u64 = 8000;
const LEAST_ORDER: f64 = 0.3;

/// Looks ahead of a run. `None` if growth is not what it sees.
pub fn measure(
    run: &SteppedRun,
    max_age: u64,
    limits: &mut Limits,
) -> Result<Option<Growth>, Error> {
    let ages = (0..=DOUBLINGS).rev().map(|halvings| run.age() >> halvings);
    let on_record = ages.filter(|&age| age >= run.populations.first_age());
    let mut samples: Vec<(u64, u64)> =
        on_record.map(|age| (age, run.populations.at(age))).collect();

    let (mut ahead, mut age) = (run.fork()?, run.age());
    let far = FAR.max(run.extent().saturating_mul(64)).min(max_age / 2);
    while age <= far && distinct_squares(&ahead)? < MOST_SQUARES {
        limits.advance(&mut ahead, age)?;
        age *= 2;
        samples.push((age, capped_population(&ahead)));
    }

    let peaks = || rise(run, &run.populations.peaks(DOUBLINGS)?);
    Ok(rise(run, &samples).or_else(peaks))
}

/// The growth over the last few samples of age and population, if each is well above the one before.
fn rise(run: &SteppedRun, samples: &[(u64, u64)]) -> Option<Growth> {
    let recent = samples.last_chunk::<{ DOUBLINGS + 1 }>()?;
    let order_between = |from: (u64, u64), to: (u64, u64)| {
        (to.1 as f64 / from.1 as f64).ln() / (to.0 as f64 / from.0 as f64).ln()
    };
    let (from, to) = (recent[0], recent[DOUBLINGS]);
    let grows = to.1 < u64::MAX
        && recent.windows(2).all(|pair| order_between(pair[0], pair[1]) >= LEAST_ORDER);
    grows.then(|| Growth {
        order: order_between(from, to),
        from: run.sample(from),
        to: run.sample(to),
    })
}
