//! What the engine needs from a kind of tile.

use bytemuck::Pod;

use super::layout::Layout;
use super::site::{Site, Woken};
use crate::base::OutOfMemory;
use crate::geometry::Area;
use crate::kernel::InstructionSet;
use crate::tree::{Id, Store};

/// A way to hold and step the cells of a tile. Each thread has a value, with its scratch space.
pub trait TileKind: Clone + Send + 'static {
    /// A tile is [`Self::units`] of these, which are all zeros if it is empty.
    type Unit: Pod + PartialEq + Send + Sync;
    /// What a round records of a tile for the next. The default is that of an empty, sleeping one.
    type Note: Copy + Default + Send + Sync;

    /// About what the cells of one leaf take, on tiles that they partly fill.
    const BYTES_PER_LEAF: usize;
    /// The most rounds before the driver has its say.
    const BURST_ROUNDS: u64;
    /// Rounds between two looks for a cycle; an even number.
    const CYCLE_ROUNDS: u64;
    /// The fewest consecutive tiles that are worth handing to a thread; a power of two.
    const LEAST_JOB: usize;

    fn layout(&self) -> Layout;
    fn units(layout: Layout) -> usize;
    fn instructions(&self) -> InstructionSet;
    /// The most generations in a round.
    fn longest_stride(&self) -> u32;
    /// The generations that it takes to time so many tiles.
    fn generations_to_time(&self, tiles: usize) -> u32;
    /// About how much of what [`Self::step`] returns is done in a microsecond.
    fn work_per_microsecond(&self) -> usize;
    /// What a value takes once it has stepped.
    fn scratch_bytes(&self) -> usize;
    /// Whether cells are born in an absent tile, so that all of the grid needs tiles to begin with.
    fn fills_empty_space(&self) -> bool;

    /// Adds the cells of a leaf whose corner is at `offset` from the tile's. `part` holds all that
    /// fall on the tile, and is counted from its corner too.
    fn add_leaf(
        &self,
        tile: TileMut<Self>,
        store: &Store,
        leaf: Id,
        offset: (i32, i32),
        part: Area,
    );
    /// The leaf that is cut from some tiles, each with the offset of the leaf's corner from its own.
    fn leaf<'a>(
        &self,
        tiles: impl Iterator<Item = (&'a [Self::Unit], (i32, i32))>,
        store: &mut Store,
    ) -> Result<Id, OutOfMemory>;
    /// An area that holds all cells of a tile, and is empty only if the tile is.
    fn occupied(&self, cells: &[Self::Unit], note: &Self::Note) -> Area;
    /// The population of a tile, and the least area that holds it.
    fn measure(&self, cells: &[Self::Unit], note: &Self::Note) -> (u64, Area);

    /// Takes a tile to have changed from an empty one, and wakes whatever that reaches. Returns about
    /// how much work it will be to step.
    fn begin(&self, site: &Site, tile: TileMut<Self>, stride: u32, woken: &mut Woken) -> usize;
    /// Writes the next cells of a tile over those from two rounds before them, and wakes whatever the
    /// difference reaches. Returns the work done.
    fn step(
        &mut self,
        round: &Round<Self>,
        site: &Site,
        tile: TileMut<Self>,
        woken: &mut Woken,
    ) -> usize;
}

/// A tile in one layer, to change.
pub type TileMut<'a, K> = (&'a mut [<K as TileKind>::Unit], &'a mut <K as TileKind>::Note);

/// What all threads read in a round.
pub struct Round<'a, K: TileKind> {
    /// Counted from when the tiles began. The first two cannot rely on the layer that they overwrite.
    pub number: u64,
    pub generations: u32,
    /// By the pattern's own count.
    pub from_odd: bool,
    /// Of all tiles, as the last round left them. One more tile's worth of cells follows.
    pub cells: &'a [K::Unit],
    pub notes: &'a [K::Note],
}
