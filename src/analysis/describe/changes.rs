//! The standing objects that a pattern has lost and gained.

use num_bigint::BigUint;

use crate::analysis::Changes;
use crate::analysis::copies::Copier;
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, LiveCell, moved, sorted};
use crate::object::{Classifier, Inventory, Orbit, Patience, Survey, clusters};
use crate::universe::Universe;

/// A larger pattern is not taken apart.
const MOST_CELLS: u32 = 200_000;
/// Patience is as for so many cells at most.
const MOST_FOLLOWED: usize = 4096;
/// A catalyst is disturbed now and then, and a gun makes blocks that it deletes again. So an object has
/// to be gone, or to be there, in up to so many phases.
const PHASES: u64 = 8;

/// `None` if no object stood at the start. `standing` gives what is left, wound back to a young age.
/// It holds from the age `settled` on, and no part of it has a period above `longest`.
pub fn changes(
    (copier, classifier): (Copier, &Classifier),
    (settled, longest): (u64, u64),
    mut standing: impl FnMut(u64, &mut Monitor) -> Result<Universe, Error>,
    is_emitted: impl Fn(Cell) -> bool,
    monitor: &mut Monitor,
) -> Result<Option<Changes>, Error> {
    let (start, stepper) = (copier.start, &classifier.stepper);
    let listed = |pattern: &Universe| match pattern.population() <= MOST_CELLS.into() {
        true => copier.try_list(pattern),
        false => Ok(None),
    };
    let standing_objects = |cells: &[LiveCell], monitor: &mut Monitor| {
        let patience = Patience::brief(cells.len().min(MOST_FOLLOWED));
        let survey = Survey::as_it_stands(stepper, cells, patience, &copier.budget(), monitor)?;
        classifier.inventory(survey.objects.iter().filter(|it| !it.orbit.moves()), monitor)
    };
    let Some(first) = listed(start)?.filter(|_| !start.rule().is_odd_time(start.generation()))
    else {
        return Ok(None);
    };
    // One cluster that repeats has no ending.
    if clusters(stepper, &first, monitor)?.len() == 1 {
        return Ok(None);
    }
    let mut lost = standing_objects(&first, monitor)?;
    if lost.0.is_empty() {
        return Ok(None);
    }
    let Some(last) = listed(&standing(0, monitor)?)? else { return Ok(None) };
    let (before, mut gained) = (lost.clone(), standing_objects(&last, monitor)?);
    let (old, new) = (placed(&before), placed(&gained));
    let is_in = |cells: &[LiveCell], part: &[LiveCell], place: Cell| {
        part.iter().all(|&cell| cells.binary_search(&(cell + place)).is_ok())
    };
    let is_among = |all: &[Vec<LiveCell>], orbit: &Orbit, place: Cell| {
        all.binary_search(&moved(&orbit.cells, place)).is_ok()
    };
    lost.retain(|orbit, place| !is_among(&new, orbit, place));
    gained.retain(|orbit, place| {
        !is_among(&old, orbit, place)
            && !is_emitted(orbit.cells[0].at + place)
            && !is_in(&first, &orbit.cells, place)
    });
    // An object that has become part of a new one is lost, but one that is merely in use is not.
    let gained_cells = sorted(placed(&gained).concat());

    let phases = if longest <= 2 { 1 } else { PHASES.min(longest) };
    for age in (0..phases).map(|phase| phase * longest / phases) {
        if lost.0.is_empty() && gained.0.is_empty() {
            break;
        }
        let Some(cells) = listed(&standing(age, monitor)?)? else { break };
        for (inventory, is_wanted_if_there) in [(&mut lost, false), (&mut gained, true)] {
            for copies in inventory.0.iter_mut().map(|it| &mut it.copies) {
                let (first, now) =
                    (&copies.orbit.cells, copies.orbit.cells_at(stepper, age as i64, monitor)?);
                copies.places.retain(|&place| {
                    let is_absorbed = !is_wanted_if_there && is_in(&gained_cells, first, place);
                    is_absorbed || is_in(&cells, &now, place) == is_wanted_if_there
                });
            }
        }
    }
    let mut objects = |inventory: &Inventory, age: u64| {
        let generation: BigUint = start.generation() + age;
        inventory.objects(stepper, (age as i64, &generation), monitor)
    };
    Ok(Some(Changes { lost: objects(&lost, 0)?, gained: objects(&gained, settled)? }))
}

/// The cells of each object, in order.
fn placed(inventory: &Inventory) -> Vec<Vec<LiveCell>> {
    let copies = inventory.0.iter().map(|it| &it.copies);
    let mut all = Vec::from_iter(
        copies.flat_map(|it| it.places.iter().map(|&place| moved(&it.orbit.cells, place))),
    );
    all.sort_unstable();
    all
}
