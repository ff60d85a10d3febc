//! Which periodic groups ever come within reach of each other, and when.

use std::ops::RangeInclusive;

use super::{Instances, ListStepper, Orbit};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Flight};

/// Visits each two copies that may do so, numbered in the order of the groups and their places. For
/// two that keep pace the times are all times.
///
/// They are judged by their hulls, or if they keep pace on the plane by their envelopes.
pub fn for_each_meeting(
    stepper: &ListStepper,
    groups: &[Instances],
    monitor: &mut Monitor,
    mut visit: impl FnMut([usize; 2], RangeInclusive<i128>),
) -> Result<(), Error> {
    let copies = Vec::from_iter(
        groups.iter().flat_map(|it| it.places.iter().map(|&place| (&it.orbit, place))),
    );
    let flights: Vec<Flight> = groups.iter().flat_map(Instances::flights).collect();
    let mut fleets: Vec<Vec<usize>> = Vec::new();
    for (index, flight) in flights.iter().enumerate() {
        match fleets.iter_mut().find(|fleet| flights[fleet[0]].keeps_pace_with(flight)) {
            Some(fleet) => fleet.push(index),
            None => fleets.push(vec![index]),
        }
    }
    // Within a fleet, only those that are level along one axis have to be compared.
    let space = stepper.space();
    let axis = usize::from(space.is_endless[1]);
    let ends = |index: usize| flights[index].hull.map(|corner| corner.axes()[axis]);
    fleets.iter_mut().for_each(|fleet| fleet.sort_by_key(|&index| ends(index)));
    for (number, fleet) in fleets.iter().enumerate() {
        for (at, &ours) in fleet.iter().enumerate() {
            let is_level = |&&theirs: &&usize| {
                !space.is_endless[axis] || ends(theirs)[0] <= ends(ours)[1] + space.reach
            };
            for &theirs in
                fleet[at + 1..].iter().take_while(is_level).chain(fleets[..number].iter().flatten())
            {
                monitor.spend(1)?;
                if let Some(times) = flights[ours].close_times(&flights[theirs], space)
                    && (*times.end() < i128::MAX
                        || stepper.grid().is_some()
                        || envelopes_are_close(stepper, copies[ours], copies[theirs], monitor)?)
                {
                    visit([ours, theirs], times);
                }
            }
        }
    }
    Ok(())
}

fn envelopes_are_close(
    stepper: &ListStepper,
    (ours, our_place): (&Orbit, Cell),
    (theirs, their_place): (&Orbit, Cell),
    monitor: &mut Monitor,
) -> Result<bool, Error> {
    let (ours, theirs) = (ours.envelope(stepper, monitor)?, theirs.envelope(stepper, monitor)?);
    let (few, many, way) = match ours.len() <= theirs.len() {
        true => (ours, theirs, our_place - their_place),
        false => (theirs, ours, their_place - our_place),
    };
    let reach = stepper.space().reach;
    monitor.spend(few.len() * reach as usize)?;
    let has_cell = |row: Cell| {
        let [left, right] = [-reach, reach].map(|x| row + Cell { x, y: 0 });
        many.get(many.partition_point(|&cell| cell < left)).is_some_and(|&cell| cell <= right)
    };
    Ok(few.iter().any(|&cell| (-reach..=reach).any(|y| has_cell(cell + way + Cell { x: 0, y }))))
}
