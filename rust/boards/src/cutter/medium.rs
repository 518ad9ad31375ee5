//! Spans from 4 to 63, found by erosion.
//!
//! The spans are taken in levels, from `base` up to twice that. A second plane marks the corners of squares of span
//! `base`, and is made by doubling. Four such squares make up any square of the level, so the corners of one span are
//! four reads of that plane, 512 columns at a time. A cut clears a rectangle from each plane, and no more repair is
//! needed. Every span has a pass of its own, and all the passes of a level run as one sweep.
//!
//! Most lines hold no corner of a given long span. So those spans go in runs: one pass finds the lines with a corner of
//! the run's shortest span, and the run's own passes read no others.

use tilewright_vector::{LINE, Vector, ones, prefetch};

use super::blocks::Blocks;
use super::sweep::{CHUNK, HitList, Hits, Sweep, corners, no_lines};
use crate::error::Error;
use crate::meter::Meter;
use crate::plane::{Plane, PlaneLayout, clear_down};
use crate::record::{CutRecord, SizeGroup};
use crate::sizes::Sizes;
use crate::tuning::{LEAST_LARGE_SPAN, LEAST_MEDIUM_SPAN, RUNS_A_LEVEL};

const LEVELS: usize = (LEAST_LARGE_SPAN / LEAST_MEDIUM_SPAN).ilog2() as usize;

#[inline(always)]
pub fn cut<V: Vector>(
    blocks: &mut Blocks,
    sizes: Sizes,
    record: &mut CutRecord,
    meter: &mut Meter,
) -> Result<(), Error> {
    let (longest, layout) = (blocks.longest, blocks.plane.layout);
    if sizes.spans_within(LEAST_MEDIUM_SPAN, longest.min(LEAST_LARGE_SPAN - 1)).is_none() {
        return Ok(());
    }
    // The levels share this plane without clearing it. A bit that one level leaves set is the corner of an uncut
    // square, so it is also a corner of the smaller squares, and the next level overwrites that line anyway.
    let mut eroded = Plane::new(layout)?;
    let mut planes = Planes { blocks: &mut blocks.plane.bytes, eroded: &mut eroded.bytes, layout };
    // For each level, the lines that may hold a corner of its base.
    let mut lines: [Vec<u64>; LEVELS] = Default::default();
    for lines in &mut lines {
        lines.try_reserve_exact(blocks.lines.len())?;
        lines.extend(&blocks.lines);
    }
    let mut run_lines = no_lines(layout)?;
    let mut list = [0; _];

    for level in (0..LEVELS).rev() {
        let base = LEAST_MEDIUM_SPAN << level;
        let Some((least, longest)) = sizes.spans_within(base, longest.min(2 * base - 1)) else { continue };
        if lines[level].iter().all(|&lines| lines == 0) {
            continue;
        }
        let groups = record.open(longest, least)?;
        let doublings = (0..level).map(|below| LEAST_MEDIUM_SPAN << below);
        let mut sweep = Sweep::new(layout, doublings.chain((least..=longest).rev()));
        while let Some((pass, chunks)) = sweep.next() {
            meter.spend(chunks.len() * CHUNK)?;
            for chunk in chunks {
                let start = layout.origin + chunk * CHUNK;
                if pass == 0 {
                    lines[0][chunk] = planes.erode::<V>(start, lines[0][chunk]);
                } else if pass <= level {
                    lines[pass][chunk] =
                        planes.double::<V>(start, lines[pass - 1][chunk], LEAST_MEDIUM_SPAN << (pass - 1));
                } else if lines[level][chunk] != 0 {
                    let (nth, run) = (pass - level - 1, base / RUNS_A_LEVEL);
                    let (span, near) = (longest - nth, &mut run_lines[chunk]);
                    if run < 4 {
                        *near = lines[level][chunk];
                    } else if nth == 0 || span & (run - 1) == run - 1 {
                        *near = planes.holding::<V>(start, lines[level][chunk], (span & !(run - 1)) - base);
                    }
                    if *near != 0 && sizes.allows(span + 1) {
                        planes.cut::<V>(start, *near, base, &mut groups[nth], &mut list)?;
                    }
                }
            }
            if let Some(share) = sweep.milestone() {
                meter.reach(((LEVELS - level) as f64 + share) / (LEVELS + 2) as f64);
            }
        }
        meter.control().add_nodes(groups.iter().map(|group| group.count).sum());
    }
    Ok(())
}

