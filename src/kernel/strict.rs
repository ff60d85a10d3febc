//! The contract of [`Stepper::advance_rows`](super::Stepper::advance_rows) as code, for tests.

use std::ops::Range;

use super::window::Window;

/// The cells that one generation of `rows` leaves spoilt.
pub fn spoilt(before: &Window, rows: &Range<usize>) -> Window {
    const SIDES: u64 = 1 | 1 << 63;
    const NEAR_SIDES: u64 = !(!0 << (2 * Window::QUIET_COLUMNS) >> Window::QUIET_COLUMNS);
    let spoilt_row = |y: usize| {
        let (mut block, mut outside) = (0, 0);
        for other in y.saturating_sub(1)..Window::SIDE.min(y + 2) {
            block |= before.rows[other];
            if !rows.contains(&y) || !rows.contains(&other) {
                outside |= before.rows[other];
            }
        }
        outside << 1 | outside | outside >> 1 | if block & NEAR_SIDES == 0 { 0 } else { SIDES }
    };
    Window { rows: std::array::from_fn(spoilt_row) }
}

/// Steps by one generation of the whole window at a time, and flips whatever is spoilt.
pub fn advance(
    window: &mut Window,
    rows: Range<usize>,
    generations: u32,
    mut step: impl FnMut(&mut Window),
) {
    for _ in 0..generations {
        let poison = spoilt(window, &rows);
        step(window);
        window.rows.iter_mut().zip(poison.rows).for_each(|(row, poison)| *row ^= poison);
    }
}
