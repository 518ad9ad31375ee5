//! The edge-matching search: flat integers in, flat integers out.
//!
//! A `Puzzle` becomes a pool of tiles, which with a fill order makes a route: a search tree. The walker and the batched
//! kernels walk that tree, probes measure it, and beams dive into it. `solve`, `count`, `Solutions` and `estimate`
//! put those together.

mod batch;
mod beam;
mod count;
mod dive;
mod estimate;
mod exchange;
mod guide;
mod obstacle;
mod order;
mod outside;
mod partial;
mod plan;
mod pool;
mod population;
mod portfolio;
mod pricing;
mod probe;
mod puzzle;
mod repair;
mod rng;
mod route;
mod schedule;
mod sifter;
mod solutions;
mod solve;
mod supply;
mod symmetry;
#[cfg(test)]
mod tests;
mod walker;

pub use count::{Tally, count, count_unit};
pub use estimate::{Estimate, estimate};
pub use obstacle::Obstacle;
pub use plan::{Part, Plan, Prefix, Restored, Unit, plan};
pub use pool::Pin;
pub use puzzle::{Edges, Grid, Hint, Label, Malformed, Placement, Puzzle, Variants, turned};
pub use solutions::Solutions;
pub use solve::{Answer, Solver, Strategy, solve};
pub use symmetry::least_class_size;
