"""A real Dask scheduler and its workers, each a process of its own on loopback. The tests use it too."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import distributed

# With no host, Dask listens on every interface and looks for a route outside.
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class LoopbackCluster:
    """Its processes run in `folder`, which takes their logs. `preload` is Python that one runs as it starts."""

    address: str
    client: Any

    def __init__(self, folder: Path, preload: str = "") -> None:
        self._folder, self._preload = folder, preload
        self._processes: list[subprocess.Popen[bytes]] = []
        self._workers: dict[str, subprocess.Popen[bytes]] = {}
        self.client = None

    def __enter__(self) -> Self:
        try:
            file = self._folder / "scheduler.json"
            self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file, preload=self._preload)
            self._wait(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
            self.address = json.loads(file.read_text())["address"]
            self.client = distributed.Client(self.address, set_as_default=False)  # type: ignore[no-untyped-call]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self.client is not None:
                self.client.close()
        finally:
            for process in self._processes:
                process.kill()
                process.wait()

    def workers(self) -> list[str]:
        """The names of the workers that the scheduler has now."""
        return [each["name"] for each in self.client.scheduler_info()["workers"].values()]

    def add_workers(self, *names: str, preload: str = "") -> None:
        for name in names:
            alone = ("--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", self._folder)
            self._workers[name] = self._start("worker", self.address, *alone, preload=preload)
        self._wait(lambda: set(names) <= set(self.workers()))

    def kill_worker(self, name: str) -> None:
        self._workers.pop(name).kill()
        self._wait(lambda: name not in self.workers())

    def _start(self, role: str, *args: str | Path, preload: str) -> subprocess.Popen[bytes]:
        start = f"{preload}\nfrom distributed.cli.dask_{role} import main\nmain()"
        with open(self._folder / f"{len(self._processes)}-{role}.log", "wb") as log:
            command = [sys.executable, "-c", start, *args, *_LOOPBACK]
            self._processes.append(subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log))
        return self._processes[-1]

    def _wait(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"the cluster did not respond: its logs are in {self._folder}")
            time.sleep(0.05)
