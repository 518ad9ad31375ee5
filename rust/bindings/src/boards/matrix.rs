//! A score matrix that Python's threads may share, and its scores as a read-only buffer.
//!
//! Every call takes one lock, and no Python code runs under it, so calls wait for each other but cannot deadlock.
//! `cut_all` gives the lock up about once a millisecond, when the matrix is whole: its callback and other threads may
//! then read the matrix, but a change is refused. Nothing here relies on the interpreter's own lock.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::{ptr, thread};

use pyo3::exceptions::{PyBufferError, PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyDict};
use pyo3::{ffi, import_exception};
use tilewright_boards::{CutRecord, Edit, Error, Matrix, Rectangle, Sizes};
use tilewright_control::{Control, locked};

use super::array::BoardsBytes;
use super::terms::{FlatRectangle, FlatSheet, copied, counts_dict, ended, flat_rectangle, pattern, perform};
use crate::run::Run;

import_exception!(tilewright, TilewrightError);

/// An edit that may reach more cells than this, a few milliseconds' worth, lets other threads run.
const LONG_EDIT: u64 = 1 << 24;

#[pyclass(frozen)]
pub struct BoardsMatrix {
    matrix: Mutex<Matrix>,
    /// Whether `cut_all` is under way. It is set and tested only under the lock.
    cutting: AtomicBool,
    /// The buffer's description, which never changes. It is kept here so that taking a view needs no lock.
    scores: AtomicPtr<u16>,
    shape: [isize; 2],
    strides: [isize; 2],
}

/// The colours and the cells that are cut, each as a sheet's bits.
#[pyclass(frozen, get_all)]
pub struct BoardsSaved {
    colours: Py<PyBytes>,
    cut: Py<PyBytes>,
}

/// A row and a column, or how many of each.
type Pair = (usize, usize);

fn no_memory<E>(_: E) -> PyErr {
    PyMemoryError::new_err("there is not enough memory for this sheet's score matrix")
}

/// Clears the flag, however `cut_all` ends.
struct CuttingAll<'a>(&'a AtomicBool);

impl Drop for CuttingAll<'_> {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}

impl BoardsMatrix {
    fn of(matrix: Matrix) -> Self {
        let Rectangle { rows, cols, .. } = matrix.whole();
        Self {
            scores: AtomicPtr::new(matrix.scores().as_ptr().cast_mut()),
            shape: [rows as isize, cols as isize],
            strides: [2 * matrix.stride() as isize, 2],
            cutting: AtomicBool::new(false),
            matrix: Mutex::new(matrix),
        }
    }

