//! The edge-matching search: flat integers in, flat integers out.
//!
//! Each folder uses only those above it.
//!
//! | Folder | Holds |
//! | --- | --- |
//! | `model` | The puzzle, its tiles, its symmetry and its supply of labels |
//! | `walk` | Fill orders, the search trees that they make, and walks of those |
//! | `cost` | Probes of a tree's size, and the choice of the cheapest |
//! | `beam` | Beam search |
//! | [`find`], [`count`], [`best`] | One question each |
//! | [`many`] | `find` and `count` for a chunk of small puzzles |

mod beam;
pub mod best;
mod cost;
pub mod count;
pub mod find;
pub mod many;
mod model;
#[cfg(test)]
mod testing;
mod tuning;
mod walk;

pub use model::obstacle::Obstacle;
pub use model::pool::Pin;
pub use model::puzzle::{Edges, Grid, Hint, Label, Malformed, Placement, Puzzle, Usage, Variants, turned};
pub use model::symmetry::least_class_size;
