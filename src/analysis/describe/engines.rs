//! Each engine's own period, and since when it has run. They are seen far ahead, where every end of a
//! trail stands clear of the others.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::lifespan;
use crate::analysis::copies::{Copier, rewind};
use crate::analysis::prover::period::factors;
use crate::analysis::prover::trails::Trails;
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Flight, LiveCell, Motion, corners, sorted};
use crate::object::{ListStepper, Patience, Survey, clusters};
use crate::tree::{Combination, Square};
use crate::universe::Universe;

/// At some of so many times no boat is half made.
const TOGGLE_TRIES: u64 = 32;
/// Bystanders have no more cells out of step than this, and lie within so many cells of those.
const BYSTANDERS: (u32, i64) = (1024, 32);
/// What is back after so many generations is common ash, which says nothing of a gun.
const ASH_PERIOD: u64 = 6;

pub struct Engine {
    /// In the period of the whole.
    pub way: Cell,
    pub period: u64,
    pub size: BigUint,
}

impl Engine {
    pub fn motion(&self, whole: u64) -> Motion {
        let [dx, dy] = self.way.axes().map(|cells| (cells / (whole / self.period) as i64).into());
        Motion { period: self.period.into(), dx, dy }
    }
}

pub struct FarView<'a, 'b> {
    copier: Copier<'a>,
    stepper: &'b ListStepper,
    trails: Trails<'a>,
    /// The box of the claim.
    corners: [Cell; 2],
    far: Universe,
    /// From the claim to there.
    periods: i64,
    bench: &'b mut Universe,
}

