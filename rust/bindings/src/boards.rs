//! Flat integers in and out of the boards engine.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict};

use crate::run::Run;

type Flat = (usize, usize, PyBackedBytes);

#[pyclass]
struct BoardsCuts(std::vec::IntoIter<[usize; 3]>);

#[pymethods]
impl BoardsCuts {
    fn take(&mut self, most: usize, wide: bool) -> Vec<u8> {
        let numbers = self.0.by_ref().take(most).flatten();
        numbers.flat_map(|number| number.to_le_bytes().into_iter().take(if wide { 8 } else { 4 })).collect()
    }
}

#[pyfunction]
fn boards_counts(py: Python<'_>, sheets: Vec<Flat>, solid: bool, run: Run) -> PyResult<Option<Vec<Bound<'_, PyDict>>>> {
    let mut answers = Vec::new();
    for sheet in sheets {
        let Some(BoardsCuts(cuts)) = cut(py, sheet, solid, 1, &run)? else { return Ok(None) };
        let counts = PyDict::new(py);
        for same in cuts.as_slice().chunk_by(|a, b| a[2] == b[2]) {
            counts.set_item(same[0][2], same.len())?;
        }
        answers.push(counts);
    }
    Ok(Some(answers))
}

#[pyfunction]
fn boards_cuts(py: Python<'_>, sheet: Flat, solid: bool, min_size: usize, run: Run) -> PyResult<Option<BoardsCuts>> {
    cut(py, sheet, solid, min_size, &run)
}

fn cut(py: Python<'_>, sheet: Flat, solid: bool, min_size: usize, run: &Run) -> PyResult<Option<BoardsCuts>> {
    run.detached(py, |control| {
        control.check().ok()?;
        Some(BoardsCuts(tilewright_boards::cuts(sheet.0, sheet.1, &sheet.2, solid, min_size).into_iter()))
    })
}

#[pyfunction]
fn boards_pack<'py>(
    view: Bound<'py, PyAny>,
    big: bool,
    mask: u128,
    most: u128,
    _run: Run,
) -> PyResult<Bound<'py, PyAny>> {
    let (rows, cols): (usize, usize) = view.getattr("shape")?.extract()?;
    let data: PyBackedBytes = view.call_method0("tobytes")?.extract()?;
    let mut bits = vec![0u8; rows * cols.div_ceil(8)];
    for (at, item) in data.chunks(data.len() / rows / cols).enumerate() {
        let push = |value: u128, &byte: &u8| value << 8 | u128::from(byte);
        let value = mask & if big { item.iter().fold(0, push) } else { item.iter().rfold(0, push) };
        if value > most {
            return Ok((at / cols, at % cols).into_pyobject(view.py())?.into_any());
        }
        bits[at / cols * cols.div_ceil(8) + at % cols / 8] |= u8::from(value != 0) << (7 - at % cols % 8);
    }
    Ok(PyBytes::new(view.py(), &bits).into_any())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<BoardsCuts>()?;
    module.add_function(wrap_pyfunction!(boards_counts, module)?)?;
    module.add_function(wrap_pyfunction!(boards_cuts, module)?)?;
    module.add_function(wrap_pyfunction!(boards_pack, module)?)
}
