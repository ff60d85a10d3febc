//! When to take a stepped run for ash, and what to do if its objects are yet to meet.

use num_traits::ToPrimitive;

use super::ash::Ash;
use super::populations::Cycle;
use super::run::SteppedRun;
use super::{Analysis, Ending, Limit, Options, Periodic, Undecided, measures};
use crate::base::{Error, Monitor};

const SHORTEST_WINDOW: u64 = 8;
/// The age from which ash is also sought where the population is steady but has no cycle, as with
/// oscillators of many periods side by side.
const FIRST_BLIND_TRY: u64 = 1024;
/// A wait that is longer than this is skipped, after going through one cycle of the ash.
const LONGEST_WAIT: u64 = 4096;

pub struct Settling {
    max_age: u64,
    /// The age of the last try, and how many have failed in the present cycle.
    tries: (u64, u32),
    /// The first ages at which it is worth trying again.
    next_try: u64,
    next_blind_try: u64,
    /// Where the last skip ended, and the ending that holds if nothing has happened since.
    before_skip: Option<(u64, Ending)>,
}

impl Settling {
    pub fn new(max_age: u64) -> Self {
        Self {
            max_age,
            tries: (0, 0),
            next_try: 0,
            next_blind_try: FIRST_BLIND_TRY,
            before_skip: None,
        }
    }

    pub fn try_ash(
        &mut self,
        run: &mut SteppedRun,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        let Some(window) = run.stepper.and_then(|_| self.window_due(run)) else { return Ok(None) };
        let Some(ash) = Ash::of(run, window, monitor)? else { return Ok(None) };
        if let Some(encounter) = ash.encounter {
            return self.await_encounter(run, &ash, encounter, options, monitor);
        }
        let Some(ending) = self.ending(run, &ash, options, monitor)? else { return Ok(None) };
        let motion = ash.common_motion().filter(|_| ending.lifespan == *run.start().generation());
        Ok(match motion {
            None => Some(Analysis::Settles(ending)),
            Some(motion) if ash.shares_a_hull() => {
                measures::confirmed(run.copier, &motion.period, options, monitor)?
                    .map(Analysis::Periodic)
            }
            Some(motion) => {
                let Ending { population_range, census, objects, .. } = ending;
                let periodic =
                    Periodic { population_range, census, objects, ..Periodic::new(motion) };
                Some(Analysis::Periodic(periodic.complete(run.copier, options, monitor)?))
            }
        })
    }

    /// For how long to follow the cells, if it is time to try.
    fn window_due(&mut self, run: &SteppedRun) -> Option<u64> {
        let age = run.age();
        match run.populations.cycle() {
            Some(cycle) => self.window_in(cycle, age),
            None if age >= self.next_blind_try.max(self.next_try) => {
                self.next_blind_try = 2 * age;
                let is_steady = (run.populations.trend() - 1.0).abs() < 0.003;
                is_steady.then(|| ((age - run.populations.first_age()) / 8).max(SHORTEST_WINDOW))
            }
            None => None,
        }
    }

    /// An object's period can be far longer than the population's, so each failure widens the window.
    fn window_in(&mut self, cycle: Cycle, age: u64) -> Option<u64> {
        let (last_try, mut failures) = self.tries;
        if age - cycle.length > last_try {
            failures = 0;
        }
        let window = (2 * cycle.period).max(SHORTEST_WINDOW) << failures.min(32);
        let is_due = age >= self.next_try && (failures == 0 || window <= cycle.length);
        (is_due || age >= self.max_age).then(|| {
            self.tries = (age, failures + 1);
            window.min(cycle.length)
        })
    }

    /// `None` if the run has yet to get there.
    fn ending(
        &self,
        run: &SteppedRun,
        ash: &Ash,
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Option<Ending>, Error> {
        let floor = self.before_skip.as_ref().map_or(0, |&(landed, _)| landed);
        let formed = ash.formed_at(run, floor, monitor)?;
        match &self.before_skip {
            Some((_, ending)) if formed == floor => Ok(Some(ending.clone())),
            _ if formed > run.age() => Ok(None),
            _ => ash.ending(run, formed, options, monitor).map(Some),
        }
    }

    /// Whether objects that come close do each other any harm is left to the run to show.
    fn await_encounter(
        &mut self,
        run: &mut SteppedRun,
        ash: &Ash,
        (first, last): (i128, i128),
        options: &Options,
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        let age = run.age();
        let age_at = |time: i128| (time + i128::from(ash.age)).max(0).to_u64().unwrap_or(u64::MAX);
        if age_at(first) > self.max_age {
            let meeting =
                Some(run.start().generation() + (first + i128::from(ash.age)).unsigned_abs());
            let seen = run.undecided(Limit::Generations);
            return Ok(Some(Analysis::Undecided(Undecided { meeting, ..seen })));
        }
        // Two ships can be close for long, and something may come of it at any time.
        self.next_try = age_at(last.min(first.max(0) + i128::from(age.max(LONGEST_WAIT))));
        self.tries.1 = self.tries.1.saturating_sub(1);
        if let Some(cycle) = ash.period().to_u64()
            && age_at(first) > (age + LONGEST_WAIT).saturating_add(cycle)
            && let Some(ending) = self.ending(run, ash, options, monitor)?
        {
            let landing = age_at(first) - 1;
            for _ in 0..cycle {
                run.step(monitor)?;
            }
            run.skip_to(landing, monitor)?;
            self.before_skip = Some((landing, ending));
        }
        Ok(None)
    }
}
