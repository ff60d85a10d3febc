//! Splitting a periodic pattern into the parts that each evolve unchanged alone, as Catagolue does.
//!
//! Cells that ever touch form an island. Islands then act on each other in one way only: by
//! crowding a dead cell, in which some of them alone would cause a birth.

use std::collections::{BTreeMap, BTreeSet};

use super::stepper::Sum;
use super::{DisjointSets, ListStepper, Orbit};
use crate::base::{Error, Monitor};
use crate::geometry::LiveCell;

/// A gap between more islands than this joins them. Only a greater range has such gaps.
const MOST_SHARES: usize = 8;
/// By the four colour theorem, a split into more groups implies one into this many.
const MOST_COLOURS: u8 = 4;

/// The part of a neighbourhood that one group supplies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Share {
    group: usize,
    sum: Sum,
}

fn add_share(shares: &mut Vec<Share>, group: usize, sum: Sum) {
    match shares.iter_mut().find(|share| share.group == group) {
        Some(share) => share.sum += sum,
        None => shares.push(Share { group, sum }),
    }
}

fn join_all(sets: &mut DisjointSets, shares: &[Share]) {
    shares.windows(2).for_each(|pair| sets.join(pair[0].group, pair[1].group));
}

/// A dead cell between islands, at an even or odd time.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    shares: Vec<Share>,
    parity: u64,
}

impl Gap {
    /// Whether there is a birth if only the chosen shares are there.
    fn gives_birth(&self, stepper: &ListStepper, is_chosen: impl Fn(usize, usize) -> bool) -> bool {
        let chosen =
            self.shares.iter().enumerate().filter(|(at, share)| is_chosen(*at, share.group));
        stepper.fate(chosen.map(|(_, share)| share.sum).sum(), self.parity) != 0
    }

    fn matters(&self, stepper: &ListStepper) -> bool {
        (1..1 << self.shares.len())
            .any(|some| self.gives_birth(stepper, |at, _| some >> at & 1 != 0))
    }

    /// The gap with its groups renamed, or left out for `None`.
    fn regrouped(&self, mut rename: impl FnMut(usize) -> Option<usize>) -> Self {
        let mut shares = Vec::new();
        for share in &self.shares {
            if let Some(group) = rename(share.group) {
                add_share(&mut shares, group, share.sum);
            }
        }
        Self { shares, parity: self.parity }
    }
}

pub struct Split {
    /// The cells of each at time 0.
    pub parts: Vec<Vec<LiveCell>>,
    /// Whether there may have been other ways to split.
    pub was_chosen: bool,
}

/// Joins the cells of time 0 whose descendants touch, in one generation or from one to the next, and
/// lists the gaps that matter.
fn islands(
    stepper: &ListStepper,
    orbit: &Orbit,
    monitor: &mut Monitor,
) -> Result<(DisjointSets, BTreeSet<Gap>), Error> {
    let (mut cells, mut sets) = (orbit.cells.clone(), DisjointSets::new(orbit.cells.len()));
    let (mut labels, mut gaps) = (Vec::from_iter(0..cells.len()), BTreeSet::new());
    let mut gap = Gap { shares: Vec::new(), parity: 0 };
    for time in 0..orbit.period() {
        if sets.count == 1 {
            return Ok((sets, BTreeSet::new()));
        }
        monitor.spend((4 * stepper.range() as u64 * stepper.work(cells.len() as u64)) as usize)?;
        let mut next = (Vec::with_capacity(cells.len()), Vec::with_capacity(cells.len()));
        gap.parity = time % 2;
        stepper.scan(
            &cells,
            #[inline(always)]
            |near| {
                let (at, sum, mut owners) =
                    (near.centre, near.sum, near.members().map(|(index, _)| labels[index]));
                let (state, label) = (stepper.fate(sum, time), owners.next().unwrap_or_default());
                if owners.any(|other| other != label) {
                    gap.shares.clear();
                    for (index, &cell) in near.members().rev() {
                        add_share(
                            &mut gap.shares,
                            sets.root(labels[index]),
                            stepper.term(at, cell),
                        );
                    }
                    if state != 0 || ListStepper::centre(sum) != 0 || gap.shares.len() > MOST_SHARES
                    {
                        join_all(&mut sets, &gap.shares);
                    } else if gap.shares.len() > 1 && !gaps.contains(&gap) && gap.matters(stepper) {
                        gaps.insert(Gap { shares: gap.shares.clone(), ..gap });
                    }
                }
                if state != 0 {
                    next.0.push(LiveCell { at, state });
                    next.1.push(sets.root(label));
                }
            },
        );
        (cells, labels) = next;
    }
    labels.into_iter().enumerate().for_each(|(first, last)| sets.join(last, first));
    Ok((sets, gaps))
}

