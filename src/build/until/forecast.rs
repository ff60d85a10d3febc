//! The generations in which a condition can still come to hold, from what the prover says of a pattern.
//!
//! Separate objects repeat, so one cycle of them shows all that they do side by side. Anything else
//! needs two of them to pass each other, or one to pass the window, and their flights say when.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::condition::{Condition, Measure};
use crate::analysis::{Analysis, Options};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Flight, Rect, Space};
use crate::object::{Instances, Patience, PhasePopulations};
use crate::rule::endless_axes;
use crate::universe::Universe;

/// A pattern of more cells waits for a forecast until the tests have cost about as much.
pub const FEW_CELLS: u64 = 4096;
const CELLS_PER_EFFORT: u64 = 64;
const LONGEST_CYCLE_OF_GAINS: u64 = 1 << 20;
/// Coordinates of more bits are scaled down, so that flights can hold them.
const FLIGHT_BITS: u64 = 56;

#[derive(Default)]
pub struct Forecast {
    /// The first and last generation of each stretch that has to be looked at, the latest first.
    chances: Vec<[BigUint; 2]>,
    /// From here on nothing is known.
    pub horizon: Option<BigUint>,
}

impl Forecast {
    fn unknown_from(generation: BigUint) -> Self {
        Self { chances: Vec::new(), horizon: Some(generation) }
    }

    pub fn none() -> Self {
        Self::unknown_from(BigUint::ZERO)
    }

    /// Adds some times, which count from a generation.
    fn add(&mut self, from: &BigUint, times: RangeInclusive<i128>) {
        let generation = |time: &i128| from + time.max(&0).unsigned_abs();
        if *times.end() >= 0 {
            self.chances.push([generation(times.start()), generation(times.end())]);
        }
    }

    /// The first generation from this one on that is not ruled out.
    pub fn next_chance(&mut self, from: BigUint) -> Option<BigUint> {
        while self.chances.pop_if(|[_, last]| *last < from).is_some() {}
        let first =
            self.chances.last().map(|[first, _]| first).into_iter().chain(&self.horizon).min()?;
        Some(first.clone().max(from))
    }

