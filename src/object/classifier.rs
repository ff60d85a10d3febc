//! Splitting orbits into objects, and giving each its canonical apgcode.

use super::kind::{Form, Kind};
use super::{
    Instances, Inventory, ListStepper, Orbit, OrbitFinder, Specimen, Tally, split, unfold,
};
use crate::base::{Error, Monitor};
use crate::format::apgcode::Encoder;
use crate::geometry::{Flight, LiveCell, Motion, Turn, corners, moved, sorted, turned};
use crate::rule::Rule;

// Catagolue gives no code to an object that exceeds these in every phase.
pub const LARGEST_AREA: u32 = 40_000;
const LONGEST_CODE: usize = 1280;
/// More cells than this cannot fit in the longest code.
pub const MOST_CODED_CELLS: u64 = 5 * LONGEST_CODE as u64;

/// Names objects under one rule.
pub struct Classifier {
    pub stepper: ListStepper,
    symmetries: Vec<Turn>,
}

/// Whether the box around some cells is small enough for a code.
fn fits(cells: &[LiveCell]) -> bool {
    let [low, high] = corners(cells.iter().copied()).unwrap_or_default();
    i128::from(high.x - low.x + 3) * i128::from(high.y - low.y + 3) <= LARGEST_AREA.into()
}

impl Classifier {
    /// See [`ListStepper::of`].
    pub fn of(rule: &Rule) -> Result<Self, Error> {
        Ok(Self { stepper: ListStepper::of(rule)?, symmetries: rule.symmetries() })
    }

    pub fn on_plane(&self) -> Self {
        Self { stepper: self.stepper.on_plane(), symmetries: self.symmetries.clone() }
    }

    /// The line of flight and the objects of these `(x, y)` cells, in any order, if they are back within
    /// `max_period` generations. Under a rule that alternates they are those of an even generation.
    pub fn classify(&self, cells: &[(i64, i64)], max_period: u64) -> Option<(Flight, Vec<Tally>)> {
        let (cells, monitor) = (sorted(cells.iter().copied()), &mut Monitor::default());
        let whole = Instances::one(Orbit::of(&self.stepper, &cells, max_period, monitor).ok()??);
        let counts = self.inventory([&whole], monitor).ok()?.counts();
        Some((whole.orbit.flight, counts.tallies(&self.stepper.rule)))
    }

