"""The `npy` format, without NumPy: a header that is a Python literal, then the cells. Nothing is ever unpickled."""

import array
import re
import struct
import sys
from contextlib import suppress
from typing import Any

from ..._base._errors import InputError, quoted
from ..._io._text import Notify
from .._model import Sheet, check_size
from ._options import Choice

_MAGIC = b"\x93NUMPY"
_LONGEST_HEADER = 10_000
_UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}
_CODES = dict(
    zip(("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"), "BbhiqBHIQefd", strict=True)
)
_OTHER_KINDS = {"c": "complex numbers", "O": "Python objects", "U": "text", "S": "text", "M": "dates", "[": "records"}
_FLOAT = {4: "f", 8: "d"}
_NATIVE = "<" if sys.byteorder == "little" else ">"


def read_npy(data: bytes, choice: Choice | None, notify: Notify) -> Sheet:
    header, start = _header(data)
    descr = _field(header, "descr", r"""['"]([^'"]*)['"]|(\[.*\])""")
    if not (kind := re.fullmatch(r"([<>|=]?)(b1|[iu][1248]|f[248])", descr)):
        raise _wrong_type(descr)
    shape = _field(header, "shape", r"\(((?:\s*+[0-9]{1,30}+L?\s*+,?)*+)\s*\)")
    sides = list(map(int, re.findall("[0-9]+", shape)))
    if len(sides) != 2 or 0 in sides:
        raise InputError(f"a sheet has 2 dimensions, each 1 or more, but this array's shape is ({shape[:60]})")
    (rows, cols), width = sides, int(kind[2][1])
    check_size(rows, cols)
    wanted, found = rows * cols * width, len(data) - start
    if found != wanted:
        fault = "is cut short" if found < wanted else "has more after its array"
        raise InputError(f"the file {fault}: {rows} x {cols} cells take {wanted:,} bytes, and it holds {found:,}")
    cells = _view(memoryview(data)[start:], _UNSIGNED[width])
    if _field(header, "fortran_order", "(True|False)") == "True":
        cells = _by_rows(cells, rows, cols)
    order = kind[1] if kind[1] in ("<", ">") else _NATIVE
    # An integer is zero or not whatever its sign and its byte order. NaN is an error whatever is chosen.
    numbers = _floats(cells, order) if kind[2][0] == "f" else cells
    sheet = Sheet.from_array(_view(numbers, numbers.format, (rows, cols)))
    if choice is None:
        return sheet
    named = bytes(map(_patterns(choice.numbers(), order + _CODES[kind[2]]).__contains__, cells))
    choice.check_found(1 in named, notify)
    return Sheet.from_array(_view(named if choice.colour else named.translate(b"\1" + bytes(255)), "B", (rows, cols)))


def _patterns(numbers: set[float], code: str) -> set[int]:
    """How the file stores these numbers, as unsigned integers. One that its type cannot hold is in no cell."""
    patterns = set()
    for number in (*numbers, *[-0.0] * (0 in numbers)):
        with suppress(struct.error, OverflowError):
            stored = struct.pack(code, int(number) if number % 1 == 0 and code[1] not in "efd" else number)
            patterns.add(int.from_bytes(stored, sys.byteorder))
    return patterns


def _wrong_type(descr: str) -> InputError:
    if re.fullmatch(r".?f1[026]", descr):
        return InputError(
            f"the cells are of the type longdouble ({descr}), whose bits depend on the machine that saved them: "
            "convert the array with array.astype(float), and save it again"
        )
    kind = _OTHER_KINDS.get(descr.lstrip("<>|=")[:1], "of an unknown type")
    return InputError(
        f"a sheet's cells are booleans, integers or floats, but these are {kind} ({quoted(descr)}): "
        "save a comparison instead, such as array != 0"
    )


def _header(data: bytes) -> tuple[str, int]:
    """Its text, and where the cells start."""
    if not data.startswith(_MAGIC):
        raise InputError("this is not a NumPy .npy file")
    if data[6:7] not in (b"\1", b"\2", b"\3"):
        raise InputError("this .npy file is damaged, or of a version after 3")
    at = 10 if data[6] == 1 else 12
    start = at + int.from_bytes(data[8:at], "little")
    if start > min(len(data), _LONGEST_HEADER):
        raise InputError("the header of this .npy file is cut short or too long")
    return data[at:start].decode("latin-1"), start


def _field(header: str, key: str, value: str) -> str:
    if not (found := re.search(rf"""['"]{key}['"]\s*:\s*(?:{value})""", header)):
        raise InputError(f"the header of this .npy file is damaged: it has no valid {key}")
    return found[found.lastindex or 0]


def _view(cells: Any, code: Any, *shape: tuple[int, int]) -> Any:
    return memoryview(cells).cast("B").cast(code, *shape)


def _by_rows(cells: memoryview, rows: int, cols: int) -> Any:
    """Cells stored column by column, copied a line at a time along the longer side."""
    ordered = _view(bytearray(cells.nbytes), cells.format)
    for line in range(min(rows, cols)):
        if rows < cols:
            ordered[line * cols : (line + 1) * cols] = cells[line::rows]
        else:
            ordered[line::cols] = cells[line * rows : (line + 1) * rows]
    return ordered


def _floats(cells: memoryview, order: str) -> Any:
    """In a form that `memoryview` knows: this machine's byte order, and no half precision."""
    if cells.itemsize == 2:
        every_half = struct.unpack(f"{order}65536e", array.array("H", range(65536)))
        return memoryview(array.array("f", map(every_half.__getitem__, cells)))
    if order == _NATIVE:
        return _view(cells, _FLOAT[cells.itemsize])
    swapped = array.array(_FLOAT[cells.itemsize], cells.tobytes())
    swapped.byteswap()
    return memoryview(swapped)
