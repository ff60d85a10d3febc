//! A tile's links to those that it sees, and waking them. Seeing is mutual.

use super::layout::{Layout, Piece, Position};
use super::set::TileSet;
use crate::base::bits::ones;
use crate::geometry::Area;

/// Stands in for every tile that does not exist. It stays empty.
pub const ABSENT: u32 = 0;

/// A tile and its neighbours, in reading order. The opposite of entry `n` is entry `8 - n`.
pub const AROUND: [Position; 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
pub const ITSELF: usize = 4;

#[derive(Default)]
pub struct Site {
    pub position: Position,
    /// The tiles at [`AROUND`]. With a rim only [`ITSELF`] is kept, and on a free site none.
    pub around: [u32; 9],
    pub rim: Option<Box<Rim>>,
}

/// What a tile sees if it is near the edge of a grid, or sees past the tiles around it.
pub struct Rim {
    /// The part of the tile that is inside the grid.
    pub inside: Area,
    /// Each with the tile that it comes from.
    pub pieces: Vec<(Piece, u32)>,
}

impl Site {
    /// `tile_at` gives the tiles that exist, this one among them.
    pub fn new(layout: Layout, position: Position, tile_at: impl Fn(Position) -> u32) -> Self {
        if layout.is_plain(position) {
            let around = AROUND.map(|(dx, dy)| tile_at((position.0 + dx, position.1 + dy)));
            return Self { position, around, rim: None };
        }
        let linked = |piece: Piece| (piece, piece.source.map_or(ABSENT, &tile_at));
        let pieces = layout.pieces(position).into_iter().map(linked).collect();
        let rim = Rim { inside: layout.inside(position, layout.whole_tile()), pieces };
        let mut around = [ABSENT; 9];
        around[ITSELF] = tile_at(position);
        Self { position, around, rim: Some(Box::new(rim)) }
    }

    #[inline(always)]
    pub fn tile(&self) -> u32 {
        self.around[ITSELF]
    }

    /// Beside the size of a site.
    pub fn bytes(&self) -> usize {
        self.rim.as_ref().map_or(0, |rim| rim.pieces.capacity() * size_of::<(Piece, u32)>())
    }

    /// The other tiles that it sees, perhaps more than once.
    pub fn neighbours(&self) -> impl Iterator<Item = u32> {
        let across = self.rim.iter().flat_map(|rim| &rim.pieces).map(|&(_, tile)| tile);
        self.around.into_iter().chain(across).filter(|&tile| tile != ABSENT && tile != self.tile())
    }

    /// Notes which tile is at a position that it sees.
    pub fn link(&mut self, position: Position, tile: u32) {
        if let Some(rim) = &mut self.rim {
            let from_there = rim.pieces.iter_mut().filter(|it| it.0.source == Some(position));
            from_there.for_each(|piece| piece.1 = tile);
        } else {
            let (dx, dy) = (position.0 - self.position.0, position.1 - self.position.1);
            self.around[(3 * (dy + 1) + dx + 1) as usize] = tile;
        }
    }
}

/// The tiles that one thread has found to need the next round.
#[derive(Default)]
pub struct Woken {
    pub tiles: TileSet,
    /// Those that do not exist yet.
    pub wanted: Vec<Position>,
}

impl Woken {
    /// For a site with no rim. `directions` has a bit for each of [`AROUND`].
    #[inline(always)]
    pub fn add_around(&mut self, site: &Site, directions: u16) {
        for direction in ones(directions.into()).map(|direction| direction as usize) {
            match (site.around[direction], AROUND[direction]) {
                (ABSENT, (dx, dy)) => {
                    self.wanted.push((site.position.0 + dx, site.position.1 + dy))
                }
                (tile, _) => self.tiles.insert(tile),
            }
        }
    }

    /// Adds the tiles whose cells a rim sees in this area.
    #[inline(always)]
    pub fn add_across(&mut self, rim: &Rim, reached: Area) {
        for (piece, tile) in rim.pieces.iter().filter(|it| !it.0.area.within(reached).is_empty()) {
            match *tile {
                ABSENT => self.wanted.extend(piece.source),
                tile => self.tiles.insert(tile),
            }
        }
    }
}
