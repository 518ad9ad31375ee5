"""Puzzles and their results.

A puzzle and a solution keep their labels in one flat tuple, and make `pieces` and `placements` on demand: building a
hundred small objects would cost more than solving an easy puzzle.
"""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, SupportsIndex

from .._base._arguments import instance, one_of
from .._base._choices import Match
from .._base._errors import InputError, quoted
from .._base._pickling import public
from .._base._values import Value
from ._labels import MATCHES, RIM, Edges, Pair, Spelling, checked_pairs, normal_label, partner, turned
from ._outline import Outline, Place, joined, outline_for, places
from ._pieces import (
    IF_TOO_MANY,
    MOST_PIECES,
    Hint,
    Piece,
    Placement,
    checked_hint,
    checked_size,
    each_of,
    four_labels,
    serial_and_edges,
    takes,
)

if TYPE_CHECKING:
    from ._drawing._scene import Scene
    from ._joints import Laid

__all__ = [
    "IF_TOO_MANY",
    "MOST_PIECES",
    "Hint",
    "Piece",
    "Placement",
    "Puzzle",
    "Scored",
    "Solution",
    "checked_size",
    "takes",
]


@public
class Puzzle(Value):
    """A board of `rows` x `cols` cells and its `pieces`: each a `Piece`, or four labels that get the serial 1, 2, 3...

    - `hints` fix pieces in cells.
    - With `turn` false, pieces keep their orientation.
    - With `border` false, outer edges are free. Otherwise they have the label `rim`.
    - With `match="opposite"`, `x` touches only `-x`. The two labels of each of `pairs` touch only each other.
    - `outline` is a string for each row. `.` takes a piece, `#` is no part of the board, and `?` is left empty, as the
      rest of a larger board: an edge that faces it shows any label but the rim's.
    - With `spare`, there may be more pieces than cells.
    - With `reuse`, each piece may be used any number of times, as Wang tiles are.

    >>> corner = jigsaw.Puzzle(2, 2, ["0ab0", "000a", "b000"], outline=["..", ".#"])
    >>> print(jigsaw.format_answer(jigsaw.solve(corner)), end="")
    1 0 a b 0
    2 0 0 0 a
    3 b 0 0 0
    -
    """

    _fields = (
        *("rows", "cols", "_serials", "_labels"),
        *("hints", "turn", "border", "match", "pairs", "rim", "outline", "spare", "reuse"),
    )
    __slots__ = (*_fields, "_pieces", "_partners", "_spelling")
    _later_fields = ((), RIM, None, False, False)
    rows: int
    cols: int
    _serials: tuple[int, ...]
    _labels: tuple[str, ...]  # four a piece, each in its one spelling
    hints: tuple[Hint, ...]
    turn: bool
    border: bool
    match: Match
    pairs: tuple[Pair, ...]
    rim: str
    outline: Outline | None
    spare: bool
    reuse: bool
    _pieces: tuple[Piece, ...]
    _partners: dict[str, str]
    _spelling: Spelling

    def __init__(
        self,
        rows: SupportsIndex,
        cols: SupportsIndex,
        pieces: Iterable[Piece | Iterable[str | SupportsIndex]],
        *,
        hints: Iterable[Hint | Iterable[SupportsIndex | None]] = (),
        turn: bool = True,
        border: bool = True,
        match: Match = "same",
        pairs: Iterable[Iterable[str | SupportsIndex]] = (),
        rim: str | SupportsIndex = RIM,
        outline: Iterable[str] | None = None,
        spare: bool = False,
        reuse: bool = False,
    ) -> None:
        rows, cols = checked_size(rows, cols)
        one_of("match", match, MATCHES)
        shape = outline_for(rows, cols, outline)
        spare, reuse = instance("spare", spare, bool), instance("reuse", reuse, bool)
        cells = len(places(rows, cols, shape)) if shape else rows * cols
        most = MOST_PIECES if spare or reuse else cells
        serials: dict[int, None] = {}
        labels: list[str] = []
        for number, piece in enumerate(each_of("pieces", pieces), 1):
            if number > most:
                if spare or reuse:
                    raise InputError(f"a puzzle has at most {MOST_PIECES:,} pieces, but there are more")
                raise InputError(f"{takes(rows, cols, shape)}, but there are more: {IF_TOO_MANY}")
            serial, edges = serial_and_edges(piece, number)
            if serial in serials:
                raise InputError(f"serial {quoted(serial)} is used twice")
            serials[serial] = None
            labels += (normal_label(label, match) for label in edges)
        if reuse and not serials:
            raise InputError("a puzzle needs at least one piece")
        if len(serials) < cells and not reuse:
            raise InputError(f"{takes(rows, cols, shape)}, not {len(serials):,}")
        checked = tuple(checked_hint(hint, rows, cols, shape, serials) for hint in each_of("hints", hints))
        variants = instance("turn", turn, bool), instance("border", border, bool), match
        rim, paired = normal_label(rim, match), checked_pairs(each_of("pairs", pairs), match)
        self._fill(rows, cols, tuple(serials), tuple(labels), checked, *variants, paired, rim, shape, spare, reuse)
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
    def _places(self) -> tuple[Place, ...]:
        """The row and column of each cell that takes a piece, by the cell's number."""
        return places(self.rows, self.cols, self.outline)

    @property
    def _joints(self) -> tuple[tuple[int, int, int], ...]:
        """Each joint once: a cell, its side (1 for right, 2 for bottom), and the cell on that side."""
        return joined(self.rows, self.cols, self.outline)

    def _replace(self, **changes: Any) -> "Puzzle":
        """A new puzzle, checked, with other values for some of the constructor's arguments."""
        return Puzzle(**{name: getattr(self, name) for name in _ARGUMENTS} | changes)

    def _with_pieces(self, serials: tuple[int, ...], labels: tuple[str, ...]) -> "Puzzle":
        """The same board and variants with other pieces, unchecked."""
        other = self._trusted(self.rows, self.cols, serials, labels, *_variants_of(self))
        if hasattr(self, "_spelling"):
            object.__setattr__(other, "_spelling", self._spelling)
        return other

    @property
    def pieces(self) -> tuple[Piece, ...]:
        if not hasattr(self, "_pieces"):
            object.__setattr__(
                self, "_pieces", tuple(map(Piece._make, zip(self._serials, _by_fours(self._labels), strict=True)))
            )
        return self._pieces

    def __repr__(self) -> str:
        return f"Puzzle({', '.join(f'{name}={getattr(self, name)!r}' for name in _ARGUMENTS)})"

    def _scene(self, placements: "Sequence[Laid] | None" = None) -> "Scene":
        """A picture of these placements, or else of the pieces as they are given."""
        from ._drawing._scene import Scene, laid_apart

        scene = Scene(self.rows, self.cols, self.outline, placements or (), self._paired(), self.rim, (), self._labels)
        if placements is None:
            scene = laid_apart(scene, self.pieces)
        elif self.reuse:  # a hint is then about its cell, and not about the piece's other copies
            hints: set[tuple[object, ...]] = {hint[:3] for hint in self.hints}
            return scene._replace(hinted={each[:2] for each in placements if each[:3] in hints})
        serials = {hint.serial for hint in self.hints}
        return scene._replace(hinted={each[:2] for each in scene.placements if each[2] in serials})

    def _repr_svg_(self) -> str:
        return _svg(self._scene())


