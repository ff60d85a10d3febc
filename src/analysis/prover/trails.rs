//! The proof that a pattern grows linearly for ever, or has settled into parts that fly apart.
//!
//! The claim is a formula for the pattern after any number n of periods: a union of trails. A trail is
//! a row of n + 1 copies of some cells, whose first moves by `from` in each period and its last by
//! `to`. A gun is a trail that stands, and one from there to the head of its stream.
//!
//! ```text
//! n = 0   G o          Seen from afar the trails are a web of lines, which only grows in scale.
//! n = 1   G o o        A period's light cone is a small window on it. Once n is large, a window shows
//! n = 2   G o o o      one knot of the web or one line, and no later n has a window that is new.
//! ```
//!
//! So if the real pattern is the formula at such an n, and again a period later, then it always is.
//! Where lines cross, the windows recur only every few periods, which then take the place of one.

use super::web::Web;
use crate::analysis::canvas::Canvas;
use crate::analysis::copies::rewind;
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, corners};
use crate::rule::{Rule, endless_axes};
use crate::tree::Square;
use crate::universe::Universe;

/// In a period and in all, these keep every cell and every product within machine integers.
const LONGEST_WAY: f64 = (1 << 28) as f64;
const FURTHEST: f64 = (1u64 << 58) as f64;

#[derive(Clone, Copy)]
pub struct Trail {
    pub cells: Square,
    pub from: Cell,
    pub to: Cell,
}

impl Trail {
    /// From one copy to the next. Without a step, it is one part that drifts.
    pub fn step(&self) -> Cell {
        self.to - self.from
    }
}

pub struct Trails<'a> {
    pub canvas: Canvas<'a>,
    pub period: u64,
    pub all: Vec<Trail>,
}

/// The periods after which what is seen in one window is all near one knot or on one line, and the
/// periods in which windows recur.
pub struct Horizon {
    pub periods: u64,
    recurrence: u64,
}

impl Trails<'_> {
    /// The claimed pattern after so many periods.
    pub fn after(&mut self, periods: u64) -> Result<Square, Error> {
        let mut pattern = Square::EMPTY;
        for trail in &self.all {
            let copies = if trail.step() == Cell::ZERO { 1 } else { periods + 1 };
            let row = self.canvas.row(trail.cells, trail.step(), copies)?;
            let row = self.canvas.moved(row, trail.from * periods as i64)?;
            pattern = self.canvas.union(pattern, row)?;
        }
        Ok(pattern)
    }

    /// The box around the claimed pattern after no periods.
    pub fn corners(&mut self) -> Option<[Cell; 2]> {
        let boxes = self.all.iter().map(|trail| self.canvas.corners(trail.cells));
        corners(boxes.collect::<Option<Vec<_>>>()?.into_iter().flatten())
    }

    /// `None` if the rule does not allow such motions, or they go too far.
    pub fn horizon(&mut self, rule: &Rule) -> Option<Horizon> {
        let light = self.period as f64 * rule.range() as f64;
        let is_allowed = |way: Cell| {
            (way.length() as f64) <= light.min(LONGEST_WAY)
                && !rule.is_odd_place(&way.x.into(), &way.y.into())
                && way.axes().into_iter().zip(endless_axes(rule.grid())).all(|it| it.0 == 0 || it.1)
        };
        let lines = Vec::from_iter(self.all.iter().map(|trail| [trail.from, trail.to]));
        let is_in_step = self.period > 0 && !rule.is_odd_time(&self.period.into());
        (is_in_step && lines.iter().flatten().copied().all(is_allowed)).then_some(())?;
        let (Web { gap, recurrence }, [low, high]) = (Web::of(&lines)?, self.corners()?);
        // Two copies that are seen in one window lie no further apart than this.
        let sight = 1.5 * ((high - low).length() as f64 + 2.0 * light * recurrence as f64);
        let periods = (sight / gap).ceil() + recurrence as f64;
        let is_near = 4.0 * periods * light + (low.length().max(high.length()) as f64) < FURTHEST;
        is_near.then_some(Horizon { periods: periods as u64, recurrence })
    }
}

/// If the claim holds from some number of periods on, gives that, and leaves `far` there.
pub fn prove(
    real: &Universe,
    claim: &mut Trails,
    far: &mut Universe,
    monitor: &mut Monitor,
) -> Result<Option<u64>, Error> {
    let Some(Horizon { periods, recurrence }) = claim.horizon(real.rule()) else { return Ok(None) };
    // A line needs a stretch between its two ends from which neither is in sight.
    let has_lines = claim.all.iter().any(|trail| trail.step() != Cell::ZERO);
    let first = if has_lines { 3 * periods } else { periods };
    rewind(far, real)?;
    for periods in [first, first + recurrence] {
        far.advance_to(&(real.generation() + periods * claim.period), monitor)?;
        let (claimed, found) = (claim.after(periods)?, claim.canvas.take(far)?);
        if !claim.canvas.differences(claimed, found)?.id.is_empty() {
            return Ok(None);
        }
    }
    Ok(Some(first + recurrence))
}
