//! A map of each cell's period, as a pattern whose states stand for periods.

use std::collections::BTreeSet;

use super::palette::Rgb;
use crate::base::Error;
use crate::base::bits::ones;
use crate::geometry::corners;
use crate::rule::Rule;
use crate::universe::Universe;

const STATOR: Rgb = [128; 3];
const MOST_COLOURS: usize = 255;
/// Digits of 3 x 5 cells, a row to each octal digit.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const LEAST_KEY_WIDTH: i64 = 24;

/// Below the pattern is a key: each period, in its own colour.
pub fn map_of(pattern: &Universe) -> Result<Universe, Error> {
    let cells = pattern.cell_periods()?;
    let periods = Vec::from_iter(BTreeSet::from_iter(cells.iter().map(|cell| cell.2)));
    let Some([low, high]) = corners(cells.iter().map(|&(x, y, _)| (x, y))) else {
        return Err(Error::Invalid(
            "the pattern has no still life or oscillator whose periods to map".into(),
        ));
    };
    let count = periods.len().clamp(2, MOST_COLOURS);
    let colour = |at: usize| {
        if periods.get(at) == Some(&1) { STATOR } else { hue(at as f32 / (count - 1) as f32) }
    };
    let state = |period: u64| (periods.partition_point(|&it| it < period).min(count - 1) + 1) as u8;
    let mut states = Vec::from_iter(cells.iter().map(|&(x, y, period)| (x, y, state(period))));

    let (mut left, mut top) = (low.x, high.y + 4);
    for &period in &periods {
        let digits = period.to_string().into_bytes();
        if left > low.x && left + 4 * digits.len() as i64 > high.x.max(low.x + LEAST_KEY_WIDTH) {
            (left, top) = (low.x, top + 7);
        }
        for digit in digits {
            let bits = ones(DIGITS[usize::from(digit - b'0')].into()).map(i64::from);
            states.extend(bits.map(|bit| (left + 2 - bit % 3, top + 4 - bit / 3, state(period))));
            left += 4;
        }
        left += 2;
    }
    Universe::from_states(
        states,
        &Rule::of_colours(&Vec::from_iter((0..count).map(colour))),
        pattern.settings(),
    )
}

/// From blue through green and orange to red.
fn hue(share: f32) -> Rgb {
    let sixths = 4.4 * (1.0 - share);
    [5.0, 3.0, 1.0].map(|channel: f32| {
        let turn = (channel + sixths) % 6.0;
        (215.0 - 185.0 * turn.min(4.0 - turn).clamp(0.0, 1.0)) as u8
    })
}
