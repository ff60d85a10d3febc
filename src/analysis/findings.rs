//! The answers of an analysis. Generations are counted as [`Universe::generation`] counts them.
//!
//! [`Universe::generation`]: crate::universe::Universe::generation

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};

use crate::base::{Error, Monitor, Stop};
use crate::geometry::{Cell, Motion, Rect};
use crate::object::{Course, Object, Tally};
use crate::rule::Rule;
use crate::universe::Universe;

/// What a pattern is, or what it becomes.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum Analysis {
    /// It has no cells.
    Empty,
    /// It is a still life, an oscillator or a spaceship from its first generation.
    Periodic(Periodic),
    /// It becomes empty.
    Dies(Ending),
    /// It becomes still lifes, oscillators and spaceships that are proved never to meet.
    Settles(Ending),
    /// It is or becomes a gun, a puffer or a rake.
    Linear(Linear),
    /// It was seen to grow in some other way. This is an observation, not a proof.
    Grows(Growth),
    /// None of these was found within the limits.
    Undecided(Undecided),
}

impl Analysis {
    /// `empty`, `still_life`, `oscillator`, `spaceship`, `dies`, `settles`, `gun`, `puffer`, `grows`
    /// or `undecided`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Periodic(periodic) if periodic.motion.moves() => "spaceship",
            Self::Periodic(periodic) if periodic.motion.period == 1u8.into() => "still_life",
            Self::Periodic(_) => "oscillator",
            Self::Dies(_) => "dies",
            Self::Settles(_) => "settles",
            Self::Linear(linear) if linear.engines.first().is_some_and(Motion::moves) => "puffer",
            Self::Linear(_) => "gun",
            Self::Grows(_) => "grows",
            Self::Undecided(_) => "undecided",
        }
    }

    /// Makes it the analysis of the same pattern somewhere else.
    pub(super) fn translate(&mut self, dx: &BigInt, dy: &BigInt) {
        let (objects, changes) = match self {
            Self::Periodic(it) => (&mut it.objects[..], None),
            Self::Settles(it) => {
                it.ash = it.ash.as_ref().map(|ash| ash.translated(dx, dy));
                (&mut it.objects[..], it.changes.as_mut())
            }
            Self::Linear(it) => {
                it.streams.iter_mut().for_each(|stream| stream.translate(dx, dy));
                (&mut [][..], it.changes.as_mut())
            }
            _ => return,
        };
        let changed = changes.into_iter().flat_map(|it| it.lost.iter_mut().chain(&mut it.gained));
        for object in objects.iter_mut().chain(changed) {
            object.bounds = object.bounds.translated(dx, dy);
        }
    }
}

/// A still life, an oscillator or a spaceship. A measure is left out if it does not apply, or if
/// the pattern has too many cells and phases to take it.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Periodic {
    /// The least period, and the displacement.
    pub motion: Motion,
    /// The least time after which it is back, if it may be rotated or reflected.
    pub modulus: Option<BigUint>,
    /// Its canonical code on Catagolue.
    pub apgcode: Option<String>,
    /// Its common name in B3/S23.
    pub name: Option<&'static str>,
    /// Births and deaths per generation.
    pub heat: Option<f64>,
    /// Of the cells that are ever alive, the share that changes. Spaceships have none.
    pub volatility: Option<f64>,
    /// Of the same cells, the share that changes with the full period.
    pub strict_volatility: Option<f64>,
    /// The least and the greatest population of its phases.
    pub population_range: Option<RangeInclusive<BigUint>>,
    /// The symmetry of the phase given, as Catagolue names it: `C1`, `D2_x`, `D8_4` and so on.
    pub symmetry: Option<&'static str>,
    /// The separate objects that it consists of.
    pub census: Vec<Tally>,
    /// The number of cells that change. Spaceships have none.
    pub rotor: Option<BigUint>,
    /// The number of cells that are always alive.
    pub stator: Option<BigUint>,
    /// Each of its objects, if [`Options::objects`](super::Options::objects) asks.
    pub objects: Vec<Object>,
    /// The rules in which it evolves the same, if [`Options::rule_range`](super::Options::rule_range) asks.
    pub rule_range: Option<Box<RuleRange>>,
}

/// The end of a pattern that dies or settles.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Ending {
    /// The first generation from which there are only the final objects.
    pub lifespan: BigUint,
    /// False if it had settled already when it was given, at a generation after 0, so that it may
    /// have done so sooner.
    pub is_lifespan_exact: bool,
    /// The population at that generation.
    pub population: BigUint,
    /// The least and the greatest population from then on, unless it takes over 2^20 generations to
    /// repeat.
    pub population_range: Option<RangeInclusive<BigUint>>,
    /// The first generation with the greatest population, up to the lifespan.
    pub peak: Sample,
    /// False if generations were leapt over, so that the peak is only the greatest of those seen.
    pub is_peak_exact: bool,
    /// The least period of the whole from then on, and its displacement, unless some objects escape
    /// from the others.
    pub motion: Option<Motion>,
    /// The box around all phases of the objects that do not escape.
    pub ash: Option<Rect>,
    /// The final objects.
    pub census: Vec<Tally>,
    /// False if all that does not escape is counted as one object, being too much to take apart.
    pub is_census_split: bool,
    /// The code of all that stays, taken as one pattern, if nothing escapes from the rest.
    pub ash_apgcode: Option<String>,
    /// What has become of the objects that stood at the start, if there were any.
    pub changes: Option<Changes>,
    /// Each final object at the lifespan, if [`Options::objects`](super::Options::objects) asks.
    pub objects: Vec<Object>,
    /// The rules in which it evolves the same, if [`Options::rule_range`](super::Options::rule_range) asks.
    pub rule_range: Option<Box<RuleRange>>,
}

