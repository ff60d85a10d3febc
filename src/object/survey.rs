//! Finding the groups of cells that repeat, in a pattern as it stands.
//!
//! Most clusters repeat alone. The others, the restless ones, are run in a `trial`, where each takes
//! in what it touches. Every object comes with its [`Orbit`], so only finding one is guesswork.

use std::rc::Rc;

use super::trial::{Failure, Piece, Trial};
use super::{Instances, ListStepper, Orbit, OrbitFinder, Patience, clusters, islands};
use crate::base::{Budget, Error, Monitor};
use crate::geometry::{Cell, LiveCell, corners, moved, sorted, without};

/// The generations for which each cluster is first tried alone.
const ALONE: u64 = 64;
/// The generations for a second try of something that was disturbed.
const RETRY: u64 = 1024;
/// A ship that is further than this from all else is no part of it.
const SHIPS_WITHIN: i64 = 1024;

pub struct Survey {
    pub objects: Vec<Instances>,
    /// The clusters that are part of no object.
    pub active: Vec<Vec<LiveCell>>,
}

struct Surveyor<'a> {
    stepper: &'a ListStepper,
    budget: &'a Budget,
    /// One that has been taken into another is `None`.
    pieces: Vec<Option<Piece>>,
}

impl Survey {
    /// What repeats is an object whatever will happen to it. A ship that goes round a loop is one with it.
    pub fn as_it_stands(
        stepper: &ListStepper,
        cells: &[LiveCell],
        patience: Patience,
        budget: &Budget,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let mut surveyor = Surveyor::leaving_ships(stepper, cells, patience, budget, monitor)?;
        let others = surveyor.pieces.iter().flatten().filter(|it| !it.is_ship());
        if let Some([low, high]) = corners(others.flat_map(Piece::cells)) {
            let around = [low - Cell::diagonal(SHIPS_WITHIN), high + Cell::diagonal(SHIPS_WITHIN)];
            let near = surveyor.select(|it| it.first().is_within(around));
            if near.iter().any(|&at| surveyor.piece(at).is_ship()) {
                surveyor.persist(near, (patience, true), monitor)?;
            }
        }
        Ok(surveyor.finish())
    }

    /// Each ship is an object of its own, even one that is about to hit something.
    pub fn with_ships_apart(
        stepper: &ListStepper,
        cells: &[LiveCell],
        patience: Patience,
        budget: &Budget,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let survey = |cells: &[LiveCell], monitor: &mut Monitor| {
            Surveyor::leaving_ships(stepper, cells, patience, budget, monitor).map(Surveyor::finish)
        };
        let (first, mut finder) = (survey(cells, monitor)?, OrbitFinder::new(stepper));
        let mut taken = Vec::new();
        for island in islands(stepper, &sorted(first.active.concat()), monitor)? {
            if finder
                .add(&island, ALONE, monitor)?
                .is_some_and(|at| finder.instances[at].orbit.moves())
            {
                taken.extend(island);
            }
        }
        if taken.is_empty() {
            return Ok(first);
        }
        let mut rest = survey(&without(cells, &sorted(taken)), monitor)?;
        rest.objects.extend(finder.instances.into_iter().filter(|it| it.orbit.moves()));
        Ok(rest)
    }

    /// As the pattern runs. With `follows_ships`, a ship that goes round a loop is one object with it.
    pub fn as_it_runs(
        stepper: &ListStepper,
        cells: &[LiveCell],
        (patience, follows_ships): (Patience, bool),
        budget: &Budget,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let mut surveyor = Surveyor::new(stepper, cells, patience, budget, monitor)?;
        surveyor.run(surveyor.select(|_| true), patience, follows_ships, monitor)?;
        Ok(surveyor.finish())
    }
}

impl<'a> Surveyor<'a> {
    /// One that has followed all but the ships.
    fn leaving_ships(
        stepper: &'a ListStepper,
        cells: &[LiveCell],
        patience: Patience,
        budget: &'a Budget,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let mut surveyor = Self::new(stepper, cells, patience, budget, monitor)?;
        surveyor.persist(surveyor.select(|it| !it.is_ship()), (patience, false), monitor)?;
        Ok(surveyor)
    }

