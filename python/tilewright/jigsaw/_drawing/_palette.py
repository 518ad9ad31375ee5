"""How each label looks: a colour, and in a large puzzle a badge too, since no one can tell 22 colours apart."""

import colorsys
from collections.abc import Sequence
from typing import NamedTuple

from ..._io._pictures import PAPER, Colour, mixed

# Okabe and Ito's colours, which stay apart under every common colour blindness, and a purple.
_COLOURS = ("e69f00", "56b4e9", "009e73", "f0e442", "0072b2", "d55e00", "cc79a7", "5b2a86")
_RIM = "5f626a"
_NAMED = {
    "red": "d62f2f",
    "orange": "f08c00",
    "yellow": "f0e442",
    "green": "2e9e4f",
    "cyan": "4dd0e1",
    "blue": "1c6fd1",
    "purple": "7b3fa8",
    "magenta": "d6339c",
    "pink": "ffaabb",
    "brown": "8a5a2b",
    "grey": "b4b7bd",
    "gray": "b4b7bd",
    "black": "111111",
    "white": "fafafa",
}
BADGES = 5  # the first of them is none at all


class Look(NamedTuple):
    colour: Colour
    badge: int = 0
    hollow: bool = False  # the second half of a pair

    def ground(self) -> Colour:
        return mixed(self.colour, PAPER, 0.85) if self.hollow else self.colour


def looks(labels: Sequence[str], laid: Sequence[str], partners: dict[str, str], rim: str) -> dict[str, Look]:
    """The halves of a pair share a colour and a badge. Labels that all name colours get those.

    The puzzle's `labels` choose first, so that others which a wrong answer has `laid` change none of their looks.
    """
    first_halves = {label: min(label, partners.get(label, label), key=_order) for label in {*labels, *laid}}
    own = {first_halves[label] for label in labels} - {rim}
    names = sorted(set(first_halves.values()) - {rim}, key=lambda name: (name not in own, _order(name)))
    by_name = {name: _look(at) for at, name in enumerate(names)}
    named = {name: _NAMED.get(name.lower().partition("/")[0], "") for name in own}
    if all(named.values()) and len(set(named.values())) == len(own):
        by_name |= {name: Look(_from_hex(digits)) for name, digits in named.items()}
    by_name[rim] = Look(_from_hex(_RIM))
    return {label: by_name[first]._replace(hollow=label != first) for label, first in first_halves.items()}


def _order(label: str) -> tuple[bool, int, str]:
    return label.startswith("-"), len(label), label


def _look(index: int) -> Look:
    if index < BADGES * len(_COLOURS):
        badge, at = divmod(index, len(_COLOURS))
        return Look(_from_hex(_COLOURS[at]), badge)
    # Steps of the golden ratio keep hues far apart.
    parts = colorsys.hls_to_rgb(index * 0.618034 % 1, (0.7, 0.36, 0.55)[index % 3], 0.6)
    red, green, blue = (round(255 * part) for part in parts)
    return Look((red, green, blue), index % BADGES)


def _from_hex(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue
