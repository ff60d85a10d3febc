//! What a row is made of: separate objects, and among those streams of ships, or else a wick.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::analysis::Stream;
use crate::analysis::copies::Copier;
use crate::analysis::prover::trails::{Trail, Trails};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Flight, LiveCell, Motion, Turn, sorted};
use crate::object::{
    Classifier, Inventory, ListStepper, Object, Patience, Survey, clusters_within,
};

/// A stretch of a row is taken with so many ranges and two more steps on each side.
const MARGIN: i64 = 192;
/// Of a row that is too thick to list, a piece so far across shows what moves in it.
const SAMPLE: i64 = 2048;

/// What one period adds to a row.
pub struct Output {
    row: Trail,
    period: u64,
    pub cells: u64,
    /// As they lie at the claim's generation, if the row is drawn out.
    found: Inventory,
    is_sample: bool,
}

impl Output {
    pub fn of(
        trails: &mut Trails,
        row: Trail,
        (copier, classifier): (Copier, &Classifier),
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let (canvas, stepper) = (&mut trails.canvas, &classifier.stepper);
        let axis = usize::from(row.step().y.abs() > row.step().x.abs());
        let (step, along) = (row.step().length(), |cell: Cell| cell.axes()[axis]);
        let [low, high] = canvas.corners(row.cells).unwrap_or_default();
        let margin = MARGIN * stepper.range() + 2 * step;
        let copies = 2 * ((along(high - low) + margin) / step + 2) as u64;
        let long = canvas.row(row.cells, row.step(), copies)?;
        let [low, high] = canvas.corners(long).unwrap_or_default();
        let middle = along(low) + along(high - low) / 2;
        let stretch = |more: i64| {
            [(low, middle - more), (high, middle + step - 1 + more)].map(|(corner, at)| {
                if axis == 0 { Cell { x: at, ..corner } } else { Cell { y: at, ..corner } }
            })
        };
        let (unit, mut window) = (canvas.cropped(long, stretch(0))?, stretch(margin));
        let count = canvas.population(unit).to_u64().unwrap_or(u64::MAX);
        let cropped = canvas.cropped(long, window)?;
        let mut cells = canvas.try_list(cropped);
        let is_sample = cells.is_none();
        if is_sample {
            let first = canvas.first(unit)?.unwrap_or_default();
            window = [-SAMPLE, SAMPLE].map(|way| first + Cell::diagonal(way));
            let sample = canvas.cropped(cropped, window)?;
            cells = canvas.try_list(sample);
        }
        // What has been cut through would only make chaos.
        let reach = stepper.range();
        let is_whole = |cluster: &Vec<LiveCell>| {
            cluster.iter().all(|cell| {
                (along(window[0]) + reach..=along(window[1]) - reach).contains(&along(cell.at))
            })
        };
        let whole = clusters_within(reach, stepper, &cells.ok_or(Error::OutOfMemory)?, monitor)?
            .into_iter()
            .filter(is_whole);
        let cells = sorted(whole.flatten());
        let mut output = Self {
            row,
            period: trails.period,
            cells: count,
            found: Inventory::default(),
            is_sample,
        };
        let mut paces = vec![Cell::ZERO, row.from, row.to];
        paces.sort_by_key(|way| (way.length(), *way));
        paces.dedup();
        for way in paces {
            let (generations, work) =
                (2 * trails.period + 64, Patience::ample(cells.len()).work / 4);
            let patience =
                Patience { generations, work, drift: (way, trails.period), all_within: None };
            let survey =
                Survey::as_it_runs(stepper, &cells, (patience, false), &copier.budget(), monitor)?;
            let mut found = classifier.inventory(&survey.objects, monitor)?;
            found.retain(|orbit, place| {
                (middle..middle + step).contains(&along(orbit.cells[0].at + place))
            });
            output.found = found;
            if output.objects().is_some() || is_sample && !output.found.0.is_empty() {
                break;
            }
        }
        Ok(output)
    }

    /// `None` unless they are all of it.
    pub fn objects(&self) -> Option<&Inventory> {
        let cells =
            self.found.0.iter().map(|it| it.copies.orbit.cells.len() * it.copies.places.len());
        (cells.sum::<usize>() as u64 == self.cells).then_some(&self.found)
    }

    /// Whether an object keeps pace with an end of the row, and so is not made or used up there.
    fn rests_at(&self, end: Cell, flight: &Flight) -> bool {
        flight.keeps_pace_with(&Flight { period: self.period, shift: end, ..*flight })
    }

    /// Whether separate objects are made or used up at this end.
    pub fn sends_from(&self, end: Cell) -> bool {
        [self.row.from, self.row.to].contains(&end)
            && (self.is_sample || self.objects().is_some())
            && self.found.0.iter().any(|it| !self.rests_at(end, &it.copies.orbit.flight))
    }

