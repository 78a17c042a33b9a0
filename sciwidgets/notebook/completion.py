"""Tab completion of the magics' flags and verbs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from IPython.core.completer import CompletionContext, SimpleCompletion, SimpleMatcherResult, context_matcher

from sciwidgets.notebook.magics import started_runs
from sciwidgets.notebook.runs_magic import VERBS

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_MAGIC = re.compile(r"\s*(?:\w+\s*=\s*)?%%?(?P<name>sci_\w+)\s")
_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def install_completion(shell: InteractiveShell) -> None:
    @context_matcher(identifier="sciwidgets", priority=100)
    def matcher(context: CompletionContext) -> SimpleMatcherResult:
        typed = re.split(r"\s", context.text_until_cursor)[-1]
        words = [word for word in _candidates(shell, context, typed) if word.startswith(typed)]
        # IPython's own token stops at a hyphen.
        before = len(typed) - len(context.token)
        completions = [SimpleCompletion(word[before:], type="keyword") for word in words]
        return {"completions": completions, "suppress": bool(words)}

    shell.Completer.custom_matchers.append(matcher)


def _candidates(shell: InteractiveShell, context: CompletionContext, typed: str) -> list[str]:
    line = context.text_until_cursor
    magic = _MAGIC.match(line)
    if not magic and context.full_text.startswith("%%") and line.lstrip().startswith("-"):
        magic = _MAGIC.match(context.full_text)
    if not magic:
        return []
    if typed.startswith("-"):
        function = shell.find_line_magic(magic["name"]) or shell.find_cell_magic(magic["name"])
        # Each magic's help names its flags.
        return list(dict.fromkeys(_FLAG.findall(function.__doc__ or ""))) if function else []
    earlier = line.removesuffix(typed).split()
    if earlier[-1:] == ["--passages"]:
        return ["relevant", "all"]
    if magic["name"] == "sci_runs" and earlier[-1] == "%sci_runs":
        return list(VERBS)
    return list(started_runs(shell)) if magic["name"] == "sci_runs" and earlier[-1] in VERBS else []
