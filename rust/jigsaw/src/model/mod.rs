//! The puzzle, and what follows from it with no search.

pub mod grid;
pub mod logs;
pub mod obstacle;
pub mod pool;
pub mod puzzle;
pub mod rng;
pub mod supply;
pub mod symmetry;
