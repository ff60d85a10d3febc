//! The size of HashLife's next step.
//!
//! A pattern that repeats itself wants steps as large as possible. But a step that is interrupted
//! is lost, and nothing can be saved during one. So steps double while that is cheap, and stay at
//! a second or two while it is not, which is when a larger step would gain nothing.

use std::time::Duration;

use num_bigint::BigUint;

const FIRST_EXPONENT: u64 = 5;
/// Each new step size costs a pass over the whole pattern. So a run first tries to skip the small
/// ones, and falls back on them if that takes too long.
const LEAP_EXPONENT: u64 = 10;
const LEAP_SECONDS: f64 = 1.0;
/// A step may take as long as all the work before it, within these bounds in seconds.
const ALLOWED_SECONDS: (f64, f64) = (0.25, 2.0);
/// If twice the generations take less than this much longer, large steps pay however long they are.
const CHEAP_GROWTH: f64 = 1.4;
/// Each step of unchanged size lowers the expected growth, so that a larger one is tried again.
const FORGETTING: f64 = 0.97;

/// After a step is given up, the next try of that size waits for this many times what it wasted.
const HOLD: f64 = 8.0;
/// A step thrashes if it overruns its time by this factor while collecting this often.
const OVERRUN: f64 = 4.0;
const THRASHING_COLLECTIONS: usize = 8;

pub struct Pacer {
    /// Steps are 2^exponent generations.
    exponent: u64,
    /// The exponent and seconds of the last step of full size.
    last: Option<(u64, f64)>,
    /// How much longer a step of twice the size is expected to take.
    growth: f64,
    total_seconds: f64,
    /// Steps do not grow until the total has reached this.
    held_until: f64,
}

impl Default for Pacer {
    fn default() -> Self {
        Self {
            exponent: FIRST_EXPONENT,
            last: None,
            growth: 1.0,
            total_seconds: 0.0,
            held_until: 0.0,
        }
    }
}

impl Pacer {
    pub fn with_leap() -> Self {
        Self { exponent: LEAP_EXPONENT, ..Self::default() }
    }

    pub fn starting_near(generations: f64) -> Self {
        let exponent = (generations.log2() as u64).clamp(FIRST_EXPONENT, LEAP_EXPONENT);
        Self { exponent, ..Self::default() }
    }

    fn is_leaping(&self) -> bool {
        self.total_seconds == 0.0 && self.exponent == LEAP_EXPONENT
    }

    fn may_grow(&self) -> bool {
        self.total_seconds >= self.held_until
    }

    pub fn longest(&self) -> BigUint {
        BigUint::from(1u8) << self.exponent
    }

    /// The next step towards `remaining`. It starts at a multiple of its size, counted as `done`
    /// is, so that its squares meet those of earlier steps at the same generations.
    pub fn next(&self, done: &BigUint, remaining: &BigUint) -> BigUint {
        if remaining.bits() <= self.exponent + u64::from(self.may_grow()) {
            return remaining.clone();
        }
        let aligned = done.trailing_zeros().unwrap_or(u64::MAX);
        BigUint::from(1u8) << self.exponent.min(aligned)
    }

    fn allowed_seconds(&self) -> f64 {
        self.total_seconds.clamp(ALLOWED_SECONDS.0, ALLOWED_SECONDS.1)
    }

    /// Whether a step under way should be given up for a smaller one. Patience grows with the time
    /// spent, so that some step always ends.
    pub fn gives_up(&self, generations: &BigUint, time: Duration, collections: usize) -> bool {
        let (seconds, allowed) = (time.as_secs_f64(), self.allowed_seconds());
        let is_thrashing = collections >= THRASHING_COLLECTIONS
            && seconds > self.total_seconds.max(OVERRUN * allowed);
        generations.bits() > FIRST_EXPONENT + 1
            && (is_thrashing || self.is_leaping() && seconds > LEAP_SECONDS)
    }

    pub fn record(&mut self, generations: &BigUint, time: Duration) {
        let seconds = time.as_secs_f64().max(1e-9);
        self.total_seconds += seconds;
        if generations.bits() <= self.exponent {
            return;
        }
        self.growth = match self.last {
            Some((exponent, before)) if exponent < self.exponent => seconds / before,
            Some((exponent, before)) if exponent > self.exponent => before / seconds,
            _ => self.growth * FORGETTING,
        }
        .clamp(1.0, 4.0);
        self.last = Some((self.exponent, seconds));
        let allowed = self.allowed_seconds();
        if self.growth < CHEAP_GROWTH || seconds * self.growth <= allowed {
            self.exponent += u64::from(self.may_grow());
        } else if seconds > 2.0 * allowed {
            self.exponent = self.exponent.saturating_sub(1);
        }
    }

    /// Makes the next step smaller than one that was given up, or ran out of memory. False if none is.
    pub fn back_off(&mut self, failed: &BigUint, wasted: Duration) -> bool {
        if self.is_leaping() && failed.bits() > FIRST_EXPONENT + 1 {
            *self = Self::default();
            return true;
        }
        self.total_seconds += wasted.as_secs_f64();
        self.held_until = self.total_seconds + HOLD * wasted.as_secs_f64();
        let exponent = failed.bits().saturating_sub(1);
        self.exponent = exponent.saturating_sub(1);
        (self.last, self.growth) = (None, 4.0);
        exponent > 0
    }
}
