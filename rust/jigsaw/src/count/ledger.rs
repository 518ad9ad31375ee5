//! What the threads of a count have found so far, and whether it is enough.

use std::sync::Mutex;

use num_bigint::{BigInt, BigUint};
use tilewright_control::{Control, Stopped, locked};

use crate::count::part::Part;

/// What a count, or one unit of it, found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub solutions: BigUint,
    /// Classes up to rotation, times 12. A whole count gives a multiple of 12, and a unit may give less than 0.
    pub twelfths: BigInt,
    pub nodes: u64,
    /// Neither limit ended it.
    pub complete: bool,
}

/// A part of a class shows that the class exists.
fn reaches(twelfths: &BigInt, classes: u64) -> bool {
    *twelfths > BigInt::from(12 * (i128::from(classes) - 1))
}

impl Tally {
    pub fn reaches(&self, classes: u64) -> bool {
        reaches(&self.twelfths, classes)
    }

    /// With figures no lower than those of `bound`, which was found apart from it.
    pub fn at_least(self, bound: Self) -> Self {
        Self { solutions: self.solutions.max(bound.solutions), twelfths: self.twelfths.max(bound.twelfths), ..self }
    }
}

pub struct Ledger<'a> {
    pub control: &'a Control<'a>,
    /// The placements expected in all, for the progress.
    expected: f64,
    /// So many classes are enough.
    limit: Option<u64>,
    /// Some part takes twelfths away, so that until the end it is only sure that a class has at most four pictures.
    is_provisional: bool,
    found: Mutex<Tally>,
}

impl<'a> Ledger<'a> {
    pub fn new(limit: Option<u64>, expected: f64, is_provisional: bool, control: &'a Control<'a>) -> Self {
        Self { control, expected, limit, is_provisional, found: Mutex::default() }
    }

    fn sure_twelfths(&self, found: &Tally) -> BigInt {
        if self.is_provisional { BigInt::from(&found.solutions * 3u8) } else { found.twelfths.clone() }
    }

    /// Add what one thread has found, and say whether to go on.
    pub fn add(&self, solutions: BigUint, twelfths: BigInt) -> Result<(), Stopped> {
        let made = self.control.nodes() as f64;
        self.control.set_done(made / self.expected.max(1.1 * made + 1.0));
        let mut found = locked(&self.found);
        found.solutions += solutions;
        found.twelfths += twelfths;
        let is_reached = |limit| reaches(&self.sure_twelfths(&found), limit);
        if self.limit.is_some_and(is_reached) { Err(Stopped) } else { Ok(()) }
    }

    /// Add some pictures of a part that has a weight.
    pub fn add_pictures(&self, part: &Part, pictures: BigUint) -> Result<(), Stopped> {
        self.add(&pictures * part.weight.unwrap_or(1), BigInt::from(pictures) * part.twelfths)
    }

    pub fn tally(&self, outcome: Result<(), Stopped>) -> Tally {
        let found = locked(&self.found).clone();
        let twelfths = if outcome.is_ok() { found.twelfths.clone() } else { self.sure_twelfths(&found) };
        Tally { solutions: found.solutions, twelfths, nodes: self.control.nodes(), complete: outcome.is_ok() }
    }
}
