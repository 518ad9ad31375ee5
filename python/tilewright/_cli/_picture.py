"""Where a picture goes: to a file of the kind that its name says, or to the terminal."""

import argparse
import os
import shutil
import sys

from .._base._errors import InputError


def add_picture(parser: argparse.ArgumentParser, kinds: tuple[str, ...]) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help=f"a {' or '.join(kinds)} file (default: the terminal)")
    parser.set_defaults(endings=kinds, is_picture=True)


def picture_kind(output: str | None, kinds: tuple[str, ...]) -> str | None:
    """One of `kinds`, or None for the terminal."""
    if output is None or output == "-":
        return None
    if (kind := os.path.splitext(output)[1].lower()) not in kinds:
        raise InputError(f"the picture's name must end in {' or '.join(kinds)}", output)
    return kind


def terminal() -> tuple[int, bool]:
    """Its width, and whether to use colour."""
    wanted = os.environ.get("FORCE_COLOR") or (sys.stdout.isatty() and _takes_colour())
    return min(shutil.get_terminal_size().columns, 1000), bool(wanted) and not os.environ.get("NO_COLOR")


def _takes_colour() -> bool:
    """A Windows console prints colour codes as text until it is asked to obey them."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        system, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        obey_codes = 4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
        if system.GetConsoleMode(console, ctypes.byref(mode)):
            return bool(system.SetConsoleMode(console, mode.value | obey_codes))
    return os.environ.get("TERM") != "dumb"