    /// `effort` is in generations. `size` is that of the object, if one is looked for.
    pub fn of(
        now: &Universe,
        condition: &Condition,
        (effort, size): (u64, i64),
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, Error> {
        let cells = now.population().to_usize().unwrap_or(usize::MAX).min(1 << 32);
        let work = effort.saturating_mul(cells as u64 + 64).min(Patience::ample(cells).work);
        let patience = Patience {
            generations: effort,
            work,
            all_within: Some(cells),
            ..Patience::ample(cells)
        };
        let (start, mut forecast) = (now.generation(), Self::default());
        if now.is_extinct() {
            return Ok(Some(forecast));
        } else if cells as u64 > effort * CELLS_PER_EFFORT {
            return Ok(None);
        } else if cells as u64 <= FEW_CELLS.max(4 * effort)
            && let Some(apart) = now.prove_apart(patience, monitor)?
        {
            let flights = Vec::from_iter(apart.groups.iter().flat_map(Instances::flights));
            forecast.horizon =
                apart.encounter.map(|(first, _)| start + first.max(0).unsigned_abs());
            forecast
                .chances
                .push([start.clone(), start + PhasePopulations::of(&apart.groups).period()]);
            forecast.add_passings(now, &flights, condition, size, monitor)?;
        } else if let Ok(motion) = now.step_until_back(effort, work, monitor)?
            && !motion.moves()
        {
            forecast.chances.push([start.clone(), start + motion.period]);
        } else {
            return Self::of_steady_gain(now, condition, effort, monitor);
        }
        forecast.chances.sort_by(|a, b| b.cmp(a));
        Ok(Some(forecast))
    }

    fn add_passings(
        &mut self,
        now: &Universe,
        flights: &[Flight],
        condition: &Condition,
        size: i64,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let (start, is_endless) = (now.generation(), endless_axes(now.rule().grid()));
        let ships = || flights.iter().filter(|flight| flight.moves());
        match condition {
            Condition::Enters(window) => {
                self.chances.extend(
                    ships()
                        .filter_map(|ship| passing(ship, window, is_endless))
                        .map(|times| times.map(|it| it + start)),
                );
            }
            Condition::Has(_) => {
                for ship in ships() {
                    monitor.spend(flights.len())?;
                    let others = flights.iter().filter(|other| !other.keeps_pace_with(ship));
                    let space = Space { reach: size + 2, is_endless };
                    others
                        .filter_map(|other| ship.close_times(other, space))
                        .for_each(|it| self.add(start, it));
                }
            }
            Condition::AtLeast(measure @ (Measure::Width | Measure::Height), bound)
            | Condition::AtMost(measure @ (Measure::Width | Measure::Height), bound) => {
                let axis = usize::from(*measure == Measure::Height);
                let pace = |a: &Flight, b: &Flight| {
                    i128::from(a.shift.axes()[axis]) * i128::from(b.period)
                };
                let by_pace = |a: &&Flight, b: &&Flight| pace(a, b).cmp(&pace(b, a));
                let ends = flights.iter().min_by(by_pace).zip(flights.iter().max_by(by_pace));
                let Some((slowest, fastest)) = ends.filter(|(a, b)| by_pace(a, b).is_ne()) else {
                    return Ok(());
                };
                let reach = bound.to_i64().filter(|&it| {
                    it < 1 << FLIGHT_BITS && matches!(condition, Condition::AtMost(..))
                });
                let Some(reach) = reach else {
                    // It grows for good, which the speed of light finds quickly.
                    self.chances.push([
                        start.clone(),
                        self.horizon.clone().unwrap_or_else(|| (start + bound) << 128),
                    ]);
                    return Ok(());
                };
                // Every object has to be within the bound of these two.
                let space = Space { reach, is_endless: [axis == 0, axis == 1] };
                let mut pairs = flights
                    .iter()
                    .flat_map(|it| [slowest, fastest].map(|end| end.close_times(it, space)));
                let shared = pairs.try_fold(0..=i128::MAX, |all, times| {
                    times.map(|it| *all.start().max(it.start())..=*all.end().min(it.end()))
                });
                shared
                    .into_iter()
                    .filter(|it| !it.is_empty())
                    .for_each(|times| self.add(start, times));
            }
            _ => {}
        }
        Ok(())
    }

    /// A gun or a puffer gains the same in each interval, if that begins in the same phase.
    fn of_steady_gain(
        now: &Universe,
        condition: &Condition,
        effort: u64,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, Error> {
        let least = match condition {
            Condition::AtLeast(Measure::Population, least) => Some(least),
            Condition::AtMost(Measure::Population, _) => None,
            _ => return Ok(None),
        };
        let options = Options {
            max_generations: effort,
            timeout: None,
            is_census_enough: true,
            ..Options::default()
        };
        let Analysis::Linear(linear) = now.analyze_or_stop(&options, monitor)? else {
            return Ok(None);
        };
        let Some(interval) = linear.proved_interval.filter(|&it| it <= LONGEST_CYCLE_OF_GAINS)
        else {
            return Ok(None);
        };
        let (mut copy, mut populations) = (now.try_clone()?, Vec::new());
        copy.advance_to(&linear.checked_to, monitor)?;
        for _ in 0..2 * interval {
            populations.push(copy.population());
            copy.advance_under(1u8, monitor)?;
        }
        let (first, second) = populations.split_at(interval as usize);
        let reached = |(phase, (before, after)): (u64, (&BigUint, &BigUint))| {
            let gain = after.checked_sub(before).filter(|gain| *gain != BigUint::ZERO)?;
            Some(
                &linear.checked_to
                    + phase
                    + least?.checked_sub(before).unwrap_or_default().div_ceil(&gain) * interval,
            )
        };
        let horizon = (0..).zip(first.iter().zip(second)).filter_map(reached).min();
        Ok(Some(Self {
            chances: vec![[now.generation().clone(), copy.generation().clone()]],
            horizon,
        }))
    }
}

/// Times from 0 on that hold all those at which a ship's hull is in a window.
fn passing(ship: &Flight, window: &Rect, is_endless: [bool; 2]) -> Option<[BigUint; 2]> {
    let edges = [window.left(), window.top(), window.right(), window.bottom()];
    // With places and times in the same larger unit, the velocity stays.
    let unit = edges.iter().map(|edge| edge.bits()).max()?.saturating_sub(FLIGHT_BITS);
    let scaled = |edge: &BigInt| (edge >> unit).to_i64().unwrap_or_default();
    let [left, top, right, bottom] = edges.map(scaled);
    let hull =
        ship.hull.map(|corner| Cell { x: scaled(&corner.x.into()), y: scaled(&corner.y.into()) });
    let window = Flight::standing([Cell { x: left, y: top }, Cell { x: right, y: bottom }]);
    let reach = if unit == 0 { 0 } else { 2 + ship.shift.length() };
    let times = Flight { hull, ..*ship }.close_times(&window, Space { reach, is_endless })?;
    let last = u128::try_from(*times.end() + 1).ok()?;
    Some([(*times.start() - 1).max(0).unsigned_abs(), last].map(|time| BigUint::from(time) << unit))
}
