//! The best score. "Measured" means on generated 16x16 puzzles with 5 frame labels, 17 inner ones and no twins.
//! Work is counted in boards extended.

use crate::beam::Prices;

/// Measured: a mismatch does about equally well from 5 to 10, being stuck from 3 to 5, and a left-over edge from 0.2 to
/// 1.6. A doubt of 4, or an overdrawn edge at 3, is a little worse.
pub const BEST_PRICES: Prices = Prices { mismatch: 6.0, stuck: 3.5, doubt: 2.0, left_over: 1.05, overdrawn: 2.0 };
/// The most that the seed adds to a piece's worth, so that beams differ. A round figure.
pub const SEED_SHAKE: f64 = 0.05;
/// The last rows, which are filled by columns. Measured: 3 to 5 are alike, and 2 or 7 lose half a joint.
pub const ROWS_FILLED_BY_COLUMNS: usize = 5;
/// So wide a beam fills as many of the first rows by columns too. Measured: that gains a third of a joint. Where the
/// frame has as many labels as the inside it gains nothing, and a narrower beam loses by it.
pub const LEAST_WIDTH_TO_START_BY_COLUMNS: usize = 10_000;

/// The width of the first beam after the greedy one. Each is twice as wide as the last. Measured: 1.5 to 3
/// times are alike.
pub const FIRST_WIDTH: usize = 100;
/// The work spent on the empty cells of a starting board, whatever the time limit: some milliseconds.
pub const WORK_TO_FINISH_A_START: usize = 100_000;
/// The work of tearing after each whole beam, as a share of that beam's, and the narrowest beam in a tear.
/// Measured: at 16x16 a tear gains about what the same work would in a wider beam, and on larger boards far more.
pub const TEARING_SHARE: f64 = 0.12;
pub const NARROWEST_TEAR: f64 = 30.0;
/// The cells in a tear, the mismatches that it may lie around, and the tears that threads share.
pub const SMALLEST_TEAR: f64 = 14.0;
pub const LARGEST_TEAR: f64 = 50.0;
pub const MOST_TEAR_CENTRES: usize = 3;
pub const TEARS_AT_ONCE: usize = 8;

/// The placements of the textbook search before anything is set up: about as long as the setting up takes.
pub const FIRST_LOOK_PLACEMENTS: u64 = 20_000;
/// Compiling a region. By timing it.
pub const WORK_TO_COMPILE_A_CELL: u64 = 100;
/// On a small board, the first beam is reckoned as this much, so that `find` gets to its first dives before it. By timing.
pub const LEAST_FIRST_WORK: u64 = 25_000;
/// A perfect board looks near with so few mismatches, or if a complete walk takes about a minute. Round figures.
pub const NEARLY_PERFECT: usize = 4;
pub const WALK_WITHIN_REACH: f64 = 1e11;
/// What `find` gets for each unit of our work while it does, so that it is slowed by well under half; and otherwise.
pub const HOPEFUL_SOLVER_SHARE: f64 = 3.0;
pub const HOPELESS_SOLVER_SHARE: f64 = 0.02;
/// The most placements in one turn of `find`, for each byte of memory. It limits the dives that hold memory at once.
pub const SOLVER_TURN_PER_BYTE: f64 = 4.0;
/// Beyond so many cells, `find` may take seconds to make its forecast, and is not waited for. By timing it.
pub const MOST_CELLS_TO_FORECAST: usize = 1000;
