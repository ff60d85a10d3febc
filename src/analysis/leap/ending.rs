//! The end of a machine: the proof that it has settled, and its lifespan by halving.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Leaper;
use crate::analysis::ash::Ash;
use crate::analysis::change::Change;
use crate::analysis::copies::{Copier, rewind};
use crate::analysis::measures::MOST_SPLIT;
use crate::analysis::phase_measures::PhaseMeasures;
use crate::analysis::{Analysis, Ending, Sample};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Motion, Rect};
use crate::object::{Classifier, Instances, Kind, ListStepper, Object, Orbit};
use crate::tree::{Combination, Tree};
use crate::universe::Universe;

/// All that there is from some generation on: a core that repeats, and spaceships that never meet it
/// or each other. The core's generation is the ships' time 0.
pub struct Future {
    core: Universe,
    motion: Motion,
    ships: Vec<Instances>,
}

impl Future {
    pub fn of_whole(pattern: &Universe, motion: Motion, copier: Copier) -> Result<Self, Error> {
        Ok(Self { core: copier.snapshot(pattern)?, motion, ships: Vec::new() })
    }

    fn period(&self) -> u64 {
        self.motion.period.to_u64().unwrap_or(u64::MAX)
    }
}

fn with_cells(pattern: &mut Universe, cells: &[Cell], how: Combination) -> Result<(), Error> {
    let tree = Tree::from_cells(cells.iter().map(|cell| cell.pair()), pattern.settings().budget())?;
    pattern.combine(&pattern.with_tree(tree)?, how)
}

