//! Finding one solution, or each in turn.
//!
//! `solve` runs the textbook search, and then a `portfolio` of numbered tasks from a `schedule`. A task is one of the `slices` of a
//! complete walk, or an *attempt*, which may fail and prove nothing: a `dive`, or a try by one of the `specialists`.
//! `repair` fills the gaps that an attempt leaves, and `partial` keeps the fullest board for when time runs out.
//! Reusable tiles have a search of their own, in `wang`.

mod dive;
pub(crate) mod light;
mod partial;
mod portfolio;
mod repair;
mod schedule;
mod slices;
mod solutions;
mod solve;
mod specialists;
#[cfg(test)]
mod tests;
mod wang;

pub use solutions::Solutions;
pub(crate) use solutions::sample;
pub use solve::{Answer, Opening, Solver, Strategy, solve};
