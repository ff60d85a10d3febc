//! Noticing that a board has returned to an earlier state, by Brent's method: keep a copy, and
//! take a new one each time the number of generations has doubled.

use super::board::Board;
use super::layout::Position;

/// Generations between looks. It is even, so all are at layer 0.
pub const INTERVAL: u64 = 8;
const FIRST_COPY: u64 = 512;
/// No copy is made unless the generations to come outnumber those so far by this much.
const WORTHWHILE: u64 = 8;

/// The occupied tiles of a board at one generation.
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

    /// The generations since the board was last seen like this, if it has been.
    pub fn period(&mut self, board: &Board, generation: u64, remaining: u64) -> Option<u64> {
        if self.is_matched_by(board) {
            return Some(generation - self.generation);
        }
        if generation >= FIRST_COPY
            && generation.is_power_of_two()
            && remaining / WORTHWHILE > generation
        {
            *self = Self::default();
            *self = Self::of(board, generation).unwrap_or_default();
        }
        None
    }

    /// `None` if there is no room for it.
    fn of(board: &Board, generation: u64) -> Option<Self> {
        let tiles: Vec<usize> = occupied_tiles(board).collect();
        let (mut cells, len) = (Vec::new(), tiles.len() * board.layout.cells_per_tile());
        (board.bytes() + len <= board.room.bytes())
            .then(|| cells.try_reserve_exact(len).ok())??;
        tiles.iter().for_each(|&tile| cells.extend_from_slice(board.cells(0, tile)));
        let positions = tiles.iter().map(|&tile| board.sites[tile].position).collect();
        Some(Self { generation, positions, cells, witness: 0 })
    }

    fn is_matched_by(&mut self, board: &Board) -> bool {
        let (count, len) = (self.positions.len(), board.layout.cells_per_tile());
        let differs = |&at: &usize| {
            *board.cells(0, board.tile_at(self.positions[at]) as usize)
                != self.cells[at * len..][..len]
        };
        match (self.witness..count).chain(0..self.witness).find(differs) {
            Some(different) => self.witness = different,
            None => return count > 0 && occupied_tiles(board).count() == count,
        }
        false
    }
}

fn occupied_tiles(board: &Board) -> impl Iterator<Item = usize> {
    (1..board.sites.len()).filter(|&tile| !board.is_empty(0, tile))
}
