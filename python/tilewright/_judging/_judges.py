"""How each contest judge calls a checker, and how it wants the verdict. Exported to judges, so kept to Python 3.8.

The conventions are those of problemtools (`judge/validate.py`), DOMjudge (`judgedaemon.main.php`), testlib
(`registerTestlibCmd` and `InStream::quit`) and CMS (`grading/steps/trusted.py`).
"""

# ruff: noqa: UP035, UP045
from __future__ import annotations

import contextlib
import os
import sys
from typing import Callable, NamedTuple, Optional

from .._base._errors import InputError, TilewrightError, describe, quoted
from .._io._decoding import decode

# From an answer's text to its first fault: "" if it has none, and None for `impossible`, which only the jury or a
# search can settle. It raises `InputError` where the text is unreadable.
Referee = Callable[[str], Optional[str]]
RefereeFor = Callable[[str], Referee]  # from the name of an input file

USAGE = {
    "kattis": "INPUT JURY_ANSWER FEEDBACK_DIR [FLAG...] < OUTPUT",
    "testlib": "[--testset NAME] [--group NAME] INPUT OUTPUT JURY_ANSWER [REPORT [-appes]]",
    "cms": "INPUT JURY_ANSWER OUTPUT [WORD...]",
}
KATTIS_ACCEPTED, KATTIS_REJECTED = 42, 43
NOT_IMPOSSIBLE = "the answer is `impossible`, but the puzzle has a solution"

_TESTLIB = {
    "right": (0, "accepted"),
    "wrong": (1, "wrong-answer"),
    "unreadable": (2, "presentation-error"),
    "failure": (3, "fail"),
}
_BAD_INPUT, _INTERNAL_FAULT = 2, 70  # both are "the checker failed" to Kattis and to CMS
_LONGEST_FILE = 32 << 20  # four times Kattis's limit on output, and little enough to decode in any judge's memory


class Ruling(NamedTuple):
    kind: str  # right, wrong or unreadable; or failure, which is ours or the jury's
    reason: str = ""

    def line(self) -> str:
        return _ascii_line(f"{self.kind}: {self.reason}" if self.reason else self.kind)


class Reply(NamedTuple):
    code: int
    stdout: str = ""
    stderr: str = ""


def reply(judge: str, words: list[str], referee_for: RefereeFor) -> Reply:
    """Answer a judge's call. The files that it asks for are written, and no failure looks like a verdict."""
    try:
        return {"kattis": _kattis, "testlib": _testlib, "cms": _cms}[judge](words, referee_for)
    except BaseException as error:  # a Rust panic is no `Exception`
        return failed(judge, error)


def failed(judge: str, error: BaseException) -> Reply:
    if isinstance(error, KeyboardInterrupt):
        raise error
    code = _BAD_INPUT if isinstance(error, (TilewrightError, OSError, MemoryError)) else _INTERNAL_FAULT
    return Reply(_TESTLIB["failure"][0] if judge == "testlib" else code, "", Ruling("failure", describe(error)).line())


def run_checker(judge: str, referee_for_text: Callable[[str], Referee]) -> int:
    """The whole of an exported checker's run."""

    def referee_for(file: str) -> Referee:
        try:
            return referee_for_text(_text_of(file))
        except InputError as error:
            error.path = error.path or file
            raise

    code, stdout, stderr = reply(judge, sys.argv[1:], referee_for)
    for descriptor, text in ((1, stdout), (2, stderr)):
        with contextlib.suppress(OSError):  # a traceback would exit with 1, which is testlib's "wrong answer"
            os.write(descriptor, text.encode())
    return code


def _kattis(words: list[str], referee_for: RefereeFor) -> Reply:
    given, jury, feedback = _three_files("kattis", words)  # the problem's own flags follow, and none applies
    ruling = _rule(referee_for, given, "-", jury)
    _write(os.path.join(feedback, "judgemessage.txt"), ruling.line())
    return Reply(KATTIS_ACCEPTED if ruling.kind == "right" else KATTIS_REJECTED)


