//! A pattern's cells in the form that the last engine left them: a tree, tiles or a magnified tree.

use std::cell::Cell;

use num_bigint::BigUint;

use super::magnified::{self, MagnifiedTree};
use super::stepper::AnyStepper;
use super::tiles::{self, Tiles};
use crate::base::{Budget, OutOfMemory};
use crate::geometry::Rect;
use crate::rule::Grid;
use crate::tree::{Square, Tree};

/// About so many leaves of a magnified tree have cells for each one of the stored tree that has.
const MAGNIFIED_LEAVES_PER_LEAF: usize = 8;

pub struct Cells {
    tree: Tree,
    tiles: Option<Box<dyn Tiles>>,
    /// While there are tiles, it is kept only for the results that it remembers.
    magnified: Option<Box<MagnifiedTree>>,
    /// The tiles or the magnified tree have been stepped since the tree was made.
    tree_is_stale: bool,
    /// Whether anyone has asked for the tree since the last advance began.
    pub tree_is_wanted: Cell<bool>,
}

impl Cells {
    pub fn new(tree: Tree) -> Self {
        Self {
            tree,
            tiles: None,
            magnified: None,
            tree_is_stale: false,
            tree_is_wanted: false.into(),
        }
    }

    pub fn set_budget(&mut self, budget: &Budget) -> Result<(), OutOfMemory> {
        let tree = self.tree_mut()?;
        tree.store.budget().become_like(budget);
        tree.store.release_unused();
        if tree.store.bytes() > budget.limit() {
            tree.shrink();
        }
        Ok(())
    }

    fn budget(&self) -> &Budget {
        self.tree.store.budget()
    }

    pub fn bytes(&self) -> usize {
        let magnified = self.magnified.as_ref().map_or(0, |magnified| magnified.0.store.bytes());
        self.tree.store.bytes() + magnified + self.tiles.as_ref().map_or(0, |tiles| tiles.bytes())
    }

    pub fn population(&mut self) -> BigUint {
        match (&mut self.tiles, &self.magnified) {
            (Some(tiles), _) => tiles.extent().population.into(),
            (None, Some(magnified)) => magnified.population(),
            (None, None) => self.tree.population(),
        }
    }

    pub fn bounding_box(&mut self) -> Option<Rect> {
        match (&mut self.tiles, &self.magnified) {
            (Some(tiles), _) => tiles.extent().bounding_box(),
            (None, Some(magnified)) => magnified.bounding_box(),
            (None, None) => self.tree.bounding_box(),
        }
    }

    /// Whether tiles could not hold the coordinates.
    pub fn are_too_far_out(&self) -> bool {
        let level = match &self.magnified {
            Some(magnified) => magnified.0.root.level - magnified::MAGNIFICATION_BITS,
            None => self.tree.root.level,
        };
        self.tiles.is_none() && level > tiles::HIGHEST_LEVEL
    }

    /// The tree, if it holds the cells as they are now.
    pub fn current_tree(&self) -> Option<&Tree> {
        (!self.tree_is_stale).then_some(&self.tree)
    }

    pub fn update_tree(&mut self) -> Result<(), OutOfMemory> {
        if !self.tree_is_stale {
            return Ok(());
        }
        // Whoever asks for the tree needs some room to work with it, too.
        if self.budget().spare() < self.budget().limit() / 8 {
            self.forget_magnified_results();
        }
        self.rebuild_tree().or_else(|OutOfMemory| {
            self.forget_magnified_results();
            self.rebuild_tree()
        })?;
        self.tree_is_stale = false;
        Ok(())
    }

    fn rebuild_tree(&mut self) -> Result<(), OutOfMemory> {
        self.tree.root = Square::EMPTY;
        let make = |store: &mut _, _| match (&self.tiles, &mut self.magnified) {
            (Some(tiles), _) => tiles.to_square(store),
            (None, Some(magnified)) => magnified.export(store),
            (None, None) => unreachable!("only another form makes the tree stale"),
        };
        // Neither form is ever far enough out for any other error.
        self.tree.rebuild(make).or(Err(OutOfMemory))
    }

    fn forget_magnified_results(&mut self) {
        self.magnified.take_if(|_| self.tiles.is_some());
        self.magnified.iter_mut().for_each(|magnified| magnified.0.shrink());
    }

    /// The tree, to add other squares to. Its root must stay.
    pub fn tree_to_compare(&mut self) -> Result<&mut Tree, OutOfMemory> {
        self.update_tree()?;
        Ok(&mut self.tree)
    }

