//! One solution, or each in turn.

use std::sync::Mutex;

use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tilewright_control::{Control, locked};
use tilewright_jigsaw::Placement;
use tilewright_jigsaw::find::{self, Answer, Opening, Strategy};

use super::puzzle::{Jigsaw, out_of_time};
use crate::run::{Run, techniques};

/// A cell with no piece. Any other cell crosses as its piece's place in the input times four, plus its turns.
pub const EMPTY: i16 = -1;

pub fn cell_code(Placement { piece, turns }: Placement) -> i16 {
    (4 * piece + turns) as i16
}

/// A cell's piece, and the places, among all the puzzle's labels, of those that lie on its sides.
pub fn lying(code: usize) -> (usize, [usize; 4]) {
    (code / 4, [0, 1, 2, 3].map(|side: usize| code & !3 | (side.wrapping_sub(code) % 4)))
}

pub fn strategy(canonical: bool, seed: u64) -> Strategy {
    if canonical { Strategy::Canonical } else { Strategy::Auto { seed } }
}

/// How a search ended, and the board that it reached.
#[pyclass(frozen, get_all, name = "JigsawFound", module = "tilewright._native")]
struct Found {
    /// `solved`, `impossible` or `timeout`.
    status: &'static str,
    /// The code of each cell, in 16 bits.
    board: Vec<u8>,
    nodes: u64,
    techniques: Vec<(&'static str, u64, u64)>,
    /// What Ctrl-C or the progress callback raised.
    raised: Option<Py<PyBaseException>>,
}

impl Found {
    fn new(answer: Answer, control: &Control) -> Self {
        let (status, board): (_, Vec<i16>) = match answer {
            Answer::Solved(board) => ("solved", board.into_iter().map(cell_code).collect()),
            Answer::Impossible => ("impossible", Vec::new()),
            Answer::OutOfTime(board) => ("timeout", board.iter().map(|cell| cell.map_or(EMPTY, cell_code)).collect()),
        };
        let board = bytemuck::cast_slice(&board).to_vec();
        Self { status, board, nodes: control.nodes(), techniques: techniques(control), raised: None }
    }
}

#[pyfunction]
fn jigsaw_solve(py: Python<'_>, puzzle: &Jigsaw, canonical: bool, seed: u64, run: Run) -> PyResult<Found> {
    // The interpreter is kept for the first stage, which takes less time than getting it back may.
    let control = run.control()?;
    let opening = Opening::new(&puzzle.0, strategy(canonical, seed), &control);
    if opening.has_answer() {
        return Ok(Found::new(opening.finish(&control), &control));
    }
    let (found, raised) = run.interruptible(py, |control| Found::new(opening.finish(control), control))?;
    Ok(Found { raised: raised.map(|error| error.into_value(py)), ..found })
}

/// The serials, the turns and the labels as they lie, for the cells of a board that have a piece.
#[pyfunction]
fn jigsaw_laid<'py>(
    board: &[u8],
    serials: &Bound<'py, PyTuple>,
    labels: &Bound<'py, PyTuple>,
) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyTuple>, Bound<'py, PyTuple>)> {
    let py = serials.py();
    let codes = board.as_chunks().0.iter().filter_map(|&code| usize::try_from(i16::from_ne_bytes(code)).ok());
    let cells = board.len() / 2;
    let (mut placed, mut turns, mut shown) =
        (Vec::with_capacity(cells), Vec::with_capacity(cells), Vec::with_capacity(4 * cells));
    for code in codes {
        let (piece, sides) = lying(code);
        placed.push(serials.get_borrowed_item(piece)?);
        turns.push(code % 4);
        for at in sides {
            shown.push(labels.get_borrowed_item(at)?);
        }
    }
    Ok((PyTuple::new(py, placed)?, PyTuple::new(py, turns)?, PyTuple::new(py, shown)?))
}

#[pyfunction]
#[pyo3(signature = (puzzle, run, up_to_rotation=false))]
fn jigsaw_solutions(py: Python<'_>, puzzle: &Jigsaw, run: Run, up_to_rotation: bool) -> PyResult<Option<Solutions>> {
    let found = run.detached(py, |control| find::Solutions::new(&puzzle.0, up_to_rotation, control))?;
    Ok(found.map_err(out_of_time)?.map(|solutions| Solutions(solutions.into())))
}

#[pyclass(frozen, name = "JigsawSolutions", module = "tilewright._native")]
struct Solutions(Mutex<find::Solutions>);

#[pymethods]
impl Solutions {
    /// The next board, or None after the last.
    fn next(&self, py: Python<'_>, run: Run) -> PyResult<Option<Found>> {
        let next = |control: &Control| {
            Ok(locked(&self.0).next(control)?.map(|board| Found::new(Answer::Solved(board), control)))
        };
        run.detached(py, next)?.map_err(out_of_time)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jigsaw_solve, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_solutions, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_laid, module)?)?;
    module.add_class::<Found>()?;
    module.add_class::<Solutions>()
}