impl<'a, 'b> FarView<'a, 'b> {
    pub fn new(
        copier: Copier<'a>,
        stepper: &'b ListStepper,
        mut trails: Trails<'a>,
        (bench, periods): (&'b mut Universe, u64),
    ) -> Result<Self, Error> {
        let (corners, far) = (trails.corners().unwrap_or_default(), copier.snapshot(bench)?);
        Ok(Self { copier, stepper, trails, corners, far, periods: periods as i64, bench })
    }

    /// The far pattern, so much later again.
    fn later(&mut self, time: u64, monitor: &mut Monitor) -> Result<Square, Error> {
        let generation = self.far.generation() + time;
        if *self.bench.generation() > generation || self.bench.generation() < self.far.generation()
        {
            rewind(self.bench, &self.far)?;
        }
        self.bench.advance_to(&generation, monitor)?;
        self.trails.canvas.take(self.bench)
    }

    /// The box around the end that has this velocity, with what light covers in so many periods.
    fn around(&self, way: Cell, periods: i64) -> [Cell; 2] {
        let margin = Cell::diagonal(periods * self.trails.period as i64 * self.stepper.range());
        [self.corners[0] - margin, self.corners[1] + margin].map(|it| it + way * self.periods)
    }

    /// The cells around an end of a far pattern that are not part of a row.
    fn core(&mut self, pattern: Square, way: Cell) -> Result<Square, Error> {
        let window = self.around(way, 1);
        let Trails { canvas, all, .. } = &mut self.trails;
        let mut core = canvas.cropped(pattern, window)?;
        for row in all.iter().filter(|it| it.from != it.to && [it.from, it.to].contains(&way)) {
            let to_middle = (row.from + row.to - way * 2) * (self.periods / 2);
            let middle = canvas.cropped(pattern, window.map(|it| it + to_middle))?;
            core = canvas.unshared(core, middle, to_middle * -1)?;
        }
        Ok(core)
    }

    pub fn engine(&mut self, way: Cell, monitor: &mut Monitor) -> Result<Engine, Error> {
        let (whole, mut period) = (self.trails.period, self.trails.period);
        for prime in factors(&whole.into()).0.iter().filter_map(BigUint::to_u64) {
            while period.is_multiple_of(prime) && self.is_back(way, period / prime, monitor)? {
                period /= prime;
            }
        }
        let pattern = self.later(0, monitor)?;
        let core = self.core(pattern, way)?;
        Ok(Engine { way, period, size: self.trails.canvas.population(core) })
    }

    /// Whether an end is back after a part of the period, but for objects that keep pace with it. Many
    /// guns catch a spare stream by making and removing a boat in turn, and are still known by the half.
    fn is_back(&mut self, way: Cell, time: u64, monitor: &mut Monitor) -> Result<bool, Error> {
        let (rule, parts) = (self.copier.start.rule(), (self.trails.period / time) as i64);
        let shift = Cell { x: way.x / parts, y: way.y / parts };
        if shift * parts != way || rule.is_odd_time(&time.into()) {
            return Ok(false);
        }
        let tries = if way == Cell::ZERO { TOGGLE_TRIES.min(time / 2 + 1) } else { 1 };
        for offset in (0..tries).map(|at| at * time / tries / 2 * 2) {
            let (before, after) =
                (self.later(offset, monitor)?, self.later(offset + time, monitor)?);
            let ([inner, outer], canvas) =
                ([1, 3].map(|it| self.around(way, it)), &mut self.trails.canvas);
            let before = canvas.cropped(before, outer.map(|it| it - shift))?;
            let (before, after) = (canvas.moved(before, shift)?, canvas.cropped(after, outer)?);
            let changed = canvas.differences(before, after)?;
            // A row that is out of step reaches beyond the end's own cells.
            if canvas
                .corners(changed)
                .is_some_and(|ends| !ends.iter().all(|it| it.is_within(inner)))
            {
                return Ok(false);
            }
            let pace = Flight { period: time, shift, hull: inner, epoch: 0 };
            if canvas.population(changed) <= BYSTANDERS.0.into()
                && let Some(changed) = canvas.try_list(changed)
                && self.are_bystanders(&changed, [before, after], &pace, monitor)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn are_bystanders(
        &mut self,
        changed: &[LiveCell],
        patterns: [Square; 2],
        pace: &Flight,
        monitor: &mut Monitor,
    ) -> Result<bool, Error> {
        let (stepper, canvas) = (self.stepper, &mut self.trails.canvas);
        for spot in clusters(stepper, changed, monitor)? {
            let [low, high] = corners(spot.iter().copied()).unwrap_or_default();
            let grown = |by: i64| [low - Cell::diagonal(by), high + Cell::diagonal(by)];
            for pattern in patterns {
                let near = canvas.cropped(pattern, grown(BYSTANDERS.1 * stepper.range()))?;
                let near = canvas.try_list(near).ok_or(Error::OutOfMemory)?;
                let patience = Patience { generations: 64, ..Patience::brief(near.len()) };
                let Survey { objects, active } =
                    Survey::as_it_stands(stepper, &near, patience, &self.copier.budget(), monitor)?;
                let passing = objects.iter().filter(|it| !it.orbit.flight.keeps_pace_with(pace));
                let others = sorted(
                    passing.flat_map(|it| it.placed(&it.orbit.cells)).chain(active.concat()),
                );
                if others.iter().any(|cell| spot.binary_search_by_key(&cell.at, |it| it.at).is_ok())
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The far pattern in the phase of an age, and the periods by which it is older.
    fn in_phase_of(&mut self, age: u64, monitor: &mut Monitor) -> Result<(Square, i64), Error> {
        let (time, period) =
            (age as i64 - self.copier.age_of(&self.far) as i64, self.trails.period as i64);
        Ok((self.later(time.rem_euclid(period) as u64, monitor)?, -time.div_euclid(period)))
    }

    /// The first age from which the cells of all engines are there. It is likely to be below `guess`.
    pub fn since(
        &mut self,
        engines: &[Engine],
        guess: u64,
        monitor: &mut Monitor,
    ) -> Result<u64, Error> {
        let (copier, far_age) = (self.copier, self.copier.age_of(&self.far));
        let mut young = copier.for_leaps(copier.start)?;
        young.advance_under(guess, monitor)?;
        let known = if self.has_engines(&young, engines, monitor)? { guess } else { far_age };
        let holds = |real: &Universe, _: &mut Universe, monitor: &mut Monitor| {
            self.has_engines(real, engines, monitor)
        };
        Ok(lifespan::by_halving((copier, known), &mut young, monitor, holds)?.0)
    }

    fn has_engines(
        &mut self,
        real: &Universe,
        engines: &[Engine],
        monitor: &mut Monitor,
    ) -> Result<bool, Error> {
        let (pattern, periods) = self.in_phase_of(self.copier.age_of(real), monitor)?;
        let real = self.trails.canvas.take(real)?;
        for engine in engines {
            let mut core = self.core(pattern, engine.way)?;
            if engine.way == Cell::ZERO && !ASH_PERIOD.is_multiple_of(engine.period) {
                self.bench.advance_under(ASH_PERIOD, monitor)?;
                let soon = self.trails.canvas.take(self.bench)?;
                core = self.trails.canvas.unshared(core, soon, Cell::ZERO)?;
            }
            if !self.trails.canvas.unshared(core, real, engine.way * periods)?.id.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// All that stays where the pattern began, in the phase of an age.
    pub fn standing(&mut self, age: u64, monitor: &mut Monitor) -> Result<Universe, Error> {
        let ((pattern, _), window) = (self.in_phase_of(age, monitor)?, self.around(Cell::ZERO, 1));
        let cells = self.trails.canvas.cropped(pattern, window)?;
        self.trails.canvas.universe(cells, self.copier.start.generation() + age)
    }

    /// The cells of that which belong to rows, in the phase of the start.
    pub fn debris(&mut self, monitor: &mut Monitor) -> Result<Universe, Error> {
        let (pattern, _) = self.in_phase_of(0, monitor)?;
        let core = self.core(pattern, Cell::ZERO)?;
        let rest = self.trails.canvas.combined(pattern, core, Combination::Difference)?;
        self.trails.canvas.universe(rest, self.copier.start.generation().clone())
    }
}
