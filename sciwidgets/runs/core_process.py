"""One of the processes of `Cores`: steps in, results out, until its parent closes the pipe."""

from __future__ import annotations

import io
import os
import pickle
import sys
from functools import cache
from typing import Any

HEAD = 8


def framed(data: bytes) -> bytes:
    return len(data).to_bytes(HEAD) + data


class _OwnCodeOnly(pickle.Unpickler):
    """A user's module is not imported here: that would run it again, and perhaps as it was later edited."""

    def find_class(self, module: str, name: str) -> Any:
        if module not in sys.modules and not module.startswith("sciwidgets."):
            raise pickle.UnpicklingError(module)
        return super().find_class(module, name)


@cache
def _step(pickled: bytes) -> Any:
    return _OwnCodeOnly(io.BytesIO(pickled)).load()


def _serve() -> None:
    # Whatever a library prints must not end up among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while size := int.from_bytes(sys.stdin.buffer.read(HEAD)):
        step, arguments = pickle.loads(sys.stdin.buffer.read(size))
        try:
            answer = pickle.dumps(_step(step)(*pickle.loads(arguments)))
        except Exception:
            answer = b""
        answers.write(framed(answer))
        answers.flush()


if __name__ == "__main__":
    _serve()
