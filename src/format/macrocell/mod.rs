//! Golly's macrocell format: a quadtree with a square on each line, children before parents and
//! the root last. Its leaves are 8 x 8, or 2 x 2 states, so those of a [`Leaf`] take several lines.

mod read;
mod squares;
mod write;

pub use read::{peek_generation, read};
pub use write::write;

use crate::tree::Leaf;

/// The format has no end mark, so our first line gives the level of the root, which comes last.
/// Other programs ignore what follows `[M2]`.
const OPENING: &str = "[M2] (life, root level ";

/// Opens each line of the rule file that we carry, and each further piece of a long one. Golly skips
/// such lines.
const RULE_LINE: &str = "#T";
const RULE_PIECE: &str = "#T+";

const BLOCK_LEVEL: u32 = 3;

/// Up to 8 x 8 cells: a byte for each row from the top, and a bit for each column from the left.
type Block = u64;

/// A leaf as its quadrants and theirs.
fn blocks_of(leaf: &Leaf) -> [[Block; 4]; 4] {
    let mut blocks = [[0; 4]; 4];
    for (at, block) in blocks.as_flattened_mut().iter_mut().enumerate() {
        let (outer, inner) = (at / 4, at % 4);
        let (x, y) = (16 * (outer % 2) + 8 * (inner % 2), 16 * (outer / 2) + 8 * (inner / 2));
        for (down, row) in leaf.rows[y..y + 8].iter().enumerate() {
            *block |= Block::from((row >> x) as u8) << (8 * down);
        }
    }
    blocks
}
