//! Checking linear growth far enough ahead for all that is in flight to have arrived.

use num_bigint::BigInt;

use super::copies::distinct_squares;
use crate::base::{Error, Monitor};
use crate::universe::Universe;

/// The horizon, in units of the pattern's size plus its age: the least, and that which is gone on to
/// if it is cheap. By then things have met that close in at so small a part of the speed of light.
const HORIZONS: [u64; 2] = [16, 1024];
/// Beyond the least horizon, the look ends when the trees on the way have had this many squares.
const MOST_SQUARES: u64 = 100_000;
/// Keeps every cell within machine integers.
const FURTHEST: u64 = 1 << 56;

/// Advances by whole intervals to the horizon, and gives the population's gain if it is the same in each.
pub fn lasting_gain(
    far: &mut Universe,
    interval: u64,
    unit: u64,
    monitor: &mut Monitor,
) -> Result<Option<BigInt>, Error> {
    let [least, most] = HORIZONS.map(|horizon| unit.saturating_mul(horizon));
    far.head_for(far.generation() + most);
    let population = BigInt::from(far.population());
    far.advance_under(interval, monitor)?;
    let gain = BigInt::from(far.population()) - &population;
    let (mut time, mut squares) = (interval, 0);
    while time < least || (time < most && squares < MOST_SQUARES) {
        if time > FURTHEST {
            return Ok(None);
        }
        far.advance_under(time, monitor)?;
        time *= 2;
        if BigInt::from(far.population()) != &population + &gain * (time / interval) {
            return Ok(None);
        }
        squares += distinct_squares(far)?;
    }
    Ok(Some(gain))
}
