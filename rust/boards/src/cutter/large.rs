//! Spans of 64 and more, found from anchors.
//!
//! The spans are taken in levels, from `step` up to twice that. Put an anchor at every `step`-th row and column: each
//! square of the level covers one, and belongs to the first that it covers. An anchor's best square is found by walking
//! up and down its column, noting how far the set bits reach to either side. A heap holds each anchor's best. A square
//! that a cut has damaged stays there until it reaches the top, and its anchor is then searched again.
//!
//! Only a few cuts of a level fit near one anchor, so it is searched only a few times. And each level has a quarter of
//! the anchors of the level below.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tilewright_control::Stopped;
use tilewright_vector::{Vector, prefetch};

use super::blocks::Blocks;
use crate::error::Error;
use crate::meter::Meter;
use crate::plane::{Plane, PlaneLayout};
use crate::record::CutRecord;
use crate::sizes::Sizes;
use crate::tuning::{BAND, LEAST_LARGE_SPAN};

/// Ordered so that the next cut is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct AnchoredSquare {
    span: usize,
    corner: Reverse<(usize, usize)>,
}

/// The set bits to the left of an anchor's column, and from that column to the right.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Reach {
    left: u32,
    right: u32,
}

impl Reach {
    const NONE: Self = Self { left: 0, right: 0 };

    fn width(self) -> usize {
        (self.left + self.right) as usize
    }

    fn min(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.min(other.right) }
    }

    /// The reach from byte `at`, which is `known` at least, cut down to `self`.
    #[inline(always)]
    fn within(self, bytes: &[u8], at: usize, known: Self) -> Self {
        let (mut left, mut right) = (known.left & !7, known.right & !7);
        loop {
            let ones = u64::load(bytes, at - 8 - left as usize / 8).leading_ones();
            left += ones;
            if ones < 64 || left >= self.left {
                break;
            }
        }
        loop {
            let ones = u64::load(bytes, at + right as usize / 8).trailing_ones();
            right += ones;
            if ones < 64 || right >= self.right {
                break;
            }
        }
        self.min(Self { left, right })
    }
}

#[derive(Clone, Copy)]
enum Way {
    Up,
    Down,
}

impl Way {
    /// The `nth` row or band this way from the edge that lies above `start`.
    fn from(self, start: usize, nth: usize) -> usize {
        match self {
            Self::Up => start - 1 - nth,
            Self::Down => start + nth,
        }
    }
}

#[inline(always)]
pub fn cut<V: Vector>(
    blocks: &mut Blocks,
    sizes: Sizes,
    record: &mut CutRecord,
    meter: &mut Meter,
) -> Result<(), Error> {
    let Some((_, longest)) = sizes.spans_within(LEAST_LARGE_SPAN, blocks.longest) else { return Ok(()) };
    let bands = if blocks.plane.layout.stride.is_multiple_of(V::BYTES) {
        bands::<V>(&blocks.plane, meter)?
    } else {
        bands::<u64>(&blocks.plane, meter)?
    };
    let mut anchors = Anchors { blocks, bands, sizes, step: 1 << longest.ilog2(), up: Vec::new(), down: Vec::new() };
    anchors.up.try_reserve_exact(longest + 2 * BAND)?;
    anchors.down.try_reserve_exact(longest + 2 * BAND)?;
    while anchors.step >= LEAST_LARGE_SPAN {
        if let Some((_, longest)) = sizes.spans_within(anchors.step, longest.min(2 * anchors.step - 1)) {
            anchors.cut_level(longest, record, meter)?;
        }
        anchors.step /= 2;
    }
    Ok(())
}

/// Each row of the result has the bits that are set all the way down a band. Most walks cross a band in one stride.
#[inline(always)]
fn bands<V: Vector>(blocks: &Plane, meter: &mut Meter) -> Result<Plane, Error> {
    let PlaneLayout { rows, stride, .. } = blocks.layout;
    let mut bands = Plane::new(PlaneLayout::new(rows / BAND, stride, 1))?;
    let (source, target) = (&*blocks.bytes, &mut *bands.bytes);
    for band in 0..rows / BAND {
        for byte in (0..stride).step_by(V::BYTES) {
            let mut all = V::splat(u64::MAX);
            for row in band * BAND..(band + 1) * BAND {
                all = all.and(V::load(source, blocks.layout.row(row) + byte));
            }
            all.store(target, bands.layout.row(band) + byte);
            meter.spend(BAND * V::BYTES)?;
        }
    }
    Ok(bands)
}

struct Anchors<'a> {
    blocks: &'a mut Blocks,
    bands: Plane,
    sizes: Sizes<'a>,
    step: usize,
    /// At `n`, the reach that holds from the anchor's row to `n` rows above it.
    up: Vec<Reach>,
    /// Likewise, below.
    down: Vec<Reach>,
}

