"""A real Ctrl-C for a child process, on any platform: start it with `**hearing()`, and then `press(process)`."""

import ctypes
import signal
import subprocess
import sys

# Windows has no signal for one process. Ctrl-C goes to all that share a console, so a third process joins the child's.
_JOIN_AND_PRESS = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
assert system.AttachConsole(int(sys.argv[1])) and system.SetConsoleCtrlHandler(None, True)
assert system.GenerateConsoleCtrlEvent(0, 0)
"""


def hearing():
    """Options for `Popen`. A background job ignores Ctrl-C, and its children would inherit that."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        return {"creationflags": subprocess.CREATE_NO_WINDOW}  # a console of its own, unseen
    return {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}


def press(process):
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-S", "-c", _JOIN_AND_PRESS, str(process.pid)], capture_output=True, check=True)
    else:
        process.send_signal(signal.SIGINT)
