//! Flat integers in and out of the jigsaw engine.

use std::sync::Mutex;

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tilewright_control::{Stopped, locked};
use tilewright_jigsaw as engine;
use tilewright_jigsaw::{Answer, Grid, Hint, Malformed, Obstacle, Part, Pin, Placement, Strategy, Variants};

use crate::run::Run;

/// Most puzzles take fewer placements than this, and less time than it takes to get the interpreter back.
const BRIEF_SEARCH: u64 = 4_000;
const BRIEF_PUZZLE: usize = 144;

type FlatPart = (Vec<usize>, Option<(usize, Option<usize>, Vec<usize>)>, Option<u64>);
type FlatPrefixes = Vec<Vec<(usize, usize)>>;
type FlatUnit = (usize, FlatPrefixes, f64);
type FlatTally = (u64, u64, u64, bool);

// Not `TimeoutError`, which a progress callback might raise for reasons of its own.
pyo3::create_exception!(tilewright._native, OutOfTime, PyException);

fn malformed(error: Malformed) -> PyErr {
    PyValueError::new_err(error.0)
}

fn out_of_time(_: Stopped) -> PyErr {
    OutOfTime::new_err(())
}

fn flat_tally(tally: engine::Tally) -> FlatTally {
    (tally.solutions, tally.twelfths, tally.nodes, tally.complete)
}

/// Each cell's `piece * 4 + turns`.
fn flat_board(board: impl IntoIterator<Item = Placement>) -> Vec<usize> {
    board.into_iter().map(|each| each.piece * 4 + each.turns).collect()
}

#[pyclass(frozen, name = "Jigsaw", module = "tilewright._native")]
struct Jigsaw {
    puzzle: engine::Puzzle,
    cells: usize,
}

#[pymethods]
impl Jigsaw {
    #[new]
    fn new(
        size: (usize, usize),
        labels: Vec<u16>,
        hints: Vec<(usize, usize, Option<usize>)>,
        variants: (bool, bool, bool),
    ) -> PyResult<Self> {
        let (pieces, []) = labels.as_chunks() else { return Err(PyValueError::new_err("a piece has four labels")) };
        let hints = hints.into_iter().map(|(cell, piece, turns)| Hint { cell, piece, turns }).collect();
        let ((rows, cols), (turn, border, opposite)) = (size, variants);
        let puzzle =
            engine::Puzzle::new(Grid { rows, cols }, pieces.to_vec(), hints, Variants { turn, border, opposite });
        Ok(Self { puzzle: puzzle.map_err(malformed)?, cells: pieces.len() })
    }

