"""The `sciwidgets` command. Each command's code is imported when it runs, so that help is quick."""

from __future__ import annotations

import atexit
import difflib
import gc
import io
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from sciwidgets.cli.commands import COMMANDS, overview
from sciwidgets.cli.terminal import Exit, complain
from sciwidgets.errors import AccessError, ConfigError, SciwidgetsError
from sciwidgets.options import in_terms_of_flags

_OBJECTS_A_COLLECTION = 50_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Under cron, and on Windows, the output's encoding may lack a sign that a paper uses.
        sys.stdout.reconfigure(errors="backslashreplace")
    if argv is None:
        # Most objects here are the libraries' own, made at import. Searching them for garbage finds none.
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        atexit.register(gc.freeze)
    try:
        code = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except SciwidgetsError as error:
        complain(in_terms_of_flags(str(error)))
        return Exit.USAGE if isinstance(error, ConfigError | AccessError) else Exit.FAILED
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        # As in `sciwidgets export | head`. Python would otherwise report it again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.BROKEN_PIPE


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["help"] and words[1:]:
        words = [words[1], "--help"]
    if not words or words[0] in ("-h", "--help", "help"):
        print(overview())
        return Exit.DONE if words else Exit.USAGE
    name, *words = words
    if name in ("--version", "-V"):
        from importlib.metadata import version

        print(f"sciwidgets {version('sciwidgets-jupyter')}")
        return Exit.DONE
    if name not in COMMANDS:
        close = difflib.get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The commands are: {', '.join(COMMANDS)}."
        raise ConfigError(f"There is no command {name.partition('=')[0]!r}. {hint}")
    command = COMMANDS[name]
    parser = command.parser(name)
    if "-h" in words or "--help" in words:
        print(parser.format_help(), end="")
        return Exit.DONE
    options, rest = parser.parse(words)
    code: int = resolve_name(f"sciwidgets.cli.{command.function}")(options, rest)
    return code
