//! The puzzle that every question takes, and why it is impossible.

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tilewright_control::Stopped;
use tilewright_jigsaw::{Grid, Hint, Label, Malformed, Obstacle, Puzzle, Variants};

// Not `TimeoutError`, which a progress callback might raise for reasons of its own.
pyo3::create_exception!(tilewright._native, OutOfTime, PyException);

pub fn malformed(error: Malformed) -> PyErr {
    PyValueError::new_err(error.0)
}

pub fn out_of_time(_: Stopped) -> PyErr {
    OutOfTime::new_err(())
}

#[pyclass(frozen, name = "Jigsaw", module = "tilewright._native")]
pub struct Jigsaw(pub Puzzle);

#[pymethods]
impl Jigsaw {
    /// `labels` has four a piece. A hint is a cell, a piece and perhaps its turns.
    #[new]
    fn new(
        rows: usize,
        cols: usize,
        labels: Vec<Label>,
        hints: Vec<(usize, usize, Option<usize>)>,
        turn: bool,
        border: bool,
        first_paired: Option<Label>,
    ) -> PyResult<Self> {
        let (pieces, []) = labels.as_chunks() else { return Err(PyValueError::new_err("a piece has four labels")) };
        let hints = hints.into_iter().map(|(cell, piece, turns)| Hint { cell, piece, turns }).collect();
        let variants = Variants { turn, border, first_paired };
        Puzzle::new(Grid { rows, cols }, pieces.to_vec(), hints, variants).map(Self).map_err(malformed)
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
        self.0.obstacle().map(flat).transpose()
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("OutOfTime", module.py().get_type::<OutOfTime>())?;
    module.add_class::<Jigsaw>()
}
