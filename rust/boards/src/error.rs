//! Why work may end without a result.

use std::collections::TryReserveError;

use tilewright_control::{OutOfMemory, Stopped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Stopped,
    /// The sheet of this number took more than the time that each is allowed.
    Late(usize),
    OutOfMemory,
    /// The sheet has more cells than a score matrix can.
    TooLarge,
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}
