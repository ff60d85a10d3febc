//! Looking far ahead on the tree, for patterns that are too large or too long-lived to step.
//!
//! A copy of the pattern, the scout, doubles its age in each round. At some ages it is probed for a
//! period, of the whole or of what lies where it began. The populations on the way give the order of
//! growth. All work is counted in distinct squares, so that it ends at the same place on every machine.

use super::copies::{Copier, distinct_squares, extent, rewind};
use super::describe::measures;
use super::growth::{Curve, SURELY_NOT_LINEAR};
use super::guess::probe::Probe;
use super::hearing::Hearing;
use super::{Analysis, Growth, Options, Sample};
use crate::base::{Error, Monitor};
use crate::geometry::{Point, Rect};
use crate::universe::Universe;

const FIRST_AGE: u64 = 64;
/// Ages, and the ways that ships go in them, stay within machine integers.
pub const OLDEST: u64 = 1 << 58;
/// By this age, and this many times its size, what is set up in a pattern has mostly played out.
const HORIZON: (u64, u64) = (1 << 24, 64);
/// The doubling ends when the trees of all rounds have had this many distinct squares.
const MOST_SQUARES: u64 = 600_000;
/// In chaos it ends earlier, at this many distinct squares times generations.
const MOST_CHAOS: u64 = 32_000_000;
/// So it does at this many, if they multiply while the population grows linearly. A prime
/// calculator costs far more than its squares, and going on would tell nothing new.
const MOST_WHILE_STEADY: u64 = 10_000;
/// In distinct squares, summed over the generations sampled: what all the probes for long periods
/// may take, and what those of a growing pattern get at first and in each round.
const LONG_PROBES: u64 = 40_000_000;
const SHORT_PROBES: (u64, u64) = (1_000_000, 100_000);
/// A population that grows by less than this power of time is mostly that of its machinery.
const STEADY: f64 = 0.4;

pub struct Scout<'a> {
    start: &'a Universe,
    options: &'a Options,
    copier: Copier<'a>,
    pattern: Universe,
    /// Where the machinery is taken to stand: around the first generation.
    window: Rect,
    pub curve: Curve,
    pub furthest_age: u64,
    /// The pattern has had no period up to this from the start.
    pub periods_ruled_out: u64,
    /// The distinct squares of the last round's tree, and of all so far.
    squares: (u64, u64),
    is_exhausted: bool,
    next_probe: u64,
    long_probes: u64,
    short_probes: u64,
    /// How often a period has led to no verdict.
    failures: u32,
}

impl<'a> Scout<'a> {
    /// No period is sought before the age `first_probe`.
    pub fn new(copier: Copier<'a>, options: &'a Options, first_probe: u64) -> Result<Self, Error> {
        let start = copier.start;
        let bounds = start.bounding_box().unwrap_or_else(|| Rect::of_cell(&Point::default()));
        Ok(Self {
            start,
            options,
            pattern: copier.for_leaps(start)?,
            copier,
            window: bounds.widened((extent(start) / 64).min(1024)),
            curve: Curve::default(),
            furthest_age: 0,
            periods_ruled_out: 0,
            squares: (0, 0),
            is_exhausted: false,
            next_probe: first_probe,
            long_probes: LONG_PROBES,
            short_probes: SHORT_PROBES.0,
            failures: 0,
        })
    }

    pub fn age(&self) -> u64 {
        self.copier.age_of(&self.pattern)
    }

    /// Whether slow growth at this age is unlikely to be a passing phase.
    pub fn is_past_the_setup(&self, age: u64) -> bool {
        age / HORIZON.1 >= extent(self.start)
    }

    pub fn is_done(&self) -> bool {
        let (age, growth) = (self.age(), self.curve.growth());
        let is_far_enough = match growth.filter(|growth| growth.order >= SURELY_NOT_LINEAR) {
            // No order is above 2, so there is nothing more to come.
            Some(growth) if growth.is_settled && growth.order > 1.9 => {
                age >= HORIZON.0.min(self.options.max_generations)
            }
            Some(growth) if !growth.is_settled => false,
            _ => age >= self.options.max_generations,
        };
        self.is_exhausted || age >= OLDEST / 8 || (is_far_enough && self.is_past_the_setup(age))
    }

