//! The engines and the searches against plain code. Under test, the tuning is such that small sheets cross every seam.

mod case;
mod cutting;
mod editing;
mod searching;
