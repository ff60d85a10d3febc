//! An analysis as the fields of `life analyze --json`. Those that do not apply are left out.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use serde::{Serialize, Serializer};

use super::value::{Fields, Value};
use crate::analysis::{
    ActivePart, Analysis, Census, CensusOptions, Changes, Course, Ending, Growth, Limit, Linear,
    Options, Periodic, Record, RuleRange, Sample, Stream, Undecided,
};
use crate::geometry::{Motion, Turn};
use crate::object::{Object, Tally};
use crate::rule::Rule;

impl Record {
    /// The fields that the manual lists.
    pub fn fields(&self) -> Fields {
        let findings = match &self.analysis {
            Analysis::Empty => {
                Fields::default().with("apgcode", "xs0_0").with("ash_apgcode", "xs0_0")
            }
            Analysis::Periodic(it) => periodic(it),
            Analysis::Dies(it) | Analysis::Settles(it) => ending(it),
            Analysis::Linear(it) => linear(it),
            Analysis::Grows(it) => growth(it),
            Analysis::Undecided(it) => undecided(it, &self.options),
        };
        Fields::default()
            .with("rule", self.rule.to_string())
            .and(sample(&self.start))
            .with("kind", self.analysis.kind())
            .and(findings)
            .with_any(
                "left_out",
                self.left_out().map(|names| Value::from_iter(names.iter().copied())),
            )
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields().serialize(serializer)
    }
}

fn periodic(it: &Periodic) -> Fields {
    motion(&it.motion)
        .with_any("apgcode", it.apgcode.as_ref())
        .with_any("ash_apgcode", it.apgcode.as_ref())
        .with_any("name", it.name)
        .with_any("mod", it.modulus.as_ref())
        .with_any("heat", it.heat)
        .with_any("volatility", it.volatility)
        .with_any("strict_volatility", it.strict_volatility)
        .with_any("symmetry", it.symmetry)
        .with_any("population_range", it.population_range.as_ref().map(range))
        .with_any("census", list(&it.census, tally))
        .with_any("rotor", it.rotor.as_ref())
        .with_any("stator", it.stator.as_ref())
        .with_any("objects", list(&it.objects, object))
        .and(rule_range(it.rule_range.as_deref()))
}

fn ending(it: &Ending) -> Fields {
    let nothing_left = (it.population == BigUint::ZERO).then(|| Value::List(Vec::new()));
    Fields::default()
        .with("lifespan", &it.lifespan)
        .with_any("lifespan_exact", unless(it.is_lifespan_exact))
        .with("final_population", &it.population)
        .with_any("population_range", it.population_range.as_ref().map(range))
        .with("peak", sample(&it.peak))
        .with_any("peak_exact", unless(it.is_peak_exact))
        .with_any("ash_box", it.ash.as_ref())
        .with_any("ash_apgcode", it.ash_apgcode.as_ref())
        .and(changes(it.changes.as_ref()))
        .with_any("census", list(&it.census, tally).or(nothing_left))
        .with_any("census_split", unless(it.is_census_split))
        .and(match &it.motion {
            Some(whole) if whole.moves() => motion(whole),
            standing => {
                Fields::default().with_any("period", standing.as_ref().map(|it| &it.period))
            }
        })
        .with_any("objects", list(&it.objects, object))
        .and(rule_range(it.rule_range.as_deref()))
}

fn linear(it: &Linear) -> Fields {
    (it.engines.first().map(motion).unwrap_or_default())
        .with("engines", list(&it.engines, motion))
        .with("gain", Fields::default().with("cells", &it.gain).with("generations", &it.interval))
        .with("checked_to", &it.checked_to)
        .with_any("emits", list(&it.emits, tally))
        .with("since", &it.since)
        .with("streams", Value::from_iter(it.streams.iter().map(stream)))
        .and(changes(it.changes.as_ref()))
        .and(rule_range(it.rule_range.as_deref()))
}

fn growth(it: &Growth) -> Fields {
    Fields::default()
        .with_any("order", it.is_settled.then_some((it.order * 100.0).round() / 100.0))
        .with("order_settled", it.is_settled)
        .with("first_seen", sample(&it.from))
        .with("last_seen", sample(&it.to))
}

