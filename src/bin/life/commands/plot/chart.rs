//! A plot as lines in the unit square, ready for a terminal or an image.

use life_explorer::BigUint;

use super::axis::Axis;
use super::samples::Sample;
use crate::picture::image;
use crate::text::abridged;

type Quantity = (&'static str, fn(&Sample) -> &BigUint);

const POPULATION: &[Quantity] = &[("population", |sample| &sample.population)];
const BOX: &[Quantity] = &[("width", |sample| &sample.width), ("height", |sample| &sample.height)];
const LONGEST_TITLE: usize = 60;

pub struct Chart {
    pub title: String,
    pub generations: Axis,
    /// One above the other.
    pub panels: Vec<Panel>,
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
    pub fn new(name: &str, samples: &[Sample], with_box: bool, [log_x, log_y]: [bool; 2]) -> Self {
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
        let title = image::caption(name).chars().take(LONGEST_TITLE).collect();
        Self { title, generations, panels }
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
