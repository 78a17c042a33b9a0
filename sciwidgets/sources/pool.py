"""Reading papers in worker processes, so that one that hangs or crashes its parser costs only itself.

The workers are plain subprocesses: multiprocessing would run the user's script again in each of them.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import pickle
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import cast

from sciwidgets.compute import remote_workers, worker_environment
from sciwidgets.errors import PaperError
from sciwidgets.papers.model import Paper

READ_SECONDS = 120
_MAX_WORKERS = 8


class ReaderPool:
    """Starts workers as they are needed, and again after `close()`."""

    def __init__(self, timeout: float = READ_SECONDS) -> None:
        self._timeout = timeout
        self._shift: _Shift | None = None

    async def read(self, path: Path) -> Paper:
        if workers := remote_workers.get():
            return cast(Paper, await workers.read(path, self._timeout))
        self._shift = self._shift or _Shift(self._timeout)
        return await asyncio.wrap_future(self._shift.threads.submit(self._shift.read, path))

    def close(self) -> None:
        if self._shift:
            self._shift.end()
        self._shift = None


class _Shift:
    """One run's threads, each talking to a process of its own."""

    def __init__(self, timeout: float) -> None:
        self.threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_WORKERS), "sciwidgets-reader")
        self._timeout = timeout
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._ended = False

    def read(self, path: Path) -> Paper:
        worker = self._own_worker()
        assert worker.stdin and worker.stdout
        started = time.monotonic()
        try:
            pickle.dump((path, self._timeout), worker.stdin)
            worker.stdin.flush()
            answer: Paper | str = pickle.load(worker.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            _dismiss(worker)
            if time.monotonic() - started >= self._timeout:
                raise PaperError(f"Reading it took over {self._timeout:g} s and was stopped.") from None
            raise PaperError(f"It crashed its reader (exit code {worker.returncode}).") from None
        if isinstance(answer, str):
            raise PaperError(answer)
        return answer

    def end(self) -> None:
        with self._lock:
            self._ended = True
        for worker in self._workers.values():
            worker.kill()
        self.threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _dismiss(worker)

    def _own_worker(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._ended:
                raise PaperError("The run ended before it was read.")
            worker = self._workers.get(threading.get_ident())
            if worker is None or worker.returncode is not None:
                worker = self._workers[threading.get_ident()] = _start_worker()
            return worker


def _start_worker() -> subprocess.Popen[bytes]:
    command, variables = worker_environment("sciwidgets.sources.worker")
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=variables,
        # Ctrl-C and a kernel interrupt go to the whole process group, and are not the paper's fault.
        start_new_session=True,
    )


def _dismiss(worker: subprocess.Popen[bytes]) -> None:
    # Leaving the block closes the pipes and waits for the process.
    with contextlib.suppress(OSError), worker:
        worker.kill()
