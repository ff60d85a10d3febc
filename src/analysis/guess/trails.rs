//! Proposing that a pattern is some [`Trails`].
//!
//! Whatever a known velocity does not explain has a first cell, and the way that this moves is another
//! velocity. The cells that a velocity carries for ever are a part, and those that two carry are a row.

use num_integer::Integer;

use crate::analysis::canvas::Canvas;
use crate::analysis::copies::{Copier, rewind};
use crate::analysis::prover::trails::{Trail, Trails};
use crate::base::{Error, Monitor};
use crate::geometry::Cell;
use crate::object::{ListStepper, Patience, Survey};
use crate::tree::{Combination, Square};
use crate::universe::Universe;

/// An engine's period can be a multiple of its output's. These are tried, up to that period.
const MULTIPLES: [u64; 8] = [1, 2, 3, 4, 5, 6, 8, 12];
const LONGEST_BLIND: u64 = 1 << 14;
const MOST_VELOCITIES: usize = 24;
/// Objects so near to an unexplained cell are asked for their periods.
const NEAR: i64 = 160;
/// The period of the whole is at most so many times the one suggested.
const LONGEST_MULTIPLE: u64 = 1024;

pub struct Guesser<'a, 'b> {
    pub copier: Copier<'a>,
    pub real: &'b Universe,
    /// Only for its remembered results.
    pub bench: &'b mut Universe,
}

impl<'a> Guesser<'a, '_> {
    /// The period is sought among the multiples of the one suggested.
    pub fn propose(
        &mut self,
        least: u64,
        monitor: &mut Monitor,
    ) -> Result<Option<Trails<'a>>, Error> {
        let (mut needed, mut tried) = (1 + u64::from(self.real.rule().alternates()), Vec::new());
        for suggested in MULTIPLES
            .map(|it| it * least)
            .into_iter()
            .take_while(|&it| it <= least.max(LONGEST_BLIND))
        {
            loop {
                let period = suggested.lcm(&needed);
                if tried.contains(&period) || period / LONGEST_MULTIPLE > least {
                    break;
                }
                tried.push(period);
                let mut trails =
                    Trails { canvas: Canvas::new(self.copier)?, period, all: Vec::new() };
                rewind(self.bench, self.real)?;
                let mut samples = [Square::EMPTY; 4];
                for (sample, periods) in samples.iter_mut().zip(0..) {
                    *sample = self.sample(&mut trails, periods, monitor)?;
                }
                match velocities(&mut trails.canvas, samples, monitor)? {
                    Ok(velocities) => return self.cut(trails, samples, &velocities, monitor),
                    Err(None) => {}
                    Err(Some(place)) => {
                        needed = needed.lcm(&self.period_near(
                            &mut trails.canvas,
                            samples[1],
                            place,
                            monitor,
                        )?);
                    }
                }
            }
        }
        Ok(None)
    }

    /// The real pattern, so many periods on and no sooner than the last sample.
    fn sample(
        &mut self,
        trails: &mut Trails,
        periods: u64,
        monitor: &mut Monitor,
    ) -> Result<Square, Error> {
        self.bench.advance_to(&(self.real.generation() + periods * trails.period), monitor)?;
        trails.canvas.take(self.bench)
    }

    /// The common period of the objects around a place.
    fn period_near(
        &self,
        canvas: &mut Canvas,
        pattern: Square,
        place: Cell,
        monitor: &mut Monitor,
    ) -> Result<u64, Error> {
        let near = canvas.cropped(pattern, [-NEAR, NEAR].map(|way| place + Cell::diagonal(way)))?;
        let (Ok(stepper), Some(cells)) = (ListStepper::of(self.real.rule()), canvas.try_list(near))
        else {
            return Ok(2);
        };
        let patience = Patience::brief(cells.len().min(4096));
        let survey = Survey::as_it_runs(
            &stepper,
            &cells,
            (patience, false),
            &self.copier.budget(),
            monitor,
        )?;
        let periods = survey.objects.iter().map(|it| it.orbit.period());
        Ok(periods.fold(1, |all: u64, period| all.lcm(&period).min(1 << 20)))
    }

    fn cut(
        &mut self,
        mut trails: Trails<'a>,
        [start, _, _, mut later]: [Square; 4],
        velocities: &[Cell],
        monitor: &mut Monitor,
    ) -> Result<Option<Trails<'a>>, Error> {
        trails.all =
            velocities.iter().map(|&way| Trail { cells: start, from: way, to: way }).collect();
        let Some(horizon) = trails.horizon(self.real.rule()) else { return Ok(None) };
        let mut periods = 3;
        loop {
            let Trails { canvas, all, .. } = &mut trails;
            let mut left = start;
            for part in all {
                part.cells = canvas.shared(part.cells, later, part.from * -(periods as i64))?;
                left = canvas.combined(left, part.cells, Combination::Difference)?;
                monitor.poll()?;
            }
            if !left.id.is_empty() {
                return Ok(None);
            }
            if periods >= horizon.periods {
                break;
            }
            periods = horizon.periods.min(2 * periods + 1);
            later = self.sample(&mut trails, periods, monitor)?;
        }
        trails.all.retain(|part| !part.cells.id.is_empty());
        add_rows(&mut trails, later, periods as i64, monitor)?;
        let claimed = trails.after(periods)?;
        Ok(trails.canvas.differences(claimed, later)?.id.is_empty().then_some(trails))
    }
}

