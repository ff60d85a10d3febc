//! The least period of each engine, among the divisors of one that they have in common.

use num_integer::Integer;

use super::{ActivePart, LONGEST_WINDOW, Lookahead, count};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, corners, for_each_difference};

impl Lookahead<'_> {
    /// Replaces the engines' common period by the least of each. `objects` is their number at time
    /// 0, unless there is a wick.
    pub(super) fn shorten_periods(
        &self,
        engines: &mut [ActivePart],
        objects: Option<i64>,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let (common, mut later) = (engines[0].period, self.run.fork()?);
        let is_alone = engines.len() == 1;
        let is_gun = is_alone && engines[0].shift == Cell::ZERO;
        let unshortened = engines.to_vec();
        let is_in_step = |time: u64| time.is_multiple_of(2) || !self.stepper.alternates();
        for time in (1..common).filter(|&time| common.is_multiple_of(time) && is_in_step(time)) {
            self.advance(&mut later, time, monitor)?;
            let parts = (common / time) as i64;
            for engine in engines.iter_mut().filter(|engine| engine.period == common) {
                let shift = Cell { x: engine.shift.x / parts, y: engine.shift.y / parts };
                let shorter = ActivePart { cells: engine.cells.clone(), period: time, shift };
                let mut is_back = shift * parts == engine.shift && shorter.is_in(&later, time)?;
                if let Some(before) = objects.filter(|_| is_back) {
                    // One phase may be a part of another, so the groups must be back whole.
                    is_back = shorter.is_whole_in(&self.separate(time, monitor)?.active);
                    is_back = is_back
                        && (!is_alone || self.output_repeats(before, time, common, monitor)?);
                }
                if is_back
                    || (is_gun
                        && parts % 2 == 0
                        && self.only_toggles_a_still_life(&shorter, monitor)?)
                {
                    *engine = shorter;
                }
            }
        }
        // The output of several engines repeats only when all of them do.
        let together = engines.iter().fold(1, |all: u64, engine| all.lcm(&engine.period));
        if let Some(before) = objects.filter(|_| !is_alone && together < common)
            && !self.output_repeats(before, together, common, monitor)?
        {
            engines.clone_from_slice(&unshortened);
        }
        Ok(())
    }

    /// Whether a part of the common period adds its share to the objects. A slow part of an engine may
    /// have been idle all through the window, but shows in the output.
    fn output_repeats(
        &self,
        before: i64,
        part: u64,
        common: u64,
        monitor: &mut Monitor,
    ) -> Result<bool, Error> {
        let mut added =
            |time| Ok::<_, Error>(count(&self.separate(time, monitor)?.objects) - before);
        Ok(self.interval <= LONGEST_WINDOW
            || added(part)? * (common / part) as i64 == added(common)?)
    }

    /// Whether a gun and its streams are back but for a still life. Many guns catch a spare stream
    /// by making and removing a boat in turn, and are still known by the shorter period.
    fn only_toggles_a_still_life(
        &self,
        gun: &ActivePart,
        monitor: &mut Monitor,
    ) -> Result<bool, Error> {
        let [low, high] = corners(gun.cells.iter().copied()).unwrap_or_default();
        let around = [low - Cell { x: 4, y: 4 }, high + Cell { x: 4, y: 4 }];
        // At one of these times the catch is not under way.
        for time in [0, gun.period / 4 * 2] {
            let (mut fork, mut lists) = (self.run.fork()?, [Vec::new(), Vec::new()]);
            for (cells, time) in lists.iter_mut().zip([time, time + gun.period]) {
                self.advance(&mut fork, time, monitor)?;
                *cells = self.run.copier.list(&fork)?;
            }
            let mut changed = Vec::new();
            for_each_difference(&lists[0], &lists[1], |cell| changed.push(cell));
            changed.retain(|cell| cell.is_within(around) || lists[0].binary_search(cell).is_ok());
            if !changed.is_empty() && self.stepper.step(&changed, 0) == changed {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
