//! The figures that decide speed and never an answer: what each is for, and how it was chosen.
//!
//! Under test some are small, so that small sheets cross the seams that they make.

/// The cells that pay for starting one more thread. Cutting so many takes about as long as the start does.
pub const CELLS_A_THREAD: u64 = 1 << 19;
/// The bytes worked on between two looks at the clock. A round figure: a few milliseconds at the slowest.
pub const CHECK_EVERY: usize = if cfg!(test) { 1 << 10 } else { 1 << 18 };
/// The bytes of a sheet that are copied or counted in one go. A round figure.
pub const BYTES_AT_ONCE: usize = 1 << 16;
/// A rectangle of fewer bytes across is cleared in columns of words. A round figure, under one cache line.
pub const NARROW_RECTANGLE: usize = 40;

// Mosaics

/// The most bytes of sheets in one mosaic. Its planes and its list of cuts then stay in the second cache.
pub const BYTES_A_MOSAIC: usize = if cfg!(test) { 1 << 12 } else { 1 << 15 };
/// The bytes across a mosaic: an odd number of lines, and enough that a row's stores are done before the next reads
/// them.
pub const MOSAIC_WIDTH: usize = 192;

// Rectangles

/// The matching's distances are measured again once pushing has read one part in so many of the edges. From 2 to 8
/// were measured to be about as quick.
pub const PUSHING_PART: usize = 4;
/// How many chords ahead the matching asks for memory. A round figure.
pub const CHORDS_AHEAD: usize = 4;

// The cutter

/// Spans from here on are found from anchors. It is the width of a word, which erosion's shifts must stay below.
pub const LEAST_LARGE_SPAN: usize = 64;
/// Spans from here on are found by erosion. Shorter ones take no more reads straight from the blocks than eroded.
pub const LEAST_MEDIUM_SPAN: usize = 4;
/// The rows that a walk from an anchor can cross in one stride. A round figure that divides half of every step.
pub const BAND: usize = 16;
/// The runs into which erosion divides a level's spans. A round figure.
pub const RUNS_A_LEVEL: usize = 4;
/// The chunks that a pass takes before the next has its turn. A round figure: 16 kB, which the first cache holds.
pub const TURN: usize = if cfg!(test) { 1 } else { 4 };
/// The bytes of blocks that a thread fills at a time: one huge page, so that no two wait for the same fault.
pub const BYTES_A_THREAD: usize = if cfg!(test) { 1 << 12 } else { 2 << 20 };
/// A row of no more bytes takes whole words, and not whole lines. Half a line, so that at most half is wasted.
pub const NARROW_ROW: usize = 32;

// The score matrix

/// Rows of so many cells or more are padded. It is the least width at which padding adds no more than an eighth.
pub const PADDED_FROM: usize = if cfg!(test) { 100 } else { 512 };
/// A sheet no wider is scored several rows at a time. That costs a round for each column, where the usual way costs one
/// for each row; by the measured cost of each, they meet near here.
pub const NARROW_SHEET: usize = 12;
/// How far from a cell the search for the nearest fit looks at first. A round figure: a line or two in each row.
pub const FIRST_RADIUS: usize = 4;
/// How many rows ahead a repair asks for memory. A round figure: about the cache misses that a core keeps in flight.
pub const ROWS_AHEAD: usize = 16;
/// The lines of scores that `cut_some` works on before it returns. A round figure: about a millisecond.
pub const LINES_AT_ONCE: usize = if cfg!(test) { 1 << 6 } else { 1 << 17 };
