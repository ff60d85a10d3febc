//! Jumping whole periods by a shift, which wraps round a torus.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use crate::base::{Error, OutOfMemory};
use crate::engine::cells::Cells;
use crate::geometry::{Motion, Rect};
use crate::rule::Grid;
use crate::tree::{Combination, Square, Store};

/// Moves the cells on by so many periods.
pub fn jump(
    cells: &mut Cells,
    motion: &Motion,
    periods: &BigUint,
    grid: Option<Grid>,
) -> Result<(), Error> {
    if !motion.moves() || *periods == BigUint::ZERO {
        return Ok(());
    }
    let sides = grid.map_or([0; 2], |grid| [grid.width, grid.height]);
    let [dx, dy] = [0, 1].map(|axis| {
        let distance = [&motion.dx, &motion.dy][axis] * BigInt::from(periods.clone());
        if sides[axis] == 0 { distance } else { distance.mod_floor(&sides[axis].into()) }
    });
    cells.tree_mut()?.rebuild(|store, root| {
        let mut moved = store.shifted(root, &dx, &dy)?;
        for (axis, side) in sides.into_iter().enumerate().filter(|&(_, side)| side != 0) {
            moved = wrapped(store, moved, axis, side)?;
        }
        Ok(moved)
    })
}

/// Brings the cells that have crossed the far edge of a torus round to the near one.
fn wrapped(store: &mut Store, root: Square, axis: usize, side: i64) -> Result<Square, OutOfMemory> {
    let reach = BigInt::from(1) << root.level;
    let (mut corner, mut back) = ([-&reach, -&reach], [BigInt::ZERO; 2]);
    (corner[axis], back[axis]) = ((side - side / 2).into(), (-side).into());
    let [left, top] = corner;
    let beyond = Rect::new(left, top, &reach * 2, &reach * 2).expect("a root has cells");
    let crossed = store.cropped(root, &beyond)?;
    let stayed = store.combine(root, crossed, Combination::Difference)?;
    let returned = store.shifted(crossed, &back[0], &back[1])?;
    store.combine(stayed, returned, Combination::Union)
}