    /// Doubles the age. An [`Ending`](super::Ending) has only the highest population sampled for its peak.
    pub fn round(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let (before, age) = (
            self.age(),
            (self.age().max(self.furthest_age) + 1).next_power_of_two().max(FIRST_AGE),
        );
        self.pattern.advance_under(age - before, monitor)?;
        self.curve.push(age, Sample::of(&self.pattern));
        self.furthest_age = age;
        let squares = distinct_squares(&self.pattern)?;
        if self.pattern.is_extinct() {
            let last = self.copier.snapshot(&self.pattern)?;
            return self.hearing().ending((vec![last], 1), monitor);
        }
        monitor.charge(squares * 1024)?;
        self.is_exhausted = self.is_last_round(age, squares);
        self.squares = (squares, self.squares.1 + squares);

        let Some(probe) = self.probe_due(age, squares) else { return Ok(None) };
        let found = probe.run(&mut self.pattern, &self.window, monitor)?;
        let Some(found) = found else {
            self.periods_ruled_out = self.periods_ruled_out.max(probe.range);
            return Ok(None);
        };
        if found.is_whole
            && let Some(periodic) = self.periodic(found.period, monitor)?
        {
            return Ok(Some(periodic));
        }
        let (earlier, period) =
            found.least(&mut self.pattern, &self.window, self.copier, monitor)?;
        self.next_probe = self.age().saturating_mul(1 << self.failures.min(16));
        (self.failures, self.furthest_age) = (self.failures + 1, self.age());
        self.explain(earlier, period, monitor)
    }

    /// Whether a round whose tree has this many distinct squares makes the next too dear.
    fn is_last_round(&self, age: u64, squares: u64) -> bool {
        let (last, so_far) = self.squares;
        let is_chaos = squares >= 3 * last && age > FIRST_AGE;
        let is_intricate = squares > MOST_WHILE_STEADY && 5 * squares > 7 * last;
        let is_linear = |growth: Growth| (0.85..1.15).contains(&growth.order);
        let is_steady = self.is_past_the_setup(age) && self.curve.growth().is_some_and(is_linear);
        so_far + squares > MOST_SQUARES
            || (is_intricate && is_steady)
            || (is_chaos && squares.saturating_mul(age) > MOST_CHAOS)
    }

    fn probe_due(&mut self, age: u64, squares: u64) -> Option<Probe> {
        self.short_probes += SHORT_PROBES.1;
        let order = self.curve.last_order().unwrap_or(0.0);
        if age < self.next_probe || age > self.options.max_generations || order >= SURELY_NOT_LINEAR
        {
            return None;
        }
        let pay = |allowance: &mut u64, probe: Probe| {
            *allowance = allowance.checked_sub(probe.samples() * squares)?;
            Some(probe)
        };
        match order < STEADY {
            true => pay(&mut self.long_probes, Probe::long(age)).or(Some(Probe::short(age))),
            false => pay(&mut self.short_probes, Probe::short(age)),
        }
    }

    /// The answer, if the pattern has had this period, or a divisor of it, from the start.
    fn periodic(&self, period: u64, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let found = measures::confirmed(self.copier, &period.into(), self.options, monitor)?;
        Ok(found.map(Analysis::Periodic))
    }

    fn hearing(&mut self) -> Hearing<'a, '_> {
        let samples = self.curve.samples().cloned().collect();
        Hearing { copier: self.copier, options: self.options, bench: &mut self.pattern, samples }
    }

    /// The scout is one period on from `earlier`, and the same within the window.
    fn explain(
        &mut self,
        earlier: Universe,
        period: u64,
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        if self.pattern.motion_since(&earlier)?.is_some() {
            return self.hearing().ending((vec![earlier], period), monitor);
        }
        let found = self.hearing().trails(&earlier, period, None, monitor)?;
        rewind(&mut self.pattern, &earlier)?;
        Ok(found)
    }
}