    /// The board, or None. Out of time, `OutOfTime` with the fullest board's cells and their pieces.
    fn solve(&self, py: Python<'_>, canonical: bool, seed: u64, run: Run) -> PyResult<Option<Vec<usize>>> {
        let strategy = if canonical { Strategy::Canonical } else { Strategy::Auto { seed } };
        let answer = if self.cells > BRIEF_PUZZLE {
            run.detached(py, |control| engine::solve(&self.puzzle, strategy, control))?
        } else {
            let Some(mut solver) = engine::Solver::new(&self.puzzle) else { return Ok(None) };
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

    fn solutions(&self, py: Python<'_>, run: Run) -> PyResult<Option<Solutions>> {
        let found = run.detached(py, |control| engine::Solutions::new(&self.puzzle, control))?;
        Ok(found.map_err(out_of_time)?.map(|solutions| Solutions(solutions.into())))
    }

    fn count(&self, py: Python<'_>, limit: Option<u64>, run: Run) -> PyResult<FlatTally> {
        run.detached(py, |control| flat_tally(engine::count(&self.puzzle, limit, control)))
    }

    fn least_class_size(&self) -> u64 {
        engine::least_class_size(&self.puzzle)
    }

    fn estimate(&self, py: Python<'_>, run: Run) -> PyResult<(f64, f64, f64)> {
        let estimate = run.detached(py, |control| engine::estimate(&self.puzzle, control))?.map_err(out_of_time)?;
        Ok((estimate.nodes, estimate.seconds, estimate.solutions))
    }

    fn plan(&self, py: Python<'_>, run: Run) -> PyResult<(Vec<FlatPart>, Vec<FlatUnit>)> {
        let plan = run.detached(py, |control| engine::plan(&self.puzzle, control))?.map_err(out_of_time)?;
        let part = |part: Part| (part.order, part.pin.map(|pin| (pin.piece, pin.cell, pin.turns)), part.weight);
        let prefix = |prefix: engine::Prefix| prefix.into_iter().map(|each| (each.piece, each.turns)).collect();
        let unit = |unit: engine::Unit| (unit.part, unit.prefixes.into_iter().map(prefix).collect(), unit.share);
        Ok((plan.parts.into_iter().map(part).collect(), plan.units.into_iter().map(unit).collect()))
    }

    fn unit(&self, part: FlatPart, prefixes: FlatPrefixes) -> PyResult<Unit> {
        let (order, pin, weight) = part;
        let part = Part { order, pin: pin.map(|(piece, cell, turns)| Pin { piece, cell, turns }), weight };
        let prefix = |prefix: &Vec<_>| prefix.iter().map(|&(piece, turns)| Placement { piece, turns }).collect();
        let prefixes: Vec<engine::Prefix> = prefixes.iter().map(prefix).collect();
        part.restore(&self.puzzle, &prefixes).map(Unit).map_err(malformed)
    }

    /// The obstacle's name and then its fields, or None.
    fn obstacle<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let flat = |obstacle| match obstacle {
            Obstacle::HintsClash(one, other) => ("hints_clash", one, other).into_pyobject(py),
            Obstacle::HintMisfits(hint) => ("hint_misfits", hint).into_pyobject(py),
            Obstacle::Zeros { found, needed } => ("zeros", found, needed).into_pyobject(py),
            Obstacle::RimPieces { outer_sides, found, needed } => {
                ("rim_pieces", outer_sides, found, needed).into_pyobject(py)
            }
            Obstacle::Unpaired { label, times, partner_times } => {
                ("unpaired", label, times, partner_times).into_pyobject(py)
            }
            Obstacle::UnpairedOnSide { label, side, times, partner_times } => {
                ("unpaired_on_side", label, side, times, partner_times).into_pyobject(py)
            }
            Obstacle::TooManyUnpaired { unpaired, outer_edges } => {
                ("too_many_unpaired", unpaired, outer_edges).into_pyobject(py)
            }
            Obstacle::UnpairedInFrame { label, times, partner_times } => {
                ("unpaired_in_frame", label, times, partner_times).into_pyobject(py)
            }
            Obstacle::Unmet { piece, label } => ("unmet", piece, label).into_pyobject(py),
            Obstacle::Apart(one, other) => ("apart", one, other).into_pyobject(py),
        };
        self.puzzle.obstacle().map(flat).transpose()
    }
}

#[pyclass(frozen, name = "JigsawUnit", module = "tilewright._native")]
struct Unit(engine::Restored);

#[pymethods]
impl Unit {
    fn count(&self, py: Python<'_>, limit: Option<u64>, run: Run) -> PyResult<FlatTally> {
        run.detached(py, |control| flat_tally(engine::count_unit(&self.0, limit, control)))
    }
}

#[pyclass(frozen, name = "JigsawSolutions", module = "tilewright._native")]
struct Solutions(Mutex<engine::Solutions>);

#[pymethods]
impl Solutions {
    /// The next board, or None after the last.
    fn next(&self, py: Python<'_>, run: Run) -> PyResult<Option<Vec<usize>>> {
        let next = run.detached(py, |control| locked(&self.0).next(control))?;
        Ok(next.map_err(out_of_time)?.map(flat_board))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("OutOfTime", module.py().get_type::<OutOfTime>())?;
    module.add_class::<Jigsaw>()?;
    module.add_class::<Unit>()?;
    module.add_class::<Solutions>()
}
