//! The numbers that steer the searches, each with its purpose and how it was chosen.
#![allow(unused_imports)]

mod best;
mod counting;
mod finding;

pub(crate) use best::*;
pub(crate) use counting::*;
pub(crate) use finding::*;
