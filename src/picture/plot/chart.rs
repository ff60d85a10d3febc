//! A plot as lines in the unit square, ready for a terminal or an image.

use num_bigint::BigUint;

use super::axis::Axis;
use super::options::PlotOptions;
use super::samples::{Measurements, Sample};
use crate::base::Settings;
use crate::base::text::abridged;
use crate::picture::title::title;
use crate::universe::Universe;

type Quantity = (&'static str, fn(&Sample) -> &BigUint);

const POPULATION: &[Quantity] = &[("population", |sample| &sample.population)];
const BOX: &[Quantity] = &[("width", |sample| &sample.width), ("height", |sample| &sample.height)];
const LONGEST_TITLE: usize = 60;

/// The result of [`Universe::plot`], to draw as an image or as text.
pub struct Chart {
    pub(super) title: String,
    pub(super) generations: Axis,
    /// The generation after which some were not measured, if any.
    sampled_after: Option<BigUint>,
    /// One above the other.
    pub(super) panels: Vec<Panel>,
    pub(super) options: PlotOptions,
    pub(super) settings: Settings,
}

pub struct Panel {
    pub axis: Axis,
    pub curves: Vec<Curve>,
}

pub struct Curve {
    name: &'static str,
    pub last_value: String,
    /// It breaks where a value has no place on the axes.
    pub strokes: Vec<Vec<(f64, f64)>>,
}

impl Chart {
    pub(super) fn new(
        universe: &Universe,
        measurements: Measurements,
        options: &PlotOptions,
    ) -> Self {
        let (samples, sampled_after) = (&measurements.samples, measurements.sampled_after);
        let PlotOptions { with_box, log_x, log_y, .. } = *options;
        let generations = samples.iter().map(|sample| &sample.generation);
        let generations = Axis::spanning("generation", generations, log_x);
        let panel = |title, quantities: &[Quantity]| {
            let values = quantities.iter().flat_map(|&(_, value)| samples.iter().map(value));
            let axis = Axis::spanning(title, values, log_y).with_room();
            let curve = |&quantity| Curve::new(quantity, samples, &generations, &axis);
            Panel { curves: quantities.iter().map(curve).collect(), axis }
        };
        let mut panels = vec![panel("population", POPULATION)];
        panels.extend(with_box.then(|| panel("bounding box", BOX)));
        let title = title(options.name.as_deref(), universe);
        let title = title.chars().take(LONGEST_TITLE).collect();
        let (options, settings) = (options.clone(), universe.settings().clone());
        Self { title, generations, sampled_after, panels, options, settings }
    }

    /// The line that says so if the curves are only samples, and from where if there is room.
    pub(super) fn caveat(&self, characters: u32) -> Option<String> {
        const RISK: &str = "peaks may be missed";
        let after = self.sampled_after.as_ref()?;
        let long = format!("sampled after generation {}: {RISK}", abridged(after));
        let is_useful = self.generations.place(after).is_some_and(|place| place > 0.0);
        let fits = long.len() <= characters as usize;
        Some(if is_useful && fits { long } else { format!("sampled: {RISK}") })
    }
}

impl Curve {
    fn new((name, value): Quantity, samples: &[Sample], x: &Axis, y: &Axis) -> Self {
        let point = |sample: &Sample| x.place(&sample.generation).zip(y.place(value(sample)));
        let points: Vec<_> = samples.iter().map(point).collect();
        let strokes = points.split(Option::is_none).filter(|run| !run.is_empty());
        let last_value = samples.last().map(value).map(abridged).unwrap_or_default();
        let strokes = strokes.map(|run| run.iter().flatten().copied().collect()).collect();
        Self { name, last_value, strokes }
    }

    pub fn legend(&self) -> String {
        format!("{} ends at {}", self.name, self.last_value)
    }
}
