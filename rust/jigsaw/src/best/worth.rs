//! How promising the labels are that a partial board leaves.
//!
//! This is the formula of `supply`, the logarithm of the completions to expect, with two changes.
//!
//! Mismatches are allowed. So where `supply` pairs off all `s` spare edges of a stock, any `k` of them may be left over,
//! each at a discount. A stock that is odd or overdrawn makes a board worse, and no longer dead.
//!
//! The frame's inward edges are counted apart. Two of them never touch, so each is a promise that an inner piece must
//! keep, just as an edge of the frontier is. That makes a board save the labels that its last frame pieces will need.
//!
//! The formula is a sum of terms, each a function of one count. So a placement changes a few counts, and its gain is a
//! few look-ups.

use crate::model::logs::ln_sum;
use crate::tuning::*;

/// Units of worth in a factor of e.
pub const NAT: i32 = 1 << 14;
/// Every worth is a multiple of this, which leaves the low bits of a sum free to break ties.
pub const GRAIN: i32 = 1 << 8;

/// What a count counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// A stock's edges on loose pieces, other than the frame's inward ones.
    Edges,
    /// Those of them that are not promised, in a stock that is its own partner.
    Spare,
    /// The same, in a stock that has another as its partner.
    SpareHalves,
    /// A stock's inward edges on loose frame pieces.
    Inward,
    /// Those of them that are not promised.
    SpareInward,
    /// By how much a stock's `SpareHalves` outnumber its partner's.
    Excess,
    /// The same, for the edges by which the frame's pieces touch each other.
    RingExcess,
    /// The loose copies of a piece that has twins.
    Copies,
}

pub const MEASURES: usize = 8;

fn ln_factorial(count: i32) -> f64 {
    libm::lgamma(f64::from(count.max(0) + 1))
}

impl Measure {
    /// Its place among the counts of a stock or kind. No stock has two measures with the same place.
    pub fn place(self) -> usize {
        [0, 1, 1, 2, 3, 4, 4, 5][self as usize]
    }

    /// Is it one of a count and its spare part, which have neighbouring places?
    pub fn is_coupled(self) -> bool {
        self.place() < 4
    }

    /// The worth of each count from `-most` to `most`. `outside` is the number of free outer edges for each stock.
    pub fn worths(self, most: i32, outside: f64) -> Vec<f64> {
        let discount = LEFT_OVER_DISCOUNT + outside / 2.0;
        let overdrawn = |count: i32| f64::from(count.min(0)) * OVERDRAWN_PRICE;
        // The ways to pair off `s` edges or leave them over, divided by s!: the last edge is left over, or has a partner.
        let mut pairings = vec![0.0, libm::log(discount)];
        for spare in 2..=if self == Self::Spare { most as usize } else { 0 } {
            let ways = [pairings[spare - 1] + pairings[1], pairings[spare - 2]];
            pairings.push(ln_sum(ways.into_iter()) - libm::log(spare as f64));
        }
        let worth = |count: i32| match self {
            Self::Edges | Self::Inward => ln_factorial(count),
            Self::Copies => -ln_factorial(count),
            Self::Spare => pairings[count.max(0) as usize] + overdrawn(count),
            Self::SpareHalves => -ln_factorial(count) / 2.0 + overdrawn(count),
            Self::SpareInward => -ln_factorial(count) + overdrawn(count),
            Self::Excess => -f64::from(count.abs()) * EXCESS_PRICE / (1.0 + outside),
            Self::RingExcess => -f64::from(count.abs()) * RING_EXCESS_PRICE,
        };
        (-most..=most).map(worth).collect()
    }
}

/// A logarithm, in units of worth.
pub fn units(ln: f64) -> i64 {
    libm::round(ln * f64::from(NAT / GRAIN)) as i64 * i64::from(GRAIN)
}
