//! Splitting a periodic pattern into the parts that each evolve unchanged alone, as Catagolue does.
//!
//! Cells that ever touch form an island. Islands then act on each other in one way only: by
//! crowding a dead cell, in which some of them alone would cause a birth.

use std::collections::{BTreeMap, BTreeSet};

use super::clusters::{DisjointSets, Followed, Share, add_share, follow};
use super::{ListStepper, Orbit};
use crate::base::{Error, Monitor};
use crate::geometry::Cell;

/// By the four colour theorem, a split into more groups implies one into this many.
const MOST_COLOURS: u8 = 4;

/// A dead cell between islands, at an even or odd time.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    shares: Vec<Share>,
    parity: u64,
}

impl Gap {
    /// Whether there is a birth if only the chosen shares are there.
    fn gives_birth(&self, stepper: &ListStepper, is_chosen: impl Fn(usize, u32) -> bool) -> bool {
        let chosen =
            self.shares.iter().enumerate().filter(|(at, share)| is_chosen(*at, share.group));
        stepper.table(self.parity).next(chosen.fold(0, |bits, (_, share)| bits | share.bits))
    }

    fn matters(&self, stepper: &ListStepper) -> bool {
        (1..1 << self.shares.len())
            .any(|some| self.gives_birth(stepper, |at, _| some >> at & 1 != 0))
    }

    /// The gap with its groups renamed, or left out for `None`.
    fn regrouped(&self, mut rename: impl FnMut(u32) -> Option<u32>) -> Self {
        let mut shares = Vec::new();
        for share in &self.shares {
            if let Some(group) = rename(share.group) {
                add_share(&mut shares, group, share.bits);
            }
        }
        Self { shares, parity: self.parity }
    }
}

/// The cells of each part at time 0.
pub fn parts(
    stepper: &ListStepper,
    orbit: &Orbit,
    monitor: &mut Monitor,
) -> Result<Vec<Vec<Cell>>, Error> {
    let mut gaps = BTreeSet::new();
    let Followed { mut sets, ancestors, .. } =
        follow(stepper, &orbit.cells, orbit.period(), monitor, |_, shares, time| {
            let gap = Gap { shares: shares.to_vec(), parity: time % 2 };
            if gap.matters(stepper) {
                gaps.insert(gap);
            }
        })?;
    ancestors.into_iter().zip(0..).for_each(|(last, first)| sets.join(last, first));

    let mut tasks = vec![Vec::from_iter(gaps)];
    while let Some(gaps) = tasks.pop() {
        for component in components(join_pairs(stepper, gaps, &mut sets)) {
            monitor.spend(component.len())?;
            let Some(colours) = colour(stepper, &component, monitor)? else {
                component.iter().for_each(|gap| sets.join_all(&gap.shares));
                continue;
            };
            tasks.extend((0..MOST_COLOURS).map(|colour| {
                let within = |group| (colours[&group] == colour).then_some(group);
                component.iter().map(|gap| gap.regrouped(within)).collect()
            }));
        }
    }
    Ok(sets.groups(&orbit.cells))
}

/// Joins groups that need just each other. The gaps left over lie between three groups or more.
fn join_pairs(stepper: &ListStepper, mut gaps: Vec<Gap>, sets: &mut DisjointSets) -> Vec<Gap> {
    loop {
        let regrouped = gaps.iter().map(|gap| gap.regrouped(|group| Some(sets.root(group))));
        gaps = regrouped.filter(|gap| gap.matters(stepper)).collect();
        let pairs = gaps.iter().filter(|gap| gap.shares.len() == 2);
        if pairs.map(|gap| sets.join_all(&gap.shares)).count() == 0 {
            return gaps;
        }
    }
}

/// Numbers the groups of some gaps in the order in which they come up.
fn numbering(gaps: &[Gap]) -> BTreeMap<u32, u32> {
    let mut numbers = BTreeMap::new();
    for share in gaps.iter().flat_map(|gap| &gap.shares) {
        let next = numbers.len() as u32;
        numbers.entry(share.group).or_insert(next);
    }
    numbers
}

/// Sorts gaps into lots that have no group in common.
fn components(gaps: Vec<Gap>) -> impl Iterator<Item = Vec<Gap>> {
    let numbers = numbering(&gaps);
    let mut linked = DisjointSets::new(numbers.len());
    for gap in &gaps {
        linked.join_all(&gap.regrouped(|group| Some(numbers[&group])).shares);
    }
    let mut components = BTreeMap::<u32, Vec<Gap>>::new();
    for gap in gaps {
        components.entry(linked.root(numbers[&gap.shares[0].group])).or_default().push(gap);
    }
    components.into_values()
}

/// Gives the groups as few colours as possible, but at least two, so that no colour alone causes a
/// birth.
fn colour(
    stepper: &ListStepper,
    gaps: &[Gap],
    monitor: &mut Monitor,
) -> Result<Option<BTreeMap<u32, u8>>, Error> {
    let numbers = numbering(gaps);
    // A gap can be judged as soon as its last group has a colour.
    let mut due: Vec<Vec<Gap>> = numbers.iter().map(|_| Vec::new()).collect();
    for gap in gaps.iter().map(|gap| gap.regrouped(|group| Some(numbers[&group]))) {
        due[gap.shares.iter().map(|share| share.group as usize).max().unwrap_or(0)].push(gap);
    }
    for palette in 2..=MOST_COLOURS {
        let mut colours = vec![0];
        loop {
            monitor.spend(1)?;
            let is_sound = due[colours.len() - 1].iter().all(|gap| {
                let alone =
                    |colour| gap.gives_birth(stepper, |_, group| colours[group as usize] == colour);
                !(0..palette).any(alone)
            });
            if is_sound && colours.len() < due.len() {
                colours.push(0);
                continue;
            }
            if is_sound && colours.iter().any(|&colour| colour > 0) {
                let by_group = numbers.iter().map(|(&group, &at)| (group, colours[at as usize]));
                return Ok(Some(by_group.collect()));
            }
            colours.truncate(
                colours.iter().rposition(|&colour| colour + 1 < palette).map_or(0, |at| at + 1),
            );
            // The first group keeps colour 0, since swapping colours changes nothing.
            let [_, .., last] = &mut colours[..] else { break };
            *last += 1;
        }
    }
    Ok(None)
}
