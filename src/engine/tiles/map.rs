//! The tiles that exist, in two layers.

use ahash::AHashMap;
use bytemuck::Zeroable;

use super::kind::{TileKind, TileMut};
use super::layout::{Layout, Position};
use super::set::TileSet;
use super::site::{ABSENT, Site};
use crate::base::{Budget, OutOfMemory, Reservation};
use crate::geometry::Area;
use crate::tree::Region;

/// A tile's site and measures, and its entry in a hash map that may be doubling.
pub const SITE_BYTES: usize = 320;
/// A layer starts on the heap, which is quicker for a small pattern than a mapping.
const FIRST_LAYER_BYTES: usize = 4 << 10;

/// All tiles after an even number of rounds, or after an odd one.
pub struct Layer<K: TileKind> {
    pub cells: Region<K::Unit>,
    pub notes: Vec<K::Note>,
}

pub struct TileMap<K: TileKind> {
    pub layout: Layout,
    pub layers: [Layer<K>; 2],
    pub sites: Vec<Site>,
    by_position: AHashMap<Position, u32>,
    free: Vec<u32>,
    rim_bytes: usize,
    /// Of the tiles' budget. It is a little ahead of what they take, so that the budget is seldom asked.
    reservation: Reservation,
}

impl<K: TileKind> TileMap<K> {
    pub fn new(layout: Layout, budget: &Budget) -> Result<Self, OutOfMemory> {
        let tiles = (FIRST_LAYER_BYTES / Self::cell_bytes(layout)).max(4);
        let layer = || {
            let cells = Region::new(tiles * K::units(layout))?;
            Ok(Layer { cells, notes: vec![K::Note::default()] })
        };
        Ok(Self {
            layout,
            layers: [layer()?, layer()?],
            sites: vec![Site::default()],
            by_position: AHashMap::new(),
            free: Vec::new(),
            rim_bytes: 0,
            reservation: budget.reservation(),
        })
    }

    /// Of one tile in one layer.
    fn cell_bytes(layout: Layout) -> usize {
        K::units(layout) * size_of::<K::Unit>()
    }

    pub fn bytes_per_tile(&self) -> usize {
        2 * (Self::cell_bytes(self.layout) + size_of::<K::Note>()) + SITE_BYTES
    }

    pub fn count(&self) -> usize {
        self.by_position.len()
    }

    pub fn bytes(&self) -> usize {
        (self.sites.len() - 1) * self.bytes_per_tile() + self.rim_bytes
    }

    pub fn budget(&self) -> &Budget {
        self.reservation.budget()
    }

    fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        let bytes = self.bytes() + more;
        if bytes <= self.reservation.bytes() {
            return Ok(());
        }
        self.reservation.resize(bytes + (bytes / 16).min(self.budget().spare() / 16))
    }

    #[inline(always)]
    pub fn cells(&self, layer: usize, tile: usize) -> &[K::Unit] {
        let units = K::units(self.layout);
        self.layers[layer].cells.view().slice(tile * units, units)
    }

    #[inline(always)]
    pub fn tile_mut(&mut self, layer: usize, tile: usize) -> (&Site, TileMut<'_, K>) {
        let (units, Layer { cells, notes }) = (K::units(self.layout), &mut self.layers[layer]);
        (&self.sites[tile], (&mut cells.as_mut_slice()[tile * units..][..units], &mut notes[tile]))
    }

    /// The tiles that have cells in a layer, each with an area that holds them.
    pub fn occupied(&self, kind: &K, layer: usize) -> impl Iterator<Item = (usize, Area)> {
        let area = move |tile| (tile, self.occupied_area(kind, layer, tile));
        (1..self.sites.len()).map(area).filter(|(_, area)| !area.is_empty())
    }

    fn occupied_area(&self, kind: &K, layer: usize, tile: usize) -> Area {
        kind.occupied(self.cells(layer, tile), &self.layers[layer].notes[tile])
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
        let tile_at = |seen| if seen == position { tile } else { self.tile_at(seen) };
        let site = Site::new(self.layout, position, tile_at);
        if self.reserve(site.bytes()).is_err() {
            self.free.push(tile);
            return Err(OutOfMemory);
        }
        self.relink(&site, tile);
        self.rim_bytes += site.bytes();
        self.by_position.insert(position, tile);
        self.sites[tile as usize] = site;
        Ok(tile)
    }

    /// Tells all that see a site which tile is there.
    fn relink(&mut self, site: &Site, tile: u32) {
        let mut tell = |other: u32| self.sites[other as usize].link(site.position, tile);
        if site.rim.is_none() {
            return site.neighbours().for_each(tell);
        }
        // Around a torus far smaller than the reach, the same few are seen again and again.
        let mut told = TileSet::default();
        for other in site.neighbours() {
            if !told.contains(other as usize) {
                told.insert(other);
                tell(other);
            }
        }
    }

    fn add_site(&mut self) -> Result<u32, OutOfMemory> {
        let (tile, units) = (self.sites.len(), K::units(self.layout));
        self.reserve(self.bytes_per_tile())?;
        if tile >= u32::MAX as usize {
            return Err(OutOfMemory);
        }
        self.sites
            .try_reserve(1)
            .and_then(|()| self.by_position.try_reserve(1))
            .or(Err(OutOfMemory))?;
        for Layer { cells, notes } in &mut self.layers {
            notes.try_reserve(1).or(Err(OutOfMemory))?;
            notes.resize(tile + 1, K::Note::default());
            // One tile more, since a vector that starts in the last may reach beyond it.
            if (tile + 1) * units == cells.len() {
                cells.resize(2 * cells.len(), self.reservation.budget())?;
            }
            cells.as_mut_slice()[tile * units..][..units].fill(K::Unit::zeroed());
        }
        self.sites.push(Site::default());
        Ok(tile as u32)
    }

    /// Frees the tiles that are empty in both layers and not in `needed`.
    pub fn remove_empty(&mut self, kind: &K, needed: &TileSet) {
        for tile in 1..self.sites.len() {
            let is_spare = self.sites[tile].tile() != ABSENT
                && !needed.contains(tile)
                && (0..2).all(|layer| self.occupied_area(kind, layer, tile).is_empty());
            if is_spare {
                let site = std::mem::take(&mut self.sites[tile]);
                self.relink(&site, ABSENT);
                self.rim_bytes -= site.bytes();
                self.layers.iter_mut().for_each(|layer| layer.notes[tile] = K::Note::default());
                self.by_position.remove(&site.position);
                self.free.push(tile as u32);
            }
        }
    }
}
