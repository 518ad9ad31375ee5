//! The full board with the most matched joints, where no perfect one is in reach.
//!
//! | File | Holds |
//! | --- | --- |
//! | `search` | What is tried, in what order |
//! | `refill` | One beam over the empty cells of a board |
//! | `tearing` | Which cells to empty |

mod refill;
mod search;
mod tearing;
#[cfg(test)]
mod tests;

pub use crate::model::rim::Shortage;
pub use search::{Goal, NoFullBoard, OnBest, Scored, search};
