//! Flat integers in and out of the boards engines.

mod array;
mod counts;
mod listing;
mod matrix;
mod terms;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<array::BoardsBytes>()?;
    module.add_class::<listing::BoardsListing>()?;
    module.add_class::<matrix::BoardsMatrix>()?;
    module.add_class::<matrix::BoardsSaved>()?;
    module.add_function(wrap_pyfunction!(counts::boards_answer, module)?)?;
    module.add_function(wrap_pyfunction!(counts::boards_count_table, module)?)?;
    module.add_function(wrap_pyfunction!(counts::boards_counts, module)?)?;
    module.add_function(wrap_pyfunction!(listing::boards_cuts, module)?)?;
    module.add_function(wrap_pyfunction!(listing::boards_largest, module)?)?;
    module.add_function(wrap_pyfunction!(listing::boards_rectangles, module)?)
}
