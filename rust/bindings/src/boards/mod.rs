//! Flat integers in and out of the boards engines.

mod matrix;
mod pack;
mod terms;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use tilewright_boards::{Cuts, Sheet, Square};
use tilewright_control::Control;

use crate::run::Run;
use terms::{FlatRules, FlatSheet, copied, counts_dict, out_of_memory, perform};

/// The squares that `BoardsCuts` hands over at a time. Signals and other threads get their turn in between.
const CHUNK: usize = 1 << 14;

/// For each sheet, a dictionary of sizes and counts.
#[pyfunction]
fn boards_counts(
    py: Python<'_>,
    flats: Vec<FlatSheet>,
    rules: FlatRules,
    on_matrix: bool,
    run: Run,
) -> PyResult<Option<Bound<'_, PyList>>> {
    let (mut sheets, rules) = (Vec::new(), rules.rules(on_matrix)?);
    sheets.try_reserve_exact(flats.len()).map_err(out_of_memory)?;
    for flat in &flats {
        sheets.push(flat.sheet()?);
    }
    let cells = sheets.iter().map(Sheet::cells).sum();
    let work = |control: &Control| tilewright_boards::counts(&sheets, rules, control);
    let Some(answers) = perform(py, &run, cells, work)? else { return Ok(None) };
    let list = PyList::empty(py);
    for counts in answers {
        list.append(counts_dict(py, counts)?)?;
        py.check_signals()?;
    }
    Ok(Some(list))
}

#[pyfunction]
fn boards_cuts(
    py: Python<'_>,
    flat: FlatSheet,
    rules: FlatRules,
    on_matrix: bool,
    run: Run,
) -> PyResult<Option<BoardsCuts>> {
    let (sheet, rules) = (flat.sheet()?, rules.rules(on_matrix)?);
    let work = |control: &Control| tilewright_boards::cuts(&sheet, rules, control);
    Ok(perform(py, &run, sheet.cells(), work)?.map(|cuts| BoardsCuts { cuts, chunk: Vec::new() }))
}

/// The cuts of a sheet that have not been taken yet. Each method gives the next few, and nothing at the end.
#[pyclass]
struct BoardsCuts {
    cuts: Cuts,
    chunk: Vec<u8>,
}

#[pymethods]
impl BoardsCuts {
    #[getter]
    fn total(&self) -> u64 {
        self.cuts.total
    }

    /// Row, column and size as little-endian integers of 32 bits, or of 64 if `wide`.
    fn take<'py>(&mut self, py: Python<'py>, wide: bool) -> PyResult<Bound<'py, PyBytes>> {
        self.take_as(py, |chunk, numbers| {
            if wide {
                chunk.extend_from_slice(numbers.map(|number| u64::from(number).to_le_bytes()).as_flattened());
            } else {
                chunk.extend_from_slice(numbers.map(u32::to_le_bytes).as_flattened());
            }
        })
    }

    /// Lines of `case row col size`.
    fn take_lines<'py>(&mut self, py: Python<'py>, case: u32) -> PyResult<Bound<'py, PyBytes>> {
        let mut digits = itoa::Buffer::new();
        self.take_as(py, |chunk, [row, col, size]| {
            for (number, end) in [(case, b' '), (row, b' '), (col, b' '), (size, b'\n')] {
                chunk.extend_from_slice(digits.format(number).as_bytes());
                chunk.push(end);
            }
        })
    }
}

impl BoardsCuts {
    fn take_as<'py>(
        &mut self,
        py: Python<'py>,
        mut write: impl FnMut(&mut Vec<u8>, [u32; 3]),
    ) -> PyResult<Bound<'py, PyBytes>> {
        const LONGEST_LINE: usize = 44;
        self.chunk.clear();
        for Square { row, col, size } in self.cuts.by_ref().take(CHUNK) {
            self.chunk.try_reserve(LONGEST_LINE).map_err(out_of_memory)?;
            write(&mut self.chunk, [row, col, size]);
        }
        copied(py, &self.chunk)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<BoardsCuts>()?;
    module.add_class::<matrix::BoardsMatrix>()?;
    module.add_class::<matrix::BoardsSaved>()?;
    module.add_class::<pack::BoardsPacked>()?;
    module.add_function(wrap_pyfunction!(boards_counts, module)?)?;
    module.add_function(wrap_pyfunction!(boards_cuts, module)?)?;
    module.add_function(wrap_pyfunction!(pack::boards_pack, module)?)
}
