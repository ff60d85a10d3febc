//! Stepping a pattern until its populations suggest an answer that its cells confirm, and leaping
//! ahead of that once stepping has become costly.
//!
//! When each test is tried depends on the cells alone, and never on the clock, the engine or the
//! threads. So a limit of time can end an analysis, but cannot change its verdict.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::copies::{Copier, extent};
use super::describe::{measures, rule_range};
use super::growth::{Curve, SURELY_NOT_LINEAR};
use super::guess::probe::period_of_ends;
use super::hearing::Hearing;
use super::run::{FIRST_LEAP, SteppedRun};
use super::scout::{OLDEST, Scout};
use super::settling::Settling;
use super::{Analysis, Ending, Growth, Limit, Options, Periodic, Sample, Undecided};
use crate::base::{Error, Monitor};
use crate::object::{ListStepper, Tally};
use crate::rule::endless_axes;
use crate::universe::Universe;

// Work is counted as `SteppedRun::work` does.
/// A soup is stepped for longer, since leaping gains nothing while it burns out, and misses its peak.
const LONGEST_BURN: u64 = 1 << 17;
/// After a leap has found the lifespan, this much more may go into stepping there for the peak: for a
/// machine, and for plain ash, most of which sleeps.
const MOST_FOR_PEAK: (u64, u64) = (200_000_000, 10_000_000_000);
/// Growth that may be linear is reported as mere growth if no engine has been found after this much,
/// or after an eighth of it at such an age.
const MOST_FOR_ENGINES: (u64, u64) = (2_000_000_000, 1 << 18);

pub fn analyze(
    start: &Universe,
    options: &Options,
    monitor: &mut Monitor,
) -> Result<Analysis, Error> {
    let copier = Copier::new(start);
    let (mut analysis, age) = match decide(copier, options, monitor) {
        Ok(decided) => decided,
        Err(error) => (unseen(start, Limit::behind(error, monitor)?), 0),
    };
    if let Analysis::Settles(ending) = &mut analysis {
        let given = start.generation();
        ending.is_lifespan_exact = ending.lifespan > *given || given.is_zero();
    }
    if options.rule_range
        && let Err(error) = rule_range::add_to(&mut analysis, age, copier, monitor)
    {
        Limit::behind(error, monitor)?;
    }
    Ok(analysis)
}

/// The answer, and the age at which it was found.
fn decide(
    copier: Copier,
    options: &Options,
    monitor: &mut Monitor,
) -> Result<(Analysis, u64), Error> {
    let likely = match &options.period {
        Some(period) if period.is_zero() => {
            return Err(Error::Limit("a period is at least 1".to_owned()));
        }
        Some(period) => Some(period.clone()),
        None => period_of_ends(copier, monitor)?
            .filter(|&it| it <= options.max_generations)
            .map(BigUint::from),
    };
    monitor.poll()?;
    let confirm = |period| measures::confirmed(copier, &period, options, monitor);
    match likely.map(confirm).transpose()?.flatten() {
        Some(periodic) => Ok((Analysis::Periodic(periodic), 0)),
        None if options.period.is_some() => Ok((unseen(copier.start, Limit::Period), 0)),
        None => {
            let mut analyzer = Analyzer::new(copier, options)?;
            Ok((analyzer.conclude(monitor)?, analyzer.furthest_age()))
        }
    }
}

fn is_finite(pattern: &Universe) -> bool {
    endless_axes(pattern.rule().grid()) == [false; 2]
}

/// No answer, and no generation searched but the first.
fn unseen(start: &Universe, limit: Limit) -> Analysis {
    let first = Sample::of(start);
    Analysis::Undecided(Undecided {
        limit,
        last: first.clone(),
        peak: first,
        meeting: None,
        periods_ruled_out: BigUint::ZERO,
    })
}

struct Analyzer<'a> {
    run: SteppedRun<'a>,
    options: &'a Options,
    max_age: u64,
    /// `None` if the rule has no objects.
    settling: Option<Settling>,
    /// The first age at which a gun or puffer is worth looking for again.
    next_linear: u64,
    scout: Option<Scout<'a>>,
    /// False if the grid is too small for leaps to pay, or they have run out of memory.
    may_leap: bool,
}

