//! The least period and the mod of a whole pattern. All of it compares trees, cell for cell.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::analysis::copies::Copier;
use crate::base::{Engine, Error, Monitor};
use crate::geometry::Motion;

use crate::universe::Universe;

/// Periods are factored by trial division up to here.
const LARGEST_TRIAL: u32 = 1 << 22;

/// The least period, if it divides `claimed`, and the mod. One jump passes every divisor that could
/// be the next smaller period, and another is needed only if one is.
pub fn confirm(
    start: &Universe,
    claimed: &BigUint,
    copier: Copier,
    monitor: &mut Monitor,
) -> Result<Option<(Motion, Option<BigUint>)>, Error> {
    let (factors, is_complete) = factors(claimed);
    let mut stops: Vec<BigUint> = factors.iter().map(|factor| claimed / factor).collect();
    stops.extend(small_divisors(claimed, &factors));
    let turns = Vec::from_iter(turning_times(start, claimed));
    stops.extend(turns.iter().cloned());
    stops.push(claimed.clone());
    stops.sort();
    stops.dedup();

    let (mut later, mut modulus) = (copier.copy(start, Engine::Auto)?, None);
    for stop in stops {
        later.advance_to(&(start.generation() + &stop), monitor)?;
        match later.motion_since(start)? {
            Some(_) if stop < *claimed => return confirm(start, &stop, copier, monitor),
            Some(_) if !is_complete => {
                return Err(Error::Limit(format!(
                    "the pattern is back after {claimed} generations, but that has factors too \
                     large to find the least period"
                )));
            }
            Some(motion) => {
                let is_plane = start.rule().grid().is_none();
                return Ok(Some((motion, modulus.or(is_plane.then_some(stop)))));
            }
            None if modulus.is_none()
                && turns.contains(&stop)
                && is_turned_copy(start, &later)? =>
            {
                modulus = Some(stop)
            }
            None => {}
        }
    }
    Ok(None)
}

/// Divisors with each small prime at most once, twice, four times and so on. A vast multiple of a short
/// period is caught at one of these, before the long jump.
fn small_divisors(number: &BigUint, primes: &[BigUint]) -> impl Iterator<Item = BigUint> {
    let small: BigUint = primes.iter().filter(|&prime| *prime < LARGEST_TRIAL.into()).product();
    let squared =
        |divisor: &BigUint| Some((divisor * divisor).gcd(number)).filter(|next| next > divisor);
    std::iter::successors(Some(small), squared).filter(|divisor| divisor.bits() + 8 < number.bits())
}

/// The distinct prime factors. With `false` the last is not known to be prime.
pub fn factors(number: &BigUint) -> (Vec<BigUint>, bool) {
    let (mut rest, mut found) = (number.clone(), Vec::new());
    let mut trials = (2..LARGEST_TRIAL).filter(|&trial| trial == 2 || trial % 2 == 1);
    let is_complete = trials.any(|trial| {
        if (&rest % trial).is_zero() && !rest.is_zero() {
            found.push(trial.into());
            while (&rest % trial).is_zero() {
                rest /= trial;
            }
        }
        rest < u64::from(trial).pow(2).into()
    });
    found.extend((rest > BigUint::one()).then_some(rest));
    (found, is_complete)
}

/// The mod of a pattern on the plane that has this least period.
pub fn modulus(copier: Copier, period: &BigUint, monitor: &mut Monitor) -> Result<BigUint, Error> {
    let start = copier.start;
    let mut later = copier.copy(start, Engine::Auto)?;
    for time in turning_times(start, period) {
        later.advance_to(&(start.generation() + &time), monitor)?;
        if is_turned_copy(start, &later)? {
            return Ok(time);
        }
    }
    Ok(period.clone())
}

/// Any turn, done twice or four times, or on hexagons three or six times, is none. So only
/// these times can be a mod below the period.
fn turning_times(start: &Universe, period: &BigUint) -> impl Iterator<Item = BigUint> {
    let parts: &[u8] = if start.rule().is_hexagonal() { &[6, 3, 2] } else { &[4, 2] };
    let parts = parts.iter().copied().filter(|_| start.rule().grid().is_none());
    parts.filter(move |&parts| (period % parts).is_zero()).map(move |parts| period / parts)
}

fn is_turned_copy(start: &Universe, later: &Universe) -> Result<bool, Error> {
    let rule = start.rule();
    // Such a rule has no symmetries, and an odd shift is none either.
    if rule.tells_odd_cells() {
        return Ok(later.motion_since(start)?.is_some());
    }
    if rule.is_odd_time(start.generation()) != rule.is_odd_time(later.generation()) {
        return Ok(false);
    }
    if rule.is_hexagonal() {
        return Ok(start.find_match(later)?.is_some());
    }
    for turn in rule.orientations() {
        if start.becomes(later, turn)? {
            return Ok(true);
        }
    }
    Ok(false)
}
