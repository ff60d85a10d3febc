//! Stepping a pattern until its populations suggest an answer that its cells confirm.
//!
//! When each test is tried depends on the populations alone, so that the answer does not depend on
//! how the pattern lies. Only how far growth is followed goes by the clock as well.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::ash::Ash;
use super::history::Rhythm;
use super::run::Run;
use super::watch::Watch;
use super::{
    Analysis, Ending, Growth, Limit, Options, Periodic, Sample, Undecided, growth, linear, period,
};
use crate::{Error, Universe};

/// Ages, and the ways that ships go in them, stay within machine integers.
const OLDEST: u64 = 1 << 58;
const SHORTEST_WINDOW: u64 = 8;
/// The age from which ash is also sought where the population is steady but has no rhythm, as with
/// oscillators of many periods side by side.
const FIRST_BLIND_TRY: u64 = 1024;
/// A wait that is longer than this is skipped, after going through one cycle of the ash.
const LONGEST_WAIT: u64 = 4096;
/// Growth is measured after this many cells, summed over the generations, or after this time.
const FIRST_MEASUREMENT: (u64, Duration) = (200_000_000, Duration::from_secs(2));
/// Below this order, growth may yet turn out to be a puffer's, so the search goes on for a while.
const SURELY_NOT_LINEAR: f64 = 1.3;

pub fn analyze(start: &Universe, options: &Options, watch: &mut Watch) -> Result<Analysis, Error> {
    let searched = match &options.period {
        Some(period) => confirm(start, period, watch),
        None => Search::new(start, options).and_then(|mut search| search.conclude(watch)),
    };
    searched.or_else(|error| Ok(unseen(start, watch.limit_behind(error)?)))
}

fn confirm(start: &Universe, claimed: &BigUint, watch: &mut Watch) -> Result<Analysis, Error> {
    if claimed.is_zero() {
        return Err(Error::Limit("a period is at least 1".to_owned()));
    }
    Ok(match period::confirm(start, claimed, watch)? {
        Some((motion, modulus)) => Analysis::Periodic(
            Periodic { modulus, ..Periodic::new(motion) }.complete(start, watch)?,
        ),
        None => unseen(start, Limit::Period),
    })
}

/// No answer, and no generation searched but the first.
fn unseen(start: &Universe, limit: Limit) -> Analysis {
    let first = Sample { generation: start.generation().clone(), population: start.population() };
    Analysis::Undecided(Undecided { limit, last: first.clone(), peak: first, meeting: None })
}

struct Search<'a> {
    run: Run<'a>,
    max_age: u64,
    /// The populations so far, summed.
    work: u64,
    /// The age of the last try for ash, and how many have failed in the present rhythm.
    ash_tries: (u64, u32),
    /// The first ages at which each test is worth trying again.
    next_ash: u64,
    next_blind_try: u64,
    next_linear: u64,
    next_measurement: (u64, Duration),
    growth: Option<Growth>,
    /// Where the last leap ended, and the ending that holds if nothing has happened since.
    before_leap: Option<(u64, Ending)>,
}

impl<'a> Search<'a> {
    fn new(start: &'a Universe, options: &Options) -> Result<Self, Error> {
        let (work, time) = FIRST_MEASUREMENT;
        Ok(Self {
            run: Run::new(start)?,
            max_age: options.max_generations.min(OLDEST),
            work: 0,
            ash_tries: (0, 0),
            next_ash: 0,
            next_blind_try: FIRST_BLIND_TRY,
            next_linear: 0,
            next_measurement: (work, options.timeout.map_or(time, |timeout| time.min(timeout / 4))),
            growth: None,
            before_leap: None,
        })
    }

    fn conclude(&mut self, watch: &mut Watch) -> Result<Analysis, Error> {
        let limit = match self.search(watch) {
            Ok(Some(analysis)) => return Ok(analysis),
            Ok(None) => Limit::Generations,
            Err(error) => watch.limit_behind(error)?,
        };
        Ok(self.growth.take().map_or_else(|| self.undecided(limit, None), Analysis::Grows))
    }

    fn undecided(&self, limit: Limit, meeting: Option<BigUint>) -> Analysis {
        let (run, age) = (&self.run, self.run.age());
        let (last, peak) =
            (run.sample((age, run.history.latest())), run.sample(run.history.peak(age)));
        Analysis::Undecided(Undecided { limit, last, peak, meeting })
    }

    fn search(&mut self, watch: &mut Watch) -> Result<Option<Analysis>, Error> {
        while self.run.age() < self.max_age {
            let on_record = self.run.age() - self.run.history.first_age();
            let mut pause = self.max_age.min(self.run.age() + (on_record / 16).max(32));
            // Lists of cells are taken at even generations.
            let is_odd = (self.run.start.generation() + pause).bit(0);
            pause += u64::from(self.run.medium.alternates() && is_odd);
            while self.run.age() < pause {
                if let Some(analysis) = self.step(watch)? {
                    return Ok(Some(analysis));
                }
            }
            if let Some(analysis) = self.take_stock(watch)? {
                return Ok(Some(analysis));
            }
        }
        Ok(None)
    }

