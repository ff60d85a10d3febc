//! Running pieces of a pattern side by side, to see which of them repeat together.
//!
//! Each group claims the ground that its cells see. Groups whose claims touch become one, so until
//! then each evolves as it does in the pattern. A group that repeats on the spot sleeps.

use std::rc::Rc;

use ahash::AHashMap;

use super::ground::Ground;
use super::{DisjointSets, ListStepper, Orbit, Patience};
use crate::base::{Budget, Error, Monitor};
use crate::geometry::{Cell, LiveCell, corners, for_each_change, moved, sorted};

/// A group is given up once it is so many ranges outside the box that all pieces began in.
const MOST_STRAYING: i64 = 1024;
/// Or once so many cells of the objects that it has taken in are gone, and that is most of them.
const MOST_DAMAGE: usize = 256;

/// A cluster, or several that are known to repeat together.
pub struct Piece {
    pub shape: Rc<[LiveCell]>,
    pub place: Cell,
    /// That of the shape, if it repeats alone.
    pub orbit: Option<Rc<Orbit>>,
}

impl Piece {
    pub fn cells(&self) -> impl Iterator<Item = LiveCell> {
        self.shape.iter().map(|&cell| cell + self.place)
    }

    pub fn is_ship(&self) -> bool {
        self.orbit.as_ref().is_some_and(|it| it.moves())
    }

    pub fn stands(&self) -> bool {
        self.orbit.as_ref().is_some_and(|it| !it.moves())
    }

    pub fn first(&self) -> Cell {
        self.shape[0].at + self.place
    }
}

/// Pieces that became one group, which did not repeat.
pub struct Failure {
    pub members: Vec<usize>,
    /// In order, those on one side of the last meeting of two restless groups.
    pub side: Vec<usize>,
}

pub struct Outcome {
    /// Pieces that repeat together, in the order in which that was seen.
    pub finds: Vec<(Vec<usize>, Rc<Orbit>)>,
    pub failures: Vec<Failure>,
    pub work: u64,
}

#[derive(Default)]
enum State {
    Awake(Vec<LiveCell>),
    /// An orbit, moved by so much, whose time 0 is this.
    Asleep(Rc<Orbit>, Cell, u64),
    /// It has left or is given up, and takes no more part.
    #[default]
    Gone,
}

#[derive(Default)]
struct Group {
    /// Indices into the trial's pieces.
    members: Vec<usize>,
    side: Vec<usize>,
    /// Their cells at time 0.
    start: Vec<LiveCell>,
    state: State,
    /// Whether any member does not stand by itself.
    is_restless: bool,
    /// Whether the members are known to repeat together.
    repeats: bool,
    /// For Brent's method: its cells at an earlier time, unless it is known to be a ship by now.
    landmark: Option<(Vec<LiveCell>, u64)>,
}

pub struct Trial<'a> {
    stepper: &'a ListStepper,
    /// Each with the number that the caller knows it by.
    pieces: Vec<(usize, &'a Piece)>,
    /// The piece that begins with each cell.
    firsts: AHashMap<Cell, usize>,
    /// By the root of their members.
    groups: Vec<Group>,
    sets: DisjointSets,
    awake: Vec<usize>,
    ground: Ground<'a>,
    bounds: [Cell; 2],
    drift: (Cell, u64),
    time: u64,
    work: u64,
    finds: Vec<(Vec<usize>, Rc<Orbit>)>,
}

