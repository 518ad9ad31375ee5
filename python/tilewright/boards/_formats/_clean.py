"""A clean contest file, read in bulk.

In such a file the rows of a case are equally long, so its header says where each line must end, and nothing has to be
searched for. Anything unexpected gives None, and the general reader then reads the file or names the fault.

`a2b_hex` is the quickest decoder in the standard library, and takes text and bytes alike. After it, the main cost is
touching fresh memory, so a large input is never copied whole.
"""

from binascii import a2b_hex
from typing import AnyStr

from .._model import MOST_CELLS, Sheet
from ._memory import room_for

_WIDE = 512  # digits: from here, decoding a row costs several times as much as a step of Python
_BLOCK = 1 << 16


def clean_contest(data: bytes | str) -> list[Sheet] | None:
    try:
        if isinstance(data, str):
            return _cases(data, "\r\n", "0") if data.isascii() else None
        return _cases(data, b"\r\n", b"0")
    except ValueError:
        return None


def _cases(data: AnyStr, crlf: AnyStr, zero: AnyStr) -> list[Sheet] | None:
    feed = crlf[1:]
    at = data.index(feed, 0, 20) + 1
    line_end = crlf if data.endswith(crlf, 0, at) else feed
    if not (count := data[: at - len(line_end)]).isdigit():
        return None
    sheets = []
    for _ in range(int(count)):
        start = data.index(feed, at, at + 30) + 1
        header = data[at:start].removesuffix(line_end)
        height, width = header.split()
        if not (height.isdigit() and width.isdigit()) or crlf[:1] in header:
            return None
        rows, cols = int(height), int(width)
        digits = (cols + 3) // 4
        step = digits + len(line_end)
        at = start + rows * step
        if not 0 < rows * cols <= MOST_CELLS or at - len(line_end) > len(data):
            return None
        # The last line of the file may lack its end.
        ends = data[start + step - 1 : at : step]
        if ends != feed * (rows - (at - len(line_end) == len(data))):
            return None
        pad = zero * (digits % 2)
        if at - start <= _BLOCK:
            bits = _block(data[start:at], step, line_end, pad)
        else:
            bits = _large(data, range(start, at, step), line_end, pad)
        stride = (cols + 7) // 8
        if len(bits) != rows * stride:
            return None
        if cols % 4 and any(last & (0xFF >> cols % 8) for last in set(bits[stride - 1 :: stride])):
            return None
        sheets.append(Sheet._trusted(rows, cols, bits))
    return sheets if sheets and len(data) - at < 100 and not data[at:].strip() else None


def _block(lines: AnyStr, step: int, line_end: AnyStr, pad: AnyStr) -> bytes:
    """Whole rows. A line end too many is left in, and so fails the decoding."""
    if isinstance(lines, str):  # bytes.replace is several times quicker
        return _block(lines.encode(), step, line_end.encode(), pad.encode())
    rows, unended = divmod(len(lines), step)
    digits = lines.replace(line_end, pad, rows)
    return a2b_hex(digits + pad if unended else digits)


def _large(data: AnyStr, starts: range, line_end: AnyStr, pad: AnyStr) -> bytes:
    """A block at a time. Through any large region, plain or chequered, a row is the same as one of the two above it:
    where a block begins so, its rows are compared before they are decoded."""
    step, digits = starts.step, starts.step - len(line_end)
    if len(line_end) == 2 and data[starts.start + digits : starts.stop : step].strip(line_end[:1]):
        raise ValueError("a line end lacks its carriage return")
    bits = room_for(len(starts) * ((digits + 1) // 2))
    span = max(_BLOCK // step, 3) * step
    above = two_above = pad[:0]
    row_above = row_two_above = b""
    for at in starts[:: span // step]:
        stop = min(at + span, starts.stop)
        third = data[at + 2 * step : at + 3 * step]
        if digits < _WIDE or not (data.startswith(third, at) or data.startswith(third, at + step)):
            bits.write(_block(data[at:stop], step, line_end, pad))
            continue
        for start in range(at, stop, step):
            line = data[start : start + digits]
            row = row_two_above if line == two_above else row_above if line == above else a2b_hex(line + pad)
            bits.write(row)
            two_above, above = above, line
            row_two_above, row_above = row_above, row
    bits.truncate()
    return bits.getvalue()
