//! The tiles that exist, where they are, and how they are linked.

use ahash::AHashMap;

use super::rim::{self, Rim};
use super::set::{GROUP, TileSet};
use super::tile::{AROUND, Change, ITSELF, Position, Tile};
use crate::budget::Reservation;
use crate::error::OutOfMemory;
use crate::rule::Grid;
use crate::tree::Region;

/// Stands in for every tile that does not exist. It stays empty.
pub const ABSENT: u32 = 0;
/// Two states, the site, its measures, and its entry in a map that may be doubling.
pub const BYTES_PER_TILE: usize = 2 * (size_of::<Tile>() + size_of::<Change>()) + 320;
/// A rim with its sources and patches, at worst.
const BYTES_PER_RIM: usize = 6 << 10;

#[derive(Default)]
pub struct Site {
    pub position: Position,
    /// The tiles at [`AROUND`]. All are [`ABSENT`] on a free site.
    pub around: [u32; 9],
    /// A bit for each of those that is absent but could exist.
    pub missing: u16,
    pub rim: Option<Box<Rim>>,
}

pub struct TileMap {
    pub grid: Option<Grid>,
    /// The state after an even number of rounds, and after an odd one.
    pub states: [Region<Tile>; 2],
    /// How each state came about.
    pub changes: [Vec<Change>; 2],
    pub sites: Vec<Site>,
    pub by_position: AHashMap<Position, u32>,
    free: Vec<u32>,
    rims: usize,
    /// All the memory that the tiles may take.
    pub room: Reservation,
}

impl TileMap {
    pub fn new(grid: Option<Grid>, room: Reservation) -> Result<Self, OutOfMemory> {
        Ok(Self {
            grid,
            states: [Region::new(4 * GROUP)?, Region::new(4 * GROUP)?],
            changes: [vec![Change::default()], vec![Change::default()]],
            sites: vec![Site::default()],
            by_position: AHashMap::new(),
            free: Vec::new(),
            rims: 0,
            room,
        })
    }

    pub fn count(&self) -> usize {
        self.by_position.len()
    }

    pub fn groups(&self) -> usize {
        self.sites.len().div_ceil(GROUP)
    }

    pub fn bytes(&self) -> usize {
        self.sites.len() * BYTES_PER_TILE + self.rims * BYTES_PER_RIM
    }

    #[inline(always)]
    pub fn tile_at(&self, position: Position, state: usize) -> &Tile {
        self.states[state]
            .get(self.by_position.get(&position).map_or(ABSENT, |&tile| tile) as usize)
    }

    /// The tile at a position inside the grid, which is made if it is absent.
    pub fn find_or_add(&mut self, position: Position) -> Result<u32, OutOfMemory> {
        if let Some(&tile) = self.by_position.get(&position) {
            return Ok(tile);
        }
        let tile = self.free.pop().map_or_else(|| self.add_site(), Ok)?;
        let rim = self.grid.and_then(|grid| Rim::of(grid, position)).map(Box::new);
        self.rims += usize::from(rim.is_some());
        let mut site = Site { position, rim, ..Site::default() };
        for (direction, (dx, dy)) in AROUND.into_iter().enumerate() {
            let beside = (position.0 + dx, position.1 + dy);
            if direction == ITSELF {
                site.around[ITSELF] = tile;
            } else if let Some(&neighbour) = self.by_position.get(&beside) {
                site.around[direction] = neighbour;
                self.link(neighbour, 8 - direction, tile);
            } else {
                let (x, y) = rim::corner(self.grid, beside);
                site.missing |=
                    u16::from(self.grid.is_none_or(|grid| grid.contains(x, y))) << direction;
            }
        }
        self.sites[tile as usize] = site;
        self.by_position.insert(position, tile);
        Ok(tile)
    }

    fn add_site(&mut self) -> Result<u32, OutOfMemory> {
        let tile = self.sites.len();
        if self.bytes() + BYTES_PER_TILE > self.room.bytes() || tile >= u32::MAX as usize {
            return Err(OutOfMemory);
        }
        self.sites
            .try_reserve(1)
            .and_then(|()| self.by_position.try_reserve(1))
            .or(Err(OutOfMemory))?;
        for (state, changes) in self.states.iter_mut().zip(&mut self.changes) {
            changes.try_reserve(1).or(Err(OutOfMemory))?;
            changes.resize(tile + 1, Change::default());
            if tile == state.len() {
                state.resize(2 * tile, self.room.budget())?;
            }
            state.as_mut_slice()[tile] = Tile::EMPTY;
        }
        self.sites.push(Site::default());
        Ok(tile as u32)
    }

    fn link(&mut self, tile: u32, direction: usize, neighbour: u32) {
        let site = &mut self.sites[tile as usize];
        site.around[direction] = neighbour;
        site.missing =
            site.missing & !(1 << direction) | u16::from(neighbour == ABSENT) << direction;
    }

    /// Frees the tiles that are empty in both states and not in `needed`.
    pub fn remove_empty(&mut self, needed: &TileSet) {
        for tile in 1..self.sites.len() {
            let is_spare = self.sites[tile].around[ITSELF] != ABSENT
                && !needed.contains(tile)
                && self.states.iter().all(|state| state.get(tile).is_empty());
            if is_spare {
                let site = std::mem::take(&mut self.sites[tile]);
                for (direction, neighbour) in site.around.into_iter().enumerate() {
                    if direction != ITSELF && neighbour != ABSENT {
                        self.link(neighbour, 8 - direction, ABSENT);
                    }
                }
                self.rims -= usize::from(site.rim.is_some());
                self.by_position.remove(&site.position);
                self.free.push(tile as u32);
            }
        }
    }
}
