//! The frames of an animation: which generations they show, and where the camera is for each.

use life_explorer::analysis::Motion;
use life_explorer::{BigInt, BigUint, Error, Rect, Universe};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::args::number;
use crate::picture::Point;
use crate::picture::aim::{self, Aim};
use crate::picture::motion::{self, LONGEST_PERIOD};
use crate::picture::shot::Shot;
use crate::process::{messages, progress, stop};
use crate::text::grouped;

const HEADING: &str = "Animation";
const USUAL_FRAMES: u32 = 100;
const USUAL_FPS: u16 = 10;

#[derive(clap::Args)]
pub struct Timing {
    /// The number of frames [default: one period, or 100 if the pattern does not repeat]
    #[arg(long, value_name = "N", value_parser = number::within(1..=100_000), help_heading = HEADING)]
    frames: Option<u32>,
    /// Generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = number::positive, help_heading = HEADING)]
    every: Option<BigUint>,
    /// Frames a second, up to 50 [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=50), help_heading = HEADING)]
    fps: Option<u16>,
}

impl Timing {
    pub fn is_given(&self) -> bool {
        self.frames.is_some() || self.every.is_some() || self.fps.is_some()
    }

    pub fn fps(&self) -> u16 {
        self.fps.unwrap_or(USUAL_FPS)
    }
}

pub struct Film {
    /// What has to be in the first frame for no later one to cut anything off.
    pub area: Option<Rect>,
    frames: u32,
    every: BigUint,
    /// That of the spaceship which the camera follows.
    motion: Option<Motion>,
}

impl Film {
    pub fn still(area: Option<Rect>) -> Self {
        Self { area, frames: 1, every: 1u8.into(), motion: None }
    }

    pub fn plan(universe: &Universe, timing: &Timing, aim: &Aim) -> anyhow::Result<Self> {
        let every = timing.every.clone().unwrap_or_else(|| 1u8.into());
        let is_fixed = aim.crop.is_some();
        let motion = if is_fixed && timing.frames.is_some() { None } else { motion_of(universe)? };
        // A spaceship does not come back to a fixed window.
        let motion = motion.filter(|motion| !(is_fixed && motion.moves()));
        let one_loop = |motion: &Motion| (&motion.period / motion.period.gcd(&every)).to_u32();
        let is_blank = || universe.bounding_box().is_none().then_some(1);
        let frames = timing.frames.or_else(|| one_loop(motion.as_ref()?)).or_else(is_blank);
        let frames = frames.unwrap_or_else(|| {
            messages::note(format_args!(
                "the picture does not repeat within {} generations, so it gets {USUAL_FRAMES} \
                 frames; --frames and --every choose others",
                grouped(LONGEST_PERIOD)
            ));
            USUAL_FRAMES
        });
        let mut film = Self { area: aim.crop.clone(), frames, every, motion };
        if !is_fixed {
            film.area = film.survey(universe, aim)?;
        }
        Ok(film)
    }

    /// Calls `visit` at each frame, with the generations since the first.
    pub fn run(
        &self,
        universe: &mut Universe,
        action: &str,
        mut visit: impl FnMut(&Universe, &BigInt) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        for frame in 0..self.frames {
            let report = || {
                let message = || format!("{action} frame {} of {}", frame + 1, self.frames);
                progress::show(|| (Some(f64::from(frame) / f64::from(self.frames)), message()));
                stop::flow()
            };
            if frame > 0 {
                universe.advance_with(self.every.clone(), |_| report())?;
            }
            if report().is_break() {
                return Err(Error::Cancelled.into());
            }
            visit(universe, &(&self.every * frame).into())?;
        }
        Ok(())
    }

    /// The camera glides by pixels, and is a whole number of cells on after each period.
    pub fn shot_after(&self, first: &Shot, elapsed: &BigInt) -> Shot {
        let travel = self.travel(&(elapsed * first.zoom.pixels()));
        let corner = [0, 1].map(|axis| &first.corner[axis] + (&travel[axis] >> first.zoom.scale()));
        Shot { corner, ..first.clone() }
    }

    fn travel(&self, elapsed: &BigInt) -> Point {
        self.motion.as_ref().map(|motion| motion::travel(motion, elapsed)).unwrap_or_default()
    }

    /// The area that the frames cover between them, as the camera sees it.
    fn survey(&self, universe: &Universe, aim: &Aim) -> anyhow::Result<Option<Rect>> {
        let mut covered: Option<Rect> = None;
        self.run(&mut universe.try_clone()?, "measuring", |universe, elapsed| {
            let Some(area) = aim.area(universe)? else { return Ok(()) };
            // The camera is between these two cells.
            for shift in [self.travel(elapsed).map(|cells| -cells), self.travel(&-elapsed)] {
                let seen = aim::moved(&area, &shift);
                covered = Some(aim::union(covered.as_ref().unwrap_or(&seen), &seen));
            }
            Ok(())
        })?;
        Ok(covered)
    }
}

fn motion_of(universe: &Universe) -> Result<Option<Motion>, Error> {
    universe.find_period(LONGEST_PERIOD, |_| {
        progress::show(|| (None, "looking for a period".to_owned()));
        stop::flow()
    })
}