fn undecided(it: &Undecided, options: &Options) -> Fields {
    let limit = match it.limit {
        Limit::Generations => "max_gens",
        Limit::Time => "timeout",
        Limit::Memory => "memory",
        Limit::Period => "period",
        Limit::Cancelled => "interrupt",
    };
    Fields::default()
        .with("peak", sample(&it.peak))
        .with("last_seen", sample(&it.last))
        .with("limit", limit)
        .with_any("back", unless(it.limit != Limit::Period))
        .with_any("tried_period", options.period.as_ref())
        .with_any(
            "max_gens",
            options.period.is_none().then(|| BigInt::from(options.max_generations)),
        )
        .with_any("timeout", options.timeout.map(|timeout| timeout.as_secs_f64()))
        .with_any("next_encounter", it.meeting.as_ref())
        .with_any("no_period_up_to", options.period.is_none().then_some(&it.periods_ruled_out))
}

pub(super) fn course(it: &Course) -> Fields {
    let line = Fields::default().with("direction", it.direction).with("lane", &it.lane);
    line.with("timing", &it.timing).with("offset", &it.offset)
}

fn stream(it: &Stream) -> Fields {
    let ship = Fields::default()
        .with("apgcode", &it.apgcode)
        .with("name", it.name)
        .with_any("speed", it.motion.speed());
    ship.and(course(&it.course)).with("spacing", &it.spacing).with("lane_step", &it.lane_step)
}

pub(super) fn changes(it: Option<&Changes>) -> Fields {
    let objects = |objects: &[Object]| Value::from_iter(objects.iter().map(object));
    Fields::default()
        .with_any("lost", it.map(|it| objects(&it.lost)))
        .with_any("gained", it.map(|it| objects(&it.gained)))
}

impl Census {
    /// The fields of `life census --json`.
    pub fn fields(&self, options: &CensusOptions) -> Fields {
        let part = |it: &ActivePart| {
            Fields::default().with("population", &it.population).with("bounding_box", &it.bounds)
        };
        Fields::default()
            .with("generation", &self.generation)
            .with("census", Value::from_iter(self.tallies.iter().map(tally)))
            .with("active", Value::from_iter(self.active.iter().map(part)))
            .with("active_count", &self.active_count)
            .with_any(
                "objects",
                options.objects.then(|| Value::from_iter(self.objects.iter().map(object))),
            )
    }
}

pub(super) fn object(it: &Object) -> Fields {
    let form = it.turn().map(Turn::rotate_and_flip).map(|(rotate, flip)| {
        Fields::default()
            .with("rotate", rotate)
            .with("flip", flip)
            .with("phase", BigInt::from(it.phase))
    });
    Fields::default()
        .with("apgcode", &it.apgcode)
        .with("name", it.name)
        .with("generation", &it.generation)
        .with("bounding_box", &it.bounds)
        .and(form.unwrap_or_default())
        .and(motion(&it.motion))
        .and(it.course().as_ref().map(course).unwrap_or_default())
}

pub(super) fn tally<Count: Clone + Into<Value>>(it: &Tally<Count>) -> Fields {
    Fields::default()
        .with("apgcode", &it.apgcode)
        .with("name", it.name)
        .with("count", &it.count)
        .with("period", &it.period)
        .with_any("speed", it.speed.as_ref())
}

fn motion(it: &Motion) -> Fields {
    Fields::default()
        .with("period", &it.period)
        .with("displacement", Fields::point(&it.dx, &it.dy))
        .with_any("speed", it.speed())
}

fn rule_range(it: Option<&RuleRange>) -> Fields {
    let names = |it: &RangeInclusive<Rule>| range(&(it.start().to_string()..=it.end().to_string()));
    Fields::default()
        .with_any("rule_range", it.map(|it| names(&it.isotropic)))
        .with_any("totalistic_range", it.and_then(|it| it.totalistic.as_ref()).map(names))
}

fn sample(it: &Sample) -> Fields {
    Fields::default().with("generation", &it.generation).with("population", &it.population)
}

fn range<T: Clone + Into<Value>>(it: &RangeInclusive<T>) -> Fields {
    Fields::default().with("min", it.start()).with("max", it.end())
}

/// An empty list is left out.
fn list<T>(items: &[T], fields: fn(&T) -> Fields) -> Option<Value> {
    (!items.is_empty()).then(|| items.iter().map(fields).collect())
}

/// A flag that is there only when it is false.
fn unless(is_so: bool) -> Option<bool> {
    (!is_so).then_some(false)
}
