//! An analysis as the fields of `life analyze --json`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use num_bigint::BigUint;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Analysis, Ending, Limit, Linear, Motion, Options, Periodic, Sample, Tally, Undecided};
use crate::{Rect, Rule, Universe};

/// An analysis with the pattern and the limits that it was made of. It serializes to the fields that
/// the manual lists, leaving out those that do not apply. A number that can outgrow 2^53 is a string.
///
/// ```
/// use life_explorer::analysis::{Options, Record};
///
/// let glider: life_explorer::Universe = "bo$2bo$3o!".parse()?;
/// let record = Record::new(&glider, glider.analyze()?, &Options::default());
/// assert_eq!(serde_json::to_value(&record).unwrap()["period"], "4");
/// # Ok::<(), life_explorer::Error>(())
/// ```
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The pattern's rule.
    pub rule: Rule,
    /// The generation that it was at, and its population.
    pub start: Sample,
    /// What was found.
    pub analysis: Analysis,
    /// What was asked.
    pub options: Options,
}

impl Record {
    /// The record of what `pattern.analyze_with(options, ..)` has found.
    pub fn new(pattern: &Universe, analysis: Analysis, options: &Options) -> Self {
        let (rule, options) = (pattern.rule().clone(), options.clone());
        Self { rule, start: Sample::of(pattern), analysis, options }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = Fields(serializer.serialize_map(None)?);
        fields.add("rule", Text(&self.rule))?;
        fields.add("generation", Text(&self.start.generation))?;
        fields.add("population", Text(&self.start.population))?;
        fields.add("kind", self.analysis.kind())?;
        match &self.analysis {
            Analysis::Empty => fields.add("apgcode", "xs0_0")?,
            Analysis::Periodic(periodic) => fields.periodic(periodic)?,
            Analysis::Dies(ending) | Analysis::Settles(ending) => fields.ending(ending)?,
            Analysis::Linear(linear) => fields.linear(linear)?,
            Analysis::Grows(growth) => {
                fields.add("order", (growth.order * 100.0).round() / 100.0)?;
                fields.add("last_seen", sample(&growth.to))?;
            }
            Analysis::Undecided(undecided) => fields.undecided(undecided, &self.options)?,
        }
        fields.0.end()
    }
}

struct Fields<M>(M);

impl<M: SerializeMap> Fields<M> {
    fn add(&mut self, name: &str, value: impl Serialize) -> Result<(), M::Error> {
        self.0.serialize_entry(name, &value)
    }

    fn optional(&mut self, name: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
        value.map_or(Ok(()), |value| self.add(name, value))
    }

    fn motion(&mut self, motion: &Motion) -> Result<(), M::Error> {
        self.add("period", Text(&motion.period))?;
        self.add("displacement", Decimals([("x", &motion.dx), ("y", &motion.dy)]))?;
        self.optional("speed", motion.speed())
    }

    fn periodic(&mut self, it: &Periodic) -> Result<(), M::Error> {
        self.motion(&it.motion)?;
        self.optional("apgcode", it.apgcode.as_ref())?;
        self.optional("name", it.name)?;
        self.optional("mod", it.modulus.as_ref().map(Text))?;
        self.optional("heat", it.heat)?;
        self.optional("volatility", it.volatility)?;
        self.optional("symmetry", it.symmetry)?;
        self.optional("population_range", it.population_range.as_ref().map(range))?;
        self.optional("census", (!it.census.is_empty()).then(|| census(&it.census)))
    }

    fn ending(&mut self, it: &Ending) -> Result<(), M::Error> {
        self.add("lifespan", Text(&it.lifespan))?;
        self.add("final_population", Text(&it.population))?;
        self.optional("population_range", it.population_range.as_ref().map(range))?;
        self.add("peak", sample(&it.peak))?;
        self.optional("ash_box", it.ash.as_ref().map(edges))?;
        self.add("census", census(&it.census))
    }

    fn linear(&mut self, it: &Linear) -> Result<(), M::Error> {
        it.engines.first().map_or(Ok(()), |engine| self.motion(engine))?;
        self.add("engines", Vec::from_iter(it.engines.iter().map(MotionFields)))?;
        self.add("gain", Decimals([("cells", &it.gain), ("generations", &it.interval)]))?;
        self.add("checked_to", Text(&it.checked_to))?;
        self.optional("emits", (!it.emits.is_empty()).then(|| census(&it.emits)))
    }

    fn undecided(&mut self, it: &Undecided, options: &Options) -> Result<(), M::Error> {
        self.add("peak", sample(&it.peak))?;
        self.add("last_seen", sample(&it.last))?;
        let limit = match it.limit {
            Limit::Generations => "max_gens",
            Limit::Time => "timeout",
            Limit::Memory => "memory",
            Limit::Period => "period",
            Limit::Cancelled => "interrupt",
        };
        self.add("limit", limit)?;
        let searches = options.period.is_none();
        self.optional("max_gens", searches.then_some(Text(options.max_generations)))?;
        self.optional("timeout", options.timeout.map(|timeout| timeout.as_secs_f64()))?;
        self.optional("next_encounter", it.meeting.as_ref().map(Text))
    }
}

/// A value as the string that it displays as.
struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// An object of named numbers, each as a string.
struct Decimals<T, const N: usize>([(&'static str, T); N]);

impl<T: Display, const N: usize> Serialize for Decimals<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, number)| (name, Text(number))))
    }
}

struct MotionFields<'a>(&'a Motion);

impl Serialize for MotionFields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = Fields(serializer.serialize_map(None)?);
        fields.motion(self.0)?;
        fields.0.end()
    }
}

fn sample(it: &Sample) -> impl Serialize {
    Decimals([("generation", &it.generation), ("population", &it.population)])
}

fn range(it: &RangeInclusive<BigUint>) -> impl Serialize {
    Decimals([("min", it.start()), ("max", it.end())])
}

fn edges(it: &Rect) -> impl Serialize {
    Decimals([
        ("left", it.left().clone()),
        ("top", it.top().clone()),
        ("right", it.right().clone()),
        ("bottom", it.bottom().clone()),
        ("width", it.width().into()),
        ("height", it.height().into()),
    ])
}

fn census(tallies: &[Tally]) -> impl Serialize {
    #[derive(Serialize)]
    struct Entry<'a> {
        apgcode: &'a str,
        name: Option<&'a str>,
        count: u64,
    }
    let entries = tallies.iter();
    Vec::from_iter(entries.map(|it| Entry { apgcode: &it.apgcode, name: it.name, count: it.count }))
}
