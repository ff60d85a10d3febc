//! The loop that advances a pattern: choose an engine, let it have a turn, report.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::bounded;
use super::cells::Cells;
use super::hashlife::{HashLife, Interruption, Step, Streams};
use super::recurrence::{Landmarks, jump};
use super::schedule::{Chooser, LiveProbe, Pacer, roughly};
use super::stepper::AnyStepper;
use super::tiles::{self, Tiles};
use crate::base::{Budget, Engine, Error, Monitor, OutOfMemory, Pool, Progress, Settings};
use crate::kernel::InstructionSet;
use crate::rule::Rule;
use crate::tree::MAX_LEVEL;

/// Closer than this to the edge of a grid, HashLife's steps would be too small to pay.
const LEAST_MARGIN: u32 = 256;
/// A shorter way is over before a cycle could be found.
const LEAST_BITS_FOR_CYCLES: u64 = 12;
/// No engine gets this many bits further than it has come by taking steps alone.
const BITS_OUT_OF_REACH: u64 = 24;

/// Rough seconds for each tile to make a tree of them.
const REBUILD_COST: f64 = 0.8e-6;

/// Counting the cells for a report can cost as much as a short step.
const COUNTING_INTERVAL: Duration = Duration::from_millis(400);

/// The engines, and what they have learnt about one pattern.
pub struct Driver {
    engine: Engine,
    rule: Rule,
    stepper: AnyStepper,
    pool: Pool,
    /// `None` if it cannot run the rule.
    hashlife: Option<HashLife>,
    streams: Streams,
    pacer: Pacer,
    chooser: Chooser,
    landmarks: Landmarks,
    /// Steps are aligned by their distance from this generation.
    origin: BigUint,
}

/// The engine that has the next turn.
#[derive(Clone, Copy)]
struct Pick {
    engine: Engine,
    /// There is no other engine to fall back on.
    is_forced: bool,
}

impl Pick {
    fn forced(engine: Engine) -> Self {
        Self { engine, is_forced: true }
    }
}

/// One call's way from where the pattern is to where it should be.
struct Advance<'a, 'b> {
    cells: &'a mut Cells,
    generation: &'a mut BigUint,
    remaining: BigUint,
    /// Roughly how much further later calls will go.
    beyond: f64,
    /// Seconds for each tile and generation that go into making a tree once the call is over.
    rebuilding: f64,
    monitor: &'a mut Monitor<'b>,
    /// When the population was last counted for the monitor.
    counted: Instant,
}

impl Advance<'_, '_> {
    fn cover(&mut self, generations: &BigUint) {
        *self.generation += generations;
        self.remaining -= generations;
    }

    fn report(&mut self, engine: Engine, now: Instant) -> Result<(), Error> {
        self.monitor.report(true, |progress| {
            progress.stand_at(self.generation, engine, self.cells.bytes());
            if now - self.counted >= COUNTING_INTERVAL {
                (progress.population, self.counted) = (Some(self.cells.population()), now);
            }
        })
    }
}

/// Under a rule that alternates, steps must start at even generations.
fn origin_at(generation: &BigUint, stepper: &AnyStepper) -> BigUint {
    generation - u8::from(generation.bit(0) && stepper.alternates())
}

impl Driver {
    pub fn new(rule: &Rule, settings: &Settings, generation: &BigUint) -> Self {
        let instructions = settings.kernel.and_then(InstructionSet::detect).unwrap_or_default();
        let stepper = AnyStepper::new(rule, instructions);
        let pool = settings.pool();
        let origin = origin_at(generation, &stepper);
        Self {
            engine: settings.engine,
            rule: rule.clone(),
            hashlife: stepper.hashlife(rule.grid(), pool),
            streams: Streams::default(),
            stepper,
            pool,
            pacer: Pacer::with_leap(),
            chooser: Chooser::default(),
            landmarks: Landmarks::default(),
            origin,
        }
    }

    /// For when the cells have been edited: which engine suits them is no longer known.
    pub fn start_afresh(&mut self, generation: &BigUint) {
        self.origin = origin_at(generation, &self.stepper);
        (self.pacer, self.chooser) = (Pacer::with_leap(), Chooser::default());
        self.landmarks = Landmarks::default();
    }