_ARGUMENTS = ("rows", "cols", "pieces", *Puzzle._fields[4:])
_variants_of = attrgetter(*Puzzle._fields[4:])


@public
class Solution(Value):
    """A full board of `rows` x `cols`. `placements` go row by row, over the cells of the `outline` that take a piece.

    >>> solution = jigsaw.solve(jigsaw.Puzzle(1, 3, ["0000"], outline=[".#."], reuse=True))
    >>> [(each.row, each.col) for each in solution.placements]
    [(0, 0), (0, 2)]
    """

    _fields = ("rows", "cols", "_serials", "_turns", "_labels", "outline")
    __slots__ = (*_fields, "_placements")
    _later_fields = (None,)
    rows: int
    cols: int
    _serials: tuple[int, ...]
    _turns: tuple[int, ...]
    _labels: tuple[str, ...]  # four a cell, as they lie
    outline: Outline | None
    _placements: tuple[Placement, ...]

    def __init__(
        self,
        rows: SupportsIndex,
        cols: SupportsIndex,
        placements: Iterable[Placement],
        *,
        outline: Iterable[str] | None = None,
    ) -> None:
        rows, cols = checked_size(rows, cols)
        shape = outline_for(rows, cols, outline)
        given = [instance("a placement", each, Placement) for each in each_of("placements", placements)]
        if tuple((each.row, each.col) for each in given) != places(rows, cols, shape):
            cells = "`.` of its outline" if shape else f"of its {rows}x{cols} cells"
            raise InputError(f"a solution has one placement for each {cells}, row by row")
        labels = tuple(normal_label(label, "same") for each in given for label in four_labels(each.edges, each.serial))
        serials, turns = tuple(each.serial for each in given), tuple(each.turns for each in given)
        self._fill(rows, cols, serials, turns, labels, shape)

    @property
    def placements(self) -> tuple[Placement, ...]:
        if not hasattr(self, "_placements"):
            cells = places(self.rows, self.cols, self.outline)
            lying = zip(cells, self._serials, self._turns, _by_fours(self._labels), strict=True)
            made = tuple(Placement(*place, serial, turns, edges) for place, serial, turns, edges in lying)
            object.__setattr__(self, "_placements", made)
        return self._placements

    def __repr__(self) -> str:
        shape = f", outline={self.outline!r}" if self.outline else ""
        return f"Solution(rows={self.rows}, cols={self.cols}, placements={self.placements!r}{shape})"

    def _repr_svg_(self) -> str:
        from ._drawing._scene import solved_scene

        return _svg(solved_scene(self.rows, self.cols, self.outline, self.placements))


