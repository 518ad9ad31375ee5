"""The `json` format: that of eternity2.dev, with keys of our own so that it holds any puzzle."""

import json
import re
from itertools import islice
from typing import Any

from ..._base._arguments import instance, one_of, whole
from ..._base._errors import InputError, counted, quoted
from ..._io._lines import MOST_TITLES, Lines, skip_titles, whole_number
from ..._io._text import Notify
from .._labels import normal_label
from .._model import MOST_PIECES, Hint, Puzzle, checked_size
from .._outline import checked_outline, outline_for
from ._draft import Draft, counting, given_size
from ._losses import label_number
from ._mistakes import MANY, TAKE_MANY
from ._options import Reading

_VARIANTS = ("turn", "border", "match", "pairs", "rim", "spare", "reuse")
_KEYS = ("width", "height", "pieces", "hints", "serials", "outline", *_VARIANTS)
_HINT_KEYS = ("pos", "piece", "rot")
_SYNONYMS = {"clues": ["hints"], "position": ["pos"], "halves": ["pairs"]} | {
    key: ["rot", "turn"] for key in ("rotation", "rotate", "turns")
}
_MOST_VALUES = 1_000_000  # once loaded, each takes many times its share of the file
_LARGEST_EXACT = 2**53  # beyond it, JavaScript rounds a number


def read_json(text: str, start: int, reading: Reading, notify: Notify) -> Draft:
    """The object, or the bare list of pieces, that begins at `start`. Only titles and comments may come before it."""
    skip_titles(list(islice(Lines(text[:start], 100), MOST_TITLES + 1)), notify)
    is_list = isinstance(value := load_json(text, start), list) and all(isinstance(each, list) for each in value)
    if isinstance(value, list) and value[1:] and all(isinstance(each, dict) and "pieces" in each for each in value):
        raise InputError(f"this is a list of puzzles: {TAKE_MANY} as JSON Lines, with just a puzzle on each line")
    fields = {"pieces": value} if is_list else _object(value, "the file", _KEYS, notify)
    pieces = _list(fields, "pieces")
    outline = checked_outline(fields["outline"]) if "outline" in fields else None
    size = checked_size(len(outline), len(outline[0])) if outline else None
    if "width" in fields or "height" in fields:
        size = checked_size(_whole(fields, "height", "the file", 1), _whole(fields, "width", "the file", 1))
    if not (size or reading.size or reading.outline or is_list):
        raise InputError('the file has no "width" and no "height": add them, or give --size ROWSxCOLS')
    if size:
        outline = outline_for(*size, outline)
    rows, cols = size or given_size(None, reading, lambda _: None) or (0, 0)
    serials = counting(len(pieces))
    if "serials" in fields:
        serials = tuple(whole("a serial", unquoted(each)) for each in _list(fields, "serials"))
    if len(serials) != len(pieces):
        raise InputError(f"there are {counted(len(serials), 'serial')} for {counted(len(pieces), 'piece')}")
    labels = [label for index, piece in enumerate(pieces) for label in _labels(piece, index, serials[index])]
    hints = _list(fields, "hints") if "hints" in fields and reading.file_hints else []
    settings = (
        Reading(**{key: fields[key] for key in _VARIANTS if key in fields})
        .checked()
        ._replace(
            hints=[_hint(each, f"hints[{index}]", serials, rows, cols, notify) for index, each in enumerate(hints)],
            outline=outline,
        )
    )
    return Draft(size, serials, labels, lambda _: None, settings)


def _labels(piece: Any, index: int, serial: int) -> list[str]:
    if not isinstance(piece, list) or len(piece) != 4:
        raise InputError(f"pieces[{index}] must be a list of four labels, not {quoted(piece)}")
    try:
        return [normal_label(value, "same") for value in piece]
    except InputError as error:
        raise InputError(f"piece {quoted(serial)}: {error}") from None


def load_json(text: str, start: int) -> Any:
    """What begins at `start`, with `7.0` as 7."""
    if sum(map(text.count, "[{,")) > _MOST_VALUES:
        raise InputError(f"this JSON holds far more values than a puzzle, which has at most {MOST_PIECES:,} pieces")
    # No string runs over a line end, so a line that begins with # is a comment. Lines keep their numbers.
    body = "\n" * text.count("\n", 0, start) + re.sub(r"(?m)^[ \t]*+(?:#.*|```\s*+\Z)", "", text[start:])
    body = body.rstrip(" \t\n")  # so that what is lacking at the end is lacking on the last line
    try:
        return json.loads(body, object_pairs_hook=_unique_keys, parse_float=_float)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and body[error.pos] == "{" and '"pieces"' in body:
            raise InputError(f"{MANY}: {TAKE_MANY}, with a puzzle a line", line=error.lineno) from None
        raise InputError(f"this is not valid JSON: {_fault_of(error)}", line=error.lineno) from None
    except RecursionError:
        raise InputError("this JSON is nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a number in this JSON has too many digits") from None


