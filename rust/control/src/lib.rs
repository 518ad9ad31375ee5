//! What every long loop shares: when to stop, how far it is, its threads, its large buffers, and which kernel it may use.

mod control;
mod kernel;
mod memory;
mod threads;

pub use control::{Control, Progress, Stopped, Technique, Watcher};
pub use kernel::Kernel;
pub use memory::{OutOfMemory, Zeroed, prefetch};
pub use threads::locked;
