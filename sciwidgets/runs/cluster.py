"""A Dask cluster as a run's workers.

They read papers and check evidence. Model calls and the workspace stay with the run, so that no key leaves
it, one rate limit and one budget hold for all, and a lost worker loses nothing that was paid for.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import pickle
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sciwidgets.compute import remote_workers
from sciwidgets.errors import AccessError, ConfigError, PaperError
from sciwidgets.papers import paper_files
from sciwidgets.papers.model import Paper
from sciwidgets.sources.pool import ReaderPool

# Enough that a worker has its next task at hand while the last result travels.
_PAPERS_A_THREAD = 3
_own = threading.local()


class Cluster:
    def __init__(self, client: Any) -> None:
        if not hasattr(client, "get_executor") or getattr(client, "asynchronous", False):
            raise ConfigError(
                "cluster must be a dask.distributed.Client that is not asynchronous. "
                'To install Dask, run pip install ".[dask]" in a clone of sciwidgets.'
            )
        self._client = client
        self._check_running(ConfigError)
        self._executor = client.get_executor(pure=False)
        self._pickled: dict[int, tuple[object, bytes]] = {}
        # An adaptive cluster has no workers until it has work.
        self.capacity = _PAPERS_A_THREAD * sum(client.nthreads().values())

    @contextlib.asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        """Within this block, and the tasks that it starts, heavy steps go to the cluster."""
        await asyncio.to_thread(self._check_workers)
        token = remote_workers.set(self)
        try:
            yield
        finally:
            remote_workers.reset(token)

    async def call[T](self, method: Callable[..., T], *arguments: Any) -> T:
        import cloudpickle

        owner = method.__self__  # type: ignore[attr-defined]
        if id(owner) not in self._pickled:
            self._pickled[id(owner)] = (owner, cloudpickle.dumps(owner))
        # As bytes, which Dask does not search for futures and collections.
        task = (self._pickled[id(owner)][1], method.__name__, cloudpickle.dumps(arguments))
        result: T = await self._submit(_call, *task)
        return result

    async def read(self, path: Path, timeout: float) -> Paper:
        paper: Paper = await self._submit(_read, *await asyncio.to_thread(_packed, path), timeout)
        return paper

    async def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return await asyncio.wrap_future(self._executor.submit(function, *arguments))
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise AccessError("The Dask cluster dropped its tasks. Connect again and rerun.") from None
        except Exception:
            self._check_running(AccessError)
            raise

    def _check_running(self, error: type[Exception]) -> None:
        if self._client.status != "running":
            raise error(f"The Dask client is {self._client.status}. Connect again and rerun.")

    def _check_workers(self) -> None:
        ours = version("sciwidgets-jupyter")
        for address, theirs in self._client.run(version, "sciwidgets-jupyter", on_error="return").items():
            if theirs != ours:
                has = theirs if isinstance(theirs, str) else "none"
                raise ConfigError(f"Install sciwidgets {ours} on the worker {address}, which has {has}.")


def _packed(path: Path) -> tuple[str, bytes]:
    """The paper's name and its files by name, as no disk is shared."""
    files = {Path(os.path.abspath(file)) for file in paper_files(path)}
    root = os.path.commonpath([path.parent, *files])
    try:
        contents = {Path(os.path.relpath(file, root)).as_posix(): file.read_bytes() for file in files}
    except OSError as error:
        raise PaperError(f"The file cannot be opened: {error}.") from None
    return path.relative_to(root).as_posix(), pickle.dumps(contents)


def _call(owner: bytes, method: str, arguments: bytes) -> Any:
    return getattr(_unpickled(owner), method)(*pickle.loads(arguments))


_unpickled = lru_cache(maxsize=16)(pickle.loads)


def _read(name: str, files: bytes, timeout: float) -> Paper:
    # A process of its own, so that a paper that hangs or crashes its parser cannot take the worker along.
    pool = vars(_own).setdefault(f"pool {timeout}", ReaderPool(timeout))
    with tempfile.TemporaryDirectory() as folder:
        for file_name, content in pickle.loads(files).items():
            path = Path(folder, file_name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        paper: Paper = asyncio.run(pool.read(Path(folder, name)))
    return paper
