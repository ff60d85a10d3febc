//! An analysis as a line of JSON or CSV.

use std::ops::RangeInclusive;

use life_explorer::analysis::{Analysis, Ending, Limit, Motion, Options, Periodic, Sample, Tally};
use life_explorer::{BigInt, BigUint};
use serde::{Serialize, Serializer};

use super::prose;
use crate::output::report::{BoundingBox, Decimal, Report, Row};
use crate::source::Pattern;

pub struct Record {
    head: Head,
    analysis: Analysis,
    options: Options,
}

/// The fields of every kind.
#[derive(Serialize)]
struct Head {
    pattern: String,
    source: String,
    rule: String,
    generation: Decimal<BigUint>,
    population: Decimal<BigUint>,
    kind: &'static str,
}

type Count<'a> = Decimal<&'a BigUint>;

/// The fields of some kinds. Those that are `None` are left out.
#[derive(Serialize, Default)]
struct Details<'a> {
    #[serde(flatten)]
    motion: Option<Movement<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#mod: Option<Count<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heat: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetry: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<Count<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    final_population: Option<Count<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    population_range: Option<Range<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    peak: Option<Reading<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ash_box: Option<BoundingBox>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Vec<Entry<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engines: Option<Vec<Movement<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<Gain<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked_to: Option<Count<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<Vec<Entry<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_seen: Option<Reading<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_gens: Option<Decimal<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_encounter: Option<Count<'a>>,
}

#[derive(Serialize)]
struct Movement<'a> {
    period: Count<'a>,
    displacement: Displacement<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
}

#[derive(Serialize)]
struct Displacement<'a> {
    x: Decimal<&'a BigInt>,
    y: Decimal<&'a BigInt>,
}

#[derive(Serialize)]
struct Range<'a> {
    min: Count<'a>,
    max: Count<'a>,
}

#[derive(Serialize)]
struct Reading<'a> {
    generation: Count<'a>,
    population: Count<'a>,
}

#[derive(Serialize)]
struct Gain<'a> {
    cells: Count<'a>,
    generations: Count<'a>,
}

#[derive(Serialize)]
struct Entry<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    count: u64,
}

fn movement(motion: &Motion) -> Movement<'_> {
    let displacement = Displacement { x: Decimal(&motion.dx), y: Decimal(&motion.dy) };
    Movement { period: Decimal(&motion.period), displacement, speed: motion.speed() }
}

fn range(range: &RangeInclusive<BigUint>) -> Range<'_> {
    Range { min: Decimal(range.start()), max: Decimal(range.end()) }
}

fn reading(sample: &Sample) -> Reading<'_> {
    Reading { generation: Decimal(&sample.generation), population: Decimal(&sample.population) }
}

fn entries(tallies: &[Tally]) -> Option<Vec<Entry<'_>>> {
    let all =
        tallies.iter().map(|it| Entry { apgcode: &it.apgcode, name: it.name, count: it.count });
    (!tallies.is_empty()).then(|| all.collect())
}

impl<'a> Details<'a> {
    fn of_periodic(periodic: &'a Periodic) -> Self {
        Self {
            motion: Some(movement(&periodic.motion)),
            apgcode: periodic.apgcode.as_deref(),
            name: periodic.name,
            r#mod: periodic.modulus.as_ref().map(Decimal),
            heat: periodic.heat,
            volatility: periodic.volatility,
            symmetry: periodic.symmetry,
            population_range: periodic.population_range.as_ref().map(range),
            census: entries(&periodic.census),
            ..Self::default()
        }
    }

    fn of_ending(ending: &'a Ending) -> Self {
        Self {
            lifespan: Some(Decimal(&ending.lifespan)),
            final_population: Some(Decimal(&ending.population)),
            population_range: ending.population_range.as_ref().map(range),
            peak: Some(reading(&ending.peak)),
            ash_box: ending.ash.clone().map(BoundingBox),
            census: Some(entries(&ending.census).unwrap_or_default()),
            ..Self::default()
        }
    }
}

impl Record {
    pub fn new(pattern: &Pattern, analysis: Analysis, options: &Options) -> Self {
        let head = Head {
            pattern: pattern.name.clone(),
            source: pattern.origin.label(),
            rule: pattern.universe.rule().to_string(),
            generation: Decimal(pattern.universe.generation().clone()),
            population: Decimal(pattern.universe.population()),
            kind: analysis.kind(),
        };
        Self { head, analysis, options: options.clone() }
    }

