"""Following a run in a terminal or a log until it ends."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sciwidgets.cli.terminal import printable, say
from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.runs.progress import ProgressLines, found_so_far
from sciwidgets.runs.run import Run

_UPDATE_SECONDS = 0.1
_STOPPING = "Stopping after the papers in flight. Press Ctrl-C again to stop at once."

Show = Callable[[RunMetrics, str], None]


def follow(run: Run, *, quiet: bool) -> int | None:
    """Wait for the run to end. Returns the number of the signal that stopped it, if one did."""
    progress = _bar() if sys.stderr.isatty() and not quiet else _lines(quiet)
    with _cancelling_on_signals(run) as received, progress as show:
        told = False
        while not run.wait(_UPDATE_SECONDS):
            tell = bool(received) and not told
            show(run.metrics, _STOPPING if tell else "")
            told |= tell
        show(run.metrics, "")
    return received[0] if received else None


@contextmanager
def _cancelling_on_signals(run: Run) -> Iterator[list[int]]:
    received: list[int] = []

    def cancel(number: int, _frame: object) -> None:
        received.append(number)
        run.cancel()

    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
    previous = {number: signal.signal(number, cancel) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def _bar() -> Iterator[Show]:
    from tqdm import tqdm

    with tqdm(unit=" papers", dynamic_ncols=True, leave=False, mininterval=0, miniters=0) as bar:

        def show(metrics: RunMetrics, remark: str) -> None:
            if remark:
                bar.write(remark, sys.stderr)
            bar.total = metrics.total
            bar.set_postfix_str(
                printable(" ".join(metrics.notes[-1:]) if not metrics.settled else found_so_far(metrics)),
                refresh=False,
            )
            bar.update(metrics.settled - bar.n)

        yield show


@contextmanager
def _lines(quiet: bool) -> Iterator[Show]:
    lines = ProgressLines()

    def show(metrics: RunMetrics, remark: str) -> None:
        if not quiet and (line := remark or lines.next(metrics)):
            say(line, sys.stderr)

    yield show
