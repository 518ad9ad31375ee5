"""Puzzles and their results.

A puzzle and a solution keep their labels in one flat tuple, and make `pieces` and `placements` on demand: building a
hundred small objects would cost more than solving an easy puzzle.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .._base._arguments import instance, one_of, whole
from .._base._errors import InputError, quoted
from .._base._values import Value
from ._figures import Count as Count  # the pickles of version 0.1 look for these two here
from ._figures import Estimate as Estimate
from ._labels import MATCHES, RIM, Edges, Pair, checked_pairs, normal_label, partner, turned

if TYPE_CHECKING:
    from ._drawing._scene import Scene
    from ._joints import Laid

MOST_PIECES = 4096


class _Piece(NamedTuple):
    serial: int
    edges: Edges


class Piece(_Piece):
    """A serial number and four labels, clockwise from the top."""

    __slots__ = ()

    def __new__(cls, serial: int, edges: Iterable[str | int]) -> Piece:
        return cls._make((serial, tuple(normal_label(label, "same") for label in _four(edges, serial))))


class Hint(NamedTuple):
    """That piece lies in that cell, turned clockwise by `turns` quarters if given."""

    row: int
    col: int
    serial: int
    turns: int | None = None


class Placement(NamedTuple):
    """A piece on the board: `edges` are its labels as they lie, after `turns` clockwise quarters."""

    row: int
    col: int
    serial: int
    turns: int
    edges: Edges


class Puzzle(Value):
    """A board of `rows` x `cols` cells and as many pieces, each a `Piece` or just its four labels.

    The two labels of each of `pairs` touch only each other. `rim` is the label of every outer edge.
    """

    _fields = ("rows", "cols", "_serials", "_labels", "hints", "turn", "border", "match", "pairs", "rim")
    __slots__ = (*_fields, "_pieces", "_partners", "_spelling")
    _later_fields = ((), RIM)
    rows: int
    cols: int
    _serials: tuple[int, ...]
    _labels: tuple[str, ...]  # four a piece, each in its one spelling
    hints: tuple[Hint, ...]
    turn: bool
    border: bool
    match: str
    pairs: tuple[Pair, ...]
    rim: str
    _pieces: tuple[Piece, ...]
    _partners: dict[str, str]

    def __init__(
        self,
        rows: int,
        cols: int,
        pieces: Iterable[Piece | Sequence[str | int]],
        *,
        hints: Iterable[Hint] = (),
        turn: bool = True,
        border: bool = True,
        match: str = "same",
        pairs: Iterable[Iterable[str | int]] = (),
        rim: str | int = RIM,
    ) -> None:
        rows, cols = checked_size(rows, cols)
        one_of("match", match, MATCHES)
        serials: dict[int, None] = {}
        labels: list[str] = []
        for number, piece in enumerate(_each("pieces", pieces), 1):
            if number > rows * cols:
                raise InputError(f"a {rows}x{cols} board takes {rows * cols} pieces, but there are more")
            serial, edges = _serial_and_edges(piece, number)
            if serial in serials:
                raise InputError(f"serial {quoted(serial)} is used twice")
            serials[serial] = None
            labels += (normal_label(label, match) for label in edges)
        if len(serials) < rows * cols:
            raise InputError(f"a {rows}x{cols} board takes {rows * cols} pieces, not {len(serials)}")
        checked = tuple(_checked_hint(hint, rows, cols, serials) for hint in _each("hints", hints))
        variants = instance("turn", turn, bool), instance("border", border, bool), match
        rim, paired = normal_label(rim, match), checked_pairs(_each("pairs", pairs), match)
        self._fill(rows, cols, tuple(serials), tuple(labels), checked, *variants, paired, rim)
        if border and self._paired().get(rim, rim) != rim:
            raise InputError(f"the rim's label {quoted(rim)} touches itself, so it cannot be one half of a pair")

    def _paired(self) -> dict[str, str]:
        """The partner of each label that does not touch itself, whether by `pairs` or by `match`."""
        if not hasattr(self, "_partners"):
            pairs = self.pairs
            if self.match == "opposite":
                halves = dict.fromkeys(self._labels)
                if self.rim in halves and partner(self.rim, self.match) not in halves:
                    del halves[self.rim]
                pairs = tuple((label, partner(label, self.match)) for label in halves if label != RIM)
            both_ways = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
            object.__setattr__(self, "_partners", both_ways)
        return self._partners

    def _partner(self, label: str) -> str:
        """The label that may touch this one."""
        return self._paired().get(label, label)

    @property
    def pieces(self) -> tuple[Piece, ...]:
        if not hasattr(self, "_pieces"):
            object.__setattr__(
                self, "_pieces", tuple(map(Piece._make, zip(self._serials, _by_fours(self._labels), strict=True)))
            )
        return self._pieces

    def __repr__(self) -> str:
        return (
            f"Puzzle(rows={self.rows}, cols={self.cols}, pieces={self.pieces!r}, hints={self.hints!r}, "
            f"turn={self.turn}, border={self.border}, match={self.match!r}, pairs={self.pairs!r}, rim={self.rim!r})"
        )

    def _scene(self, placements: Sequence[Laid] | None = None) -> Scene:
        """A picture of these placements, or else of the pieces as they are given."""
        from ._drawing._scene import Scene

        hinted = {hint.serial for hint in self.hints}
        scene = Scene(self.rows, self.cols, placements or (), self._paired(), self.rim, hinted, self._labels)
        if placements is not None:
            return scene
        laid = [(*divmod(at, self.cols), serial, 0, edges) for at, (serial, edges) in enumerate(self.pieces)]
        caption = f"The pieces of a {self.rows}x{self.cols} puzzle, as given"
        return scene._replace(placements=laid, caption=caption, loose=True)

    def _repr_svg_(self) -> str:
        return _svg(self._scene())


class Solution(Value):
    """A full board: `placements` go row by row."""

    _fields = ("rows", "cols", "_serials", "_turns", "_labels")
    __slots__ = (*_fields, "_placements")
    rows: int
    cols: int
    _serials: tuple[int, ...]
    _turns: tuple[int, ...]
    _labels: tuple[str, ...]  # four a cell, as they lie
    _placements: tuple[Placement, ...]

    def __init__(self, rows: int, cols: int, placements: Iterable[Placement]) -> None:
        rows, cols = checked_size(rows, cols)
        given = [instance("a placement", each, Placement) for each in _each("placements", placements)]
        if [(each.row, each.col) for each in given] != [divmod(cell, cols) for cell in range(rows * cols)]:
            raise InputError(f"a solution has one placement for each of its {rows}x{cols} cells, row by row")
        labels = tuple(normal_label(label, "same") for each in given for label in _four(each.edges, each.serial))
        self._fill(rows, cols, tuple(each.serial for each in given), tuple(each.turns for each in given), labels)

    @property
    def placements(self) -> tuple[Placement, ...]:
        if not hasattr(self, "_placements"):
            cells = enumerate(zip(self._serials, self._turns, _by_fours(self._labels), strict=True))
            made = tuple(Placement(cell // self.cols, cell % self.cols, *lying) for cell, lying in cells)
            object.__setattr__(self, "_placements", made)
        return self._placements

    def __repr__(self) -> str:
        return f"Solution(rows={self.rows}, cols={self.cols}, placements={self.placements!r})"

    def _repr_svg_(self) -> str:
        from ._drawing._scene import solved_scene

        return _svg(solved_scene(self.rows, self.cols, self.placements))


class Scored(Value):
    """A board from `best` or `score`: `matched` of its `joints` match. `placements` go row by row, past empty cells."""

    _fields = ("_puzzle", "_cells", "matched")
    __slots__ = (*_fields, "_placements")
    _puzzle: Puzzle
    _cells: tuple[int | None, ...]  # a piece's place in the puzzle times 4, plus its turns; None for an empty cell
    matched: int
    _placements: tuple[Placement, ...]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Scored comes from jigsaw.score or jigsaw.best")

    @property
    def rows(self) -> int:
        return self._puzzle.rows

    @property
    def cols(self) -> int:
        return self._puzzle.cols

    @property
    def joints(self) -> int:
        return 2 * self.rows * self.cols - self.rows - self.cols

    @property
    def placements(self) -> tuple[Placement, ...]:
        if not hasattr(self, "_placements"):
            pieces, cols = self._puzzle.pieces, self.cols
            filled = ((cell, pieces[code // 4], code % 4) for cell, code in enumerate(self._cells) if code is not None)
            made = tuple(
                Placement(*divmod(cell, cols), serial, turns, turned(edges, turns))
                for cell, (serial, edges), turns in filled
            )
            object.__setattr__(self, "_placements", made)
        return self._placements

    def __repr__(self) -> str:
        figures = f"rows={self.rows}, cols={self.cols}, matched={self.matched}, joints={self.joints}"
        return f"Scored({figures}, placements={self.placements!r})"

    def _repr_svg_(self) -> str:
        return _svg(self._puzzle._scene(self.placements))


def _svg(scene: Scene) -> str:
    from ._drawing._svg import to_svg

    return to_svg(scene)


def checked_size(rows: int, cols: int) -> tuple[int, int]:
    rows, cols = whole("rows", rows, 1), whole("cols", cols, 1)
    if rows * cols > MOST_PIECES:
        raise InputError(f"a puzzle has at most {MOST_PIECES:,} pieces, and {quoted(rows)}x{quoted(cols)} is more")
    return rows, cols


def _by_fours(labels: tuple[str, ...]) -> Iterator[Edges]:
    return zip(labels[0::4], labels[1::4], labels[2::4], labels[3::4], strict=True)


def _each(name: str, items: Any) -> Iterator[Any]:
    try:
        iterator: Iterator[Any] = iter(items)
    except TypeError:
        raise InputError(f"{name} must be a sequence, not {quoted(items)}") from None
    return iterator


def _four(edges: Any, serial: int) -> tuple[Any, ...]:
    labels = tuple(_each(f"the labels of piece {quoted(serial)}", edges))
    if len(labels) != 4:
        raise InputError(f"piece {quoted(serial)} must have four labels, not {len(labels)}")
    return labels


def _serial_and_edges(piece: Any, number: int) -> tuple[int, tuple[Any, ...]]:
    parts = tuple(_each(f"piece {number}", piece))
    if len(parts) == 2 and not isinstance(parts[1], str | int):
        return whole("a serial", parts[0]), _four(parts[1], parts[0])
    return number, _four(parts, number)


def _checked_hint(given: Any, rows: int, cols: int, serials: dict[int, None]) -> Hint:
    parts = tuple(_each("a hint", given))
    if len(parts) not in (3, 4):
        raise InputError(f"a hint is a row, a column, a serial and perhaps turns, not {quoted(given)}")
    row, col, serial, turns = Hint(*parts)
    row, col, serial = whole("a hint's row", row), whole("a hint's column", col), whole("a hint's serial", serial)
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(
            f"a hint names cell {quoted(row)},{quoted(col)}, but a {rows}x{cols} board ends at {rows - 1},{cols - 1}"
        )
    if serial not in serials:
        raise InputError(f"a hint names piece {quoted(serial)}, but no piece has that serial")
    if turns is not None:
        turns = one_of("a hint's turns", whole("a hint's turns", turns), range(4))
    return Hint(row, col, serial, turns)
