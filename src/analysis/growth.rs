//! Measuring the order of growth, by doubling the generation again and again.

use std::time::Duration;

use super::Growth;
use super::run::{Run, capped_population};
use super::watch::Watch;
use crate::Error;

/// Far enough for what is set up in a pattern to have played out, if it is not itself vast.
const FAR: u64 = 1 << 24;
/// The order is measured over this many doublings, in each of which the population must rise.
const DOUBLINGS: usize = 3;
const LEAST_ORDER: f64 = 0.3;

/// Looks ahead of a run for as long as `allowed`. `None` if growth is not what it sees.
pub fn measure(
    run: &Run,
    max_age: u64,
    allowed: Duration,
    watch: &mut Watch,
) -> Result<Option<Growth>, Error> {
    let until = watch.elapsed() + allowed;
    let ages = (0..=DOUBLINGS).rev().map(|halvings| run.age() >> halvings);
    let on_record = ages.filter(|&age| age >= run.history.first_age());
    let mut samples: Vec<(u64, u64)> = on_record.map(|age| (age, run.history.at(age))).collect();

    let (mut ahead, mut age) = (run.fork()?, run.age());
    let far = FAR.max(run.extent().saturating_mul(64)).min(max_age / 2);
    while age <= far {
        match watch.advance_until(&mut ahead, age, until) {
            Ok(true) => age *= 2,
            Ok(false) | Err(Error::OutOfMemory) => break,
            Err(error) => return Err(error),
        }
        samples.push((age, capped_population(&ahead)));
    }

    let crests = || rise(run, &run.history.crests(DOUBLINGS)?);
    Ok(rise(run, &samples).or_else(crests))
}

/// The growth over the last few samples of age and population, if each is well above the one before.
fn rise(run: &Run, samples: &[(u64, u64)]) -> Option<Growth> {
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
