"""`%sci_config`: the options that every later magic of this kernel starts from."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_magic, magics_class, no_var_expand

import sciwidgets as sw
from sciwidgets.notebook.mistakes import one_line_errors
from sciwidgets.notebook.options import NOTEBOOK_FLAGS, split_cell
from sciwidgets.notebook.variables import fill
from sciwidgets.options import Flag, Parser, job_arguments, layered

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_SETTABLE = [flag for flag in NOTEBOOK_FLAGS if flag.name not in ("--estimate", "--wait")]
_PARSER = Parser(
    "%sci_config",
    usage="%%sci_config [JOB.yaml] [options]",
    description=(
        "Set defaults for the later magics of this kernel, from options or a job file. "
        "An option in a later cell wins. With no argument, show the defaults."
    ),
    example="%sci_config --model gpt-4o-mini --budget 200k --workspace galaxies.db",
    flags=[Flag("--reset", "", "switch", "forget the defaults set so far"), *_SETTABLE],
)
_SHOWN_CHARACTERS = 200


@magics_class
class ConfigMagics(Magics):
    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self.defaults: dict[str, Any] = {}

    @no_var_expand
    @line_magic
    def sci_config(self, line: str) -> None:
        words = list(map(_as_flag, split_cell(re.sub(r"^(\s*\w+)\s+=\s*", r"\1=", line), None)[0]))
        if "--help" in words or "-h" in words:
            print(_PARSER.format_help())
            return
        with one_line_errors():
            options, rest = _PARSER.parse(words)
            if len(rest) == 1 and options.config is None and rest[0].lower().endswith((".yaml", ".yml")):
                options.config = rest.pop()
            if rest:
                raise UsageError("Give options, such as --model NAME, or the name of a YAML file.")
            given = job_arguments(options, _SETTABLE, lambda flag, text: fill(flag, text, self.shell.user_ns))
            self.defaults = over_defaults({} if options.reset else self.defaults, given)
        print("\n".join(_shown(self.defaults)) or "No defaults are set. %sci_config --help shows how.")

    sci_config.__doc__ = _PARSER.format_help()


def session_defaults(shell: InteractiveShell) -> dict[str, Any]:
    defaults: dict[str, Any] = shell.magics_manager.registry[ConfigMagics.__name__].defaults
    return defaults


def default_workspace(shell: InteractiveShell) -> Any:
    return session_defaults(shell).get("workspace", "sciwidgets.db")


def over_defaults(defaults: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The defaults, then the job file that `given` names, then the rest of `given`."""
    flags = {name: value for name, value in given.items() if name != "config"}
    job = sw.load_config(str(given["config"])).arguments() if "config" in given else {}
    return layered(defaults, job, flags)


def _as_flag(word: str) -> str:
    """IPython's own %config takes name=value."""
    name = word.partition("=")[0]
    return f"--{word}" if word == "reset" or ("=" in word and name.replace("-", "_").isidentifier()) else word


def _shown(defaults: dict[str, Any]) -> list[str]:
    from sciwidgets.runs.settings import without_secrets

    names = {flag.keyword: flag.name for flag in _SETTABLE}
    lines = []
    for keyword, value in defaults.items():
        if keyword == "api_key_env" and value not in os.environ:
            # It may be the key itself.
            value = "(a variable that is not set)"
        text = " ".join(without_secrets(str(value)).split())
        lines.append(f"{names.get(keyword, keyword)} {text[:_SHOWN_CHARACTERS]}")
    return lines