/// The velocities that explain samples a period apart, or else a cell of the second that none does.
fn velocities(
    canvas: &mut Canvas,
    samples: [Square; 4],
    monitor: &mut Monitor,
) -> Result<Result<Vec<Cell>, Option<Cell>>, Error> {
    let (mut found, [_, mut unexplained @ ..]) = (Vec::new(), samples);
    while unexplained.iter().any(|cells| !cells.id.is_empty()) {
        let [a, b, c] = unexplained.map(|cells| canvas.first(cells));
        let way = match [a?, b?, c?] {
            [Some(a), Some(b), Some(c)]
                if b - a == c - b && !found.contains(&(b - a)) && found.len() < MOST_VELOCITIES =>
            {
                b - a
            }
            [a, b, c] => return Ok(Err(a.or(b).or(c))),
        };
        found.push(way);
        for (cells, before) in unexplained.iter_mut().zip(samples) {
            *cells = canvas.unshared(*cells, before, way)?;
            monitor.poll()?;
        }
    }
    Ok(Ok(found))
}

/// Adds a row between each two parts that have cells in common, which `later` shows along the way.
fn add_rows(
    trails: &mut Trails,
    later: Square,
    periods: i64,
    monitor: &mut Monitor,
) -> Result<(), Error> {
    let parts = trails.all.clone();
    let mut pairs = Vec::from_iter((0..parts.len()).flat_map(|b| (0..b).map(move |a| (a, b))));
    pairs.sort_by_key(|&(a, b)| -(parts[a].from - parts[b].from).length());
    for (a, b) in pairs {
        let (canvas, from, to) = (&mut trails.canvas, parts[a].from, parts[b].from);
        let mut cells = canvas.shared(parts[a].cells, parts[b].cells, Cell::ZERO)?;
        if !cells.id.is_empty() {
            let whole_rows = canvas.starts_of_rows(later, to - from, periods as u64 + 1)?;
            cells = canvas.shared(cells, whole_rows, from * -periods)?;
        }
        // A row that passes both parts has these cells already.
        for row in trails.all[parts.len()..].iter().filter(|row| is_on(from, row) && is_on(to, row))
        {
            cells = canvas.combined(cells, row.cells, Combination::Difference)?;
        }
        trails.all.extend((!cells.id.is_empty()).then_some(Trail { cells, from, to }));
        monitor.poll()?;
    }
    Ok(())
}

fn is_on(point: Cell, row: &Trail) -> bool {
    let (before, after) = (point - row.from, row.to - point);
    before.x * after.y == before.y * after.x && before.x * after.x + before.y * after.y >= 0
}
