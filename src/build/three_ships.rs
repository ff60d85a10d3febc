//! Every way in which a third object can join the collision of two.
//!
//! The two run alone. At each time, the third is tried in every form and at every offset at which it is
//! within reach, unless it has met them there before. The first step that is not that of each alone makes
//! it a collision. So only those are left out in which no two would ever meet without the third.

use std::collections::VecDeque;
use std::sync::Arc;

use ahash::{AHashMap, AHashSet, RandomState};

use super::collide::blaming;
use crate::analysis::{Analysis, Options, Record};
use crate::base::{Error, Monitor, Progress, Reservation, Settings};
use crate::geometry::{Cell, LiveCell, Shape, corners, moved, sorted, turned};
use crate::object::{Instances, ListStepper, Orbit, Patience, Survey, nearest_clash};
use crate::rule::Rule;
use crate::universe::{Universe, check_same_rule};

/// An analysis sees that all is over only so long after it is.
const HINDSIGHT: u64 = 96;
/// The collisions of two that an estimate goes by.
const SAMPLES: usize = 6;

/// Three objects that are about to meet, and that could have come from afar.
pub struct Collision {
    cells: Vec<LiveCell>,
    /// The generation by which all has to be over.
    deadline: u64,
    world: Arc<(Rule, Settings)>,
}

impl Collision {
    /// The three, shortly before two of them meet.
    pub fn pattern(&self) -> Result<Universe, Error> {
        Universe::from_states(
            self.cells.iter().map(|&cell| cell.into()),
            &self.world.0,
            &self.world.1,
        )
    }

    /// What becomes of its [`pattern`](Self::pattern), unless that is not over in time.
    pub fn outcome(&self, pattern: &Universe) -> Result<Option<Record>, Error> {
        let options = Options {
            max_generations: self.deadline + HINDSIGHT,
            timeout: None,
            ..Options::default()
        };
        let analysis = pattern.analyze_or_stop(&options, &mut pattern.monitor())?;
        let is_in_time = match &analysis {
            Analysis::Dies(it) | Analysis::Settles(it) => it.lifespan <= self.deadline.into(),
            other => !matches!(other, Analysis::Undecided(_)),
        };
        Ok(is_in_time.then(|| Record::new(pattern, analysis, &options)))
    }
}

/// The collisions of [`Universe::collisions_of_three`], always in the same order. They are found as they
/// are asked for.
pub struct ThreeWayCollisions {
    stepper: ListStepper,
    world: Arc<(Rule, Settings)>,
    generations: u64,
    /// Each collision of two, with the index of the object that is left.
    openings: Vec<(Shape, usize)>,
    done: usize,
    /// For each object, its distinct phases and orientations.
    forms: [Vec<Orbit>; 3],
    /// For each collision so far, a hash that is the same however it lies.
    seen: AHashSet<[u64; 2]>,
    ready: VecDeque<Collision>,
    memory: Reservation,
    _openings: Vec<Reservation>,
}

/// Two objects that run alone.
struct Reaction {
    groups: Vec<Instances>,
    /// The cells at each time.
    states: Vec<Vec<LiveCell>>,
    /// The first time from which they do not step as they would alone.
    contact: usize,
}

impl ThreeWayCollisions {
    /// The share of the work that is behind.
    pub fn progress(&self) -> f64 {
        self.done.saturating_sub(1) as f64 / self.openings.len().max(1) as f64
    }

    /// Roughly how many there are in all, from a few of the ways in which the first two meet.
    pub fn estimate(&self) -> Result<u64, Error> {
        let (all, mut found) = (self.openings.len(), 0);
        let (monitor, samples) =
            (&mut self.monitor().doing("counting collisions"), SAMPLES.min(all));
        for sample in 0..samples {
            found += self.with_third(sample * all / samples, &mut AHashSet::new(), monitor)?.len()
                as u64;
        }
        Ok(found * all as u64 / samples.max(1) as u64)
    }

