//! Any two-state table of the 3 x 3 block by byte shuffles, and Generations on top of it.

use super::step::{ByteStep, side_by_side};
use super::vector::Bytes;
use crate::rule::Table;

/// The bit for each index, counted modulo 8.
pub const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

/// Which of three cells side by side are alive: as masks, and as the digit that a [`Table`] uses.
#[derive(Clone, Copy)]
pub struct Alive<V> {
    masks: [V; 3],
    digit: V,
}

impl<V: Bytes> Alive<V> {
    #[inline(always)]
    pub fn of(masks @ [west, centre, east]: [V; 3]) -> Self {
        Self { masks, digit: west.masked(4).or(centre.masked(2)).or(east.masked(1)) }
    }
}

/// By the centre and its eastern neighbour, and then by the western one and the row above: a byte
/// with a bit for each row below.
#[derive(Clone, Copy)]
pub struct BaseTable([[u8; 16]; 4]);

impl BaseTable {
    pub fn of(table: &Table) -> Self {
        let byte = |centre_and_east: usize, index: usize| {
            let upper = (index % 8) << 6 | (index / 8) << 5 | centre_and_east << 3;
            (0..8).fold(0, |byte, below| byte | u8::from(table.next(upper | below)) << below)
        };
        Self(std::array::from_fn(|part| std::array::from_fn(|index| byte(part, index))))
    }

    /// A mask of the cells that the table makes alive.
    #[inline(always)]
    pub fn next<V: Bytes>(&self, [above, beside, below]: [Alive<V>; 3]) -> V {
        let [west, centre, east] = beside.masks;
        let index = above.digit.or(west.masked(8));
        let if_dead = east.select(index.look_up(&self.0[1]), index.look_up(&self.0[0]));
        let if_alive = east.select(index.look_up(&self.0[3]), index.look_up(&self.0[2]));
        let bit = below.digit.look_up(&BITS);
        centre.select(if_alive, if_dead).and(bit).equals(bit)
    }
}

/// What cells become if they are not born and do not survive.
#[inline(always)]
pub fn decayed<V: Bytes>(cells: V, states: usize) -> V {
    let ends = cells.is(0).or(cells.is((states - 1) as u8));
    ends.select(V::splat(0), cells.add(V::splat(1)))
}

pub struct Generations {
    pub base: BaseTable,
    pub states: usize,
}

impl Generations {
    #[inline(always)]
    pub fn step<V: Bytes>(&self, mut step: ByteStep) {
        let Self { base, states } = *self;
        step.by_columns(
            #[inline(always)]
            |row, _| {
                let [west, cells, east] = side_by_side::<V>(row);
                (Alive::of([west.is(1), cells.is(1), east.is(1)]), cells)
            },
            #[inline(always)]
            |[(above, _), (beside, cells), (below, _)], around, next| {
                let lives = base.next([above, beside, below]).and(cells.masked(!1).is(0));
                lives.select(V::splat(1), decayed(cells, states)).store(&mut next[around.start..]);
            },
        );
    }
}
