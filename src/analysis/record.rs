//! An analysis as the fields of `life analyze --json`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use num_bigint::BigUint;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{
    Analysis, Ending, Limit, Linear, Motion, Object, Options, Periodic, RuleRange, Sample, Tally,
    Undecided,
};
use crate::{Rect, Rule, Turn, Universe};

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

    /// What is not looked for under a rule with more states or a greater range, by the names of the
    /// fields and kinds.
    pub fn left_out(&self) -> Option<&'static [&'static str]> {
        const NEED_LISTS: &[&str] = &[
            "apgcode",
            "census",
            "objects",
            "heat",
            "volatility",
            "rule_range",
            "gun",
            "puffer",
            "escaping_ships",
        ];
        (!self.rule.is_two_state_3x3()).then_some(NEED_LISTS)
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
                let order = (growth.order * 100.0).round() / 100.0;
                fields.optional("order", growth.is_settled.then_some(order))?;
                fields.add("order_settled", growth.is_settled)?;
                fields.add("first_seen", sample(&growth.from))?;
                fields.add("last_seen", sample(&growth.to))?;
            }
            Analysis::Undecided(undecided) => fields.undecided(undecided, &self.options)?,
        }
        fields.optional("left_out", self.left_out())?;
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
        self.add("displacement", Texts([("x", &motion.dx), ("y", &motion.dy)]))?;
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
        self.optional("census", (!it.census.is_empty()).then(|| census(&it.census)))?;
        self.optional("rotor", it.rotor.as_ref().map(Text))?;
        self.optional("stator", it.stator.as_ref().map(Text))?;
        self.asked_for(&it.objects, it.rule_range.as_deref())
    }

    fn asked_for(&mut self, objects: &[Object], rules: Option<&RuleRange>) -> Result<(), M::Error> {
        let ends = |it: &RangeInclusive<Rule>| {
            Texts([("min", it.start().clone()), ("max", it.end().clone())])
        };
        self.optional(
            "objects",
            (!objects.is_empty()).then(|| Vec::from_iter(objects.iter().map(ObjectFields))),
        )?;
        self.optional("rule_range", rules.map(|it| ends(&it.isotropic)))?;
        self.optional("totalistic_range", rules.and_then(|it| it.totalistic.as_ref()).map(ends))
    }

    fn ending(&mut self, it: &Ending) -> Result<(), M::Error> {
        self.add("lifespan", Text(&it.lifespan))?;
        self.optional("lifespan_exact", (!it.is_lifespan_exact).then_some(false))?;
        self.add("final_population", Text(&it.population))?;
        self.optional("population_range", it.population_range.as_ref().map(range))?;
        self.add("peak", sample(&it.peak))?;
        self.optional("peak_exact", (!it.is_peak_exact).then_some(false))?;
        self.optional("ash_box", it.ash.as_ref().map(edges))?;
        let has_census = !it.census.is_empty() || it.population == BigUint::ZERO;
        self.optional("census", has_census.then(|| census(&it.census)))?;
        self.optional("census_split", (!it.is_census_split).then_some(false))?;
        match &it.motion {
            Some(motion) if motion.moves() => self.motion(motion)?,
            standing => self.optional("period", standing.as_ref().map(|it| Text(&it.period)))?,
        }
        self.asked_for(&it.objects, it.rule_range.as_deref())
    }

    fn linear(&mut self, it: &Linear) -> Result<(), M::Error> {
        it.engines.first().map_or(Ok(()), |engine| self.motion(engine))?;
        self.add("engines", Vec::from_iter(it.engines.iter().map(MotionFields)))?;
        self.add("gain", Texts([("cells", &it.gain), ("generations", &it.interval)]))?;
        self.add("checked_to", Text(&it.checked_to))?;
        self.optional("emits", (!it.emits.is_empty()).then(|| census(&it.emits)))?;
        self.asked_for(&[], it.rule_range.as_deref())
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
        self.optional("back", (it.limit == Limit::Period).then_some(false))?;
        self.optional("tried_period", options.period.as_ref().map(Text))?;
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

/// An object of named values, each as a string.
struct Texts<T, const N: usize>([(&'static str, T); N]);

impl<T: Display, const N: usize> Serialize for Texts<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, Text(value))))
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

struct ObjectFields<'a>(&'a Object);

impl Serialize for ObjectFields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (it, mut fields) = (self.0, Fields(serializer.serialize_map(None)?));
        fields.add("apgcode", &it.apgcode)?;
        fields.add("name", it.name)?;
        fields.add("generation", Text(&it.generation))?;
        fields.add("bounding_box", edges(&it.bounds))?;
        if let Some((rotate, flip)) = it.turn().map(Turn::rotate_and_flip) {
            fields.add("rotate", rotate)?;
            fields.add("flip", flip)?;
            fields.add("phase", Text(it.phase))?;
        }
        fields.motion(&it.motion)?;
        if let Some(course) = it.course() {
            fields.add("direction", course.direction)?;
            fields.add("lane", Text(course.lane))?;
            fields.add("timing", Text(course.timing))?;
            fields.add("offset", Text(course.offset))?;
        }
        fields.0.end()
    }
}

fn sample(it: &Sample) -> impl Serialize {
    Texts([("generation", &it.generation), ("population", &it.population)])
}

fn range(it: &RangeInclusive<BigUint>) -> impl Serialize {
    Texts([("min", it.start()), ("max", it.end())])
}

fn edges(it: &Rect) -> impl Serialize {
    Texts([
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
        period: Text<&'a BigUint>,
        #[serde(skip_serializing_if = "Option::is_none")]
        speed: Option<&'a str>,
    }
    let entries = tallies.iter();
    Vec::from_iter(entries.map(|it| Entry {
        apgcode: &it.apgcode,
        name: it.name,
        count: it.count,
        period: Text(&it.period),
        speed: it.speed.as_deref(),
    }))
}
