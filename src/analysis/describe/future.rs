//! All that there is of a pattern that has settled, at any age, past or future.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::analysis::copies::{Copier, rewind};
use crate::analysis::prover::period;
use crate::base::{Error, Monitor};
use crate::geometry::{LiveCell, Motion, sorted};
use crate::object::{Classifier, Instances, Orbit};
use crate::tree::Combination;
use crate::universe::Universe;

/// The most cells, summed over the phases, of a part that is split into objects.
pub const MOST_SPLIT: u64 = 5_000_000;

/// A periodic part that is too much to list.
pub struct Machine {
    pub cells: Universe,
    pub motion: Motion,
}

pub struct Future<'a> {
    pub copier: Copier<'a>,
    /// `None` if the rule has no objects.
    pub classifier: Option<Classifier>,
    /// The age at the time 0 of the groups, and of the machines.
    pub age: u64,
    pub groups: Vec<Instances>,
    pub machines: Vec<Machine>,
}

impl<'a> Future<'a> {
    pub fn of_groups(copier: Copier<'a>, age: u64, groups: Vec<Instances>) -> Self {
        let classifier = Classifier::of(copier.start.rule()).ok();
        Self { copier, classifier, age, groups, machines: Vec::new() }
    }

    /// Of parts that never meet, and are each back after the period. They are at one even generation.
    pub fn of_parts(
        copier: Copier<'a>,
        (parts, period): (Vec<Universe>, u64),
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let mut future = Self::of_groups(copier, copier.age_of(&parts[0]), Vec::new());
        for cells in parts.into_iter().filter(|part| !part.is_extinct()) {
            let least = period::confirm(&cells, &period.into(), copier, monitor)?;
            let (motion, _) = least.expect("the prover has seen it come back");
            if let Some(Classifier { stepper, .. }) = &future.classifier
                && stepper.work((&motion.period * cells.population()).to_u64().unwrap_or(u64::MAX))
                    <= MOST_SPLIT
                && let Some(list) = copier.try_list(&cells)?
                && let Some(orbit) = Orbit::of(stepper, &list, period, monitor)?
            {
                future.groups.push(Instances::one(orbit));
            } else {
                future.machines.push(Machine { cells, motion });
            }
        }
        Ok(future)
    }

    pub fn time_of(&self, age: u64) -> i64 {
        age as i64 - self.age as i64
    }

    pub fn motions(&self) -> impl Iterator<Item = Motion> {
        let of_groups = self.groups.iter().map(|it| it.orbit.flight.motion());
        of_groups.chain(self.machines.iter().map(|it| it.motion.clone()))
    }

    /// The time after which all is in the same phase again.
    pub fn period(&self) -> BigUint {
        self.motions().fold(1u8.into(), |all: BigUint, it| all.lcm(&it.period))
    }

    /// The least period of the whole and its displacement, if all parts keep pace.
    pub fn motion(&self) -> Option<Motion> {
        let period = self.period();
        let mut ways = self.motions().map(|it| it.travel(&period.clone().into()));
        let [dx, dy] = ways.next().filter(|first| ways.all(|way| way == *first))?;
        Some(Motion { period: period.clone(), dx, dy })
    }

    /// The cells of the groups that are wanted.
    pub fn listed_at(
        &self,
        age: u64,
        is_wanted: impl Fn(&Orbit) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Vec<LiveCell>, Error> {
        let mut cells = Vec::new();
        if let Some(Classifier { stepper, .. }) = &self.classifier {
            for copies in self.groups.iter().filter(|it| is_wanted(&it.orbit)) {
                cells.extend(copies.placed(&copies.orbit.cells_at(
                    stepper,
                    self.time_of(age),
                    monitor,
                )?));
            }
        }
        Ok(sorted(cells))
    }

    /// Makes the bench a machine as it is at an age.
    pub fn wind(
        &self,
        machine: &Machine,
        age: u64,
        bench: &mut Universe,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let Machine { cells, motion } = machine;
        let (periods, rest) =
            BigInt::from(self.time_of(age)).div_mod_floor(&motion.period.clone().into());
        rewind(bench, cells)?;
        bench.advance_under(rest.magnitude().clone(), monitor)?;
        if motion.moves() {
            bench.shift(&(&motion.dx * &periods), &(&motion.dy * &periods))?;
        }
        Ok(())
    }

    /// The pattern at an age, with its ships or without.
    pub fn at(
        &self,
        (age, has_ships): (u64, bool),
        bench: &mut Universe,
        monitor: &mut Monitor,
    ) -> Result<Universe, Error> {
        let cells = self.listed_at(age, |orbit| has_ships || !orbit.moves(), monitor)?;
        let mut tree = self.copier.tree_of(&cells)?;
        for machine in self.machines.iter().filter(|it| has_ships || !it.motion.moves()) {
            self.wind(machine, age, bench, monitor)?;
            let source = bench.tree()?;
            let part = tree.store.import(&source.store, source.root)?;
            tree.root = tree.store.combine(tree.root, part, Combination::Union)?;
        }
        self.copier.of_tree(&tree, self.copier.start.generation() + age)
    }
}
