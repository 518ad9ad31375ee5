//! The edge-matching search.