    /// The ends at which something is at work. In a wick that may be both.
    pub fn sources(&self) -> impl Iterator<Item = Cell> {
        let ends = [self.row.from, self.row.to];
        let is_wick = !ends.iter().any(|&end| self.sends_from(end));
        ends.into_iter().filter(move |&end| is_wick || self.sends_from(end))
    }
}

/// A ship's place in space and time, the same for all that are whole periods of the engine apart.
#[derive(PartialEq, Eq, Hash)]
struct Slot<'a>(&'a str, Option<Turn>, [BigInt; 3]);

/// The slot of the ship that the engine sends so much later, and further on.
fn slot<'a>(ship: &'a Object, (time, way): (u64, Cell), step: Cell) -> Slot<'a> {
    let ([x, y], since) = ship.in_phase_0();
    let (periods, time) = (since + time).div_mod_floor(&ship.motion.period.clone().into());
    let (x, y) = (x + way.x - &ship.motion.dx * &periods, y + way.y - &ship.motion.dy * &periods);
    let steps = if step.x == 0 { y.div_floor(&step.y.into()) } else { x.div_floor(&step.x.into()) };
    Slot(&ship.apgcode, ship.turn(), [x - &steps * step.x, y - steps * step.y, time])
}

pub fn streams(
    output: &Output,
    (period, generation): (u64, &BigUint),
    stepper: &ListStepper,
    monitor: &mut Monitor,
) -> Result<Vec<Stream>, Error> {
    let (Trail { from, to, .. }, step) = (output.row, output.row.step());
    let mut streams = Vec::new();
    for (source, head) in [(from, to), (to, from)] {
        let mut flying = output.objects().cloned().unwrap_or_default();
        // Ships that keep pace with neither end are taken to come from the slower.
        flying.retain(|orbit, _| {
            let is_between = !output.rests_at(source, &orbit.flight)
                && (source.length(), source) < (head.length(), head);
            orbit.moves() && (output.rests_at(head, &orbit.flight) || is_between)
        });
        let ships = flying.objects(stepper, (0, generation), monitor)?;
        let mut left: AHashMap<Slot, &Object> =
            ships.iter().map(|it| (slot(it, (0, Cell::ZERO), step), it)).collect();
        let most = period.gcd(&source.x.unsigned_abs()).gcd(&source.y.unsigned_abs());
        for ship in &ships {
            let part = |count: u64| {
                (period / count, Cell { x: source.x / count as i64, y: source.y / count as i64 })
            };
            let slots = |count: u64| {
                (0..count).map(move |at| {
                    slot(ship, (part(count).0 * at, part(count).1 * at as i64), step)
                })
            };
            let is_full = |&count: &u64| {
                most.is_multiple_of(count) && slots(count).all(|it| left.contains_key(&it))
            };
            let Some(count) = (1..=most.min(left.len() as u64)).rev().find(is_full) else {
                continue;
            };
            for slot in slots(count) {
                left.remove(&slot);
            }
            streams.extend(stream(ship, part(count)));
            monitor.spend(most.min(ships.len() as u64) as usize)?;
        }
    }
    Ok(streams)
}

fn stream(ship: &Object, (spacing, way): (u64, Cell)) -> Option<Stream> {
    let next =
        Object { bounds: ship.bounds.translated(&way.x.into(), &way.y.into()), ..ship.clone() };
    let course = ship.course()?;
    let lane_step = next.course()?.lane - &course.lane;
    let (apgcode, motion) = (ship.apgcode.clone(), ship.motion.clone());
    let mut stream = Stream {
        apgcode,
        name: ship.name,
        motion,
        course,
        spacing: spacing.into(),
        lane_step,
        way,
    };
    stream.translate(&BigInt::ZERO, &BigInt::ZERO);
    Some(stream)
}

impl Stream {
    /// Moves it, and takes for its course that of the ship whose timing is next after 0.
    pub(in crate::analysis) fn translate(&mut self, dx: &BigInt, dy: &BigInt) {
        let Self { motion: Motion { period, dx: ship_x, dy: ship_y }, spacing, way, .. } = &*self;
        let (course, spacing) =
            (self.course.translated(&self.motion, [dx, dy]), BigInt::from(spacing.clone()));
        // The timing changes by the spacing, less the time that a ship would take for the engine's way.
        let (engine, ship) =
            if *ship_x == BigInt::ZERO { (way.y, ship_y) } else { (way.x, ship_x) };
        let step = &spacing * ship - engine * BigInt::from(period.clone());
        let ships =
            if step == BigInt::ZERO { step } else { -(&course.timing * ship).div_floor(&step) };
        let mut course = course.translated(&self.motion, [&(&ships * way.x), &(&ships * way.y)]);
        course.timing += ships * spacing;
        self.course = course;
    }
}