    /// The separate objects that some orbits consist of.
    pub fn inventory<'a>(
        &self,
        clusters: impl IntoIterator<Item = &'a Instances>,
        monitor: &mut Monitor,
    ) -> Result<Inventory, Error> {
        let (mut finder, mut all) = (OrbitFinder::new(&self.stepper), Vec::new());
        for Instances { orbit, places } in clusters {
            let parts = self.parts(orbit, monitor)?;
            if parts.len() == 1 {
                all.push(Instances { orbit: orbit.clone(), places: places.clone() });
                continue;
            }
            for part in &parts {
                for &place in places {
                    let entry = finder.add(&moved(part, place), orbit.period(), monitor)?;
                    debug_assert!(entry.is_some());
                }
            }
        }
        let specimen = |copies: Instances| {
            let (kind, form) = self.identify(&copies.orbit, monitor)?;
            Ok(Specimen { copies, kind, form })
        };
        all.into_iter()
            .chain(finder.instances)
            .map(specimen)
            .collect::<Result<_, _>>()
            .map(Inventory)
    }

    fn parts(&self, orbit: &Orbit, monitor: &mut Monitor) -> Result<Vec<Vec<LiveCell>>, Error> {
        let stepper = &self.stepper;
        let split = split::parts(stepper, orbit, monitor)?;
        // Where there are several ways to split, the choice must not depend on how the whole lies.
        if split.was_chosen
            && stepper.grid().is_none()
            && let Some((_, Form { time, turn })) = self.canonical_form(orbit, monitor)?
            && let then = orbit.cells_at(stepper, time as i64, monitor)?
            && let upright = sorted(turned(&then, |cell| turn.undo(cell)))
            && let Some(upright) = Orbit::of(stepper, &upright, orbit.period(), monitor)?
        {
            let mut parts = split::parts(stepper, &upright, monitor)?.parts;
            for part in &mut parts {
                *part = sorted(turned(part, |cell| turn.apply(cell)));
                for time in time..orbit.period() {
                    *part = stepper.step(part, time, monitor)?;
                }
                *part = moved(part, orbit.flight.shift * -1);
            }
            return Ok(parts);
        }
        Ok(split.parts)
    }

    /// The code of a whole orbit. On a grid there is one only if it does the same on the plane.
    pub fn apgcode(&self, orbit: &Orbit, monitor: &mut Monitor) -> Result<Option<String>, Error> {
        let Some(grid) = self.stepper.grid() else {
            return Ok(Some(self.identify(orbit, monitor)?.0.apgcode));
        };
        match unfold::on_plane(&self.stepper, grid, orbit, monitor)? {
            Some(free) if free.flight.motion() == orbit.flight.motion() => {
                self.on_plane().apgcode(&free, monitor)
            }
            _ => Ok(None),
        }
    }

    /// There is no form on a grid, or without a code.
    fn identify(
        &self,
        orbit: &Orbit,
        monitor: &mut Monitor,
    ) -> Result<(Kind, Option<Form>), Error> {
        let (motion, population) = (orbit.flight.motion(), orbit.cells.len().into());
        if let Some(grid) = self.stepper.grid() {
            return Ok(match unfold::on_plane(&self.stepper, grid, orbit, monitor)? {
                Some(free) => (self.on_plane().identify(&free, monitor)?.0, None),
                None => (Kind::new("grid_", &motion, &population, ""), None),
            });
        }
        let Some((code, form)) = self.canonical_form(orbit, monitor)? else {
            return Ok((Kind::oversized(&motion, &population), None));
        };
        // A hexagonal rotation turns an orthogonal ship into a diagonal one, so the code's way counts.
        let (dx, dy) = form.turn.undo(orbit.flight.shift.pair());
        let motion = Motion { dx: dx.into(), dy: dy.into(), ..motion };
        Ok((Kind::new("x", &motion, &population, &format!("_{code}")), Some(form)))
    }

    /// The shortest and then first code of any phase, in the first orientation that has it.
    fn canonical_form(
        &self,
        orbit: &Orbit,
        monitor: &mut Monitor,
    ) -> Result<Option<(String, Form)>, Error> {
        if orbit.populations.iter().all(|&population| population > MOST_CODED_CELLS) {
            return Ok(None);
        }
        // Only a hexagonal rotation changes the area.
        let is_hexagonal = self.symmetries.iter().any(|turn| turn.is_hexagonal());
        let (mut encoder, mut phase) = (Encoder::new(&self.stepper.rule), orbit.cells.clone());
        let (mut best, mut upright) = (None::<(String, usize, u64)>, Vec::new());
        for time in 0..orbit.period() {
            // A code is read back as an even generation.
            let is_even = time % 2 == 0 || !self.stepper.alternates();
            let longest = best.as_ref().map_or(LONGEST_CODE, |best| best.0.len());
            let is_two_state = self.stepper.rule.states() == 2;
            let may_be_best = is_even
                && (is_hexagonal
                    || fits(&phase) && (!is_two_state || encoder.least_length(&phase) <= longest));
            for (rank, turn) in self.symmetries.iter().enumerate().filter(|_| may_be_best) {
                monitor.spend(phase.len())?;
                upright.clear();
                upright.extend(turned(&phase, |cell| turn.undo(cell)));
                let longest = best.as_ref().map_or(LONGEST_CODE, |best| best.0.len());
                if (!is_hexagonal || fits(&upright))
                    && let Some(code) = encoder.encode(&upright, longest)
                    && best
                        .as_ref()
                        .is_none_or(|it| (code.len(), code, rank) < (longest, &it.0, it.1))
                {
                    best = Some((code.to_owned(), rank, time));
                }
            }
            if time + 1 < orbit.period() {
                phase = self.stepper.step(&phase, time, monitor)?;
            }
        }
        Ok(best.map(|(code, rank, time)| (code, Form { time, turn: self.symmetries[rank] })))
    }
}
