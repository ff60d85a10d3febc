//! Noticing that a map has returned to an earlier state, by Brent's method: keep a copy, and
//! take a new one each time the number of rounds has doubled.

use super::map::TileMap;
use super::tile::{Position, Tile};

/// A copy costs about as much as a few rounds with every tile awake.
const FIRST_COPY: u64 = 256;
/// No copy is made unless the rounds to come outnumber those so far by this much.
const WORTHWHILE: u64 = 8;

#[derive(Default)]
pub struct CycleFinder {
    tiles: Vec<(Position, Tile)>,
    /// The round of the copy and its population.
    copied: Option<(u64, u64)>,
    /// The tile that differed last, which will most likely differ again.
    witness: usize,
}

impl CycleFinder {
    pub fn bytes(&self) -> usize {
        self.tiles.capacity() * size_of::<(Position, Tile)>()
    }

    /// The rounds since the map was last seen in this state, if it has been. `round` is even.
    pub fn period(
        &mut self,
        map: &TileMap,
        round: u64,
        rounds_left: u64,
        population: impl FnOnce() -> u64,
    ) -> Option<u64> {
        if round >= FIRST_COPY && round.is_power_of_two() && rounds_left / WORTHWHILE > round {
            self.copy(map);
            self.copied = (!self.tiles.is_empty()).then(|| (round, population()));
            return None;
        }
        let (copy_round, copy_population) = self.copied?;
        let mut from_witness = (self.witness..self.tiles.len()).chain(0..self.witness);
        match from_witness.find(|&at| *map.tile_at(self.tiles[at].0, 0) != self.tiles[at].1) {
            Some(different) => self.witness = different,
            // Every copied tile is back, so any cell elsewhere would show in the count.
            None if population() == copy_population => return Some(round - copy_round),
            None => {}
        }
        None
    }

    /// Leaves the copy empty if there is no room for it.
    fn copy(&mut self, map: &TileMap) {
        *self = Self::default();
        let fits = map.bytes() + map.count() * size_of::<(Position, Tile)>() <= map.room.bytes();
        if fits && self.tiles.try_reserve_exact(map.count()).is_ok() {
            let tiles = map
                .sites
                .iter()
                .enumerate()
                .map(|(at, site)| (site.position, *map.states[0].get(at)));
            self.tiles.extend(tiles.filter(|(_, tile)| !tile.is_empty()));
        }
    }
}