impl<'a> Trial<'a> {
    pub fn run(
        stepper: &'a ListStepper,
        pieces: Vec<(usize, &'a Piece)>,
        patience: Patience,
        budget: &Budget,
        monitor: &mut Monitor,
    ) -> Result<Outcome, Error> {
        let (mut trial, mut memory) =
            (Self::new(stepper, pieces, patience.drift, monitor)?, budget.reservation());
        let at_first = trial.ground.work();
        let work = |it: &Self| it.work + it.ground.work() - at_first;
        let mut is_hopeless = false;
        while !is_hopeless
            && !trial.awake.is_empty()
            && trial.time < patience.generations
            && work(&trial) < patience.work
        {
            memory.resize(trial.ground.bytes())?;
            trial.merge_contacts(monitor)?;
            trial.time += 1;
            for group in std::mem::take(&mut trial.awake) {
                trial.step(group, monitor)?;
                let Group { state, start, repeats, members, .. } = &trial.groups[group];
                let is_lost = !repeats
                    && matches!(state, State::Gone)
                    && members.iter().any(|&at| trial.pieces[at].1.orbit.is_none());
                is_hopeless |=
                    patience.all_within.is_some_and(|most| start.len() > most || is_lost);
            }
        }
        let work = work(&trial);
        let numbers = |members: &[usize]| {
            let mut numbers = Vec::from_iter(members.iter().map(|&at| trial.pieces[at].0));
            numbers.sort_unstable();
            numbers
        };
        let failed = trial.groups.iter().filter(|group| group.is_restless && !group.repeats);
        let failures =
            failed.map(|it| Failure { members: numbers(&it.members), side: numbers(&it.side) });
        let finds = trial.finds.iter().map(|(members, orbit)| (numbers(members), orbit.clone()));
        Ok(Outcome { finds: finds.collect(), failures: failures.collect(), work })
    }

    fn new(
        stepper: &'a ListStepper,
        pieces: Vec<(usize, &'a Piece)>,
        drift: (Cell, u64),
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let mut ground = Ground::new(stepper);
        let (mut groups, mut awake) = (Vec::new(), Vec::new());
        for (at, &(_, piece)) in pieces.iter().enumerate() {
            let start = Vec::from_iter(piece.cells());
            monitor.spend(8 * start.len())?;
            start.iter().for_each(|cell| ground.claim(cell.at, at));
            let state = match &piece.orbit {
                Some(orbit) if !orbit.moves() => {
                    orbit
                        .envelope(stepper, monitor)?
                        .iter()
                        .for_each(|&cell| ground.claim(cell + piece.place, at));
                    State::Asleep(orbit.clone(), piece.place, 0)
                }
                _ => {
                    awake.push(at);
                    State::Awake(start.clone())
                }
            };
            let (is_restless, repeats) = (matches!(state, State::Awake(_)), piece.orbit.is_some());
            let landmark = (!repeats).then(Default::default);
            groups.push(Group {
                members: vec![at],
                side: Vec::new(),
                start,
                state,
                is_restless,
                repeats,
                landmark,
            });
        }
        Ok(Self {
            stepper,
            bounds: corners(pieces.iter().flat_map(|it| it.1.cells())).unwrap_or_default(),
            firsts: pieces.iter().map(|it| it.1.first()).zip(0..).collect(),
            sets: DisjointSets::new(pieces.len()),
            pieces,
            groups,
            awake,
            ground,
            drift,
            time: 0,
            work: 0,
            finds: Vec::new(),
        })
    }

    fn merge_contacts(&mut self, monitor: &mut Monitor) -> Result<(), Error> {
        let mut merged = Vec::new();
        for pair in std::mem::take(&mut self.ground.contacts) {
            let [a, b] = pair.map(|group| self.sets.root(group));
            let states = [&self.groups[a].state, &self.groups[b].state];
            let is_awake = states.map(|state| matches!(state, State::Awake(_)));
            if a == b || is_awake == [false; 2] || states.iter().any(|it| matches!(it, State::Gone))
            {
                continue;
            }
            let [ours, theirs] = [a, b].map(|at| std::mem::take(&mut self.groups[at]));
            let cells = joined(
                self.cells_now(ours.state, monitor)?,
                self.cells_now(theirs.state, monitor)?,
            );
            self.sets.join(a, b);
            merged.push(a.min(b));
            self.groups[a.min(b)] = Group {
                side: match (ours.is_restless, theirs.is_restless) {
                    (true, true) => {
                        std::cmp::min_by_key(&ours.members, &theirs.members, |it| it.len()).clone()
                    }
                    _ => joined(ours.side, theirs.side),
                },
                members: joined(ours.members, theirs.members),
                start: joined(ours.start, theirs.start),
                state: State::Awake(cells),
                is_restless: ours.is_restless || theirs.is_restless,
                repeats: false,
                landmark: Some(Default::default()),
            };
        }
        // A whole stream of ships can become one group at once, which is then sorted once.
        merged.sort_unstable();
        merged.dedup();
        for &at in &merged {
            if let Group { start, state: State::Awake(cells), .. } = &mut self.groups[at] {
                self.work += (start.len() + cells.len()) as u64;
                start.sort();
                cells.sort();
                cells.dedup_by_key(|cell| cell.at);
            }
        }
        self.awake.extend(merged);
        self.awake.sort_unstable();
        self.awake.dedup();
        Ok(())
    }

    fn cells_now(&self, state: State, monitor: &mut Monitor) -> Result<Vec<LiveCell>, Error> {
        Ok(match state {
            State::Awake(cells) => cells,
            State::Asleep(orbit, place, since) => {
                moved(&orbit.cells_at(self.stepper, (self.time - since) as i64, monitor)?, place)
            }
            State::Gone => Vec::new(),
        })
    }

    /// Brings a group to the present.
    fn step(&mut self, at: usize, monitor: &mut Monitor) -> Result<(), Error> {
        let (stepper, time) = (self.stepper, self.time);
        let State::Awake(before) = &self.groups[at].state else { return Ok(()) };
        let cells = stepper.step(before, time - 1, monitor)?;
        self.work += stepper.work(cells.len() as u64 + 8);
        if let (Cell::ZERO, _) = self.drift {
            for_each_change(before, &cells, |cell, state| {
                if state != 0 {
                    self.ground.claim(cell, at);
                }
            });
        } else {
            let [x, y] = self.drift.0.axes().map(|way| way * time as i64 / self.drift.1 as i64);
            cells.iter().for_each(|cell| self.ground.claim(cell.at - Cell { x, y }, at));
        }
        let is_wreck = time.is_multiple_of(64) && self.is_wreck(at, &cells);
        let standing = self.look_for_return(at, &cells, monitor)?;
        let group = &mut self.groups[at];
        // A ship can meet nothing more once it is outside.
        let margin = if group.landmark.is_none() { 2 } else { MOST_STRAYING } * stepper.range();
        let around =
            [self.bounds[0] - Cell::diagonal(margin), self.bounds[1] + Cell::diagonal(margin)];
        let has_left = time.is_multiple_of(16)
            && match group.landmark {
                None => !cells.iter().any(|cell| cell.at.is_within(around)),
                Some(_) => !cells.iter().all(|cell| cell.at.is_within(around)),
            };
        group.state = match standing {
            Some(orbit) => State::Asleep(orbit, Cell::ZERO, time),
            None if has_left || is_wreck => State::Gone,
            None => {
                // One that has died waits to be touched.
                self.awake.extend((!cells.is_empty()).then_some(at));
                State::Awake(cells)
            }
        };
        Ok(())
    }

    /// A catalyst recovers, while chaos leaves little of what it reaches.
    fn is_wreck(&self, at: usize, cells: &[LiveCell]) -> bool {
        let objects = self.groups[at]
            .members
            .iter()
            .map(|&at| self.pieces[at].1)
            .filter(|it| it.stands())
            .filter(|it| it.orbit.as_ref().is_some_and(|it| self.time.is_multiple_of(it.period())));
        let (mut all, mut gone) = (0, 0);
        for cell in objects.flat_map(Piece::cells) {
            (all, gone) = (all + 1, gone + usize::from(cells.binary_search(&cell).is_err()));
        }
        gone > MOST_DAMAGE && 3 * gone > 2 * all
    }

    /// Notes a find if the group is back. Gives the orbit from now on, if it repeats on the spot.
    fn look_for_return(
        &mut self,
        at: usize,
        cells: &[LiveCell],
        monitor: &mut Monitor,
    ) -> Result<Option<Rc<Orbit>>, Error> {
        let (stepper, time, group) = (self.stepper, self.time, &mut self.groups[at]);
        // Lists are taken at even generations.
        let Some(landmark) =
            group.landmark.as_mut().filter(|_| time % 2 == 0 || !stepper.alternates())
        else {
            return Ok(None);
        };
        let is_back = |then: &[LiveCell], since: u64| {
            stepper.shift_between(then, cells, time - since).is_some()
        };
        let (first, period) = if is_back(&group.start, 0) {
            (&group.start[..], time)
        } else if is_back(&landmark.0, landmark.1) {
            (cells, time - landmark.1)
        } else {
            if time >= 2 * landmark.1 {
                *landmark = (cells.to_vec(), time);
            }
            return Ok(None);
        };
        let Some(orbit) = Orbit::of(stepper, first, period, monitor)?.map(Rc::new) else {
            return Ok(None);
        };
        group.landmark = None;
        if period == time {
            group.repeats = true;
            self.finds.push((group.members.clone(), orbit.clone()));
        } else {
            self.find_wound_back(at, &orbit, monitor)?;
        }
        Ok(Some(orbit).filter(|orbit| !orbit.moves()))
    }

    /// A ship never touches the sparks that it has left behind, but it has them again in each period.
    fn find_wound_back(
        &mut self,
        at: usize,
        orbit: &Orbit,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let start = orbit.cells_at(self.stepper, -(self.time as i64), monitor)?;
        let members =
            Vec::from_iter(start.iter().filter_map(|cell| self.firsts.get(&cell.at).copied()));
        if sorted(members.iter().flat_map(|&at| self.pieces[at].1.cells())) == start
            && let Some(orbit) = Orbit::of(self.stepper, &start, orbit.period(), monitor)?
        {
            self.groups[at].repeats = self.groups[at].members.iter().all(|it| members.contains(it));
            self.finds.push((members, orbit.into()));
        }
        Ok(())
    }
}

/// In any order, at the cost of the shorter.
fn joined<T>(ours: Vec<T>, theirs: Vec<T>) -> Vec<T> {
    let (mut long, short) = if ours.len() < theirs.len() { (theirs, ours) } else { (ours, theirs) };
    long.extend(short);
    long
}
