//! The vectors over which each inner loop is written once, and the choice of kernel.
//!
//! A vector is one cache line, seen as 512 bits ([`Vector`]) or as 32 scores ([`Lanes`]). A kernel with narrower
//! registers makes the line out of pairs.

pub mod compress;
mod job;
mod lanes;
mod words;
#[cfg(x86_kernels)]
mod x86;

use tilewright_control::Kernel;

pub use job::Job;
pub use lanes::{LANES, Lanes};
pub use tilewright_control::prefetch;
use words::Pair;
pub use words::{LINE, Vector, ones};

#[cfg_attr(not(x86_kernels), expect(unused_variables))]
pub fn dispatch<J: Job>(kernel: Kernel, job: J) -> J::Output {
    #[cfg(x86_kernels)]
    let job = match x86::run(kernel, job) {
        Ok(output) => return output,
        Err(job) => job,
    };
    job.run::<Pair<Pair<Pair<u64>>>, Pair<Pair<[u16; 8]>>>()
}
