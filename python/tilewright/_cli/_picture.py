"""Where a picture goes: to a file of the kind that its name says, or to the terminal."""

import argparse
import os
import shutil
import sys


def add_picture(parser: argparse.ArgumentParser, kinds: tuple[str, ...]) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help=f"a {' or '.join(kinds)} file (default: the terminal)")
    parser.set_defaults(endings=kinds, is_picture=True)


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