impl Anchors<'_> {
    #[inline(always)]
    fn cut_level(&mut self, longest: usize, record: &mut CutRecord, meter: &mut Meter) -> Result<(), Error> {
        let PlaneLayout { rows, stride, .. } = self.blocks.plane.layout;
        let mut heap = BinaryHeap::new();
        for row in (0..rows).step_by(self.step) {
            for col in (0..8 * stride).step_by(self.step) {
                if let Some(best) = self.best(row, col, longest, meter)? {
                    heap.try_reserve(1)?;
                    heap.push(best);
                }
            }
        }
        while let Some(AnchoredSquare { span, corner: Reverse((row, col)) }) = heap.pop() {
            let corners = [(0, 0), (0, span - 1), (span - 1, 0), (span - 1, span - 1)];
            if corners.iter().all(|(down, along)| self.blocks.plane.get(row + down, col + along)) {
                self.cut(row, col, span, record, meter)?;
            } else {
                heap.extend(self.best(
                    row.next_multiple_of(self.step),
                    col.next_multiple_of(self.step),
                    span,
                    meter,
                )?);
            }
        }
        Ok(())
    }

    /// A cut also spoils the blocks that touch it on every side.
    #[inline(always)]
    fn cut(
        &mut self,
        row: usize,
        col: usize,
        span: usize,
        record: &mut CutRecord,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (rows, cols) = (row.saturating_sub(1)..row + span + 1, col.saturating_sub(1)..col + span + 1);
        self.bands.clear(rows.start / BAND..rows.end.div_ceil(BAND), cols.clone(), meter)?;
        self.blocks.clear(rows, cols, meter)?;
        meter.control().add_nodes(1);
        record.group(span + 1)?.add(row, col)
    }

    /// The first to be cut among the allowed squares of this level, up to `longest`, that belong to an anchor.
    #[inline(always)]
    fn best(
        &mut self,
        row: usize,
        col: usize,
        longest: usize,
        meter: &mut Meter,
    ) -> Result<Option<AnchoredSquare>, Stopped> {
        meter.spend(8)?;
        let most = Reach { left: self.step as u32 - 1, right: longest as u32 };
        if !(self.is_wide(Way::Down, row, col, most) || row > 0 && self.is_wide(Way::Up, row, col, most)) {
            return Ok(None);
        }
        let reach = most.within(&self.blocks.plane.bytes, self.blocks.plane.layout.row(row) + col / 8, Reach::NONE);
        if reach.width() < self.step {
            return Ok(None);
        }
        self.walk(Way::Down, row, col, reach, longest, meter)?;
        self.walk(Way::Up, row, col, reach, row.min(self.step - 1), meter)?;

        let allowed_from = |span: usize| self.sizes.smallest_from(span + 1).map_or(usize::MAX, |size| size - 1);
        let (mut best, mut span) = (None, allowed_from(self.step));
        for (above, up) in self.up.iter().enumerate().rev() {
            while span <= longest
                && let Some(reach) = self.down.get(span - above - 1).map(|down| down.min(*up))
                && reach.width() >= span
            {
                best = Some(AnchoredSquare { span, corner: Reverse((row - above, col - reach.left as usize)) });
                span = allowed_from(span + 1);
            }
        }
        Ok(best)
    }

    /// A square of this level fills half a step, above its anchor or below. Few anchors get past this test of that.
    #[inline(always)]
    fn is_wide(&self, way: Way, row: usize, col: usize, mut reach: Reach) -> bool {
        for nth in 0..self.step / 2 / BAND {
            let at = self.bands.layout.row(way.from(row / BAND, nth)) + col / 8;
            reach = reach.within(&self.bands.bytes, at, Reach::NONE);
            if reach.width() < self.step {
                return false;
            }
        }
        true
    }

    /// Fill `up` or `down`, over at most `rows` rows, until the reach is too narrow for a square that goes so far.
    #[inline(always)]
    fn walk(
        &mut self,
        way: Way,
        row: usize,
        col: usize,
        mut reach: Reach,
        rows: usize,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let (blocks, bands) = (&*self.blocks.plane.bytes, &*self.bands.bytes);
        let (reaches, given) = match way {
            Way::Up => (&mut self.up, 1),
            Way::Down => (&mut self.down, 0),
        };
        reaches.clear();
        reaches.resize(given, reach);
        'walk: for band in 0..rows.div_ceil(BAND) {
            meter.spend(BAND * 8 + reach.width() / 8)?;
            let whole = reach.within(bands, self.bands.layout.row(way.from(row / BAND, band)) + col / 8, Reach::NONE);
            if whole == reach {
                reaches.extend([reach; BAND]);
                continue;
            }
            // Prefetch the whole band, or the loop below would wait for one cache miss after another.
            for nth in band * BAND..(band + 1) * BAND {
                let at = self.blocks.plane.layout.row(way.from(row, nth)) + col / 8;
                prefetch(blocks, at - whole.left as usize / 8);
                prefetch(blocks, at + whole.right as usize / 8);
            }
            for nth in band * BAND..(band + 1) * BAND {
                reach = reach.within(blocks, self.blocks.plane.layout.row(way.from(row, nth)) + col / 8, whole);
                if reach.width() < self.step.max(nth) {
                    break 'walk;
                }
                reaches.push(reach);
            }
        }
        reaches.truncate(given + rows);
        Ok(())
    }
}
