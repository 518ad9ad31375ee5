//! Best.
