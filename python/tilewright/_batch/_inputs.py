"""Finding the inputs of `batch`."""

from __future__ import annotations

import fnmatch
import os
from collections.abc import Iterator, Sequence
from operator import attrgetter

STANDARD_INPUT = "-"

_Files = Sequence[os.stat_result]


def find_inputs(paths: Sequence[str], patterns: Sequence[str], outputs: Sequence[str]) -> dict[str, str]:
    """Each input's name (its path, normalised) and its path, in order and once each, without the run's `outputs`.

    A path that cannot be read is an input too, so that it gets a line that says why.
    """
    found: dict[str, str] = {}
    seen = set()  # absolute names: `a.txt` and `/here/a.txt` are one input
    own = [os.stat(path) for path in outputs if os.path.exists(path)]
    for path in paths:
        name, absolute = normalised(path), normalised(os.path.abspath(path))
        if path != STANDARD_INPUT and os.path.isdir(path):
            in_name, in_absolute = "" if name == "." else _as_folder(name), _as_folder(absolute)
            in_path = os.path.join(path, "")
            within = _walk(path, "", patterns, own, ())
            entries = [(in_name + each or name, in_absolute + each, in_path + each) for each in within]
        else:
            entries = [] if _is_among(path, own) else [(name, absolute, path)]
        for each_name, each_absolute, each_path in entries:
            if each_absolute not in seen:
                seen.add(each_absolute)
                found[each_name] = each_path
    return found


def normalised(path: str) -> str:
    return os.path.normpath(path).replace(os.sep, "/")


def _as_folder(name: str) -> str:
    return name.removesuffix("/") + "/"


def _is_among(path: str, files: _Files) -> bool:
    try:
        status = os.stat(path)
    except OSError:
        return False
    return any(os.path.samestat(status, file) for file in files)


def _walk(folder: str, prefix: str, patterns: Sequence[str], own: _Files, above: _Files) -> Iterator[str]:
    """The paths of the files below `folder`, each after `prefix`. Links are followed, unless they lead back up."""
    try:
        here = os.stat(folder)
        if any(os.path.samestat(here, each) for each in above):
            return
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=attrgetter("name"))
    except OSError:
        yield prefix.removesuffix("/")
        return
    inodes = {file.st_ino for file in own}
    for entry in entries:
        if entry.name.startswith("."):
            continue
        relative = prefix + entry.name
        is_link = entry.is_symlink()
        if os.path.isdir(entry) if is_link else entry.is_dir():
            yield from _walk(entry.path, f"{relative}/", patterns, own, (*above, here))
        elif patterns and not any(_matches(relative, entry.name, pattern) for pattern in patterns):
            continue
        elif is_link:
            if (os.path.isfile(entry) or not os.path.exists(entry)) and not _is_among(entry.path, own):
                yield relative
        elif entry.is_file() and not (entry.inode() in inodes and _is_among(entry.path, own)):
            yield relative  # no pipe or device, which could block for ever


def _matches(relative: str, name: str, pattern: str) -> bool:
    """A pattern with a slash is for the path within the folder, and one without for the name at any depth."""
    if "/" not in pattern:
        return fnmatch.fnmatch(name, pattern)
    return fnmatch.fnmatch(relative, pattern) or fnmatch.fnmatch(relative, pattern.replace("**/", ""))
