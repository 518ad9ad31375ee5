//! One solution, or each in turn.

use std::sync::Mutex;

use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;
use tilewright_control::locked;
use tilewright_jigsaw::Placement;
use tilewright_jigsaw::find::{self, Answer, Solver, Strategy};

use super::puzzle::{Jigsaw, out_of_time};
use crate::run::Run;

/// Most puzzles take fewer placements than this, and less time than it takes to get the interpreter back.
const BRIEF_SEARCH: u64 = 4_000;
const BRIEF_PUZZLE: usize = 144;

/// How a search ended, and the board that it reached.
#[pyclass(frozen, get_all, name = "JigsawFound", module = "tilewright._native")]
struct Found {
    /// `solved`, `impossible` or `timeout`.
    status: &'static str,
    /// For each cell that is filled, row by row: its piece, by its place in the input, and its turns.
    pieces: Vec<usize>,
    turns: Vec<u32>,
    /// Four for each of those: the places, among the puzzle's labels, of those that lie on its sides.
    labels: Vec<usize>,
    /// After a timeout, which cells those are.
    cells: Vec<usize>,
    nodes: u64,
    /// What Ctrl-C or the progress callback raised.
    raised: Option<Py<PyBaseException>>,
}

impl Found {
    fn new(status: &'static str, board: &[Placement], nodes: u64) -> Self {
        let lying = |each: &Placement| [0, 1, 2, 3].map(|side| 4 * each.piece + (4 + side - each.turns) % 4);
        Self {
            status,
            pieces: board.iter().map(|each| each.piece).collect(),
            turns: board.iter().map(|each| each.turns as u32).collect(),
            labels: board.iter().flat_map(lying).collect(),
            cells: Vec::new(),
            nodes,
            raised: None,
        }
    }

    fn of(answer: Answer, nodes: u64) -> Self {
        match answer {
            Answer::Solved(board) => Self::new("solved", &board, nodes),
            Answer::Impossible => Self::new("impossible", &[], nodes),
            Answer::OutOfTime(board) => {
                let cells = (0..board.len()).filter(|&cell| board[cell].is_some()).collect();
                Self { cells, ..Self::new("timeout", &Vec::from_iter(board.into_iter().flatten()), nodes) }
            }
        }
    }
}

#[pyfunction]
fn jigsaw_solve(py: Python<'_>, puzzle: &Jigsaw, canonical: bool, seed: u64, run: Run) -> PyResult<Found> {
    let strategy = if canonical { Strategy::Canonical } else { Strategy::Auto { seed } };
    let (mut found, raised) = if puzzle.0.grid().cells() > BRIEF_PUZZLE {
        run.interruptible(py, |control| Found::of(find::solve(&puzzle.0, strategy, control), control.nodes()))?
    } else {
        let Some(mut solver) = Solver::new(&puzzle.0) else { return Ok(Found::of(Answer::Impossible, 0)) };
        if let Some(answer) = solver.attempt(BRIEF_SEARCH) {
            return Ok(Found::of(answer, solver.nodes()));
        }
        run.interruptible(py, |control| Found::of(solver.finish(strategy, control), control.nodes()))?
    };
    found.raised = raised.map(|error| error.into_value(py));
    Ok(found)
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
    fn next(&self, py: Python<'_>, run: Run) -> PyResult<Option<Found>> {
        let (next, nodes) = run.detached(py, |control| (locked(&self.0).next(control), control.nodes()))?;
        Ok(next.map_err(out_of_time)?.map(|board| Found::new("solved", &board, nodes)))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jigsaw_solve, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_solutions, module)?)?;
    module.add_class::<Found>()?;
    module.add_class::<Solutions>()
}
