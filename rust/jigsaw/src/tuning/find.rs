//! Finding one solution. Costs are in placements by the bulk walk, and "by measuring" means on generated puzzles of the
//! kinds in the benchmark's `ladder` and `rules`.

/// `Auto` gives the textbook's answer whenever the textbook reaches it within this many placements. A promise to users.
pub const TEXTBOOK_PLACEMENTS: u64 = 1_000_000;
/// Placements of the textbook search between looks at the clock. A round figure.
pub const TEXTBOOK_PLACEMENTS_PER_CHECK: u64 = 4_000;

/// The complete walk is cut at the depth below which a path has about this many placements. A round figure.
pub const SLICE_ROOT_NODES: f64 = 3_000.0;
/// A slice that is this many times larger than its charge is put off. A round figure.
pub const SLICE_OVERRUN: f64 = 8.0;
/// The most paths in a slice of the walk, and the most placements made to find them: a few milliseconds' work.
pub const SLICE_ROOTS: usize = 512;
pub const SLICE_CURSOR_NODES: u64 = 30_000;
/// What the dives get before the walk is planned, and the most placements that the planning allows for. Round figures.
pub const DIVE_HEAD_START: f64 = 5e6;
pub const WALK_PLANNED_FOR: f64 = 4e8;
/// What the walk gets for each unit that the dives get, until they have had the given share of its expected cost:
/// little at first, then most, and half once it has far outrun the forecast. Round figures, checked on the ladder.
pub const WALK_SHARES: [(f64, f64); 3] = [(0.05, 0.03), (6.0, 0.6), (1.0, f64::INFINITY)];

/// A repair takes out two pieces in one move of so many, and so many more for each gap. Round figures.
pub const REPAIR_TWO_OUT_EVERY: (usize, usize) = (30, 4);
/// A repair's effort is in tiles looked at. This much for each unit that the failed attempt cost. A round figure.
pub const REPAIR_SHARE: f64 = 0.05;
/// The effort between looks at the clock, and on the board that is given if time runs out before any search has a
/// fuller one: some milliseconds.
pub const REPAIR_EFFORT: usize = 1_000_000;

/// What a specialist may spend before the other tasks start: about what it takes to set them up. A rough ratio of times.
pub const SPECIALIST_HEAD_START_PER_CELL: f64 = 30_000.0;
/// After that it gets as much as they do, but growth gets this many times more: where it runs at all it is far quicker than the rest. By measuring.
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

/// The choices of axis that a strip's first attempt tries, and what a piece costs in each. A round figure; a rough ratio.
pub const STRIP_TRIES: f64 = 16.0;
pub const STRIP_PIECE_COST: f64 = 60.0;

/// Among reusable tiles, a cell is revised only once that means going through about this many. By measuring.
pub const WANG_TILES_TO_REVISE: usize = 130;
/// Each of the first so many conflicts raises the power of the weights of tiles by one. By measuring; not sensitive.
pub const WANG_CAUTION: u64 = 8;
/// The conflicts in the shortest run between restarts, and what a conflict counts for beside the next. Round figures.
pub const WANG_RESTART_CONFLICTS: u64 = 1_000;
pub const WANG_ACTIVITY_DECAY: f64 = 0.95;
/// The memory for learnt clauses, and what revising a cell costs. A round figure; a rough ratio of times.
pub const WANG_BYTES: usize = 32 << 20;
pub const WANG_STEP_COST: f64 = 200.0;

/// `sample` keeps a hash of each class, so it does not try for more than this many: 64 MB or so.
pub const SAMPLE_MOST_CLASSES: u64 = 4_000_000;
/// The share of a count that `sample` may spend, and the least cost that is worth a search. Round figures.
pub const SAMPLE_SHARE: f64 = 0.05;
pub const SAMPLE_LEAST_COST: u64 = 1_000_000;
