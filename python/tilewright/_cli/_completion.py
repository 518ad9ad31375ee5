"""`--completion`: shtab writes a script from the parsers, so pressing Tab starts no Python."""

import shtab

from ._commands import module_of, overview
from ._files import READ, RESUMED

_NAMES = dict.fromkeys((*READ, *RESUMED, "output", "command"), shtab.FILE)
_NAMES |= dict.fromkeys(("out", "out_dir", "save"), shtab.DIRECTORY)


def completion(shell: str) -> str:
    root, parsers = overview()
    for (problem, name), parser in parsers.items():
        command = module_of(problem, name)
        command.add_arguments(parser, problem)
        for _ in range({"check": 2, "validate": 1}.get(name, 0)):  # their files are words that argparse leaves over
            parser.add_argument("words", help="a file")
        for action in parser._actions:  # argparse lists them in no other way
            if action.dest in _NAMES:
                vars(action)["complete"] = _NAMES[action.dest]
    return f"{shtab.complete(root, shell)}\n"
