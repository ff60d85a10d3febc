//! One row of squares of one level, with equal neighbours counted instead of listed.

use super::{Id, Room, Store};
use crate::base::OutOfMemory;

/// The columns `start..end` all hold the square `id`, which is not empty.
#[derive(Clone, Copy)]
pub struct Segment {
    pub start: i128,
    pub end: i128,
    pub id: Id,
}

/// Rows and columns are counted in squares of the strip's level.
pub struct Strip {
    pub row: i128,
    /// From left to right.
    pub segments: Vec<Segment>,
}

impl Strip {
    pub fn new(row: i128) -> Self {
        Self { row, segments: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.segments)
    }

    /// Fills columns to the right of all that are filled.
    pub fn push(&mut self, start: i128, end: i128, id: Id) {
        match self.segments.last_mut() {
            Some(last) if last.id == id && last.end == start => last.end = end,
            _ if id.is_empty() => {}
            _ => self.segments.push(Segment { start, end, id }),
        }
    }

    pub fn at(&self, column: i128) -> Id {
        square_at(&self.segments, column)
    }

    /// The levels to go up until only rows and columns -1 and 0 are in use.
    pub fn levels_to_centre(&self) -> u32 {
        let ends = self.segments.first().zip(self.segments.last());
        let (left, right) = ends.map_or((0, 0), |(first, last)| (first.start, last.end - 1));
        let distance = |at: i128| at.max(!at);
        i128::BITS - (distance(self.row) | distance(left) | distance(right)).leading_zeros()
    }

    /// The strips a level up that hold these, which are in order. All their squares are looked up
    /// together, so that the cache misses overlap.
    pub fn join_all(strips: &[Self], store: &mut Store) -> Result<Vec<Self>, OutOfMemory> {
        let (mut quads, mut places) = (Vec::new(), Vec::new());
        for siblings in strips.chunk_by(|above, below| above.row >> 1 == below.row >> 1) {
            let mut halves = [&[][..]; 2];
            siblings.iter().for_each(|strip| halves[(strip.row & 1) as usize] = &strip.segments);
            let mut column = i128::MIN / 2;
            while column != i128::MAX {
                let ([nw, ne], north_end) = pair_under(&mut halves[0], column);
                let ([sw, se], south_end) = pair_under(&mut halves[1], column);
                let end = north_end.min(south_end);
                if [nw, ne, sw, se] != [Id::EMPTY; 4] {
                    quads.push([nw, ne, sw, se]);
                    places.push((siblings[0].row >> 1, column, end));
                }
                column = end;
            }
        }
        let mut ids = vec![Id::EMPTY; quads.len()];
        store.reserve(Room { nodes: ids.len(), leaves: 0 }, 1)?;
        store.interner().join_all(&quads, &mut ids);
        let mut joined: Vec<Self> = Vec::new();
        for ((row, start, end), id) in places.into_iter().zip(ids) {
            // Counting is far cheaper now, while the quadrants are in the cache.
            store.capped_population(id);
            match joined.last_mut().filter(|last| last.row == row) {
                Some(strip) => strip.push(start, end, id),
                None => joined.push(Self { row, segments: vec![Segment { start, end, id }] }),
            }
        }
        Ok(joined)
    }

    /// The northern (0) or southern (1) half, a level down, unless it takes more than `room` bytes.
    pub fn half(&self, south: usize, store: &Store, room: usize) -> Result<Self, OutOfMemory> {
        let mut half = Self::new(2 * self.row + south as i128);
        for &Segment { start, end, id } in &self.segments {
            let quad = store.children(id);
            let (west, east) = (quad[2 * south], quad[2 * south + 1]);
            if west == east {
                half.push(2 * start, 2 * end, west);
                continue;
            }
            for column in start..end {
                half.push(2 * column, 2 * column + 1, west);
                half.push(2 * column + 1, 2 * column + 2, east);
                if half.bytes() > room {
                    return Err(OutOfMemory);
                }
            }
        }
        Ok(half)
    }
}

fn square_at(segments: &[Segment], column: i128) -> Id {
    let reaching = segments.iter().find(|segment| segment.end > column);
    reaching.filter(|segment| segment.start <= column).map_or(Id::EMPTY, |segment| segment.id)
}

/// The two squares under a column of the level above, and the column up to which that pair
/// repeats. Drops the segments to the left of it.
fn pair_under(segments: &mut &[Segment], column: i128) -> ([Id; 2], i128) {
    let west = 2 * column;
    while segments.first().is_some_and(|segment| segment.end <= west) {
        *segments = &segments[1..];
    }
    match segments.first() {
        None => ([Id::EMPTY; 2], i128::MAX),
        Some(next) if next.start > west + 1 => ([Id::EMPTY; 2], next.start >> 1),
        Some(next) if next.start <= west && next.end > west + 1 => ([next.id; 2], next.end >> 1),
        Some(_) => ([square_at(segments, west), square_at(segments, west + 1)], column + 1),
    }
}
