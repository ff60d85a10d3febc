//! Finding a period without going through it generation by generation.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::analysis::copies::{Copier, distinct_squares};
use crate::analysis::prover::period::factors;
use crate::base::{Engine, Error, Monitor};
use crate::engine::Signature;
use crate::geometry::Rect;
use crate::rule::endless_axes;
use crate::universe::Universe;

/// A baby step costs several giant ones.
const LONGEST_STRIDE_BITS: u32 = 9;

/// A fingerprint, with what else must be the same for it to have recurred.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    is_whole: bool,
    fingerprint: u64,
    signature: Signature,
}

impl Key {
    /// The cells of a window have to be back in place.
    fn of(pattern: &Universe, is_whole: bool) -> Result<Option<Self>, Error> {
        let free_axes =
            endless_axes(pattern.rule().grid()).map(|is_endless| is_endless && is_whole);
        let signature = pattern.sighting(free_axes).signature;
        Ok(pattern.tree()?.fingerprint().map(|fingerprint| Self {
            is_whole,
            fingerprint,
            signature,
        }))
    }

    /// That of the whole pattern, and that of the window unless it holds all of it or nothing.
    fn both(pattern: &Universe, window: &Rect) -> Result<Vec<Self>, Error> {
        let mut keys = Vec::from_iter(Self::of(pattern, true)?);
        if pattern.bounding_box().is_some_and(|bounds| !window.contains(&bounds)) {
            keys.extend(Self::of(&pattern.cropped(window)?, false)?);
        }
        Ok(keys)
    }
}

/// Shanks's baby steps and giant steps: each generation of the first stride is remembered, and one of
/// each later stride is looked up. So a period P takes about twice its square root in samples.
#[derive(Clone, Copy)]
pub struct Probe {
    stride: u64,
    /// The longest period that is found.
    pub range: u64,
}

/// A time after which the whole pattern, or else its cells within the window, seem to be back.
pub struct Return {
    pub period: u64,
    pub is_whole: bool,
}

impl Probe {
    fn up_to(range: u64) -> Self {
        Self { stride: 1 << (range.ilog2() / 2).min(LONGEST_STRIDE_BITS), range }
    }

    /// It ends before the age has doubled.
    pub fn short(age: u64) -> Self {
        Self::up_to((age / 2).min(4096))
    }

    /// It ends before the age has doubled three times.
    pub fn long(age: u64) -> Self {
        Self::up_to(age.saturating_mul(6).min(1 << 21))
    }

    pub fn samples(self) -> u64 {
        self.stride + self.range / self.stride
    }

    pub fn run(
        self,
        scout: &mut Universe,
        window: &Rect,
        monitor: &mut Monitor,
    ) -> Result<Option<Return>, Error> {
        self.watch(scout, |pattern| Key::both(pattern, window), monitor)
    }

    fn watch(
        self,
        scout: &mut Universe,
        keys_of: impl Fn(&Universe) -> Result<Vec<Key>, Error>,
        monitor: &mut Monitor,
    ) -> Result<Option<Return>, Error> {
        let (mut seen, mut time) = (AHashMap::new(), 0);
        while time <= self.range {
            let step = if time < self.stride { 1 } else { self.stride };
            scout.advance_under(step, monitor)?;
            time += step;
            for key in keys_of(scout)? {
                if let Some(earlier) = seen.get(&key) {
                    return Ok(Some(Return { period: time - earlier, is_whole: key.is_whole }));
                }
                if time <= self.stride {
                    seen.insert(key, time);
                }
            }
        }
        Ok(None)
    }
}

impl Return {
    /// Finds the least period among the divisors, since a cycle that begins during a probe can show
    /// as a multiple. The result is the pattern at an even generation, and the scout is one period on.
    pub fn least(
        &self,
        scout: &mut Universe,
        window: &Rect,
        copier: Copier,
        monitor: &mut Monitor,
    ) -> Result<(Universe, u64), Error> {
        scout.advance_under(u8::from(scout.generation().bit(0)), monitor)?;
        let key = |pattern: &Universe| match self.is_whole {
            true => Key::of(pattern, true),
            false => Key::of(&pattern.cropped(window)?, false),
        };
        let (earlier, first) = (copier.snapshot(scout)?, key(scout)?);
        let (primes, _) = factors(&self.period.into());
        for period in primes.iter().rev().filter_map(|prime| Some(self.period / prime.to_u64()?)) {
            scout.advance_to(&(earlier.generation() + period), monitor)?;
            if key(scout)? == first {
                return Self { period, ..*self }.least(scout, window, copier, monitor);
            }
        }
        scout.advance_to(&(earlier.generation() + self.period), monitor)?;
        Ok((earlier, self.period))
    }
}

/// The likely period of a long and intricate pattern, from its two ends alone.
pub fn period_of_ends(copier: Copier, monitor: &mut Monitor) -> Result<Option<u64>, Error> {
    /// With fewer distinct squares, probing the whole is cheap enough.
    const INTRICATE: u64 = 50_000;
    const LONGEST_PERIOD: u64 = 1024;
    /// The rows or columns that are compared.
    const DEPTH: u64 = 64;
    // What the cut spoils, and an end that recedes, each take up to a cell in a generation.
    const CUT: u64 = 2 * LONGEST_PERIOD + 2 * DEPTH;

    let start = copier.start;
    let is_long = |bounds: &Rect| bounds.longer_side() > (8 * CUT).into();
    let Some(bounds) = start.bounding_box().filter(is_long) else { return Ok(None) };
    if distinct_squares(start)? < INTRICATE || start.rule().grid().is_some() {
        return Ok(None);
    }
    let is_upright = bounds.height() > bounds.width();
    let mut common = 1;
    for is_far_end in [false, true] {
        let end_of = |pattern: &Universe, depth: u64| {
            let bounds = pattern.bounding_box();
            let end = bounds.and_then(|bounds| end(&bounds, is_upright, is_far_end, depth.into()));
            end.map_or_else(|| pattern.try_clone(), |end| pattern.cropped(&end))
        };
        let mut part = copier.copy(&end_of(start, CUT)?, Engine::Auto)?;
        let key_of_end =
            |part: &Universe| Ok(Vec::from_iter(Key::of(&end_of(part, DEPTH)?, true)?));
        match Probe::up_to(LONGEST_PERIOD).watch(&mut part, key_of_end, monitor)? {
            Some(found) => common = found.period.lcm(&common),
            None => return Ok(None),
        }
    }
    Ok(Some(common))
}

/// The first or last rows of an upright box, or else its first or last columns.
fn end(bounds: &Rect, is_upright: bool, is_far_end: bool, depth: BigUint) -> Option<Rect> {
    let (width, height) =
        if is_upright { (bounds.width(), depth) } else { (depth, bounds.height()) };
    let (left, top) = match is_far_end {
        true => (
            bounds.right() + 1 - BigInt::from(width.clone()),
            bounds.bottom() + 1 - BigInt::from(height.clone()),
        ),
        false => (bounds.left().clone(), bounds.top().clone()),
    };
    Rect::new(left, top, width, height)
}
