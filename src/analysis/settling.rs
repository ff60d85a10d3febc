//! When to take a stepped run for separate objects, and what to do if they are yet to meet.

use num_traits::ToPrimitive;

use super::describe::future::Future;
use super::describe::{ending, lifespan};
use super::prover::objects::{Apart, prove};
use super::run::{FIRST_LEAP, SteppedRun};
use super::{Analysis, Ending, Limit, Options, Periodic, Undecided, guess};
use crate::base::{Error, Monitor};
use crate::object::{ListStepper, Patience};

/// The age from which objects are also sought where the population is steady but has no cycle, as with
/// oscillators of many periods side by side.
const FIRST_BLIND_TRY: u64 = 1024;
/// A steady population changes by less than this share.
const STEADY: f64 = 0.003;
/// A machine of more cells is left to the search for a period of the whole.
const LARGEST_GROUP: usize = 8000;
/// A wait that is longer than this is skipped, after going through one cycle of the ash.
const LONGEST_WAIT: u64 = 4096;

pub struct Settling {
    stepper: ListStepper,
    max_age: u64,
    /// The age of the last try that had to follow cells in vain, and the length of the cycle then.
    failure: (u64, u64),
    /// The first ages at which it is worth trying again.
    next_try: u64,
    next_blind_try: u64,
    /// Where the last skip ended, and the ending that holds if nothing has happened since.
    before_skip: Option<(u64, Ending)>,
}

impl Settling {
    pub fn new(stepper: ListStepper, max_age: u64) -> Self {
        Self {
            stepper,
            max_age,
            failure: (0, 0),
            next_try: 0,
            next_blind_try: FIRST_BLIND_TRY,
            before_skip: None,
        }
    }

    pub fn try_objects(
        &mut self,
        run: &mut SteppedRun,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        let Some(Apart { groups, encounter, since }) = self.objects(run, monitor)? else {
            return Ok(None);
        };
        let future = Future::of_groups(run.copier, run.age(), groups);
        if let Some(encounter) = encounter {
            return self.await_encounter(run, (&future, since), encounter, options, monitor);
        }
        let formed = self.formed_at(run, (&future, since), monitor)?;
        Ok(Some(match future.motion().filter(|_| formed == 0) {
            Some(motion) => Analysis::Periodic(Periodic::new(motion).complete(
                run.copier,
                Some(future),
                options,
                monitor,
            )?),
            None => Analysis::Settles(self.ending(run, &future, formed, options, monitor)?),
        }))
    }

