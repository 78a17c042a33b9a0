"""`%sci_extract`, `%%sci_extract` and `%sci_nest`."""

from __future__ import annotations

import asyncio
import contextlib
import keyword
import os
from typing import TYPE_CHECKING, Any, NamedTuple

from IPython.core.error import UsageError
from IPython.core.magic import (
    Magics,
    line_cell_magic,
    line_magic,
    magics_class,
    needs_local_scope,
    no_var_expand,
)

import sciwidgets as sw
from sciwidgets.errors import SciwidgetsError
from sciwidgets.notebook.defaults import over_defaults, session_defaults
from sciwidgets.notebook.mistakes import one_line_errors
from sciwidgets.notebook.options import NOTEBOOK_FLAGS, split_cell
from sciwidgets.notebook.variables import Variables, fill, variables_read
from sciwidgets.options import Parser, job_arguments

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from sciwidgets.notebook.monitor import Monitor

_POLL_SECONDS = 0.05
_EXAMPLE = '%sci_extract galaxies --from papers/ --fields "name, radius[kpc]"'
_PARSER = Parser(
    "%sci_extract",
    usage="%%sci_extract NAME --from SOURCE --fields FIELDS [options]",
    description=(
        "Turn papers into a table. NAME is bound to the run, which goes on in the background; "
        "NAME.result() is the table. In the cell form, further lines that start with -- are options, "
        "and the rest is the prompt for the model. A value may be a $variable or an {expression}."
    ),
    example=_EXAMPLE,
    flags=NOTEBOOK_FLAGS,
)
HELP = _PARSER.format_help()


class _Started(NamedTuple):
    arguments: dict[str, Any]
    monitor: Monitor


class RunStopped(SciwidgetsError):
    """Stops the cells after a waiting one whose run failed or was interrupted."""

    def _render_traceback_(self) -> list[str]:
        # The summary above it has the cause, and the frames would all be this package's.
        return [str(self)]


@magics_class
class SciMagics(Magics):
    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self.started: dict[str, _Started] = {}

    @no_var_expand
    @needs_local_scope
    @line_cell_magic
    def sci_extract(self, line: str, cell: str | None = None, local_ns: Variables | None = None) -> None:
        if monitor := self._start(line, cell, {**self.shell.user_ns, **(local_ns or {})}):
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
        if monitor := self._start(line, cell, self.shell.user_ns):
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
        """Let pasted code call asyncio.run(...) in this kernel. sciwidgets itself does not need it.

        example: %sci_nest
        """
        if line.strip():
            raise UsageError("%sci_nest takes no arguments.")
        import nest_asyncio2

        nest_asyncio2.apply()

    def _start(self, line: str, cell: str | None, variables: Variables) -> Monitor | None:
        """Do what the options ask. Returns the run's monitor if the cell has to wait for it."""
        words, prompt = split_cell(line, cell)
        if not words or "--help" in words or "-h" in words:
            print(HELP)
            return None
        with one_line_errors():
            arguments = self._arguments(words, prompt, variables)
            wait = arguments.pop("wait", False)
            if arguments.pop("estimate", False):
                print(sw.estimate(**arguments))
                return None
            monitor = self._monitor(arguments)
        self.shell.user_ns[monitor.name] = monitor.run
        return monitor if wait else None

    def _arguments(self, words: list[str], prompt: str, variables: Variables) -> dict[str, Any]:
        options, rest = _PARSER.parse(words)
        name = _run_name(rest)
        if name in {options.schema, *variables_read(" ".join(words))}:
            raise UsageError(f"The run would replace {name}, which it reads. Give the run another name.")
        given = job_arguments(options, NOTEBOOK_FLAGS, lambda flag, text: fill(flag, text, variables))
        if prompt and "prompt" in given:
            raise UsageError("There are two prompts: --prompt and the body of the cell. Keep one.")
        given |= {"name": name, "prompt": prompt} if prompt else {"name": name}
        arguments = over_defaults(session_defaults(self.shell), given)
        if "source" not in arguments:
            raise UsageError(f"Say where the papers are with --from. For example: {_EXAMPLE}")
        if ("fields" in arguments) == ("schema" in arguments):
            raise UsageError(f"Name the columns with either --fields or --schema. For example: {_EXAMPLE}")
        if arguments.get("model") is None and "base_url" not in given:
            # A default server waits for a cell that names a model.
            arguments.pop("base_url", None)
        return arguments

    def _monitor(self, arguments: dict[str, Any]) -> Monitor:
        """Follow the run of this name if it is live and unchanged. Otherwise start one in its place."""
        from sciwidgets.notebook.monitor import show

        name, asked = arguments["name"], arguments | {"folder": os.getcwd()}
        earlier = self.started.get(name)
        if earlier and earlier.monitor.run.going and _same(earlier.arguments, asked):
            return earlier.monitor.show_again()
        replaced = (
            earlier.monitor.run if earlier and not earlier.monitor.run.done else self.shell.user_ns.get(name)
        )
        run = sw.extract(**arguments, replaces=replaced if isinstance(replaced, sw.Run) else None)
        monitor = show(self.shell, name, run)
        self.started[name] = _Started({key: _snapshot(value) for key, value in asked.items()}, monitor)
        return monitor


def started_runs(shell: InteractiveShell) -> dict[str, sw.Run]:
    """The last run that the magic started under each name."""
    started = shell.magics_manager.registry[SciMagics.__name__].started
    return {name: each.monitor.run for name, each in started.items()}


def _run_name(words: list[str]) -> str:
    if not words:
        raise UsageError(f"Start with NAME, the variable that will hold the run. For example: {_EXAMPLE}")
    if len(words) > 1:
        raise UsageError(
            f'{words[1]!r} belongs to no option. Put "double quotes" around a value with spaces, '
            "and repeat --from for each source."
        )
    if not words[0].isidentifier() or keyword.iskeyword(words[0]):
        raise UsageError(f"{words[0]!r} cannot name a variable. For example: {_EXAMPLE}")
    return words[0]


def _snapshot(value: Any) -> Any:
    """A list or frame may be changed in place before the cell runs again."""
    return value.copy() if isinstance(value, list | dict | set) or hasattr(value, "columns") else value


def _same(earlier: Any, later: Any) -> bool:
    if type(earlier) is not type(later):
        return False
    if isinstance(earlier, dict):
        return earlier.keys() == later.keys() and all(_same(earlier[key], later[key]) for key in earlier)
    if isinstance(earlier, list | tuple):
        return len(earlier) == len(later) and all(map(_same, earlier, later, strict=True))
    return (
        earlier is later
        or (earlier.equals(later) if hasattr(earlier, "equals") else earlier == later) is True
    )


def _block(run: sw.Run) -> None:
    # On Windows, Ctrl-C does not break a wait that has no timeout.
    while not run.wait(_POLL_SECONDS):
        pass


async def _finished(run: sw.Run) -> None:
    loop, ended = asyncio.get_running_loop(), asyncio.Event()
    run.add_done_callback(lambda _: loop.call_soon_threadsafe(ended.set))
    while not run.done:
        # The kernel acts on an interrupt only when its loop wakes.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(ended.wait(), _POLL_SECONDS)


def _end_wait(monitor: Monitor, interrupted: bool) -> None:
    if monitor.run.done:
        monitor.finish()
    if interrupted or monitor.run.metrics.outcome == "failed":
        what = "was interrupted" if interrupted else "failed"
        raise RunStopped(f"The run {what}. {monitor.name}.partial() has the rows so far.")
