//! Counting objects by their canonical apgcodes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::cell::{Cell, corners};
use super::limits::Limits;
use super::orbit::{Instances, Orbit, OrbitFinder};
use super::stepper::ListStepper;
use super::{Motion, Tally, names, split, unfold};
use crate::format::apgcode::encode;
use crate::{Error, Rule, Turn};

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

/// How many objects there are of each kind.
#[derive(Clone, PartialEq, Eq, Default)]
pub struct Census(BTreeMap<Kind, u64>);

/// Takes censuses under one rule.
pub struct Classifier {
    pub(super) stepper: ListStepper,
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

    pub(super) fn new(stepper: &ListStepper) -> Self {
        Self { stepper: *stepper, symmetries: stepper.symmetries() }
    }

    fn is_hexagonal(&self) -> bool {
        self.symmetries.iter().any(|turn| turn.is_hexagonal())
    }

    pub(super) fn count<'a>(
        &self,
        clusters: impl IntoIterator<Item = &'a Instances>,
        limits: &mut Limits,
    ) -> Result<Census, Error> {
        let mut census = Census::default();
        for Instances { orbit, places } in clusters {
            self.add(&self.stepper, orbit, places.len() as u64, &mut census, limits)?;
        }
        Ok(census)
    }

    fn add(
        &self,
        stepper: &ListStepper,
        orbit: &Orbit,
        copies: u64,
        census: &mut Census,
        limits: &mut Limits,
    ) -> Result<(), Error> {
        for Instances { orbit, places } in self.parts(stepper, orbit, limits)? {
            let copies = copies * places.len() as u64;
            let kind = match stepper.grid {
                None => self.kind(&orbit, limits)?,
                Some(grid) => match unfold::on_plane(stepper, grid, &orbit, limits)? {
                    None => Kind::new(format!("grid_{}", class_of(&orbit)), &orbit.motion()),
                    Some(free) => {
                        self.add(&stepper.on_plane(), &free, copies, census, limits)?;
                        continue;
                    }
                },
            };
            census.add(kind, copies);
        }
        Ok(())
    }

    /// The separate objects that an orbit consists of.
    pub(super) fn parts(
        &self,
        stepper: &ListStepper,
        orbit: &Orbit,
        limits: &mut Limits,
    ) -> Result<Vec<Instances>, Error> {
        let splitter = &if self.is_hexagonal() { stepper.on_hexagons() } else { *stepper };
        let mut parts = split::parts(splitter, orbit, limits)?;
        // Where there are several ways to split, the choice must not depend on how the whole lies.
        if parts.len() > 1
            && stepper.grid.is_none()
            && let Some(form) = self.canonical_form(orbit, limits)?
            && let Some(upright) =
                Orbit::of(stepper, &sorted(form.cells.into_iter()), orbit.period(), limits)?
        {
            parts = split::parts(splitter, &upright, limits)?;
            for part in &mut parts {
                *part = sorted(part.iter().map(|cell| form.turn.apply(cell.pair())));
                if form.time > 0 {
                    for time in form.time..orbit.period() {
                        limits.spend(part.len())?;
                        *part = stepper.step(part, time);
                    }
                    part.iter_mut().for_each(|cell| *cell = *cell - orbit.shift);
                }
            }
        }
        let mut finder = OrbitFinder::new(stepper, orbit.period());
        for part in parts {
            let repeats = finder.add(&part, limits)?;
            debug_assert!(repeats);
        }
        Ok(finder.instances)
    }

    /// The canonical code of an orbit on the plane.
    pub(super) fn apgcode(&self, orbit: &Orbit, limits: &mut Limits) -> Result<String, Error> {
        Ok(self.kind(orbit, limits)?.apgcode)
    }

    fn kind(&self, orbit: &Orbit, limits: &mut Limits) -> Result<Kind, Error> {
        let Some(form) = self.canonical_form(orbit, limits)? else {
            return Ok(Kind::oversized(&orbit.motion(), &orbit.cells.len().into()));
        };
        // A hexagonal rotation turns an orthogonal ship into a diagonal one, so the code's way counts.
        let (dx, dy) = form.turn.undo(orbit.shift.pair());
        let motion = Motion { dx: dx.into(), dy: dy.into(), ..orbit.motion() };
        Ok(Kind::new(format!("x{}_{}", class_of(orbit), form.code), &motion))
    }

    /// The shortest and then first code of any phase, in the first orientation that has it.
    pub(super) fn canonical_form(
        &self,
        orbit: &Orbit,
        limits: &mut Limits,
    ) -> Result<Option<Form>, Error> {
        if orbit.populations.iter().all(|&population| population > MOST_CODED_CELLS) {
            return Ok(None);
        }
        let (stepper, mut phase) = (self.stepper.on_plane(), orbit.cells.clone());
        let mut best: Option<(Form, usize)> = None;
        for time in 0..orbit.period() {
            limits.spend(8 * phase.len())?;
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
