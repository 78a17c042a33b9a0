"""Other processes for the pure steps of a run that is held back by its one thread.

They only ever speed it up: a step that they cannot take, or fail at, is done in the run's own process.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import pickle
import socket
import subprocess
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from functools import cache
from typing import Any

from sciwidgets.compute import local_workers, worker_environment
from sciwidgets.runs import core_process

# The run's own thread cannot keep more than two fed. Windows cannot give a process a socket as its input.
_MOST_PROCESSES = 2 if os.name == "posix" else 0
# Steps are handed over once they take this share of the run's time. The first ones pay for imports.
_HEAVY_SHARE, _WARM_UP_STEPS, _JUDGED_STEPS = 0.1, 40, 100


class Cores:
    def __init__(self, on_start: Callable[[], None]) -> None:
        self._on_start = on_start
        self._spare = min((os.cpu_count() or 1) - 1, _MOST_PROCESSES)
        self._processes: list[_Process] = []
        self._steps, self._since, self._spent = 0, 0.0, 0.0
        self._pickled = cache(_pickled)

    @contextlib.asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        token = local_workers.set(self)
        try:
            yield
        finally:
            local_workers.reset(token)
            for process in self._processes:
                process.task.cancel()
            await asyncio.gather(*(process.task for process in self._processes), return_exceptions=True)

    async def call[T](self, step: Callable[..., T], *arguments: Any) -> T:
        if self._processes and (pickled := self._pickled(step)):
            process = min(self._processes, key=lambda process: len(process.answers))
            if process.takes(pickled, arguments) and (answer := await process.send(pickled, arguments)):
                result: T = pickle.loads(answer)
                return result
        started = time.monotonic()
        result = step(*arguments)
        self._count(started, time.monotonic())
        return result

    def _count(self, started: float, now: float) -> None:
        self._steps += 1
        self._spent += now - started
        if self._steps <= _WARM_UP_STEPS:
            self._since, self._spent = now, 0.0
        heavy = self._spent >= _HEAVY_SHARE * (now - self._since)
        if self._spare and heavy and self._steps > _WARM_UP_STEPS + _JUDGED_STEPS:
            self._processes, self._spare = [_Process() for _ in range(self._spare)], 0
            self._on_start()


class _Process:
    def __init__(self) -> None:
        self._pipe: asyncio.StreamWriter | None = None
        self.answers: deque[asyncio.Future[bytes]] = deque()
        self._trials: dict[bytes, asyncio.Future[bytes]] = {}
        self.task = asyncio.create_task(self._listen())

    def takes(self, step: bytes, arguments: tuple[Any, ...]) -> bool:
        """The first of each step is a trial that nobody waits for, as it pays for the imports."""
        if self._pipe is None or self._pipe.is_closing():
            return False
        trial = self._trials.get(step) or self._trials.setdefault(step, self.send(step, arguments))
        return trial.done() and bool(trial.result())

    def send(self, step: bytes, arguments: tuple[Any, ...]) -> asyncio.Future[bytes]:
        assert self._pipe
        self._pipe.write(core_process.framed(pickle.dumps((step, _pickled(arguments)))))
        self.answers.append(answer := asyncio.get_running_loop().create_future())
        return answer

    async def _listen(self) -> None:
        command, variables = worker_environment(core_process.__name__)
        ours, theirs = socket.socketpair()
        with contextlib.ExitStack() as stack:
            stack.enter_context(ours)
            with theirs:
                ends: dict[str, Any] = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.DEVNULL}
                # In a session of its own, since Ctrl-C goes to the whole process group.
                process = subprocess.Popen(command, env=variables, start_new_session=True, **ends)
            stack.callback(process.wait)
            stack.callback(process.kill)
            reader, self._pipe = await asyncio.open_connection(sock=ours)
            try:
                while True:
                    size = int.from_bytes(await reader.readexactly(core_process.HEAD))
                    self._answer(await reader.readexactly(size))
            finally:
                self._pipe.transport.abort()
                while self.answers:
                    self._answer(b"")

    def _answer(self, data: bytes) -> None:
        if not (answer := self.answers.popleft()).cancelled():
            answer.set_result(data)


def _pickled(value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except Exception:
        return b""
