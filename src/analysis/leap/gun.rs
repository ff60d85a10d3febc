//! A gun: a machine that is back in each period, while there are more spaceships.

use num_integer::Integer;
use num_traits::Signed;

use super::Leaper;
use crate::analysis::Linear;
use crate::analysis::change::{Change, ships};
use crate::analysis::copies::{extent, rewind};
use crate::analysis::horizon::lasting_gain;
use crate::base::{Error, Monitor};
use crate::geometry::Motion;
use crate::object::{Census, ListStepper, PhasePopulations};
use crate::tree::Combination;
use crate::universe::Universe;

const TOGGLE_TRIES: u64 = 32;

impl Leaper<'_> {
    /// The answer, if the machine and its gain last far into the future.
    pub(super) fn gun(
        &mut self,
        stepper: &ListStepper,
        earlier: &Universe,
        period: u64,
        change: Change,
        monitor: &mut Monitor,
    ) -> Result<Option<Linear>, Error> {
        let Some((gain, interval)) = gain(&change, period) else { return Ok(None) };
        if !change.is_only_escape(stepper, monitor)? {
            return Ok(None);
        }
        rewind(&mut self.scout, earlier)?;
        let unit = extent(earlier).saturating_add(self.age());
        let lasts = lasting_gain(&mut self.scout, interval, unit, monitor)?
            .is_some_and(|it| it.is_positive())
            && self.scout.cropped(&self.window)?.same_cells(&earlier.cropped(&self.window)?)?;
        let checked_to = self.scout.generation().clone();
        let half = if lasts {
            self.half_period(stepper, earlier, period, &change, monitor)?
        } else {
            None
        };
        let (period, emitted) =
            half.map_or((period, change.emitted), |emitted| (period / 2, emitted));
        rewind(&mut self.scout, earlier)?;
        Ok(lasts.then(|| Linear {
            engines: vec![Motion::standing(period)],
            gain: gain.into(),
            interval: interval.into(),
            emits: emitted.tallies(stepper),
            checked_to,
            rule_range: None,
        }))
    }

    /// What is emitted in half the period, if the gun is back by then but for a blinker beside it, or
    /// the boats that spare streams make and remove in turn.
    fn half_period(
        &mut self,
        stepper: &ListStepper,
        earlier: &Universe,
        period: u64,
        whole: &Change,
        monitor: &mut Monitor,
    ) -> Result<Option<Census>, Error> {
        if !period.is_multiple_of(if stepper.alternates() { 4 } else { 2 }) {
            return Ok(None);
        }
        // At some of these times no boat is half made.
        for offset in (0..TOGGLE_TRIES).map(|at| at * period / (2 * TOGGLE_TRIES) / 2 * 2) {
            rewind(&mut self.scout, earlier)?;
            self.scout.advance_under(offset, monitor)?;
            let mut first = self.copier.snapshot(&self.scout)?;
            self.scout.advance_under(period / 2, monitor)?;
            let mut toggled = first.cropped(&self.window)?;
            toggled.combine(&self.scout.cropped(&self.window)?, Combination::ExclusiveOr)?;
            let before = self.copier.snapshot(&toggled)?;
            toggled.advance_under(1u8, monitor)?;
            if toggled.same_cells(&before)? {
                first.combine(&toggled, Combination::Difference)?;
                self.scout.combine(&toggled, Combination::Difference)?;
            } else if offset > 0 {
                continue;
            }
            if let Some(half) = Change::between(stepper, &first, &self.scout, self.copier, monitor)?
                && ships(stepper, &half.lost, monitor)? == ships(stepper, &whole.lost, monitor)?
                && whole.emitted.clone().gain_over(&half.emitted).as_ref() == Some(&half.emitted)
            {
                return Ok(Some(half.emitted));
            }
        }
        Ok(None)
    }
}

/// The least gain in population over an interval, and the least interval in which the gains repeat.
fn gain(change: &Change, period: u64) -> Option<(u64, u64)> {
    let [lost, gained] = [&change.lost, &change.gained]
        .map(|objects| PhasePopulations::of(objects.iter().filter(|it| it.orbit.moves())));
    let cycle = lost.short_period()?.lcm(&gained.short_period()?);
    let in_period = |time: u64| gained.at(time as i64) as i64 - lost.at(time as i64) as i64;
    let repeats = |&every: &u64| {
        cycle.is_multiple_of(every)
            && (0..cycle).all(|time| in_period(time) == in_period(time + every))
    };
    let interval = (1..=cycle).find(repeats)?.lcm(&period);
    let in_interval = |time| (0..interval / period).map(|at| in_period(time + at * period)).sum();
    let least: i64 = (0..cycle.gcd(&period)).map(in_interval).min()?;
    Some((least.try_into().ok()?, interval))
}
