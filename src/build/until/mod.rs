//! Running until a condition holds. A generation is passed over only if it is proved not to.

mod condition;
mod forecast;

use std::time::{Duration, Instant};

use num_bigint::BigUint;

pub use condition::{Condition, Measure};

use crate::analysis::{Analysis, Options};
use crate::base::{Error, Monitor};
use crate::universe::Universe;
use condition::Tester;
use forecast::{FEW_CELLS, Forecast};

/// The tests before a forecast is tried. Each failure doubles them, so that tries cost about as much.
const FIRST_EFFORT: u64 = 64;
/// Light could carry a small pattern too far out to be listed before any forecast. So up to this age,
/// leaps grow only by a factor, and each is followed by a try.
const YOUTH: u64 = 1 << 40;
const GROWTH: u8 = 16;

const LONGEST_LOOK: Duration = Duration::from_millis(250);

/// What a [`Watch`] knows.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Outlook {
    /// The condition first holds in this generation.
    HoldsAt(BigUint),
    /// It does not hold up to and including this one.
    NotUpTo(BigUint),
    /// It does not hold up to this one, and is proved never to after it.
    NeverAfter(BigUint),
}

/// Goes ahead with a copy of a pattern, to find the first generation in which a condition holds.
pub struct Watch<'a> {
    condition: &'a Condition,
    now: Universe,
    tester: Tester,
    forecast: Forecast,
    /// The first generation that is not ruled out.
    next: Option<BigUint>,
    effort: u64,
    tests_since_try: u64,
    start: BigUint,
}

impl<'a> Watch<'a> {
    /// The pattern's own generation is the first that counts.
    pub fn new(pattern: &Universe, condition: &'a Condition) -> Result<Self, Error> {
        Ok(Self {
            condition,
            now: pattern.try_clone()?,
            tester: Tester::default(),
            forecast: Forecast::none(),
            next: Some(pattern.generation().clone()),
            effort: FIRST_EFFORT,
            tests_since_try: 0,
            start: pattern.generation().clone(),
        })
    }

    /// Looks further for a short while, and not beyond `limit`.
    pub fn look(&mut self, limit: Option<&BigUint>) -> Result<Outlook, Error> {
        let (monitor, began) = (&mut self.now.monitor(), Instant::now());
        loop {
            let Some(next) = self.next.clone() else {
                return Ok(Outlook::NeverAfter(self.now.generation().clone()));
            };
            if let Some(limit) = limit.filter(|&limit| *limit < next) {
                return Ok(Outlook::NotUpTo(limit.clone()));
            }
            self.now.advance_to(&next, monitor)?;
            let wait = match self.condition {
                Condition::Settled => self.wait_until_settled()?,
                _ => Some(self.tester.least_wait(self.condition, &self.now, monitor)?),
            };
            if wait == Some(BigUint::ZERO) {
                return Ok(Outlook::HoldsAt(next));
            }
            self.next = wait.map(|wait| self.next_chance(wait, monitor)).transpose()?.flatten();
            if began.elapsed() > LONGEST_LOOK {
                return Ok(Outlook::NotUpTo(next));
            }
        }
    }

    /// The next generation to test, which is at least `wait` on unless a forecast should be tried sooner.
    fn next_chance(
        &mut self,
        mut wait: BigUint,
        monitor: &mut Monitor,
    ) -> Result<Option<BigUint>, Error> {
        let generation = self.now.generation().clone();
        if self.forecast.horizon.as_ref().is_some_and(|it| *it <= generation)
            && !matches!(self.condition, Condition::Settled)
        {
            self.tests_since_try += 1;
            let longest = (&generation - &self.start + FIRST_EFFORT) * GROWTH;
            let is_hasty = wait > longest
                && longest < YOUTH.into()
                && self.now.population() <= FEW_CELLS.into();
            // Objects are listed in even generations.
            if (is_hasty || self.tests_since_try >= self.effort)
                && !self.now.rule().is_odd_time(&generation)
            {
                self.update_forecast(monitor)?;
            }
            if is_hasty {
                wait = longest + u8::from(self.now.rule().is_odd_time(&generation));
            }
        }
        Ok(self.forecast.next_chance(generation + wait))
    }

    fn update_forecast(&mut self, monitor: &mut Monitor) -> Result<(), Error> {
        let (now, generation) = (&self.now, self.now.generation());
        let size = match self.condition {
            Condition::Has(object) => self
                .tester
                .forms(object, now, monitor)?
                .iter()
                .map(|it| it.shape.diagonal.length())
                .max(),
            _ => None,
        };
        // The forms of odd generations are those of even ones, a step on.
        let size = size.unwrap_or(0) + 2 * now.rule().range() as i64;
        let forecast = Forecast::of(now, self.condition, (self.effort, size), monitor)?;
        let is_far_sighted =
            |it: &Forecast| it.horizon.as_ref().is_none_or(|it| *it > generation + self.effort);
        self.effort = if forecast.as_ref().is_some_and(is_far_sighted) {
            FIRST_EFFORT
        } else {
            2 * self.effort
        };
        (self.forecast, self.tests_since_try) = (forecast.unwrap_or_else(Forecast::none), 0);
        Ok(())
    }

    /// `None` for a pattern that grows for ever.
    fn wait_until_settled(&self) -> Result<Option<BigUint>, Error> {
        let options = Options { timeout: None, is_census_enough: true, ..Options::default() };
        match self.now.analyze_or_stop(&options, &mut self.now.monitor().doing("analysing"))? {
            Analysis::Empty | Analysis::Periodic(_) => Ok(Some(BigUint::ZERO)),
            Analysis::Dies(it) | Analysis::Settles(it) => {
                Ok(Some(it.lifespan - self.now.generation()))
            }
            Analysis::Linear(_) => Ok(None),
            Analysis::Grows(_) => {
                Err(Error::Limit("the pattern was not seen to settle, but to grow".into()))
            }
            Analysis::Undecided(_) => {
                Err(Error::Limit("whether the pattern settles is undecided".into()))
            }
        }
    }
}

impl Universe {
    /// Advances to the first generation in which a condition holds, which may be this one, and returns
    /// true. Otherwise it advances by the `limit`, or without one stays as it is.
    ///
    /// With no limit, this ends only if the condition comes to hold or is proved never to.
    ///
    /// ```
    /// use life_explorer::{Condition, Measure, Universe};
    ///
    /// let mut acorn = Universe::open("acorn")?;
    /// assert!(acorn.advance_until(&Condition::AtLeast(Measure::Population, 1000u32.into()), None)?);
    /// assert!(!acorn.advance_until(&Condition::AtMost(Measure::Population, 100u32.into()), None)?);
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn advance_until(
        &mut self,
        condition: &Condition,
        limit: Option<BigUint>,
    ) -> Result<bool, Error> {
        let (mut watch, last) =
            (Watch::new(self, condition)?, limit.map(|it| it + self.generation()));
        let (end, holds) = loop {
            match watch.look(last.as_ref())? {
                Outlook::HoldsAt(generation) => break (Some(generation), true),
                Outlook::NotUpTo(generation) if last.as_ref() != Some(&generation) => {}
                _ => break (last, false),
            }
        };
        drop(watch);
        end.map_or(Ok(()), |end| self.advance_to(&end, &mut self.monitor())).map(|()| holds)
    }
}
