//! Stepping a pattern until its populations suggest an answer that its cells confirm, and leaping
//! ahead of that once stepping has become costly.
//!
//! When each test is tried depends on the cells alone, and never on the clock, the engine or the
//! threads. So a limit of time can end an analysis, but cannot change its verdict.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::copies::{Copier, extent};
use super::growth::{Curve, SURELY_NOT_LINEAR};
use super::leap::{Leaper, OLDEST, period_of_ends};
use super::run::SteppedRun;
use super::settling::Settling;
use super::{
    Analysis, Ending, Growth, Limit, Options, Periodic, Sample, Undecided, linear, measures,
    rule_range,
};
use crate::base::{Error, Monitor};
use crate::object::Tally;
use crate::rule::endless_axes;
use crate::universe::Universe;

// Work is counted as `SteppedRun::work` does.
/// Leaping begins after this much stepping. Each doubling of that lets it go 16 times as far.
const FIRST_LEAP: u64 = 60_000_000;
/// The same where stepping can show only a period or a death.
const FIRST_LEAP_WITH_STATES: u64 = 1_000_000;
/// A soup is stepped for longer, since leaping gains nothing while it burns out, and misses its peak.
const LONGEST_BURN: u64 = 1 << 17;
/// After a leap has found the lifespan, this much more may go into stepping there for the peak: for a
/// machine, and for plain ash, most of which sleeps.
const MOST_FOR_PEAK: (u64, u64) = (200_000_000, 10_000_000_000);
/// Growth that may be linear is reported as mere growth if no engine has been found by then.
const MOST_FOR_ENGINES: u64 = 2_000_000_000;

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

/// No answer, and no generation searched but the first.
fn unseen(start: &Universe, limit: Limit) -> Analysis {
    let first = Sample::of(start);
    Analysis::Undecided(Undecided { limit, last: first.clone(), peak: first, meeting: None })
}

struct Analyzer<'a> {
    run: SteppedRun<'a>,
    options: &'a Options,
    max_age: u64,
    settling: Settling,
    /// The first age at which a gun or puffer is worth looking for again.
    next_linear: u64,
    leaper: Option<Leaper<'a>>,
    /// False if the grid is too small for leaps to pay, or they have run out of memory.
    may_leap: bool,
}

impl<'a> Analyzer<'a> {
    fn new(copier: Copier<'a>, options: &'a Options) -> Result<Self, Error> {
        let run = SteppedRun::new(copier)?;
        let max_age = options.max_generations.min(OLDEST);
        Ok(Self {
            may_leap: !run.stepper.is_some_and(|stepper| stepper.is_finite()),
            run,
            options,
            max_age,
            settling: Settling::new(max_age),
            next_linear: 0,
            leaper: None,
        })
    }

    fn furthest_age(&self) -> u64 {
        self.run.age().max(self.leaper.as_ref().map_or(0, |leaper| leaper.furthest_age))
    }

