//! The labels that a cell's fitting tiles show.
//!
//! A few cells ahead of the search, hundreds of tiles still fit. To go through them is slow and seldom rules out much, so
//! such a cell waits until one of its edges is narrower. Nearer, the same four sets of labels come up again and again,
//! so the answers are cached.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::find::wang::labels::Labels;
use crate::find::wang::tables::Constraints;
use crate::tuning::{WANG_BYTES, WANG_TILES_TO_REVISE};

type BySide<const W: usize> = [Labels<W>; 4];

pub struct Supports<const W: usize> {
    /// Direct-mapped, from the labels left on a cell's edges to those of them that are supported.
    cache: Vec<[BySide<W>; 2]>,
    /// A cell with more labels than this on every edge waits.
    most_labels: usize,
}

impl<const W: usize> Supports<W> {
    pub fn new(tables: &Constraints) -> Self {
        let entries = tables.edges.len().min(WANG_BYTES / 32 / size_of::<[BySide<W>; 2]>());
        Self {
            cache: vec![[[Labels::NONE; 4]; 2]; entries.next_power_of_two()],
            most_labels: (WANG_TILES_TO_REVISE * tables.labels / tables.tiles().max(1)).max(2),
        }
    }

    /// `None` if the cell waits. `sizes` has the number of labels left on each edge.
    #[inline]
    pub fn of(&mut self, tables: &Constraints, cell: usize, left: &[Labels<W>], sizes: &[u16]) -> Option<BySide<W>> {
        let edges = tables.edges[cell].map(|edge| edge as usize);
        let (size, side) = (0..4).map(|side| (usize::from(sizes[edges[side]]), side)).min()?;
        if size > self.most_labels && !tables.is_hinted(cell) {
            return None;
        }
        let sides = edges.map(|edge| left[edge]);
        let supported = || {
            let mut shown = [Labels::NONE; 4];
            tables.each_showing(cell, side, &sides[side], |row| {
                let fits = (0..4).fold(true, |fits, side| fits & sides[side].has(row.labels[side]));
                (0..4).for_each(|side| shown[side].add_if(row.labels[side], fits));
            });
            shown
        };
        if size <= 1 || tables.is_hinted(cell) {
            return Some(supported());
        }
        let place = FxBuildHasher.hash_one(sides) as usize & (self.cache.len() - 1);
        let [question, answer] = &mut self.cache[place];
        if *question != sides {
            (*question, *answer) = (sides, supported());
        }
        Some(*answer)
    }
}
