//! Population and bounding box, measuring again only the tiles that have been written.

use super::tile_map::TileMap;
use crate::engine::tiles::Extent;
use crate::kernel::bytes::{ByteStepper, Measure};

/// What is known of one of a map's layers: for each tile, when it was written and what it held.
#[derive(Default)]
pub struct Measures(Vec<Option<(u64, Extent)>>);

impl Measures {
    pub fn total(&mut self, map: &TileMap, layer: usize, stepper: &ByteStepper) -> Extent {
        let notes = &map.layers[layer].notes;
        self.0.resize(notes.len(), None);
        let mut total = Extent::NOTHING;
        for (tile, note) in notes.iter().enumerate().filter(|(_, note)| !note.occupied.is_empty()) {
            let known = self.0[tile].filter(|&(written, _)| written == note.written);
            let (_, extent) = known.unwrap_or_else(|| {
                let (cells, pitch) = (map.cells(layer, tile), map.layout.side as usize);
                let (population, area) =
                    stepper.count(Measure { cells, pitch, area: note.occupied });
                let (x, y) = map.layout.corner(map.sites[tile].position);
                let extent = Extent {
                    population,
                    left: x + i64::from(area.left),
                    top: y + i64::from(area.top),
                    right: x + i64::from(area.right - 1),
                    bottom: y + i64::from(area.bottom - 1),
                };
                (note.written, if population == 0 { Extent::NOTHING } else { extent })
            });
            self.0[tile] = Some((note.written, extent));
            total = total.with(&extent);
        }
        total
    }
}
