//! Cutting a sheet into largest squares, and finding rectangles among its 1s.
//!
//! Two engines make the same cuts: the largest first, then the topmost, then the leftmost. The `cutter` works on planes
//! of bits, and is the quicker way through a whole sheet. The `matrix` keeps a score for every cell, and repairs the
//! scores after each cut or edit. Neither knows the other; `cutting` shares sheets out to either.

mod cuts;
mod cutter;
mod cutting;
mod error;
mod matrix;
mod memory;
mod meter;
mod mosaic;
mod plane;
mod record;
mod rectangles;
mod sheet;
mod sizes;
mod stack;
#[cfg(test)]
mod tests;
mod tuning;

pub use cuts::Cuts;
pub use cutting::{Engine, Rules, counts, cuts};
pub use error::Error;
pub use matrix::{Edit, Matrix};
pub use record::{Counts, CutRecord};
pub use rectangles::{Measure, Partition, fewest_rectangles, largest_rectangle};
pub use sheet::{Pattern, Rectangle, Sheet, Square};
pub use sizes::Sizes;
pub use stack::Stack;
