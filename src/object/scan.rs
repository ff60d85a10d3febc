//! Going through the neighbourhoods of a list of cells.

use std::ops::Range;

use crate::geometry::{Cell, LiveCell};
use crate::rule::{Grid, Topology};

/// Visits, in reading order, every 3 x 3 block that has a cell. It comes with the bits of a rule's
/// table, and for each that is set the cell's index.
#[inline(always)]
pub fn blocks(cells: &[LiveCell], mut visit: impl FnMut(Cell, usize, &[u32; 9])) {
    let (mut centre, mut bits, mut indices) = (Cell::ZERO, 0, [0; 9]);
    // Where the rows above, at and below the centre end in the list.
    let mut ends = [0; 3];
    loop {
        let mut heads = ends;
        centre.y = match cells.get(ends[2]) {
            _ if ends[0] < ends[2] => centre.y + 1,
            Some(cell) => cell.at.y - 1,
            None => return,
        };
        let below = cells[ends[2]..].iter().take_while(|cell| cell.at.y == centre.y + 1).count();
        ends = [ends[1], ends[2], ends[2] + below];
        loop {
            let head =
                |row: usize| if heads[row] < ends[row] { cells[heads[row]].at.x } else { i64::MAX };
            let columns = [head(0), head(1), head(2)];
            bits = bits << 1 & 0o666;
            let east =
                if bits == 0 { columns[0].min(columns[1]).min(columns[2]) } else { centre.x + 2 };
            if east == i64::MAX {
                break;
            }
            centre.x = east - 1;
            for row in 0..3 {
                let (bit, is_alive) = (6 - 3 * row, columns[row] == east);
                (indices[bit + 2], indices[bit + 1], indices[bit]) =
                    (indices[bit + 1], indices[bit], heads[row] as u32);
                bits |= usize::from(is_alive) << bit;
                heads[row] += usize::from(is_alive);
            }
            visit(centre, bits, &indices);
        }
    }
}

/// Visits, in reading order, every place within `range` of a cell. It comes with the cells that are
/// so near, as a stretch of the list for each row.
#[inline(always)]
pub fn windows(cells: &[LiveCell], range: i64, mut visit: impl FnMut(Cell, &[Range<usize>])) {
    let (mut y, mut first) = (i64::MIN, 0);
    let (mut near, mut ends): (Vec<Range<usize>>, Vec<usize>) = Default::default();
    while let Some(top) = cells.get(first) {
        y = (y + 1).max(top.at.y - range);
        near.clear();
        ends.clear();
        let rows = cells[first..].chunk_by(|a, b| a.at.y == b.at.y);
        for row in rows.take_while(|row| row[0].at.y <= y + range) {
            let start = ends.last().copied().unwrap_or(first);
            near.push(start..start);
            ends.push(start + row.len());
        }
        let mut x = i64::MIN + range;
        loop {
            let mut leftmost = i64::MAX;
            for (near, &end) in near.iter_mut().zip(&ends) {
                near.start +=
                    usize::from(near.start < near.end && cells[near.start].at.x <= x - range);
                if near.start < end {
                    leftmost = leftmost.min(cells[near.start].at.x);
                }
            }
            if leftmost == i64::MAX {
                break;
            }
            x = (x + 1).max(leftmost - range);
            for (near, &end) in near.iter_mut().zip(&ends) {
                near.end += usize::from(near.end < end && cells[near.end].at.x <= x + range);
            }
            visit(Cell { x, y }, &near);
        }
        if top.at.y == y - range {
            first = ends[0];
        }
    }
}

/// The cells, and their images up to `range` outside the grid. For each, the index of its cell.
pub fn with_images(grid: Grid, range: i64, cells: &[LiveCell]) -> (Vec<LiveCell>, Vec<usize>) {
    let mut all: Vec<(LiveCell, usize)> = cells.iter().copied().zip(0..).collect();
    for (&cell, index) in cells.iter().zip(0..) {
        let Cell { x, y } = cell.at;
        if !grid.contains(x - range, y - range) || !grid.contains(x + range, y + range) {
            let images = images(grid, range, cell.at).into_iter();
            all.extend(images.map(|at| (LiveCell { at, ..cell }, index)));
        }
    }
    all.sort();
    all.dedup();
    all.into_iter().unzip()
}

fn images(grid: Grid, range: i64, cell: Cell) -> Vec<Cell> {
    if range > 1 {
        // Such rules have only planes, and tori with no shift.
        let along = |at: i64, first: i64, side: i64| match grid.topology {
            Topology::Torus { .. } if side > 0 => {
                let least = first - range + (at - first + range) % side;
                (least..first + side + range).step_by(side as usize).collect()
            }
            _ => vec![at],
        };
        let (columns, rows) =
            (along(cell.x, grid.left(), grid.width), along(cell.y, grid.top(), grid.height));
        return rows.iter().flat_map(|&y| columns.iter().map(move |&x| Cell { x, y })).collect();
    }
    // A cell is seen across an edge by the same cells that it sees there.
    let outside = |(x, y): (i64, i64)| {
        let around = (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1));
        around.filter(move |&(x, y)| !grid.contains(x, y))
    };
    let across = outside(cell.pair()).filter_map(|(x, y)| grid.seen_at(x, y));
    let is_image = |&(x, y): &(i64, i64)| grid.seen_at(x, y) == Some(cell.pair());
    across.flat_map(outside).filter(is_image).map(Cell::from).collect()
}