def _cms(words: list[str], referee_for: RefereeFor) -> Reply:
    """The contestant sees the first line of standard error, so the reason, which may give a count away, comes after."""
    given, jury, output = _three_files("cms", words)  # the task type BatchAndOutput adds `batch` or `outputonly`
    ruling = _rule(referee_for, given, output, jury)
    score, stock = ("1.0", "success") if ruling.kind == "right" else ("0.0", "wrong")
    return Reply(0, f"{score}\n", f"translate:{stock}\n{cms_note(ruling.line())}")


def cms_note(text: str) -> str:
    """CMS 1.5.1 reads no further than the first line. Later versions keep such lines for administrators."""
    return "".join(_ascii_line(f"ADMIN_MESSAGE: {line}") for line in text.splitlines())


def _testlib(words: list[str], referee_for: RefereeFor) -> Reply:
    files, rest = [], iter(words)
    for word in rest:
        if word not in ("--testset", "--group"):
            files.append(word)
        elif next(rest, None) is None:
            raise InputError(f"expected a name after {word}")
    given, output, jury = _three_files("testlib", files)
    if files[4:] not in ([], ["-appes"], ["-APPES"]):
        raise InputError(f"expected {USAGE['testlib']}, not {quoted(files[-1])} at the end")
    if files[3:] and os.path.isfile(files[3]):
        for file in filter(os.path.isfile, files[:3]):
            if os.path.samefile(file, files[3]):
                raise InputError("the report would overwrite this input", file)
    try:
        ruling = _rule(referee_for, given, output, jury)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # the report must tell of it too
        ruling = Ruling("failure", describe(error))
    code, outcome = _TESTLIB[ruling.kind]
    if files[3:]:
        _write(files[3], _as_xml(outcome, ruling) if files[4:] else ruling.line())
    return Reply(code, "", ruling.line())


def _as_xml(outcome: str, ruling: Ruling) -> str:
    from html import escape

    head = '<?xml version="1.0" encoding="windows-1251"?>'
    return f'{head}<result outcome = "{outcome}">{escape(ruling.line().rstrip(), quote=False)}</result>\n'


def _three_files(judge: str, words: list[str]) -> list[str]:
    if len(words) < 3:
        raise InputError(f"expected {USAGE[judge]}, but the number of files is {len(words)}")
    return words[:3]


def _rule(referee_for: RefereeFor, given: str, output: str, jury: str) -> Ruling:
    """The ruling on `output`. A fault in the input or in the jury's answer is an `InputError`."""
    if [given, output, jury].count("-") > 1:
        raise InputError("only one file can be standard input")
    referee = referee_for(given)
    try:
        jury_fault = referee(_text_of(jury))
    except InputError as error:
        raise InputError(f"the jury's answer is unreadable: {error.args[0]}", jury, error.line) from None
    if jury_fault:
        raise InputError(f"the jury's answer is wrong: {jury_fault}", jury)
    try:
        fault = referee(_text_of(output))
    except InputError as error:
        return Ruling("unreadable", str(error))
    if fault is None and jury_fault is not None:
        fault = NOT_IMPOSSIBLE
    elif fault == "" and jury_fault is None:
        raise InputError("the jury's answer is `impossible`, but the output is a solution", jury)
    return Ruling("wrong", fault) if fault else Ruling("right")


def _ascii_line(text: str) -> str:
    """CMS refuses a message with other characters in it, and a reason may quote the contestant."""
    return "".join(each if " " <= each <= "~" else ascii(each)[1:-1] for each in text) + "\n"


def _text_of(file: str) -> str:
    """Only a missing file is an `InputError`: a contestant may have written none, but cannot break the disk."""
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stream:
            data = stream.read(_LONGEST_FILE + 1)
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(str(error.strerror), file) from None
    if len(data) > _LONGEST_FILE:
        raise InputError(f"the file is larger than the limit of {_LONGEST_FILE >> 20} MiB", file)
    return decode(data, None if file == "-" else file)


def _write(file: str, text: str) -> None:
    with open(file, "wb") as stream:
        stream.write(text.encode())
