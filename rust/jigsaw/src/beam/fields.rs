//! Where a row keeps each count of `worth`, and the tables that say what a change to it is worth.

use tilewright_vector::LINE;

use crate::beam::region::{Effect, PAGE, SMALL_GAINS, Term, WINDOW};
use crate::beam::worth::{MEASURES, Measure, Prices};

/// A change to a count, which is known by its stock or kind and its measure.
pub type Change = (usize, Measure, i32);

/// No placement changes a count by more: four edges, and their four partners.
const LARGEST_CHANGE: i32 = 8;

#[derive(Default)]
pub struct Fields {
    /// The row of the empty region.
    pub row: Vec<u8>,
    pub is_small: bool,
    /// Counts lie within this of 0, and are stored with it added.
    pub most: i32,
    /// A field that is always 0.
    pub nothing: u16,
    /// By stock or kind, and by measure: the count's field, or 0.
    places: Vec<[u16; MEASURES]>,
    /// By measure and change, where its table begins, or 0; and where the next will.
    tables: [[u16; 2 * LARGEST_CHANGE as usize + 1]; MEASURES],
    next_table: u16,
}

impl Fields {
    /// The row begins with a set bit for each of `kinds`. A field holds a count, or a stock's number below `stocks`.
    /// It has one byte if that is enough and the region `may_be_small`.
    pub fn new((kinds, kind_bytes): (usize, usize), owners: usize, stocks: i32, most: i32, may_be_small: bool) -> Self {
        let mut row = vec![0; kind_bytes];
        (0..kinds).for_each(|kind| row[kind / 8] |= 1 << (kind % 8));
        let (most, places) = (most + LARGEST_CHANGE, vec![[0; MEASURES]; owners]);
        let is_small = may_be_small && (2 * most).max(stocks) < 256;
        let mut fields = Self { row, is_small, most, places, next_table: 1, ..Self::default() };
        fields.nothing = fields.push(0);
        fields
    }

    /// Add a field with this value, and return its place. Only a puzzle whose labels all differ can run out of places,
    /// and then only for counts of `worth`, which it does as well without.
    pub fn push(&mut self, value: i32) -> u16 {
        let bytes = 2 - usize::from(self.is_small);
        let Ok(place) = u16::try_from(self.row.len() / bytes) else { return self.nothing };
        self.row.extend(&value.to_le_bytes()[..bytes]);
        place
    }

    /// A count's field. It is made if need be, with that count.
    pub fn field(&mut self, owner: usize, measure: Measure, count: i32) -> u16 {
        if self.places[owner][measure as usize] == 0 {
            self.places[owner][measure as usize] = self.push(self.most + count);
        }
        self.places[owner][measure as usize]
    }

    /// Make the fields for the counts of the empty region, which are the sums of these changes.
    pub fn count(&mut self, mut changes: Vec<Change>) {
        changes.sort_unstable_by_key(|&(owner, measure, _)| (owner, measure));
        for alike in changes.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
            self.field(alike[0].0, alike[0].1, alike.iter().map(|each| each.2).sum());
        }
    }

    /// What makes these changes and weighs them, and how many terms it has. It empties the list.
    pub fn effect<const TERMS: usize>(&mut self, changes: &mut Vec<Change>) -> (Effect<TERMS>, usize) {
        let mut effect = Effect { terms: [Term { at: self.nothing, table: 0 }; TERMS], changes: [0; TERMS] };
        let mut count = 0;
        while let Some((owner, measure, mut change)) = changes.pop() {
            changes
                .iter_mut()
                .filter(|each| (each.0, each.1) == (owner, measure))
                .for_each(|each| change += std::mem::take(&mut each.2));
            if change != 0 && self.field(owner, measure, 0) != self.nothing {
                let (size, table) =
                    (self.table_size(), &mut self.tables[measure as usize][(change + LARGEST_CHANGE) as usize]);
                if *table == 0 {
                    (*table, self.next_table) = (self.next_table, self.next_table + size);
                }
                effect.terms[count] = Term { table: *table, at: self.field(owner, measure, 0) };
                (effect.changes[count], count) = (change as i8, count + 1);
            }
        }
        (effect, count)
    }

    /// The gains in a unit of `Term::table`.
    fn unit(&self) -> usize {
        if self.is_small { 1 } else { PAGE }
    }

    fn table_size(&self) -> u16 {
        (2 * self.most as usize + 1).div_ceil(self.unit()) as u16
    }

    /// The row of the empty region, padded to suit vectors; and the tables, after a first gain of 0.
    pub fn finish(mut self, outside: f64, prices: Prices) -> (Vec<u8>, Vec<i32>) {
        let mut gains = vec![0; if self.is_small { SMALL_GAINS } else { usize::from(self.next_table) * PAGE }];
        for measure in
            Measure::ALL.into_iter().filter(|&measure| self.tables[measure as usize].iter().any(|&table| table > 0))
        {
            let worths = measure.worths(self.most, outside, prices);
            let worth = |stored: i32| worths[stored.clamp(0, 2 * self.most) as usize];
            for (change, table) in
                (-LARGEST_CHANGE..).zip(self.tables[measure as usize]).filter(|&(_, table)| table > 0)
            {
                let table = gains[usize::from(table) * self.unit()..].iter_mut().zip(0..=2 * self.most);
                table.for_each(|(gain, stored)| *gain = (worth(stored + change) - worth(stored)) as i32);
            }
        }
        assert!(!self.is_small || self.row.len() <= WINDOW, "a field was made after the row was measured");
        self.row.resize(self.row.len().next_multiple_of(16).max(LINE), 0);
        (self.row, gains)
    }
}
