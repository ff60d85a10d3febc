//! Groups of cells that repeat when left alone.

use ahash::AHashMap;

use super::medium::{Cell, Medium, corners};
use super::watch::Watch;
use crate::Error;

pub struct Orbit {
    /// At time 0.
    pub cells: Vec<Cell>,
    /// The displacement in each period.
    pub shift: Cell,
    /// For each phase.
    pub populations: Vec<u64>,
    /// Corners of a box that, moving evenly at the orbit's velocity, always holds all of its cells.
    pub hull: [Cell; 2],
}

impl Orbit {
    /// `None` unless the cells are back within `limit` generations.
    pub fn of(
        medium: &Medium,
        cells: &[Cell],
        limit: u64,
        watch: &mut Watch,
    ) -> Result<Option<Self>, Error> {
        let (mut phase, mut populations, mut boxes) = (cells.to_vec(), Vec::new(), Vec::new());
        for time in 0..limit {
            watch.spend(phase.len())?;
            populations.push(phase.len() as u64);
            boxes.extend(corners(phase.iter().copied()));
            phase = medium.step(&phase, time);
            let Some(&first) = phase.first() else { break };
            let shift = medium.free_part(first - cells[0]);
            if (time % 2 == 1 || !medium.alternates())
                && phase.len() == cells.len()
                && phase.iter().zip(cells).all(|(&now, &then)| now == then + shift)
            {
                let hull = hull(&boxes, shift);
                return Ok(Some(Self { cells: cells.to_vec(), shift, populations, hull }));
            }
        }
        Ok(None)
    }

    pub fn period(&self) -> u64 {
        self.populations.len() as u64
    }

    /// The cells at any time, past or future.
    pub fn cells_at(
        &self,
        medium: &Medium,
        time: i64,
        watch: &mut Watch,
    ) -> Result<Vec<Cell>, Error> {
        let period = self.period() as i64;
        let shift = self.shift * time.div_euclid(period);
        let mut cells: Vec<Cell> = self.cells.iter().map(|&cell| cell + shift).collect();
        for time in 0..time.rem_euclid(period) {
            watch.spend(cells.len())?;
            cells = medium.step(&cells, time as u64);
        }
        Ok(cells)
    }
}

fn hull(boxes: &[[Cell; 2]], shift: Cell) -> [Cell; 2] {
    let period = boxes.len() as i64;
    let rounded_down =
        |way: Cell| Cell { x: way.x.div_euclid(period), y: way.y.div_euclid(period) };
    let brought_back = boxes.iter().zip(0..).flat_map(|(&[low, high], time)| {
        [low + rounded_down(shift * -time), high - rounded_down(shift * time)]
    });
    corners(brought_back).unwrap_or_default()
}

/// Copies of one orbit, in the same phase and orientation.
pub struct Family {
    pub orbit: Orbit,
    /// How far each copy is from the orbit's own cells.
    pub places: Vec<Cell>,
}

/// Sorts groups into families, which are stepped once each.
pub struct Sorter<'a> {
    medium: &'a Medium,
    limit: u64,
    known: AHashMap<Vec<Cell>, Option<usize>>,
    pub families: Vec<Family>,
}

impl<'a> Sorter<'a> {
    pub fn new(medium: &'a Medium, limit: u64) -> Self {
        Self { medium, limit, known: AHashMap::new(), families: Vec::new() }
    }

    /// Whether the group repeats within the limit, and so was taken.
    pub fn add(&mut self, group: &[Cell], watch: &mut Watch) -> Result<bool, Error> {
        watch.spend(group.len())?;
        let place = self.medium.free_part(group[0]);
        let shape: Vec<Cell> = group.iter().map(|&cell| cell - place).collect();
        let family = match self.known.get(&shape) {
            Some(&family) => family,
            None => {
                let family = Orbit::of(self.medium, &shape, self.limit, watch)?.map(|orbit| {
                    self.families.push(Family { orbit, places: Vec::new() });
                    self.families.len() - 1
                });
                *self.known.entry(shape).or_insert(family)
            }
        };
        Ok(family.map(|family| self.families[family].places.push(place)).is_some())
    }
}
