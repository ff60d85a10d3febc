//! Whether a whole pattern is back, as it was or turned. All of it compares trees, cell for cell.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Motion;
use super::copies::working_copy;
use super::limits::Limits;
use super::stepper::ListStepper;
use crate::Orientation::{self, *};
use crate::{Engine, Error, Universe};

/// Periods are factored by trial division up to here.
const LARGEST_TRIAL: u32 = 1 << 22;

/// How `start` has moved, if `later` is the same pattern again.
pub fn recurrence(start: &Universe, later: &Universe) -> Result<Option<Motion>, Error> {
    let (Some(from), Some(to)) = (start.bounding_box(), later.bounding_box()) else {
        return Ok(None);
    };
    let stepper = ListStepper::of(start.rule());
    let motion = Motion {
        period: later.generation() - start.generation(),
        dx: to.left() - from.left(),
        dy: to.top() - from.top(),
    };
    let [along_x, along_y] = stepper.endless_axes();
    let is_possible = (from.width(), from.height()) == (to.width(), to.height())
        && (along_x || motion.dx.is_zero())
        && (along_y || motion.dy.is_zero())
        && (motion.period.is_even() || !stepper.alternates());
    let is_back = is_possible
        && match motion.moves() {
            true => start.find_match_among(later, &[Identity])?.is_some(),
            false => start.same_cells(later)?,
        };
    Ok(is_back.then_some(motion))
}

/// The least period, if it divides `claimed`, and the mod. One jump passes every divisor that could
/// be the next smaller period, and another is needed only if one is.
pub fn confirm(
    start: &Universe,
    claimed: &BigUint,
    limits: &mut Limits,
) -> Result<Option<(Motion, Option<BigUint>)>, Error> {
    let (factors, is_complete) = factors(claimed);
    let mut stops: Vec<BigUint> = factors.iter().map(|factor| claimed / factor).collect();
    stops.extend(turning_times(start, claimed));
    stops.push(claimed.clone());
    stops.sort();
    stops.dedup();

    let (mut later, mut modulus) = (working_copy(start, start, Engine::Auto)?, None);
    for stop in stops {
        let remaining = start.generation() + &stop - later.generation();
        limits.advance(&mut later, remaining)?;
        match recurrence(start, &later)? {
            Some(_) if stop < *claimed => return confirm(start, &stop, limits),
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
            None if modulus.is_none() && is_turned_copy(start, &later)? => modulus = Some(stop),
            None => {}
        }
    }
    Ok(None)
}

/// The distinct prime factors. With `false` the last is not known to be prime.
fn factors(number: &BigUint) -> (Vec<BigUint>, bool) {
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
pub fn modulus(start: &Universe, period: &BigUint, limits: &mut Limits) -> Result<BigUint, Error> {
    let mut later = working_copy(start, start, Engine::Auto)?;
    for time in turning_times(start, period) {
        let remaining = start.generation() + &time - later.generation();
        limits.advance(&mut later, remaining)?;
        if is_turned_copy(start, &later)? {
            return Ok(time);
        }
    }
    Ok(period.clone())
}

/// Any turn, done twice or four times, is none. So only these times can be a mod below the period.
fn turning_times(start: &Universe, period: &BigUint) -> impl Iterator<Item = BigUint> {
    let parts = [4u8, 2].into_iter().filter(|_| start.rule().grid().is_none());
    parts.filter(move |&parts| (period % parts).is_zero()).map(move |parts| period / parts)
}

fn is_turned_copy(start: &Universe, later: &Universe) -> Result<bool, Error> {
    let stepper = ListStepper::of(start.rule());
    let is_in_step =
        !stepper.alternates() || start.generation().bit(0) == later.generation().bit(0);
    Ok(is_in_step
        && stepper.grid.is_none()
        && start.find_match_among(later, &stepper.orientations())?.is_some())
}

/// Catagolue's name for the symmetry of a pattern. The suffix says whether the centre or the axis
/// lies on a cell (1), on an edge (2) or on a corner (4).
pub fn symmetry(pattern: &Universe) -> Result<&'static str, Error> {
    let has =
        |turn: Orientation| Ok::<_, Error>(pattern.find_match_among(pattern, &[turn])?.is_some());
    let sides = pattern.bounding_box().map(|bounds| [bounds.width(), bounds.height()]);
    let [even_width, even_height] =
        sides.unwrap_or_default().map(|side| usize::from(side.is_even()));
    let centre = even_width + even_height;
    Ok(if has(Rotate180)? {
        match (has(Rotate90)?, has(FlipHorizontal)?, has(FlipDiagonal)?) {
            (true, true, _) => ["D8_1", "D8_4"][even_width],
            (true, false, _) => ["C4_1", "C4_4"][even_width],
            (false, true, _) => ["D4_+1", "D4_+2", "D4_+4"][centre],
            (false, false, true) => ["D4_x1", "D4_x4"][even_width],
            (false, false, false) => ["C2_1", "C2_2", "C2_4"][centre],
        }
    } else if has(FlipHorizontal)? {
        ["D2_+1", "D2_+2"][even_width]
    } else if has(FlipVertical)? {
        ["D2_+1", "D2_+2"][even_height]
    } else if has(FlipDiagonal)? || has(FlipAntidiagonal)? {
        "D2_x"
    } else {
        "C1"
    })
}
