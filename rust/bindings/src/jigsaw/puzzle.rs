//! The puzzle that every question takes, and why it is impossible.

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use tilewright_control::Stopped;
use tilewright_jigsaw::{Grid, Hint, Label, Malformed, Obstacle, Puzzle, Usage, Variants};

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
    /// `labels` has four a piece. A hint is a cell, a piece and perhaps its turns. `outline` is its rows run together.
    #[new]
    #[pyo3(signature = (rows, cols, labels, hints, turn, border, first_paired, outline=None, spare=false, reuse=false))]
    #[expect(clippy::too_many_arguments)]
    fn new(
        rows: usize,
        cols: usize,
        labels: Vec<Label>,
        hints: Vec<(usize, usize, Option<usize>)>,
        turn: bool,
        border: bool,
        first_paired: Option<Label>,
        outline: Option<&str>,
        spare: bool,
        reuse: bool,
    ) -> PyResult<Self> {
        let (pieces, []) = labels.as_chunks() else { return Err(PyValueError::new_err("a piece has four labels")) };
        let hints = hints.into_iter().map(|(cell, piece, turns)| Hint { cell, piece, turns }).collect();
        let usage = match (reuse, spare) {
            (true, _) => Usage::Unlimited,
            (_, true) => Usage::AtMostOnce,
            _ => Usage::Once,
        };
        let (grid, variants) = (Grid::new(rows, cols, outline), Variants { usage, turn, border, first_paired });
        grid.and_then(|grid| Puzzle::new(grid, pieces.to_vec(), hints, variants)).map(Self).map_err(malformed)
    }

    fn obstacle(&self) -> Option<JigsawObstacle> {
        self.0.obstacle().map(JigsawObstacle::from)
    }

    /// From 0 to 3: the rim's pieces are wrong, the labels are, the hints are, or nothing is.
    fn fit_reordered(&self, sides: [usize; 4]) -> u8 {
        self.0.fit_reordered(sides) as u8
    }

    fn likely_rim(&self) -> Option<Label> {
        self.0.likely_rim()
    }
}

/// An `Obstacle`, flat. The fields that its kind lacks are 0.
#[pyclass(frozen, get_all, module = "tilewright._native")]
#[derive(Default)]
struct JigsawObstacle {
    kind: &'static str,
    /// The hints or the pieces concerned, by their places.
    first: usize,
    second: usize,
    label: Label,
    side: usize,
    outer_sides: u8,
    /// What was counted, and the count that it should agree with.
    found: usize,
    needed: usize,
}

impl From<Obstacle> for JigsawObstacle {
    fn from(obstacle: Obstacle) -> Self {
        let between = |kind, first, second| Self { kind, first, second, ..Self::default() };
        let counted = |kind, found, needed| Self { kind, found, needed, ..Self::default() };
        match obstacle {
            Obstacle::HintsClash(one, other) => between("hints_clash", one, other),
            Obstacle::HintMisfits(hint) => between("hint_misfits", hint, 0),
            Obstacle::Zeros { found, needed } => counted("rim_edges", found, needed),
            Obstacle::RimPieces { outer_sides, found, needed } => {
                Self { outer_sides, ..counted("rim_pieces", found, needed) }
            }
            Obstacle::Unpaired { label, times, partner_times } => {
                Self { label, ..counted("unpaired", times, partner_times) }
            }
            Obstacle::UnpairedOnSide { label, side, times, partner_times } => {
                Self { label, side, ..counted("unpaired_on_side", times, partner_times) }
            }
            Obstacle::TooManyUnpaired { side, unpaired, outer_edges } => {
                Self { side, ..counted("too_many_unpaired", unpaired, outer_edges) }
            }
            Obstacle::UnpairedInFrame { label, times, partner_times } => {
                Self { label, ..counted("unpaired_in_frame", times, partner_times) }
            }
            Obstacle::Unmet { piece, label } => Self { label, ..between("unmet", piece, 0) },
            Obstacle::Apart(one, other) => between("apart", one, other),
            Obstacle::ApartInFrame(one, other) => between("apart_in_frame", one, other),
        }
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("OutOfTime", module.py().get_type::<OutOfTime>())?;
    module.add_class::<JigsawObstacle>()?;
    module.add_class::<Jigsaw>()
}
