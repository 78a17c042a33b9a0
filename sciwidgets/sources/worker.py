"""A reader process: paths in, papers out, until its parent closes the pipe."""

from __future__ import annotations

import contextlib
import faulthandler
import os
import pickle
import sys
from pathlib import Path

from sciwidgets.errors import PaperError
from sciwidgets.papers import read_paper
from sciwidgets.papers.model import Paper

MEMORY_CAP = 2 << 30


def serve() -> None:
    # Whatever a parser prints must not end up among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _cap_memory()
    with contextlib.suppress(EOFError):
        while True:
            path, timeout = pickle.load(sys.stdin.buffer)
            # This watchdog needs no GIL, so it also ends a parser that is stuck in native code.
            faulthandler.dump_traceback_later(timeout, exit=True)
            answer = _read(path)
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, answers)
            answers.flush()


def _read(path: Path) -> Paper | str:
    try:
        return read_paper(path)
    except PaperError as error:
        return str(error)
    except MemoryError:
        return f"Reading it needs more than {MEMORY_CAP >> 30} GiB of memory."
    except Exception as error:
        return f"Its reader failed with {type(error).__name__}: {error}"


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MEMORY_CAP:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, hard))


if __name__ == "__main__":
    serve()
