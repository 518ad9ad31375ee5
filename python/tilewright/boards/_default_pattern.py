"""The pattern that a command cuts when none is named, and a notice where that is probably not what was meant."""

from collections.abc import Callable, Iterator, Sequence

from .._base._choices import Pattern
from ._model import Sheet

MOST_CASES = 32  # the first so many are looked at
_MOST_BYTES = 1 << 17  # of all the samples, which then take about a millisecond
_BAND = 8  # rows
_NOTICE = "this looks like a mask, but chessboards are being cut: --pattern solid cuts squares of 1s"


def chosen_pattern(
    given: Pattern | None, sheets: Sequence[Sheet], notify: Callable[[str], None], format: str | None = None
) -> Pattern:
    """`given` is `--pattern`. `format` is the file's, unless `sheets` is the list that was loaded, which knows it."""
    if given is not None:
        return given
    if getattr(sheets, "format", format) == "map":
        return "solid"
    if _looks_like_masks(sheets):
        notify(f"{_NOTICE} (--pattern checker hides this notice)")
    return "checker"


def _looks_like_masks(sheets: Sequence[Sheet]) -> bool:
    """Whether solid 4x4 squares are common among the 1s, and far more common than 3x3 chessboards."""
    sampled = sheets[:MOST_CASES]
    ones = solids = chessboards = 0
    for sheet in sampled:
        for rows, cols in _samples(sheet, _MOST_BYTES // len(sampled)):
            # One integer holds all the rows, a byte apart. Shifting it by 1 or by `down` reaches a neighbour.
            down = 8 * len(rows[0]) + 8
            white = int.from_bytes(b"\0".join(rows))
            inside = int.from_bytes(b"\0".join([(((1 << cols) - 1) << -cols % 8).to_bytes(len(rows[0]))] * len(rows)))
            unlike_right = white ^ white << 1
            blocks = unlike_right & unlike_right << down & (white ^ white << down) & _grown(inside, 1, down)
            ones += white.bit_count()
            solids += _grown(_grown(white, 1, down), 2, down).bit_count()
            chessboards += _grown(blocks, 1, down).bit_count()
    return 20 * solids > ones and solids > 10 * chessboards


def _grown(corners: int, by: int, down: int) -> int:
    """From the corners of the squares of one side, those of the squares that are larger `by` so much."""
    corners &= corners << by
    return corners & corners << by * down


def _samples(sheet: Sheet, most_bytes: int) -> Iterator[tuple[list[bytes], int]]:
    """Bands of rows, with their width in cells. They are spread down the sheet, and a small sheet is one band."""
    stride = (sheet.cols + 7) // 8
    width = min(stride, most_bytes // _BAND)
    most_rows = min(most_bytes // width, 1024)
    height = sheet.rows if sheet.rows <= most_rows else _BAND
    bands = 1 if height == sheet.rows else most_rows // _BAND
    for band in range(bands):
        start = (sheet.rows - height) * (2 * band + 1) // (2 * bands) * stride + (stride - width) // 2
        rows = [sheet._bits[at : at + width] for at in range(start, start + height * stride, stride)]
        yield rows, min(sheet.cols, 8 * width)
