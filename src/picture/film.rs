//! The frames of a picture of several generations: which they are, and where the camera is.

use std::array::from_fn;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::hint::Hint;
use super::part::Part;
use super::shot::Shot;
use crate::base::{Error, Monitor};
use crate::geometry::{Motion, Rect};
use crate::universe::Universe;

pub const MOST_FRAMES: u32 = 100_000;
const USUAL_FRAMES: u32 = 100;
const LONGEST_PERIOD: u64 = 2000;
/// The search for a period steps every cell in every generation, so it is limited to this many
/// cells times generations: more where it decides the frames than where it only steers the camera.
const SEARCH_FOR_FRAMES: u64 = 500_000_000;
const SEARCH_FOR_CAMERA: u64 = 10_000_000;

pub struct Film {
    /// What has to be in the first frame for no later one to cut anything off.
    pub area: Option<Rect>,
    /// The generations from the first frame to each.
    pub times: Vec<BigUint>,
    /// That of the spaceship which the camera follows.
    pub motion: Option<Motion>,
    pub hint: Option<Hint>,
}

impl Film {
    pub fn still(universe: &Universe, part: &Part) -> Result<Self, Error> {
        Ok(Self { area: part.area(universe)?, ..Self::unmeasured(vec![BigUint::ZERO], None) })
    }

    /// These generations, before a camera that stands still.
    pub fn at_times(
        universe: &Universe,
        part: &Part,
        times: Vec<BigUint>,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        Self::unmeasured(times, None).measured(universe, part, monitor)
    }

    /// Frames that are `every` apart. Unless their number is given, they make one loop if they can.
    pub fn animation(
        universe: &Universe,
        part: &Part,
        frames: Option<u32>,
        every: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        let times = |frames: u32| (0..frames).map(|frame| every * frame).collect();
        let is_fixed = part.window().is_some();
        let work = match frames {
            Some(_) if is_fixed => 0,
            None if *every <= LONGEST_PERIOD.into() => SEARCH_FOR_FRAMES,
            _ => SEARCH_FOR_CAMERA,
        };
        let (mut motion, searched) = look_for_period(universe, work, monitor)?;
        let frames = frames.or(universe.is_extinct().then_some(1));
        if frames.is_none() && motion.is_none() {
            let mut film = Self::unmeasured(times(USUAL_FRAMES), None);
            motion = film.measure(universe, part, true, monitor)?;
            if motion.is_none() {
                let generations = (every * (USUAL_FRAMES - 1)).max(searched.into());
                return Ok(Self {
                    hint: Some(Hint::NoPeriod { generations, frames: USUAL_FRAMES }),
                    ..film
                });
            }
        }
        // A spaceship does not come back to a fixed window.
        let motion = motion.filter(|motion| !(is_fixed && motion.moves()));
        let one_loop = |motion: &Motion| (&motion.period / motion.period.gcd(every)).to_u32();
        let frames = frames.or_else(|| one_loop(motion.as_ref()?));
        let hint = Hint::NoPeriod { generations: LONGEST_PERIOD.into(), frames: USUAL_FRAMES };
        let film =
            Self::unmeasured(times(frames.unwrap_or(USUAL_FRAMES)), motion.filter(Motion::moves));
        Self { hint: frames.is_none().then_some(hint), ..film }.measured(universe, part, monitor)
    }

    fn unmeasured(times: Vec<BigUint>, motion: Option<Motion>) -> Self {
        Self { area: None, times, motion, hint: None }
    }

    fn measured(
        mut self,
        universe: &Universe,
        part: &Part,
        monitor: &mut Monitor,
    ) -> Result<Self, Error> {
        match part.window() {
            Some(window) => self.area = Some(window.clone()),
            None => drop(self.measure(universe, part, false, monitor)?),
        }
        Ok(self)
    }

    /// Finds the area that the frames cover between them, as the camera sees it. With
    /// `ends_at_return`, it stops at a frame that is the first again, and gives the motion.
    fn measure(
        &mut self,
        start: &Universe,
        part: &Part,
        ends_at_return: bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Motion>, Error> {
        let mut universe = start.working_copy(0)?;
        for (frame, time) in self.times.iter().enumerate() {
            self.advance(&mut universe, frame, "measuring", monitor)?;
            if ends_at_return
                && frame > 0
                && let Some(motion) = universe.motion_since(start)?
            {
                return Ok(Some(motion));
            }
            let Some(area) = part.area(&universe)? else { continue };
            let time = BigInt::from(time.clone());
            let travel = |time| self.motion.as_ref().map(|it| it.travel(time)).unwrap_or_default();
            // The camera is between these two cells.
            for [dx, dy] in [travel(&time).map(|cells| -cells), travel(&-&time)] {
                let seen = area.translated(&dx, &dy);
                self.area = Some(self.area.as_ref().unwrap_or(&seen).union(&seen));
            }
        }
        Ok(None)
    }

    /// Advances to a frame from the one before it.
    pub fn advance(
        &self,
        universe: &mut Universe,
        frame: usize,
        action: &str,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let frames = self.times.len();
        monitor.begin(
            format!("{action} frame {} of {frames}", frame + 1),
            Some(frame as f64 / frames as f64),
        );
        universe.advance_under(&self.times[frame] - &self.times[frame.saturating_sub(1)], monitor)
    }

    /// The camera glides by pixels, and is a whole number of cells on after each period.
    pub fn shot_at(&self, frame: usize, first: &Shot) -> Shot {
        let Some(Motion { period, dx, dy }) = &self.motion else { return first.clone() };
        let time = BigInt::from(self.times[frame].clone());
        let travel = [dx, dy].map(|cells| first.zoom.in_pixels(cells * &time, period));
        Shot { corner: from_fn(|axis| &first.corner[axis] + &travel[axis]), ..first.clone() }
    }
}

/// Steps a copy until it is back, or until its populations add up to `work`. If it is not back,
/// it gives the generations that it got through.
fn look_for_period(
    start: &Universe,
    work: u64,
    monitor: &mut Monitor,
) -> Result<(Option<Motion>, u64), Error> {
    if start.is_extinct() || start.population() * 2u8 > work.into() {
        return Ok((None, 0));
    }
    monitor.begin("looking for a period".to_owned(), None);
    let found = start.step_until_back(LONGEST_PERIOD, work, monitor)?;
    Ok(found.map_or_else(|searched| (None, searched), |motion| (Some(motion), 0)))
}
