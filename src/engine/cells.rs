//! A pattern's cells in the form that the last engine left them: a tree, tiles, or both.

use num_bigint::BigUint;

use super::tiles::{self, Tiles};
use crate::budget::Budget;
use crate::error::OutOfMemory;
use crate::kernel::Stepper;
use crate::rect::Rect;
use crate::rule::Grid;
use crate::tree::{Square, Tree};

pub struct Cells {
    tree: Tree,
    tiles: Option<Tiles>,
    /// The tiles have been stepped since the tree was made.
    tree_is_stale: bool,
}

impl Cells {
    pub fn new(tree: Tree, budget: usize) -> Self {
        tree.store.budget().set_limit(budget);
        Self { tree, tiles: None, tree_is_stale: false }
    }

    pub fn set_budget(&mut self, budget: usize) -> Result<(), OutOfMemory> {
        let tree = self.tree_mut()?;
        tree.store.budget().set_limit(budget);
        tree.store.release_unused();
        if tree.store.bytes() > budget {
            tree.shrink();
        }
        Ok(())
    }

    fn budget(&self) -> &Budget {
        self.tree.store.budget()
    }

    pub fn bytes(&self) -> usize {
        self.tree.store.bytes() + self.tiles.as_ref().map_or(0, Tiles::bytes)
    }

    pub fn population(&mut self) -> BigUint {
        match &mut self.tiles {
            Some(tiles) => tiles.extent().population.into(),
            None => self.tree.population(),
        }
    }

    pub fn bounding_box(&mut self) -> Option<Rect> {
        match &mut self.tiles {
            Some(tiles) => tiles.extent().bounding_box(),
            None => self.tree.bounding_box(),
        }
    }

    /// The tree, if it holds the cells as they are now.
    pub fn current_tree(&self) -> Option<&Tree> {
        (!self.tree_is_stale).then_some(&self.tree)
    }

    pub fn update_tree(&mut self) -> Result<(), OutOfMemory> {
        if let Some(tiles) = self.tiles.as_ref().filter(|_| self.tree_is_stale) {
            self.tree.root = Square::EMPTY;
            // Tiles are never far enough out for any other error.
            self.tree.rebuild(|store, _| tiles.to_square(store)).or(Err(OutOfMemory))?;
            self.tree_is_stale = false;
        }
        Ok(())
    }

    /// The tree, to change. Any tiles are given up.
    pub fn tree_mut(&mut self) -> Result<&mut Tree, OutOfMemory> {
        self.update_tree()?;
        self.tiles = None;
        Ok(&mut self.tree)
    }

    /// The most memory for tiles. The rest is enough to turn them into a tree again, and to save it.
    fn tile_budget(&self) -> usize {
        self.budget().limit() / 2
    }

    /// About how many tiles the cells need, or `None` if more than `most` or than memory allows.
    pub fn tiles_needed(&self, most: usize) -> Option<usize> {
        match &self.tiles {
            Some(tiles) => Some(tiles.count()).filter(|&count| count <= most),
            None => {
                tiles::leaf_count(&self.tree, most.min(self.tile_budget() / tiles::BYTES_PER_TILE))
            }
        }
    }

    /// The cells of the tree on tiles of their own, if the budget has room for both.
    pub fn copy_to_tiles(
        &self,
        grid: Option<Grid>,
        stepper: &Stepper,
        threads: usize,
    ) -> Option<Tiles> {
        // The collector leaves no room at all just before it runs, so a little may be borrowed.
        let mut room = self.budget().reservation();
        room.record(self.budget().spare() + self.budget().limit() / 32);
        Tiles::new(self.current_tree()?, grid, stepper, threads, room).ok()
    }

    /// The tiles, to step.
    pub fn tiles_mut(
        &mut self,
        grid: Option<Grid>,
        stepper: &Stepper,
        threads: usize,
    ) -> Result<&mut Tiles, OutOfMemory> {
        let tiles = match self.tiles.take() {
            Some(tiles) => tiles,
            None => {
                if self.budget().spare() < self.tile_budget() {
                    self.tree.shrink();
                }
                let room = self.budget().reserve(self.tile_budget().min(self.budget().spare()))?;
                Tiles::new(&self.tree, grid, stepper, threads, room)?
            }
        };
        self.tree_is_stale = true;
        Ok(self.tiles.insert(tiles))
    }
}
