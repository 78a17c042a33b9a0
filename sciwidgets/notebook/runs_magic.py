"""`%sci_runs`: the runs of this kernel and of its workspaces."""

from __future__ import annotations

import keyword
from pathlib import Path
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_magic, magics_class, no_var_expand

import sciwidgets as sw
from sciwidgets.notebook.defaults import default_workspace
from sciwidgets.notebook.magics import started_runs
from sciwidgets.notebook.mistakes import one_line_errors
from sciwidgets.notebook.options import split_cell
from sciwidgets.notebook.variables import resolve
from sciwidgets.options import Parser, flags_named

if TYPE_CHECKING:
    import pandas as pd
    from IPython.core.interactiveshell import InteractiveShell

    from sciwidgets.runs.product import Product

VERBS = ("list", "cancel", "reopen", "save")
_HELP = """List, cancel, reopen or save runs.

%sci_runs [list]                     the runs in the workspace, as a table
%sci_runs cancel [NAME | all]        stop a run of this kernel, and keep its finished papers
%sci_runs reopen RUN [as VARIABLE]   bind an earlier run again, by name or number; it repeats no work
%sci_runs save RUN JOB.yaml          write a run's job, without its key, for `sciwidgets run`

--workspace FILE names another workspace than the default.

example: %sci_runs reopen galaxies
"""
_PARSER = Parser("%sci_runs", example="%sci_runs reopen galaxies", flags=flags_named("--workspace"))


@magics_class
class RunsMagics(Magics):
    shell: InteractiveShell

    @no_var_expand
    @line_magic
    def sci_runs(self, line: str) -> pd.DataFrame | None:
        words = [
            word[2:] if word[2:] in VERBS and word[:2] == "--" else word for word in split_cell(line, None)[0]
        ]
        if "--help" in words or "-h" in words:
            print(_HELP)
            return None
        with one_line_errors():
            options, rest = _PARSER.parse(words)
            workspace = options.workspace and self._filled(options.workspace)
            match [word if word == "as" else self._filled(word) for word in rest]:
                case [] | ["list"]:
                    return self._list(workspace)
                case ["cancel", *names]:
                    self._cancel(names)
                case ["reopen" | "open", *run] if len(run) <= 1:
                    self._reopen(run[0] if run else None, None, workspace)
                case ["reopen" | "open", run, "as", variable]:
                    self._reopen(run, variable, workspace)
                case ["save", run, path]:
                    self._find(run, workspace).to_yaml(str(path))
                    print(f"Saved. To run it in a terminal: sciwidgets run {path}")
                case _:
                    raise UsageError("Write list, cancel NAME, reopen NAME or save NAME JOB.yaml.")
        return None

    sci_runs.__doc__ = _HELP

    def _filled(self, word: str) -> Any:
        return resolve("%sci_runs", word, self.shell.user_ns)

    def _list(self, workspace: Any) -> pd.DataFrame | None:
        import pandas as pd

        from sciwidgets.runs.history import list_runs

        default = default_workspace(self.shell)
        used = [
            getattr(default, "path", default),
            *(run.workspace.path for run in started_runs(self.shell).values()),
        ]
        known = dict.fromkeys(Path(str(path)).expanduser().resolve() for path in used)
        paths = [workspace] if workspace else [path for path in known if path.exists()]
        tables = [list_runs(path) for path in paths]
        if not sum(map(len, tables)):
            print("There are no runs yet. --workspace FILE looks in another workspace.")
            return None
        if len(tables) == 1:
            return tables[0]
        named = [table.assign(workspace=path.name) for path, table in zip(paths, tables, strict=True)]
        return pd.concat(named)

    def _cancel(self, names: list[Any]) -> None:
        live = {
            name: run
            for name, run in self.shell.user_ns.items()
            if isinstance(run, sw.Run) and name[0] != "_"
        }
        live = {name: run for name, run in (live | started_runs(self.shell)).items() if not run.done}
        if names == ["all"] or (not names and len(live) <= 1):
            names = list(live)
        elif not names:
            raise UsageError(f"Say which run to cancel: {', '.join(live)} or all.")
        for name in names:
            if str(name) not in live:
                raise UsageError(
                    f"No run named {name} is going on in this kernel. Running: {', '.join(live) or 'none'}."
                )
        for name in names:
            live[name].cancel()
        print(f"Stopping {', '.join(names)} after the papers in flight." if names else "No run is going on.")

    def _find(self, run: Any, workspace: Any) -> Product:
        from sciwidgets.runs.history import open_run

        started = None if workspace else started_runs(self.shell).get(str(run))
        return started or open_run(run, workspace or default_workspace(self.shell))

    def _reopen(self, wanted: Any, variable: Any, workspace: Any) -> None:
        from sciwidgets.notebook.summary import summary_text

        run = self._find(wanted, workspace)
        name = str(variable or run.method.name)
        if not name.isidentifier() or keyword.iskeyword(name):
            raise UsageError(f"{name!r} cannot name a variable. Add one: %sci_runs reopen RUN as galaxies")
        held = self.shell.user_ns.get(name)
        if variable is None and held is not None and not hasattr(held, "claims"):
            raise UsageError(
                f"{name} holds something else. Name the variable: %sci_runs reopen RUN as {name}_run"
            )
        self.shell.user_ns[name] = run
        print(summary_text(name, run))
