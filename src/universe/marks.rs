//! The marks of History and Super patterns, which are stepped only for what is saved or drawn.
//!
//! Odd states follow the base rule. So a pattern is read as its live cells in that rule, which is
//! what measures and analysis see, and the marked cells wait beside it at the generation of the file.

use std::sync::{Arc, Mutex, PoisonError};

use num_traits::CheckedSub;

use super::Universe;
use crate::base::{Control, Error, Monitor, Progress};
use crate::format::WALL;
use crate::rule::Rule;
use crate::tree::Combination;

#[derive(Clone)]
pub(super) enum Aside {
    Nothing,
    /// The same pattern with its marks, at this generation or an earlier one. Copies share it.
    Marks(Arc<Mutex<Universe>>),
    /// There were marks, but the cells have been edited since.
    Outdated,
}

impl Aside {
    pub(super) fn outdate(&mut self) {
        if matches!(self, Self::Marks(_)) {
            *self = Self::Outdated;
        }
    }
}

impl Universe {
    /// Goes over to the History or Super rule that the pattern was read from, and steps its marks up
    /// to this generation. Saving as RLE or macrocell does that to a copy.
    ///
    /// Returns false if no marks were set aside, or if the cells have been edited without them.
    ///
    /// ```
    /// let mut blinker: life_explorer::Universe = "x = 3, y = 1, rule = LifeHistory\n3A!".parse()?;
    /// blinker.advance(1u8)?;
    /// assert_eq!(blinker.population(), 3u8.into());
    /// blinker.restore_marks()?;
    /// assert_eq!(blinker.population(), 5u8.into());
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn restore_marks(&mut self) -> Result<bool, Error> {
        Ok(self.marked()?.map(|marked| *self = marked).is_some())
    }

    /// A copy as [`restore_marks`](Self::restore_marks) would leave it, if there are marks.
    pub fn marked(&self) -> Result<Option<Self>, Error> {
        self.marked_under(&self.settings.control)
    }

    pub(super) fn marked_under(&self, control: &Control) -> Result<Option<Self>, Error> {
        let Aside::Marks(shared) = &self.aside else { return Ok(None) };
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let mut marked = lock().try_clone()?;
        let Some(behind) = self.generation.checked_sub(&marked.generation) else { return Ok(None) };
        marked.set_settings(&self.settings)?;
        marked.metadata.clone_from(&self.metadata);
        if behind.bits() > 0 {
            let monitor = Monitor::new(control.clone(), Progress::default());
            marked.drive(behind, &mut monitor.doing("stepping the marks"))?;
            marked.make_room()?;
            // A series of snapshots goes on from the latest, unless a copy is still at an earlier one.
            if Arc::strong_count(shared) == 1 {
                *lock() = marked.try_clone()?;
            }
        }
        Ok(Some(marked))
    }

    /// Forgets the marks that were set aside, and says whether there were any.
    pub fn drop_marks(&mut self) -> bool {
        !matches!(std::mem::replace(&mut self.aside, Aside::Nothing), Aside::Nothing)
    }

    /// The live cells of a History or Super pattern, in its base rule. `None` under any other rule,
    /// or if it has a wall, which no base rule can stand for.
    pub fn without_marks(&self) -> Result<Option<Self>, Error> {
        match self.rule.without_marks() {
            Some(base) if !self.state_counts()?.contains_key(&WALL) => {
                self.mapped(base, |state| state % 2).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Gives two-state cells the marks that another pattern has in the same places, to be saved
    /// with them. A mark is left out where it is for a live cell and this one is dead, or the reverse.
    pub fn take_marks_of(&mut self, other: &Self) -> Result<(), Error> {
        let Some(rule) = self.rule.with_marks_of(&other.rule) else { return Ok(()) };
        let with_parity =
            |odd| other.mapped(rule.clone(), move |state| if state % 2 == odd { state } else { 0 });
        let mut marked = self.mapped(rule.clone(), |state| state)?;
        for (odd, against_live) in [(0, Combination::Difference), (1, Combination::Intersection)] {
            let mut marks = with_parity(odd)?;
            marks.combine(self, against_live)?;
            marked.combine(&marks, Combination::Union)?;
        }
        self.aside = Aside::Marks(Arc::new(Mutex::new(marked)));
        Ok(())
    }

    /// The live cells in the base rule, with this pattern beside them.
    pub(super) fn with_marks_aside(self) -> Result<Self, Error> {
        let Some(base) = self.without_marks()? else { return Ok(self) };
        Ok(Self { aside: Aside::Marks(Arc::new(Mutex::new(self))), ..base })
    }

    fn mapped(&self, rule: Rule, map: impl Fn(u8) -> u8) -> Result<Self, Error> {
        let tree = self.walk(|tree| Ok(tree.map_states(rule.states(), &map)?))?;
        let copy = Self::from_tree(tree, rule, self.generation.clone(), &self.settings)?;
        Ok(Self { metadata: self.metadata.clone(), ..copy })
    }
}
