//! Beam search, ranked by the labels that a board leaves. `find` and `best` both build on it.

pub mod guide;
pub mod history;
pub mod outside;
pub mod search;
pub mod selection;