    /// The objects, if it is time to try and they are proved.
    fn objects(&mut self, run: &SteppedRun, monitor: &mut Monitor) -> Result<Option<Apart>, Error> {
        let (age, is_last) = (run.age(), run.age() >= self.max_age);
        let ample = Patience::ample(run.populations.latest().min(1 << 32) as usize);
        let ample = Patience {
            work: ample.work.min(run.work.saturating_mul(4)),
            all_within: Some(LARGEST_GROUP),
            ..ample
        };
        // An object's period can be far longer than the population's, so each failure doubles the wait.
        let (patience, is_thorough) = match run.populations.cycle() {
            _ if age < self.next_try && !is_last => return Ok(None),
            Some(cycle) => {
                let is_new = age - cycle.length >= self.failure.0;
                (
                    Patience { generations: cycle.length, ..ample },
                    is_last || is_new || cycle.length >= 2 * self.failure.1,
                )
            }
            None if age >= self.next_blind_try || self.is_before_leaps(run) => {
                let is_steady = (run.populations.trend() - 1.0).abs() < STEADY;
                self.next_blind_try = (age * if is_steady { 8 } else { 2 }) | 1;
                if !is_steady {
                    return Ok(None);
                }
                (ample, true)
            }
            None => return Ok(None),
        };
        // After an encounter that came to nothing, a quick look is always worth it.
        let is_waiting = std::mem::take(&mut self.next_try) > 0;
        if !is_thorough && !is_waiting {
            return Ok(None);
        }
        let Some(cells) = run.copier.try_list(&run.now)? else { return Ok(None) };
        let mut proved = |follows_ships| {
            let claims = guess::objects::propose(
                &self.stepper,
                &cells,
                (patience, follows_ships),
                &run.copier.budget(),
                monitor,
            )?;
            claims.map_or(Ok(None), |claims| prove(&self.stepper, &cells, &claims, monitor))
        };
        let found = proved(false)?;
        let is_in_doubt =
            |it: &Apart| it.encounter.is_some_and(|(first, _)| first < patience.generations.into());
        if found.as_ref().is_some_and(|it| !is_in_doubt(it)) || !is_thorough {
            return Ok(found);
        }
        // A ship that is about to meet something may be going round a loop.
        let (looped, is_blind) = (proved(true)?, patience.generations == ample.generations);
        self.failure = (age, if is_blind { 0 } else { patience.generations });
        if !is_blind || looped.is_some() || found.is_some() {
            return Ok(looped.or(found));
        }
        let claims = guess::objects::propose_as_it_stands(
            &self.stepper,
            &cells,
            patience,
            &run.copier.budget(),
            monitor,
        )?;
        let found =
            claims.map_or(Ok(None), |claims| prove(&self.stepper, &cells, &claims, monitor))?;
        // The next try is far off, and may not find them again.
        found.map(|it| it.with_passes_checked(&self.stepper, monitor)).transpose()
    }

    /// True once, when leaps are about to begin. They are slow on objects of many periods.
    fn is_before_leaps(&self, run: &SteppedRun) -> bool {
        self.next_blind_try == FIRST_BLIND_TRY && run.work >= FIRST_LEAP
    }

    fn formed_at(
        &self,
        run: &SteppedRun,
        apart: (&Future, i128),
        monitor: &mut Monitor,
    ) -> Result<u64, Error> {
        let floor = self.before_skip.as_ref().map_or(0, |&(landed, _)| landed);
        lifespan::by_stepping(apart, (run, floor), &self.stepper, monitor)
    }

    fn ending(
        &self,
        run: &SteppedRun,
        future: &Future,
        formed: u64,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Ending, Error> {
        match &self.before_skip {
            Some((landed, ending)) if formed == *landed => Ok(ending.clone()),
            _ => ending::ending(
                future,
                (run.sample((formed, run.population_at(formed, monitor)?)), run.peak(formed)),
                options,
                monitor,
            ),
        }
    }

    /// Whether objects that come close do each other any harm is left to the run to show.
    fn await_encounter(
        &mut self,
        run: &mut SteppedRun,
        (future, since): (&Future, i128),
        (first, last): (i128, i128),
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        let age = run.age();
        let age_at = |time: i128| (time + i128::from(age)).max(0).to_u64().unwrap_or(u64::MAX);
        if age_at(first) > self.max_age {
            let meeting = Some(run.now.generation() + first.unsigned_abs());
            let seen = run.undecided(Limit::Generations);
            return Ok(Some(Analysis::Undecided(Undecided { meeting, ..seen })));
        }
        // Two ships can be close for long, and something may come of it at any time.
        self.next_try = age_at(last.min(first.max(0) + i128::from(age.max(LONGEST_WAIT))) + 1);
        if let Some(cycle) = future.period().to_u64()
            && age_at(first) > (age + LONGEST_WAIT).saturating_add(cycle)
        {
            let formed = self.formed_at(run, (future, since), monitor)?;
            let (ending, landing) =
                (self.ending(run, future, formed, options, monitor)?, age_at(first) - 1);
            for _ in 0..cycle {
                run.step(monitor)?;
            }
            run.skip_to(landing, monitor)?;
            self.before_skip = Some((landing, ending));
        }
        Ok(None)
    }
}
