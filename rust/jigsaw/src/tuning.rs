//! The numbers that steer the searches, each with its purpose and how it was chosen. None decides whether an answer is
//! right.

use std::ops::RangeInclusive;

// Walking and pricing a tree.

/// What a placement costs in the walker or a probe, in placements of the kernel. A rough ratio of times.
pub const WALKER_COST: f64 = 15.0;
/// The boards that the kernel takes from a stack at once. A round figure, at which the stacks in use fit the cache.
pub const KERNEL_LOAD: usize = 512;
/// Placements that the walker makes without a solution before it hands back to the kernel, and that the kernel makes
/// between looks at whether it has found one. Round figures.
pub const WALKER_PATIENCE: u64 = 4_000;
pub const KERNEL_GLANCE: u64 = 100_000;
/// A tree smaller than this is walked sooner than it is priced, compiled or shared. A rough ratio of times.
pub const SMALL_TREE: f64 = 20_000.0;
/// The share of a search's time that goes to probing, and the most boards in a probe and in all of them. Round figures.
pub const PROBING_SHARE: f64 = 0.015;
pub const LARGEST_PROBE: usize = 4096;
pub const MOST_PROBED: f64 = 4e6;
/// The memory that the beam of one dive may take. A round figure.
pub const MOST_DIVE_BYTES: usize = 96 << 20;

// Finding one solution. Costs are in placements of the kernel, and "by measuring" means on generated puzzles of the
// kinds in the benchmark's `ladder` and `rules`.

/// `Auto` gives the textbook's answer whenever the textbook reaches it within this many placements. A promise to users.
pub const TEXTBOOK_PLACEMENTS: u64 = 1_000_000;
/// Placements of the textbook search between looks at the clock. A round figure.
pub const TEXTBOOK_PLACEMENTS_PER_CHECK: u64 = 4_000;

/// The complete walk is cut at the depth below which a path has about this many placements. A round figure.
pub const SLICE_ROOT_NODES: f64 = 3_000.0;
/// It is cut deeper if the model expects more than this below a path that the probe did not reach. A round figure.
pub const SLICE_HIDDEN_NODES: f64 = 10_000.0;
/// The most paths in a slice of the walk, and the most placements made to find them: a few milliseconds' work.
pub const SLICE_ROOTS: usize = 512;
pub const SLICE_CURSOR_NODES: u64 = 30_000;
/// What the dives get before the walk is planned, and the most placements that the planning allows for. Round figures.
pub const DIVE_HEAD_START: f64 = 5e6;
pub const WALK_PLANNED_FOR: f64 = 4e8;
/// What the walk gets for each unit that the dives get, until they have had the given share of its expected cost:
/// little at first, then most, and half once it has far outrun the forecast. Round figures, checked on the ladder.
pub const WALK_SHARES: [(f64, f64); 3] = [(0.05, 0.03), (6.0, 0.6), (1.0, f64::INFINITY)];

/// Dives take turns among this many fill orders. The first has this width, and each is wider than the last by this
/// factor. Round figures, checked on the ladder.
pub const DIVE_ORDERS: usize = 2;
pub const DIVE_FIRST_WIDTH: f64 = 8.0;
pub const DIVE_WIDENING: f64 = 1.6;
/// What one board of a dive's beam costs for one cell. A rough ratio of times.
pub const DIVE_BOARD_COST: f64 = 70.0;
/// The cells at the end for which a dive has its whole width. A round figure, checked on the ladder.
pub const DIVE_LATE_CELLS: usize = 100;
/// The most that the tree below a board may cost when the kernel takes over, as a multiple of what the board did. Most
/// cost far less. A round figure, checked on the ladder.
pub const HAND_OVER_RATIO: f64 = 3.0;
/// A narrower beam ends sooner than the kernel is set up, and on a larger puzzle the kernel is little faster. Round figures.
pub const HAND_OVER_LEAST_WIDTH: usize = 100;
pub const HAND_OVER_MOST_KINDS: usize = 200;
pub const HAND_OVER_MOST_CELLS: usize = 400;
/// Boards in the probe that decides when to hand over, and in a group for the kernel. Round figures.
pub const HAND_OVER_PROBE: usize = 128;
pub const HAND_OVER_GROUP: usize = 256;

