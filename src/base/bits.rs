//! Walking the set bits of a word.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// From the lowest set bit to the highest. It is empty if there is none.
#[inline(always)]
pub fn span(word: u64) -> std::ops::Range<usize> {
    word.trailing_zeros() as usize..(u64::BITS - word.leading_zeros()) as usize
}
