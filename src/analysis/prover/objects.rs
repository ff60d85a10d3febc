//! The proof that a pattern is separate objects, which may each have a period of their own.
//!
//! A cell's fate depends on its neighbourhood alone. So groups that never share a neighbour each
//! evolve as they would alone.

use crate::base::{Error, Monitor};
use crate::geometry::{LiveCell, sorted};
use crate::object::{Instances, ListStepper, OrbitFinder, for_each_meeting, nearest_clash};

/// Cells that are claimed to be back within a period.
#[derive(Clone)]
pub struct Claim {
    pub cells: Vec<LiveCell>,
    pub period: u64,
}

/// Groups that each repeat alone. Times count from the pattern that was given.
pub struct Apart {
    pub groups: Vec<Instances>,
    /// Start and end of the first encounter that cannot be ruled out. Without one, it has settled.
    pub encounter: Option<(i128, i128)>,
    /// No two groups have been close since this time.
    pub since: i128,
}

pub fn prove(
    stepper: &ListStepper,
    real: &[LiveCell],
    claims: &[Claim],
    monitor: &mut Monitor,
) -> Result<Option<Apart>, Error> {
    if sorted(claims.iter().flat_map(|claim| claim.cells.iter().copied())) != real {
        return Ok(None);
    }
    let mut finder = OrbitFinder::new(stepper);
    for Claim { cells, period } in claims {
        if !cells.is_sorted() || finder.add(cells, *period, monitor)?.is_none() {
            return Ok(None);
        }
    }
    let (mut encounter, mut since) = (None, i128::MIN);
    for_each_meeting(stepper, &finder.instances, monitor, |_, times| {
        let (first, last) = times.into_inner();
        if last < 0 {
            since = since.max(last + 1);
        } else if encounter.is_none_or(|known| (first, last) < known) {
            encounter = Some((first, last));
        }
    })?;
    // Two that are close and keep pace will never be seen to part.
    let is_endless = encounter.is_some_and(|(_, last)| last == i128::MAX);
    Ok((!is_endless).then_some(Apart { groups: finder.instances, encounter, since }))
}

impl Apart {
    /// Goes through every encounter step by step, and drops them if no group is ever disturbed.
    pub fn with_passes_checked(
        mut self,
        stepper: &ListStepper,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        if self.encounter.is_some() && stepper.grid().is_none() {
            match nearest_clash(stepper, &self.groups, 0..=i128::MAX, monitor) {
                Ok(None) => self.encounter = None,
                Ok(Some(_)) | Err(Error::Limit(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self)
    }
}