@public
class Scored(Value):
    """A board from `best` or `score`: `matched` of its `joints` match. `placements` go row by row, past empty cells.

    `rows`, `cols` and `outline` are the puzzle's.

    >>> board = jigsaw.best(jigsaw.Puzzle(1, 3, ["0a00", "0b0a", "000c"]))
    >>> board.matched, board.joints, len(board.placements)
    (1, 2, 3)
    """

    _fields = ("_puzzle", "_cells", "matched")
    __slots__ = (*_fields, "_placements")
    _puzzle: Puzzle
    _cells: tuple[int | None, ...]  # by cell number: a piece's place times 4, plus its turns; None if it is empty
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
    def outline(self) -> Outline | None:
        return self._puzzle.outline

    @property
    def joints(self) -> int:
        return len(self._puzzle._joints)

    @property
    def placements(self) -> tuple[Placement, ...]:
        if not hasattr(self, "_placements"):
            pieces, cells = self._puzzle.pieces, self._puzzle._places
            filled = ((cell, pieces[code // 4], code % 4) for cell, code in enumerate(self._cells) if code is not None)
            made = tuple(
                Placement(*cells[cell], serial, turns, turned(edges, turns)) for cell, (serial, edges), turns in filled
            )
            object.__setattr__(self, "_placements", made)
        return self._placements

    def __repr__(self) -> str:
        figures = f"rows={self.rows}, cols={self.cols}, matched={self.matched}, joints={self.joints}"
        return f"Scored({figures}, placements={self.placements!r})"

    def _repr_svg_(self) -> str:
        return _svg(self._puzzle._scene(self.placements))


def _svg(scene: "Scene") -> str:
    from ._drawing._svg import to_svg

    return to_svg(scene)


def _by_fours(labels: tuple[str, ...]) -> Iterator[Edges]:
    return zip(labels[0::4], labels[1::4], labels[2::4], labels[3::4], strict=True)
