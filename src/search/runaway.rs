//! Telling at little cost that a soup will not settle: it explodes, or a replicator has got away.
//! Both are findings, and no proofs.

use ahash::AHashMap;
use num_traits::ToPrimitive;

use crate::base::{Error, Monitor};
use crate::geometry::{LiveCell, moved, sorted};
use crate::object::{ListStepper, clusters};
use crate::tree::each_state;
use crate::universe::Universe;

/// The soup is looked at after 2^this generations.
const AGES: std::ops::RangeInclusive<u32> = 7..=15;
/// It explodes if it has so many cells, and so many times as many as at half its age.
const EXPLOSION: (u64, f64) = (1 << 15, 2.5);
/// From this population on, what linear growth makes of it while the age doubles.
const LINEAR: (u64, std::ops::Range<f64>) = (3000, 1.8..2.1);
/// A replicator has got away once it is so far from the soup's box.
const AWAY: u32 = 512;
/// It is sought in so many generations, among clusters of up to so many cells.
const PHASES: u64 = 24;
const LARGEST: usize = 256;
/// It makes copies of itself within so many generations, and does so this often in a row.
const LONGEST_PERIOD: u64 = 128;
const REPLICATIONS: u64 = 4;
const MOST_KNOWN: usize = 1 << 10;

pub struct Lookout {
    stepper: ListStepper,
    /// For the shapes of clusters, whether each is a replicator.
    known: AHashMap<Vec<LiveCell>, bool>,
}

impl Lookout {
    pub fn new(stepper: ListStepper) -> Self {
        Self { stepper, known: AHashMap::new() }
    }

    pub fn runs_away(&mut self, soup: &Universe, monitor: &mut Monitor) -> Result<bool, Error> {
        let (Some(home), None) = (soup.bounding_box(), self.stepper.grid()) else {
            return Ok(false);
        };
        let (mut now, home, mut before) =
            (soup.try_clone()?, home.widened(AWAY).corners(), u64::MAX);
        for bits in AGES {
            now.advance_to(&(soup.generation() + (1u64 << bits)), monitor)?;
            let population = now.population().to_u64().unwrap_or(u64::MAX);
            if population >= EXPLOSION.0 && population as f64 >= EXPLOSION.1 * before as f64 {
                return Ok(true);
            }
            // The analysis soon tells an engine, and it alone can go far with many cells.
            if population >= 4 * EXPLOSION.0
                || population > LINEAR.0 && LINEAR.1.contains(&(population as f64 / before as f64))
            {
                break;
            }
            let cells = each_state::<i64>(now.tree()?).map(LiveCell::from);
            let away =
                sorted(cells.filter(|cell| home.is_some_and(|home| !cell.at.is_within(home))));
            if self.has_replicator(away, monitor)? {
                return Ok(true);
            }
            before = population;
        }
        Ok(false)
    }

    fn has_replicator(
        &mut self,
        mut cells: Vec<LiveCell>,
        monitor: &mut Monitor,
    ) -> Result<bool, Error> {
        // A few are enough to go by.
        cells.truncate(8 * LARGEST);
        for time in (0..PHASES).filter(|time| time % 2 == 0) {
            for cluster in
                clusters(&self.stepper, &cells, monitor)?.iter().filter(|it| it.len() <= LARGEST)
            {
                let shape = moved(cluster, cluster[0].at * -1);
                let replicates = match self.known.get(&shape) {
                    Some(&known) => known,
                    None => self.replicates(&shape, monitor)?,
                };
                if self.known.len() == MOST_KNOWN {
                    self.known.clear();
                }
                if *self.known.entry(shape).or_insert(replicates) {
                    return Ok(true);
                }
            }
            for time in time..time + 2 {
                cells = self.stepper.step(&cells, time, monitor)?;
            }
        }
        Ok(false)
    }

    fn replicates(&self, shape: &[LiveCell], monitor: &mut Monitor) -> Result<bool, Error> {
        let (mut cells, mut period, mut time) = (shape.to_vec(), None, 0);
        while time < period.map_or(LONGEST_PERIOD, |period| REPLICATIONS * period) {
            cells = self.stepper.step(&cells, time, monitor)?;
            time += 1;
            let is_over = self.stepper.shift_between(shape, &cells, time).is_some()
                || !(1..=32 * LARGEST).contains(&cells.len());
            match period {
                _ if is_over => return Ok(false),
                Some(period) if time.is_multiple_of(period) && !is_copies(&cells, shape) => {
                    return Ok(false);
                }
                None if !self.stepper.rule.is_odd_time(&time.into())
                    && is_copies(&cells, shape) =>
                {
                    period = Some(time)
                }
                _ => {}
            }
        }
        Ok(period.is_some())
    }
}

/// Whether the cells are two or more copies of a shape, whose first cell is at the origin.
fn is_copies(cells: &[LiveCell], shape: &[LiveCell]) -> bool {
    if cells.len() == shape.len() || !cells.len().is_multiple_of(shape.len()) {
        return false;
    }
    let mut is_taken = vec![false; cells.len()];
    (0..cells.len()).all(|first| {
        is_taken[first]
            || shape.iter().all(|&cell| {
                cells
                    .binary_search(&(cell + cells[first].at))
                    .is_ok_and(|at| !std::mem::replace(&mut is_taken[at], true))
            })
    })
}
