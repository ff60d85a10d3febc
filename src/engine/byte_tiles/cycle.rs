//! Noticing that a map has returned to an earlier state, by Brent's method: keep a copy, and
//! take a new one each time the number of generations has doubled.

use super::layout::Position;
use super::tile_map::TileMap;

/// Generations between looks. It is even, so all are at layer 0.
pub const INTERVAL: u64 = 8;
const FIRST_COPY: u64 = 512;
/// No copy is made unless the generations to come outnumber those so far by this much.
const WORTHWHILE: u64 = 8;

/// The occupied tiles of a map at one generation.
#[derive(Default)]
pub struct Snapshot {
    generation: u64,
    positions: Vec<Position>,
    cells: Vec<u8>,
    /// The tile that differed last, which will most likely differ again.
    witness: usize,
}

impl Snapshot {
    pub fn bytes(&self) -> usize {
        self.cells.capacity()
    }

    /// The generations since the map was last seen like this, if it has been.
    pub fn period(&mut self, map: &TileMap, generation: u64, remaining: u64) -> Option<u64> {
        if self.is_matched_by(map) {
            return Some(generation - self.generation);
        }
        if generation >= FIRST_COPY
            && generation.is_power_of_two()
            && remaining / WORTHWHILE > generation
        {
            *self = Self::default();
            *self = Self::of(map, generation).unwrap_or_default();
        }
        None
    }

    /// `None` if there is no room for it.
    fn of(map: &TileMap, generation: u64) -> Option<Self> {
        let tiles: Vec<usize> = occupied_tiles(map).collect();
        let (mut cells, len) = (Vec::new(), tiles.len() * map.layout.cells_per_tile());
        (map.bytes() + len <= map.room.bytes()).then(|| cells.try_reserve_exact(len).ok())??;
        tiles.iter().for_each(|&tile| cells.extend_from_slice(map.cells(0, tile)));
        let positions = tiles.iter().map(|&tile| map.sites[tile].position).collect();
        Some(Self { generation, positions, cells, witness: 0 })
    }

    fn is_matched_by(&mut self, map: &TileMap) -> bool {
        let (count, len) = (self.positions.len(), map.layout.cells_per_tile());
        let differs = |&at: &usize| {
            *map.cells(0, map.tile_at(self.positions[at]) as usize) != self.cells[at * len..][..len]
        };
        match (self.witness..count).chain(0..self.witness).find(differs) {
            Some(different) => self.witness = different,
            None => return count > 0 && occupied_tiles(map).count() == count,
        }
        false
    }
}

fn occupied_tiles(map: &TileMap) -> impl Iterator<Item = usize> {
    (1..map.sites.len()).filter(|&tile| !map.is_empty(0, tile))
}
