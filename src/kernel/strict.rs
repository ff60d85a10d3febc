//! The contract of [`Stepper::advance_rows`](super::Stepper::advance_rows) as code, for tests.

use std::ops::Range;

use super::window::Window;

/// The cells that one generation of `rows` leaves spoilt.
pub fn spoilt(before: &[u64], rows: &Range<usize>) -> Vec<u64> {
    const SIDES: u64 = 1 | 1 << 63;
    const NEAR_SIDES: u64 = !(!0 << (2 * Window::QUIET_COLUMNS) >> Window::QUIET_COLUMNS);
    let spoilt_row = |y: usize| {
        let (mut block, mut outside) = (0, 0);
        for (other, cells) in before.iter().enumerate().take(y + 2).skip(y.saturating_sub(1)) {
            block |= cells;
            if !rows.contains(&y) || !rows.contains(&other) {
                outside |= cells;
            }
        }
        outside << 1 | outside | outside >> 1 | if block & NEAR_SIDES == 0 { 0 } else { SIDES }
    };
    (0..before.len()).map(spoilt_row).collect()
}

/// Steps by one generation of the whole stack at a time, and flips whatever is spoilt.
pub fn advance(
    stack: &mut [u64],
    rows: Range<usize>,
    generations: u32,
    mut step: impl FnMut(&mut [u64]),
) {
    for _ in 0..generations {
        let poison = spoilt(stack, &rows);
        step(stack);
        stack.iter_mut().zip(poison).for_each(|(row, poison)| *row ^= poison);
    }
}
