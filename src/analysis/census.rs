//! Counting objects by their canonical apgcodes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cell::{Cell, corners};
use super::limits::Limits;
use super::orbit::{Instances, Orbit, OrbitFinder};
use super::stepper::ListStepper;
use super::{Tally, names, split, unfold};
use crate::format::apgcode::encode;
use crate::{Error, Orientation, Rule};

// Catagolue gives no code to an object that exceeds these in every phase.
const LARGEST_AREA: i128 = 40_000;
const LONGEST_CODE: usize = 1280;
/// More cells than this cannot fit in the longest code.
pub const MOST_CODED_CELLS: u64 = 5 * LONGEST_CODE as u64;

/// Objects, by apgcode.
#[derive(Default)]
pub struct Census(BTreeMap<String, u64>);

/// Takes censuses under one rule.
pub struct Classifier {
    pub(super) stepper: ListStepper,
    orientations: Vec<Orientation>,
}

/// The letter and the number of an apgcode: `s4`, `p2`, `q4`.
pub fn class(period: impl ToString, moves: bool, population: impl ToString) -> String {
    match period.to_string() {
        period if moves => format!("q{period}"),
        period if period == "1" => format!("s{}", population.to_string()),
        period => format!("p{period}"),
    }
}

fn class_of(orbit: &Orbit) -> String {
    class(orbit.period(), orbit.shift != Cell::ZERO, orbit.cells.len())
}

impl Classifier {
    /// The rule has two states and the 3 x 3 neighbourhood.
    pub fn of(rule: &Rule) -> Self {
        Self::new(&ListStepper::of(rule))
    }

    pub(super) fn new(stepper: &ListStepper) -> Self {
        Self { stepper: *stepper, orientations: stepper.orientations() }
    }

    pub(super) fn count(
        &self,
        instances: &[Instances],
        limits: &mut Limits,
    ) -> Result<Census, Error> {
        let mut census = Census::default();
        for Instances { orbit, places } in instances {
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
        let mut parts = split::parts(stepper, orbit, limits)?;
        // Where there are several ways to split, the choice must not depend on how the whole lies.
        if parts.len() > 1
            && stepper.grid.is_none()
            && let Some((_, cells)) = self.canonical_form(orbit, limits)?
            && let Some(upright) = Orbit::of(stepper, &cells, orbit.period(), limits)?
        {
            parts = split::parts(stepper, &upright, limits)?;
        }
        let mut finder = OrbitFinder::new(stepper, orbit.period());
        for part in parts {
            let repeats = finder.add(&part, limits)?;
            debug_assert!(repeats);
        }
        for Instances { orbit, places } in finder.instances {
            let copies = copies * places.len() as u64;
            let apgcode = match stepper.grid {
                None => self.apgcode(&orbit, limits)?,
                Some(grid) => match unfold::on_plane(stepper, grid, &orbit, limits)? {
                    None => format!("grid_{}", class_of(&orbit)),
                    Some(free) => {
                        self.add(&stepper.on_plane(), &free, copies, census, limits)?;
                        continue;
                    }
                },
            };
            *census.0.entry(apgcode).or_default() += copies;
        }
        Ok(())
    }

    /// The canonical code of an orbit on the plane.
    pub(super) fn apgcode(&self, orbit: &Orbit, limits: &mut Limits) -> Result<String, Error> {
        Ok(match self.canonical_form(orbit, limits)? {
            Some((code, _)) => format!("x{}_{code}", class_of(orbit)),
            None => format!("ov_{}", class_of(orbit)),
        })
    }

    /// The shortest and then first code of any phase and orientation, and the cells that have it.
    fn canonical_form(
        &self,
        orbit: &Orbit,
        limits: &mut Limits,
    ) -> Result<Option<(String, Vec<Cell>)>, Error> {
        if orbit.populations.iter().all(|&population| population > MOST_CODED_CELLS) {
            return Ok(None);
        }
        let (stepper, mut phase) = (self.stepper.on_plane(), orbit.cells.clone());
        let mut best: Option<(String, Vec<(i64, i64)>)> = None;
        for time in 0..orbit.period() {
            limits.spend(8 * phase.len())?;
            let [low, high] = corners(phase.iter().copied()).unwrap_or_default();
            let area = i128::from(high.x - low.x + 3) * i128::from(high.y - low.y + 3);
            // A code is read back as an even generation.
            if area <= LARGEST_AREA && (time % 2 == 0 || !stepper.alternates()) {
                for turn in &self.orientations {
                    let cells: Vec<_> = phase.iter().map(|cell| turn.apply(cell.pair())).collect();
                    let code = encode(&cells);
                    if code.len() <= LONGEST_CODE
                        && best
                            .as_ref()
                            .is_none_or(|(best, _)| (code.len(), &code) < (best.len(), best))
                    {
                        best = Some((code, cells));
                    }
                }
            }
            phase = stepper.step(&phase, time);
        }
        Ok(best.map(|(code, cells)| {
            let mut cells: Vec<Cell> = cells.into_iter().map(Cell::from).collect();
            cells.sort_unstable();
            (code, cells)
        }))
    }
}

impl Census {
    /// What this has more than an earlier census, if it has lost nothing.
    pub fn gain_over(mut self, earlier: &Self) -> Option<Self> {
        for (apgcode, &before) in &earlier.0 {
            let count = self.0.get_mut(apgcode)?;
            *count = count.checked_sub(before)?;
        }
        self.0.retain(|_, count| *count > 0);
        Some(self)
    }

    pub fn tallies(self, stepper: &ListStepper) -> Vec<Tally> {
        let tally = |(apgcode, count): (String, u64)| Tally {
            name: names::find(stepper, &apgcode),
            apgcode,
            count,
        };
        let mut tallies: Vec<Tally> = self.0.into_iter().map(tally).collect();
        tallies.sort_by_key(|tally| (Reverse(tally.count), tally.name.is_none(), tally.name));
        tallies
    }
}
