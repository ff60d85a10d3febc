//! How each cell of an orbit changes.

use ahash::AHashMap;
use num_integer::Integer;

use super::ListStepper;
use crate::base::{Budget, Error, Monitor};
use crate::geometry::{Cell, LiveCell, for_each_change};

/// A time within the period, and the state that a cell takes then.
type Change = (u32, u8);

pub struct Activity {
    /// Cells that change their state, summed over a period.
    pub changes: u64,
    /// The least period of each cell that is ever alive, unless the orbit moves.
    pub periods: Vec<(Cell, u64)>,
}

impl Activity {
    /// Of cells that are back after a period below 2^32.
    pub fn of(
        stepper: &ListStepper,
        (cells, period, moves): (&[LiveCell], u64, bool),
        budget: &Budget,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let (mut phase, mut changes) = (cells.to_vec(), 0);
        let stands = !moves;
        let mut histories: AHashMap<Cell, Vec<Change>> =
            phase.iter().filter(|_| stands).map(|cell| (cell.at, Vec::new())).collect();
        let mut memory = budget.reservation();
        for time in 0..period {
            let next = stepper.step(&phase, time, monitor)?;
            for_each_change(&phase, &next, |cell, state| {
                changes += 1;
                if stands {
                    histories.entry(cell).or_default().push((time as u32, state));
                }
            });
            memory.resize(usize::from(stands) * changes as usize * 2 * size_of::<Change>())?;
            phase = next;
        }
        let least = |(cell, history): (Cell, Vec<Change>)| (cell, least_period(&history, period));
        Ok(Self { changes, periods: histories.into_iter().map(least).collect() })
    }
}

fn least_period(history: &[Change], whole: u64) -> u64 {
    let most = whole.gcd(&(history.len() as u64));
    let repeats = |&times: &u64| {
        let later = history.iter().skip(history.len() / times as usize);
        most.is_multiple_of(times)
            && history.iter().zip(later).all(|(a, b)| (a.0 + (whole / times) as u32, a.1) == *b)
    };
    whole / (1..=most).rev().find(repeats).unwrap_or(1)
}
