//! Rectangles of 1s, both exact: the [`largest`] one, and the [`fewest`] that cover them all.

mod chords;
mod fewest;
mod largest;
mod matching;
mod runs;

pub use fewest::{Partition, fewest_rectangles};
pub use largest::{Measure, largest_rectangle};