    fn to_read(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, Matrix>> {
        self.matrix
            .lock_py_attached(py)
            .map_err(|_| PyRuntimeError::new_err("an internal fault has spoilt this matrix"))
    }

    fn to_change(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, Matrix>> {
        let matrix = self.to_read(py)?;
        if self.cutting.load(Relaxed) {
            return Err(TilewrightError::new_err("this matrix cannot be changed while its cut_all is running"));
        }
        Ok(matrix)
    }

    fn edit(&self, py: Python<'_>, edit: Edit, area: Rectangle) -> PyResult<()> {
        let mut matrix = self.to_change(py)?;
        if !matrix.holds(area) {
            return Err(PyValueError::new_err("the rectangle is not on the sheet"));
        }
        apply(py, &mut matrix, edit, area);
        Ok(())
    }
}

/// The first fit of a size, or the nearest to a cell. With no size, it is that of the largest board.
fn find(matrix: &mut Matrix, size: Option<Pair>, near: Option<Pair>) -> PyResult<Option<Rectangle>> {
    if near.is_some_and(|(row, col)| !matrix.holds(Rectangle { row, col, rows: 1, cols: 1 })) {
        return Err(PyValueError::new_err("the cell is not on the sheet"));
    }
    Ok(match size {
        Some((rows, cols)) => matrix.find(rows, cols, near),
        None if near.is_none() => matrix.largest(),
        None => matrix.largest().and_then(|largest| matrix.find(largest.rows, largest.cols, near)),
    })
}

/// Signals are not looked at, so Ctrl-C takes effect when the repair is done.
fn apply(py: Python<'_>, matrix: &mut Matrix, edit: Edit, area: Rectangle) {
    // A board that grows may join those on both sides of the rectangle.
    let reach = |side: usize| (side + 2 * matrix.bound()) as u64;
    if reach(area.rows) * reach(area.cols) > LONG_EDIT {
        py.detach(|| matrix.edit(edit, area));
    } else {
        matrix.edit(edit, area);
    }
}

#[pymethods]
impl BoardsMatrix {
    /// The 1s of `cut` are the cells that are cut already. `run` has no time limit.
    #[new]
    fn new(py: Python<'_>, flat: FlatSheet, cut: Option<&[u8]>, solid: bool, run: Run) -> PyResult<Self> {
        let (sheet, cut) = (flat.sheet()?, cut.map(|bits| flat.with_bits(bits)).transpose()?);
        let work = |control: &Control| match Matrix::new(&sheet, cut.as_ref(), pattern(solid), control) {
            Err(Error::OutOfMemory) => Ok(None),
            made => made.map(Some),
        };
        perform(py, &run, sheet.cells(), work)?.map(Self::of).ok_or_else(|| no_memory(()))
    }

    fn score(&self, py: Python<'_>, row: usize, col: usize) -> PyResult<u16> {
        let matrix = self.to_read(py)?;
        let on_sheet = matrix.holds(Rectangle { row, col, rows: 1, cols: 1 });
        let score = on_sheet.then(|| matrix.scores()[row * matrix.stride() + col]);
        score.ok_or_else(|| PyValueError::new_err("the cell is not on the sheet"))
    }

    fn find(&self, py: Python<'_>, size: Option<Pair>, near: Option<Pair>) -> PyResult<Option<FlatRectangle>> {
        Ok(find(&mut *self.to_read(py)?, size, near)?.map(flat_rectangle))
    }

    /// Find and remove it, with no other call in between.
    fn cut(&self, py: Python<'_>, size: Option<Pair>, near: Option<Pair>) -> PyResult<Option<FlatRectangle>> {
        let mut matrix = self.to_change(py)?;
        let found = find(&mut matrix, size, near)?;
        Ok(found.inspect(|&area| apply(py, &mut matrix, Edit::Remove, area)).map(flat_rectangle))
    }

    /// A byte for each cell: 1 where a rectangle of that size could be cut.
    fn fits(&self, py: Python<'_>, rows: usize, cols: usize) -> PyResult<BoardsBytes> {
        let matrix = &mut *self.to_read(py)?;
        let cells = py.detach(|| matrix.fits(rows, cols));
        let cells = cells.map_err(|_| PyMemoryError::new_err("there is not enough memory to list the fits"))?;
        Ok(BoardsBytes::new(cells, (self.shape[0] * self.shape[1]) as usize))
    }

    fn remove(&self, py: Python<'_>, row: usize, col: usize, rows: usize, cols: usize) -> PyResult<()> {
        self.edit(py, Edit::Remove, Rectangle { row, col, rows, cols })
    }

    fn restore(&self, py: Python<'_>, row: usize, col: usize, rows: usize, cols: usize) -> PyResult<()> {
        self.edit(py, Edit::Restore, Rectangle { row, col, rows, cols })
    }

    fn paint(&self, py: Python<'_>, row: usize, col: usize, rows: usize, cols: usize, white: bool) -> PyResult<()> {
        self.edit(py, Edit::Paint(white), Rectangle { row, col, rows, cols })
    }

    fn cut_all<'py>(&self, py: Python<'py>, run: Run) -> PyResult<Bound<'py, PyDict>> {
        let _cutting = {
            let _lock = self.to_change(py)?;
            self.cutting.store(true, Relaxed);
            CuttingAll(&self.cutting)
        };
        let cells = (self.shape[0] * self.shape[1]) as u64;
        let work = |control: &Control| {
            let mut record = CutRecord::counting();
            control.check()?;
            while locked(&self.matrix).cut_some(Sizes::ALL, &mut record)? {
                control.add_nodes(record.cuts() - control.nodes());
                control.set_done(record.cells() as f64 / cells as f64);
                control.check()?;
                thread::yield_now(); // to one that waits for the lock
            }
            record.counts()
        };
        // Release the interpreter even for a small matrix: waiting for the lock while holding it could deadlock.
        counts_dict(py, ended(run.detached(py, work)?)?)
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        let matrix = &*self.to_read(py)?;
        py.detach(|| matrix.try_clone()).map(Self::of).map_err(no_memory)
    }

    fn save(&self, py: Python<'_>) -> PyResult<BoardsSaved> {
        let [colours, cut] = {
            let matrix = &mut *self.to_read(py)?;
            py.detach(|| matrix.save()).map_err(no_memory)?
        };
        Ok(BoardsSaved { colours: copied(py, &colours)?.unbind(), cut: copied(py, &cut)?.unbind() })
    }

    /// A view holds a reference to this object, and the scores never move, so they outlast it. It cannot write, so no
    /// reader can disturb a repair; one that reads during a repair sees some scores from before it and some from after.
    #[allow(unsafe_code)]
    unsafe fn __getbuffer__(this: Bound<'_, Self>, view: *mut ffi::Py_buffer, flags: c_int) -> PyResult<()> {
        let Self { scores, shape, strides, .. } = this.get();
        let asks = |flag: c_int| flags & flag == flag;
        // SAFETY: Python passes a structure that is ours to fill. After a refusal, it must name no object.
        unsafe { (*view).obj = ptr::null_mut() };
        let contiguous = [ffi::PyBUF_C_CONTIGUOUS, ffi::PyBUF_F_CONTIGUOUS, ffi::PyBUF_ANY_CONTIGUOUS];
        if asks(ffi::PyBUF_WRITABLE) || !asks(ffi::PyBUF_RECORDS_RO) || contiguous.into_iter().any(asks) {
            return Err(PyBufferError::new_err("the scores are read-only, and are read through a memoryview"));
        }
        let filled = ffi::Py_buffer {
            buf: scores.load(Relaxed).cast(),
            len: 2 * shape[0] * shape[1],
            itemsize: 2,
            readonly: 1,
            ndim: 2,
            format: c"H".as_ptr().cast_mut(),
            shape: shape.as_ptr().cast_mut(),
            strides: strides.as_ptr().cast_mut(),
            suboffsets: ptr::null_mut(),
            internal: ptr::null_mut(),
            obj: this.clone().into_ptr(),
        };
        // SAFETY: as above. Each pointer in it stays valid for as long as `obj` lives.
        unsafe { view.write(filled) };
        Ok(())
    }
}
