//! Counts against being stopped at any moment.

use tilewright_control::{Control, Kernel};

use super::count;
use crate::testing::*;

#[test]
fn a_stopped_count_is_a_lower_bound() {
    let puzzle = planted(5, 6, 4, USUAL, 4);
    let tally = |checks| count(&puzzle, None, &Control::new(Kernel::fastest(), 3).with_countdown(checks));
    let whole = tally(u64::MAX);
    assert!(whole.complete && !tally(0).complete);
    for stopped in (0..20).map(|step| tally(step * step * 3)) {
        assert!(if stopped.complete {
            stopped.solutions == whole.solutions
        } else {
            stopped.solutions <= whole.solutions
        });
    }
}
