//! What the logic needs from a vector of 64-bit rows.
//!
//! A window is held as N vectors, with row `N * lane + i` in vector `i`. The row above is then the
//! same lane of the vector before, and only the first and last vectors need their lanes moved.

use super::Window;

pub trait Lanes: Copy {
    const COUNT: usize;

    fn splat(row: u64) -> Self;
    /// Takes the first `COUNT` rows.
    fn load(rows: &[u64]) -> Self;
    fn store(self, rows: &mut [u64]);
    /// Swaps lanes and vectors in a block of `COUNT` vectors.
    fn transpose(block: &mut [Self]);

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;

    /// Each cell's neighbour to the west.
    fn west(self) -> Self;
    fn east(self) -> Self;
    /// Each lane takes the row of the lane before it. The first may take anything.
    fn previous_lanes(self) -> Self;
    fn next_lanes(self) -> Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.xor(Self::splat(!0))
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_set.xor(if_clear).and(self).xor(if_clear)
    }

    /// The low and high bits of `a + b + c`. Sums that share `a` and `b` share work.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        let odd = a.xor(b);
        [odd.xor(c), a.and(b).or(odd.and(c))]
    }

    /// Life: alive if the nine cells number 3, or 4 with a live centre.
    #[inline(always)]
    fn life(count: Count<Self>, centre: Self) -> Self {
        let Count { one, twos: [a, b], four } = count;
        let is_three_or_four = four.xor(a.or(b)).and(one.xor(a.xor(b)).not());
        is_three_or_four.and(one.or(centre))
    }
}

/// The live cells of each 3 x 3 block, as bits of weight 1, 2, 2 and 4.
#[derive(Clone, Copy)]
pub struct Count<V> {
    pub one: V,
    pub twos: [V; 2],
    pub four: V,
}

#[inline(always)]
pub fn load_window<V: Lanes, const N: usize>(window: &Window) -> [V; N] {
    let mut vectors = [V::splat(0); N];
    for block in 0..N / V::COUNT {
        let first = block * V::COUNT;
        for lane in 0..V::COUNT {
            vectors[first + lane] = V::load(&window.rows[N * lane + first..]);
        }
        V::transpose(&mut vectors[first..first + V::COUNT]);
    }
    vectors
}

#[inline(always)]
pub fn store_window<V: Lanes, const N: usize>(mut vectors: [V; N], window: &mut Window) {
    for block in 0..N / V::COUNT {
        let first = block * V::COUNT;
        V::transpose(&mut vectors[first..first + V::COUNT]);
        for lane in 0..V::COUNT {
            vectors[first + lane].store(&mut window.rows[N * lane + first..]);
        }
    }
}
