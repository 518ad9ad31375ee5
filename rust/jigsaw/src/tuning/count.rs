//! Counting. Costs are in the unit of `walk.rs`, as profiles of Owen's puzzles and of two-label ones showed them. Any
//! other figure is a round one unless it says otherwise.

use std::ops::RangeInclusive;

/// A placement in a bulk walk, and trying one tile on a board in a list: on AVX-512, on AVX2 and portably.
pub const WALK_COST: [f64; 3] = [1.0, 2.5, 3.0];
pub const FILTER_COST: [f64; 3] = [0.23, 0.34, 0.64];
/// Moving one word of a board, as sorting and merging do.
pub const MOVE_COST: f64 = 1.8;
/// Handling one board by itself, as the seam's store and a probe do.
pub const BOARD_COST: f64 = 6.0;
/// Work that misses the cache: a tile tried on a group, a match at the seam, or emptying a list.
pub const MISS_COST: f64 = 65.0;
/// Setting up a list, or a step of merging.
pub const SETUP_COST: f64 = 3600.0;
/// Looking a board up at the seam, among `CACHED_BOARDS` or fewer.
pub const LOOK_UP_COST: f64 = 1.4;
pub const CACHED_BOARDS: f64 = 4e6;
/// Less work than a short count is not worth a thread, or a try of levels. A long one is worth a look ahead for lower
/// bounds, and is the size of a journal's unit.
pub const SHORT_COUNT: f64 = 3e6;
pub const LONG_COUNT: f64 = 7e8;
/// The most that is spent on choosing how to count, and on each of an estimate's probes.
pub const MOST_CHOOSING: f64 = 1e8;

/// The share of the work left that a step of merging is taken to save, even if the last steps saved none.
pub const LEAST_MERGE_SAVING: f64 = 0.004;
/// The same for a step towards settling the corners, which may halve the work.
pub const SETTLING_SHARE: f64 = 0.05;
/// The distinct weights of a level, as a power of the largest.
pub const RUNS_A_WEIGHT_BIT: f64 = 0.7;
/// A thread's task in a pass, which should dwarf the emptying of its lists; and the most tasks for each thread.
pub const TASK_COST: f64 = 5e7;
pub const MOST_TASKS_A_THREAD: usize = 64;
/// The passes that a streamed count is divided into. The corners of a pinned board give three.
pub const MOST_PASSES: usize = 6;
/// The share of the memory that levels are given. Measured: the gaps between their many small allocations add a tenth.
pub const LEVELS_MEMORY_SHARE: f64 = 0.8;
/// A piece of a level merges as well as the whole did, to this power.
pub const MERGING_IN_PIECES: f64 = 0.7;
/// The model of distinct boards: how sharply paths give way to choices, and the share of a choice's bits that the
/// labels' pairing settles. Fitted to the levels of puzzles with two to four labels.
pub const BOARDS_BLEND: f64 = 0.4;
pub const PARITY_SHARE: f64 = 0.1;
/// The model follows no more pieces of one family than this, to bound its time.
pub const MOST_MODELLED_COPIES: usize = 512;
/// The sets of spare pieces that are tried, as boards for the back end to start from.
pub const MOST_SPARE_SETS: usize = 60_000;

/// The boards in a list's load, the most lists at one step of a stage, and a list's cost as a share of sorting the
/// widest level. The quickest of those tried on generated puzzles of 36 to 49 pieces.
pub const LIST_LOADS: RangeInclusive<usize> = 16..=256;
pub const STAGE_LISTS: f64 = 1300.0;
pub const LEAST_LIST_PRICE: f64 = 3e-4;
/// With so many lists to a step, stages are one step long. Fitted to the same puzzles.
pub const LISTS_SORTED_EVERY_STEP: f64 = 200.0;
/// The most that one thread's lists take, so that they stay in the cache.
pub const LISTS_BYTES: f64 = 8e6;
/// The boards to a word of a filter. That of the stored ones passes one stranger in 30, and that of the waiting ones
/// one in 200. Measured: a look-up takes five times as long once a filter passes 10 MB, so a roomier one is slower.
pub const STORED_TO_A_FILTER_WORD: usize = 8;
pub const WAITING_TO_A_FILTER_WORD: usize = 4;
/// The threads that each fill a filter. Their copies must fit the room that the waiting boards take later.
pub const MOST_FILTER_THREADS: usize = 6;
/// The boards in a block of the seam's store.
pub const STORE_BLOCK_BOARDS: RangeInclusive<usize> = 64..=1 << 18;
/// What the waiting boards and the table may hold. The store is swept when they are full, or after so many placements
/// for each of its own boards.
pub const STORED_TO_A_WAITING_BOARD: usize = 4;
pub const WAITING_TO_A_TABLE_ENTRY: usize = 8;
pub const NODES_TO_A_SWEPT_BOARD: u64 = 40;
/// Lists drain by recursion, a frame or two a step.
pub const MOST_STREAMED_STEPS: usize = 192;
/// The tiles of all cells together, beyond which levels take too long to set up for a count to choose them.
pub const MOST_LAID_OUT_TILES: usize = 150_000;
/// The placements, and the boards, between looks at the clock: under a millisecond. A batch is worth a thread.
pub const COUNT_SLICE: u64 = 400_000;
pub const BATCH_BOARDS: usize = 1 << 15;

/// The look ahead: the boards times cells of its sample, and the most seconds of its walk. Below this limit on the
/// classes, `find` gets there sooner.
pub const SCOUT_BOARDS: usize = 100_000;
pub const MOST_SCOUT_SECONDS: f64 = 0.3;
pub const LEAST_SCOUTED_LIMIT: u64 = 1000;
/// The boards in a probe of levels.
pub const LEVEL_PROBE_BOARDS: RangeInclusive<usize> = 512..=8192;

/// The units in a plan, and by what factor dividing a count may slow it.
pub const PLAN_UNITS: RangeInclusive<f64> = 16.0..=4096.0;
pub const DIVIDING_FACTOR: f64 = 3.0;
/// The placements in all the paths that a tree is divided into. A journal must hold them.
pub const MOST_SPREAD: usize = 150_000;

/// An estimate's trial of the count; the fewest survivors of a sample that it believes; and the factor within which two
/// independent figures must agree.
pub const TRIAL_SECONDS: f64 = 0.15;
pub const ENOUGH_SURVIVORS: usize = 10;
pub const AGREEMENT: f64 = 4.0;
