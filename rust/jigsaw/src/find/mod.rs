//! Finding one solution, or each in turn.

mod dive;
mod partial;
mod portfolio;
mod repair;
mod schedule;
mod solutions;
mod solve;
#[cfg(test)]
mod tests;

pub use solutions::Solutions;
pub(crate) use solutions::sample;
pub use solve::{Answer, Solver, Strategy, solve};
