//! What walking a tree would cost, and so which tree to walk.

pub mod parts;
pub mod pricing;
pub mod probe;
