"""`%sci_review`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_magic, magics_class, no_var_expand
from IPython.display import display

from sciwidgets.notebook.defaults import default_workspace
from sciwidgets.notebook.mistakes import one_line_errors
from sciwidgets.notebook.options import split_cell
from sciwidgets.notebook.variables import fill, resolve
from sciwidgets.options import Flag, Parser, job_arguments

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from sciwidgets.runs.results import Results

_FLAGS = [
    Flag("--audit", "N", "count", "check N random values, which gives the error rate"),
    Flag("--workspace", "FILE", "place", "where to look for a run of an earlier kernel (sciwidgets.db)"),
]
_PARSER = Parser(
    "%sci_review",
    usage="%%sci_review [NAME] [options]",
    description=(
        "Check a run's values against their papers, the doubtful ones first. NAME is a run of this "
        "notebook or of the workspace; without it, the newest is opened."
    ),
    example="%sci_review galaxies --audit 50",
    flags=_FLAGS,
)


@magics_class
class ReviewMagics(Magics):
    shell: InteractiveShell

    @no_var_expand
    @line_magic
    def sci_review(self, line: str) -> None:
        words = split_cell(line, None)[0]
        if "--help" in words or "-h" in words:
            print(_PARSER.format_help())
            return
        with one_line_errors():
            options, names = _PARSER.parse(words)
            if len(names) > 1:
                raise UsageError(f"Name one run. For example: {_PARSER.example}")
            given = job_arguments(options, _FLAGS, lambda flag, text: fill(flag, text, self.shell.user_ns))
            if given.get("audit", 1) < 1:
                raise UsageError("--audit takes the number of values to check, such as 50.")
            run = self._run(names[0] if names else None, given.get("workspace"))
            display((run.audit(given["audit"]) if "audit" in given else run).review())

    sci_review.__doc__ = _PARSER.format_help()

    def _run(self, name: str | None, workspace: Any) -> Results:
        from sciwidgets.runs.history import open_run
        from sciwidgets.runs.results import Results

        variables = self.shell.user_ns
        wanted = resolve("NAME", name, variables) if name else None
        if isinstance(wanted, Results):
            return wanted
        if not isinstance(wanted, str | int | None):
            raise UsageError(f"{name} is a {type(wanted).__name__}, not a run.")
        if workspace is None:
            runs = {key: run for key, run in variables.items() if isinstance(run, Results)}
            if wanted in runs:
                return runs[wanted]
            if wanted is None and runs:
                return max(reversed(runs.values()), key=lambda run: run.method.started)
        return open_run(wanted, workspace or default_workspace(self.shell))
