//! Cells are stepped a bit each if the rule has two states and the 3 x 3 neighbourhood, and a byte
//! each otherwise. The driver sees both through this type.

use super::hashlife::HashLife;
use super::magnified::MagnifiedBase;
use super::range_base::RangeBase;
use super::tiles::{Bits, Bytes, TileEngine, TileKind, Tiles};
use crate::base::{Budget, OutOfMemory, Pool};
use crate::kernel::bytes::ByteStepper;
use crate::kernel::{InstructionSet, Stepper};
use crate::rule::{Grid, Rule};
use crate::tree::Tree;

pub enum AnyStepper {
    Bits(Box<Stepper>),
    Bytes(ByteStepper),
}

impl AnyStepper {
    pub fn new(rule: &Rule, instructions: InstructionSet) -> Self {
        let bits = || Self::Bits(Box::new(Stepper::new(rule.tables(), instructions)));
        ByteStepper::new(rule.family(), instructions).map_or_else(bits, Self::Bytes)
    }

    /// Whether even and odd generations step differently.
    pub fn alternates(&self) -> bool {
        match self {
            Self::Bits(stepper) => stepper.alternates(),
            Self::Bytes(stepper) => stepper.alternates(),
        }
    }

    /// The speed of light.
    pub fn reach(&self) -> u32 {
        if let Self::Bytes(stepper) = self { stepper.reach() as u32 } else { 1 }
    }

    /// Whether HashLife works on a [`MagnifiedTree`](super::magnified::MagnifiedTree).
    pub fn needs_magnified_tree(&self) -> bool {
        matches!(self, Self::Bytes(stepper) if !stepper.is_range_rule())
    }

    /// `None` if the range is too great for it, or empty space does not stay empty.
    pub fn hashlife(&self, grid: Option<Grid>, pool: Pool) -> Option<HashLife> {
        Some(match self {
            Self::Bits(stepper) => HashLife::new(&**stepper, pool),
            Self::Bytes(stepper) if stepper.fills_empty_space() => return None,
            Self::Bytes(stepper) if self.needs_magnified_tree() => {
                HashLife::new(&MagnifiedBase::new(stepper.clone()), pool)
            }
            Self::Bytes(stepper) => HashLife::new(&RangeBase::new(stepper, grid)?, pool),
        })
    }

    /// About what the cells of one leaf take on tiles.
    pub fn tile_bytes_per_leaf(&self) -> usize {
        match self {
            Self::Bits(_) => Bits::BYTES_PER_LEAF,
            Self::Bytes(_) => Bytes::BYTES_PER_LEAF,
        }
    }

    pub fn tiles(
        &self,
        tree: &Tree,
        grid: Option<Grid>,
        threads: usize,
        budget: &Budget,
    ) -> Result<Box<dyn Tiles>, OutOfMemory> {
        Ok(match self {
            Self::Bits(stepper) => {
                Box::new(TileEngine::new(tree, Bits::new(stepper, grid), threads, budget)?)
            }
            Self::Bytes(stepper) => {
                let kind = Bytes::new(stepper, grid, budget.spare());
                Box::new(TileEngine::new(tree, kind, threads, budget)?)
            }
        })
    }
}
