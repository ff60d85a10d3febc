//! Finding the places of an object, at a cost that follows the distinct squares.
//!
//! A match whose corner lies in a square that is as large as the object lies within the 2 x 2 block
//! that starts at that square. So the matches of a square depend only on its block, and each
//! distinct block is searched once. Of an object larger than a leaf, one piece is sought in that way
//! in blocks of leaves, and the rest is checked wherever that piece is found.

use num_bigint::BigInt;

use super::cache::Cache;
use super::places::{GroupId, Groups, NO_PLACES, Place, Places};
use super::stack::descend;
use super::template::{Block, Template};
use super::{Id, Leaf, Quad, Store, Tree};
use crate::base::{Error, Monitor};

/// The recursion over blocks, down to the level at which a block is searched.
struct Search<'a> {
    store: &'a Store,
    base_level: u32,
    groups: Groups,
    cache: Cache<Quad, GroupId>,
}

/// Lists the matches whose corners lie in the first square of a block.
type Base<'a> = &'a mut dyn FnMut(Quad) -> Result<Vec<Place>, Error>;

impl<'a> Search<'a> {
    fn new(store: &'a Store, base_level: u32) -> Self {
        let (groups, cache) = (Groups::new(store.budget()), Cache::new());
        Self { store, base_level, groups, cache }
    }

    fn within(&mut self, block: Quad, level: u32, base: Base) -> Result<GroupId, Error> {
        if block == [Id::EMPTY; 4] {
            return Ok(NO_PLACES);
        }
        if let Some(found) = self.cache.get(&block) {
            return Ok(found);
        }
        let found = if level == self.base_level {
            self.groups.list(base(block)?)?
        } else {
            let mut quadrants = [NO_PLACES; 4];
            for (at, found) in quadrants.iter_mut().enumerate() {
                *found =
                    self.within(self.store.block_at(&block, at % 2, at / 2), level - 1, base)?;
            }
            self.groups.join(quadrants)?
        };
        Ok(self.cache.insert(self.store.budget(), block, found)?)
    }

    /// The matches anywhere, with the corners of the object's box for their places.
    fn everywhere(mut self, tree: &Tree, base: Base) -> Result<Places, Error> {
        // A corner can lie above or to the left of the root.
        let mut quadrants = [NO_PLACES; 4];
        for (at, found) in quadrants.iter_mut().enumerate() {
            let mut block = [Id::EMPTY; 4];
            block[3 - at] = tree.root.id;
            *found = descend(tree.root.level, || self.within(block, tree.root.level, base))?;
        }
        let (left, top) = tree.corner();
        let back = (BigInt::from(1) << tree.root.level) - 1;
        let (root, level) = (self.groups.join(quadrants)?, tree.root.level + 1);
        Ok(Places { groups: self.groups, root, level, corner: (left - &back, top - &back) })
    }
}

/// Where the probe of each template lies in a block of leaves.
fn probes_in(block: &Block, templates: &[Template]) -> Vec<Place> {
    let mut found = Vec::new();
    for (form, template) in templates.iter().enumerate() {
        template.scan(block, |x, y| found.push(Place { x, y, form }));
    }
    found
}

impl Tree {
    /// Where each template matches. None has a side above 2^60.
    pub fn find(&self, templates: &[Template], monitor: &mut Monitor) -> Result<Places, Error> {
        let store = &self.store;
        let mut probes = Search::new(store, Leaf::LEVEL);
        let mut rows = Block::default();
        let mut scan = |leaves: Quad, monitor: &mut Monitor| {
            monitor.poll()?;
            rows.load(store, leaves);
            Ok(probes_in(&rows, templates))
        };
        if templates.iter().all(Template::is_all_probe) {
            return probes.everywhere(self, &mut |leaves| scan(leaves, monitor));
        }

        let side = templates.iter().map(|template| template.side).max().unwrap_or_default();
        let level = (side.ilog2() + 1).clamp(Leaf::LEVEL, self.root.level);
        let mut check_probes = |block: Quad| {
            let mut found = Vec::new();
            for at in 0..4 {
                // The part of the block from this square on.
                let rest =
                    [0, 1, 2, 3].map(|to| if at & to == 0 { block[at | to] } else { Id::EMPTY });
                let group = probes.within(rest, level, &mut |leaves| scan(leaves, monitor))?;
                let corner = (((at % 2) as i64) << level, ((at / 2) as i64) << level);
                probes.groups.for_each((group, level), corner, &mut |Place { x, y, form }| {
                    let (template, first_square) = (&templates[form], 0..1 << level);
                    let (x, y) = (x - template.probe_offset().0, y - template.probe_offset().1);
                    if first_square.contains(&x)
                        && first_square.contains(&y)
                        && template.rest_agrees(store, block, level, (x, y))
                    {
                        found.push(Place { x, y, form });
                    }
                    monitor.poll()
                })?;
            }
            Ok(found)
        };
        Search::new(store, level).everywhere(self, &mut check_probes)
    }
}