pub fn parts(stepper: &ListStepper, orbit: &Orbit, monitor: &mut Monitor) -> Result<Split, Error> {
    let ((mut sets, gaps), mut was_chosen) = (islands(stepper, orbit, monitor)?, false);
    let mut tasks = vec![Vec::from_iter(gaps)];
    while let Some(gaps) = tasks.pop() {
        for component in components(join_pairs(stepper, gaps, &mut sets)) {
            monitor.spend(component.len())?;
            was_chosen = true;
            let Some(colours) = colour(stepper, &component, monitor)? else {
                component.iter().for_each(|gap| join_all(&mut sets, &gap.shares));
                continue;
            };
            tasks.extend((0..MOST_COLOURS).map(|colour| {
                let within = |group| (colours[&group] == colour).then_some(group);
                component.iter().map(|gap| gap.regrouped(within)).collect()
            }));
        }
    }
    Ok(Split { parts: sets.groups(orbit.cells.iter().copied()), was_chosen })
}

/// Joins groups that need just each other. The gaps left over lie between three groups or more.
fn join_pairs(stepper: &ListStepper, mut gaps: Vec<Gap>, sets: &mut DisjointSets) -> Vec<Gap> {
    loop {
        let regrouped = gaps.iter().map(|gap| gap.regrouped(|group| Some(sets.root(group))));
        gaps = regrouped.filter(|gap| gap.matters(stepper)).collect();
        let pairs = gaps.iter().filter(|gap| gap.shares.len() == 2);
        if pairs.map(|gap| join_all(sets, &gap.shares)).count() == 0 {
            return gaps;
        }
    }
}

/// Numbers the groups of some gaps in the order in which they come up.
fn numbering(gaps: &[Gap]) -> BTreeMap<usize, usize> {
    let mut numbers = BTreeMap::new();
    for share in gaps.iter().flat_map(|gap| &gap.shares) {
        let next = numbers.len();
        numbers.entry(share.group).or_insert(next);
    }
    numbers
}

/// Sorts gaps into lots that have no group in common.
fn components(gaps: Vec<Gap>) -> impl Iterator<Item = Vec<Gap>> {
    let numbers = numbering(&gaps);
    let mut linked = DisjointSets::new(numbers.len());
    for gap in &gaps {
        join_all(&mut linked, &gap.regrouped(|group| Some(numbers[&group])).shares);
    }
    let mut components = BTreeMap::<usize, Vec<Gap>>::new();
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
) -> Result<Option<BTreeMap<usize, u8>>, Error> {
    let numbers = numbering(gaps);
    // A gap can be judged as soon as its last group has a colour.
    let mut due: Vec<Vec<Gap>> = numbers.iter().map(|_| Vec::new()).collect();
    for gap in gaps.iter().map(|gap| gap.regrouped(|group| Some(numbers[&group]))) {
        due[gap.shares.iter().map(|share| share.group).max().unwrap_or(0)].push(gap);
    }
    for palette in 2..=MOST_COLOURS {
        let mut colours = vec![0];
        loop {
            monitor.spend(1)?;
            let is_sound = due[colours.len() - 1].iter().all(|gap| {
                let alone = |colour| gap.gives_birth(stepper, |_, group| colours[group] == colour);
                !(0..palette).any(alone)
            });
            if is_sound && colours.len() < due.len() {
                colours.push(0);
                continue;
            }
            if is_sound && colours.iter().any(|&colour| colour > 0) {
                let by_group = numbers.iter().map(|(&group, &at)| (group, colours[at]));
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
