//! What Python can ask of a pattern.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use life_explorer::analysis::{self, Record};
use life_explorer::{
    Combination, Condition, Error, FindOptions, Format, Lane, Occurrence, Placement, SaveOptions,
};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::{Collisions, Pattern};
use crate::convert::{self, Int, Point, Window, choose};
use crate::error::exception;
use crate::read::{Rule, sentences};
use crate::settings::room_for;
use crate::work;

/// About what a cell or a place takes as an item of a list, here and in Python together.
const BYTES_PER_ITEM: u32 = 300;

/// With whether the cells within the part's box are dropped first.
fn combination(name: &str) -> Result<(Combination, bool), Error> {
    use Combination::{Difference, ExclusiveOr, Intersection, Union};
    let all = [
        ("or", (Union, false)),
        ("and", (Intersection, false)),
        ("subtract", (Difference, false)),
        ("xor", (ExclusiveOr, false)),
        ("copy", (Union, true)),
    ];
    choose("mode", name, &all)
}

fn find_options((any_phase, any_orientation): (bool, bool)) -> FindOptions {
    let mut options = FindOptions::default();
    (options.any_phase, options.any_orientation) = (any_phase, any_orientation);
    options
}

#[pymethods]
impl Pattern {
    fn rule(&self, py: Python) -> PyResult<Rule> {
        self.read(py, |it| Ok(Rule(it.rule().clone())))
    }

    fn generation(&self, py: Python) -> PyResult<Int> {
        self.read(py, |it| Ok(it.generation().clone().into()))
    }

    fn population(&self, py: Python) -> PyResult<Int> {
        self.read(py, |it| Ok(it.population().into()))
    }

    fn bounding_box(&self, py: Python) -> PyResult<Option<Window>> {
        self.read(py, |it| Ok(it.bounding_box().as_ref().map(convert::window)))
    }

    fn metadata(&self, py: Python) -> PyResult<(Option<String>, Option<String>, Vec<String>)> {
        let metadata = self.read(py, |it| Ok(it.metadata().clone()))?;
        Ok((metadata.name, metadata.author, metadata.comments))
    }

    fn state_counts(&self, py: Python) -> PyResult<BTreeMap<u8, Int>> {
        let counts = self.read(py, |it| it.state_counts())?;
        Ok(counts.into_iter().map(|(state, count)| (state, count.into())).collect())
    }

    fn cell(&self, py: Python, x: Int, y: Int) -> PyResult<u8> {
        self.read(py, |it| it.cell(x.0, y.0))
    }

    fn states(&self, py: Python) -> PyResult<Vec<(Int, Int, u8)>> {
        self.read(py, |it| {
            room_for(it.population() * BYTES_PER_ITEM)?;
            let mut cells = Vec::from_iter(it.states()?.map(|(x, y, state)| (y, x, state)));
            cells.sort_unstable();
            Ok(cells.into_iter().map(|(y, x, state)| (Int(x), Int(y), state)).collect())
        })
    }

