//! Counting objects by their canonical apgcodes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Instances, ListStepper, Orbit, OrbitFinder, names, split, unfold};
use crate::base::{Error, Monitor};
use crate::format::apgcode::encode;
use crate::geometry::{Cell, Flight, Motion, Turn, corners};
use crate::rule::Rule;

// Catagolue gives no code to an object that exceeds these in every phase.
pub const LARGEST_AREA: u32 = 40_000;
const LONGEST_CODE: usize = 1280;
/// More cells than this cannot fit in the longest code.
pub const MOST_CODED_CELLS: u64 = 5 * LONGEST_CODE as u64;

/// What objects share that are counted together. Those that have no code may differ in speed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub apgcode: String,
    period: BigUint,
    speed: Option<String>,
}

impl Kind {
    fn new(apgcode: String, motion: &Motion) -> Self {
        Self { apgcode, period: motion.period.clone(), speed: motion.speed() }
    }

    /// An object that is too large for a code.
    pub fn oversized(motion: &Motion, population: &BigUint) -> Self {
        Self::new(format!("ov_{}", class(&motion.period, motion.moves(), population)), motion)
    }
}

/// A line of a census. The most common objects come first.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Tally {
    /// The object's canonical code. One that exists only with the help of a grid's edges has
    /// `grid_s` and its population, or `grid_p` or `grid_q` and its period.
    pub apgcode: String,
    /// Its common name in B3/S23.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// The object's least period.
    pub period: BigUint,
    /// That of a spaceship, as [`Motion::speed`] gives it.
    pub speed: Option<String>,
}

impl Tally {
    pub(crate) fn is_oversized(&self) -> bool {
        self.apgcode.starts_with("ov_")
    }
}

/// How many objects there are of each kind.
#[derive(Clone, PartialEq, Eq, Default)]
pub struct Census(BTreeMap<Kind, u64>);

/// Takes censuses under one rule.
pub struct Classifier {
    pub(crate) stepper: ListStepper,
    symmetries: Vec<Turn>,
}

/// The phase of an orbit that has its canonical code.
pub struct Form {
    code: String,
    pub time: u64,
    /// What turns the code's cells into the orbit's at that time.
    pub turn: Turn,
    /// The orbit's cells at that time, turned to be the code's.
    cells: Vec<(i64, i64)>,
}

/// The letter and the number of an apgcode: `s4`, `p2`, `q4`.
fn class(period: impl ToString, moves: bool, population: impl ToString) -> String {
    match period.to_string() {
        period if moves => format!("q{period}"),
        period if period == "1" => format!("s{}", population.to_string()),
        period => format!("p{period}"),
    }
}

fn class_of(orbit: &Orbit) -> String {
    class(orbit.period(), orbit.moves(), orbit.cells.len())
}

/// Whether the box around some cells is small enough for a code.
fn fits(cells: impl Iterator<Item = Cell>) -> bool {
    let [low, high] = corners(cells).unwrap_or_default();
    i128::from(high.x - low.x + 3) * i128::from(high.y - low.y + 3) <= LARGEST_AREA.into()
}

fn sorted(cells: impl Iterator<Item = (i64, i64)>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.map(Cell::from).collect();
    cells.sort_unstable();
    cells
}

impl Classifier {
    /// The rule has two states and the 3 x 3 neighbourhood.
    pub fn of(rule: &Rule) -> Self {
        Self::new(&ListStepper::of(rule))
    }

    pub(crate) fn new(stepper: &ListStepper) -> Self {
        Self { stepper: *stepper, symmetries: stepper.symmetries() }
    }

    fn is_hexagonal(&self) -> bool {
        self.symmetries.iter().any(|turn| turn.is_hexagonal())
    }

    /// The line of flight and the objects of these `(x, y)` cells, in any order, if they are back within
    /// `max_period` generations. Under a rule that alternates they are those of an even generation.
    ///
    /// The objects are those that an analysis counts, if no other cell ever comes within two of these.
    pub fn classify(&self, cells: &[(i64, i64)], max_period: u64) -> Option<(Flight, Vec<Tally>)> {
        let (cells, monitor) = (sorted(cells.iter().copied()), &mut Monitor::default());
        let whole = Instances::one(Orbit::of(&self.stepper, &cells, max_period, monitor).ok()??);
        Some((whole.orbit.flight, self.count([&whole], monitor).ok()?.tallies(&self.stepper)))
    }

