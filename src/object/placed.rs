//! Where each final object is, and the lane and timing of each spaceship.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Classifier, Instances, Orbit, names};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, HexRotation, Motion, Orientation, Rect, Turn, corners};

/// A still life, an oscillator or a spaceship, at one generation.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Object {
    /// As in a [`Tally`](super::Tally).
    pub apgcode: String,
    /// Its common name in B3/S23.
    pub name: Option<&'static str>,
    /// Its least period, and its displacement.
    pub motion: Motion,
    /// The generation that the other fields describe.
    pub generation: BigUint,
    /// The box around its cells.
    pub bounds: Rect,
    /// Its cells are those of the apgcode, turned like this and advanced by [`phase`](Self::phase).
    /// It is the first of [`Orientation::ALL`] that serves. There is none on a grid, or without a code.
    pub orientation: Option<Orientation>,
    /// What comes before that orientation, in a hexagonal rule.
    pub hex_rotation: HexRotation,
    /// Below the period. Without an orientation it is 0.
    pub phase: u64,
    /// The way from the corner of its box to where that was in phase 0.
    to_phase_0: Cell,
}

/// The path of a spaceship. It is taken from the top-left corner (x, y) of the ship's box in phase 0,
/// and is the same at whichever generation the ship is seen.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Course {
    /// `N`, `NE`, `E` and so on, north being up; `NNE` or `ENE` for an oblique ship.
    pub direction: &'static str,
    /// x for N and S, y for E and W, x - y for NW and SE, and x + y for NE and SW. For an oblique ship
    /// it is bx - ay, where (a, b) is its direction in lowest terms, or the opposite, with b > 0.
    pub lane: BigInt,
    /// The generation at which, had it always flown, x would be [`offset`](Self::offset). For N and S
    /// that is y.
    pub timing: BigInt,
    /// From 0 to below the cells that it moves along that axis in a period. For a glider it is 0.
    pub offset: BigInt,
}

impl Object {
    pub(crate) fn new(apgcode: String, motion: Motion, generation: &BigUint, bounds: Rect) -> Self {
        let (generation, to_phase_0) = (generation.clone(), Cell::ZERO);
        Self {
            apgcode,
            name: None,
            motion,
            generation,
            bounds,
            orientation: None,
            hex_rotation: HexRotation::None,
            phase: 0,
            to_phase_0,
        }
    }

    /// Its rotation and its orientation together.
    pub fn turn(&self) -> Option<Turn> {
        self.orientation.map(|orientation| Turn { hex_rotation: self.hex_rotation, orientation })
    }

    /// Its path, if it is a spaceship.
    pub fn course(&self) -> Option<Course> {
        let Motion { period, dx, dy } = Some(&self.motion).filter(|motion| motion.moves())?;
        let (x, y) =
            (self.bounds.left() + self.to_phase_0.x, self.bounds.top() + self.to_phase_0.y);
        let is_flipped = dy.is_negative() || (dy.is_zero() && dx.is_positive());
        let lane = (dy * &x - dx * &y) / dx.gcd(dy) * if is_flipped { -1 } else { 1 };
        let (along, step) = if dx.is_zero() { (y, dy) } else { (x, dx) };
        let (periods, offset) = along.div_mod_floor(&step.abs());
        let timing = BigInt::from(self.generation.clone())
            - self.phase
            - periods * step.signum() * BigInt::from(period.clone());
        Some(Course { direction: direction(dx, dy), lane, timing, offset })
    }
}

fn direction(dx: &BigInt, dy: &BigInt) -> &'static str {
    // The steep, the diagonal and the flat one of each quarter.
    let names = match (dx.sign(), dy.sign()) {
        (Sign::NoSign, Sign::Minus) => ["N"; 3],
        (Sign::NoSign, _) => ["S"; 3],
        (Sign::Plus, Sign::NoSign) => ["E"; 3],
        (Sign::Minus, Sign::NoSign) => ["W"; 3],
        (Sign::Plus, Sign::Minus) => ["NNE", "NE", "ENE"],
        (Sign::Plus, Sign::Plus) => ["SSE", "SE", "ESE"],
        (Sign::Minus, Sign::Plus) => ["SSW", "SW", "WSW"],
        (Sign::Minus, Sign::Minus) => ["NNW", "NW", "WNW"],
    };
    names[(dx.magnitude().cmp(dy.magnitude()) as i8 + 1) as usize]
}

impl Classifier {
    /// The separate objects of some clusters at a time, which is this generation, in reading order.
    pub(crate) fn objects(
        &self,
        clusters: &[Instances],
        time: i64,
        generation: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<Vec<Object>, Error> {
        let mut objects = Vec::new();
        for cluster in clusters {
            for part in self.parts(&self.stepper, &cluster.orbit, monitor)? {
                let Some(object) = self.object(&part.orbit, time, generation, monitor)? else {
                    continue;
                };
                for &place in &cluster.places {
                    monitor.spend(32 * part.places.len())?;
                    objects.extend(part.places.iter().map(|&within| {
                        let Cell { x, y } = place + within;
                        Object {
                            bounds: object.bounds.translated(&x.into(), &y.into()),
                            ..object.clone()
                        }
                    }));
                }
            }
        }
        objects.sort_by(|a, b| {
            (a.bounds.top(), a.bounds.left()).cmp(&(b.bounds.top(), b.bounds.left()))
        });
        Ok(objects)
    }

    fn object(
        &self,
        orbit: &Orbit,
        time: i64,
        generation: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<Option<Object>, Error> {
        let form = match self.stepper.grid {
            None => self.canonical_form(orbit, monitor)?,
            Some(_) => None,
        };
        let phase = form
            .as_ref()
            .map_or(0, |form| (time - form.time as i64).rem_euclid(orbit.period() as i64));
        let mut box_at = |time| orbit.cells_at(&self.stepper, time, monitor).map(corners);
        let (Some(now), Some(then)) = (box_at(time)?, box_at(time - phase)?) else {
            return Ok(None);
        };
        let whole = Instances::one(orbit.clone());
        let tally = self.count([&whole], monitor)?.tallies(&self.stepper).into_iter().next();
        Ok(tally.zip(Rect::between(now)).map(|(tally, bounds)| Object {
            name: names::find(&self.stepper, &tally.apgcode),
            orientation: form.as_ref().map(|form| form.turn.orientation),
            hex_rotation: form.map_or(HexRotation::None, |form| form.turn.hex_rotation),
            phase: phase as u64,
            to_phase_0: then[0] - now[0],
            ..Object::new(tally.apgcode, orbit.flight.motion(), generation, bounds)
        }))
    }
}
