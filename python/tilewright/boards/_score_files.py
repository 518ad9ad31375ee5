"""A matrix's scores as the parts of a file: text, CSV, NumPy's format or a heat map."""

import csv
import io
import sys
from collections.abc import Iterable, Iterator

from ._drawing._heat import HeatMap
from ._matrix import ScoreMatrix

_SCORES_A_PART = 1 << 16


def score_file(matrix: ScoreMatrix, extension: str) -> Iterable[str | bytes]:
    if extension == ".png":
        return [HeatMap(matrix.rows, matrix.cols, matrix.scores.__getitem__).png()]
    return _npy(matrix) if extension == ".npy" else _table(matrix, "," if extension == ".csv" else " ")


def _bands(matrix: ScoreMatrix) -> Iterator[memoryview]:
    rows = max(1, _SCORES_A_PART // matrix.cols)
    return (matrix.scores[top : top + rows] for top in range(0, matrix.rows, rows))


def _table(matrix: ScoreMatrix, delimiter: str) -> Iterator[str]:
    for band in _bands(matrix):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(band.tolist())  # type: ignore[arg-type]
        yield text.getvalue()


def _npy(matrix: ScoreMatrix) -> Iterator[bytes]:
    """Version 1.0, whose header is padded so that the numbers start at byte 128."""
    order = "<" if sys.byteorder == "little" else ">"
    header = repr({"descr": f"{order}u2", "fortran_order": False, "shape": (matrix.rows, matrix.cols)})
    yield b"\x93NUMPY\1\0" + (118).to_bytes(2, "little") + f"{header:117}\n".encode()
    yield from map(memoryview.tobytes, _bands(matrix))
