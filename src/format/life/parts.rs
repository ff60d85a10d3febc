//! The parts of an Xlife file, the includes that place them, and how much they may take.

use std::collections::BTreeMap;

use crate::base::Error;
use crate::format::error::Position;
use crate::format::limits;
use crate::format::text::Line;
use crate::geometry::Orientation;

/// The blocks of a file by name. What lies outside them has the empty name.
pub type Parts = BTreeMap<String, Part>;

#[derive(Default)]
pub struct Part {
    pub cells: Vec<(i32, i32)>,
    pub includes: Vec<Include>,
}

pub struct Include {
    /// Empty for the file that has the line.
    pub file: String,
    pub block: String,
    pub placing: Placing,
    pub at: Position,
}

/// Cells are turned about the origin and then moved, and appear `delay` generations later.
#[derive(Clone, Copy, Default)]
pub struct Placing {
    pub orientation: Orientation,
    pub offset: (i64, i64),
    pub delay: u64,
}

impl Placing {
    pub fn apply(&self, cell: (i64, i64)) -> (i64, i64) {
        let (x, y) = self.orientation.apply(cell);
        (self.offset.0 + x, self.offset.1 + y)
    }

    pub fn within(&self, outer: &Self) -> Self {
        Self {
            orientation: self.orientation.then(outer.orientation),
            offset: outer.apply(self.offset),
            delay: self.delay + outer.delay,
        }
    }
}

impl Include {
    /// `fields` is what follows `#I` in `line`.
    pub fn read(line: &Line, fields: &str) -> Result<Self, Error> {
        const FORM: &str =
            "an include is a name and up to five numbers: x, y, turns, flip and delay";
        let mut words = fields.split_whitespace();
        let what = words.next().ok_or_else(|| line.error(fields, FORM))?;
        let mut numbers = [0, 0, 0, 1, 0];
        for (number, word) in numbers.iter_mut().zip(&mut words) {
            *number = word.parse::<i32>().map_err(|_| line.error(word, FORM))?;
        }
        if let Some(more) = words.next().filter(|word| !word.starts_with('#')) {
            return Err(line.error(more, FORM));
        }
        let [x, y, turns, flip, delay] = numbers;
        // Xlife takes any flip but -1 for none, and a negative delay for 0.
        let flip = if flip == -1 { Orientation::FlipVertical } else { Orientation::Identity };
        let placing = Placing {
            orientation: flip.then(Orientation::ALL[turns.rem_euclid(4) as usize]),
            offset: (x.into(), y.into()),
            delay: delay.try_into().unwrap_or(0),
        };
        let (file, block) = what.split_once(':').unwrap_or((what, ""));
        Ok(Self { file: file.into(), block: block.into(), placing, at: line.position_of(what) })
    }
}

/// What is left of the work and the memory that a few lines may ask for.
pub struct Allowance {
    pub steps: usize,
    pub bytes: usize,
}

impl Allowance {
    pub fn new(budget: usize) -> Self {
        Self { steps: limits::INCLUDED, bytes: budget / 4 }
    }

    pub fn spend(&mut self, steps: usize, at: Position) -> Result<(), Error> {
        self.steps = self.steps.checked_sub(steps).ok_or_else(|| {
            let limit = limits::INCLUDED;
            at.error(format!("the file expands past the limit of {limit} cells and includes"))
        })?;
        Ok(())
    }

    pub fn hold(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Error::OutOfMemory)?;
        Ok(())
    }
}
