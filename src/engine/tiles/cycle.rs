//! Noticing that a map has returned to an earlier state, by Brent's method: keep a copy, and
//! take a new one each time the number of rounds has doubled.
//!
//! Unlike the driver's look at a tree, this costs one comparison, so it can be had every few rounds.

use super::kind::TileKind;
use super::layout::Position;
use super::map::TileMap;
use crate::base::Reservation;

/// A copy costs about as much as a few rounds with every tile awake.
const FIRST_COPY: u64 = 256;
/// No copy is made unless the rounds to come outnumber those so far by this much.
const WORTHWHILE: u64 = 8;

pub struct CycleFinder<K: TileKind> {
    /// The tiles that had cells, and those cells.
    positions: Vec<Position>,
    cells: Vec<K::Unit>,
    reservation: Option<Reservation>,
    /// The round of the copy and its population.
    copied: Option<(u64, u64)>,
    /// The tile that differed last, which will most likely differ again.
    witness: usize,
}

impl<K: TileKind> Default for CycleFinder<K> {
    fn default() -> Self {
        Self {
            positions: Vec::new(),
            cells: Vec::new(),
            reservation: None,
            copied: None,
            witness: 0,
        }
    }
}

impl<K: TileKind> CycleFinder<K> {
    pub fn bytes(&self) -> usize {
        self.reservation.as_ref().map_or(0, Reservation::bytes)
    }

    /// The rounds since the map was last seen in this state, if it has been. `round` is even.
    pub fn period(
        &mut self,
        map: &TileMap<K>,
        kind: &K,
        round: u64,
        rounds_left: u64,
        population: impl FnOnce() -> u64,
    ) -> Option<u64> {
        if round >= FIRST_COPY && round.is_power_of_two() && rounds_left / WORTHWHILE > round {
            self.copied = self.copy(map, kind).map(|()| (round, population()));
            return None;
        }
        let ((copy_round, copy_population), units) = (self.copied?, K::units(map.layout));
        let differs = |&at: &usize| {
            *map.cells(0, map.tile_at(self.positions[at]) as usize)
                != self.cells[at * units..][..units]
        };
        match (self.witness..self.positions.len()).chain(0..self.witness).find(differs) {
            Some(different) => self.witness = different,
            // Every copied tile is back, so any cell elsewhere would show in the count.
            None if population() == copy_population => return Some(round - copy_round),
            None => {}
        }
        None
    }

    /// `None` if there is no room for it.
    fn copy(&mut self, map: &TileMap<K>, kind: &K) -> Option<()> {
        *self = Self::default();
        let tiles: Vec<usize> = map.occupied(kind, 0).map(|(tile, _)| tile).collect();
        let units = tiles.len() * K::units(map.layout);
        self.reservation = Some(map.budget().reserve(units * size_of::<K::Unit>()).ok()?);
        self.cells.try_reserve_exact(units).ok()?;
        for tile in tiles {
            self.positions.push(map.sites[tile].position);
            self.cells.extend_from_slice(map.cells(0, tile));
        }
        Some(())
    }
}
