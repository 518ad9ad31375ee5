//! Every method against the plain walker, and against being stopped at any moment.

use num_bigint::BigUint;
use tilewright_control::{Control, Kernel};

use super::{Means, Method, count};
use crate::Variants;
use crate::testing::*;

const METHODS: [Option<Method>; 4] = [None, Some(Method::Walk), Some(Method::Stream), Some(Method::Merge)];

#[test]
fn every_method_finds_the_walkers_pictures_in_any_memory() {
    let puzzles = [(4, 5, 3, USUAL), (5, 5, 2, Variants { turn: false, ..USUAL }), (2, 9, 3, USUAL), (8, 8, 16, USUAL)];
    for (rows, cols, labels, variants) in puzzles {
        let puzzle = planted(rows, cols, labels, variants, 3);
        let expected = BigUint::from(walked(&short_rows(&puzzle), &[]).0.len());
        for (kernel, forced) in Kernel::to_test().flat_map(|kernel| METHODS.map(|each| (kernel, each))) {
            for memory in [20_000, 1 << 30] {
                let tally = count(&puzzle, None, Means { memory, forced }, &Control::new(kernel, 2));
                assert_eq!((&tally.solutions, tally.complete), (&expected, true), "{kernel:?} {forced:?} {memory}");
            }
        }
    }
}

#[test]
fn a_stopped_count_is_a_lower_bound() {
    let puzzle = planted(5, 5, 4, USUAL, 4);
    for (forced, memory) in METHODS.into_iter().flat_map(|forced| [(forced, 100_000), (forced, 1 << 30)]) {
        let control = |checks| Control::new(Kernel::fastest(), 3).with_countdown(checks);
        let tally = |checks| count(&puzzle, None, Means { memory, forced }, &control(checks));
        let whole = tally(u64::MAX);
        assert!(whole.complete && !tally(0).complete);
        for stopped in (0..25).map(|step| tally(step * step * 3)) {
            assert!(stopped.solutions <= whole.solutions && stopped.twelfths <= whole.twelfths);
            assert!(!stopped.complete || stopped.solutions == whole.solutions);
        }
    }
}
