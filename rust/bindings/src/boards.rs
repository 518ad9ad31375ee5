//! Flat integers in and out of the boards engine.

use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict, PyList};
use tilewright_boards::{Array, Cuts, Error, Item, Pattern, Sheet, Square};
use tilewright_control::Control;

use crate::run::Run;

/// So few cells take less time than handing the interpreter to another thread and back.
const BRIEF: u64 = 1 << 12;
/// The squares that `BoardsCuts` hands over at a time. Signals and other threads get their turn in between.
const CHUNK: usize = 1 << 14;

/// The rows, the columns and the bits of a sheet.
#[derive(FromPyObject)]
struct Flat(usize, usize, PyBackedBytes);

impl Flat {
    fn sheet(&self) -> PyResult<Sheet<'_>> {
        Sheet::new(self.0, self.1, &self.2).ok_or_else(|| PyValueError::new_err("the bits do not fit the sheet's size"))
    }
}

/// A row and a column.
type Cell = (usize, usize);

fn pattern(solid: bool) -> Pattern {
    if solid { Pattern::Solid } else { Pattern::Checker }
}

fn out_of_memory<E>(_: E) -> PyErr {
    PyMemoryError::new_err("there is not enough memory to cut this sheet")
}

/// The result of `work` on so many cells, or `None` at the time limit.
fn perform<T: Send>(
    py: Python<'_>,
    run: &Run,
    cells: u64,
    work: impl FnOnce(&Control) -> Result<T, Error> + Send,
) -> PyResult<Option<T>> {
    match if cells <= BRIEF { work(&run.control()?) } else { run.detached(py, work)? } {
        Ok(result) => Ok(Some(result)),
        Err(Error::Stopped) => Ok(None),
        Err(error @ Error::OutOfMemory) => Err(out_of_memory(error)),
    }
}

/// For each sheet, a dictionary of sizes and counts.
#[pyfunction]
fn boards_counts(py: Python<'_>, flats: Vec<Flat>, solid: bool, run: Run) -> PyResult<Option<Bound<'_, PyList>>> {
    let mut sheets = Vec::new();
    sheets.try_reserve_exact(flats.len()).map_err(out_of_memory)?;
    for flat in &flats {
        sheets.push(flat.sheet()?);
    }
    let cells = sheets.iter().map(Sheet::cells).sum();
    let work = |control: &Control| tilewright_boards::counts(&sheets, pattern(solid), control);
    let Some(answers) = perform(py, &run, cells, work)? else { return Ok(None) };
    let list = PyList::empty(py);
    for counts in answers {
        let sizes = PyDict::new(py);
        counts.into_iter().try_for_each(|(size, count)| sizes.set_item(size, count))?;
        list.append(sizes)?;
        py.check_signals()?;
    }
    Ok(Some(list))
}

#[pyfunction]
fn boards_cuts(py: Python<'_>, flat: Flat, solid: bool, min_size: usize, run: Run) -> PyResult<Option<BoardsCuts>> {
    let sheet = flat.sheet()?;
    let work = |control: &Control| tilewright_boards::cuts(&sheet, pattern(solid), min_size, control);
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
        PyBytes::new_with(py, self.chunk.len(), |bytes| {
            bytes.copy_from_slice(&self.chunk);
            Ok(())
        })
    }
}

/// A 2-D buffer as a sheet's bits, and the row and column of a NaN if it has one.
#[pyfunction]
fn boards_pack<'py>(
    view: &Bound<'py, PyAny>,
    big_endian: bool,
    mask: u128,
    most: u128,
    run: Run,
) -> PyResult<(Bound<'py, PyBytes>, Option<Cell>)> {
    let unfit = || PyValueError::new_err("this buffer cannot be read as a sheet");
    let buffer = PyUntypedBuffer::get(view)?;
    let (&[rows, cols], &[row_stride, col_stride], None) = (buffer.shape(), buffer.strides(), buffer.suboffsets())
    else {
        return Err(unfit());
    };
    let item = Item { bytes: buffer.item_size(), big_endian, mask, most };
    let array = Array { rows, cols, row_stride, col_stride, item };
    let (extent, len) = array.extent().zip(Sheet::packed_len(rows, cols)).ok_or_else(unfit)?;
    #[allow(unsafe_code)]
    // SAFETY: a buffer without suboffsets lies in one allocation, from its lowest cell to its highest, and `buffer`
    // keeps that alive. As with NumPy's own functions, the caller must not write to the array during the call.
    let bytes = unsafe { std::slice::from_raw_parts(buffer.buf_ptr().cast::<u8>().offset(extent.start), extent.len()) };
    let mut nan = None;
    let bits = PyBytes::new_with(view.py(), len, |bits| {
        let work = |control: &Control| tilewright_boards::pack(&array, bytes, bits, control);
        nan = perform(view.py(), &run, rows as u64 * cols as u64, work)?.ok_or_else(unfit)?;
        Ok(())
    })?;
    Ok((bits, nan))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<BoardsCuts>()?;
    module.add_function(wrap_pyfunction!(boards_counts, module)?)?;
    module.add_function(wrap_pyfunction!(boards_cuts, module)?)?;
    module.add_function(wrap_pyfunction!(boards_pack, module)?)
}