def _fault_of(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 1]
    if not found:
        return "it ends here, before its brackets are closed"
    if error.msg.startswith("Unterminated") or (error.msg.startswith("Invalid control") and found == "\n"):
        return "the line ends inside a string"
    return f"{error.msg.removesuffix(' at')}, column {error.colno}"


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields and key in (*_KEYS, *_HINT_KEYS):
            raise InputError(f"the key {quoted(key)} appears twice in one object")
        fields[key] = value
    return fields


def _float(text: str) -> int | float:
    number = whole_number(text)
    return float(text) if number is None else number


def _object(value: Any, name: str, keys: tuple[str, ...], notify: Notify) -> dict[str, Any]:
    """Its known keys, but for those that are null."""
    if not isinstance(value, dict):
        raise InputError(f"{name} must be a JSON object with the keys {', '.join(keys[:3])}, not {quoted(value)}")
    for key in islice((key for key in value if key not in keys), 1000):
        if meant := _near_miss(key, keys):
            notify(f'skipped the key {quoted(key)} in {name}: did you mean "{meant}"?')
        elif value[key] is True:
            notify(f"skipped the key {quoted(key)} in {name}, which is true: if it is a rule, the answer ignores it")
    return {key: value[key] for key in keys if value.get(key) is not None}


def _near_miss(key: str, keys: tuple[str, ...]) -> str | None:
    from difflib import get_close_matches

    spelt = key[:30].lower().strip()
    near = get_close_matches(spelt, keys, cutoff=0.72) or [each for each in _SYNONYMS.get(spelt, ()) if each in keys]
    return near[0] if near else None


def unquoted(value: Any) -> Any:
    """The value, with `"7"` as 7."""
    number = whole_number(value) if isinstance(value, str) else None
    return value if number is None else number


def _whole(fields: dict[str, Any], key: str, name: str, least: int) -> int:
    if key not in fields:
        raise InputError(f'{name} has no "{key}"')
    return whole(f'"{key}" in {name}', unquoted(fields[key]), least)


def _list(fields: dict[str, Any], key: str) -> list[Any]:
    if key not in fields:
        raise InputError(f'the file has no "{key}"')
    return instance(f'"{key}"', fields[key], list)


def _hint(value: Any, name: str, serials: tuple[int, ...], rows: int, cols: int, notify: Notify) -> Hint:
    fields = _object(value, name, _HINT_KEYS, notify)
    cell, piece = _whole(fields, "pos", name, 0), _whole(fields, "piece", name, 0)
    for key, index, count in ("pos", cell, rows * cols), ("piece", piece, len(serials)):
        if index >= count:
            raise InputError(f'"{key}" in the hint {name} runs from 0 to {count - 1}, not {quoted(index)}')
    turns = one_of(f'"rot" in {name}', _whole(fields, "rot", name, 0), range(4)) if "rot" in fields else None
    return Hint(cell // cols, cell % cols, serials[piece], turns)


def write_json(puzzle: Puzzle) -> str:
    """The keys that eternity2.dev requires, and then our own where they are needed."""
    index = {serial: at for at, serial in enumerate(puzzle._serials)}
    values = {label: _value(label) for label in {*puzzle._labels} - {puzzle.rim}}
    numbers = [value for value in values.values() if isinstance(value, int)]
    fields = {
        "name": "tilewright",
        "width": puzzle.cols,
        "height": puzzle.rows,
        "numColors": max([len(values), *numbers]),  # the site takes its labels to run from 1 to this
        "pieces": [list(map(_value, piece.edges)) for piece in puzzle.pieces],
        "hints": [
            {"pos": row * puzzle.cols + col, "piece": index[serial], **({} if turns is None else {"rot": turns})}
            for row, col, serial, turns in puzzle.hints
        ],
    }
    for key, value, default in (
        ("serials", puzzle._serials, counting(len(index))),
        ("turn", puzzle.turn, True),
        ("border", puzzle.border, True),
        ("match", puzzle.match, "same"),
        ("pairs", [list(map(_value, pair)) for pair in puzzle.pairs], []),
        ("rim", _value(puzzle.rim), 0),
        ("outline", puzzle.outline, None),
        ("spare", puzzle.spare, False),
        ("reuse", puzzle.reuse, False),
    ):
        if value != default:
            fields[key] = value
    # A piece, a hint or a pair takes one line. No JSON string holds a line break, so this only moves white space.
    return re.sub(r"(,?)\n(?: {6}| {4}(?=[\]}]))", lambda found: found[1] and ", ", json.dumps(fields, indent=2)) + "\n"


def _value(label: str) -> str | int:
    number = label_number(label, _LARGEST_EXACT)
    return label if number is None else number
