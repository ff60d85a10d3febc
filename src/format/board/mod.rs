//! Boards: a matrix of 0 and 1 that fills a bounded plane of its own size.

mod json;
mod table;

use num_bigint::BigInt;

pub use json::read as read_json;
pub use table::read as read_table;

use super::attributes::{Anchoring, Attributes, shift};
use super::error::{Position, quoted};
use super::limits::BOARD_SIDE;
use crate::base::Error;
use crate::geometry::Rect;
use crate::rule::{Grid, Topology};
use crate::tree::{Builder, Tree};

/// Takes the cells of a board in row order.
struct BoardBuilder<'a> {
    builder: Builder<'a>,
    /// 0 until the first row ends.
    width: i64,
    height: i64,
    column: i64,
}

impl BoardBuilder<'_> {
    #[inline]
    fn add(&mut self, alive: bool) {
        self.builder.put(alive.into(), 1);
        self.column += 1;
    }

    fn end_row(&mut self, at: impl FnOnce() -> Position) -> Result<(), Error> {
        let cells = std::mem::take(&mut self.column);
        if self.height == 0 {
            self.width = cells;
        }
        self.height += 1;
        let (row, width) = (self.height, self.width);
        let fault = if cells == 0 {
            format!("row {row} of the board is empty")
        } else if cells != width {
            format!("row {row} of the board has a length of {cells}, but the first has {width}")
        } else if width.max(row) > BOARD_SIDE {
            format!("the board is larger than the limit of {BOARD_SIDE} cells a side")
        } else {
            return Ok(self.builder.down(1)?);
        };
        Err(at().error(fault))
    }
}

/// The tree of the board that `fill` gives at least one row.
fn build(
    attributes: &mut Attributes,
    fill: impl FnOnce(&mut BoardBuilder, &mut Attributes) -> Result<(), Error>,
) -> Result<Tree, Error> {
    let mut tree = Tree::empty(attributes.budget())?;
    let builder = Builder::new(&mut tree.store, &BigInt::ZERO, &BigInt::ZERO);
    let mut board = BoardBuilder { builder, width: 0, height: 0, column: 0 };
    fill(&mut board, attributes)?;
    let BoardBuilder { builder, width, height, .. } = board;
    if height == 0 {
        return Err(super::error::refusal("the board is empty"));
    }
    tree.root = builder.finish()?;

    let grid = Grid { topology: Topology::Plane, width, height };
    shift(&mut tree, grid.left().into(), grid.top().into())?;
    attributes.board = Some(grid);
    attributes.anchoring = Anchoring::Free(Rect::new(grid.left(), grid.top(), width, height));
    Ok(tree)
}

fn not_a_cell(value: &str) -> String {
    let found = if value.is_empty() { "an empty field".to_owned() } else { quoted(value) };
    format!("a board holds only 0 and 1, not {found}")
}
