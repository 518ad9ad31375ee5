"""Which pieces a link's letters stand for. Twins have the same letters, and so do the halves of a pair."""

from collections import defaultdict
from collections.abc import Sequence

from ..._base._errors import InputError
from .._labels import Edges, turned
from .._model import Puzzle
from ._url import EMPTY, Link, in_motifs_of, link_letters, piece_numbers

Lying = tuple[int | None, Edges]  # a serial, or None if no piece is left that has these labels; the labels as they lie
Cells = list[Lying | None]  # row by row; None is an empty cell


def link_cells(puzzle: Puzzle, link: Link) -> Cells:
    if len(link.cells) != puzzle.rows * puzzle.cols:
        raise InputError(f"the board has {len(link.cells):,} cells, but the puzzle has {puzzle.rows * puzzle.cols:,}")
    numbers = piece_numbers(link)
    from_zero = 0 in numbers and link.cells[numbers.index(0)] != EMPTY
    places = [number - (not from_zero) for number in numbers]
    codes = link.fields.get("placed", "").split("-")
    # A puzzle that was converted from a link has its letters, but no longer says which pictures they stood for.
    spellings = dict.fromkeys(map(tuple, (in_motifs_of(puzzle, link), link.cells)))
    readings = (_Matching(puzzle, spelt).cells(places, codes) for spelt in spellings)
    return min(readings, key=lambda cells: sum(each[0] is None for each in cells if each))


def decoded(puzzle: Puzzle, code: int) -> Lying:
    """`code` is a piece's place in the puzzle times 4, plus its turns."""
    serial, edges = puzzle.pieces[code // 4]
    return serial, turned(edges, code % 4)


class _Matching:
    def __init__(self, puzzle: Puzzle, spelt: Sequence[str]) -> None:
        self._puzzle, self._spelt, self._letters = puzzle, spelt, link_letters(puzzle)
        self._cells: Cells = [None] * len(spelt)
        self._used: set[int] = set()
        # By letters and then by labels, the serials of the pieces that can lie so, and the turns that it takes.
        self._ways: dict[str, dict[Edges, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
        for serial, edges in puzzle.pieces:
            for turns in range(4):
                lying = turned(edges, turns)
                self._ways[self._letters_of(lying)][lying].setdefault(serial, turns)

    def cells(self, places: Sequence[int], codes: list[str]) -> Cells:
        """`places` may say which piece lies in each cell, and `codes` also how. The letters must agree with them."""
        if exact := self._exact(codes):
            return exact
        puzzle = self._puzzle
        # An empty cell is spelt like a piece with the rim's label all round.
        blank = [
            row * puzzle.cols + col for row, col in puzzle._places if self._spelt[row * puzzle.cols + col] == EMPTY
        ]
        supply = sum(map(len, self._ways[EMPTY].values()))
        filled = [cell for cell, letters in enumerate(self._spelt) if letters != EMPTY]
        filled = sorted(filled + blank) if supply >= (1 if puzzle.reuse else len(blank)) else filled
        hinted = set() if puzzle.reuse else {hint.serial for hint in puzzle.hints}
        by_exactness = sorted(puzzle.hints, key=lambda hint: hint.turns is not None)
        hints = {hint.row * puzzle.cols + hint.col: hint for hint in by_exactness}
        named = {cell: puzzle._serials[at] for cell, at in enumerate(places) if 0 <= at < len(puzzle._serials)}
        for cell in filled:
            if cell in hints:
                self._choose(cell, {hints[cell].serial}, hints[cell].turns)
            elif cell in named:
                self._choose(cell, {named[cell]} - hinted)
        everyone = set(puzzle._serials)
        for among in everyone - hinted, everyone:
            for cell in filled:
                self._choose(cell, among)
        if puzzle.turn and puzzle._paired():
            self._turn_to_fit([cell for cell in filled if cell not in hints or hints[cell].turns is None])
        labels = {letter: label for label, letter in self._letters.items()}
        for cell in filled:
            top, right, bottom, left = (labels.get(letter, f"({letter})") for letter in self._spelt[cell])
            self._cells[cell] = self._cells[cell] or (None, (top, right, bottom, left))
        return self._cells

    def _letters_of(self, edges: Edges) -> str:
        return "".join(map(self._letters.__getitem__, edges))

    def _exact(self, codes: list[str]) -> Cells | None:
        """None if there are no codes, or if the board has been changed in a viewer since they were written."""
        numbers = [int(code) if code.isdecimal() and len(code) < 6 else -1 for code in codes]
        if codes == [""] or max(numbers) >= 4 * len(self._puzzle._serials):
            return None
        cells = [None if number < 0 else decoded(self._puzzle, number) for number in numbers]
        return cells if [self._letters_of(each[1]) if each else EMPTY for each in cells] == [*self._spelt] else None

    def _choose(self, cell: int, among: set[int], hinted_turns: int | None = None) -> None:
        """Fill the cell, if it is empty, with the first unused piece that is turned as it may be and matches most."""
        if self._cells[cell]:
            return
        puzzle, options = self._puzzle, []
        for edges, pieces in self._ways[self._spelt[cell]].items():
            unused = (serial for serial in pieces if serial in among and serial not in self._used)
            serial = min(unused, key=lambda serial: not puzzle.turn and pieces[serial] > 0, default=None)
            if serial is not None:
                wrongly_turned = pieces[serial] > 0 and not puzzle.turn
                if hinted_turns is not None:
                    wrongly_turned = turned(edges, -hinted_turns) != turned(edges, -pieces[serial])
                options.append((wrongly_turned, -self._matches(cell, edges), serial, edges))
        if options:
            _, _, serial, edges = min(options)
            self._cells[cell] = serial, edges
            if not puzzle.reuse:
                self._used.add(serial)

    def _turn_to_fit(self, cells: list[int]) -> None:
        """A piece was chosen before its later neighbours. Each turn made here gains a joint, so the turning ends."""
        has_turned = True
        while has_turned:
            has_turned = False
            for cell in cells:
                for edges, pieces in self._ways[self._spelt[cell]].items():
                    lying = self._cells[cell]
                    if lying and lying[0] in pieces and self._matches(cell, edges) > self._matches(cell, lying[1]):
                        self._cells[cell], has_turned = (lying[0], edges), True

    def _matches(self, cell: int, edges: Edges) -> int:
        """The sides on which a neighbour shows the partner, less those on which it cannot, as far as that is known."""
        puzzle, (row, col), count = self._puzzle, divmod(cell, self._puzzle.cols), 0
        for side, (down, across) in enumerate([(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]):
            if 0 <= down < puzzle.rows and 0 <= across < puzzle.cols:
                other = down * puzzle.cols + across
                ways = [lying[1]] if (lying := self._cells[other]) else self._ways[self._spelt[other]]
                fits = {way[side ^ 2] == puzzle._partner(edges[side]) for way in ways}
                count += (True in fits) - (False in fits)
        return count