    pub fn clear_landmarks(&mut self) {
        self.tree.store.landmarks.clear();
    }

    /// The tree, to change. Any other form is given up.
    pub fn tree_mut(&mut self) -> Result<&mut Tree, OutOfMemory> {
        self.update_tree()?;
        (self.tiles, self.magnified) = (None, None);
        Ok(&mut self.tree)
    }

    /// The tree for HashLife to step.
    pub fn hashed_mut(&mut self, stepper: &AnyStepper) -> Result<&mut Tree, OutOfMemory> {
        if !stepper.needs_magnified_tree() {
            return self.tree_mut();
        }
        let magnified = match self.magnified.take_if(|_| self.tiles.is_none()) {
            Some(magnified) => magnified,
            None => {
                self.update_tree()?;
                self.tiles = None;
                let mut magnified = self
                    .magnified
                    .take()
                    .map_or_else(|| MagnifiedTree::empty(self.budget()).map(Box::new), Ok)?;
                magnified.import(&self.tree).or_else(|OutOfMemory| {
                    self.tree.shrink();
                    magnified.import(&self.tree)
                })?;
                magnified
            }
        };
        self.tree_is_stale = true;
        if self.tree.store.bytes() > self.budget().limit() / 16 && !self.tree.root.id.is_empty() {
            self.tree.root = Square::EMPTY;
            self.tree.shrink();
        }
        Ok(&mut self.magnified.insert(magnified).0)
    }

    /// The most memory for tiles. The rest is enough to turn them into a tree again, and to save it.
    fn tile_budget(&self) -> usize {
        self.budget().limit() / 2
    }

    /// Zero unless the cells are on tiles.
    pub fn tile_count(&self) -> usize {
        self.tiles.as_ref().map_or(0, |tiles| tiles.count())
    }

    /// About how many tiles the cells need, or `None` if more than `most` or than memory allows.
    pub fn tiles_needed(&self, most: usize, stepper: &AnyStepper) -> Option<usize> {
        let affordable = most.min(self.tile_budget() / stepper.tile_bytes_per_leaf());
        match (&self.tiles, &self.magnified) {
            (Some(tiles), _) => Some(tiles.count()).filter(|&count| count <= most),
            (None, Some(magnified)) => {
                tiles::leaf_count(&magnified.0, affordable * MAGNIFIED_LEAVES_PER_LEAF)
                    .map(|leaves| leaves / MAGNIFIED_LEAVES_PER_LEAF)
            }
            (None, None) => tiles::leaf_count(&self.tree, affordable),
        }
    }

    /// The cells on tiles of their own, if the budget has room for both.
    pub fn copy_to_tiles(
        &mut self,
        grid: Option<Grid>,
        stepper: &AnyStepper,
        threads: usize,
    ) -> Option<Box<dyn Tiles>> {
        if self.tree_is_stale {
            self.rebuild_tree().ok()?;
            self.tree_is_stale = false;
        }
        // The collector leaves no room at all just before it runs, so a little may be borrowed.
        let budget = Budget::from(self.budget().spare() + self.budget().limit() / 32);
        stepper.tiles(&self.tree, grid, threads, &budget).ok()
    }

    /// The tiles, to step.
    pub fn tiles_mut(
        &mut self,
        grid: Option<Grid>,
        stepper: &AnyStepper,
        threads: usize,
    ) -> Result<&mut dyn Tiles, OutOfMemory> {
        let tiles = match self.tiles.take() {
            Some(tiles) => tiles,
            None => {
                self.update_tree()?;
                // Filling them cannot be stopped, so what is far too large is refused beforehand.
                let hopeless = self.tile_budget() / stepper.tile_bytes_per_leaf() * 4;
                tiles::leaf_count(&self.tree, hopeless).ok_or(OutOfMemory)?;
                if self.budget().spare() < self.tile_budget() {
                    self.magnified = None;
                    self.tree.shrink();
                }
                let budget = Budget::within(Some(self.budget().clone()), self.tile_budget());
                stepper.tiles(&self.tree, grid, threads, &budget)?
            }
        };
        // Trees that were made on the way must not take the room that the tiles grow into.
        if self.tree.store.bytes() > self.tile_budget() {
            self.tree.root = Square::EMPTY;
            self.tree.shrink();
        }
        self.tree_is_stale = true;
        Ok(&mut **self.tiles.insert(tiles))
    }
}
