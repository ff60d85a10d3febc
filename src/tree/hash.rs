//! Nodes and leaves as entries of a table: their keys and hashes.

use super::table::Entry;
use super::{Leaf, Node, Quad};

/// Digits of pi: any constants without structure would do.
const SALTS: [u64; 4] =
    [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7345, 0xa409_3822_299f_31d1, 0x082e_fa98_ec4e_6c89];

#[inline(always)]
fn multiply_and_fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    (product >> 64) as u64 ^ product as u64
}

impl Entry for Node {
    type Key = Quad;
    const HAS_PLANES: bool = false;

    #[inline(always)]
    fn new(key: &Quad) -> Self {
        Self { children: *key, ..bytemuck::Zeroable::zeroed() }
    }

    #[inline(always)]
    fn key(entry: &[Self]) -> &[Quad] {
        std::slice::from_ref(&entry[0].children)
    }

    #[inline(always)]
    fn same(a: &[Quad], b: &[Quad]) -> bool {
        bytemuck::cast::<Quad, u128>(a[0]) == bytemuck::cast(b[0])
    }

    #[inline(always)]
    fn is_blank(key: &[Quad]) -> bool {
        let [north, south]: [u64; 2] = bytemuck::cast(key[0]);
        north | south == 0
    }

    #[inline(always)]
    fn hash(key: &[Quad]) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(key[0]);
        multiply_and_fold(north ^ SALTS[0], south ^ SALTS[2])
    }
}

impl Entry for Leaf {
    type Key = Self;
    const HAS_PLANES: bool = true;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(entry: &[Self]) -> &[Self] {
        entry
    }

    #[inline(always)]
    fn same(a: &[Self], b: &[Self]) -> bool {
        let differences = |(a, b): (&Self, &Self)| {
            a.words().iter().zip(b.words()).fold(0, |any, (a, b)| any | (a ^ b))
        };
        a.iter().zip(b).all(|planes| differences(planes) == 0)
    }

    #[inline(always)]
    fn is_blank(key: &[Self]) -> bool {
        key[0].is_empty()
    }

    #[inline(always)]
    fn hash(key: &[Self]) -> u64 {
        let mut hash = 0u64;
        for plane in key {
            for (at, pair) in (1..).zip(plane.words().chunks_exact(2)) {
                let (a, b) = (SALTS[0].wrapping_mul(2 * at + 1), SALTS[1].wrapping_mul(2 * at + 1));
                hash = hash.wrapping_add(multiply_and_fold(pair[0] ^ a, pair[1] ^ b));
            }
            hash = multiply_and_fold(hash, SALTS[3]);
        }
        hash
    }
}
