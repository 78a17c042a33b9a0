"""Rewrites a cell before it runs, for the two things that a magic cannot do by itself."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING

from IPython.core.error import UsageError

from sciwidgets.notebook.options import split_cell

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

# What IPython makes of the magic when it is a statement of its own at the top level of a cell.
_MAGIC_CALL = re.compile(r"get_ipython\(\)\.run_(?:line|cell)_magic\('sci_extract', (?P<arguments>.*)\)\n?")
_AWAITED = "await get_ipython().magics_manager.registry['SciMagics'].extract_awaited({!r}, {!r})\n"


class CellTransformer:
    """Lets `%%sci_extract` have no body, which IPython refuses, and makes `--wait` await.

    A kernel hears a click on Cancel during a cell only while that cell awaits.
    """

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._running_cells = 0

    def install(self) -> None:
        self._shell.input_transformers_post.append(self)
        self._shell.events.register("pre_run_cell", self._enter_cell)
        self._shell.events.register("post_run_cell", self._leave_cell)

    def __call__(self, lines: list[str]) -> list[str]:
        return [self._rewrite(line) for line in lines]

    def _rewrite(self, code: str) -> str:
        call = _MAGIC_CALL.fullmatch(code)
        if not call:
            return code
        try:
            line, *body = ast.literal_eval(f"[{call['arguments']}]")
        except ValueError, SyntaxError:
            return code
        cell = "".join(body)
        if _asks_to_wait(line, cell) and self._can_await():
            return _AWAITED.format(line, cell)
        return code if cell else f"get_ipython().run_line_magic('sci_extract', {line!r})\n"

    def _can_await(self) -> bool:
        """Code that another magic runs (`%%time`, `%%capture`, `%run`) cannot; a terminal need not."""
        return hasattr(self._shell, "kernel") and bool(self._shell.autoawait) and not self._running_cells

    def _enter_cell(self, _info: object) -> None:
        self._running_cells += 1

    def _leave_cell(self, _result: object) -> None:
        # The cell that loads the extension is left without having been entered.
        self._running_cells = max(0, self._running_cells - 1)


def _asks_to_wait(line: str, cell: str) -> bool:
    try:
        return "--wait" in split_cell(line, cell)[0]
    except UsageError:
        # The magic reports it.
        return False
