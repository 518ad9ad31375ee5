//! The best score.

use pyo3::prelude::*;
use tilewright_control::Stopped;
use tilewright_jigsaw::Placement;
use tilewright_jigsaw::best::{self, Goal, NoFullBoard, Scored};

use super::puzzle::Jigsaw;
use crate::run::Run;

/// Why no full board keeps the hints and the rim: one or two hints, or cells for which there are only so many pieces.
#[pyclass(frozen, get_all, name = "JigsawNoFullBoard", module = "tilewright._native")]
#[derive(Default)]
struct Refusal {
    hints: Vec<usize>,
    cells: Vec<usize>,
    pieces: usize,
}

/// Calls `on_best(board, matched)` with the first full board and each better one. A board is each cell's
/// `piece * 4 + turns`, and `start` is one with None for an empty cell, or an empty list.
#[pyfunction]
fn jigsaw_best(
    py: Python<'_>,
    puzzle: &Jigsaw,
    start: Vec<Option<usize>>,
    target: Option<usize>,
    seed: u64,
    on_best: Py<PyAny>,
    run: Run,
) -> PyResult<Option<Refusal>> {
    let start: Vec<_> =
        start.iter().map(|code| code.map(|code| Placement { piece: code / 4, turns: code % 4 })).collect();
    let mut raised = None;
    let mut report = |scored: &Scored| {
        let board: Vec<usize> = scored.board.iter().map(|each| each.piece * 4 + each.turns).collect();
        raised = Python::try_attach(|py| on_best.call1(py, (board, scored.matched)).err()).ok_or(Stopped)?;
        if raised.is_some() { Err(Stopped) } else { Ok(()) }
    };
    let goal = Goal { seed, target, start: &start };
    let refused = run.detached(py, |control| best::search(&puzzle.0, &goal, control, &mut report).err())?;
    let refusal = refused.map(|why| match why {
        NoFullBoard::HintsClash(one, other) => Refusal { hints: vec![one, other], ..Refusal::default() },
        NoFullBoard::HintMisfits(hint) => Refusal { hints: vec![hint], ..Refusal::default() },
        NoFullBoard::TooFewPieces { cells, pieces } => Refusal { cells, pieces, ..Refusal::default() },
    });
    raised.map_or(Ok(refusal), Err)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jigsaw_best, module)?)?;
    module.add_class::<Refusal>()
}
