//! Sets of tiles, as vectors of bits.
//!
//! A set has a vector for each *group* of 128 kinds, with a bit for each of a kind's four tiles:
//!
//! ```text
//! lane     0        1        2        3        4        5        6        7
//! kinds  [ 0..63                           ] [ 64..127                         ]
//! tile     first    second   third    fourth   first    second   third    fourth
//! ```
//!
//! So the tiles that fit a cell are an AND: those that are loose, that suit the cell, and that carry each stock wanted.

use tilewright_vector::{LINE, Vector};

pub const GROUP: usize = 128;

/// The bit of a kind's nth tile, in its group's vector.
pub fn tile_bit(kind: usize, nth: usize) -> usize {
    kind % GROUP / 64 * 256 + nth * 64 + kind % 64
}

/// By kind, every bit of its group's two words but its own; and last, every bit.
const ALL_BUT: [[u64; 2]; GROUP + 1] = {
    let (mut masks, mut kind) = ([[u64::MAX; 2]; GROUP + 1], 0);
    while kind < GROUP {
        masks[kind][kind / 64] ^= 1 << (kind % 64);
        kind += 1;
    }
    masks
};
const UPPER_LANES: [[u8; LINE / 2]; 2] = [[0; LINE / 2], [u8::MAX; LINE / 2]];

/// The tiles of a group whose kinds are loose in a row, but for the kind `taken`.
#[inline(always)]
pub fn loose<V: Vector>(row: &[u8], group: u8, taken: u16) -> V {
    let words = &row[GROUP / 8 * usize::from(group)..][..GROUP / 8];
    let masks = &ALL_BUT[(usize::from(taken) ^ (GROUP * usize::from(group))).min(GROUP)];
    let (low, high) = (V::splat(u64::load(words, 0) & masks[0]), V::splat(u64::load(words, 8) & masks[1]));
    low.xor(low.xor(high).and(V::load(UPPER_LANES.as_flattened(), 0)))
}

/// Those of `tiles` that are missing from just so many of the vectors of carriers at `starts`. The vectors after the
/// first `joints` have every tile. With two joints, there is one mismatch at most.
#[inline(always)]
pub fn with_mismatches<V: Vector>(
    tiles: V,
    carriers: &[[u8; LINE]],
    starts: [usize; 4],
    joints: usize,
    mismatches: usize,
) -> V {
    let (one, other) = (V::load(&carriers[starts[0]], 0), V::load(&carriers[starts[1]], 0));
    if joints == 2 {
        return tiles.and(if mismatches == 0 { one.and(other) } else { one.xor(other) });
    }
    // Add up the four vectors, tile by tile, in three binary digits.
    let (third, fourth) = (V::load(&carriers[starts[2]], 0), V::load(&carriers[starts[3]], 0));
    let (odd, both) = ([one.xor(other), third.xor(fourth)], [one.and(other), third.and(fourth)]);
    let digits = [odd[0].xor(odd[1]), both[0].xor(both[1]).xor(odd[0].and(odd[1])), both[0].and(both[1])];
    let mut tiles = tiles;
    for (at, digit) in digits.into_iter().enumerate() {
        tiles = tiles.and(digit.xor(V::splat(if (4 - mismatches) >> at & 1 == 1 { 0 } else { u64::MAX })));
    }
    tiles
}
