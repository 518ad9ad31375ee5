//! What every long loop shares: when to stop, how far it is, its threads, and which kernel it may use.

mod control;
mod kernel;

pub use control::{Control, Progress, Stopped, Watcher};
pub use kernel::Kernel;
