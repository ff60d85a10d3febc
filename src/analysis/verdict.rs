//! Stepping a pattern until its populations suggest an answer that its cells confirm.
//!
//! When each test is tried depends on the populations alone, so that the answer does not depend on
//! how the pattern lies.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::ash::Ash;
use super::limits::Limits;
use super::populations::Cycle;
use super::run::SteppedRun;
use super::{
    Analysis, Ending, Growth, Limit, Options, Periodic, Sample, Undecided, growth, linear, period,
};
use crate::{Error, Universe};

/// Ages, and the ways that ships go in them, stay within machine integers.
const OLDEST: u64 = 1 << 58;
const SHORTEST_WINDOW: u64 = 8;
/// The age from which ash is also sought where the population is steady but has no cycle, as with
/// oscillators of many periods side by side.
const FIRST_BLIND_TRY: u64 = 1024;
/// A wait that is longer than this is skipped, after going through one cycle of the ash.
const LONGEST_WAIT: u64 = 4096;
/// Growth is measured after this many cells, summed over the generations.
const FIRST_MEASUREMENT: u64 = 200_000_000;
/// Below this order, growth may yet turn out to be a puffer's, so the search goes on for a while.
const SURELY_NOT_LINEAR: f64 = 1.3;

pub fn analyze(
    start: &Universe,
    options: &Options,
    limits: &mut Limits,
) -> Result<Analysis, Error> {
    let searched = match &options.period {
        Some(period) => confirm(start, period, limits),
        None => Analyzer::new(start, options).and_then(|mut search| search.conclude(limits)),
    };
    searched.or_else(|error| Ok(unseen(start, limits.limit_behind(error)?)))
}

fn confirm(start: &Universe, claimed: &BigUint, limits: &mut Limits) -> Result<Analysis, Error> {
    if claimed.is_zero() {
        return Err(Error::Limit("a period is at least 1".to_owned()));
    }
    Ok(match period::confirm(start, claimed, limits)? {
        Some((motion, modulus)) => Analysis::Periodic(
            Periodic { modulus, ..Periodic::new(motion) }.complete(start, limits)?,
        ),
        None => unseen(start, Limit::Period),
    })
}

/// No answer, and no generation searched but the first.
fn unseen(start: &Universe, limit: Limit) -> Analysis {
    let first = Sample::of(start);
    Analysis::Undecided(Undecided { limit, last: first.clone(), peak: first, meeting: None })
}

struct Analyzer<'a> {
    run: SteppedRun<'a>,
    max_age: u64,
    /// The populations so far, summed.
    work: u64,
    /// The age of the last try for ash, and how many have failed in the present cycle.
    ash_tries: (u64, u32),
    /// The first ages at which each test is worth trying again.
    next_ash: u64,
    next_blind_try: u64,
    next_linear: u64,
    next_measurement: u64,
    growth: Option<Growth>,
    /// Where the last leap ended, and the ending that holds if nothing has happened since.
    before_leap: Option<(u64, Ending)>,
}

impl<'a> Analyzer<'a> {
    fn new(start: &'a Universe, options: &Options) -> Result<Self, Error> {
        Ok(Self {
            run: SteppedRun::new(start)?,
            max_age: options.max_generations.min(OLDEST),
            work: 0,
            ash_tries: (0, 0),
            next_ash: 0,
            next_blind_try: FIRST_BLIND_TRY,
            next_linear: 0,
            next_measurement: FIRST_MEASUREMENT,
            growth: None,
            before_leap: None,
        })
    }

    fn conclude(&mut self, limits: &mut Limits) -> Result<Analysis, Error> {
        let limit = match self.search(limits) {
            Ok(Some(analysis)) => return Ok(analysis),
            Ok(None) => Limit::Generations,
            Err(error) => limits.limit_behind(error)?,
        };
        let growth = self.growth.take().filter(|_| limit == Limit::Generations);
        Ok(growth.map_or_else(|| self.undecided(limit, None), Analysis::Grows))
    }

