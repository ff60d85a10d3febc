//! Where the active pieces of a pattern have gone, some generations later.

use std::cmp::Reverse;

use super::{ActivePart, Lookahead, contains};
use crate::base::{Error, Monitor};
use crate::geometry::Cell;

/// An engine's period is sought among these multiples of the population's, and their divisors.
const MULTIPLES: [u64; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12];

/// The cells of a pattern one period on.
struct Later<'a> {
    cells: &'a [Cell],
    period: u64,
    /// With the cells of time 0, what was dead around a piece must be dead again.
    earlier: Option<&'a [Cell]>,
}

impl Later<'_> {
    fn holds(&self, piece: &[Cell], shift: Cell) -> bool {
        let is_as_clear = |earlier: &[Cell]| {
            piece.iter().flat_map(|cell| cell.block()).all(|near| {
                contains(earlier, &[near], Cell::ZERO) || !contains(self.cells, &[near], shift)
            })
        };
        contains(self.cells, piece, shift) && self.earlier.is_none_or(is_as_clear)
    }
}

impl Lookahead<'_> {
    /// The engines at the first multiple of the interval at which every piece is back somewhere.
    pub(super) fn find_engines(
        &self,
        pieces: &[Vec<Cell>],
        has_ships: bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<ActivePart>>, Error> {
        let mut fork = self.run.fork()?;
        self.advance(&mut fork, 0, monitor)?;
        let earlier = self.run.copier.list(&fork)?;
        for period in MULTIPLES.map(|multiple| multiple * self.interval) {
            self.advance(&mut fork, period, monitor)?;
            let later = Later { cells: &self.run.copier.list(&fork)?, period, earlier: None };
            let Some(loose) = self.match_all(pieces, &later, monitor)? else { continue };
            // The head of a wick can look like any part of it, but for the space ahead.
            let strict =
                self.match_all(pieces, &Later { earlier: Some(&earlier), ..later }, monitor)?;
            let engines = strict.unwrap_or(loose);
            // Nothing grows unless something moves.
            if has_ships || engines.iter().any(|engine| engine.shift != Cell::ZERO) {
                return Ok(Some(engines));
            }
        }
        Ok(None)
    }

    fn match_all(
        &self,
        pieces: &[Vec<Cell>],
        later: &Later,
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<ActivePart>>, Error> {
        let (mut engines, mut left) = (Vec::new(), Vec::from_iter(pieces));
        while let Some(shift) = self.best_shift(&left, later, monitor)? {
            let moved = left.extract_if(.., |piece| later.holds(piece, shift));
            let cells = moved.flatten().copied().collect();
            engines.push(ActivePart { cells, period: later.period, shift });
        }
        Ok((left.is_empty() && !engines.is_empty()).then_some(engines))
    }

    /// Where the first piece has gone. It may have twins: the true shift explains the most pieces.
    fn best_shift(
        &self,
        pieces: &[&Vec<Cell>],
        later: &Later,
        monitor: &mut Monitor,
    ) -> Result<Option<Cell>, Error> {
        let Some(first) = pieces.first() else { return Ok(None) };
        let mut candidates = Vec::new();
        for shift in later.cells.iter().map(|&cell| cell - first[0]) {
            monitor.spend(1)?;
            let is_possible =
                shift.length() <= later.period as i64 && self.stepper.free_part(shift) == shift;
            if is_possible && later.holds(first, shift) {
                let explained = pieces.iter().filter(|piece| later.holds(piece, shift));
                let explained: usize = explained.map(|piece| piece.len()).sum();
                monitor.spend(explained + pieces.len())?;
                candidates.push((Reverse(explained), shift.length(), shift));
            }
        }
        Ok(candidates.into_iter().min().map(|(.., shift)| shift))
    }
}
