//! Golly's macrocell format: a quadtree with a square on each line, children before parents and
//! the root last. Its leaves are 8 x 8, or 2 x 2 states, so those of a [`Leaf`] take several lines.

mod read;
mod write;

pub use read::read;
pub use write::write;

use crate::tree::Leaf;

/// The format has no end mark, so our first line gives the level of the root, which comes last.
/// Other programs ignore what follows `[M2]`.
const OPENING: &str = "[M2] (life, root level ";

const BLOCK_LEVEL: u32 = 3;

/// Up to 8 x 8 cells: a byte for each row from the top, and a bit for each column from the left.
type Block = u64;

/// A leaf as its quadrants and theirs.
type Blocks = [[Block; 4]; 4];

/// The column and row at which a block begins in its leaf.
fn corner(outer: usize, inner: usize) -> (usize, usize) {
    (16 * (outer % 2) + 8 * (inner % 2), 16 * (outer / 2) + 8 * (inner / 2))
}

fn leaf_of(blocks: &Blocks) -> Leaf {
    let mut leaf = Leaf::EMPTY;
    for (at, block) in blocks.as_flattened().iter().enumerate() {
        let (x, y) = corner(at / 4, at % 4);
        for (row, byte) in leaf.rows[y..].iter_mut().zip(block.to_le_bytes()) {
            *row |= u32::from(byte) << x;
        }
    }
    leaf
}

fn blocks_of(leaf: &Leaf) -> Blocks {
    use std::array::from_fn;
    from_fn(|outer| {
        from_fn(|inner| {
            let (x, y) = corner(outer, inner);
            Block::from_le_bytes(from_fn(|row| (leaf.rows[y + row] >> x) as u8))
        })
    })
}
