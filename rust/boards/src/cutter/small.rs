//! Spans of 3, 2 and 1, read straight from the plane of blocks.
//!
//! These cuts can number a quarter of the cells, so all those in a word are made together.

use tilewright_vector::{LINE, Vector, ones, prefetch};

use super::blocks::Blocks;
use super::sweep::{CHUNK, HitList, Hits, Sweep, corners};
use crate::error::Error;
use crate::meter::Meter;
use crate::plane::{PlaneLayout, clear_down};
use crate::record::{CutRecord, SizeGroup};
use crate::sizes::Sizes;
use crate::tuning::LEAST_MEDIUM_SPAN;

#[inline(always)]
pub fn cut<V: Vector>(
    blocks: &mut Blocks,
    sizes: Sizes,
    record: &mut CutRecord,
    meter: &mut Meter,
) -> Result<(), Error> {
    let Some((least, longest)) = sizes.spans_within(1, blocks.longest.min(LEAST_MEDIUM_SPAN - 1)) else {
        return Ok(());
    };
    let (layout, bytes) = (blocks.plane.layout, &mut *blocks.plane.bytes);
    let groups = record.open(longest, least)?;
    let mut list = [0; _];
    // The last pass overwrites the blocks with its picks, so it lags one more row, which the pass before still reads.
    let mut sweep = Sweep::new(layout, (least..longest).rev().map(|span| span + 1));
    while let Some((pass, chunks)) = sweep.next() {
        meter.spend(chunks.len() * CHUNK)?;
        let allowed = sizes.allows(groups[pass].size);
        for chunk in chunks.filter(|&chunk| allowed && blocks.lines[chunk] != 0) {
            let (start, lines, group) = (layout.origin + chunk * CHUNK, blocks.lines[chunk], &mut groups[pass]);
            match longest - pass {
                3 => cut_span::<V, 3>(bytes, layout, start, lines, group, &mut list)?,
                2 => cut_span::<V, 2>(bytes, layout, start, lines, group, &mut list)?,
                _ => cut_blocks::<V>(bytes, layout, start, lines, group)?,
            }
        }
        if let Some(share) = sweep.milestone() {
            meter.reach(0.8 + 0.2 * share);
        }
    }
    meter.control().add_nodes(groups.iter().map(|group| group.count).sum());
    Ok(())
}

#[inline(always)]
fn cut_span<V: Vector, const SPAN: usize>(
    bytes: &mut [u8],
    layout: PlaneLayout,
    start: usize,
    lines: u64,
    group: &mut SizeGroup,
    list: &mut HitList,
) -> Result<(), Error> {
    let stride = layout.stride;
    let (mut hits, mut any) = (Hits([0; _]), 0);
    for line in ones(lines) {
        prefetch(bytes, start + line * LINE + 8 * stride);
        hits.0[line] = corners::<V>(bytes, start + line * LINE, stride, SPAN).nonzero();
        any |= hits.0[line];
    }
    if any == 0 {
        return Ok(());
    }
    for &offset in hits.offsets(list) {
        let at = start + usize::from(offset);
        // Read the word again, since a cut made after the vector search may have cleared its corners.
        let (mut found, mut picks) = (corners::<u64>(bytes, at, stride, SPAN), 0);
        if found == 0 {
            continue;
        }
        while found != 0 {
            let pick = found & found.wrapping_neg();
            picks |= pick;
            found &= (pick << (SPAN + 1)).wrapping_neg();
        }
        // Picks are at least a size apart, so multiplying widens each to its columns with no carry.
        let covered = u128::from(picks) * ((1 << (SPAN + 1)) - 1);
        let spoilt = covered | covered >> 1;
        clear_down(bytes, at - stride, stride, SPAN + 2, spoilt as u64);
        if picks << 63 | (spoilt >> 64) as u64 != 0 {
            clear_down(bytes, at - stride - 8, stride, SPAN + 2, picks << 63);
            clear_down(bytes, at - stride + 8, stride, SPAN + 2, (spoilt >> 64) as u64);
        }
        group.add_words(layout, at, &[picks.to_le_bytes()])?;
    }
    Ok(())
}

/// Cut the 2x2 boards. Nothing needs the plane after this, so each word is replaced by its picks.
#[inline(always)]
fn cut_blocks<V: Vector>(
    bytes: &mut [u8],
    layout: PlaneLayout,
    start: usize,
    lines: u64,
    group: &mut SizeGroup,
) -> Result<(), Error> {
    let mut any = false;
    for at in ones(lines).map(|line| start + line * LINE) {
        if !V::load(bytes, at).any() {
            continue;
        }
        any = true;
        // Each word picks as if it stood alone. If picks then touch across two words, the scalar loop redoes the line.
        if layout.stride >= LINE {
            let picks = every_other(open_blocks::<V>(bytes, at, layout.stride));
            let touched = picks.shr(63).nonzero() << 1 | bytes[at - 1] >> 7;
            if touched & picks.shl(63).nonzero() == 0 {
                picks.store(bytes, at);
                continue;
            }
        }
        let mut before = u64::load(bytes, at - 8);
        for at in (0..8).map(|word| at + 8 * word) {
            before = every_other(open_blocks::<u64>(bytes, at, layout.stride) & !(before >> 63));
            before.store(bytes, at);
        }
    }
    let end = start + (64 - lines.leading_zeros() as usize) * LINE;
    if any { group.add_words(layout, start, bytes[start..end].as_chunks().0) } else { Ok(()) }
}

/// The blocks that no pick in the row above touches.
#[inline(always)]
fn open_blocks<V: Vector>(bytes: &[u8], at: usize, stride: usize) -> V {
    let above = &bytes[at - stride - 8..][..V::BYTES + 16];
    let (left, over, right) = (V::load(above, 0), V::load(above, 8), V::load(above, 16));
    let spoilt = over.or(left.funnel(over, 63)).or(over.funnel(right, 1));
    V::load(bytes, at).or(spoilt).xor(spoilt)
}

/// The first, third, fifth... bit of each run. The borrow runs along those that start on an odd bit, and swaps the two.
#[inline(always)]
fn every_other<V: Vector>(runs: V) -> V {
    let odd_bits = V::splat(0xAAAA_AAAA_AAAA_AAAA);
    runs.shl(1).or(odd_bits).sub(runs).xor(odd_bits).and(runs)
}
