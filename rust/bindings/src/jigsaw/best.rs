//! The best score.

use pyo3::prelude::*;
use tilewright_control::Stopped;
use tilewright_jigsaw::best::{self, Goal, NoFullBoard, Scored, Shortage};
use tilewright_jigsaw::{Obstacle, Placement};

use super::puzzle::Jigsaw;
use crate::exit::attach;
use crate::run::{Run, techniques};

/// Why no full board keeps the hints and the rim: one or two hints, or cells for which there are only so many pieces.
#[pyclass(frozen, get_all, name = "JigsawNoFullBoard", module = "tilewright._native")]
#[derive(Default)]
struct Refusal {
    hints: Vec<usize>,
    cells: Vec<usize>,
    pieces: usize,
}

/// Whether the search ended by itself, or else why it could not start; each technique's statistics; and what a signal,
/// a callback or a refusal of memory raised.
type Ending = (bool, Option<Refusal>, Vec<(&'static str, u64, u64)>, Option<PyErr>);

/// Calls `on_best(board, matched)` with the first full board and each better one. A board is each cell's
/// `piece * 4 + turns`, and `start` is one with None for an empty cell, or an empty list. `goal` is the target, the seed
/// and the memory.
#[pyfunction]
fn jigsaw_best(
    py: Python<'_>,
    puzzle: &Jigsaw,
    start: Vec<Option<usize>>,
    goal: (Option<usize>, u64, usize),
    on_best: Py<PyAny>,
    run: Run,
) -> PyResult<Ending> {
    let start: Vec<_> =
        start.iter().map(|code| code.map(|code| Placement { piece: code / 4, turns: code % 4 })).collect();
    let mut raised = None;
    let mut report = |scored: &Scored| {
        let board: Vec<usize> = scored.board.iter().map(|each| each.piece * 4 + each.turns).collect();
        raised = attach(|py| on_best.call1(py, (board, scored.matched)).err()).flatten();
        if raised.is_some() { Err(Stopped) } else { Ok(()) }
    };
    let goal = Goal { target: goal.0, seed: goal.1, memory: goal.2, start: &start };
    let ((ended, statistics), interrupt) =
        run.interruptible(py, |control| (best::search(&puzzle.0, &goal, control, &mut report), techniques(control)))?;
    let refusal = |why| match why {
        NoFullBoard::Hints(Obstacle::HintsClash(one, other)) => {
            Refusal { hints: vec![one, other], ..Refusal::default() }
        }
        NoFullBoard::Hints(Obstacle::HintMisfits(hint)) => Refusal { hints: vec![hint], ..Refusal::default() },
        NoFullBoard::Hints(other) => unreachable!("{other:?} is not about hints"),
        NoFullBoard::Rim(Shortage { cells, pieces }) => Refusal { cells, pieces, ..Refusal::default() },
    };
    Ok((ended == Ok(true), ended.err().map(refusal), statistics, raised.or(interrupt)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jigsaw_best, module)?)?;
    module.add_class::<Refusal>()
}