    fn undecided(&self, limit: Limit, meeting: Option<BigUint>) -> Analysis {
        let (run, age) = (&self.run, self.run.age());
        let (last, peak) =
            (run.sample((age, run.populations.latest())), run.sample(run.populations.peak(age)));
        Analysis::Undecided(Undecided { limit, last, peak, meeting })
    }

    fn search(&mut self, limits: &mut Limits) -> Result<Option<Analysis>, Error> {
        while self.run.age() < self.max_age {
            let on_record = self.run.age() - self.run.populations.first_age();
            let mut pause = self.max_age.min(self.run.age() + (on_record / 16).max(32));
            // Lists of cells are taken at even generations.
            let is_odd = (self.run.start.generation() + pause).bit(0);
            pause += u64::from(self.run.stepper.alternates() && is_odd);
            while self.run.age() < pause {
                if let Some(analysis) = self.step(limits)? {
                    return Ok(Some(analysis));
                }
            }
            if let Some(analysis) = self.try_verdicts(limits)? {
                return Ok(Some(analysis));
            }
        }
        Ok(None)
    }

    fn step(&mut self, limits: &mut Limits) -> Result<Option<Analysis>, Error> {
        let run = &mut self.run;
        run.step(limits)?;
        self.work = self.work.saturating_add(run.populations.latest());
        if run.populations.latest() == 0 {
            return Ok(Some(Analysis::Dies(Ending {
                lifespan: run.now.generation().clone(),
                population: BigUint::ZERO,
                population_range: Some(BigUint::ZERO..=BigUint::ZERO),
                peak: run.sample(run.populations.peak(run.age())),
                ash: None,
                census: Vec::new(),
            })));
        }
        let Some(motion) = run.recurrence()? else { return Ok(None) };
        let population_range =
            run.populations.range().map(|(least, most)| least.into()..=most.into());
        let periodic = Periodic { population_range, ..Periodic::new(motion) };
        Ok(Some(Analysis::Periodic(periodic.complete(run.start, limits)?)))
    }

    fn try_verdicts(&mut self, limits: &mut Limits) -> Result<Option<Analysis>, Error> {
        let age = self.run.age();
        let found = match self.run.populations.cycle() {
            Some(cycle) => self.try_ash_in(cycle, limits)?,
            _ if age >= self.next_blind_try.max(self.next_ash) => {
                self.next_blind_try = 2 * age;
                let is_steady = (self.run.populations.trend() - 1.0).abs() < 0.003;
                let window = (age - self.run.populations.first_age()) / 8;
                if is_steady { self.try_ash(window.max(SHORTEST_WINDOW), limits)? } else { None }
            }
            _ => None,
        };
        let found = if found.is_some() { found } else { self.try_linear(limits)? };
        if found.is_some() { Ok(found) } else { self.try_growth(limits) }
    }

    /// An object's period can be far longer than the population's, so each failure widens the window.
    fn try_ash_in(&mut self, cycle: Cycle, limits: &mut Limits) -> Result<Option<Analysis>, Error> {
        let (age, (last_try, mut failures)) = (self.run.age(), self.ash_tries);
        if age - cycle.length > last_try {
            failures = 0;
        }
        let window = (2 * cycle.period).max(SHORTEST_WINDOW) << failures.min(32);
        let is_due = age >= self.next_ash && (failures == 0 || window <= cycle.length);
        if !is_due && age < self.max_age {
            return Ok(None);
        }
        self.ash_tries = (age, failures + 1);
        self.try_ash(window.min(cycle.length), limits)
    }