    fn monitor(&self) -> Monitor<'static> {
        Monitor::new(self.world.1.control.clone(), Progress::default())
    }

    fn reaction(&self, start: &Shape, monitor: &mut Monitor) -> Result<Reaction, Error> {
        let (stepper, cells) = (&self.stepper, sorted(start.at(Cell::ZERO)));
        let (patience, budget) = (Patience::ample(cells.len()), self.memory.budget());
        let groups = Survey::with_ships_apart(stepper, &cells, patience, budget, monitor)?.objects;
        let contact =
            nearest_clash(stepper, &groups, 0..=i128::MAX, monitor)?.map_or(0, |it| it.time as u64);
        let (mut states, mut memory) = (vec![cells], budget.reservation());
        for time in 0..=contact + self.generations {
            let next = stepper.step(&states[time as usize], time, monitor)?;
            memory.resize(memory.bytes() + size_of_val(&*next) + size_of::<Vec<u8>>())?;
            states.push(next);
        }
        Ok(Reaction { groups, states, contact: contact as usize })
    }

    /// The new collisions that begin with one of the openings.
    fn with_third(
        &self,
        opening: usize,
        seen: &mut AHashSet<[u64; 2]>,
        monitor: &mut Monitor,
    ) -> Result<Vec<Collision>, Error> {
        let (stepper, (start, third)) = (&self.stepper, &self.openings[opening]);
        let Reaction { mut groups, states, contact } = self.reaction(start, monitor)?;
        // Once the two have settled, a later third finds all as an earlier one did.
        let mut firsts = AHashMap::new();
        let parity = |time: usize| stepper.alternates() && time % 2 == 1;
        let first_times = states
            .iter()
            .enumerate()
            .map(|(time, cells)| *firsts.entry((cells, parity(time))).or_insert(time));
        let (first_times, mut situations) = (Vec::from_iter(first_times), AHashSet::new());
        let mut found = Vec::new();
        for form in &self.forms[*third] {
            for (time, offset, ship) in self.hits(form, &states, monitor)? {
                groups.push(Instances { orbit: form.clone(), places: vec![offset] });
                let is_from_afar =
                    nearest_clash(stepper, &groups, -i128::MAX..=-1, monitor)?.is_none();
                groups.pop();
                if !is_from_afar || !situations.insert((first_times[time], ship)) {
                    continue;
                }
                let first = time.min(contact);
                let then = [
                    moved(&form.cells_at(stepper, first as i64, monitor)?, offset),
                    states[first].clone(),
                ];
                if seen.insert(self.hash_however_it_lies(&then.concat(), parity(first))) {
                    let (cells, lead) = self.while_apart(&groups, &form.moved(offset), monitor)?;
                    found.push(Collision {
                        cells,
                        deadline: lead + first as u64 + self.generations,
                        world: Arc::clone(&self.world),
                    });
                }
            }
        }
        Ok(found)
    }

    /// The cells of all three before the third comes near either of the others, and how long before time 0.
    fn while_apart(
        &self,
        pair: &[Instances],
        third: &Orbit,
        monitor: &mut Monitor,
    ) -> Result<(Vec<LiveCell>, u64), Error> {
        let others = pair
            .iter()
            .flat_map(Instances::flights)
            .filter(|it| !it.keeps_pace_with(&third.flight));
        let near = others
            .filter_map(|it| it.close_times(&third.flight, self.stepper.space()))
            .filter(|times| *times.end() >= 0);
        let lead = near
            .map(|times| (1 - times.start()).max(0) as u64)
            .max()
            .unwrap_or(0)
            .next_multiple_of(2);
        let mut cells = Vec::new();
        for orbit in pair.iter().flat_map(Instances::orbits).chain([third.clone()]) {
            cells.extend(orbit.cells_at(&self.stepper, -(lead as i64), monitor)?);
        }
        Ok((cells, lead))
    }

    /// Each offset at which an object disturbs a reaction, with the first time and its cells then.
    fn hits(
        &self,
        object: &Orbit,
        states: &[Vec<LiveCell>],
        monitor: &mut Monitor,
    ) -> Result<Vec<(usize, Cell, Vec<LiveCell>)>, Error> {
        let (stepper, reach) = (&self.stepper, self.stepper.space().reach);
        let (mut hits, mut tried, mut ship) = (Vec::new(), AHashMap::new(), object.cells.clone());
        for (time, cells) in states.iter().enumerate().take(states.len() - 1) {
            let around =
                (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| Cell { x, y }));
            let mut halo =
                Vec::from_iter(around.flat_map(|way| ship.iter().map(move |cell| cell.at + way)));
            halo.sort_unstable();
            halo.dedup();
            let (bounds, next) = (
                corners(halo.iter().copied()).unwrap_or_default(),
                stepper.step(&ship, time as u64, monitor)?,
            );
            monitor.spend(cells.len() * halo.len())?;
            for offset in cells.iter().flat_map(|cell| halo.iter().map(|&way| cell.at - way)) {
                // The first time at which the offset is worth another try.
                let due = tried.entry(offset).or_insert(0);
                if *due > time {
                    continue;
                }
                *due = time + 1;
                // Only cells within reach of the object can take part.
                let near = Vec::from_iter(
                    cells.iter().copied().filter(|cell| (cell.at - offset).is_within(bounds)),
                );
                let placed = moved(&ship, offset);
                let both = sorted([&near[..], &placed].concat());
                let apart = sorted(
                    [stepper.step(&near, time as u64, monitor)?, moved(&next, offset)].concat(),
                );
                if both.windows(2).any(|pair| pair[0].at == pair[1].at)
                    || stepper.step(&both, time as u64, monitor)? != apart
                {
                    *due = usize::MAX;
                    hits.push((time, offset, placed));
                }
            }
            ship = next;
        }
        Ok(hits)
    }

    fn hash_however_it_lies(&self, cells: &[LiveCell], is_odd: bool) -> [u64; 2] {
        let images = self
            .world
            .0
            .symmetries()
            .into_iter()
            .map(|turn| at_origin(sorted(turned(cells, |it| turn.apply(it)))));
        let least = images.min();
        [1, 2].map(|seed| RandomState::with_seeds(seed, 0, 0, 0).hash_one((&least, is_odd)))
    }
}