impl Leaper<'_> {
    /// The future, if the pattern without the ships that have moved is back after one period, and
    /// they have left it and each other for good.
    pub(super) fn future_with_ships(
        &mut self,
        stepper: &ListStepper,
        earlier: Universe,
        period: u64,
        change: Change,
        monitor: &mut Monitor,
    ) -> Result<Option<Future>, Error> {
        let mut core = self.copier.snapshot(&earlier)?;
        with_cells(&mut core, &change.lost_cells, Combination::Difference)?;
        // No cell strays further than light goes in a period.
        let Some(reach) = core.bounding_box().map(|bounds| bounds.widened(period)) else {
            return Ok(None);
        };
        let age = self.age_of(&earlier) + change.lead;
        let Some(ash) = Ash::new(stepper, change.lost, age, change.window, monitor)? else {
            return Ok(None);
        };
        if ash.encounter.is_some() || !ash.has_left(&reach, -i128::from(change.lead)) {
            return Ok(None);
        }
        rewind(&mut self.scout, &core)?;
        self.scout.advance_under(period, monitor)?;
        let is_back = self.scout.same_cells(&core)?;
        self.scout.advance_under(change.lead, monitor)?;
        let later = self.scout.tree()?.try_clone()?;
        let generation = earlier.generation() + change.lead;
        let core = Universe::from_tree(later, core.rule().clone(), generation, core.settings())?;
        rewind(&mut self.scout, &earlier)?;
        Ok(is_back.then(|| Future { core, motion: Motion::standing(period), ships: ash.instances }))
    }

    pub(super) fn ending(
        &mut self,
        future: Future,
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        let (lifespan, mut samples) = self.lifespan(&future, monitor)?;
        if lifespan == 0 && future.ships.is_empty() {
            return self.periodic(future.period(), monitor);
        }
        self.wind(&future, lifespan, monitor)?;
        let last = Sample {
            generation: self.start.generation() + lifespan,
            population: self.scout.population(),
        };
        samples.extend(self.curve.samples().cloned().chain([Sample::of(self.start), last.clone()]));
        samples.retain(|sample| sample.generation <= last.generation);
        samples
            .sort_by(|a, b| b.population.cmp(&a.population).then(a.generation.cmp(&b.generation)));
        let mut ending = Ending::new(last, samples.swap_remove(0));
        ending.is_peak_exact = false;
        if future.core.is_extinct() {
            return Ok(Some(Analysis::Dies(ending)));
        }
        ending.motion = future.ships.is_empty().then(|| future.motion.clone());
        let phases = PhaseMeasures::if_cheap(&future.core, &future.motion, self.copier, monitor)?;
        ending.population_range =
            phases.as_ref().and_then(|core| core.population_range(&future.ships));
        ending.ash = phases.filter(|_| !future.motion.moves()).and_then(|core| core.bounds);
        if self.start.rule().is_two_state_3x3() {
            self.take_census(future, lifespan, &mut ending, monitor)?;
        }
        Ok(Some(Analysis::Settles(ending)))
    }

    /// Makes the scout the future, wound back to an age.
    fn wind(&mut self, future: &Future, age: u64, monitor: &mut Monitor) -> Result<(), Error> {
        let (time, period) =
            (age as i64 - self.age_of(&future.core) as i64, future.period() as i64);
        rewind(&mut self.scout, &future.core)?;
        self.scout.advance_under(time.rem_euclid(period) as u64, monitor)?;
        if future.motion.moves() {
            let periods = BigInt::from(time.div_euclid(period));
            self.scout.shift(&(&future.motion.dx * &periods), &(&future.motion.dy * &periods))?;
        }
        if !future.ships.is_empty() {
            let (stepper, mut cells) = (ListStepper::of(self.start.rule()), Vec::new());
            for ships in &future.ships {
                cells.extend(ships.placed(&ships.orbit.cells_at(&stepper, time, monitor)?));
            }
            with_cells(&mut self.scout, &cells, Combination::Union)?;
        }
        Ok(())
    }

    /// The first age at which the pattern is its future wound back, and the populations seen on the way.
    fn lifespan(
        &mut self,
        future: &Future,
        monitor: &mut Monitor,
    ) -> Result<(u64, Vec<Sample>), Error> {
        let (settled, mut samples) = (self.age_of(&future.core), Vec::new());
        self.wind(future, 0, monitor)?;
        if self.scout.same_cells(self.start)? {
            return Ok((0, samples));
        }
        // Steps of a power of two, from a multiple of it, meet the squares of the doubling again.
        let mut unsettled = self.copier.snapshot(self.start)?;
        for step in (0..=settled.ilog2()).rev().map(|bit| 1 << bit) {
            let age = self.age_of(&unsettled) + step;
            if age < settled {
                rewind(&mut self.scout, &unsettled)?;
                self.scout.advance_under(step, monitor)?;
                let real = self.copier.snapshot(&self.scout)?;
                samples.push(Sample::of(&real));
                self.wind(future, age, monitor)?;
                if !self.scout.same_cells(&real)? {
                    unsettled = real;
                }
            }
        }
        Ok((self.age_of(&unsettled) + 1, samples))
    }

    fn take_census(
        &mut self,
        mut future: Future,
        lifespan: u64,
        ending: &mut Ending,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let (stepper, population) = (ListStepper::of(self.start.rule()), future.core.population());
        let (classifier, mut objects) =
            (Classifier::new(&stepper), std::mem::take(&mut future.ships));
        let mut core = None;
        if &population * future.period() <= MOST_SPLIT.into()
            && let Some(cells) = self.copier.try_list(&future.core)?
        {
            core = Orbit::of(&stepper, &cells, future.period(), monitor)?;
        }
        ending.is_census_split = core.is_some();
        objects.extend(core.map(Instances::one));
        let mut census = classifier.count(&objects, monitor)?;
        let whole = (!ending.is_census_split).then(|| Kind::oversized(&future.motion, &population));
        if self.options.objects {
            let time = lifespan as i64 - self.age_of(&future.core) as i64;
            ending.objects = classifier.objects(&objects, time, &ending.lifespan, monitor)?;
            self.wind(&future, lifespan, monitor)?;
            let object = |(kind, bounds): (&Kind, Rect)| {
                Object::new(kind.apgcode.clone(), future.motion.clone(), &ending.lifespan, bounds)
            };
            ending.objects.splice(0..0, whole.as_ref().zip(self.scout.bounding_box()).map(object));
        }
        whole.into_iter().for_each(|kind| census.add(kind, 1));
        ending.census = census.tallies(&stepper);
        Ok(())
    }
}
