//! The beam. "Measured" means on generated 16x16 puzzles with 5 frame labels, 17 inner ones and no twins.

/// What extending one board by one cell costs, in placements by the bulk walk. A rough ratio of times.
pub const BEAM_BOARD_COST: f64 = 40.0;
/// How many steps ahead a stuck board is looked for. Measured: looking gains over half a joint, and at two cells none.
pub const FARTHEST_LOOK: usize = 16;
/// The boards that are extended together, whose rows fit the nearest cache.
pub const BOARDS_A_CHUNK: usize = 256;
/// How often duplicate boards are dropped. Measured: every step scores alike, and is slower.
pub const STEPS_BETWEEN_MERGES: usize = 4;
/// A step samples at least one board in so many. A round figure.
pub const LONGEST_SAMPLE_STRIDE: usize = 64;