fn at_origin(cells: Vec<LiveCell>) -> Vec<LiveCell> {
    cells.first().map_or_else(Vec::new, |first| moved(&cells, first.at * -1))
}

impl Iterator for ThreeWayCollisions {
    type Item = Result<Collision, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.done < self.openings.len() {
            let mut seen = std::mem::take(&mut self.seen);
            let found =
                self.with_third(self.done, &mut seen, &mut self.monitor()).and_then(|found| {
                    let listed: usize =
                        found.iter().map(|it| size_of_val(it) + size_of_val(&*it.cells)).sum();
                    // A table that doubles holds both its sizes for a moment.
                    self.memory.resize(3 * seen.capacity() * size_of::<[u64; 2]>() + listed)?;
                    Ok(found)
                });
            (self.seen, self.done) = (seen, self.done + 1);
            match found {
                Ok(found) => self.ready = found.into(),
                Err(error) => {
                    self.done = self.openings.len();
                    return Some(Err(error));
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

/// Each phase of an object in each orientation, in an order that depends on the object alone.
fn forms_of(
    object: &Universe,
    stepper: &ListStepper,
    monitor: &mut Monitor,
) -> Result<Vec<Orbit>, Error> {
    let object = object.on_plane_of(&stepper.rule)?;
    let period = u64::try_from(object.motion(monitor)?.period).map_err(|_| Error::OutOfMemory)?;
    let ((mut cells, _), mut shapes) = (object.list_when_even(monitor)?, Vec::new());
    let mut memory = object.settings().budget().reservation();
    for time in 0..period {
        for turn in
            stepper.rule.symmetries().into_iter().filter(|_| time % 2 == 0 || !stepper.alternates())
        {
            memory.resize(memory.bytes() + 2 * size_of_val(&*cells))?;
            shapes.push(at_origin(sorted(turned(&cells, |it| turn.apply(it)))));
        }
        cells = stepper.step(&cells, time, monitor)?;
    }
    shapes.sort_unstable();
    shapes.dedup();
    shapes
        .iter()
        .filter_map(|cells| Orbit::of(stepper, cells, period, monitor).transpose())
        .collect()
}

impl Universe {
    /// Each distinct way in which this object and two others can come from afar and meet, where the
    /// last to arrive does so within so many generations of the first contact. Each is periodic.
    ///
    /// Where two have become a still life or an oscillator, waiting longer for the third makes no new way.
    ///
    /// ```
    /// let glider: life_explorer::Universe = "bo$2bo$3o!".parse()?;
    /// for collision in glider.collisions_of_three(&glider, &glider, 20)?.take(10) {
    ///     assert_eq!(collision?.pattern()?.synthesis()?.meeting, None);
    /// }
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn collisions_of_three(
        &self,
        second: &Self,
        third: &Self,
        generations: u32,
    ) -> Result<ThreeWayCollisions, Error> {
        let (rule, objects) = (self.rule().with_grid(None), [self, second, third]);
        let (stepper, monitor) = (ListStepper::of(&rule)?, &mut self.monitor().doing("colliding"));
        let mut forms: [Vec<Orbit>; 3] = Default::default();
        for (at, which) in ["first", "second", "third"].into_iter().enumerate() {
            check_same_rule(&rule, &objects[at].rule().with_grid(None))?;
            forms[at] =
                forms_of(objects[at], &stepper, monitor).map_err(|error| blaming(which, error))?;
        }
        let moves = |at: usize| forms[at].iter().any(Orbit::moves);
        if (0..3).filter(|&at| moves(at)).count() < 2 {
            return Err(Error::Invalid(
                "at least two of three objects have to be spaceships".into(),
            ));
        }
        let (mut openings, mut reservations) = (Vec::new(), Vec::new());
        for (last, [a, b]) in [(2, [0, 1]), (1, [0, 2]), (0, [1, 2])] {
            let shape = |at: usize| forms[at].first().map(|it| &it.cells);
            if (last + 1..3).all(|earlier| shape(earlier) != shape(last)) {
                let (starts, memory) = objects[a].collision_starts(objects[b], monitor)?;
                openings.extend(starts.into_iter().map(|start| (start, last)));
                reservations.push(memory);
            }
        }
        Ok(ThreeWayCollisions {
            stepper,
            world: Arc::new((rule, self.settings().clone())),
            generations: generations.into(),
            openings,
            done: 0,
            forms,
            seen: AHashSet::new(),
            ready: VecDeque::new(),
            memory: self.settings().budget().reservation(),
            _openings: reservations,
        })
    }
}