    fn conclude(&mut self, monitor: &mut Monitor) -> Result<Analysis, Error> {
        let limit = match self.search(monitor) {
            Ok(Some(analysis)) => return Ok(analysis),
            Ok(None) => Limit::Generations,
            Err(error) => Limit::behind(error, monitor)?,
        };
        let mut seen = self.run.undecided(limit);
        for sample in self.leaper.iter().flat_map(|leaper| leaper.curve.samples()) {
            if sample.generation > seen.last.generation {
                seen.last = sample.clone();
            }
            if sample.population > seen.peak.population {
                seen.peak = sample.clone();
            }
        }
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
            for test in [Self::try_leaps, Self::try_settling, Self::try_linear, Self::try_growth] {
                if let Some(analysis) = test(self, monitor)? {
                    return Ok(Some(analysis));
                }
            }
            // Only leaps could have found more.
            if self.run.stepper.is_none() && self.furthest_age() >= self.max_age {
                break;
            }
        }
        Ok(None)
    }

    fn step(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let run = &mut self.run;
        run.step(monitor)?;
        if run.has_died() {
            return Ok(Some(Analysis::Dies(Ending::new(
                Sample::of(&run.now),
                run.peak(run.age()),
            ))));
        }
        let Some(motion) = run.recurrence()? else { return Ok(None) };
        let population_range =
            run.populations.range().map(|(least, most)| least.into()..=most.into());
        let periodic = Periodic { population_range, ..Periodic::new(motion) };
        Ok(Some(Analysis::Periodic(periodic.complete(run.copier, self.options, monitor)?)))
    }

    fn try_settling(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        self.settling.try_ash(&mut self.run, self.options, monitor)
    }

    fn try_linear(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let age = self.run.age();
        if age >= self.next_linear.min(self.max_age)
            && let Some(stepper) = self.run.stepper.filter(|stepper| !stepper.is_finite())
            && let Some((period, gain)) = self.run.populations.steady_gain()
        {
            self.next_linear = age + age / 2;
            return Ok(linear::recognise(&self.run, &stepper, gain, period, monitor)?
                .map(Analysis::Linear));
        }
        Ok(None)
    }

    /// The age up to which leaps may go by now.
    fn reach(&self) -> u64 {
        let (run, populations) = (&self.run, &self.run.populations);
        if run.stepper.is_none() {
            return if run.work >= FIRST_LEAP_WITH_STATES { u64::MAX } else { 0 };
        }
        let is_burning =
            run.age() < LONGEST_BURN && populations.latest() < run.first_population / 2;
        match run.work as f64 / FIRST_LEAP as f64 {
            _ if !self.may_leap || is_burning => 0,
            effort if effort < 1.0 => 0,
            _ if run.work >= MOST_FOR_ENGINES || run.age() >= self.max_age => u64::MAX,
            effort => {
                (16.0 * (extent(run.start()) as f64 + run.age() as f64) * effort.powi(4)) as u64
            }
        }
    }

    fn try_leaps(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let mut found = match self.leap(monitor) {
            // Stepping takes less, and may yet find an answer.
            Err(Error::OutOfMemory) if self.run.stepper.is_some() => {
                (self.leaper, self.may_leap) = (None, false);
                None
            }
            found => found?,
        };
        if let Some(Analysis::Settles(ending) | Analysis::Dies(ending)) = &mut found {
            self.find_peak(ending, monitor)?;
        }
        Ok(found)
    }

    fn leap(&mut self, monitor: &mut Monitor) -> Result<Option<Analysis>, Error> {
        let reach = self.reach();
        let leaper = match &mut self.leaper {
            _ if reach == 0 => return Ok(None),
            Some(leaper) => leaper,
            none => none.insert(Leaper::new(self.run.copier, self.options, self.run.age())?),
        };
        while !leaper.is_done()
            && (leaper.age() < reach || leaper.curve.last_order() >= Some(SURELY_NOT_LINEAR))
        {
            if let Some(analysis) = leaper.round(monitor)? {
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
        let work =
            lifespan.saturating_sub(run.age()).saturating_mul(SteppedRun::work_for(population));
        let is_ash = run.stepper.is_some() && !ending.census.iter().any(Tally::is_oversized);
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
        let Some(leaper) = self.leaper.as_ref().filter(|leaper| leaper.is_done()) else {
            return Ok(None);
        };
        let of_peaks = || {
            let mut curve = Curve::default();
            for peak in run.populations.peaks(Curve::SAMPLES_USED - 1)? {
                curve.push(peak.0, run.sample(peak));
            }
            curve.growth()
        };
        let no_engine =
            run.work >= MOST_FOR_ENGINES || run.age() >= self.max_age || run.stepper.is_none();
        let is_due = |growth: &Growth| {
            growth.order >= SURELY_NOT_LINEAR
                || (no_engine && leaper.is_past_the_setup(leaper.age()))
        };
        let is_finite = endless_axes(run.start().rule().grid()) == [false; 2];
        // No gun or puffer has a population that collapses, so peaks need not wait for an engine.
        let of_peaks = || of_peaks().filter(|_| leaper.is_past_the_setup(run.age()));
        let growth = leaper.curve.growth().filter(is_due).or_else(of_peaks);
        Ok(growth.filter(|_| !is_finite).map(Analysis::Grows))
    }
}
