//! Following one signal through a circuit.

use std::collections::VecDeque;

use super::herschel::{AGE_WHEN_TAKEN, Form};
use super::layout::{Carrier, Layout};
use crate::analysis::{Analysis, Options};
use crate::base::{Error, Monitor};
use crate::build::bench::Bench;
use crate::geometry::{LiveCell, sorted, without};
use crate::object::{Instances, Orbit, Patience};

/// Herschels are no longer looked for once so many cells are not the circuit's own.
const WRECKAGE: usize = 600;
const LONGEST_SEARCH: u64 = 1 << 20;
/// The sets of Herschels that are taken away on trial.
const MOST_TRIALS: usize = 200;

/// A signal's way through a circuit that is restored.
pub struct Passage {
    /// Each with the time at which it is whole, in that order.
    pub herschels: Vec<(u64, Form)>,
    /// Those that leave, by direction and lane, wound back to time 0.
    pub ships: Vec<Orbit>,
    /// The time from which there is nothing else.
    pub restored_at: u64,
}

impl Passage {
    /// Each with the time at which it counts as having left.
    pub fn outputs(&self) -> Vec<(u64, Carrier)> {
        let herschels =
            self.herschels.iter().map(|(time, form)| (*time, Carrier::Herschel(form.clone())));
        herschels
            .chain(self.ships.iter().map(|it| (self.restored_at, Carrier::Ship(it.clone()))))
            .collect()
    }
}

/// The cells at some time, from which these Herschels have been taken.
struct Trial {
    cells: Vec<LiveCell>,
    time: u64,
    taken: Vec<(u64, Form)>,
}

impl Bench<'_> {
    /// Each ship among the cells of a time, as for [`Passage::ships`], and whether that is all of them.
    pub fn ships(
        &self,
        cells: &[LiveCell],
        time: u64,
        monitor: &mut Monitor,
    ) -> Result<(Vec<Orbit>, bool), Error> {
        let survey = self.survey(cells, Patience::brief(cells.len()), monitor)?;
        let (moving, standing): (Vec<_>, Vec<_>) =
            survey.objects.iter().partition(|it| it.orbit.moves());
        let mut ships = Vec::new();
        for orbit in
            self.classifier.inventory(moving, monitor)?.0.iter().flat_map(|it| it.copies.orbits())
        {
            let ship =
                Instances::one(orbit.starting_at(self.stepper(), -(time as i64), monitor)?);
            let course = self.objects([&ship], 0, monitor)?.first().and_then(|it| it.course());
            ships.push((course.map(|it| (it.direction, it.lane, it.timing)), ship.orbit));
        }
        ships.sort_by(|a, b| a.0.cmp(&b.0));
        Ok((
            ships.into_iter().map(|it| it.1).collect(),
            standing.is_empty() && survey.active.is_empty(),
        ))
    }
}

impl Layout<'_> {
    pub fn with_input(&self) -> Vec<LiveCell> {
        sorted([&self.circuit, self.input.cells()].concat())
    }

    /// The first time from this one at which the circuit is in its first phase.
    pub fn in_phase(&self, time: u64) -> u64 {
        time.next_multiple_of(self.period)
            .next_multiple_of(1 + u64::from(self.bench.stepper().alternates()))
    }

    /// `None` if the circuit is not restored. As few Herschels as possible are taken away, and each as
    /// late as possible, since a chain of conduits is also restored if its signal is taken halfway.
    pub fn passage(&self, monitor: &mut Monitor) -> Result<Option<Passage>, Error> {
        if let (true, Carrier::Herschel(form)) = (self.circuit.is_empty(), &self.input) {
            return Ok(Some(Passage {
                herschels: vec![(0, form.clone())],
                ships: Vec::new(),
                restored_at: 0,
            }));
        }
        let mut trials =
            VecDeque::from([Trial { cells: self.with_input(), time: 0, taken: Vec::new() }]);
        for _ in 0..MOST_TRIALS {
            let Some(trial) = trials.pop_front() else { break };
            let settled = self.settling_time(&trial, monitor)?;
            if let Some(restored_at) = settled
                && let Some(ships) = self.ships_if_restored(&trial, restored_at, monitor)?
            {
                return Ok(Some(Passage { herschels: trial.taken, ships, restored_at }));
            }
            if trials.len() < MOST_TRIALS && self.herschels.exist() {
                trials.extend(self.further_trials(trial, settled, monitor)?.into_iter().rev());
            }
        }
        Ok(None)
    }

    fn settling_time(&self, trial: &Trial, monitor: &mut Monitor) -> Result<Option<u64>, Error> {
        let options = Options { is_census_enough: true, timeout: None, ..Options::default() };
        Ok(
            match self
                .bench
                .universe(&trial.cells, trial.time)?
                .analyze_or_stop(&options, monitor)?
            {
                Analysis::Empty | Analysis::Periodic(_) => Some(trial.time),
                Analysis::Dies(it) | Analysis::Settles(it) => {
                    Some(self.bench.time_of(&it.lifespan))
                }
                Analysis::Linear(_) | Analysis::Grows(_) => None,
                Analysis::Undecided(_) => {
                    return Err(Error::Limit("what becomes of the signal is undecided".into()));
                }
            },
        )
    }

    fn ships_if_restored(
        &self,
        trial: &Trial,
        settled: u64,
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<Orbit>>, Error> {
        let end = self.in_phase(settled);
        let cells = self.bench.run(&trial.cells, [trial.time, end], monitor)?;
        let rest = without(&cells, &self.circuit);
        if rest.len() + self.circuit.len() != cells.len() {
            return Ok(None);
        }
        let (ships, is_all) = self.bench.ships(&rest, end, monitor)?;
        Ok(is_all.then_some(ships))
    }

    /// One for each Herschel that turns up later, in order.
    fn further_trials(
        &self,
        trial: Trial,
        settled: Option<u64>,
        monitor: &mut Monitor,
    ) -> Result<Vec<Trial>, Error> {
        let (Trial { mut cells, time, taken }, mut trials) = (trial, Vec::new());
        let mut births = if taken.is_empty() { Vec::new() } else { cells.clone() };
        for time in time..=settled.unwrap_or(time + LONGEST_SEARCH) {
            // The input itself is no output.
            for form in self.herschels.ripe_in(&cells, &births).filter(|_| time > AGE_WHEN_TAKEN) {
                let cells = without(&cells, &form.body);
                trials.push(Trial {
                    cells,
                    time,
                    taken: [&taken[..], &[(time - AGE_WHEN_TAKEN, form)]].concat(),
                });
            }
            let next = self.bench.stepper().step(&cells, time, monitor)?;
            (births, cells) = (without(&next, &cells), next);
            if time % (64 * self.period) == 0 && without(&cells, &self.circuit).len() > WRECKAGE {
                break;
            }
        }
        Ok(trials)
    }
}
