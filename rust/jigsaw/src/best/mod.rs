//! The full board with the most matched joints, where no perfect one is in reach.
//!
//! | File | Holds |
//! | --- | --- |
//! | `search` | What is tried, in what order |
//! | `rim` | Whether a full board can keep the hints and the rim, and how a search stays able to |
//! | `tearing` | Which cells to empty, and the order in which to fill them |
//! | `region` | Empty cells and loose pieces, compiled so that a partial board is one short row of words |
//! | `compile`, `fields` | Making a region, and laying out its row |
//! | `worth` | How promising the labels are that a partial board leaves |
//! | `beam` | Beam search that allows mismatches |
//! | `endgame` | The exact search of the last cells |

mod beam;
mod compile;
mod endgame;
mod fields;
mod region;
mod rim;
mod search;
mod tearing;
#[cfg(test)]
mod tests;
mod worth;

pub use rim::NoFullBoard;
pub use search::{Goal, OnBest, Scored, search};
