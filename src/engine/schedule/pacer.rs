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
/// A generous cost of that pass, for each node. No step is called slow for taking so long.
const SECONDS_PER_NODE: f64 = 2e-6;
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

/// Only a pattern that repeats itself gets to steps of so many bits. If memory then stops them from
/// growing by `RECOVERY_BITS` in `STALL_SECONDS`, and the end is further off than that, it is hopeless.
const STALL_FROM_BITS: u64 = 32;
const RECOVERY_BITS: u64 = 20;
const STALL_SECONDS: f64 = 15.0;
/// A pattern that may come back takes 2^this steps of each size, so that it is seen at many phases.
const LINGERING_BITS: u64 = 3;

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
    /// The least that any step is allowed, for the size of the pattern.
    pass_seconds: f64,
    /// The exponent and the total when memory began to hold the steps back.
    stall: Option<(u64, f64)>,
}

impl Default for Pacer {
    fn default() -> Self {
        Self {
            exponent: FIRST_EXPONENT,
            last: None,
            growth: 1.0,
            total_seconds: 0.0,
            held_until: 0.0,
            pass_seconds: 0.0,
            stall: None,
        }
    }
}

impl Pacer {
    pub fn with_leap() -> Self {
        Self { exponent: LEAP_EXPONENT, ..Self::default() }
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
        self.total_seconds.clamp(ALLOWED_SECONDS.0, ALLOWED_SECONDS.1).max(self.pass_seconds)
    }

    /// Takes note of the size of the store, before the first step has added to it.
    pub fn expect_nodes(&mut self, nodes: usize) {
        if self.total_seconds == 0.0 && self.pass_seconds == 0.0 {
            self.pass_seconds = SECONDS_PER_NODE * nodes as f64;
        }
    }

    /// Keeps the steps a small part of what is done.
    pub fn linger(&mut self, done: &BigUint) {
        let most = done.bits().saturating_sub(LINGERING_BITS + 1).max(FIRST_EXPONENT);
        self.exponent = self.exponent.min(most.max(self.last.map_or(0, |(exponent, _)| exponent)));
    }

    /// Whether memory keeps the steps too small ever to cover what remains.
    pub fn is_stalled(&self, remaining: &BigUint) -> bool {
        self.stall.is_some_and(|(_, since)| self.total_seconds > since + STALL_SECONDS)
            && remaining.bits() > self.exponent + RECOVERY_BITS
    }

    /// Whether a step under way should be given up for a smaller one. Patience grows with the time
    /// spent, so that some step always ends.
    pub fn gives_up(&self, generations: &BigUint, time: Duration, collections: usize) -> bool {
        let (seconds, allowed) = (time.as_secs_f64(), self.allowed_seconds());
        let is_thrashing = collections >= THRASHING_COLLECTIONS
            && seconds > self.total_seconds.max(OVERRUN * allowed);
        generations.bits() > FIRST_EXPONENT + 1
            && (is_thrashing || self.is_leaping() && seconds > LEAP_SECONDS.max(self.pass_seconds))
    }

    pub fn record(&mut self, generations: &BigUint, time: Duration) {
        let seconds = time.as_secs_f64().max(1e-9);
        self.total_seconds += seconds;
        if generations.bits() <= self.exponent {
            return;
        }
        self.stall.take_if(|(exponent, _)| self.exponent > *exponent + RECOVERY_BITS);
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
            *self = Self { pass_seconds: self.pass_seconds, ..Self::default() };
            return true;
        }
        self.total_seconds += wasted.as_secs_f64();
        self.held_until = self.total_seconds + HOLD * wasted.as_secs_f64();
        let exponent = failed.bits().saturating_sub(1);
        self.exponent = exponent.saturating_sub(1);
        (self.last, self.growth) = (None, 4.0);
        if exponent >= STALL_FROM_BITS {
            self.stall.get_or_insert((exponent, self.total_seconds));
        }
        exponent > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The made-up seconds until a run to 2^200 ends or stalls, if larger steps thrash.
    fn run_with_steps_up_to(largest_bits: u64) -> Result<f64, f64> {
        let (mut pacer, mut done, end) =
            (Pacer::default(), BigUint::ZERO, BigUint::from(1u8) << 200);
        while done < end {
            let step = pacer.next(&done, &(&end - &done));
            if step.bits() <= largest_bits {
                pacer.record(&step, Duration::from_millis(10));
                done += step;
            } else {
                let mut times = (1..).map(Duration::from_secs);
                let wasted = times.find(|&time| pacer.gives_up(&step, time, 100)).unwrap();
                assert!(pacer.back_off(&step, wasted));
            }
            if pacer.is_stalled(&(&end - &done)) {
                return Err(pacer.total_seconds);
            }
        }
        Ok(pacer.total_seconds)
    }

    #[test]
    fn a_run_that_memory_keeps_from_ending_stalls_within_a_minute() {
        assert!(run_with_steps_up_to(100).is_err_and(|seconds| seconds < 60.0));
        assert!(run_with_steps_up_to(188).is_ok_and(|seconds| seconds > STALL_SECONDS));
    }
}
