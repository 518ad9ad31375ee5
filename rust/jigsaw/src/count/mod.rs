//! Counting the solutions, and saying beforehand what that would take.

mod counter;
mod estimate;
mod exchange;
mod plan;
#[cfg(test)]
mod tests;

pub use crate::cost::parts::Part;
pub use counter::{Tally, count, count_unit};
pub use estimate::{Estimate, estimate};
pub use plan::{Plan, Prefix, Restored, Unit, plan};