    pub(crate) fn count<'a>(
        &self,
        clusters: impl IntoIterator<Item = &'a Instances>,
        monitor: &mut Monitor,
    ) -> Result<Census, Error> {
        let mut census = Census::default();
        for Instances { orbit, places } in clusters {
            self.add(&self.stepper, orbit, places.len() as u64, &mut census, monitor)?;
        }
        Ok(census)
    }

    fn add(
        &self,
        stepper: &ListStepper,
        orbit: &Orbit,
        copies: u64,
        census: &mut Census,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        for Instances { orbit, places } in self.parts(stepper, orbit, monitor)? {
            let copies = copies * places.len() as u64;
            let kind = match stepper.grid {
                None => self.kind(&orbit, monitor)?,
                Some(grid) => match unfold::on_plane(stepper, grid, &orbit, monitor)? {
                    None => Kind::new(format!("grid_{}", class_of(&orbit)), &orbit.flight.motion()),
                    Some(free) => {
                        self.add(&stepper.on_plane(), &free, copies, census, monitor)?;
                        continue;
                    }
                },
            };
            census.add(kind, copies);
        }
        Ok(())
    }

    /// The separate objects that an orbit consists of.
    pub(crate) fn parts(
        &self,
        stepper: &ListStepper,
        orbit: &Orbit,
        monitor: &mut Monitor,
    ) -> Result<Vec<Instances>, Error> {
        let splitter = &if self.is_hexagonal() { stepper.on_hexagons() } else { *stepper };
        let mut parts = split::parts(splitter, orbit, monitor)?;
        // Where there are several ways to split, the choice must not depend on how the whole lies.
        if parts.len() > 1
            && stepper.grid.is_none()
            && let Some(form) = self.canonical_form(orbit, monitor)?
            && let Some(upright) =
                Orbit::of(stepper, &sorted(form.cells.into_iter()), orbit.period(), monitor)?
        {
            parts = split::parts(splitter, &upright, monitor)?;
            for part in &mut parts {
                *part = sorted(part.iter().map(|cell| form.turn.apply(cell.pair())));
                if form.time > 0 {
                    for time in form.time..orbit.period() {
                        monitor.spend(part.len())?;
                        *part = stepper.step(part, time);
                    }
                    part.iter_mut().for_each(|cell| *cell = *cell - orbit.flight.shift);
                }
            }
        }
        let mut finder = OrbitFinder::new(stepper, orbit.period());
        for part in parts {
            let repeats = finder.add(&part, monitor)?;
            debug_assert!(repeats);
        }
        Ok(finder.instances)
    }

    /// The canonical code of an orbit on the plane.
    pub(crate) fn apgcode(&self, orbit: &Orbit, monitor: &mut Monitor) -> Result<String, Error> {
        Ok(self.kind(orbit, monitor)?.apgcode)
    }

    fn kind(&self, orbit: &Orbit, monitor: &mut Monitor) -> Result<Kind, Error> {
        let Some(form) = self.canonical_form(orbit, monitor)? else {
            return Ok(Kind::oversized(&orbit.flight.motion(), &orbit.cells.len().into()));
        };
        // A hexagonal rotation turns an orthogonal ship into a diagonal one, so the code's way counts.
        let (dx, dy) = form.turn.undo(orbit.flight.shift.pair());
        let motion = Motion { dx: dx.into(), dy: dy.into(), ..orbit.flight.motion() };
        Ok(Kind::new(format!("x{}_{}", class_of(orbit), form.code), &motion))
    }

    /// The shortest and then first code of any phase, in the first orientation that has it.
    pub(crate) fn canonical_form(
        &self,
        orbit: &Orbit,
        monitor: &mut Monitor,
    ) -> Result<Option<Form>, Error> {
        if orbit.populations.iter().all(|&population| population > MOST_CODED_CELLS) {
            return Ok(None);
        }
        let (stepper, mut phase) = (self.stepper.on_plane(), orbit.cells.clone());
        let mut best: Option<(Form, usize)> = None;
        for time in 0..orbit.period() {
            monitor.spend(8 * phase.len())?;
            // A code is read back as an even generation.
            let is_even = time % 2 == 0 || !stepper.alternates();
            // Only a hexagonal rotation changes the area.
            if is_even && (self.is_hexagonal() || fits(phase.iter().copied())) {
                for (rank, &turn) in self.symmetries.iter().enumerate() {
                    let cells: Vec<_> = phase.iter().map(|cell| turn.undo(cell.pair())).collect();
                    if !fits(cells.iter().copied().map(Cell::from)) {
                        continue;
                    }
                    let code = encode(&cells);
                    let is_better = |(best, best_rank): &(Form, usize)| {
                        (code.len(), &code, rank) < (best.code.len(), &best.code, *best_rank)
                    };
                    if code.len() <= LONGEST_CODE && best.as_ref().is_none_or(is_better) {
                        best = Some((Form { code, time, turn, cells }, rank));
                    }
                }
            }
            phase = stepper.step(&phase, time);
        }
        Ok(best.map(|(form, _)| form))
    }
}

impl Census {
    pub fn add(&mut self, kind: Kind, count: u64) {
        *self.0.entry(kind).or_default() += count;
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What this has more than an earlier census, if it has lost nothing.
    pub fn gain_over(mut self, earlier: &Self) -> Option<Self> {
        for (kind, &before) in &earlier.0 {
            let count = self.0.get_mut(kind)?;
            *count = count.checked_sub(before)?;
        }
        self.0.retain(|_, count| *count > 0);
        Some(self)
    }

    pub fn tallies(self, stepper: &ListStepper) -> Vec<Tally> {
        let tally = |(Kind { apgcode, period, speed }, count): (Kind, u64)| Tally {
            name: names::find(stepper, &apgcode),
            apgcode,
            count,
            period,
            speed,
        };
        let mut tallies: Vec<Tally> = self.0.into_iter().map(tally).collect();
        tallies.sort_by_key(|tally| (Reverse(tally.count), tally.name.is_none(), tally.name));
        tallies
    }
}
