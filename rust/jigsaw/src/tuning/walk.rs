//! Walking and pricing a tree. The one unit of *cost* is a placement by the bulk walk at its quickest: about a
//! nanosecond.

/// What a placement costs in the walker or a probe. A rough ratio of times.
pub const WALKER_COST: f64 = 15.0;
/// The boards that the bulk walk takes from a stack at once. A power of two, at which the stacks in use fit the cache.
pub const STACK_LOAD: usize = 512;
/// Placements that the walker makes without a solution before it hands back to the bulk walk, and that the bulk walk
/// makes between looks at whether it has found one. Round figures.
pub const WALKER_PATIENCE: u64 = 4_000;
pub const BULK_GLANCE: u64 = 100_000;
/// A tree smaller than this is walked sooner than it is priced, compiled or shared. A rough ratio of times.
pub const SMALL_TREE: f64 = 20_000.0;
/// The share of a search's time that goes to probing, and the most boards in a probe and in all of them. Round figures.
pub const PROBING_SHARE: f64 = 0.015;
pub const LARGEST_PROBE: usize = 4096;
pub const MOST_PROBED: f64 = 4e6;
