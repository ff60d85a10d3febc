//! Which periodic groups ever come within reach of each other, and when.

use std::ops::RangeInclusive;

use ahash::AHashMap;
use num_integer::Integer;

use super::{Instances, ListStepper, Orbit};
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Flight, moved, sorted};

/// In the order of the groups and their places.
fn numbered_copies(groups: &[Instances]) -> Vec<(&Orbit, Cell)> {
    groups.iter().flat_map(|it| it.places.iter().map(|&place| (&it.orbit, place))).collect()
}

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
    let copies = numbered_copies(groups);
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

/// Two copies, numbered as for [`for_each_meeting`], that do not step from `time` as they would alone.
#[derive(Clone, Copy)]
pub struct Clash {
    pub time: i64,
    pub pair: [usize; 2],
}

/// Of the clashes at these times, which lie on one side of 0, the nearest to 0. This is exact: groups
/// may pass as close as they like.
pub fn nearest_clash(
    stepper: &ListStepper,
    groups: &[Instances],
    times: RangeInclusive<i128>,
    monitor: &mut Monitor,
) -> Result<Option<Clash>, Error> {
    let copies = numbered_copies(groups);
    let (mut meetings, mut partners) = (Vec::new(), AHashMap::<usize, Vec<_>>::new());
    for_each_meeting(stepper, groups, monitor, |[a, b], close| {
        partners.entry(a).or_default().push((b, close.clone()));
        partners.entry(b).or_default().push((a, close.clone()));
        meetings.push(([a, b], close));
    })?;
    let disturb = |members: &[usize], time: i64, monitor: &mut Monitor| {
        let [mut now, mut next] = [Vec::new(), Vec::new()];
        for &(orbit, place) in members.iter().map(|&at| &copies[at]) {
            now.extend(moved(&orbit.cells_at(stepper, time, monitor)?, place));
            next.extend(moved(&orbit.cells_at(stepper, time + 1, monitor)?, place));
        }
        let now = sorted(now);
        let overlap = now.windows(2).any(|pair| pair[0].at == pair[1].at);
        Ok::<_, Error>(
            overlap || stepper.step(&now, time.rem_euclid(2) as u64, monitor)? != sorted(next),
        )
    };

    let mut nearest: Option<Clash> = None;
    for (pair, close) in meetings {
        let (first, last) = (*close.start().max(times.start()), *close.end().min(times.end()));
        // Two that keep pace go through all that they do in a common period.
        let [ours, theirs] = pair.map(|at| i128::from(copies[at].0.period()));
        let most = if *close.end() == i128::MAX { ours.lcm(&theirs) - 1 } else { i128::MAX };
        for count in 0..=last.saturating_sub(first).min(most) {
            let time = if last < 0 { last - count } else { first + count };
            let time = i64::try_from(time).ok().filter(|it| it.unsigned_abs() < 1 << 62);
            let time = time.ok_or_else(Error::too_far_out)?;
            if nearest.is_some_and(|known| known.time.abs() <= time.abs()) {
                break;
            }
            // A third can cause a birth, or prevent one.
            let (mut crowd, mut pairs, mut done) = (pair.to_vec(), vec![pair], 0);
            while let Some(&member) = crowd.get(done) {
                for (other, _) in partners[&member].iter().filter(|it| it.1.contains(&time.into()))
                {
                    pairs.push([member, *other]);
                    crowd.extend(Some(*other).filter(|it| !crowd.contains(it)));
                }
                done += 1;
            }
            if disturb(&crowd, time, monitor)? {
                let culprits =
                    pairs.into_iter().find(|it| matches!(disturb(it, time, monitor), Ok(true)));
                nearest = Some(Clash { time, pair: culprits.unwrap_or(pair) });
            }
        }
    }
    Ok(nearest)
}