impl Ending {
    /// Takes the lifespan, and the populations up to it, from the ending of the same pattern as it
    /// was at an earlier generation.
    pub fn backdate(&mut self, earlier: Self) {
        (self.lifespan, self.is_lifespan_exact) = (earlier.lifespan, earlier.is_lifespan_exact);
        (self.peak, self.is_peak_exact) = (earlier.peak, earlier.is_peak_exact);
        (self.population, self.changes) = (earlier.population, earlier.changes);
    }

    pub(super) fn extinct(last: Sample, peak: Sample) -> Self {
        Self { ash_apgcode: Some("xs0_0".to_owned()), ..Self::new(last, peak) }
    }

    /// Of a pattern that stays as it is at `last`, and has no objects.
    pub(super) fn new(last: Sample, peak: Sample) -> Self {
        Self {
            lifespan: last.generation,
            population_range: Some(last.population.clone()..=last.population.clone()),
            population: last.population,
            peak,
            is_lifespan_exact: true,
            is_peak_exact: true,
            motion: None,
            ash: None,
            census: Vec::new(),
            is_census_split: true,
            ash_apgcode: None,
            changes: None,
            objects: Vec::new(),
            rule_range: None,
        }
    }
}

/// The still lifes and oscillators that differ between the start and the end.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// Those that are gone, as they were at the start.
    pub lost: Vec<Object>,
    /// The new ones, apart from what a puffer leaves in each period.
    pub gained: Vec<Object>,
}

/// Spaceships of one kind that an engine sends at even intervals.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Stream {
    /// That of the ship.
    pub apgcode: String,
    /// Its common name in B3/S23.
    pub name: Option<&'static str>,
    /// Its own period and displacement.
    pub motion: Motion,
    /// The path of one ship. From a gun, its timing is below the spacing.
    pub course: Course,
    /// The generations from one ship to the next.
    pub spacing: BigUint,
    /// What the lane changes by from one ship to the next, as it does behind a rake.
    pub lane_step: BigInt,
    /// How far the engine moves from one ship to the next.
    pub(super) way: Cell,
}

/// Linear growth from periodic engines, which is proved to last.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Linear {
    /// One for each velocity at which there is an engine, the largest engine first. Never empty.
    pub engines: Vec<Motion>,
    /// The cells gained in every [`interval`](Self::interval): the fewest, if that depends on the phase.
    pub gain: BigUint,
    /// The least number of generations after which the gain repeats.
    pub interval: BigUint,
    /// What is added in each period of the first engine. Empty if that is not a whole number of
    /// separate objects, as when a wick is stretched.
    pub emits: Vec<Tally>,
    /// The furthest generation that the proof had to look at.
    pub checked_to: BigUint,
    /// From then on the gain in so many generations depends on the phase alone, as was proved.
    pub(crate) proved_interval: Option<u64>,
    /// The generation from which the engines repeat.
    pub since: BigUint,
    /// The streams of ships, by direction, lane and timing.
    pub streams: Vec<Stream>,
    /// What has become of the objects that stood at the start, if there were any.
    pub changes: Option<Changes>,
    /// The rules in which it evolves the same, if [`Options::rule_range`](super::Options::rule_range) asks.
    pub rule_range: Option<Box<RuleRange>>,
}

/// Growth as it was measured between two generations.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Growth {
    /// The power of time that the population followed: 2 is quadratic.
    pub order: f64,
    /// Whether each third of the measurement gave much the same order. If not, the
    /// order is only a mean, and says little about the future.
    pub is_settled: bool,
    /// The start of the measurement.
    pub from: Sample,
    /// Its end.
    pub to: Sample,
}

/// What was seen before the analysis had to stop.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Undecided {
    /// Why it stopped.
    pub limit: Limit,
    /// The last generation that was searched.
    pub last: Sample,
    /// The first generation with the greatest population so far.
    pub peak: Sample,
    /// If there are only periodic objects by now: the first generation at which two may meet.
    pub meeting: Option<BigUint>,
    /// The pattern as given is not back within this many generations.
    pub periods_ruled_out: BigUint,
}

/// A reason to stop without an answer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::max_generations`](super::Options::max_generations) is not enough.
    Generations,
    /// The time ran out.
    Time,
    /// The memory budget ran out.
    Memory,
    /// The [`Control`](crate::Control), or an observer, asked to stop.
    Cancelled,
    /// The pattern is not back after [`Options::period`](super::Options::period).
    Period,
}

impl Limit {
    /// The limit that an error stands for. Any other error is passed on.
    pub(super) fn behind(error: Error, monitor: &mut Monitor) -> Result<Self, Error> {
        match (error, monitor.stop()) {
            (Error::Cancelled, Some(Stop::Cancelled)) => Ok(Self::Cancelled),
            (Error::Cancelled, Some(Stop::Time)) => Ok(Self::Time),
            (Error::Cancelled, Some(Stop::Work)) => Ok(Self::Generations),
            (Error::OutOfMemory, _) => Ok(Self::Memory),
            (error, _) => Err(error),
        }
    }
}

/// The population at one generation.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    pub generation: BigUint,
    /// The number of live cells.
    pub population: BigUint,
}

impl Sample {
    pub(super) fn of(pattern: &Universe) -> Self {
        Self { generation: pattern.generation().clone(), population: pattern.population() }
    }
}

/// The least and the greatest rule in which a pattern evolves the same. So it does in all between.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct RuleRange {
    /// Among isotropic rules.
    pub isotropic: RangeInclusive<Rule>,
    /// Among outer totalistic rules, if there is any.
    pub totalistic: Option<RangeInclusive<Rule>>,
}
