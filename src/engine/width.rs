//! Cells are stepped a bit each if the rule has two states and the 3 x 3 neighbourhood, and a byte
//! each otherwise. The driver sees both through these types.

use num_bigint::BigUint;

use super::byte_tiles::{self, ByteTiles};
use super::fine::FineBase;
use super::hashlife::HashLife;
use super::ranged::RangedBase;
use super::tiles::{self, Extent, Tiles};
use crate::Rule;
use crate::budget::Reservation;
use crate::error::OutOfMemory;
use crate::kernel::bytes::ByteStepper;
use crate::kernel::{InstructionSet, Stepper};
use crate::pool::Pool;
use crate::rule::Grid;
use crate::tree::{Square, Store, Tree};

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

    /// Whether HashLife works on a [`FineTree`](super::fine::FineTree).
    pub fn needs_fine_tree(&self) -> bool {
        matches!(self, Self::Bytes(stepper) if !stepper.is_range_rule())
    }

    /// `None` if the range is too great for it.
    pub fn hashlife(&self, grid: Option<Grid>, pool: Pool) -> Option<HashLife> {
        Some(match self {
            Self::Bits(stepper) => HashLife::new(&**stepper, pool),
            Self::Bytes(stepper) if self.needs_fine_tree() => {
                HashLife::new(&FineBase::new(stepper.clone()), pool)
            }
            Self::Bytes(stepper) => HashLife::new(&RangedBase::new(stepper, grid)?, pool),
        })
    }

    /// About what the cells of one leaf take on tiles.
    pub fn tile_bytes_per_leaf(&self) -> usize {
        match self {
            Self::Bits(_) => tiles::BYTES_PER_TILE,
            Self::Bytes(_) => byte_tiles::BYTES_PER_LEAF,
        }
    }

    pub fn tiles(
        &self,
        tree: &Tree,
        grid: Option<Grid>,
        threads: usize,
        room: Reservation,
    ) -> Result<AnyTiles, OutOfMemory> {
        Ok(match self {
            Self::Bits(stepper) => {
                AnyTiles::Bits(Box::new(Tiles::new(tree, grid, stepper, threads, room)?))
            }
            Self::Bytes(stepper) => {
                AnyTiles::Bytes(Box::new(ByteTiles::new(tree, grid, stepper, threads, room)?))
            }
        })
    }
}

pub enum AnyTiles {
    Bits(Box<Tiles>),
    Bytes(Box<ByteTiles>),
}

macro_rules! either {
    ($any:expr, $tiles:ident => $call:expr) => {
        match $any {
            AnyTiles::Bits($tiles) => $call,
            AnyTiles::Bytes($tiles) => $call,
        }
    };
}

impl AnyTiles {
    pub fn to_square(&self, store: &mut Store) -> Result<Square, OutOfMemory> {
        either!(self, tiles => tiles.to_square(store))
    }

    pub fn extent(&mut self) -> Extent {
        either!(self, tiles => tiles.extent())
    }

    /// The generations that are enough to time them by.
    pub fn stride(&self) -> u32 {
        either!(self, tiles => tiles.stride())
    }

    pub fn count(&self) -> usize {
        either!(self, tiles => tiles.count())
    }

    pub fn bytes(&self) -> usize {
        either!(self, tiles => tiles.bytes())
    }

    pub fn burst(
        &mut self,
        wanted: &BigUint,
        from_odd: bool,
        pool: Pool,
    ) -> Result<BigUint, OutOfMemory> {
        either!(self, tiles => tiles.burst(wanted, from_odd, pool))
    }
}
