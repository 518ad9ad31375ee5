//! How promising the labels are that a partial board leaves.
//!
//! This is the formula of `supply`, the logarithm of the completions to expect, with two changes.
//!
//! Edges may be left over. So where `supply` pairs off all the spare edges of a stock, any of them may stay unpaired, each
//! at a discount: on a mismatched joint, on a free outer edge, or on a spare piece. A stock that is odd or overdrawn
//! makes a board worse, but never rules it out. So the formula cannot make a solvable puzzle look impossible.
//!
//! The frame's inward edges are counted apart. Two of them never touch, so each is a promise that an inner piece must
//! keep, just as an edge of the frontier is. That makes a board save the labels that its last frame pieces will need.
//!
//! The formula is a sum of terms, each a function of one count. So a placement changes a few counts, and its gain is a
//! few look-ups.

use crate::model::logs::ln_sum;

/// Units of worth in a factor of e.
pub const NAT: i32 = 1 << 17;
/// Every worth is a multiple of this, which leaves the low bits of a sum free to break ties.
pub const GRAIN: i32 = 1 << 8;

/// What a board's faults take from its rank, as natural logarithms.
#[derive(Clone, Copy)]
pub struct Prices<T = f64> {
    pub mismatch: T,
    /// What a board pays of that in advance, once a cell ahead is left with no matching tile.
    pub stuck: T,
    /// A mismatched tile is taken to gain so much less than the best tile, when asking if it is worth a look.
    pub doubt: T,
    /// For an edge that is left over to mismatch.
    pub left_over: T,
    /// For each edge promised beyond a stock's supply.
    pub overdrawn: T,
}

impl Prices {
    pub fn in_units(self) -> Prices<i32> {
        let all = [self.mismatch, self.stuck, self.doubt, self.left_over, self.overdrawn];
        let [mismatch, stuck, doubt, left_over, overdrawn] = all.map(|price| units(price) as i32);
        Prices { mismatch, stuck, doubt, left_over, overdrawn }
    }
}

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
    /// The same, for the edges by which the frame's pieces touch each other, which never lie outside.
    RingExcess,
    /// The loose copies of a piece that has twins.
    Copies,
}

pub const MEASURES: usize = 8;

/// The running sums of `term(1)` to `term(most)`, after a 0.
fn sums(most: i32, term: impl Fn(f64) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0];
    (1..=most).for_each(|n| sums.push(sums[n as usize - 1] + term(n.into())));
    sums
}

impl Measure {
    pub const ALL: [Self; MEASURES] = {
        use Measure::*;
        [Edges, Spare, SpareHalves, Inward, SpareInward, Excess, RingExcess, Copies]
    };

    /// The worth of each count from `-most` to `most`. `outside` is how many edges of a stock need no partner, on average.
    pub fn worths(self, most: i32, outside: f64, prices: Prices) -> Vec<i64> {
        let discount = libm::exp(-prices.left_over) + if self == Self::RingExcess { 0.0 } else { outside / 2.0 };
        let from_zero = match self {
            Self::Edges | Self::Inward => sums(most, libm::log),
            Self::Copies | Self::SpareInward => sums(most, |n| -libm::log(n)),
            Self::SpareHalves => sums(most, |n| -libm::log(n) / 2.0),
            // If each half has a Poisson number left over, their difference follows a Bessel function. This is close to
            // the ratio of one such function to the last.
            Self::Excess | Self::RingExcess => {
                sums(most, |n| libm::log(2.0 * discount / (n - 0.5 + libm::hypot(n + 0.5, 2.0 * discount))))
            }
            // The ways to pair off n edges or leave them over, divided by n!: the last is left over, or has a partner.
            Self::Spare => (2..=most as usize).fold(vec![0.0, libm::log(discount)], |mut ways, n| {
                ways.push(ln_sum([ways[n - 1] + ways[1], ways[n - 2]].into_iter()) - libm::log(n as f64));
                ways
            }),
        };
        let worth = |count: i32| match self {
            Self::Excess | Self::RingExcess => from_zero[count.unsigned_abs() as usize],
            _ => from_zero[count.max(0) as usize] + f64::from(count.min(0)) * prices.overdrawn,
        };
        (-most..=most).map(|count| units(worth(count))).collect()
    }
}

/// A logarithm, in units of worth.
pub fn units(ln: f64) -> i64 {
    (ln * f64::from(NAT / GRAIN) + 0.5f64.copysign(ln)) as i64 * i64::from(GRAIN)
}
