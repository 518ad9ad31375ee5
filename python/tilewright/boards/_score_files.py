"""A matrix's scores as the parts of a file: text, CSV, NumPy's format or a heat map."""

import csv
import io
from collections.abc import Iterable, Iterator

from ._matrix import ScoreMatrix

_SCORES_A_PART = 1 << 16


def score_file(matrix: ScoreMatrix, ending: str | None) -> Iterable[str | bytes]:
    if ending == ".svg":
        return [matrix._repr_svg_()]
    if ending == ".png":
        from ._drawing._heat import HeatMap

        return [HeatMap(matrix).png()]
    return _npy(matrix) if ending == ".npy" else _table(matrix, "," if ending == ".csv" else " ")


def _bands(matrix: ScoreMatrix) -> Iterator[memoryview]:
    rows = max(1, _SCORES_A_PART // matrix.cols)
    return (matrix.scores[top : top + rows] for top in range(0, matrix.rows, rows))


def _table(matrix: ScoreMatrix, delimiter: str) -> Iterator[str]:
    for band in _bands(matrix):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(band.tolist())  # type: ignore[arg-type]
        yield text.getvalue()


def _npy(matrix: ScoreMatrix) -> Iterator[bytes]:
    """The header and then the bands, since `numpy.save` would need the whole file in memory, or a real file."""
    import numpy

    header = io.BytesIO()
    fields = {"descr": numpy.dtype(numpy.uint16).str, "fortran_order": False, "shape": (matrix.rows, matrix.cols)}
    numpy.lib.format.write_array_header_1_0(header, fields)
    yield header.getvalue()
    yield from map(memoryview.tobytes, _bands(matrix))
