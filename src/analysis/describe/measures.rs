//! The measures of a still life, an oscillator or a spaceship whose period is known.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::future::{Future, MOST_SPLIT};
use super::phase_measures::PhaseMeasures;
use super::symmetry::symmetry;
use crate::analysis::copies::Copier;
use crate::analysis::prover::period;
use crate::analysis::separate::objects_of;
use crate::analysis::{Limit, Options, Periodic};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Motion};
use crate::object::{
    Activity, Instances, Inventory, Kind, LARGEST_AREA, ListStepper, MOST_CODED_CELLS, Orbit,
    Patience, PhasePopulations, names,
};
use crate::universe::Universe;

/// The most cells, summed over the phases, for which the heat is measured.
const MOST_MEASURED: u64 = 50_000_000;

/// The pattern's least period and its measures, if it is back after `claimed` generations.
pub fn confirmed(
    copier: Copier,
    claimed: &BigUint,
    options: &Options,
    monitor: &mut Monitor,
) -> Result<Option<Periodic>, Error> {
    let found = period::confirm(copier.start, claimed, copier, monitor)?;
    let periodic = found.map(|(motion, modulus)| Periodic { modulus, ..Periodic::new(motion) });
    periodic.map(|periodic| periodic.complete(copier, None, options, monitor)).transpose()
}

impl Periodic {
    pub(crate) fn new(motion: Motion) -> Self {
        Self {
            motion,
            modulus: None,
            apgcode: None,
            name: None,
            heat: None,
            volatility: None,
            strict_volatility: None,
            population_range: None,
            symmetry: None,
            census: Vec::new(),
            rotor: None,
            stator: None,
            objects: Vec::new(),
            rule_range: None,
        }
    }

    /// Fills in what is missing, as far as time and memory go. The period stands in any case. `known`
    /// has the pattern's groups, if it has been taken apart.
    pub(in crate::analysis) fn complete(
        mut self,
        copier: Copier,
        known: Option<Future>,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        if let Err(error) = self.measure(copier, known, options, monitor) {
            Limit::behind(error, monitor)?;
        }
        Ok(self)
    }

    fn measure(
        &mut self,
        copier: Copier,
        known: Option<Future>,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let (start, rule) = (copier.start, copier.start.rule());
        let stepper = ListStepper::of(rule).ok();
        let work = (&self.motion.period * start.population()).to_u64().unwrap_or(u64::MAX);
        let work = stepper.as_ref().map_or(work, |stepper| stepper.work(work));
        let known = match known {
            None if work > MOST_MEASURED && !self.motion.moves() => {
                as_separate_objects(copier, monitor)?
            }
            known => known,
        };
        let is_split = known.is_some();
        if rule.grid().is_none() && !options.is_census_enough {
            if stepper.is_some() && self.is_oversized(start) {
                self.apgcode = Some(Kind::oversized(&self.motion, &start.population()).apgcode);
            }
            self.symmetry = Some(symmetry(start, monitor)?);
            // The period of separate objects may be too long to run.
            if self.modulus.is_none() && (!is_split || work <= MOST_MEASURED) {
                self.modulus = Some(period::modulus(copier, &self.motion.period, monitor)?);
            }
        }
        let future = match known {
            // Of a large ship that has no code, only the heat is left to find.
            None if work > MOST_SPLIT
                && work <= MOST_MEASURED
                && self.motion.moves()
                && self.apgcode.is_some()
                && !options.objects
                && !rule.alternates() =>
            {
                if let Some((stepper, cells)) = stepper.zip(copier.try_list(start)?) {
                    let period = self.motion.period.to_u64().unwrap_or(1);
                    self.heat = Some(
                        Activity::of(&stepper, (&cells, period, true), &copier.budget(), monitor)?
                            .changes as f64
                            / period as f64,
                    );
                }
                None
            }
            None if work <= MOST_MEASURED => as_one_group(copier, &self.motion, monitor)?,
            known => known,
        };
        if let Some(future) = &future
            && let Some(classifier) = &future.classifier
        {
            self.population_range = PhasePopulations::of(&future.groups).range();
            let mut inventory = Inventory::default();
            if is_split || work <= MOST_SPLIT || options.objects {
                inventory = classifier.inventory(&future.groups, monitor)?;
                self.census = inventory.counts().tallies(rule);
            }
            if options.objects {
                let when = (future.time_of(0), start.generation());
                self.objects = inventory.objects(&classifier.stepper, when, monitor)?;
            }
            if options.is_census_enough {
                return Ok(());
            }
            self.apgcode = whole_apgcode(future, &inventory, monitor)?.or(self.apgcode.take());
            self.name = self.apgcode.as_ref().and_then(|apgcode| names::find(rule, apgcode));
            // Where the background blinks, every cell of the plane changes.
            if !rule.alternates() {
                self.measure_changes(future, &classifier.stepper, monitor)?;
            }
        }
        if self.population_range.is_none()
            && let Some(phases) =
                PhaseMeasures::if_affordable(start, &self.motion, copier, monitor)?
        {
            let (least, most) = (phases.populations.iter().min(), phases.populations.iter().max());
            self.population_range =
                least.zip(most).map(|(&least, &most)| least.into()..=most.into());
        }
        Ok(())
    }