    fn step(&mut self, watch: &mut Watch) -> Result<Option<Analysis>, Error> {
        let run = &mut self.run;
        run.step(watch)?;
        self.work = self.work.saturating_add(run.history.latest());
        if run.history.latest() == 0 {
            return Ok(Some(Analysis::Dies(Ending {
                lifespan: run.now.generation().clone(),
                population: BigUint::ZERO,
                population_range: Some(BigUint::ZERO..=BigUint::ZERO),
                peak: run.sample(run.history.peak(run.age())),
                ash: None,
                census: Vec::new(),
            })));
        }
        let Some(motion) = run.recurrence()? else { return Ok(None) };
        let population_range = run.history.range().map(|(least, most)| least.into()..=most.into());
        let periodic = Periodic { population_range, ..Periodic::new(motion) };
        Ok(Some(Analysis::Periodic(periodic.complete(run.start, watch)?)))
    }

    fn take_stock(&mut self, watch: &mut Watch) -> Result<Option<Analysis>, Error> {
        let age = self.run.age();
        let found = match self.run.history.cycle() {
            Some(rhythm) => self.try_ash_in(rhythm, watch)?,
            _ if age >= self.next_blind_try.max(self.next_ash) => {
                self.next_blind_try = 2 * age;
                let is_steady = (self.run.history.trend() - 1.0).abs() < 0.003;
                let window = (age - self.run.history.first_age()) / 8;
                if is_steady { self.try_ash(window.max(SHORTEST_WINDOW), watch)? } else { None }
            }
            _ => None,
        };
        let found = if found.is_some() { found } else { self.try_linear(watch)? };
        if found.is_some() { Ok(found) } else { self.try_growth(watch) }
    }

    /// An object's period can be far longer than the population's, so each failure widens the window.
    fn try_ash_in(&mut self, rhythm: Rhythm, watch: &mut Watch) -> Result<Option<Analysis>, Error> {
        let (age, (last_try, mut failures)) = (self.run.age(), self.ash_tries);
        if age - rhythm.length > last_try {
            failures = 0;
        }
        let window = (2 * rhythm.period).max(SHORTEST_WINDOW) << failures.min(32);
        let is_due = age >= self.next_ash && (failures == 0 || window <= rhythm.length);
        if !is_due && age < self.max_age {
            return Ok(None);
        }
        self.ash_tries = (age, failures + 1);
        self.try_ash(window.min(rhythm.length), watch)
    }

    fn try_ash(&mut self, window: u64, watch: &mut Watch) -> Result<Option<Analysis>, Error> {
        let run = &self.run;
        let Some(ash) = Ash::of(run, window, watch)? else { return Ok(None) };
        if let Some(encounter) = ash.encounter {
            return self.await_encounter(&ash, encounter, watch);
        }
        let Some(ending) = self.ending(&ash, watch)? else { return Ok(None) };
        let motion = ash.common_motion().filter(|_| ending.lifespan == *run.start.generation());
        Ok(Some(match motion {
            None => Analysis::Settles(ending),
            Some(motion) if ash.shares_a_track() => confirm(run.start, &motion.period, watch)?,
            Some(motion) => {
                let Ending { population_range, census, .. } = ending;
                let periodic = Periodic { population_range, census, ..Periodic::new(motion) };
                Analysis::Periodic(periodic.complete(run.start, watch)?)
            }
        }))
    }

    /// `None` if the run has yet to get there.
    fn ending(&self, ash: &Ash, watch: &mut Watch) -> Result<Option<Ending>, Error> {
        let floor = self.before_leap.as_ref().map_or(0, |&(landed, _)| landed);
        let formed = ash.formed_at(&self.run, floor, watch)?;
        match &self.before_leap {
            Some((_, ending)) if formed == floor => Ok(Some(ending.clone())),
            _ if formed > self.run.age() => Ok(None),
            _ => ash.ending(&self.run, formed, watch).map(Some),
        }
    }

    /// Whether objects that come close do each other any harm is left to the run to show.
    fn await_encounter(
        &mut self,
        ash: &Ash,
        (first, last): (i128, i128),
        watch: &mut Watch,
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
            && let Some(ending) = self.ending(ash, watch)?
        {
            let landing = age_at(first) - 1;
            for _ in 0..cycle {
                self.run.step(watch)?;
            }
            self.run.leap_to(landing, watch)?;
            self.before_leap = Some((landing, ending));
        }
        Ok(None)
    }

    fn try_linear(&mut self, watch: &mut Watch) -> Result<Option<Analysis>, Error> {
        let age = self.run.age();
        if age < self.next_linear.min(self.max_age) || self.run.medium.is_finite() {
            return Ok(None);
        }
        let Some((period, gain)) = self.run.history.steady_gain() else { return Ok(None) };
        self.next_linear = age + age / 2;
        Ok(linear::recognise(&self.run, gain, period, watch)?.map(Analysis::Linear))
    }

    fn try_growth(&mut self, watch: &mut Watch) -> Result<Option<Analysis>, Error> {
        let (work, time) = self.next_measurement;
        if self.work < work && watch.elapsed() < time {
            return Ok(None);
        }
        if let Some(growth) = self.growth.take() {
            return Ok(Some(Analysis::Grows(growth)));
        }
        let history = &self.run.history;
        let may_grow = history.trend() >= 1.01 || history.crests(0).is_some();
        if self.run.medium.is_finite() || self.run.age() < 256 || !may_grow {
            return Ok(None);
        }
        let allowed =
            FIRST_MEASUREMENT.1.min(watch.timeout.map_or(Duration::MAX, |timeout| timeout / 4));
        self.growth = growth::measure(&self.run, self.max_age, allowed, watch)?;
        self.next_measurement = (self.work.saturating_mul(32), watch.elapsed() + 6 * allowed);
        Ok(self.growth.take_if(|growth| growth.order >= SURELY_NOT_LINEAR).map(Analysis::Grows))
    }
}
