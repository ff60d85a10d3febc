//! The cross-check: the same run on the fast engine and on the naive stepper, cell for cell.

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};

use super::Universe;
use crate::base::{Engine, Error, Monitor, Progress};
use crate::engine::naive::{CellMap, states_of};
use crate::tree::Tree;

impl Universe {
    /// Like [`advance_with`](Self::advance_with), but also runs a naive stepper that shares no code
    /// with the engines, and compares every cell at the end.
    ///
    /// A difference is traced back to where it began, and returned as [`Error::Mismatch`]. A run
    /// that is too large for the naive stepper is refused with [`Error::Limit`], which says what
    /// would fit, and the universe is then unchanged.
    pub fn advance_verified(
        &mut self,
        generations: impl Into<BigUint>,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.verify(generations.into(), &mut self.monitor().observed_by(&mut observer), Self::drive)
    }

    fn verify(
        &mut self,
        generations: BigUint,
        monitor: &mut Monitor,
        engine: impl Fn(&mut Self, BigUint, &mut Monitor) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let rule = self.rule().clone();
        let mut agreed = CellMap::of_tree(&*self.tree()?, &rule, self.generation())?;
        let start = self.try_clone()?;
        let expected = start.run_naively(&agreed, &generations, monitor)?;
        engine(self, generations.clone(), monitor)?;
        let Some(mut cell) = self.first_difference_from(&expected)? else {
            return Ok(());
        };

        // Each probe is one call from the start, since a fault may need large steps to show.
        let (mut good, mut bad) = (BigUint::ZERO, generations);
        while &good + 1u8 < bad {
            let middle: BigUint = (&good + &bad) / 2u8;
            let expected = start.run_naively(&agreed, &(&middle - &good), monitor)?;
            let mut probe = start.try_clone()?;
            engine(&mut probe, middle.clone(), monitor)?;
            match probe.first_difference_from(&expected)? {
                Some(earlier) => (bad, cell) = (middle, earlier),
                None => (good, agreed) = (middle, expected),
            }
        }
        Err(Error::Mismatch { generation: start.generation() + bad, x: cell.0, y: cell.1 })
    }

    /// The cells after some generations. To the observer this is one step, that leaves `self` as it is.
    fn run_naively<'a>(
        &self,
        map: &CellMap<'a>,
        generations: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<CellMap<'a>, Error> {
        let total = num_traits::ToPrimitive::to_f64(generations).unwrap_or(f64::INFINITY);
        let mut map = map.clone();
        let done = map.run(generations, self.settings().memory, &mut |done| {
            let update = |progress: &mut Progress| {
                progress.stand_at(self.generation(), Engine::Naive, self.memory_used());
                progress.step_target += generations;
                progress.step_done = done as f64 / total;
            };
            monitor.report(false, update).is_ok()
        })?;
        if done == *generations { Ok(map) } else { Err(Error::Cancelled) }
    }

    fn first_difference_from(&self, map: &CellMap) -> Result<Option<(BigInt, BigInt)>, Error> {
        let (tree, expected) = (self.tree()?, map.cells());
        if tree.population() == expected.len().into()
            && states_of(&tree).as_ref() == Some(&expected)
        {
            return Ok(None);
        }
        let expected = Tree::from_states(expected, self.settings().budget(), self.rule().states())?;
        Ok(tree.difference(&expected)?.first_cell()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn go_on(_: &Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    #[test]
    fn the_classic_methuselahs_are_within_the_bound() {
        for (rle, lifespan, population) in
            [("b2o$2o$bo!", 1103u32, 116u32), ("bo$3bo$2o2b3o!", 5206, 633)]
        {
            let mut universe: Universe = rle.parse().unwrap();
            universe.advance_verified(lifespan, go_on).unwrap();
            assert_eq!(universe.population(), population.into());
        }
    }

    #[test]
    fn a_run_beyond_the_bound_is_refused_untouched() {
        let mut universe: Universe = "b2o$2o$bo!".parse().unwrap();
        assert!(matches!(universe.advance_verified(u64::MAX, go_on), Err(Error::Limit(_))));
        assert_eq!(*universe.generation(), BigUint::ZERO);
    }

    #[test]
    fn a_faulty_engine_is_caught_where_it_first_goes_wrong() {
        let mut glider: Universe = "#CXRLE Gen=100\nx=3,y=3\nbo$2bo$3o!".parse().unwrap();
        let result =
            glider.verify(1000u32.into(), &mut Monitor::default(), |universe, generations, _| {
                let slips = generations >= 40u8.into();
                universe.advance(generations)?;
                universe.shift(&i32::from(slips).into(), &BigInt::ZERO)
            });
        let Err(Error::Mismatch { generation, x, y }) = result else { panic!("{result:?}") };
        assert_eq!((generation, x, y), (140u8.into(), 11.into(), 10.into()));
    }
}
