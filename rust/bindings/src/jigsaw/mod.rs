//! Flat integers in and out of the jigsaw engine, a file for each question.

mod best;
mod count;
mod find;
mod many;
mod puzzle;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    puzzle::register(module)?;
    find::register(module)?;
    many::register(module)?;
    count::register(module)?;
    best::register(module)
}
