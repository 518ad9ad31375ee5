//! The light search, which every solve begins with.

/// The placements after which it gives way to the searches that need setting up: about what that takes. By measuring.
pub const LIGHT_PLACEMENTS: u64 = 10_000;
/// The same for a count, which takes longer to set up. By measuring.
pub const LIGHT_COUNT_PLACEMENTS: u64 = 50_000;
/// Its placements between looks at the clock, over many puzzles: about a millisecond.
pub const LIGHT_PLACEMENTS_PER_CHECK: u64 = 100_000;
