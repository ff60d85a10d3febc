//! What the logic needs from a vector of cells, and a version of it for any processor.

/// The cells in a vector.
pub const LANES: usize = 32;

/// A *mask* has all bits or none in each lane.
pub trait Bytes: Copy {
    fn from_array(bytes: [u8; LANES]) -> Self;
    fn to_array(self) -> [u8; LANES];

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    /// A mask of the equal lanes.
    fn equals(self, other: Self) -> Self;
    /// Chooses by a mask.
    fn select(self, if_set: Self, if_clear: Self) -> Self;
    fn high_nibbles(self) -> Self;
    /// The entry for the low nibble of each lane, or 0 if it is above 127.
    fn look_up(self, table: &[u8; 16]) -> Self;
    /// A mask as a bit for each lane.
    fn bits(self) -> u32;
    /// Each lane plus all those before it.
    fn prefix_sums(self) -> Self;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self::from_array([byte; LANES])
    }

    /// Takes the first [`LANES`] bytes.
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self::from_array(*bytes.first_chunk().expect("a whole vector"))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        *bytes.first_chunk_mut().expect("room for a vector") = self.to_array();
    }

    #[inline(always)]
    fn masked(self, bits: u8) -> Self {
        self.and(Self::splat(bits))
    }

    /// A mask of the lanes that hold this.
    #[inline(always)]
    fn is(self, byte: u8) -> Self {
        self.equals(Self::splat(byte))
    }

    /// A mask of the lanes that have all of these bits.
    #[inline(always)]
    fn has(self, bits: u8) -> Self {
        self.masked(bits).is(bits)
    }
}

/// Code that is written once for all kinds of vector. Its `run` must be `#[inline(always)]`.
pub trait Work {
    type Output;

    fn run<V: Bytes>(self) -> Self::Output;
}

#[derive(Clone, Copy)]
pub struct Portable([u8; LANES]);

impl Portable {
    #[inline(always)]
    fn each(mut self, change: impl Fn(u8, usize) -> u8) -> Self {
        for lane in 0..LANES {
            self.0[lane] = change(self.0[lane], lane);
        }
        self
    }
}

impl Bytes for Portable {
    #[inline(always)]
    fn from_array(bytes: [u8; LANES]) -> Self {
        Self(bytes)
    }

    #[inline(always)]
    fn to_array(self) -> [u8; LANES] {
        self.0
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        self.each(|byte, lane| byte & other.0[lane])
    }

    #[inline]
    fn or(self, other: Self) -> Self {
        self.each(|byte, lane| byte | other.0[lane])
    }

    #[inline]
    fn add(self, other: Self) -> Self {
        self.each(|byte, lane| byte.wrapping_add(other.0[lane]))
    }

    #[inline]
    fn equals(self, other: Self) -> Self {
        self.each(|byte, lane| if byte == other.0[lane] { !0 } else { 0 })
    }

    #[inline]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        self.each(|mask, lane| mask & if_set.0[lane] | !mask & if_clear.0[lane])
    }

    #[inline]
    fn high_nibbles(self) -> Self {
        self.each(|byte, _| byte >> 4)
    }

    fn look_up(self, table: &[u8; 16]) -> Self {
        self.each(|byte, _| if byte < 128 { table[usize::from(byte & 15)] } else { 0 })
    }

    #[inline]
    fn bits(self) -> u32 {
        // Each byte keeps a bit of its own, and the product adds eight of them into the top byte.
        let gathered = |eight: &[u8; 8]| {
            let own = u64::from_le_bytes(*eight) & 0x8040_2010_0804_0201;
            (own.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
        };
        self.0.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gathered(eight))
    }

    fn prefix_sums(mut self) -> Self {
        for lane in 1..LANES {
            self.0[lane] = self.0[lane].wrapping_add(self.0[lane - 1]);
        }
        self
    }
}