/// A repair takes out two pieces in one move of so many, and so many more for each gap. Round figures.
pub const REPAIR_TWO_OUT_EVERY: (usize, usize) = (30, 4);
/// A repair's effort is in tiles looked at. This much for each unit that the failed attempt cost. A round figure.
pub const REPAIR_SHARE: f64 = 0.05;
/// The effort between looks at the clock, and the most for the first pass over the gaps: some milliseconds.
pub const REPAIR_EFFORT_PER_CHECK: usize = 200_000;
pub const REPAIR_FIRST_PASS: usize = 8_000_000;
/// The effort on the board that is given if time runs out before any search has a fuller one: some milliseconds.
pub const REPAIR_FALLBACK_EFFORT: usize = 2_000_000;

/// What a specialist gets for each unit that the other tasks get. A round figure.
pub const SPECIALIST_SHARE: f64 = 1.0;
/// What it may spend before they start: about what it takes to set them up. A rough ratio of times.
pub const SPECIALIST_HEAD_START_PER_CELL: f64 = 30_000.0;
/// Growing patches gets a larger share, since where it runs at all it is far quicker than the rest. By measuring.
pub const GROWTH_SHARE: f64 = 8.0;
/// Each of a specialist's tries is longer than the last by this factor, and it gives up after so many. Round figures.
pub const SPECIALIST_LENGTHENING: f64 = 1.25;
pub const SPECIALIST_TRIES: usize = 24;

/// With more cells than this to a hint, beliefs stay too vague to be of use. By measuring.
pub const BELIEF_CELLS_PER_HINT: usize = 25;
/// The rounds of the first attempt, and the power to which the last round raises a cell's old belief. By measuring.
pub const BELIEF_ROUNDS: f64 = 40.0;
pub const BELIEF_LAST_POWER: f32 = 0.7;
/// The share of an old message that stays, which keeps beliefs from swinging. By measuring; not sensitive.
pub const BELIEF_DAMPING: f32 = 0.2;
/// A candidate less likely than this is dropped, and no label's message is lower. By measuring; not sensitive.
pub const BELIEF_NEGLIGIBLE: f32 = 1e-6;
/// A cell far from the hints waits until it has no more than its share of this many candidates, counting labels that
/// have at least this share of an even chance. By measuring.
pub const BELIEF_CANDIDATES: usize = 1_000_000;
pub const BELIEF_LIVE_LABEL: f32 = 0.01;
/// The most candidates and message entries, together, that an attempt may start with: about 80 MB.
pub const BELIEF_MOST_ENTRIES: usize = 6_000_000;
/// What one candidate costs in a round. A rough ratio of times.
pub const BELIEF_CANDIDATE_COST: f64 = 5.0;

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
pub const GROWTH_CELL_COST: f64 = 20.0;
pub const GROWTH_LINE_COST: f64 = 120.0;

/// The choices of axis that a strip's first attempt tries, and what a piece costs in each. A round figure; a rough ratio.
pub const STRIP_TRIES: f64 = 16.0;
pub const STRIP_PIECE_COST: f64 = 60.0;

/// `sample` keeps a hash of each class, so it does not try for more than this many: 64 MB or so.
pub const SAMPLE_MOST_CLASSES: u64 = 4_000_000;
/// The share of a count that `sample` may spend, and the least cost that is worth a search. Round figures.
pub const SAMPLE_SHARE: f64 = 0.05;
pub const SAMPLE_LEAST_COST: u64 = 1_000_000;

// Counting. A cost is in nanoseconds of one thread, as profiles of Owen's puzzles and of two-label ones showed it on
// AVX2. Any other figure is a round one unless it says otherwise.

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

// The best score. "Measured" means on generated 16x16 puzzles with 5 frame labels, 17 inner ones and no twins.
// Prices are natural logarithms of expected completions, and work is counted in boards extended.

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
