//! Work that is compiled once for each kernel.

use super::lanes::Lanes;
use super::words::Vector;

/// `run`, and all that it calls with `V` or `L`, must be `#[inline(always)]`: only the function that it is inlined into
/// may use the kernel's instructions.
pub trait Job {
    type Output;

    fn run<V: Vector, L: Lanes>(self) -> Self::Output;
}