    fn export<'py>(&self, py: Python<'py>, window: Window) -> PyResult<Bound<'py, PyByteArray>> {
        let window = convert::rect(window).map_err(exception)?;
        let size = room_for(window.width() * window.height()).map_err(exception)?;
        PyByteArray::new_with(py, size, |bytes| {
            self.read(py, |it| it.export_window(&window, bytes))
        })
    }

    fn equals(&self, py: Python, other: &Self) -> PyResult<bool> {
        work::run(py, || self.is_same(other))
    }

    fn is_inverted(&self, py: Python) -> PyResult<bool> {
        self.read(py, |it| Ok(it.is_inverted()))
    }

    fn digest(&self, py: Python) -> PyResult<u128> {
        self.read(py, |it| it.hash_cells())
    }

    fn advance(&self, py: Python, generations: Int) -> PyResult<Self> {
        work::run(py, || self.advanced(generations.generations()?))
    }

    fn with_rule(&self, py: Python, rule: &Rule) -> PyResult<Self> {
        self.edited(py, |it| {
            if rule.0.has_marks() {
                it.restore_marks()?;
            }
            it.set_rule(&rule.0)
        })
    }

    fn with_cell(&self, py: Python, x: Int, y: Int, state: Int) -> PyResult<Self> {
        self.edited(py, |it| it.set_cell(x.0, y.0, state.state()?))
    }

    fn with_window(&self, py: Python, window: Window, states: &[u8]) -> PyResult<Self> {
        self.edited(py, |it| it.import_window(&convert::rect(window)?, states))
    }

    fn cleared(&self, py: Python) -> PyResult<Self> {
        self.read(py, |it| it.cleared().map(Self::from))
    }

    fn crop(&self, py: Python, window: Window) -> PyResult<Self> {
        self.read(py, |it| it.cropped(&convert::rect(window)?).map(Self::from))
    }

    fn shift(&self, py: Python, dx: Int, dy: Int) -> PyResult<Self> {
        self.edited(py, |it| it.shift(&dx.0, &dy.0))
    }

    fn orient(&self, py: Python, orientation: &str) -> PyResult<Self> {
        self.edited(py, |it| it.turn(convert::turn(orientation)?))
    }

    fn combine(&self, py: Python, other: &Self, mode: &str) -> PyResult<Self> {
        self.edited(py, |it| {
            let other = other.copy()?;
            it.check_same_background(&other)?;
            it.combine(&other, combination(mode)?.0)
        })
    }

    fn place(
        &self,
        py: Python,
        part: &Self,
        form: (Int, String),
        at: Option<Point>,
        repeats: Vec<[Int; 3]>,
        how: (String, Option<(usize, i64, i64)>),
    ) -> PyResult<Self> {
        let ((generations, orientation), (mode, on_lane)) = (form, how);
        self.edited(py, |it| {
            let mut placement = Placement::default();
            placement.generations = generations.0;
            let turn = convert::turn(&orientation)?;
            (placement.hex_rotation, placement.orientation) = (turn.hex_rotation, turn.orientation);
            placement.at = at.map(|[x, y]| (x.0, y.0));
            for [count, dx, dy] in repeats {
                placement.repeats.push((count.count_of("copies")?, (dx.0, dy.0)));
            }
            (placement.combination, placement.clears_box) = combination(&mode)?;
            let mut part = part.copy()?;
            if let Some(numbers) = on_lane {
                let mut lane = Lane::default();
                (lane.output, lane.distance, lane.offset) = numbers;
                (part, placement) = it.aim(&part, &lane, &placement)?;
            }
            it.place(&part, &placement).map(drop)
        })
    }

    /// The number of places, and at most so many of them.
    #[allow(clippy::type_complexity, reason = "Python gives the fields their names")]
    fn find(
        &self,
        py: Python,
        object: &Self,
        forms: (bool, bool),
        limit: Option<Int>,
    ) -> PyResult<(Int, Vec<(Int, Int, u64, String)>)> {
        self.with_copy(py, |it| {
            let found = it.find(&object.copy()?, &find_options(forms))?;
            let limit = limit.map(|limit| limit.count_of("places")).transpose()?;
            let limit = limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
            let count = found.count();
            room_for(count.clone().min(limit.into()) * BYTES_PER_ITEM)?;
            let fields = |found: Occurrence| {
                work::CONTROL.check()?;
                let turn = convert::turn_name(found.turn());
                Ok((Int(found.left), Int(found.top), found.phase, turn))
            };
            let places = found.iter().take(limit).map(fields).collect::<Result<_, Error>>()?;
            Ok((count.into(), places))
        })
    }

    fn replace(
        &self,
        py: Python,
        object: &Self,
        replacement: &Self,
        forms: (bool, bool),
        offset: Point,
    ) -> PyResult<Self> {
        let mut options = find_options(forms);
        options.offset = offset.map(|cells| cells.0).into();
        self.edited(py, |it| {
            let (object, replacement) = (object.copy()?, replacement.copy()?);
            it.replace(&object, &replacement, &options).map(drop)
        })
    }

    fn collide(&self, py: Python, other: &Self) -> PyResult<Vec<Self>> {
        self.with_copy(py, |it| {
            let starts = it.collisions(&other.copy()?)?;
            starts.map(|start| start.map(Self::from)).collect()
        })
    }

    fn collide_three(
        &self,
        py: Python,
        second: &Self,
        third: &Self,
        generations: u32,
    ) -> PyResult<Collisions> {
        self.with_copy(py, |it| {
            it.collisions_of_three(&second.copy()?, &third.copy()?, generations)
                .map(Collisions::from)
        })
    }

    fn rewind(&self, py: Python, generations: Int) -> PyResult<Self> {
        self.edited(py, |it| it.rewind(generations.generations()?))
    }

    /// `object` is that of `has=`.
    fn until(
        &self,
        py: Python,
        condition: &str,
        object: Option<&Self>,
        limit: Option<Int>,
    ) -> PyResult<Option<Self>> {
        work::run(py, || {
            let number = |text: &str| {
                let digits = text.trim().parse();
                digits.map_err(|_| {
                    Error::Invalid(format!("{text:?} is not a whole number in digits"))
                })
            };
            let object =
                |_: &str| object.ok_or_else(|| Error::Invalid("write has=PATTERN".into()))?.copy();
            let (condition, mut copy) =
                (Condition::parse(condition, number, object)?, self.copy()?);
            let holds = copy.advance_until(&condition, limit.map(Int::generations).transpose()?)?;
            Ok(holds.then(|| copy.into()))
        })
    }

    /// The circuit as JSON.
    fn circuit(&self, py: Python) -> PyResult<String> {
        self.with_copy(py, |it| convert::json(&it.circuit()?.fields()))
    }

    /// The synthesis as JSON.
    fn synthesis(&self, py: Python) -> PyResult<String> {
        self.with_copy(py, |it| convert::json(&it.synthesis()?.fields()))
    }

    /// The record as JSON.
    fn analyze(
        &self,
        py: Python,
        max_generations: Option<u64>,
        timeout: Option<f64>,
        period: Option<Int>,
        objects: bool,
        rule_range: bool,
    ) -> PyResult<String> {
        self.with_copy(py, |it| {
            let mut options = analysis::Options::default();
            options.max_generations = max_generations.unwrap_or(options.max_generations);
            let timeout = timeout.map(Duration::try_from_secs_f64).transpose();
            options.timeout =
                timeout.map_err(|error| Error::Invalid(format!("timeout: {error}")))?;
            options.period = period.map(Int::generations).transpose()?;
            (options.objects, options.rule_range) = (objects, rule_range);
            let record = Record::new(
                it,
                it.analyze_with(&options, |_| ControlFlow::Continue(()))?,
                &options,
            );
            convert::json(&record.fields())
        })
    }

    /// The census as JSON.
    fn census(&self, py: Python, objects: bool) -> PyResult<String> {
        self.with_copy(py, |it| {
            let mut options = analysis::CensusOptions::default();
            options.objects = objects;
            convert::json(&it.census(&options)?.fields(&options))
        })
    }

    fn cell_periods(&self, py: Python) -> PyResult<Vec<(i64, i64, u64)>> {
        self.with_copy(py, |it| it.cell_periods())
    }

    fn write(&self, py: Python, format: &str) -> PyResult<(Vec<u8>, Vec<String>)> {
        self.with_copy(py, |it| {
            let unknown =
                || Error::Invalid(format!("there is no format {format:?}; try rle or mc"));
            let (format, mut bytes) = (Format::from_name(format).ok_or_else(unknown)?, Vec::new());
            if format != Format::Macrocell {
                // The bytes, with room to grow, and Python's copy of them.
                room_for(it.estimate_size(format)? * 3u8)?;
            }
            let notes = it.write(&mut bytes, format)?;
            Ok((bytes, sentences(notes)))
        })
    }

    fn save(&self, py: Python, path: PathBuf, max_size: u64) -> PyResult<Vec<String>> {
        self.with_copy(py, |it| {
            let mut options = SaveOptions::for_path(&path, None)?;
            options.max_size = Some(max_size);
            match it.save_as(path, &options) {
                Err(Error::Limit(why)) => Err(Error::Limit(why.replace("--max-size", "max_size"))),
                saved => saved.map(sentences),
            }
        })
    }
}
