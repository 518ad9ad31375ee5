"""The words that a keyword may be, as types. `typing.get_args` gives each one's words, to check them at run time."""

from typing import Literal

Strategy = Literal["auto", "canonical"]
Match = Literal["same", "opposite"]
Pattern = Literal["checker", "solid"]
