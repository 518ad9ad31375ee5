//! The beams that look for one solution. Costs are in placements by the bulk walk.

use crate::beam::Prices;

/// The memory that the beam of one dive may take. A round figure.
pub const MOST_DIVE_BYTES: usize = 96 << 20;
/// Dives take turns among this many fill orders. The first has this width, and each is wider than the last by this
/// factor. Round figures, checked on the ladder.
pub const DIVE_ORDERS: usize = 2;
pub const DIVE_FIRST_WIDTH: f64 = 8.0;
pub const DIVE_WIDENING: f64 = 1.6;
/// A dive mismatches nothing, so a board that needs to is as good as lost. Round figures.
pub const DIVE_PRICES: Prices = Prices { mismatch: 0.0, stuck: 0.0, doubt: 0.0, left_over: 6.0, overdrawn: 12.0 };
/// The cells at the end for which a dive has its whole width. A round figure, checked on the ladder.
pub const DIVE_LATE_CELLS: usize = 100;
/// The most that the tree below a board may cost when the walk takes over, as a multiple of what the board did. Most
/// cost far less. A round figure, checked on the ladder.
pub const HAND_OVER_RATIO: f64 = 3.0;
/// A narrower beam ends sooner than the walk is set up, and on a larger puzzle the walk is little faster. Round figures.
pub const HAND_OVER_LEAST_WIDTH: usize = 100;
pub const HAND_OVER_MOST_KINDS: usize = 200;
pub const HAND_OVER_MOST_CELLS: usize = 400;
/// Boards in the probe that decides when to hand over, and in a group for the walk. Round figures.
pub const HAND_OVER_PROBE: usize = 128;
pub const HAND_OVER_GROUP: usize = 256;

/// Patches are grown only where at most this many tiles match two given neighbours. By measuring.
pub const GROWTH_MOST_FITTING: f64 = 1.6;
/// The width of the first beam of patches, of the widest (about 80 MB), and the least that one narrows to. Round figures.
pub const GROWTH_FIRST_WIDTH: f64 = 128.0;
pub const GROWTH_MOST_WIDTH: f64 = 300_000.0;
pub const GROWTH_LEAST_WIDTH: usize = 16;
/// The beam has its whole width for patches with between these numbers of cells. By measuring.
pub const GROWTH_WIDE_CELLS: (f64, f64) = (20.0, 30.0);
/// The most placements, for each of its cells, spent on one line. A round figure that few lines reach.
pub const GROWTH_PLACEMENTS_PER_CELL: usize = 200;
/// What a patch costs for each tile that can start a line, and for each of its own cells. Rough ratios of times.
pub const GROWTH_CELL_COST: f64 = 7.0;
pub const GROWTH_LINE_COST: f64 = 40.0;
