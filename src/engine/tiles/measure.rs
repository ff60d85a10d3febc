//! Population and bounding box of tiles, measuring again only those that have been stepped.

use super::map::TileMap;
use super::rim;
use super::set::{GROUP, TileSet};
use super::tile::{HALO, SIDE, Tile};
use crate::bits::ones;
use crate::kernel::InstructionSet;
use crate::rect::Rect;

#[derive(Clone, Copy)]
pub struct Extent {
    pub population: u64,
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Extent {
    pub const NOTHING: Self =
        Self { population: 0, left: i64::MAX, top: i64::MAX, right: i64::MIN, bottom: i64::MIN };

    #[inline(always)]
    fn of(tile: &Tile, (left, top): (i64, i64)) -> Self {
        let (mut population, mut columns, mut rows) = (0, 0, 0);
        for y in 0..SIDE {
            population += u64::from(tile.rows[y].count_ones());
            columns |= tile.rows[y] >> HALO;
            rows |= u64::from(tile.rows[y] != 0) << y;
        }
        if population == 0 {
            return Self::NOTHING;
        }
        Self {
            population,
            left: left + i64::from(columns.trailing_zeros()),
            top: top + i64::from(rows.trailing_zeros()),
            right: left + i64::from(columns.ilog2()),
            bottom: top + i64::from(rows.ilog2()),
        }
    }

    #[inline(always)]
    pub fn with(self, other: &Self) -> Self {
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

/// What is known of one of a map's two states.
#[derive(Default)]
pub struct Measures {
    tiles: Vec<Extent>,
    groups: Vec<Extent>,
    stale: TileSet,
    total: Option<Extent>,
}

impl Measures {
    #[inline(always)]
    pub fn mark_stale(&mut self, tiles: &TileSet) {
        self.stale.add(tiles);
        self.total = None;
    }

    pub fn total(&mut self, map: &TileMap, state: usize, instructions: InstructionSet) -> Extent {
        if let Some(total) = self.total {
            return total;
        }
        self.tiles.resize(map.groups() * GROUP, Extent::NOTHING);
        self.groups.resize(map.groups(), Extent::NOTHING);
        let total = instructions.vectorised(
            #[inline(always)]
            || {
                for (group, stale) in self.stale.groups() {
                    let extents = &mut self.tiles[group * GROUP..][..GROUP];
                    for at in ones(stale.into()).map(|at| at as usize) {
                        let tile = group * GROUP + at;
                        let corner = rim::corner(map.grid, map.sites[tile].position);
                        extents[at] = Extent::of(map.states[state].get(tile), corner);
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
