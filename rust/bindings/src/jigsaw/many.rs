//! Chunks of puzzles that differ only in their pieces. Arrays cross as bytes, in this machine's byte order.

use std::borrow::Cow;

use bytemuck::{Pod, cast_slice};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tilewright_jigsaw::Edges;
use tilewright_jigsaw::many::{self, Finding};

use super::find::{EMPTY, cell_code, lying, strategy};
use super::puzzle::{Jigsaw, out_of_time};
use crate::run::Run;

/// A puzzle's state. For a count, `SOLVED` is complete and `LIMITED` has reached the limit.
const IMPOSSIBLE: u8 = 0;
const SOLVED: u8 = 1;
const OPEN: u8 = 2;
const LIMITED: u8 = 3;

/// The most bytes of a word, with the space after it.
const WORD: usize = 8;

type Bytes<'py> = Bound<'py, PyBytes>;

/// A copy is made only if the bytes are not aligned.
fn numbers<T: Pod>(bytes: &[u8]) -> Cow<'_, [T]> {
    let copy = || bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect();
    bytemuck::try_cast_slice(bytes).map_or_else(|_| Cow::Owned(copy()), Cow::Borrowed)
}

/// Each puzzle's state, its placements (64 bits) and its board, as `JigsawFound` has it. `labels` are 16 bits each.
#[pyfunction]
fn jigsaw_solve_each<'py>(
    py: Python<'py>,
    like: &Jigsaw,
    labels: &[u8],
    canonical: bool,
    run: Run,
) -> PyResult<(Bytes<'py>, Bytes<'py>, Bytes<'py>)> {
    let (pieces, cells) = (numbers::<Edges>(labels), like.0.grid().cells());
    let (mut states, mut placements, mut boards) = (Vec::new(), Vec::new(), Vec::with_capacity(pieces.len()));
    let tell = |finding: Finding, nodes: u64| {
        placements.push(nodes);
        if let Finding::Solved(board) = finding {
            states.push(SOLVED);
            boards.extend(board.iter().copied().map(cell_code));
        } else {
            states.push(if finding == Finding::Open { OPEN } else { IMPOSSIBLE });
            boards.resize(boards.len() + cells, EMPTY);
        }
    };
    run.detached(py, |control| many::solve_each(&like.0, &pieces, strategy(canonical, 0), control, tell))?
        .map_err(out_of_time)?;
    Ok((PyBytes::new(py, &states), PyBytes::new(py, cast_slice(&placements)), PyBytes::new(py, cast_slice(&boards))))
}

/// Each puzzle's state, and then its solutions, classes and placements, in 64 bits each.
#[pyfunction]
fn jigsaw_count_each<'py>(
    py: Python<'py>,
    like: &Jigsaw,
    labels: &[u8],
    limit: Option<u64>,
    run: Run,
) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
    let (pieces, mut states, mut figures) = (numbers::<Edges>(labels), Vec::new(), Vec::new());
    let tell = |found: Option<many::Figures>, nodes: u64| {
        states.push(found.map_or(OPEN, |found| if found.complete { SOLVED } else { LIMITED }));
        figures.push(found.map_or([0, 0, nodes], |found| [found.solutions, found.classes, nodes]));
    };
    run.detached(py, |control| many::count_each(&like.0, &pieces, limit, control, tell))?.map_err(out_of_time)?;
    Ok((PyBytes::new(py, &states), PyBytes::new(py, cast_slice(&figures))))
}

/// The contest's answer for each board, after a blank line. A board with no pieces is `impossible`.
///
/// `lines` has five numbers of 16 bits for each piece, `pieces` to a puzzle: the places in `words` of its serial and
/// its labels. A word has under eight bytes.
#[pyfunction]
fn jigsaw_answers<'py>(
    py: Python<'py>,
    boards: &[u8],
    cells: usize,
    lines: &[u8],
    pieces: usize,
    words: Vec<Bytes<'py>>,
) -> PyResult<Bytes<'py>> {
    let unfit = || PyValueError::new_err("these boards, lines and words do not agree");
    let padded = |word: &Bytes| {
        let (word, mut padded) = (word.as_bytes(), [b' '; WORD]);
        padded[..WORD - 1].get_mut(..word.len())?.copy_from_slice(word);
        Some((padded, word.len() + 1))
    };
    let words: Vec<_> = words.iter().map(padded).collect::<Option<_>>().ok_or_else(unfit)?;
    let (boards, lines) = (numbers::<i16>(boards), numbers::<[u16; 5]>(lines));
    let spell = || {
        let (mut text, mut line) = (Vec::with_capacity(12 * boards.len()), [0; 6 * WORD]);
        for (board, lines) in boards.chunks(cells.max(1)).zip(lines.chunks(pieces.max(1))) {
            text.push(b'\n');
            if board[0] == EMPTY {
                text.extend_from_slice(b"impossible\n");
                continue;
            }
            for &code in board {
                let (piece, sides) = lying(usize::try_from(code).ok()?);
                let (given, mut end) = (lines.get(piece)?, 0);
                // Whole padded words and lines are copied, and then cut back: a copy of a fixed size is no call.
                for at in [0, 1 + sides[0] % 4, 1 + sides[1] % 4, 1 + sides[2] % 4, 1 + sides[3] % 4] {
                    let (word, length) = words.get(usize::from(given[at]))?;
                    line[end..end + WORD].copy_from_slice(word);
                    end += length;
                }
                line[end - 1] = b'\n';
                text.extend_from_slice(&line);
                text.truncate(text.len() - line.len() + end);
            }
        }
        Some(text)
    };
    Ok(PyBytes::new(py, &py.detach(spell).ok_or_else(unfit)?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jigsaw_solve_each, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_count_each, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_answers, module)?)
}
