//! Vectors that can be *compressed*: the chosen lanes move to the front, with no branch. The puzzle searches keep a
//! partial board in each lane, and drop the dead ones so.
//!
//! ```text
//! lanes    | a | b | c | d |
//! chosen   | 0 | 1 | 0 | 1 |
//! stored   | b | d | ? | ? |     and the list grows by two
//! ```

#[cfg(x86_kernels)]
mod x86;

use tilewright_control::Kernel;
#[cfg(x86_kernels)]
pub use x86::{Lanes32, Lanes32Job, dispatch_32};

pub trait Compress: Copy {
    type Lane: Copy;
    /// A choice of lanes, ready for `store_chosen`.
    type Chosen: Copy;
    const LEN: usize;

    fn splat(lane: Self::Lane) -> Self;
    fn load(lanes: &[Self::Lane], at: usize) -> Self;
    fn and(self, other: Self) -> Self;
    /// Each lane wraps round.
    fn sub(self, other: Self) -> Self;
    /// The lanes that are not 0, and how many they are.
    fn choose(self) -> (Self::Chosen, usize);
    /// Write the chosen lanes first, and anything in the rest of a whole vector.
    fn store_chosen(self, chosen: Self::Chosen, lanes: &mut [Self::Lane], at: usize);
}

/// Work on 64-bit lanes. As for `Job`, `run` and all that it calls with `V` must be `#[inline(always)]`.
pub trait Lanes64Job {
    type Output;

    fn run<V: Compress<Lane = u64>>(self) -> Self::Output;
}

#[inline]
#[cfg_attr(not(x86_kernels), expect(unused_variables))]
pub fn dispatch_64<J: Lanes64Job>(kernel: Kernel, job: J) -> J::Output {
    #[cfg(x86_kernels)]
    if kernel.has_avx2() {
        return x86::dispatch_64(kernel, job);
    }
    run_portably(job)
}

#[inline(never)]
fn run_portably<J: Lanes64Job>(job: J) -> J::Output {
    job.run::<u64>()
}

impl Compress for u64 {
    type Lane = Self;
    type Chosen = ();
    const LEN: usize = 1;

    #[inline(always)]
    fn splat(lane: Self) -> Self {
        lane
    }

    #[inline(always)]
    fn load(lanes: &[Self], at: usize) -> Self {
        lanes[at]
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn choose(self) -> ((), usize) {
        ((), usize::from(self != 0))
    }

    #[inline(always)]
    fn store_chosen(self, (): (), lanes: &mut [Self], at: usize) {
        lanes[at] = self;
    }
}
