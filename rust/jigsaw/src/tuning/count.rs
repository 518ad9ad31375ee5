//! Counting. A cost is in nanoseconds of one thread, as profiles of Owen's puzzles and of two-label ones showed it on
//! AVX2. Any other figure is a round one unless it says otherwise.

use std::ops::RangeInclusive;

/// A placement in a walk, and trying one tile on a board in a list: on AVX-512, on AVX2 and portably. Sorting a board.
pub const WALK_NANOS: [f64; 3] = [1.1, 2.8, 3.3];
pub const FILTER_NANOS: [f64; 3] = [0.25, 0.37, 0.7];
pub const SORT_NANOS: f64 = 2.0;
/// Setting up a list, and emptying it after a run of equal weights.
pub const LIST_NANOS: f64 = 4000.0;
pub const RUN_NANOS: f64 = 60.0;
/// Storing a board at the seam; looking one up among `CACHED_BOARDS` or fewer; finding it.
pub const STORE_NANOS: f64 = 7.0;
pub const LOOK_UP_NANOS: f64 = 1.5;
pub const CACHED_BOARDS: f64 = 4e6;
pub const MATCH_NANOS: f64 = 80.0;
/// Merging: a step, a tile tried on a group, and the same on each number of a row.
pub const MERGE_STEP_NANOS: f64 = 2000.0;
pub const GROUP_NANOS: f64 = 80.0;
pub const MERGE_NANOS: f64 = 2.0;
/// A tile tried in a probe.
pub const PROBE_NANOS: f64 = 6.0;
/// The least work that is worth another thread, a try of levels, and a look ahead for lower bounds.
pub const THREAD_NANOS: f64 = 2e6;
pub const LEAST_LEVELS_NANOS: f64 = 5e6;
pub const LEAST_SCOUTED_NANOS: f64 = 1e9;

/// The share of the work left that a step of merging is taken to save, even if the last steps saved none.
pub const LEAST_MERGE_SAVING: f64 = 0.004;
/// The same for a step towards settling the corners, which may halve the work.
pub const SETTLING_SHARE: f64 = 0.05;
/// The distinct weights of a level, as a power of the largest.
pub const RUNS_A_WEIGHT_BIT: f64 = 0.7;
/// A thread's task in a pass, which should dwarf the emptying of its lists; and the most tasks for each thread.
pub const TASK_NANOS: f64 = 5e7;
pub const MOST_TURNS: usize = 64;
/// The passes that a streamed count is divided into. The corners of a pinned board give three.
pub const MOST_PASSES: usize = 6;
/// The share of the memory that levels are given. Measured: the gaps between their many small allocations add a tenth.
pub const LEVELS_MEMORY_SHARE: f64 = 0.8;
/// A piece of a level merges as well as the whole did, to this power.
pub const MERGING_IN_PIECES: f64 = 0.7;
/// The model of distinct boards: how sharply paths give way to choices, and the share of a choice's bits that the labels'
/// pairing settles. Fitted to the levels of puzzles with two to four labels.
pub const BOARDS_BLEND: f64 = 0.4;
pub const PARITY_SHARE: f64 = 0.1;
/// The model follows no more pieces of one family than this, to bound its time.
pub const MOST_MODELLED_COPIES: usize = 512;