    fn new(
        stepper: &'a ListStepper,
        cells: &[LiveCell],
        patience: Patience,
        budget: &'a Budget,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let (mut finder, mut pieces) = (OrbitFinder::new(stepper), Vec::new());
        let mut shapes: Vec<(Rc<[LiveCell]>, Rc<Orbit>)> = Vec::new();
        for cluster in clusters(stepper, cells, monitor)? {
            let limit = patience.generations.min(ALONE);
            pieces.push(Some(match finder.add(&cluster, limit, monitor)? {
                Some(entry) => {
                    if entry == shapes.len() {
                        let orbit = finder.instances[entry].orbit.clone();
                        shapes.push((orbit.cells[..].into(), orbit.into()));
                    }
                    let (shape, orbit) = shapes[entry].clone();
                    Piece { place: cluster[0].at - shape[0].at, shape, orbit: Some(orbit) }
                }
                None => Piece { place: Cell::ZERO, shape: cluster.into(), orbit: None },
            }));
        }
        Ok(Self { stepper, budget, pieces })
    }

    fn piece(&self, at: usize) -> &Piece {
        self.pieces[at].as_ref().expect("only pieces that are left are selected")
    }

    fn select(&self, is_wanted: impl Fn(&Piece) -> bool) -> Vec<usize> {
        (0..self.pieces.len())
            .filter(|&at| self.pieces[at].as_ref().is_some_and(&is_wanted))
            .collect()
    }

    /// Runs the members, and then smaller groups: what would have repeated may have been wrecked first.
    fn persist(
        &mut self,
        members: Vec<usize>,
        (patience, joins_objects): (Patience, bool),
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let (mut failures, _) = self.run(members, patience, joins_objects, monitor)?;
        let mut left = Patience {
            generations: RETRY.min(patience.generations),
            work: patience.work / 2,
            ..patience
        };
        while let Some(failure) = failures.pop() {
            for members in self.smaller_tries(failure) {
                let (more, work) = self.run(members, left, joins_objects, monitor)?;
                failures.extend(more);
                left.work = left.work.saturating_sub(work);
            }
        }
        Ok(())
    }

    /// Makes one piece of each group that repeats. Gives the other groups, and the work done.
    fn run(
        &mut self,
        mut members: Vec<usize>,
        patience: Patience,
        joins_objects: bool,
        monitor: &mut Monitor,
    ) -> Result<(Vec<Failure>, u64), Error> {
        members.retain(|&at| self.pieces[at].is_some());
        let has_restless = |pieces: &[Option<Piece>], members: &[usize]| {
            members.iter().any(|&at| pieces[at].as_ref().is_some_and(|it| it.orbit.is_none()))
        };
        if patience.work == 0 || !joins_objects && !has_restless(&self.pieces, &members) {
            return Ok(Default::default());
        }
        let pieces = members.iter().map(|&at| (at, self.piece(at)));
        let outcome = Trial::run(self.stepper, pieces.collect(), patience, self.budget, monitor)?;
        // A later find holds the earlier ones that it overlaps.
        for (members, orbit) in outcome.finds.into_iter().rev() {
            let is_free = members.iter().all(|&at| self.pieces[at].is_some());
            if is_free && (joins_objects && !orbit.moves() || has_restless(&self.pieces, &members))
            {
                members.iter().for_each(|&at| self.pieces[at] = None);
                let shape = orbit.cells[..].into();
                self.pieces.push(Some(Piece { place: Cell::ZERO, shape, orbit: Some(orbit) }));
            }
        }
        Ok((outcome.failures, outcome.work))
    }

    /// Each side of a group's last collision with all its objects, or else its restless pieces alone.
    fn smaller_tries(&self, Failure { members, side }: Failure) -> Vec<Vec<usize>> {
        let left = members.into_iter().filter(|&at| self.pieces[at].is_some());
        let (objects, restless): (Vec<_>, Vec<_>) = left.partition(|&at| self.piece(at).stands());
        let (ours, theirs): (Vec<_>, Vec<_>) =
            restless.iter().partition(|at| side.binary_search(at).is_ok());
        match ours.is_empty() || theirs.is_empty() {
            false => vec![[ours, objects.clone()].concat(), [theirs, objects].concat()],
            true if objects.is_empty() => Vec::new(),
            true => vec![restless],
        }
    }

    fn finish(self) -> Survey {
        let (mut survey, mut entries) =
            (Survey { objects: Vec::new(), active: Vec::new() }, ahash::AHashMap::new());
        for Piece { place, shape, orbit } in self.pieces.iter().flatten() {
            let Some(orbit) = orbit else {
                survey.active.push(moved(shape, *place));
                continue;
            };
            let entry = *entries.entry(Rc::as_ptr(orbit)).or_insert_with(|| {
                survey.objects.push(Instances { orbit: Orbit::clone(orbit), places: Vec::new() });
                survey.objects.len() - 1
            });
            survey.objects[entry].places.push(*place);
        }
        survey
    }
}
