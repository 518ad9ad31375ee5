"""A Windows job: a set of processes that ends as one. Whatever a member starts is a member too.

The system also ends them when the job's last handle closes, so they cannot outlive us even if we are killed.
"""

import sys

if sys.platform == "win32":
    import ctypes
    import time
    from ctypes.wintypes import DWORD, HANDLE

    SUSPENDED = 0x4  # CREATE_SUSPENDED: the process must not start others before it has joined

    _TO_JOIN_AND_RESUME = 0x1 | 0x100 | 0x800  # PROCESS_TERMINATE, _SET_QUOTA and _SUSPEND_RESUME
    _KILL_ON_CLOSE, _NO_CRASH_DIALOG = 0x2000, 0x400
    _ACCOUNTING, _EXTENDED_LIMITS = 1, 9

    _system = ctypes.WinDLL("kernel32", use_last_error=True)
    _system.CreateJobObjectW.restype = _system.OpenProcess.restype = HANDLE

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, as it lies on 64-bit Windows."""

        _fields_ = (("before", DWORD * 4), ("flags", DWORD), ("after", DWORD * 31))

    class _Accounting(ctypes.Structure):
        """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION."""

        _fields_ = (("before", DWORD * 10), ("running", DWORD), ("after", DWORD))

    class Job:
        def __init__(self, pid: int) -> None:
            """Take in a process that was created `SUSPENDED`, and let it run."""
            self._job = HANDLE(_system.CreateJobObjectW(None, None))
            limits = _Limits(flags=_KILL_ON_CLOSE | _NO_CRASH_DIALOG)
            _system.SetInformationJobObject(self._job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
            process = HANDLE(_system.OpenProcess(_TO_JOIN_AND_RESUME, False, pid))
            _system.AssignProcessToJobObject(self._job, process)  # if refused, only its descendants escape us
            ctypes.windll.ntdll.NtResumeProcess(process)
            _system.CloseHandle(process)

        def end(self) -> None:
            """Return once they are gone, since a folder cannot be removed while one of them is in it."""
            if self._job:
                while _system.TerminateJobObject(self._job, 1) and self._running():
                    time.sleep(0.001)
                _system.CloseHandle(self._job)
                self._job = HANDLE()

        def _running(self) -> int:
            found = _Accounting()
            _system.QueryInformationJobObject(self._job, _ACCOUNTING, ctypes.byref(found), ctypes.sizeof(found), None)
            return int(found.running)