impl<'a> Analyzer<'a> {
    fn new(copier: Copier<'a>, options: &'a Options) -> Result<Self, Error> {
        let run = SteppedRun::new(copier)?;
        let max_age = options.max_generations.min(OLDEST);
        Ok(Self {
            may_leap: !is_finite(copier.start) || !copier.start.rule().is_two_state_3x3(),
            run,
            options,
            max_age,
            settling: ListStepper::of(copier.start.rule())
                .ok()
                .map(|it| Settling::new(it, max_age)),
            next_linear: 0,
            scout: None,
        })
    }

    fn furthest_age(&self) -> u64 {
        self.run.age().max(self.scout.as_ref().map_or(0, |scout| scout.furthest_age))
    }

    fn conclude(&mut self, monitor: &mut Monitor) -> Result<Analysis, Error> {
        let limit = match self.search(monitor) {
            Ok(Some(analysis)) => return Ok(analysis),
            Ok(None) => Limit::Generations,
            Err(error) => Limit::behind(error, monitor)?,
        };
        let mut seen = self.run.undecided(limit);
        for sample in self.scout.iter().flat_map(|scout| scout.curve.samples()) {
            if sample.generation > seen.last.generation {
                seen.last = sample.clone();
            }
            if sample.population > seen.peak.population {
                seen.peak = sample.clone();
            }
        }
        let ruled_out = self.scout.as_ref().map_or(0, |scout| scout.periods_ruled_out);
        seen.periods_ruled_out = seen.periods_ruled_out.max(ruled_out.into());
        Ok(Analysis::Undecided(seen))
    }

    fn search(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        while self.run.age() < self.max_age {
            let on_record = self.run.age() - self.run.populations.first_age();
            let mut pause = self.max_age.min(self.run.age() + (on_record / 16).max(32));
            // Lists of cells are taken at even generations.
            let start = self.run.start();
            pause += u64::from(start.rule().is_odd_time(&(start.generation() + pause)));
            while self.run.age() < pause {
                if let Some(analysis) = self.step(monitor)? {
                    return Ok(Some(analysis));
                }
            }
            for test in [Self::try_settling, Self::try_leaps, Self::try_linear, Self::try_growth] {
                if let Some(analysis) = test(self, monitor)? {
                    return Ok(Some(analysis));
                }
            }
            // Only leaps could have found more.
            if self.settling.is_none() && self.furthest_age() >= self.max_age {
                break;
            }
        }
        Ok(None)
    }

    fn step(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let run = &mut self.run;
        run.step(monitor)?;
        if run.has_died() {
            return Ok(Some(Analysis::Dies(Ending::extinct(
                Sample::of(&run.now),
                run.peak(run.age()),
            ))));
        }
        let Some(motion) = run.recurrence()? else { return Ok(None) };
        let population_range =
            run.populations.range().map(|(least, most)| least.into()..=most.into());
        let periodic = Periodic { population_range, ..Periodic::new(motion) };
        Ok(Some(Analysis::Periodic(periodic.complete(run.copier, None, self.options, monitor)?)))
    }

    fn try_settling(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        self.settling
            .as_mut()
            .map_or(Ok(None), |it| it.try_objects(&mut self.run, self.options, monitor))
    }

    fn try_linear(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let age = self.run.age();
        if age >= self.next_linear.min(self.max_age)
            && !is_finite(self.run.start())
            && let Some((interval, gain)) = self.run.populations.steady_gain()
        {
            self.next_linear = age + age / 2;
            let (copier, real) = (self.run.copier, &self.run.now);
            let bench = &mut copier.for_leaps(real)?;
            let hearing = Hearing { copier, options: self.options, bench, samples: Vec::new() };
            let found = hearing.trails(real, interval, Some((gain, interval)), monitor)?;
            return self.with_peak(found, monitor);
        }
        Ok(None)
    }