    /// After an error, `cells` are those of `generation`, which is somewhere on the way. Later calls
    /// are expected to go on to `destination`.
    pub fn advance(
        &mut self,
        cells: &mut Cells,
        generation: &mut BigUint,
        generations: BigUint,
        destination: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        if generations.bits() >= MAX_LEVEL.into() {
            return Err(Error::Limit(format!(
                "the limit for one advance is 2^{} generations",
                MAX_LEVEL - 1
            )));
        }
        if generations >= &*generation - &self.origin {
            // Aligning with what came before would cost more steps than it could save.
            self.origin = origin_at(generation, &self.stepper);
        }
        // Whoever wanted the tree after the last call, as a viewer does, will want it after this one.
        // A magnified tree has to be converted too, so there tiles lose nothing.
        let rebuilds = cells.tree_is_wanted.take() && !self.stepper.needs_magnified_tree();
        let mut advance = Advance {
            rebuilding: if rebuilds { REBUILD_COST / roughly(&generations).max(1.0) } else { 0.0 },
            beyond: (roughly(destination) - roughly(generation) - roughly(&generations)).max(0.0),
            cells,
            generation,
            remaining: generations,
            monitor,
            counted: Instant::now(),
        };
        while advance.remaining != BigUint::ZERO {
            let margin = self.rule.grid().filter(|_| self.hashlife.is_some()).and_then(|grid| {
                bounded::margin(grid, self.stepper.reach(), advance.cells.bounding_box().as_ref())
            });
            let pick = self.pick_engine(&mut advance, margin.as_ref());
            let started = Instant::now();
            let covered = if pick.engine == Engine::Tiles {
                self.tiles_turn(&mut advance, pick)?
            } else {
                self.hashlife_turn(&mut advance, pick, margin)?
            };
            let now = Instant::now();
            if !pick.is_forced {
                let owed =
                    advance.rebuilding * advance.cells.tile_count() as f64 * roughly(&covered);
                self.chooser.record(&covered, now - started + Duration::from_secs_f64(owed));
            }
            if covered != BigUint::ZERO && advance.remaining.bits() > LEAST_BITS_FOR_CYCLES {
                self.jump_if_back(&mut advance, now - started)?;
            }
            if advance.remaining != BigUint::ZERO {
                advance.report(pick.engine, now)?;
            }
        }
        Ok(())
    }

    fn jump_if_back(&mut self, advance: &mut Advance, turn: Duration) -> Result<(), Error> {
        if let Some(cycle) =
            self.landmarks.look(advance.cells, advance.generation, &self.rule, turn)
        {
            let periods = &advance.remaining / &cycle.period;
            match jump(advance.cells, &cycle, &periods, self.rule.grid()) {
                Err(Error::OutOfMemory) => return Ok(()),
                jumped => jumped?,
            }
            advance.cover(&(periods * cycle.period));
            self.origin = origin_at(advance.generation, &self.stepper);
        }
        let done = &*advance.generation - &self.origin;
        if self.landmarks.is_worth_waiting_for(turn)
            && advance.remaining.bits() > done.bits() + BITS_OUT_OF_REACH
        {
            self.pacer.linger(&done);
        }
        Ok(())
    }

    fn pick_engine(&mut self, advance: &mut Advance, margin: Option<&BigUint>) -> Pick {
        let is_near_edge = margin
            .is_some_and(|margin| *margin < LEAST_MARGIN.into() && *margin < advance.remaining);
        // Only a cycle can end such a run, and only HashLife's steps are long enough to find it.
        let needs_cycle = margin.is_some() && advance.remaining.bits() > 32;
        let Some(hashlife) = self.hashlife.as_mut().filter(|_| !is_near_edge) else {
            return Pick::forced(Engine::Tiles);
        };
        match self.engine {
            Engine::Auto if needs_cycle => Pick::forced(Engine::HashLife),
            Engine::Auto => {
                let mut probe = LiveProbe {
                    cells: advance.cells,
                    hashlife,
                    streams: &mut self.streams,
                    pool: self.pool,
                    stepper: &self.stepper,
                    grid: self.rule.grid(),
                    generation: advance.generation,
                    remaining: &advance.remaining,
                    rebuilding: advance.rebuilding,
                };
                let engine =
                    self.chooser.next(roughly(&advance.remaining) + advance.beyond, &mut probe);
                Pick { engine, is_forced: false }
            }
            engine => Pick::forced(engine),
        }
    }

    fn tiles_turn(&mut self, advance: &mut Advance, pick: Pick) -> Result<BigUint, Error> {
        if advance.cells.are_too_far_out() {
            if pick.is_forced {
                return self.tiles_turn_near_origin(advance);
            }
            self.chooser.fall_back();
            return Ok(BigUint::ZERO);
        }
        let from_odd = advance.generation.bit(0);
        let threads = self.pool.size();
        let burst = |tiles: &mut dyn Tiles| tiles.burst(&advance.remaining, from_odd, self.pool);
        match advance.cells.tiles_mut(self.rule.grid(), &self.stepper, threads).and_then(burst) {
            Ok(covered) => {
                advance.cover(&covered);
                self.pacer = Pacer::default();
                self.origin = origin_at(advance.generation, &self.stepper);
                Ok(covered)
            }
            Err(OutOfMemory) if pick.is_forced => Err(Error::OutOfMemory),
            Err(OutOfMemory) => {
                self.chooser.fall_back();
                Ok(BigUint::ZERO)
            }
        }
    }

