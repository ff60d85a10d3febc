//! Finding the spaceship that a user wants to follow.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use crate::base::{Error, Monitor, Progress};
use crate::geometry::{Motion, Rect};
use crate::universe::Universe;

/// How long to look for a spaceship in one part of the window.
const GLANCE: Duration = Duration::from_millis(400);
const SMALLEST_WINDOW: u32 = 10;
const LONGEST_PERIOD: u64 = 2000;

/// Looks ever closer to the middle of the window, to leave out neighbours and what its edge cuts;
/// then at the whole pattern, which may be one spaceship that is larger than the window.
pub fn find_spaceship(
    universe: &Universe,
    window: Rect,
    monitor: &mut Monitor,
) -> Result<Option<Motion>, Error> {
    let closer = |window: &Rect| {
        let side = window.width().min(window.height());
        let inset = BigInt::from(if side.bits() > 6 { &side / 4u8 } else { 2u8.into() });
        let [width, height] =
            [window.width(), window.height()].map(|it| BigInt::from(it) - 2 * &inset);
        let inner = Rect::new(window.left() + &inset, window.top() + &inset, width, height);
        inner.filter(|_| side > SMALLEST_WINDOW.into())
    };
    let everything = universe.population();
    let mut last_tried = BigUint::ZERO;
    for window in std::iter::successors(Some(window), closer) {
        let part = universe.cropped(&window)?;
        let population = part.population();
        if population == BigUint::ZERO {
            break;
        }
        if population == everything || population == last_tried {
            continue;
        }
        last_tried = population;
        let mut observer = |_: &Progress| monitor.flow();
        let glance = &mut part.monitor().timeout(Some(GLANCE)).observed_by(&mut observer);
        match part.step_until_back(LONGEST_PERIOD, u64::MAX, glance) {
            Ok(Ok(motion)) if motion.moves() => return Ok(Some(motion)),
            Ok(_) | Err(Error::Cancelled) => monitor.poll()?,
            Err(error) => return Err(error),
        }
    }
    Ok(universe.step_until_back(LONGEST_PERIOD, u64::MAX, monitor)?.ok().filter(Motion::moves))
}
