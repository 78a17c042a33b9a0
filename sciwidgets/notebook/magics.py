"""`%sci_extract`, `%%sci_extract` and `%sci_nest`."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_cell_magic, line_magic, magics_class, no_var_expand

import sciwidgets as sw
from sciwidgets.errors import SciwidgetsError
from sciwidgets.notebook.arguments import extract_arguments
from sciwidgets.notebook.options import HELP, in_terms_of_options, parse_options, split_cell

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from sciwidgets.notebook.monitor import Monitor

_POLL_SECONDS = 0.05


class RunStopped(SciwidgetsError):
    """Stops the cells after a waiting one whose run failed or was interrupted."""

    def _render_traceback_(self) -> list[str]:
        # The summary above it has the cause, and the frames would all be this package's.
        return [str(self)]


@magics_class
class SciMagics(Magics):
    shell: InteractiveShell

    @no_var_expand
    @line_cell_magic
    def sci_extract(self, line: str, cell: str | None = None) -> None:
        if monitor := self._start(line, cell):
            interrupted = False
            try:
                _block(monitor.run)
            except KeyboardInterrupt:
                # The wait has cancelled the run.
                interrupted = True
            _end_wait(monitor, interrupted)

    sci_extract.__doc__ = HELP

    async def extract_awaited(self, line: str, cell: str) -> None:
        """What `CellTransformer` puts in the place of a magic that has `--wait`."""
        if monitor := self._start(line, cell):
            interrupted = False
            try:
                await _finished(monitor.run)
            # A kernel delivers its interrupt to an awaiting cell as a cancellation.
            except asyncio.CancelledError:
                interrupted = True
                monitor.run.cancel()
                await _finished(monitor.run)
            _end_wait(monitor, interrupted)

    @line_magic
    def sci_nest(self, line: str) -> None:
        """Let pasted code call asyncio.run(...) in this kernel. sciwidgets itself does not need it."""
        if line.strip():
            raise UsageError("%sci_nest takes no arguments.")
        import nest_asyncio2

        nest_asyncio2.apply()

    def _start(self, line: str, cell: str | None) -> Monitor | None:
        """Do what the options ask. Returns the run's monitor if the cell has to wait for it."""
        words, prompt = split_cell(line, cell)
        if not words or "--help" in words or "-h" in words:
            print(HELP)
            return None
        options = parse_options(words)
        variables = self.shell.user_ns
        arguments = extract_arguments(options, prompt, variables)
        earlier = variables.get(options.name)
        try:
            if options.estimate:
                print(sw.estimate(**arguments))
                return None
            run = sw.extract(**arguments, replaces=earlier if isinstance(earlier, sw.Run) else None)
        except SciwidgetsError as error:
            raise UsageError(in_terms_of_options(str(error))) from None
        variables[options.name] = run

        from sciwidgets.notebook.monitor import show

        monitor = show(self.shell, options.name, run)
        return monitor if options.wait else None


def _block(run: sw.Run) -> None:
    # On Windows, Ctrl-C does not break a wait that has no timeout.
    while not run.wait(_POLL_SECONDS):
        pass


async def _finished(run: sw.Run) -> None:
    while not run.done:
        await asyncio.sleep(_POLL_SECONDS)


def _end_wait(monitor: Monitor, interrupted: bool) -> None:
    if monitor.run.done:
        monitor.finish()
    if interrupted or monitor.run.metrics.outcome == "failed":
        what = "was interrupted" if interrupted else "failed"
        raise RunStopped(f"The run {what}. {monitor.name}.partial() has the rows so far.")
