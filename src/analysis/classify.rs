//! The census of one small cluster, for callers that have cells and no universe.

use super::Tally;
use super::cell::Cell;
use super::census::Classifier;
use super::limits::Limits;
use super::orbit::{Instances, Orbit};

/// Cells that repeat when left alone.
pub struct Cluster {
    pub period: u64,
    /// The displacement `(x, y)` in each period.
    pub shift: (i64, i64),
    /// The top-left and bottom-right corners of a box that, moving evenly at the cluster's velocity,
    /// always holds all of its cells.
    pub hull: [(i64, i64); 2],
    /// Its separate objects.
    pub objects: Vec<Tally>,
}

impl Classifier {
    /// What these `(x, y)` cells, in any order, are: `None` unless they are back within `max_period`
    /// generations. Under a rule that alternates they are those of an even generation.
    ///
    /// The objects are those that an analysis counts, if the cluster is whole: no cell outside it
    /// ever comes within two cells of it.
    pub fn classify(&self, cells: &[(i64, i64)], max_period: u64) -> Option<Cluster> {
        let mut cells: Vec<Cell> = cells.iter().copied().map(Cell::from).collect();
        cells.sort_unstable();
        let limits = &mut Limits::none();
        let orbit = Orbit::of(&self.stepper, &cells, max_period, limits).ok()??;
        let whole = [Instances::one(orbit)];
        let objects = self.count(&whole, limits).ok()?.tallies(&self.stepper);
        let [Instances { orbit, .. }] = whole;
        Some(Cluster {
            period: orbit.period(),
            shift: orbit.shift.pair(),
            hull: orbit.hull.map(Cell::pair),
            objects,
        })
    }
}
