//! The best score. "Measured" means on generated 16x16 puzzles with 5 frame labels, 17 inner ones and no twins.
//! Prices are natural logarithms of expected completions, and work is counted in boards extended.

/// What a mismatch takes from a board's rank. Measured: 5 to 10 do about equally well.
pub const MISMATCH_PRICE: f64 = 6.0;
/// What a stuck board pays of that in advance, and how many steps ahead it is looked for. Measured: 3 to 5 are alike, and
/// gain over half a joint. Looking at two cells loses it again.
pub const STUCK_PRICE: f64 = 3.5;
pub const FARTHEST_LOOK: usize = 16;
/// A mismatched tile is taken to gain so much less than the best tile, when asking if it is worth a look. Measured: 0 to 4
/// are alike.
pub const MISMATCH_DOUBT: f64 = 2.0;
/// The weight of an edge that is left over to mismatch, against one that is paired. Measured: 0.2 to 0.8 are alike.
pub const LEFT_OVER_DISCOUNT: f64 = 0.35;
/// For each edge promised beyond a stock's supply. Measured: 4 is a little worse.
pub const OVERDRAWN_PRICE: f64 = 2.0;
/// For each edge by which a stock outnumbers its partner: what the discount implies; not measured.
pub const EXCESS_PRICE: f64 = 1.5;
/// The same on the ring, where two such edges force a mismatch: half its price. Measured: 1.5 is alike.
pub const RING_EXCESS_PRICE: f64 = 1.5;
/// The most that the seed adds to a piece's worth, so that beams differ. A round figure.
pub const SEED_SHAKE: f64 = 0.05;
/// The last rows, which are filled by columns. Measured: 3 to 5 are alike, and 8 loses a joint.
pub const ROWS_FILLED_BY_COLUMNS: usize = 5;

/// The boards that are extended together, whose rows fit the nearest cache; and the fewest that repay starting a thread.
pub const BOARDS_A_CHUNK: usize = 256;
pub const BOARDS_A_THREAD: usize = 2048;
/// How often a beam drops duplicate boards. Measured: every step scores alike, and is slower.
pub const STEPS_BETWEEN_MERGES: usize = 4;
/// The cells left to the exact search, and its budget for each board of the beam's width. Measured: 8 cells lose a joint.
pub const ENDGAME_CELLS: usize = 4;
pub const ENDGAME_NODES_A_BOARD: u64 = 20;
/// What a beam may take, which leaves room within 1 GiB for the rest of the process.
pub const MOST_BEAM_BYTES: usize = 700 << 20;

/// The width of the first beam after the greedy one, and how much wider each is. Measured: 1.5 to 3 are alike.
pub const FIRST_WIDTH: f64 = 100.0;
pub const WIDTH_GROWTH: f64 = 2.0;
/// The work spent on the empty cells of a starting board, whatever the time limit: some milliseconds.
pub const WIDTH_TO_FINISH_A_START: usize = 100_000;
/// The work of tearing after each whole beam, as a share of that beam's, and the narrowest beam in a tear.
/// Measured: 0.15 to 0.4 are alike, and 0.02 loses half a joint.
pub const TEARING_SHARE: f64 = 0.25;
pub const NARROWEST_TEAR: f64 = 30.0;
/// The cells in a tear, and the mismatches that it may lie around.
pub const SMALLEST_TEAR: f64 = 14.0;
pub const LARGEST_TEAR: f64 = 50.0;
pub const MOST_TEAR_CENTRES: usize = 3;

/// The placements of the textbook search before anything is set up: about as long as the setting up takes.
pub const FIRST_LOOK_PLACEMENTS: u64 = 20_000;
/// Compiling a region, and a unit of work in the placements that `find` counts. By timing both.
pub const WORK_TO_COMPILE_A_CELL: u64 = 100;
pub const PLACEMENTS_PER_WORK: f64 = 40.0;
/// On a small board, the first beam is reckoned as this much, so that `find` gets to its first dives before it. By timing.
pub const LEAST_FIRST_WORK: u64 = 25_000;
/// A perfect board looks near with so few mismatches, or if a complete walk takes about a minute. Round figures.
pub const NEARLY_PERFECT: usize = 4;
pub const WALK_WITHIN_REACH: f64 = 1e11;
/// What `find` gets for each unit of our work while it does, so that it is slowed by well under half; and otherwise.
pub const HOPEFUL_SOLVER_SHARE: f64 = 3.0;
pub const HOPELESS_SOLVER_SHARE: f64 = 0.02;
/// The placements of one turn of `find`, which limits how many of its beams hold memory at once.
pub const LONGEST_SOLVER_TURN: f64 = 2e9;
/// Two counts share a table if its index has at most so many bits. A larger one takes longer to fill than it saves.
pub const MOST_BITS_READ_AS_ONE: u32 = 14;
/// Beyond so many cells, `find` may take seconds to make its forecast, and is not waited for. By timing it.
pub const MOST_CELLS_TO_FORECAST: usize = 1000;
/// Up to this width every round tries both fill orders, and the last to gain is kept. A round figure.
pub const WIDEST_TRIAL: f64 = 1000.0;
/// A step samples at least so many boards, and at least one in so many. Round figures.
pub const SMALLEST_SAMPLE: usize = 128;
pub const LONGEST_SAMPLE_STRIDE: usize = 64;
