//! Copying the cells that a tile sees, from wherever they lie, into one rectangle.

use crate::engine::tiles::layout::Piece;
use crate::engine::tiles::site::ABSENT;
use crate::geometry::Area;

/// Rows of cells, and how far apart they begin.
type Rows<'a> = (&'a [u8], usize);

/// Copies a piece of a tile to `window`, which holds the rows of `source`. `cells` are those of all tiles.
#[inline(always)]
pub fn copy_piece(
    cells: &[u8],
    side: usize,
    (piece, tile): (&Piece, u32),
    source: Area,
    window: &mut [u8],
) {
    let part = piece.area.within(source);
    if part.is_empty() {
        return;
    }
    // One empty row serves for all that an absent tile shows.
    let from = if tile == ABSENT {
        (cells, 0)
    } else {
        let start = part.moved(piece.shift.0, piece.shift.1).start(side);
        (&cells[tile as usize * side * side + start..], side)
    };
    let to = &mut window[part.relative_to(source).start(source.width())..];
    let (pitch, size) = (source.width(), (part.width(), part.height()));
    match part.width() {
        1 => copy::<1>(from, to, pitch, (1, part.height())),
        2..4 => copy::<2>(from, to, pitch, size),
        4..8 => copy::<4>(from, to, pitch, size),
        8..16 => copy::<8>(from, to, pitch, size),
        16..32 => copy::<16>(from, to, pitch, size),
        64 => copy::<64>(from, to, pitch, (64, part.height())),
        _ => copy::<32>(from, to, pitch, size),
    }
}

/// Copies rows of at least `N` cells in moves of that many, which is far cheaper than a call.
#[inline(always)]
fn copy<const N: usize>(
    (from, from_pitch): Rows,
    to: &mut [u8],
    pitch: usize,
    (width, height): (usize, usize),
) {
    let mut x = 0;
    while x < width {
        let left = x.min(width - N);
        for y in 0..height {
            let cells: &[u8; N] = from[y * from_pitch + left..].first_chunk().expect("in its tile");
            *to[y * pitch + left..].first_chunk_mut().expect("in the window") = *cells;
        }
        x += N;
    }
}