/// The boards in a list's load, the most lists at one step of a stage, and a list's cost as a share of sorting the widest
/// level. The quickest of those tried on generated puzzles of 36 to 49 pieces.
pub const LIST_LOADS: RangeInclusive<usize> = 16..=256;
pub const LEAST_STAGED_LOAD: usize = 128;
pub const STAGE_LISTS: f64 = 1300.0;
pub const LEAST_LIST_PRICE: f64 = 3e-4;
/// With so many lists to a step, stages are one step long. Fitted to the same puzzles.
pub const LISTS_SORTED_EVERY_STEP: f64 = 200.0;
/// The most that one thread's lists take, so that they stay in the cache.
pub const LISTS_BYTES: f64 = 8e6;
/// The boards to a word of a filter. That of the stored ones passes one stranger in 30, and that of the waiting ones one
/// in 200. Measured: a look-up takes five times as long once a filter passes 10 MB, so a roomier one is slower.
pub const STORED_TO_A_FILTER_WORD: usize = 8;
pub const WAITING_TO_A_FILTER_WORD: usize = 4;
/// The threads that each fill a filter. Their copies must fit the room that the waiting boards take later.
pub const MOST_FILTER_THREADS: usize = 6;
/// The boards in a block of the seam's store, and those read between looks at the clock.
pub const STORE_BLOCK_BOARDS: RangeInclusive<usize> = 64..=1 << 18;
pub const BOARDS_BETWEEN_CHECKS: usize = 1 << 16;
/// What the waiting boards and the table may hold. The store is swept when they are full, or after so many placements for
/// each of its own boards.
pub const STORED_TO_A_WAITING_BOARD: usize = 4;
pub const WAITING_TO_A_TABLE_ENTRY: usize = 8;
pub const NODES_TO_A_SWEPT_BOARD: u64 = 40;
/// Lists drain by recursion, a frame or two a step.
pub const MOST_STREAMED_STEPS: usize = 192;
/// The tiles of all cells together, beyond which a layout takes too much memory and time.
pub const MOST_LAID_OUT_TILES: usize = 150_000;
/// Placements between looks at the clock and at the other threads: under a millisecond.
pub const WALK_SLICE: u64 = 250_000;
pub const STREAM_SLICE: u64 = 500_000;
/// The boards of a level that are worth a thread, and a look at the clock.
pub const SHARED_LEVEL: usize = 20_000;
/// Boards times cells in the look ahead.
pub const SCOUT_BOARDS: usize = 100_000;
/// The walk of the look ahead: its share of the count's expected time, and its longest. Below this limit
/// on the classes, `find` gets there sooner. Round figures.
pub const SCOUT_SHARE: f64 = 0.005;
pub const MOST_SCOUT_SECONDS: f64 = 0.3;
pub const LEAST_SCOUTED_LIMIT: u64 = 1000;

/// The boards in a probe of levels; its share of the count's cost; and the most that it may cost.
pub const LEVEL_PROBE_BOARDS: RangeInclusive<usize> = 512..=8192;
pub const PROBE_SHARE: f64 = 0.01;
pub const MOST_PROBE_NANOS: f64 = 1e7;
/// Walks are first priced with the care due to so many placements, since levels may make the rest needless.
pub const FIRST_PRICED_NODES: f64 = 1e8;
/// The same as for a probe, for trying pins and orders.
pub const CHOICE_SHARE: f64 = 0.03;
pub const MOST_CHOICE_NANOS: f64 = 1e8;

/// The time of a unit, the units in a plan, and by what factor dividing a count may slow it.
pub const UNIT_NANOS: f64 = 5e8;
pub const PLAN_UNITS: RangeInclusive<f64> = 16.0..=4096.0;
pub const DIVIDING_FACTOR: f64 = 3.0;
/// The placements in all the paths that a tree is divided into. A journal must hold them.
pub const MOST_SPREAD: usize = 150_000;
/// The size taken for a unit that is walked with no probe.
pub const UNPRICED_NODES: f64 = 1e9;

/// An estimate's trial of the count, and its probes: their cost, their most boards, and the fewest to be believed.
pub const TRIAL_SECONDS: f64 = 0.15;
pub const ESTIMATE_PROBE_NANOS: f64 = 2e8;
pub const MOST_ESTIMATE_BOARDS: f64 = 150_000.0;
pub const TYPICAL_SAMPLE: f64 = 50_000.0;
pub const ENOUGH_SURVIVORS: usize = 10;
/// How much wider a second sample is, and the longest count that gets one though the first found nothing. Round figures.
pub const WIDER_SAMPLE: f64 = 3.0;
pub const HOPEFUL_COUNT_NANOS: f64 = 1e10;
