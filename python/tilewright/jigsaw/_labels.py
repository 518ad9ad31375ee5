"""What a label is, and which label it touches."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, get_args

from .._base._choices import Match
from .._base._errors import InputError, quoted

RIM = "0"
CLOCKWISE = "NESW"
MATCHES: tuple[Match, ...] = get_args(Match)
Edges = tuple[str, str, str, str]
Pair = tuple[str, str]
Halves = str | Pair  # "case", or the two endings


class Spelling(NamedTuple):
    """What a file said that its puzzle does not keep, but that a notice or a link must go by."""

    edge_order: str = CLOCKWISE
    with_plus: frozenset[str] = frozenset()  # the labels that lost their `+` under `match="opposite"`
    motifs_order: str | None = None
    is_link_from_zero: bool = False  # whether its `board_pieces` has a piece 000


AS_USUAL = Spelling()


def spelling_of(puzzle: object) -> Spelling:
    return getattr(puzzle, "_spelling", AS_USUAL)


def normal_label(label: Any, match: str) -> str:
    """The one spelling of a label: `7` for `07`, one space for several, and where halves meet, `x` for `+x`."""
    if not isinstance(label, str):
        if isinstance(label, bool) or not hasattr(label, "__index__"):
            raise InputError(f"a label is a word or a whole number, not {quoted(label)}")
        if abs(number := int(label.__index__())).bit_length() > 4096:
            raise InputError("a label is too large a number: give it as text")
        return str(number)
    if not label.strip() or (not label.isprintable() and any(map(_is_control, label))):
        raise InputError(f"a label is one word or several, with no control characters, not {quoted(label)}")
    label = " ".join(label.split())
    sign, name = (label[0], label[1:]) if label[0] in "+-" else ("", label)
    if name.isascii() and name.isdigit():
        name = name.lstrip("0") or RIM
    elif match == "same":
        return str(label)
    elif not name or name[0] in "+- ":
        raise InputError(f"where halves meet, a label is a word after at most one sign, not {quoted(label)}")
    return f"-{name}" if sign == "-" and name != RIM else str(name)


def _is_control(character: str) -> bool:
    return character < " " or "\x7f" <= character <= "\x9f" or "\ud800" <= character <= "\udfff"


def checked_pairs(given: Iterable[Any], match: str) -> tuple[Pair, ...]:
    """Each pair once, in its labels' one spelling. A label paired with itself is as good as unpaired."""
    pairs: list[Pair] = []
    partners: dict[str, str] = {}
    for pair in given:
        labels = () if isinstance(pair, str | bytes) or not isinstance(pair, Iterable) else tuple(pair)
        if len(labels) != 2:
            raise InputError(f"a pair is two labels, not {quoted(pair)}")
        if match != "same":
            raise InputError("pairs cannot be combined with --match opposite: give every pair, or none")
        one, other = (normal_label(label, match) for label in labels)
        if one != other and one not in partners:
            pairs.append((one, other))
        for label, touches in (one, other), (other, one):
            if (earlier := partners.setdefault(label, touches)) != touches:
                both = f"with {quoted(earlier)} and with {quoted(touches)}"
                raise InputError(f"label {quoted(label)} is in two pairs: {both}")
    return tuple(pairs)


def paired_halves(labels: Collection[str], halves: Halves) -> list[Pair]:
    """The pairs that `--halves` makes of these labels. The other half need not be among them."""
    others = _in_other_case(labels) if isinstance(halves, str) else _with_other_ending(labels, halves)
    return list(
        dict.fromkeys(
            (one, other) if one < other else (other, one) for one, other in others.items() if "" != other != one
        )
    )


def _in_other_case(labels: Collection[str]) -> dict[str, str]:
    others = {label: other for label in labels if (other := label.swapcase()).swapcase() == label}
    lone = {label for label, other in others.items() if other not in others}
    for label in lone:  # `Cat` goes with `cat`, unless either has its exact opposite
        if label != label.lower() == label[0].lower() + label[1:] and label.lower() in lone:
            others[label], others[label.lower()] = label.lower(), label
    return others


def _with_other_ending(labels: Collection[str], endings: Pair) -> dict[str, str]:
    short, long = sorted(endings, key=len)
    # The longer ending comes second and so prevails, where one ends in the other.
    return {
        label: label.removesuffix(one) + other
        for label in labels
        for one, other in ((short, long), (long, short))
        if label.endswith(one)
    }


def partner(label: str, match: str) -> str:
    """The label that may touch this one, by `match` alone."""
    if match == "same" or label == RIM:
        return label
    return label[1:] if label[0] == "-" else f"-{label}"


def flag(name: str, value: str) -> str:
    """A flag that takes labels, as it must be typed in a shell."""
    import shlex

    return f"{name}{'=' if value[0] == '-' else ' '}{shlex.quote(value)}"


def turned(edges: Edges, turns: int) -> Edges:
    """The labels, clockwise from the top, after that many clockwise quarter turns."""
    return edges[-turns % 4], edges[(1 - turns) % 4], edges[(2 - turns) % 4], edges[(3 - turns) % 4]