struct Planes<'a> {
    blocks: &'a mut [u8],
    eroded: &'a mut [u8],
    layout: PlaneLayout,
}

impl Planes<'_> {
    /// Mark the corners of the least span in some lines of a chunk, and return the lines that have any.
    #[inline(always)]
    fn erode<V: Vector>(&mut self, start: usize, lines: u64) -> u64 {
        let mut marked = 0;
        for line in ones(lines) {
            prefetch(self.blocks, start + line * LINE + 2 * LEAST_MEDIUM_SPAN * self.layout.stride);
            let found = corners::<V>(self.blocks, start + line * LINE, self.layout.stride, LEAST_MEDIUM_SPAN);
            if found.any() {
                found.store(self.eroded, start + line * LINE);
                marked |= 1 << line;
            }
        }
        marked
    }

    /// Turn the corners of `span` into those of twice that, and return the lines that still have any.
    #[inline(always)]
    fn double<V: Vector>(&mut self, start: usize, lines: u64, span: usize) -> u64 {
        let mut marked = 0;
        for line in ones(lines) {
            let found = self.grown::<V>(start + line * LINE, span);
            found.store(self.eroded, start + line * LINE);
            marked |= u64::from(found.any()) << line;
        }
        marked
    }

    /// The lines that have a corner of a square longer by `more` than the marked ones.
    #[inline(always)]
    fn holding<V: Vector>(&self, start: usize, lines: u64, more: usize) -> u64 {
        let mut holding = 0;
        for line in ones(lines) {
            holding |= u64::from(self.grown::<V>(start + line * LINE, more).any()) << line;
        }
        holding
    }

    /// The corners of squares that are longer by `more` than the marked ones.
    #[inline(always)]
    fn grown<V: Vector>(&self, at: usize, more: usize) -> V {
        let lower = at + more * self.layout.stride;
        let (top, bottom) = (&self.eroded[at..at + V::BYTES + 8], &self.eroded[lower..lower + V::BYTES + 8]);
        let here = V::load(top, 0).and(V::load(bottom, 0));
        here.and(here.funnel(V::load(top, 8).and(V::load(bottom, 8)), more))
    }

    /// Make a chunk's cuts of one size.
    #[inline(always)]
    fn cut<V: Vector>(
        &mut self,
        start: usize,
        lines: u64,
        base: usize,
        group: &mut SizeGroup,
        list: &mut HitList,
    ) -> Result<(), Error> {
        let span = group.size - 1;
        let (mut hits, mut any) = (Hits([0; _]), 0);
        for line in ones(lines) {
            hits.0[line] = self.grown::<V>(start + line * LINE, span - base).nonzero();
            any |= hits.0[line];
        }
        if any == 0 {
            return Ok(());
        }
        for &offset in hits.offsets(list) {
            let at = start + usize::from(offset);
            // Read the word again, since a cut made after the vector search may have cleared its corners.
            let (mut found, mut picks) = (self.grown::<u64>(at, span - base), 0);
            while found != 0 {
                let (pick, bit) = (found & found.wrapping_neg(), found.trailing_zeros() as usize);
                clear_around(self.blocks, self.layout.stride, at, bit, 1, span);
                clear_around(self.eroded, self.layout.stride, at, bit, base, span);
                picks |= pick;
                found &= (pick << span << 1).wrapping_neg();
            }
            group.add_words(self.layout, at, &[picks.to_le_bytes()])?;
        }
        Ok(())
    }
}

/// Clear from `before` rows and columns before a corner to `after` beyond it. What spills into the end of the row above
/// is zero already, since no square fits there.
#[inline(always)]
fn clear_around(bytes: &mut [u8], stride: usize, at: usize, bit: usize, before: usize, after: usize) {
    let (side, first) = (before + 1 + after, 64 + bit - before);
    let (top, mask) = (at - before * stride - 8 + first / 8, ((1u128 << side) - 1) << (first % 8));
    clear_down(bytes, top, stride, side, mask as u64);
    if side > 64 - 7 {
        clear_down(bytes, top + 8, stride, side, (mask >> 64) as u64);
    }
}
