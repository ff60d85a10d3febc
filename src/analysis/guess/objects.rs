//! Proposing that a pattern is separate objects.

use num_integer::Integer;

use crate::analysis::prover::objects::Claim;
use crate::base::{Budget, Error, Monitor};
use crate::geometry::{Flight, LiveCell, corners, moved, sorted};
use crate::object::{DisjointSets, ListStepper, Patience, Survey, for_each_close_pair};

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
    if !survey.active.is_empty() {
        return Ok(None);
    }
    let (mut claims, mut flights) = (Vec::new(), Vec::new());
    for copies in &survey.objects {
        let claim = |&place| Claim {
            cells: moved(&copies.orbit.cells, place),
            period: copies.orbit.period(),
        };
        claims.extend(copies.places.iter().map(claim));
        flights.extend(copies.flights());
    }
    // The prover tells groups apart by their hulls.
    loop {
        let mut sets = DisjointSets::new(claims.len());
        for_each_close_pair(&flights, stepper.space(), monitor, |[a, b], _| {
            if flights[a].keeps_pace_with(&flights[b]) {
                sets.join(a, b);
            }
        })?;
        if sets.count == claims.len() {
            let work = |it: &Claim| it.period.saturating_mul(it.cells.len() as u64);
            return Ok(claims.iter().all(|it| work(it) <= 4 * patience.work).then_some(claims));
        }
        (claims, flights) =
            sets.groups(claims.into_iter().zip(flights)).into_iter().map(merged).unzip();
    }
}

fn merged(group: Vec<(Claim, Flight)>) -> (Claim, Flight) {
    let hull = corners(group.iter().flat_map(|it| it.1.hull)).unwrap_or_default();
    let period = group
        .iter()
        .fold(1, |all: u64, it| (all / all.gcd(&it.0.period)).saturating_mul(it.0.period));
    let flight = Flight { hull, ..group[0].1 };
    (Claim { cells: sorted(group.into_iter().flat_map(|it| it.0.cells)), period }, flight)
}
