//! Where a row keeps each count of `worth`, and the tables that say what a change to it is worth.
//!
//! A stock's edges and its spare edges nearly always change together. So they lie side by side, and where they are
//! narrow enough they are read as one number, which halves the look-ups.

use std::collections::BTreeMap;

use crate::best::region::Term;
use crate::best::worth::{MEASURES, Measure, units};
use crate::tuning::MOST_BITS_READ_AS_ONE;

/// Changes to counts, each known by its stock or kind and its measure.
pub type Changes = Vec<(usize, Measure, i32)>;

#[derive(Default)]
pub struct Fields {
    /// The row of the empty region.
    pub row: Vec<u64>,
    next_bit: u32,
    /// The bits of a field. Counts lie within `most` of 0, and are stored with `most` added.
    pub bits: u32,
    pub most: i32,
    /// The free outer edges for each stock.
    outside: f64,
    /// By stock or kind, and by `Measure::place`: where the count's field begins, or 0.
    starts: Vec<[u32; 6]>,
    tables: BTreeMap<[Option<(Measure, i32)>; 2], u32>,
    table_space: u32,
}

impl Fields {
    /// The row begins with a set bit for each of `kinds`. A field holds a count, or a stock's number below `stocks`.
    pub fn new(kinds: usize, owners: usize, stocks: i32, most: i32, outside: f64) -> Self {
        let mut row = vec![0; kinds.div_ceil(64).max(1)];
        (0..kinds).for_each(|kind| row[kind / 64] |= 1 << (kind % 64));
        let (next_bit, bits) = (64 * row.len() as u32, (2 * most).max(stocks).ilog2() + 1);
        Self { row, next_bit, bits, most, outside, starts: vec![[0; 6]; owners], table_space: 1, ..Self::default() }
    }

    /// Add fields with these values, all in one word, and return where the first begins.
    pub fn push(&mut self, values: &[u64]) -> u32 {
        if self.next_bit % 64 + self.bits * values.len() as u32 > 64 {
            self.end_word();
        }
        let start = self.next_bit;
        self.row.resize(start as usize / 64 + 1, 0);
        for value in values {
            self.row[start as usize / 64] |= value << (self.next_bit % 64);
            self.next_bit += self.bits;
        }
        start
    }

    /// Let the next field begin a word, and return the words so far.
    pub fn end_word(&mut self) -> usize {
        self.next_bit = self.next_bit.next_multiple_of(64);
        self.row.len()
    }

    /// Where a count's field begins, or 0 if it has none.
    pub fn start(&self, owner: usize, measure: Measure) -> u32 {
        self.starts[owner][measure.place()]
    }

    /// The same, making the field if need be.
    fn field(&mut self, owner: usize, measure: Measure) -> u32 {
        let (place, zero) = (measure.place(), self.most as u64);
        if self.starts[owner][place] == 0 && measure.is_coupled() {
            let start = self.push(&[zero; 2]);
            self.starts[owner][place & !1..][..2].copy_from_slice(&[start, start + self.bits]);
        } else if self.starts[owner][place] == 0 {
            self.starts[owner][place] = self.push(&[zero]);
        }
        self.starts[owner][place]
    }

    /// Change the counts of the empty region.
    pub fn apply(&mut self, changes: Changes) {
        for (owner, measure, change) in changes {
            let bit = self.field(owner, measure);
            self.row[bit as usize / 64] =
                self.row[bit as usize / 64].wrapping_add_signed(i64::from(change) << (bit % 64));
        }
    }

    /// The terms that make these changes, and weigh them.
    pub fn terms(&mut self, changes: &mut Changes) -> Vec<Term> {
        changes.sort_unstable();
        changes.dedup_by(|later, earlier| {
            let same = (later.0, later.1) == (earlier.0, earlier.1);
            earlier.2 += if same { later.2 } else { 0 };
            same
        });
        changes.retain(|&(_, _, change)| change != 0);
        let narrow = 2 * self.bits <= MOST_BITS_READ_AS_ONE;
        let together = |one: &(usize, Measure, i32), other: &(usize, Measure, i32)| {
            narrow && one.0 == other.0 && one.1.is_coupled() && one.1.place() ^ 1 == other.1.place()
        };
        let term = |counts: &[(usize, Measure, i32)]| {
            let parts = [0, 1].map(|at| counts.get(at).map(|&(_, measure, change)| (measure, change)));
            Term {
                bit: self.field(counts[0].0, counts[0].1),
                mask: (1 << (self.bits * counts.len() as u32)) - 1,
                table: self.table(parts),
                change: counts.iter().rev().fold(0, |sum, count| (sum << self.bits) + count.2),
            }
        };
        changes.chunk_by(together).map(term).collect()
    }

    /// Where the table begins that has the gains of a change to one field, or to two neighbours, by what they held.
    fn table(&mut self, parts: [Option<(Measure, i32)>; 2]) -> u32 {
        let size = 1 << (self.bits * parts.iter().flatten().count() as u32);
        *self.tables.entry(parts).or_insert_with(|| {
            self.table_space += size;
            self.table_space - size
        })
    }

    /// All the tables, end to end. The first has one gain, of 0.
    pub fn gains(&self) -> Vec<i32> {
        let mut worths: [Option<Vec<f64>>; MEASURES] = Default::default();
        let mut gains_of = |(measure, change): (Measure, i32)| {
            let worths = worths[measure as usize].get_or_insert_with(|| measure.worths(self.most, self.outside));
            let worth = |stored: i32| units(worths[stored.clamp(0, 2 * self.most) as usize]);
            (0..1 << self.bits).map(|stored| (worth(stored + change) - worth(stored)) as i32).collect()
        };
        let mut gains = vec![0; self.table_space as usize];
        for (parts, &start) in &self.tables {
            let [low, high] = parts.map(|part| part.map_or(vec![0], &mut gains_of));
            for (gains, high) in gains[start as usize..].chunks_mut(low.len()).zip(high) {
                gains.iter_mut().zip(&low).for_each(|(gain, low)| *gain = low + high);
            }
        }
        gains
    }
}
