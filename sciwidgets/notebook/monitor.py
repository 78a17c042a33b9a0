"""Keeps a run's output up to date: the widget while it runs, the summary once it has ended."""

from __future__ import annotations

import threading
from contextvars import Context
from typing import TYPE_CHECKING

from IPython.display import DisplayHandle

from sciwidgets.notebook.summary import summary_bundle, summary_text
from sciwidgets.runs.progress import ProgressLines, progress_line

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from sciwidgets.runs.run import Run

_UPDATE_SECONDS = 0.25


def show(shell: InteractiveShell, name: str, run: Run) -> Monitor:
    """Show `run` in the current cell, and follow it on a thread until it ends."""
    monitor = NotebookMonitor(shell, name, run) if hasattr(shell, "kernel") else TerminalMonitor(name, run)
    # nbconvert hears only messages that name the executing cell, as a thread with no context of its own does.
    threading.Thread(target=Context().run, args=(monitor.follow,), name=f"show {name}", daemon=True).start()
    return monitor


class Monitor:
    def __init__(self, name: str, run: Run) -> None:
        self.name = name
        self.run = run
        self._lock = threading.Lock()
        self._finished = False
        self._lines = ProgressLines()

    def follow(self) -> None:
        while not self.run.wait(_UPDATE_SECONDS):
            with self._lock:
                if not self._finished:
                    self._show_progress()
        self.finish()

    def finish(self) -> None:
        """Show the summary of the ended run, once, whichever thread gets here first."""
        with self._lock:
            if not self._finished:
                self._finished = True
                self._show_summary()

    def show_again(self) -> Monitor:
        """For a cell that asks for the run that is already going on."""
        raise NotImplementedError

    def _show_progress(self) -> None:
        raise NotImplementedError

    def _show_summary(self) -> None:
        raise NotImplementedError


class TerminalMonitor(Monitor):
    def __init__(self, name: str, run: Run) -> None:
        super().__init__(name, run)
        print(f"{name}: running. {name}.metrics shows how far it is, and {name}.cancel() stops it.")

    def show_again(self) -> Monitor:
        print(f"{self.name}: already running. {progress_line(self.run.metrics)}.")
        return self

    def _show_progress(self) -> None:
        if line := self._lines.next(self.run.metrics):
            print(f"{self.name}: {line}", flush=True)

    def _show_summary(self) -> None:
        print(summary_text(self.name, self.run))


class NotebookMonitor(Monitor):
    def __init__(self, shell: InteractiveShell, name: str, run: Run) -> None:
        from sciwidgets.notebook.widget import ProgressWidget

        super().__init__(name, run)
        self._shell = shell
        self._events = shell.events
        # nbconvert and papermill take no input, and have no page on which to draw a widget.
        request = shell.kernel.get_parent()  # type: ignore[attr-defined]
        self._unattended = not request.get("content", {}).get("allow_stdin", True)
        self._widget = ProgressWidget(name, run)
        self._output = DisplayHandle()
        self._output.display(self._widget)
        self._events.register("post_run_cell", self._after_cell)

    def show_again(self) -> Monitor:
        return show(self._shell, self.name, self.run)

    def _show_progress(self) -> None:
        self._widget.refresh()
        if self._unattended and not self._widget.is_shown and self._lines.next(self.run.metrics):
            self._output.update(self._widget)

    def _show_summary(self) -> None:
        self._replace_output()
        self._widget.retire()

    def _replace_output(self) -> None:
        self._output.update(summary_bundle(self.name, self.run), raw=True)

    def _after_cell(self, _result: object) -> None:
        """nbconvert drops what is sent between two cells, so the summary is sent again within one."""
        if self.run.done:
            self._events.unregister("post_run_cell", self._after_cell)
            self.finish()
            self._replace_output()