    /// Steps a copy of the cells that has been moved to where tiles can hold its coordinates.
    fn tiles_turn_near_origin(&mut self, advance: &mut Advance) -> Result<BigUint, Error> {
        let tree = advance.cells.tree_mut()?;
        let bounds = tree.bounding_box().expect("an empty tree is not far out");
        let sides = self.rule.grid().map_or([0; 2], |grid| [grid.width, grid.height]);
        // Some rules tell odd cells from even ones.
        let offset = |edge: &BigInt, side| {
            if side == 0 { edge.prev_multiple_of(&2.into()) } else { BigInt::ZERO }
        };
        let (dx, dy) = (offset(bounds.left(), sides[0]), offset(bounds.top(), sides[1]));
        let mut near = tree.try_clone()?;
        near.rebuild(|store, root| store.shifted(root, &-&dx, &-&dy))?;
        near.store.budget().become_like(&Budget::within(
            Some(tree.store.budget().clone()),
            tree.store.budget().spare(),
        ));
        let mut near = Cells::new(near);
        if near.are_too_far_out() {
            let limit = tiles::HIGHEST_LEVEL - 1;
            return Err(Error::Limit(format!(
                "tiles, which also step the edges of grids, have a limit of 2^{limit} cells across"
            )));
        }
        let tiles = near.tiles_mut(self.rule.grid(), &self.stepper, self.pool.size())?;
        let covered = tiles.burst(&advance.remaining, advance.generation.bit(0), self.pool)?;
        let near = near.tree_mut()?;
        tree.rebuild(|store, _| {
            let stepped = store.import(&near.store, near.root)?;
            store.shifted(stepped, &dx, &dy)
        })?;
        advance.cover(&covered);
        Ok(covered)
    }

    fn hashlife_turn(
        &mut self,
        advance: &mut Advance,
        pick: Pick,
        margin: Option<BigUint>,
    ) -> Result<BigUint, Error> {
        let from_odd = self.stepper.alternates() && advance.generation.bit(0);
        let generations = match margin.filter(|margin| *margin < advance.remaining) {
            _ if from_odd => 1u8.into(),
            Some(margin) => margin.min(self.pacer.longest()),
            None => self.pacer.next(&(&*advance.generation - &self.origin), &advance.remaining),
        };
        let hashlife = self.hashlife.as_mut().expect("only tiles have turns without it");
        let tree = advance.cells.hashed_mut(&self.stepper)?;

        self.pacer.expect_nodes(tree.store.size().nodes);
        if self.pacer.is_stalled(&advance.remaining) {
            tree.shrink();
            return Err(Error::OutOfMemory);
        }

        let started = Instant::now();
        let mut is_cancelled = false;
        let step = Step {
            generations: &generations,
            from_odd,
            poll: &mut |status| {
                let update = |progress: &mut Progress| {
                    progress.stand_at(advance.generation, pick.engine, status.bytes);
                    progress.step_target += &generations;
                    progress.step_done = status.done.clamp(0.0, 1.0).into();
                };
                is_cancelled = advance.monitor.report(false, update).is_err();
                if is_cancelled
                    || self.pacer.gives_up(&generations, started.elapsed(), status.collections)
                {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        };
        let outcome = match pick.engine {
            Engine::Streams => self.streams.step(hashlife, tree, step),
            _ => hashlife.step(tree, step),
        };
        match outcome {
            Ok(()) => {
                self.pacer.record(&generations, started.elapsed());
                advance.cover(&generations);
                return Ok(generations);
            }
            Err(Interruption::TooFarOut) => return Err(Error::too_far_out()),
            Err(Interruption::Stopped) if is_cancelled => return Err(Error::Cancelled),
            Err(interruption) => {
                if interruption == Interruption::OutOfMemory {
                    tree.shrink();
                }
                if pick.engine == Engine::Streams && !pick.is_forced {
                    self.chooser.fall_back();
                } else if !self.pacer.back_off(&generations, started.elapsed()) {
                    return Err(Error::OutOfMemory);
                }
            }
        }
        Ok(BigUint::ZERO)
    }
}
