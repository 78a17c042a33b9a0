"""`%sci_search`."""

from __future__ import annotations

import inspect
import keyword
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_magic, magics_class, no_var_expand

import sciwidgets as sw
from sciwidgets.notebook.defaults import default_workspace
from sciwidgets.notebook.mistakes import one_line_errors
from sciwidgets.notebook.options import split_cell
from sciwidgets.notebook.variables import fill, resolve
from sciwidgets.options import Flag

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_FLAGS = ("--as", "--limit", "--filter", "--mode", "--workspace", "--table", "--help")
_QUERY = Flag("The query", "QUERY", "text", "what to look for")
_SWITCHES = ("--table", "--help")
# The query's own quotes make phrases, so the line cannot be split as a shell would.
_OPTION_OR_PHRASE = re.compile(r"""["“][^"“”]*["”]|(?<!\S)(?P<flag>--[a-z][a-z-]*)""")
_VALUE = re.compile(r"""(?:=|\s+)(?!--)((?:"[^"]*"|'[^']*'|\{[^{}]*\}|\S)+)""")
_WHOLLY_QUOTED = re.compile(r"""'([^']*)'|"([^"]*\b(?:AND|OR|NOT|NEAR)\b[^"]*)\"""")


@magics_class
class SearchMagics(Magics):
    shell: InteractiveShell

    @no_var_expand
    @line_magic
    def sci_search(self, line: str) -> Any:
        """Search the workspace's papers in a widget, and tick the ones to extract from.

            %sci_search dwarf AND (radius OR "half-light") --filter year=2018..2024 --as picked
            %sci_extract galaxies --from {picked} --fields "name, radius[kpc]"

        --as NAME            bind the widget to NAME
        --limit N            papers listed at first (20)
        --filter NAME=VALUE  a value, or a range such as 2018..2024; repeat it for several
        --mode MODE          text, substring, vector or hybrid
        --workspace FILE     the workspace (sciwidgets.db)
        --table              give a DataFrame, not the widget
        """
        query, options = _split(line)
        if "--help" in options:
            print(inspect.getdoc(SearchMagics.sci_search))
            return None
        variables = self.shell.user_ns

        def value(flag: str, default: Any = None) -> Any:
            return resolve(flag, options[flag][-1], variables) if flag in options else default

        name = options.get("--as", [None])[-1]
        if name is not None and (not name.isidentifier() or keyword.iskeyword(name)):
            raise UsageError(f"{name!r} cannot name a variable.")
        limit = value("--limit", 20)
        limit = int(limit) if isinstance(limit, str) and limit.isdecimal() else limit
        filters = _filters(options.get("--filter", []), variables)
        with one_line_errors():
            workspace = _opened(value("--workspace") or default_workspace(self.shell))
            look = workspace.search if "--table" in options else workspace.explore
            found = look(fill(_QUERY, query, variables), limit, filters, value("--mode"))
        if name:
            variables[name] = found
        return found


def _split(line: str) -> tuple[str, dict[str, list[str]]]:
    """The query as typed, and each option's values."""
    options: dict[str, list[str]] = {}
    at = 0
    while match := _OPTION_OR_PHRASE.search(line, at):
        at = match.end()
        if not (flag := match["flag"]):
            continue
        if flag not in _FLAGS:
            close = get_close_matches(flag, _FLAGS, 1)
            hint = f"Did you mean {close[0]}?" if close else "%sci_search --help lists the options."
            raise UsageError(f"There is no option {flag}. {hint}")
        values = options.setdefault(flag, [])
        if flag not in _SWITCHES:
            if not (given := _VALUE.match(line, at)):
                raise UsageError(f"{flag} needs a value. %sci_search --help has an example.")
            values.append(" ".join(split_cell(given[1], None)[0]))
            at = given.end()
        line, at = line[: match.start()] + line[at:], match.start()
    quoted = _WHOLLY_QUOTED.fullmatch(query := line.strip())
    return (quoted[1] or quoted[2] or "") if quoted else query, options


def _filters(typed: list[str], variables: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    for text in typed:
        if not (parts := re.fullmatch(r"([^<>=]+)(?:=|(?=[<>]))(.+)", text)):
            raise UsageError(f"--filter takes NAME=VALUE, such as year=2018..2024, not {text!r}.")
        values.setdefault(parts[1], []).append(resolve("--filter", parts[2], variables))
    return {name: wanted if len(wanted) > 1 else wanted[0] for name, wanted in values.items()}


def _opened(workspace: Any) -> sw.Workspace:
    if isinstance(workspace, sw.Workspace):
        return workspace
    path = getattr(workspace, "path", workspace)
    if isinstance(path, str | os.PathLike) and not Path(path).expanduser().exists():
        raise UsageError(f"There is no workspace {path}. Add papers first: sw.Workspace().add('papers/').")
    return sw.Workspace(path)
