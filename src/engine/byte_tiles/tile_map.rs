//! The tiles that exist, where they are, and how they are linked.

use ahash::AHashMap;

use super::layout::{Layout, Piece, Position};
use crate::budget::Reservation;
use crate::error::OutOfMemory;
use crate::kernel::bytes::Area;
use crate::tree::Region;

/// Stands in for every tile that does not exist. It stays empty.
pub const ABSENT: u32 = 0;
/// The site, notes and measures of a tile, and its entry in a map that may be doubling.
const OVERHEAD_BYTES: usize = 400;

/// A bit for each tile.
pub type Set = Vec<u64>;

#[inline(always)]
pub fn insert(set: &mut [u64], tile: u32) {
    set[tile as usize / 64] |= 1 << (tile % 64);
}

pub struct Site {
    pub position: Position,
    pub inside: Area,
    /// None on a free site.
    pub pieces: Vec<Piece>,
}

/// What is known of the cells of a tile in one layer.
#[derive(Clone, Copy)]
pub struct Note {
    /// All cells outside are 0.
    pub occupied: Area,
    /// The generation of the map that was last written, and where it differed from the old one.
    pub written: u64,
    pub changed: Area,
}

impl Note {
    const BLANK: Self = Self { occupied: Area::EMPTY, written: 0, changed: Area::EMPTY };
}

/// The cells of all tiles at even generations of the map, or at odd ones.
pub struct Layer {
    pub cells: Region<u8>,
    pub notes: Vec<Note>,
}

pub struct TileMap {
    pub layout: Layout,
    pub layers: [Layer; 2],
    pub sites: Vec<Site>,
    pub by_position: AHashMap<Position, u32>,
    free: Vec<u32>,
    pieces: usize,
    pub room: Reservation,
}

impl Layout {
    pub fn cells_per_tile(self) -> usize {
        (self.side * self.side) as usize
    }

    /// With the nine pieces that most have.
    pub fn bytes_per_tile(self) -> usize {
        2 * self.cells_per_tile() + OVERHEAD_BYTES + 9 * size_of::<Piece>()
    }
}

impl TileMap {
    pub fn new(layout: Layout, room: Reservation) -> Result<Self, OutOfMemory> {
        let layer = || {
            Ok(Layer {
                cells: Region::new(16 * layout.cells_per_tile())?,
                notes: vec![Note::BLANK],
            })
        };
        Ok(Self {
            layout,
            layers: [layer()?, layer()?],
            sites: vec![Site { position: (0, 0), inside: Area::EMPTY, pieces: Vec::new() }],
            by_position: AHashMap::new(),
            free: Vec::new(),
            pieces: 0,
            room,
        })
    }

    pub fn count(&self) -> usize {
        self.by_position.len()
    }

    pub fn words_per_set(&self) -> usize {
        self.sites.len().div_ceil(64)
    }

    pub fn bytes(&self) -> usize {
        let each = 2 * self.layout.cells_per_tile() + OVERHEAD_BYTES;
        (self.sites.len() - 1) * each + self.pieces * size_of::<Piece>()
    }

    pub fn cells(&self, layer: usize, tile: usize) -> &[u8] {
        let len = self.layout.cells_per_tile();
        self.layers[layer].cells.view().slice(tile * len, len)
    }

    pub fn is_empty(&self, layer: usize, tile: usize) -> bool {
        let (area, side) = (self.layers[layer].notes[tile].occupied, self.layout.side as usize);
        let row = |y: i32| &self.cells(layer, tile)[y as usize * side..][..side];
        (area.top..area.bottom).all(|y| row(y).iter().fold(0, |any, cell| any | cell) == 0)
    }

    pub fn tile_at(&self, position: Position) -> u32 {
        self.by_position.get(&position).map_or(ABSENT, |&tile| tile)
    }

    /// The tile at a position inside the grid, which is made if it is absent.
    pub fn find_or_add(&mut self, position: Position) -> Result<u32, OutOfMemory> {
        if let Some(&tile) = self.by_position.get(&position) {
            return Ok(tile);
        }
        let tile = self.free.pop().map_or_else(|| self.add_site(), Ok)?;
        self.by_position.insert(position, tile);
        let mut pieces = self.layout.pieces(position);
        for piece in &mut pieces {
            piece.tile = piece.position.map_or(ABSENT, |position| self.tile_at(position));
        }
        self.link(&pieces, position, tile);
        self.pieces += pieces.capacity();
        self.sites[tile as usize] = Site { position, inside: self.layout.inside(position), pieces };
        Ok(tile)
    }

    fn add_site(&mut self) -> Result<u32, OutOfMemory> {
        let (tile, len) = (self.sites.len(), self.layout.cells_per_tile());
        if self.bytes() + self.layout.bytes_per_tile() > self.room.bytes()
            || tile >= u32::MAX as usize
        {
            return Err(OutOfMemory);
        }
        for layer in &mut self.layers {
            // One tile more, since a vector that starts in the last may reach beyond it.
            if (tile + 1) * len == layer.cells.len() {
                layer.cells.resize(2 * (tile + 1) * len, self.room.budget())?;
            }
            layer.cells.as_mut_slice()[tile * len..][..len].fill(0);
        }
        self.layers.iter_mut().for_each(|layer| layer.notes.push(Note::BLANK));
        self.sites.push(Site { position: (0, 0), inside: Area::EMPTY, pieces: Vec::new() });
        Ok(tile as u32)
    }

    /// Tells all that see a position which tile is there. Seeing is mutual, so they are the tiles
    /// of its own pieces.
    fn link(&mut self, pieces: &[Piece], position: Position, tile: u32) {
        for run in pieces.chunk_by(|a, b| a.tile == b.tile) {
            let theirs = self.sites[run[0].tile as usize].pieces.iter_mut();
            theirs
                .filter(|piece| piece.position == Some(position))
                .for_each(|piece| piece.tile = tile);
        }
    }

    /// Frees the tiles that are empty in both layers and not in `needed`.
    pub fn remove_empty(&mut self, needed: &[u64]) {
        for tile in 1..self.sites.len() {
            let is_spare = !self.sites[tile].pieces.is_empty()
                && needed[tile / 64] >> (tile % 64) & 1 == 0
                && (0..2).all(|layer| self.is_empty(layer, tile));
            if is_spare {
                let Site { position, pieces, .. } = &mut self.sites[tile];
                let (position, pieces) = (*position, std::mem::take(pieces));
                self.link(&pieces, position, ABSENT);
                self.pieces -= pieces.capacity();
                self.layers.iter_mut().for_each(|layer| layer.notes[tile].occupied = Area::EMPTY);
                self.by_position.remove(&position);
                self.free.push(tile as u32);
            }
        }
    }
}
