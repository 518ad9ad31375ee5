//! One solution, or each in turn.

use std::sync::Mutex;

use pyo3::prelude::*;
use tilewright_control::locked;
use tilewright_jigsaw::Placement;
use tilewright_jigsaw::find::{self, Answer, Solver, Strategy};

use super::puzzle::{Jigsaw, OutOfTime, out_of_time};
use crate::run::Run;

/// Most puzzles take fewer placements than this, and less time than it takes to get the interpreter back.
const BRIEF_SEARCH: u64 = 4_000;
const BRIEF_PUZZLE: usize = 144;

/// Each cell's `piece * 4 + turns`.
fn flat_board(board: impl IntoIterator<Item = Placement>) -> Vec<usize> {
    board.into_iter().map(|each| each.piece * 4 + each.turns).collect()
}

/// The board, or None. Out of time, `OutOfTime` with the fullest board's cells and their pieces.
#[pyfunction]
fn jigsaw_solve(py: Python<'_>, puzzle: &Jigsaw, canonical: bool, seed: u64, run: Run) -> PyResult<Option<Vec<usize>>> {
    let strategy = if canonical { Strategy::Canonical } else { Strategy::Auto { seed } };
    let answer = if puzzle.0.grid().cells() > BRIEF_PUZZLE {
        run.detached(py, |control| find::solve(&puzzle.0, strategy, control))?
    } else {
        let Some(mut solver) = Solver::new(&puzzle.0) else { return Ok(None) };
        match solver.attempt(BRIEF_SEARCH) {
            Some(answer) => answer,
            None => run.detached(py, |control| solver.finish(strategy, control))?,
        }
    };
    match answer {
        Answer::Solved(board) => Ok(Some(flat_board(board))),
        Answer::Impossible => Ok(None),
        Answer::OutOfTime(board) => {
            let cells: Vec<usize> = (0..board.len()).filter(|&cell| board[cell].is_some()).collect();
            Err(OutOfTime::new_err((cells, flat_board(board.into_iter().flatten()))))
        }
    }
}

#[pyfunction]
fn jigsaw_solutions(py: Python<'_>, puzzle: &Jigsaw, run: Run) -> PyResult<Option<Solutions>> {
    let found = run.detached(py, |control| find::Solutions::new(&puzzle.0, control))?;
    Ok(found.map_err(out_of_time)?.map(|solutions| Solutions(solutions.into())))
}

#[pyclass(frozen, name = "JigsawSolutions", module = "tilewright._native")]
struct Solutions(Mutex<find::Solutions>);

#[pymethods]
impl Solutions {
    /// The next board, or None after the last.
    fn next(&self, py: Python<'_>, run: Run) -> PyResult<Option<Vec<usize>>> {
        let next = run.detached(py, |control| locked(&self.0).next(control))?;
        Ok(next.map_err(out_of_time)?.map(flat_board))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jigsaw_solve, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_solutions, module)?)?;
    module.add_class::<Solutions>()
}
