//! Counting the solutions, and saying beforehand what that would take.

mod choice;
mod counter;
mod estimate;
mod exchange;
mod ledger;
mod levels;
mod part;
mod plan;
#[cfg(test)]
mod tests;
mod walking;

pub use counter::{count, count_unit};
pub use estimate::{Estimate, estimate};
pub use ledger::Tally;
pub use levels::{Means, Method};
pub use part::Part;
pub use plan::{Plan, Prefix, Restored, Unit, plan};