    fn try_ash(&mut self, window: u64, limits: &mut Limits) -> Result<Option<Analysis>, Error> {
        let run = &self.run;
        let Some(ash) = Ash::of(run, window, limits)? else { return Ok(None) };
        if let Some(encounter) = ash.encounter {
            return self.await_encounter(&ash, encounter, limits);
        }
        let Some(ending) = self.ending(&ash, limits)? else { return Ok(None) };
        let motion = ash.common_motion().filter(|_| ending.lifespan == *run.start.generation());
        Ok(Some(match motion {
            None => Analysis::Settles(ending),
            Some(motion) if ash.shares_a_hull() => confirm(run.start, &motion.period, limits)?,
            Some(motion) => {
                let Ending { population_range, census, .. } = ending;
                let periodic = Periodic { population_range, census, ..Periodic::new(motion) };
                Analysis::Periodic(periodic.complete(run.start, limits)?)
            }
        }))
    }

    /// `None` if the run has yet to get there.
    fn ending(&self, ash: &Ash, limits: &mut Limits) -> Result<Option<Ending>, Error> {
        let floor = self.before_leap.as_ref().map_or(0, |&(landed, _)| landed);
        let formed = ash.formed_at(&self.run, floor, limits)?;
        match &self.before_leap {
            Some((_, ending)) if formed == floor => Ok(Some(ending.clone())),
            _ if formed > self.run.age() => Ok(None),
            _ => ash.ending(&self.run, formed, limits).map(Some),
        }
    }

    /// Whether objects that come close do each other any harm is left to the run to show.
    fn await_encounter(
        &mut self,
        ash: &Ash,
        (first, last): (i128, i128),
        limits: &mut Limits,
    ) -> Result<Option<Analysis>, Error> {
        let age = self.run.age();
        let age_at = |time: i128| (time + i128::from(ash.age)).max(0).to_u64().unwrap_or(u64::MAX);
        if age_at(first) > self.max_age {
            let meeting =
                self.run.start.generation() + (first + i128::from(ash.age)).unsigned_abs();
            return Ok(Some(self.undecided(Limit::Generations, Some(meeting))));
        }
        // Two ships can be close for long, and something may come of it at any time.
        self.next_ash = age_at(last.min(first.max(0) + i128::from(age.max(LONGEST_WAIT))));
        self.ash_tries.1 = self.ash_tries.1.saturating_sub(1);
        if let Some(cycle) = ash.period().to_u64()
            && age_at(first) > (age + LONGEST_WAIT).saturating_add(cycle)
            && let Some(ending) = self.ending(ash, limits)?
        {
            let landing = age_at(first) - 1;
            for _ in 0..cycle {
                self.run.step(limits)?;
            }
            self.run.leap_to(landing, limits)?;
            self.before_leap = Some((landing, ending));
        }
        Ok(None)
    }

    fn try_linear(&mut self, limits: &mut Limits) -> Result<Option<Analysis>, Error> {
        let age = self.run.age();
        if age < self.next_linear.min(self.max_age) || self.run.stepper.is_finite() {
            return Ok(None);
        }
        let Some((period, gain)) = self.run.populations.steady_gain() else { return Ok(None) };
        self.next_linear = age + age / 2;
        Ok(linear::recognise(&self.run, gain, period, limits)?.map(Analysis::Linear))
    }

    fn try_growth(&mut self, limits: &mut Limits) -> Result<Option<Analysis>, Error> {
        if self.work < self.next_measurement {
            return Ok(None);
        }
        if let Some(growth) = self.growth.take() {
            return Ok(Some(Analysis::Grows(growth)));
        }
        let populations = &self.run.populations;
        let may_grow = populations.trend() >= 1.01 || populations.peaks(0).is_some();
        if self.run.stepper.is_finite() || self.run.age() < 256 || !may_grow {
            return Ok(None);
        }
        self.growth = growth::measure(&self.run, self.max_age, limits)?;
        self.next_measurement = self.work.saturating_mul(8);
        Ok(self.growth.take_if(|growth| growth.order >= SURELY_NOT_LINEAR).map(Analysis::Grows))
    }
}
