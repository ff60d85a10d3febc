//! Counting objects by their canonical apgcodes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::medium::{Cell, Medium, corners};
use super::orbit::{Family, Orbit, Sorter};
use super::watch::Watch;
use super::{Tally, names, split, unfold};
use crate::format::apgcode::encode;
use crate::{Error, Orientation};

// Catagolue gives no code to an object that exceeds these in every phase.
const LARGEST_AREA: i128 = 40_000;
const LONGEST_CODE: usize = 1280;
/// More cells than this cannot fit in the longest code.
pub const MOST_CODED_CELLS: u64 = 5 * LONGEST_CODE as u64;

/// Objects, by apgcode.
#[derive(Default)]
pub struct Census(BTreeMap<String, u64>);

/// Takes censuses under one rule.
pub struct Counter {
    medium: Medium,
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

impl Counter {
    pub fn new(medium: &Medium) -> Self {
        Self { medium: *medium, orientations: medium.orientations() }
    }

    pub fn count(&self, families: &[Family], watch: &mut Watch) -> Result<Census, Error> {
        let mut census = Census::default();
        for Family { orbit, places } in families {
            self.add(&self.medium, orbit, places.len() as u64, &mut census, watch)?;
        }
        Ok(census)
    }

    fn add(
        &self,
        medium: &Medium,
        orbit: &Orbit,
        copies: u64,
        census: &mut Census,
        watch: &mut Watch,
    ) -> Result<(), Error> {
        let mut parts = split::parts(medium, orbit, watch)?;
        // Where there are several ways to split, the choice must not depend on how the whole lies.
        if parts.len() > 1
            && medium.grid.is_none()
            && let Some((_, cells)) = self.canonical_form(orbit, watch)?
            && let Some(upright) = Orbit::of(medium, &cells, orbit.period(), watch)?
        {
            parts = split::parts(medium, &upright, watch)?;
        }
        let mut sorter = Sorter::new(medium, orbit.period());
        for part in parts {
            let repeats = sorter.add(&part, watch)?;
            debug_assert!(repeats);
        }
        for Family { orbit, places } in sorter.families {
            let copies = copies * places.len() as u64;
            let apgcode = match medium.grid {
                None => self.apgcode(&orbit, watch)?,
                Some(grid) => match unfold::on_plane(medium, grid, &orbit, watch)? {
                    None => format!("grid_{}", class_of(&orbit)),
                    Some(free) => {
                        self.add(&medium.on_plane(), &free, copies, census, watch)?;
                        continue;
                    }
                },
            };
            *census.0.entry(apgcode).or_default() += copies;
        }
        Ok(())
    }

    /// The canonical code of an orbit on the plane.
    pub fn apgcode(&self, orbit: &Orbit, watch: &mut Watch) -> Result<String, Error> {
        Ok(match self.canonical_form(orbit, watch)? {
            Some((code, _)) => format!("x{}_{code}", class_of(orbit)),
            None => format!("ov_{}", class_of(orbit)),
        })
    }

    /// The shortest and then first code of any phase and orientation, and the cells that have it.
    fn canonical_form(
        &self,
        orbit: &Orbit,
        watch: &mut Watch,
    ) -> Result<Option<(String, Vec<Cell>)>, Error> {
        if orbit.populations.iter().all(|&population| population > MOST_CODED_CELLS) {
            return Ok(None);
        }
        let (medium, mut phase) = (self.medium.on_plane(), orbit.cells.clone());
        let mut best: Option<(String, Vec<(i64, i64)>)> = None;
        for time in 0..orbit.period() {
            watch.spend(8 * phase.len())?;
            let [low, high] = corners(phase.iter().copied()).unwrap_or_default();
            let area = i128::from(high.x - low.x + 3) * i128::from(high.y - low.y + 3);
            // A code is read back as an even generation.
            if area <= LARGEST_AREA && (time % 2 == 0 || !medium.alternates()) {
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
            phase = medium.step(&phase, time);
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

    pub fn tallies(self, medium: &Medium) -> Vec<Tally> {
        let tally = |(apgcode, count): (String, u64)| Tally {
            name: names::find(medium, &apgcode),
            apgcode,
            count,
        };
        let mut tallies: Vec<Tally> = self.0.into_iter().map(tally).collect();
        tallies.sort_by_key(|tally| (Reverse(tally.count), tally.name.is_none(), tally.name));
        tallies
    }
}
