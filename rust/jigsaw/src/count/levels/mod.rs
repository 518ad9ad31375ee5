//! Counting on whole levels of boards. A *level* is every partial board with the same cells filled.
//!
//! What a partial board can still become depends only on its unused pieces and on its *frontier*, the labels that face
//! its empty cells. Three savings follow.
//!
//! - Boards that agree in both are *merged* into one, whose *weight* says how many they were (`level.rs`). This is
//!   dynamic programming, and for reusable tiles the transfer-matrix method (`transfer.rs`).
//! - Boards with the same frontier have the same candidates, so a tile is placed on a whole list of them at once, with
//!   no table to consult for each (`stream/`).
//! - The board can be filled from both ends, to meet in the middle. Two halves make a picture if they show the same
//!   labels along the *seam* between them, and each has left just the pieces that the other used.
//!
//! Merging costs several times as much a placement as the lists do, and pays only while many boards are equal.
//! `forecast.rs` prices the choices, and `run.rs` carries them out.

mod forecast;
mod layout;
mod level;
mod merger;
mod picks;
mod prediction;
mod run;
mod spares;
mod stream;
mod transfer;
mod transition;

pub use forecast::{Effort, Forecast, Means, Method, VAST, on_kernel};
pub use layout::{BACK, FRONT, Layout};
pub use picks::Picks;
pub use prediction::Prediction;
pub use run::{Ending, Sample, count, sample};
