"""Ways to make a file of sheets smaller or plainer."""

from collections.abc import Iterator

from .._model import Sheet

File = list[Sheet]
_MOST_TO_POLISH = 256  # cells, where they are tidied one by one


def _halved(sheet: Sheet) -> Sheet:
    if sheet.cols > max(4, sheet.rows):
        return without_cols(sheet, 0, (sheet.cols + 4) // 8 * 4)
    return without_rows(sheet, 0, sheet.rows // 2)


def without_rows(sheet: Sheet, first: int, rows: int) -> Sheet:
    values = sheet._row_values()
    return Sheet._from_row_values(values[:first] + values[first + rows :], sheet.cols)


def without_cols(sheet: Sheet, first: int, cols: int) -> Sheet:
    after = sheet.cols - first - cols
    values = [value >> after + cols << after | value & (1 << after) - 1 for value in sheet._row_values()]
    return Sheet._from_row_values(values, sheet.cols - cols)


def _gaps(length: int, unit: int) -> Iterator[tuple[int, int]]:
    """Runs to take out, as start and width: all but one unit, then ever narrower. In a long line, only its ends."""
    units = length // unit
    widths = {units - 1, 2, *((units + (1 << shift) - 1) >> shift for shift in range(1, 11))}
    for width in sorted((width * unit for width in widths if 0 < width < units), reverse=True):
        inner = range(1, length - width) if length <= 24 else range(width, length - width, width)
        for first in (length - width, 0, *(inner if len(inner) <= 24 else ())):
            yield first, width


def fewer_cases(case: File) -> Iterator[File]:
    for first, width in _gaps(len(case), 1):
        yield case[:first] + case[first + width :]


def smaller_sheets(case: File) -> Iterator[File]:
    yield [Sheet._from_row_values([0], 4)] * len(case)
    yield list(map(_halved, case))
    for at, sheet in enumerate(case):
        for smaller in _crops(sheet):
            yield [*case[:at], smaller, *case[at + 1 :]]


def _crops(sheet: Sheet) -> Iterator[Sheet]:
    by_rows = [(width / sheet.rows, without_rows, first, width) for first, width in _gaps(sheet.rows, 1)]
    by_cols = [(width / sheet.cols, without_cols, first, width) for first, width in _gaps(sheet.cols, 4)]
    for _, without, first, width in sorted(by_rows + by_cols, key=lambda cut: -cut[0]):
        yield without(sheet, first, width)
    for left in (1, 2, 3) if sheet.cols > 4 else ():
        yield without_cols(without_cols(sheet, 0, left), sheet.cols - 4, 4 - left)


def blanker_sheets(case: File) -> Iterator[File]:
    for at, sheet in enumerate(case):
        values = sheet._row_values()
        candidates = [[0] * sheet.rows]
        if sheet.rows * sheet.cols <= _MOST_TO_POLISH:
            for mask in (-1, *(1 << col for col in range(sheet.cols))):
                candidates += ([*values[:row], value & ~mask, *values[row + 1 :]] for row, value in enumerate(values))
        for blanker in candidates:
            yield [*case[:at], Sheet._from_row_values(blanker, sheet.cols), *case[at + 1 :]]