    /// Why there is no answer, if there is none.
    pub fn limit(&self) -> Option<Limit> {
        if let Analysis::Undecided(undecided) = &self.analysis {
            Some(undecided.limit)
        } else {
            None
        }
    }

    fn details(&self) -> Details<'_> {
        let none = Details::default();
        match &self.analysis {
            Analysis::Empty => Details { apgcode: Some("xs0_0"), ..none },
            Analysis::Periodic(periodic) => Details::of_periodic(periodic),
            Analysis::Dies(ending) | Analysis::Settles(ending) => Details::of_ending(ending),
            Analysis::Linear(linear) => Details {
                motion: linear.engines.first().map(movement),
                engines: Some(linear.engines.iter().map(movement).collect()),
                gain: Some(Gain {
                    cells: Decimal(&linear.gain),
                    generations: Decimal(&linear.interval),
                }),
                checked_to: Some(Decimal(&linear.checked_to)),
                emits: entries(&linear.emits),
                ..none
            },
            Analysis::Grows(growth) => Details {
                order: Some((growth.order * 100.0).round() / 100.0),
                last_seen: Some(reading(&growth.to)),
                ..none
            },
            Analysis::Undecided(undecided) => Details {
                peak: Some(reading(&undecided.peak)),
                last_seen: Some(reading(&undecided.last)),
                limit: Some(match undecided.limit {
                    Limit::Generations => "max_gens",
                    Limit::Time => "timeout",
                    Limit::Memory => "memory",
                    Limit::Period => "period",
                    _ => "interrupt",
                }),
                max_gens: self
                    .options
                    .period
                    .is_none()
                    .then_some(Decimal(self.options.max_generations)),
                timeout: self.options.timeout.map(|timeout| timeout.as_secs_f64()),
                next_encounter: undecided.meeting.as_ref().map(Decimal),
                ..none
            },
            _ => none,
        }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            head: &'a Head,
            #[serde(flatten)]
            details: Details<'a>,
        }
        Whole { head: &self.head, details: self.details() }.serialize(serializer)
    }
}

impl Report for Record {
    const COLUMNS: &'static str = "pattern,source,rule,generation,population,kind,period,dx,dy,speed,\
        apgcode,name,mod,heat,volatility,symmetry,lifespan,final_population,min_population,\
        max_population,peak_generation,peak_population,ash_width,ash_height,census,emits,order,\
        last_generation,last_population,limit";

    fn csv(&self, row: &mut Row) {
        let (head, it) = (&self.head, self.details());
        let (motion, range) = (it.motion.as_ref(), it.population_range.as_ref());
        let ash = it.ash_box.as_ref().map(|ash| &ash.0);
        let list = |entries: &Option<Vec<Entry>>| {
            let words =
                entries.iter().flatten().map(|entry| format!("{}*{}", entry.apgcode, entry.count));
            words.collect::<Vec<_>>().join(" ")
        };
        let add_reading = |row: &mut Row, reading: Option<&Reading>| {
            row.optional(reading.map(|it| it.generation.0))
                .optional(reading.map(|it| it.population.0));
        };
        row.text(&head.pattern).text(&head.source).text(&head.rule);
        row.number(&head.generation.0).number(&head.population.0).text(head.kind);
        row.optional(motion.map(|it| it.period.0));
        row.optional(motion.map(|it| it.displacement.x.0))
            .optional(motion.map(|it| it.displacement.y.0));
        row.text(motion.and_then(|it| it.speed.as_deref()).unwrap_or_default());
        row.optional(it.apgcode).text(it.name.unwrap_or_default());
        row.optional(it.r#mod.map(|it| it.0))
            .optional(it.heat)
            .optional(it.volatility)
            .optional(it.symmetry);
        row.optional(it.lifespan.map(|it| it.0)).optional(it.final_population.map(|it| it.0));
        row.optional(range.map(|it| it.min.0)).optional(range.map(|it| it.max.0));
        add_reading(row, it.peak.as_ref());
        row.optional(ash.map(|ash| ash.width())).optional(ash.map(|ash| ash.height()));
        row.text(&list(&it.census)).text(&list(&it.emits)).optional(it.order);
        add_reading(row, it.last_seen.as_ref());
        row.optional(it.limit);
    }

    fn text(&self) -> Vec<String> {
        let (verdict, details) = prose::describe(&self.analysis, &self.options);
        let details =
            details.into_iter().filter(|line| !line.is_empty()).map(|line| format!("  {line}"));
        [format!("{} {verdict}", self.head.pattern)].into_iter().chain(details).collect()
    }
}
