//! Search trees, and the ways to walk them.

pub mod bulk;
pub mod order;
pub mod population;
pub mod route;
pub mod sifter;
#[cfg(test)]
mod tests;
pub mod walker;

use tilewright_control::Stopped;

/// Told the placements looked at since its last call, and may end the search.
pub type Check<'a> = dyn FnMut(u64) -> Result<(), Stopped> + 'a;