    fn has_sought_engines(&self) -> bool {
        let (work, age) = (self.run.work, self.run.age());
        work >= MOST_FOR_ENGINES.0
            || age >= self.max_age
            || work >= MOST_FOR_ENGINES.0 / 8 && age >= MOST_FOR_ENGINES.1
    }

    /// The age up to which leaps may go by now.
    fn reach(&self) -> u64 {
        let (run, populations) = (&self.run, &self.run.populations);
        let is_burning =
            run.age() < LONGEST_BURN && populations.latest() < run.first_population / 2;
        match run.work as f64 / FIRST_LEAP as f64 {
            _ if !self.may_leap || is_burning => 0,
            effort if effort < 1.0 => 0,
            _ if self.has_sought_engines() => u64::MAX,
            effort => {
                (16.0 * (extent(run.start()) as f64 + run.age() as f64) * effort.powi(4)) as u64
            }
        }
    }

    fn try_leaps(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let found = match self.leap(monitor) {
            // Stepping takes less, and may yet find an answer.
            Err(Error::OutOfMemory) if self.settling.is_some() => {
                (self.scout, self.may_leap) = (None, false);
                None
            }
            found => found?,
        };
        self.with_peak(found, monitor)
    }

    fn with_peak(
        &mut self,
        mut found: Option<Analysis>,
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        if let Some(Analysis::Settles(ending) | Analysis::Dies(ending)) = &mut found {
            self.find_peak(ending, monitor)?;
        }
        Ok(found)
    }

    fn leap(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let reach = self.reach();
        let scout = match &mut self.scout {
            _ if reach == 0 => return Ok(None),
            Some(scout) => scout,
            none => none.insert(Scout::new(self.run.copier, self.options, self.run.age())?),
        };
        while !scout.is_done()
            && (scout.age() < reach || scout.curve.last_order() >= Some(SURELY_NOT_LINEAR))
        {
            if let Some(analysis) = scout.round(monitor)? {
                return Ok(Some(analysis));
            }
        }
        Ok(None)
    }

    /// Only stepping sees every population. The lifespan stands even if a limit ends that.
    fn find_peak(&mut self, ending: &mut Ending, monitor: &mut Monitor) -> Result<(), Error> {
        let run = &mut self.run;
        let lifespan = (&ending.lifespan - run.start().generation()).to_u64().unwrap_or(u64::MAX);
        let population = ending.peak.population.to_u64().unwrap_or(u64::MAX);
        let work = lifespan.saturating_sub(run.age()).saturating_mul(run.work_for(population));
        let is_ash = self.settling.is_some() && !ending.census.iter().any(Tally::is_oversized);
        if work <= if is_ash { MOST_FOR_PEAK.1 } else { MOST_FOR_PEAK.0 } {
            match (run.age()..lifespan).try_for_each(|_| run.step(monitor)) {
                Ok(()) => ending.is_peak_exact = true,
                Err(error) => drop(Limit::behind(error, monitor)?),
            }
        }
        let peak = run.peak(lifespan);
        if peak.population >= ending.peak.population {
            ending.peak = peak;
        }
        Ok(())
    }

    fn try_growth(&mut self, _: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let run = &self.run;
        let Some(scout) = self.scout.as_ref().filter(|scout| scout.is_done()) else {
            return Ok(None);
        };
        let of_peaks = || {
            let mut curve = Curve::default();
            for peak in run.populations.peaks(Curve::SAMPLES_USED - 1)? {
                curve.push(peak.0, run.sample(peak));
            }
            curve.growth()
        };
        let no_engine = self.has_sought_engines() || self.settling.is_none();
        let is_due = |growth: &Growth| {
            growth.order >= SURELY_NOT_LINEAR || (no_engine && scout.is_past_the_setup(scout.age()))
        };

        // No gun or puffer has a population that collapses, so peaks need not wait for an engine.
        let of_peaks = || of_peaks().filter(|_| scout.is_past_the_setup(run.age()));
        let growth = scout.curve.growth().filter(is_due).or_else(of_peaks);
        Ok(growth.filter(|_| !is_finite(run.start())).map(Analysis::Grows))
    }
}
