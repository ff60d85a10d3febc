//! Proposing that a pattern is separate objects.

use num_integer::Integer;

use crate::analysis::prover::objects::Claim;
use crate::base::{Budget, Error, Monitor};
use crate::geometry::{Cell, LiveCell, moved, sorted};
use crate::object::{
    DisjointSets, ListStepper, Orbit, OrbitFinder, Patience, Survey, for_each_meeting,
};

const LONGEST_NEW_PERIOD: u64 = 256;

/// See [`Survey::as_it_runs`].
pub fn propose(
    stepper: &ListStepper,
    cells: &[LiveCell],
    (patience, follows_ships): (Patience, bool),
    budget: &Budget,
    monitor: &mut Monitor,
) -> Result<Option<Vec<Claim>>, Error> {
    if stepper.space().is_endless == [false; 2] {
        let period = patience.generations.min(patience.work / cells.len().max(1) as u64);
        return Ok(Some(vec![Claim { cells: cells.to_vec(), period }]));
    }
    let survey = Survey::as_it_runs(stepper, cells, (patience, follows_ships), budget, monitor)?;
    claims(stepper, survey, patience, monitor)
}

/// See [`Survey::as_it_stands`]. It takes longer, but also parts ships that follow in each other's wake.
pub fn propose_as_it_stands(
    stepper: &ListStepper,
    cells: &[LiveCell],
    patience: Patience,
    budget: &Budget,
    monitor: &mut Monitor,
) -> Result<Option<Vec<Claim>>, Error> {
    claims(
        stepper,
        Survey::as_it_stands(stepper, cells, patience, budget, monitor)?,
        patience,
        monitor,
    )
}

fn claims(
    stepper: &ListStepper,
    survey: Survey,
    patience: Patience,
    monitor: &mut Monitor,
) -> Result<Option<Vec<Claim>>, Error> {
    if !survey.active.is_empty() {
        return Ok(None);
    }
    // Those that keep pace and are close can only be proved together.
    let mut groups = survey.objects;
    loop {
        let copies = Vec::from_iter(
            groups.iter().flat_map(|it| it.places.iter().map(|&place| (&it.orbit, place))),
        );
        let mut sets = DisjointSets::new(copies.len());
        for_each_meeting(stepper, &groups, monitor, |[a, b], times| {
            if *times.end() == i128::MAX {
                sets.join(a, b);
            }
        })?;
        let is_final = sets.count == copies.len();
        let claims =
            Vec::from_iter(sets.groups(copies).iter().map(|group| together(group, patience)));
        if claims
            .iter()
            .any(|it| it.period.saturating_mul(it.cells.len() as u64) > 4 * patience.work)
        {
            return Ok(None);
        }
        // On a grid hulls count, and one grows by joining others.
        if is_final || stepper.grid().is_none() {
            return Ok(Some(claims));
        }
        let mut finder = OrbitFinder::new(stepper);
        for Claim { cells, period } in &claims {
            if finder.add(cells, *period, monitor)?.is_none() {
                return Ok(None);
            }
        }
        groups = finder.instances;
    }
}

fn together(group: &[(&Orbit, Cell)], patience: Patience) -> Claim {
    let period = group
        .iter()
        .fold(1, |all: u64, it| (all / all.gcd(&it.0.period())).saturating_mul(it.0.period()));
    // Oscillators that disturb each other can have another period together.
    let period = if group.len() > 1 {
        period.max(patience.generations.min(LONGEST_NEW_PERIOD))
    } else {
        period
    };
    Claim {
        cells: sorted(group.iter().flat_map(|(orbit, place)| moved(&orbit.cells, *place))),
        period,
    }
}
