//! Population and bounding box of tiles, measuring again only those that have been stepped.

use super::kind::TileKind;
use super::map::TileMap;
use super::set::{GROUP, TileSet};
use crate::base::bits::ones;
use crate::geometry::{Area, Rect};

#[derive(Clone, Copy)]
pub struct Extent {
    pub population: u64,
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Extent {
    const NOTHING: Self =
        Self { population: 0, left: i64::MAX, top: i64::MAX, right: i64::MIN, bottom: i64::MIN };

    #[inline(always)]
    fn of((population, area): (u64, Area), (x, y): (i64, i64)) -> Self {
        if population == 0 {
            return Self::NOTHING;
        }
        Self {
            population,
            left: x + i64::from(area.left),
            top: y + i64::from(area.top),
            right: x + i64::from(area.right - 1),
            bottom: y + i64::from(area.bottom - 1),
        }
    }

    #[inline(always)]
    fn with(self, other: &Self) -> Self {
        Self {
            population: self.population + other.population,
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        Rect::from_edges(self.left.into(), self.top.into(), self.right.into(), self.bottom.into())
    }
}

/// What is known of one of a map's two layers.
#[derive(Default)]
pub struct Measures {
    tiles: Vec<Extent>,
    groups: Vec<Extent>,
    stale: TileSet,
    total: Option<Extent>,
}

impl Measures {
    /// The tiles to measure again, to add to.
    #[inline(always)]
    pub fn stale(&mut self) -> &mut TileSet {
        self.total = None;
        &mut self.stale
    }

    pub fn total<K: TileKind>(&mut self, map: &TileMap<K>, kind: &K, layer: usize) -> Extent {
        if let Some(total) = self.total {
            return total;
        }
        self.groups.resize(map.sites.len().div_ceil(GROUP), Extent::NOTHING);
        self.tiles.resize(self.groups.len() * GROUP, Extent::NOTHING);
        let total = kind.instructions().vectorised(
            #[inline(always)]
            || {
                for (group, stale) in self.stale.groups() {
                    let extents = &mut self.tiles[group * GROUP..][..GROUP];
                    for at in ones(stale.into()).map(|at| at as usize) {
                        let tile = group * GROUP + at;
                        let found =
                            kind.measure(map.cells(layer, tile), &map.layers[layer].notes[tile]);
                        extents[at] =
                            Extent::of(found, map.layout.corner(map.sites[tile].position));
                    }
                    self.groups[group] = extents.iter().fold(Extent::NOTHING, Extent::with);
                }
                self.groups.iter().fold(Extent::NOTHING, Extent::with)
            },
        );
        self.stale.clear();
        *self.total.insert(total)
    }
}
