//! The choice of instruction set, made at run time so that one build serves every processor.

use std::io::Write;
use std::sync::Once;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Portable,
    Avx2,
    Avx512,
}

const FASTEST_FIRST: [Instructions; 3] = [Instructions::Avx512, Instructions::Avx2, Instructions::Portable];

impl Instructions {
    fn name(self) -> &'static str {
        match self {
            Instructions::Portable => "portable",
            Instructions::Avx2 => "avx2",
            Instructions::Avx512 => "avx512",
        }
    }
}

/// An instruction set that this processor has. No other can be constructed, which is what the kernels' `unsafe` relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Instructions);

impl Kernel {
    /// Needs no special instructions.
    pub const PORTABLE: Self = Self(Instructions::Portable);

    /// Every kernel that runs here, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        FASTEST_FIRST.into_iter().filter(|&set| supported(set)).map(Self)
    }

    /// The same, for a test of every kernel. It names those left out once, on standard error, past the harness's capture.
    pub fn to_test() -> impl Iterator<Item = Self> {
        static NAMED: Once = Once::new();
        NAMED.call_once(|| {
            for set in FASTEST_FIRST.into_iter().filter(|&set| !supported(set)) {
                let _ = writeln!(std::io::stderr(), "NOT TESTED: this processor lacks the {} kernel", set.name());
            }
        });
        Self::available()
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    /// `None` where the name is unknown or the processor lacks the instructions.
    pub fn named(name: &str) -> Option<Self> {
        Self::available().find(|kernel| kernel.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Code may enable `avx2,bmi1,bmi2,lzcnt,popcnt`. True of the AVX-512 kernel too.
    pub fn has_avx2(self) -> bool {
        self.0 != Instructions::Portable
    }

    /// Code may also enable `avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq`:
    /// Ice Lake, Zen 4 and later.
    pub fn has_avx512(self) -> bool {
        self.0 == Instructions::Avx512
    }
}

#[cfg(x86_kernels)]
fn supported(set: Instructions) -> bool {
    macro_rules! has {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    match set {
        Instructions::Portable => true,
        Instructions::Avx2 => has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt"),
        Instructions::Avx512 => {
            supported(Instructions::Avx2)
                && has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
                && has!("avx512vbmi", "avx512vbmi2", "avx512vpopcntdq")
        }
    }
}

#[cfg(not(x86_kernels))]
fn supported(set: Instructions) -> bool {
    set == Instructions::Portable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_available_kernel_is_found_by_its_name() {
        assert!(Kernel::available().all(|kernel| Kernel::named(kernel.name()) == Some(kernel)));
        assert_eq!(Kernel::available().last(), Some(Kernel::PORTABLE));
        assert_eq!(Kernel::named("abacus"), None);
    }
}
