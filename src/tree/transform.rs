//! Moving, turning and mirroring a tree, at a cost that follows its distinct squares.

use num_bigint::{BigInt, BigUint, Sign};

use super::cache::Cache;
use super::stack::descend;
use super::{Id, Leaf, MAX_LEVEL, Quad, Square, Store, Tree};
use crate::base::{Error, OutOfMemory};
use crate::geometry::{Orientation, Reflections};

impl Store {
    /// The trimmed root with every cell moved by `(dx, dy)`. The caller refuses a result above
    /// [`MAX_LEVEL`], whose position is meaningless.
    pub fn shifted(
        &mut self,
        root: Square,
        dx: &BigInt,
        dy: &BigInt,
    ) -> Result<Square, OutOfMemory> {
        if root.id.is_empty() {
            return Ok(Square::EMPTY);
        }
        let out_of_reach = BigInt::from(2) << MAX_LEVEL;
        let [dx, dy] = [dx, dy].map(|by| by.clone().clamp(-&out_of_reach, out_of_reach.clone()));
        let reach = dx.bits().max(dy.bits()) as u32;
        let level = (root.level + 1).max(reach + 2);
        let padded = self.padded(root, level)?;
        let id = self.slid(padded, [dx, dy])?;
        self.trim(Square { id, level })
    }

    /// The square of this level that has a smaller one at `[x, y]` from its corner, as far as it fits.
    pub(super) fn within(
        &mut self,
        square: Square,
        level: u32,
        at: [BigUint; 2],
    ) -> Result<Id, OutOfMemory> {
        let mut id = square.id;
        for _ in square.level..level {
            id = self.join([id, Id::EMPTY, Id::EMPTY, Id::EMPTY])?;
        }
        self.slid(Square { id, level }, at.map(BigInt::from))
    }

    /// What is left in a square when its cells move by less than its side.
    fn slid(&mut self, square: Square, by: [BigInt; 2]) -> Result<Id, OutOfMemory> {
        let (cut, block) = Cut::sliding(square, by);
        let mut slider = Slider { store: self, cut, cache: Cache::new() };
        descend(square.level, || slider.square(block, square.level))
    }

    /// Of the 4 x 4 quadrants of a block of squares, the 2 x 2 that begin at this column and row.
    #[inline(never)]
    pub fn block_at(&self, block: &Quad, left: usize, top: usize) -> Quad {
        std::array::from_fn(|at| {
            let (x, y) = (left + at % 2, top + at / 2);
            self.children(block[y / 2 * 2 + x / 2])[y % 2 * 2 + x % 2]
        })
    }

    /// The square turned or mirrored about its centre.
    fn oriented(
        &mut self,
        square: Square,
        orientation: Orientation,
    ) -> Result<Square, OutOfMemory> {
        let mut mirror = Mirror { store: self, by: orientation.reflections(), cache: Cache::new() };
        Ok(Square { id: descend(square.level, || mirror.image(square.id))?, ..square })
    }
}

/// Where squares are cut out of 2 x 2 blocks of their own size. At level k the cut lies at the low k
/// bits of `(x, y)`, so it is the same for every block of that level.
pub(super) struct Cut {
    x: BigUint,
    y: BigUint,
    /// From this level down, the cut is the block's first square.
    aligned_level: u32,
}

impl Cut {
    /// The cut, and the block to take it from, that move a square's cells by less than its side.
    pub fn sliding(Square { id, level }: Square, by: [BigInt; 2]) -> (Self, Quad) {
        // Moving the cells one way is moving a window on them the other way.
        let [(column, x), (row, y)] = by.map(|by| match by.into_parts() {
            (Sign::Plus, distance) => (1, (BigUint::from(1u8) << level) - distance),
            (_, distance) => (0, distance),
        });
        let mut block = [Id::EMPTY; 4];
        block[2 * row + column] = id;
        let aligned_level = (&x | &y).trailing_zeros().map_or(level, |zeros| zeros as u32);
        (Self { x, y, aligned_level }, block)
    }

    /// The smaller block that holds one quadrant of the cut.
    #[inline(never)]
    pub fn block_under(&self, store: &Store, block: &Quad, level: u32, quadrant: usize) -> Quad {
        let half = |offset: &BigUint| usize::from(offset.bit((level - 1).into()));
        store.block_at(block, half(&self.x) + quadrant % 2, half(&self.y) + quadrant / 2)
    }

