//! What differs between a machine and itself one period on. However large the machine, that is
//! only the heads of its streams, and objects that are not in step with it.

use ahash::AHashSet;
use num_integer::Integer;

use super::ash::{Ash, periodic_clusters};
use super::copies::Copier;
use crate::base::{Error, Monitor};
use crate::geometry::Cell;
use crate::object::{Census, Classifier, Instances, ListStepper};
use crate::tree::Combination;
use crate::universe::Universe;

/// The times for which the objects are followed, in turn, to see them repeat.
const WINDOWS: [u64; 4] = [8, 48, 200, 512];
/// The most cells for a window, times its length.
const MOST_FOLLOWED: u64 = 2_000_000;

pub struct Change {
    /// The cells of the objects that are not back in their places.
    pub lost_cells: Vec<Cell>,
    /// Those objects, and those that are new. Their time 0 is `lead` generations later.
    pub lost: Vec<Instances>,
    pub gained: Vec<Instances>,
    pub lead: u64,
    pub window: u64,
    /// The spaceships that there are more of.
    pub emitted: Census,
}

impl Change {
    /// `None` unless all that differs is objects that repeat alone, and no spaceship has gone.
    pub fn between(
        stepper: &ListStepper,
        earlier: &Universe,
        later: &Universe,
        copier: Copier,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, Error> {
        let most = MOST_FOLLOWED / WINDOWS[0];
        let mut differing = copier.snapshot(earlier)?;
        differing.combine(later, Combination::ExclusiveOr)?;
        if differing.population() > most.into() {
            return Ok(None);
        }
        let differing = copier.list(&differing)?;
        let (Some(lost_cells), Some(gained_cells)) = (
            clusters_at(&differing, earlier, most, monitor)?,
            clusters_at(&differing, later, most, monitor)?,
        ) else {
            return Ok(None);
        };
        let cells = lost_cells.len().max(gained_cells.len()) as u64;
        for window in WINDOWS.into_iter().filter(|window| window * cells <= MOST_FOLLOWED) {
            let lead = window / 4 * 2;
            if let Some(lost) = periodic_clusters(stepper, &lost_cells, (lead, window), monitor)?
                && let Some(gained) =
                    periodic_clusters(stepper, &gained_cells, (lead, window), monitor)?
            {
                let (before, after) =
                    (ships(stepper, &lost, monitor)?, ships(stepper, &gained, monitor)?);
                let change = |emitted| Self { lost_cells, lost, gained, lead, window, emitted };
                return Ok(after.gain_over(&before).map(change));
            }
        }
        Ok(None)
    }

    /// Whether it is only what a gun does: nothing more stands than before, and the ships that have
    /// moved will not meet. Otherwise something reacts far out, though it is idle at both times.
    pub fn is_only_escape(
        &self,
        stepper: &ListStepper,
        monitor: &mut Monitor,
    ) -> Result<bool, Error> {
        let ships = self.gained.iter().filter(|it| it.orbit.moves()).cloned().collect();
        let ash = Ash::new(stepper, ships, 0, self.window, monitor)?;
        Ok(standing(&self.gained) <= standing(&self.lost)
            && ash.is_none_or(|ash| ash.encounter.is_none()))
    }

    /// The common period of the objects that stay where they are.
    pub fn standing_period(&self) -> u64 {
        let standing = self.lost.iter().chain(&self.gained).filter(|it| !it.orbit.moves());
        standing.fold(1, |all: u64, it| all.lcm(&it.orbit.period()).min(1 << 24))
    }
}

/// How many of these objects stay where they are.
pub fn standing(all: &[Instances]) -> usize {
    all.iter().filter(|it| !it.orbit.moves()).map(|it| it.places.len()).sum()
}

pub fn ships(
    stepper: &ListStepper,
    all: &[Instances],
    monitor: &mut Monitor,
) -> Result<Census, Error> {
    Classifier::new(stepper).count(all.iter().filter(|it| it.orbit.moves()), monitor)
}

/// The cells of a pattern that are linked to some seeds by steps of up to two cells, in reading order,
/// unless there are more than `most`.
fn clusters_at(
    seeds: &[Cell],
    pattern: &Universe,
    most: u64,
    monitor: &mut Monitor,
) -> Result<Option<Vec<Cell>>, Error> {
    let (tree, mut open, mut found) = (pattern.tree()?, seeds.to_vec(), AHashSet::new());
    found.extend(seeds.iter().filter(|&&seed| tree.is_alive(seed)));
    while let Some(centre) = open.pop() {
        monitor.spend(25)?;
        for near in (0..25).map(|at| centre + Cell { x: at % 5 - 2, y: at / 5 - 2 }) {
            if tree.is_alive(near) && found.insert(near) {
                open.push(near);
            }
        }
        if found.len() as u64 > most {
            return Ok(None);
        }
    }
    let mut cells = Vec::from_iter(found);
    cells.sort_unstable();
    Ok(Some(cells))
}