    /// Whether it is sure that no phase has an apgcode. Each grows into this one at no more than the
    /// speed of light.
    fn is_oversized(&self, start: &Universe) -> bool {
        let growth: BigInt = BigInt::from(self.motion.period.clone()) * 2u8 * start.rule().range();
        let least_side = |side: BigUint| (BigInt::from(side) - &growth).max(1.into()) + 2u8;
        let least_area =
            start.bounding_box().map(|it| least_side(it.width()) * least_side(it.height()));
        let least_population = self.population_range.as_ref().map(|range| range.start());
        // A hexagonal rotation can make a box far smaller.
        (least_area > Some(LARGEST_AREA.into()) && !start.rule().is_hexagonal())
            || least_population > Some(&MOST_CODED_CELLS.into())
    }

    fn measure_changes(
        &mut self,
        future: &Future,
        stepper: &ListStepper,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let (mut heat, [mut rotor, mut stator, mut strict]) = (0.0, [0u64; 3]);
        for Instances { orbit, places } in &future.groups {
            let (activity, copies) = (
                Activity::of(
                    stepper,
                    (&orbit.cells, orbit.period(), orbit.moves()),
                    &future.copier.budget(),
                    monitor,
                )?,
                places.len() as u64,
            );
            heat += (activity.changes * copies) as f64 / orbit.period() as f64;
            for (_, period) in activity.periods {
                *(if period == 1 { &mut stator } else { &mut rotor }) += copies;
                strict +=
                    copies * u64::from(period > 1 && self.motion.period == BigUint::from(period));
            }
        }
        self.heat = Some(heat);
        if !self.motion.moves() {
            let share = |cells: u64| Some(cells as f64 / (rotor + stator) as f64);
            (self.volatility, self.strict_volatility) = (share(rotor), share(strict));
            (self.rotor, self.stator) = (Some(rotor.into()), Some(stator.into()));
        }
        Ok(())
    }
}

/// Oscillators of many periods have a long one together, and are measured each by itself.
fn as_separate_objects<'a>(
    copier: Copier<'a>,
    monitor: &mut Monitor,
) -> Result<Option<Future<'a>>, Error> {
    const MOST_CELLS: usize = 200_000;
    let Some(cells) = copier.start.population().to_usize().filter(|&it| it <= MOST_CELLS) else {
        return Ok(None);
    };
    let apart = objects_of(
        copier,
        Patience { all_within: Some(cells), ..Patience::ample(cells) },
        monitor,
    )?;
    Ok(apart.filter(|it| it.encounter.is_none()).map(|it| Future::of_groups(copier, 0, it.groups)))
}

/// The pattern as a single orbit, unless it cannot be listed.
pub fn as_one_group<'a>(
    copier: Copier<'a>,
    motion: &Motion,
    monitor: &mut Monitor,
) -> Result<Option<Future<'a>>, Error> {
    let start = copier.start;
    let mut future =
        Future::of_groups(copier, start.rule().is_odd_time(start.generation()).into(), Vec::new());
    let mut even = copier.snapshot(start)?;
    even.advance_under(future.age, monitor)?;
    let (Some(classifier), Some(cells), Some(period)) =
        (&future.classifier, copier.try_list(&even)?, motion.period.to_u64())
    else {
        return Ok(None);
    };
    future
        .groups
        .extend(Orbit::of(&classifier.stepper, &cells, period, monitor)?.map(Instances::one));
    Ok(Some(future))
}

/// The code of all the parts as one pattern, if they keep pace. `inventory` has their objects, or none.
pub fn whole_apgcode(
    future: &Future,
    inventory: &Inventory,
    monitor: &mut Monitor,
) -> Result<Option<String>, Error> {
    let (Some(motion), Some(classifier)) = (future.motion(), &future.classifier) else {
        return Ok(None);
    };
    let (stepper, is_on_plane) = (&classifier.stepper, classifier.stepper.grid().is_none());
    let populations = future
        .groups
        .iter()
        .map(|it| it.orbit.populations.iter().min().unwrap_or(&0) * it.places.len() as u64);
    let least_population = BigUint::from(populations.sum::<u64>());
    // Each hull always has a cell, so the whole reaches from the first end of one to the last start.
    let hulls =
        || future.groups.iter().flat_map(Instances::flights).map(|it| it.hull.map(Cell::axes));
    let least_side = |axis: usize| {
        let ends = hulls().map(|it| it[0][axis]).max().zip(hulls().map(|it| it[1][axis]).min());
        ends.map_or(0, |(last, first)| i128::from(last - first)).max(0) + 3
    };
    let is_oversized = least_population > MOST_CODED_CELLS.into()
        || least_side(0) * least_side(1) > LARGEST_AREA.into() && !stepper.rule.is_hexagonal();
    match (&inventory.0[..], &future.machines[..]) {
        (_, [machine, ..]) => {
            Ok(is_on_plane.then(|| Kind::oversized(&motion, &machine.cells.population()).apgcode))
        }
        ([only], _) if only.copies.places.len() == 1 && is_on_plane => {
            Ok(Some(only.kind.apgcode.clone()))
        }
        _ if is_oversized => {
            Ok(is_on_plane.then(|| Kind::oversized(&motion, &least_population).apgcode))
        }
        _ => {
            let cells = future.listed_at(future.age, |_| true, monitor)?;
            let is_affordable = |&period: &u64| {
                stepper.work(period.saturating_mul(cells.len() as u64)) <= MOST_MEASURED
            };
            let Some(period) = motion.period.to_u64().filter(is_affordable) else {
                return Ok(None);
            };
            match Orbit::of(stepper, &cells, period, monitor)? {
                Some(orbit) => classifier.apgcode(&orbit, monitor),
                None => Ok(None),
            }
        }
    }
}
