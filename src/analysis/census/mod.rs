//! The objects and the active parts of a pattern as it stands.

mod squares;

use num_bigint::BigUint;

use super::copies::Copier;
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, LiveCell, Rect, corners, sorted};
use crate::object::{Activity, Classifier, Counts, Inventory, Object, Patience, Survey, Tally};
use crate::universe::Universe;

/// A pattern with more cells is counted square by square.
const MOST_LISTED: u32 = 2_000_000;
const MOST_ACTIVE_LISTED: usize = 100_000;

/// What [`Universe::census`] gives beside the counts. Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct CensusOptions {
    /// Also list each object with its place.
    pub objects: bool,
}

/// A pattern, taken apart.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Census {
    /// The pattern's own, or the next if that is odd and the background blinks.
    pub generation: BigUint,
    /// The groups of cells that repeat when left alone, the most common first.
    pub tallies: Vec<Tally<BigUint>>,
    /// The other groups, or the first 100,000 of them, in reading order.
    pub active: Vec<ActivePart>,
    /// The number of all those.
    pub active_count: BigUint,
    /// Each object in reading order, if [`CensusOptions::objects`] asks.
    pub objects: Vec<Object>,
}

/// A group of cells that does not repeat.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct ActivePart {
    /// The number of its cells.
    pub population: BigUint,
    /// The box around them.
    pub bounds: Rect,
}

impl ActivePart {
    fn of(cells: &[LiveCell]) -> Option<Self> {
        Some(Self {
            population: cells.len().into(),
            bounds: Rect::between(corners(cells.iter().copied())?)?,
        })
    }
}

/// Objects with the classifier that has named them, and the active clusters.
type Parts = (Vec<(Classifier, Inventory)>, Vec<Vec<LiveCell>>);

impl Universe {
    /// Splits the pattern as it is now into named objects and active parts. It never needs the period
    /// of the whole, and a vast but regular pattern costs only its distinct squares.
    ///
    /// ```
    /// use life_explorer::analysis::CensusOptions;
    ///
    /// let pattern: life_explorer::Universe = "2o8b2o$2o7b2o$10bo!".parse()?;
    /// let census = pattern.census(&CensusOptions::default())?;
    /// assert_eq!((census.tallies[0].name, census.active.len()), (Some("block"), 1));
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn census(&self, options: &CensusOptions) -> Result<Census, Error> {
        let monitor = &mut self.monitor().doing("taking a census");
        let (copier, classifier) = (Copier::new(self), Classifier::of(self.rule())?);
        let mut even = copier.snapshot(self)?;
        even.advance_under(self.rule().is_odd_time(self.generation()), monitor)?;
        let (dx, dy) = even.bounding_box().and_then(|it| even.far_offset(&it)).unwrap_or_default();
        even.shift(&-&dx, &-&dy)?;

        let mut census = Census { generation: even.generation().clone(), ..Census::default() };
        let is_small = even.population() <= MOST_LISTED.into();
        match is_small.then(|| copier.try_list(&even)).transpose()?.flatten() {
            Some(cells) => {
                let (named, active) = take_apart(copier, classifier, &cells, monitor)?;
                let mut counts = Counts::default();
                for (classifier, inventory) in &named {
                    inventory
                        .counts()
                        .0
                        .into_iter()
                        .for_each(|(kind, count)| counts.add(kind, count.into()));
                    if options.objects {
                        census.objects.extend(inventory.objects(
                            &classifier.stepper,
                            (0, even.generation()),
                            monitor,
                        )?);
                    }
                }
                (census.tallies, census.active_count) =
                    (counts.tallies(self.rule()), active.len().into());
                census.active = active.iter().filter_map(|cells| ActivePart::of(cells)).collect();
            }
            None => squares::count(
                copier,
                classifier.on_plane(),
                (&even, options),
                &mut census,
                monitor,
            )?,
        }
        census.objects.sort_by(Object::reading_order);
        census.active.sort_by_key(|it| (it.bounds.top().clone(), it.bounds.left().clone()));
        census.active.truncate(MOST_ACTIVE_LISTED);
        let objects = census.objects.iter_mut().map(|it| &mut it.bounds);
        for bounds in objects.chain(census.active.iter_mut().map(|it| &mut it.bounds)) {
            *bounds = bounds.translated(&dx, &dy);
        }
        Ok(census)
    }

    /// The least period of each `(x, y)` that is ever alive in a still life or an oscillator of the
    /// pattern, in reading order. A glider that goes round a loop is part of an oscillator.
    pub fn cell_periods(&self) -> Result<Vec<(i64, i64, u64)>, Error> {
        let monitor = &mut self.monitor().doing("finding periods");
        let (copier, classifier) = (Copier::new(self), Classifier::of(self.rule())?);
        let (cells, _) = self.list_when_even(monitor)?;
        let (stepper, patience) = (&classifier.stepper, Patience::ample(cells.len()));
        let survey =
            Survey::as_it_runs(stepper, &cells, (patience, true), &copier.budget(), monitor)?;
        let mut periods: Vec<(Cell, u64)> = Vec::new();
        for copies in survey.objects.iter().filter(|it| !it.orbit.moves()) {
            for (cell, period) in Activity::of(
                stepper,
                (&copies.orbit.cells, copies.orbit.period(), false),
                &copier.budget(),
                monitor,
            )?
            .periods
            {
                periods.extend(copies.places.iter().map(|&place| (cell + place, period)));
            }
        }
        periods.sort_unstable();
        Ok(periods.into_iter().map(|(cell, period)| (cell.x, cell.y, period)).collect())
    }
}

fn take_apart(
    copier: Copier,
    classifier: Classifier,
    cells: &[LiveCell],
    monitor: &mut Monitor,
) -> Result<Parts, Error> {
    // On a grid a ship is back only after a lap, so what is left there is tried on the plane.
    let on_plane = classifier.stepper.grid().map(|_| classifier.on_plane());
    let (mut named, mut active) = (Vec::new(), vec![cells.to_vec()]);
    for classifier in [classifier].into_iter().chain(on_plane) {
        let cells = sorted(active.concat());
        let survey = Survey::as_it_stands(
            &classifier.stepper,
            &cells,
            Patience::ample(cells.len()),
            &copier.budget(),
            monitor,
        )?;
        let inventory = classifier.inventory(&survey.objects, monitor)?;
        active = survey.active;
        named.push((classifier, inventory));
    }
    Ok((named, active))
}
