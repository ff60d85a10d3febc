//! What the logic needs from a vector of 64-bit rows.
//!
//! A band of rows is held as `n` vectors, with row `n * lane + i` in vector `i`. The row above is then
//! the same lane of the vector before, and only the first and last vectors need their lanes moved.

use std::ops::Range;

use bytemuck::Pod;

pub trait Lanes: Pod {
    const COUNT: usize;

    /// Swaps lanes and vectors in a block of `COUNT` vectors.
    fn transpose(block: &mut [Self]);

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;

    /// Each cell's neighbour to the west.
    fn west(self) -> Self;
    fn east(self) -> Self;
    /// Each lane takes the row of the lane before it, and the first is empty.
    fn previous_lanes(self) -> Self;
    fn next_lanes(self) -> Self;

    /// Takes the first `COUNT` rows.
    #[inline(always)]
    fn load(rows: &[u64]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..Self::COUNT]))
    }

    #[inline(always)]
    fn store(self, rows: &mut [u64]) {
        bytemuck::cast_slice_mut(&mut rows[..Self::COUNT])
            .copy_from_slice(bytemuck::bytes_of(&self));
    }

    /// The low and high bits of `a + b + c`.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        add(a, b, c)
    }

    /// A generation of Life for two rows of cells, one above the other.
    #[inline(always)]
    fn life(sums: RowSums<Self>, cells: [Self; 2]) -> [Self; 2] {
        life(sums, cells)
    }
}

/// Code that is written once for all kinds of vector. Its `run` must be `#[inline(always)]`.
pub trait Work {
    fn run<V: Lanes>(self);
}

/// [`Lanes::add`] in gates of two inputs. Sums that share `a` and `b` share work.
#[inline(always)]
pub fn add<V: Lanes>(a: V, b: V, c: V) -> [V; 2] {
    let odd = a.xor(b);
    [odd.xor(c), a.and(b).or(odd.and(c))]
}

/// [`Lanes::life`] in gates of two inputs: six that the rows share, and nine for each.
#[inline(always)]
pub fn life<V: Lanes>([above, upper, lower, below]: RowSums<V>, cells: [V; 2]) -> [V; 2] {
    // The two middle rows add up to `one` and up to three twos.
    let (one, carry, differ) =
        (upper[0].xor(lower[0]), upper[0].and(lower[0]), upper[1].xor(lower[1]));
    let (odd_twos, one_or_two_twos) = (differ.xor(carry), differ.or(upper[1].xor(carry)));
    let mut next = cells;
    for (cells, [outer_one, outer_two]) in next.iter_mut().zip([above, below]) {
        // With the outer row, a block of 3 or 4 cells has a two and some ones, or just two twos.
        let has_one_or_two_twos = one_or_two_twos.xor(outer_two.and_not(odd_twos));
        let is_mismatched = odd_twos.xor(outer_two).xor(one.or(outer_one));
        let is_odd_or_alive = one.xor(outer_one).or(*cells);
        *cells = has_one_or_two_twos.and_not(is_mismatched).and(is_odd_or_alive);
    }
    next
}

/// For four rows from the top down, the low and high bits of each cell plus its two neighbours in the row.
pub type RowSums<V> = [[V; 2]; 4];

/// The live cells of each 3 x 3 block, as bits of weight 1, 2, 2 and 4. Each row of the block is
/// summed first; `one` and `twos[0]` add up the low bits of those sums, and the others the high bits.
#[derive(Clone, Copy)]
pub struct Count<V> {
    pub one: V,
    pub twos: [V; 2],
    pub four: V,
}

/// Rows of a stack that fill an even number of vectors.
#[derive(Clone, Copy)]
pub struct Band {
    pub top: usize,
    pub vectors: usize,
}

impl Band {
    /// The smallest that holds `rows`, in a stack of this height.
    #[inline(always)]
    pub fn around<V: Lanes>(rows: Range<usize>, height: usize) -> Self {
        let vectors = (2 * rows.len().div_ceil(2 * V::COUNT)).clamp(V::COUNT, height / V::COUNT);
        Self { top: rows.start.min(height - vectors * V::COUNT), vectors }
    }

    #[inline(always)]
    pub fn load<V: Lanes>(self, stack: &[u64], vectors: &mut [V]) {
        for first in self.blocks::<V>() {
            let mut block = [V::zeroed(); 8];
            for (lane, vector) in block[..V::COUNT].iter_mut().enumerate() {
                *vector = V::load(&stack[self.top + self.vectors * lane + first..]);
            }
            V::transpose(&mut block[..V::COUNT]);
            vectors[first..][..V::COUNT].copy_from_slice(&block[..V::COUNT]);
        }
    }

    #[inline(always)]
    pub fn store<V: Lanes>(self, vectors: &[V], stack: &mut [u64]) {
        for first in self.blocks::<V>() {
            let mut block = [V::zeroed(); 8];
            block[..V::COUNT].copy_from_slice(&vectors[first..][..V::COUNT]);
            V::transpose(&mut block[..V::COUNT]);
            for (lane, vector) in block[..V::COUNT].iter().enumerate() {
                vector.store(&mut stack[self.top + self.vectors * lane + first..]);
            }
        }
    }

    /// The first vector of each block that is transposed. The last two blocks may overlap.
    #[inline(always)]
    fn blocks<V: Lanes>(self) -> impl Iterator<Item = usize> {
        (0..self.vectors.div_ceil(V::COUNT))
            .map(move |at| (at * V::COUNT).min(self.vectors - V::COUNT))
    }
}

/// Calls `visit` for each pair of vectors of a band with its number, the sums around it and its cells,
/// which may be changed. Each sum is worked out once.
#[inline(always)]
pub fn for_each_pair<V: Lanes>(
    pairs: &mut [[V; 2]],
    mut visit: impl FnMut(usize, RowSums<V>, &mut [V; 2]),
) {
    let last_pair = pairs.len() - 1;
    let (first, last) = (row_sum(pairs[0][0]), row_sum(pairs[last_pair][1]));
    let (mut above, mut upper) = ([last[0].previous_lanes(), last[1].previous_lanes()], first);
    for at in 0..last_pair {
        let (lower, below) = (row_sum(pairs[at][1]), row_sum(pairs[at + 1][0]));
        visit(at, [above, upper, lower, below], &mut pairs[at]);
        (above, upper) = (lower, below);
    }
    let below = [first[0].next_lanes(), first[1].next_lanes()];
    visit(last_pair, [above, upper, last, below], &mut pairs[last_pair]);
}

#[inline(always)]
fn row_sum<V: Lanes>(row: V) -> [V; 2] {
    V::add(row.west(), row.east(), row)
}

#[inline(always)]
pub fn block_sum<V: Lanes>(a: [V; 2], b: [V; 2], c: [V; 2]) -> Count<V> {
    let ([one, carry], [two, four]) = (V::add(a[0], b[0], c[0]), V::add(a[1], b[1], c[1]));
    Count { one, twos: [carry, two], four }
}
