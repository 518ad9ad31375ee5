//! The puzzle, and what follows from it with no search.

pub mod grid;
pub mod index;
pub mod logs;
pub mod network;
pub mod obstacle;
pub mod pool;
pub mod puzzle;
pub mod rim;
pub mod rng;
pub mod slots;
pub mod supply;
pub mod symmetry;