    /// One plane of the cut from a block of leaves.
    pub fn leaf(&self, store: &Store, block: Quad, plane: usize) -> Leaf {
        let leaves = block.map(|id| &store.leaf_planes(id)[plane]);
        Leaf::cut_from(leaves, within_leaf(&self.x), within_leaf(&self.y))
    }
}

/// Builds the squares of a cut.
struct Slider<'a> {
    store: &'a mut Store,
    cut: Cut,
    cache: Cache<Quad>,
}

impl Slider<'_> {
    fn square(&mut self, block: Quad, level: u32) -> Result<Id, OutOfMemory> {
        if level <= self.cut.aligned_level || block == [Id::EMPTY; 4] {
            return Ok(block[0]);
        }
        if level == Leaf::LEVEL {
            return self.leaf(block);
        }
        if let Some(id) = self.cache.get(&block) {
            return Ok(id);
        }
        let mut quad = [Id::EMPTY; 4];
        for (at, quadrant) in quad.iter_mut().enumerate() {
            let under = self.cut.block_under(self.store, &block, level, at);
            *quadrant = self.square(under, level - 1)?;
        }
        self.cache.join(self.store, block, quad)
    }

    #[inline(never)]
    fn leaf(&mut self, block: Quad) -> Result<Id, OutOfMemory> {
        self.store.add_each_plane(|store, plane| self.cut.leaf(store, block, plane))
    }
}

/// The column or row of a leaf that lies at this distance from the root's corner.
pub(super) fn within_leaf(offset: &BigUint) -> usize {
    offset.iter_u32_digits().next().unwrap_or(0) as usize % Leaf::SIDE
}

struct Mirror<'a> {
    store: &'a mut Store,
    by: Reflections,
    cache: Cache<Id>,
}

impl Mirror<'_> {
    fn image(&mut self, id: Id) -> Result<Id, OutOfMemory> {
        if id.is_empty() {
            return Ok(id);
        }
        if id.is_leaf() {
            let by = self.by;
            return self.store.add_each_plane(|store, at| reflected(store.leaf_planes(id)[at], by));
        }
        if let Some(image) = self.cache.get(&id) {
            return Ok(image);
        }
        let mut quad = self.store.children(id);
        if self.by.transpose {
            quad.swap(1, 2);
        }
        let flip = usize::from(self.by.negate_x) | usize::from(self.by.negate_y) << 1;
        let mut images = [Id::EMPTY; 4];
        for (at, &child) in quad.iter().enumerate() {
            images[at ^ flip] = self.image(child)?;
        }
        self.cache.join(self.store, id, images)
    }
}

fn reflected(mut leaf: Leaf, by: Reflections) -> Leaf {
    if by.transpose {
        let rows = std::mem::replace(&mut leaf, Leaf::EMPTY).rows;
        for (y, row) in rows.into_iter().enumerate() {
            crate::base::bits::ones(row.into()).for_each(|x| leaf.rows[x as usize] |= 1 << y);
        }
    }
    if by.negate_x {
        leaf.rows = leaf.rows.map(u32::reverse_bits);
    }
    if by.negate_y {
        leaf.rows.reverse();
    }
    leaf
}

impl Tree {
    /// Turns or mirrors the cells within the corner of their bounding box, and then moves them.
    pub fn transform(&mut self, turn: Orientation, dx: &BigInt, dy: &BigInt) -> Result<(), Error> {
        if turn == Orientation::Identity {
            return self.rebuild(|store, root| store.shifted(root, dx, dy));
        }
        let Some(bounds) = self.bounding_box() else {
            return Ok(());
        };
        // The root's centre is (-1/2, 1/2), so a reflection takes x to -1 - x and y to 1 - y.
        let by = turn.reflections();
        let (mut columns, mut rows) = (
            (bounds.left().clone(), bounds.right().clone()),
            (bounds.top().clone(), bounds.bottom().clone()),
        );
        if by.transpose {
            (columns, rows) = ((rows.0 - 1, rows.1 - 1), (columns.0 + 1, columns.1 + 1));
        }
        let left = if by.negate_x { -1 - columns.1 } else { columns.0 };
        let top = if by.negate_y { 1 - rows.1 } else { rows.0 };
        let (dx, dy) = (bounds.left() - left + dx, bounds.top() - top + dy);
        self.rebuild(|store, root| {
            let root = store.oriented(root, turn)?;
            store.shifted(root, &dx, &dy)
        })
    }
}
