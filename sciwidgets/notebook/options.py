"""The options of `%sci_extract`, as typed."""

from __future__ import annotations

import argparse
import difflib
import keyword
import re
import shlex
from itertools import takewhile
from typing import NoReturn

from IPython.core.error import UsageError

EXAMPLE = '%sci_extract galaxies --from papers/ --fields "name, radius[kpc]"'

_OPTION_LINE = re.compile(r"\s*(?P<name>--[a-z][\w-]*)")
_CURLY_QUOTED = re.compile(r"(?<![^\s=])“([^“”]*)”(?!\S)")
_RENAMED = {"api_key": "--api-key-env", "base_url": "--base-url"}
_CONTINUATION = re.compile(r"(?:^|\s)\\\s*$")
_KEY_OPTION = re.compile(r"--?(?:api[-_]?)?(?:key|token)", re.IGNORECASE)
_KEY_IN_URL = re.compile(r"://[^/?#]*@|[?&][\w-]*(?:key|token)=", re.IGNORECASE)
_TYPED_KEY = (
    "A key typed into a cell is saved with the notebook, so delete it from this one. "
    "Put it in an environment variable, and name that with --api-key-env NAME."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. For example: {EXAMPLE}")


# The placeholder for each option's value (None for a switch), and its help.
_OPTIONS = {
    "--from": ("SOURCE", "a file, folder or glob; repeat it for several"),
    "--fields": ("FIELDS", 'the columns, such as "name, radius|R_e[kpc], count[]"'),
    "--schema": ("CLASS", "a Pydantic model of this notebook, in place of --fields"),
    "--model": ("MODEL", "a model to ask; without one, the built-in extractor reads the papers"),
    "--base-url": ("URL", "the OpenAI-compatible server that has the model"),
    "--api-key-env": ("NAME", "the environment variable that holds that server's key"),
    "--limit": ("N", "take at most N papers"),
    "--sample": ("N", "try N papers; the full run reuses them"),
    "--concurrency": ("N", "papers in flight at once"),
    "--workspace": ("FILE", "where finished work is kept (sciwidgets.db)"),
    "--passages": ("WHICH", "what the model is sent: relevant (the default) or all"),
    "--keywords": ("WORDS", "skip papers with none of these words in title or abstract"),
    "--to": ("FILE", "also write the rows to a .csv or .jsonl file"),
    "--budget": ("LIMIT", "stop at this many tokens (50k) or dollars ($2.50)"),
    "--price": ("IN,OUT", "dollars a million prompt and completion tokens (0.15,0.60)"),
    "--estimate": (None, "show papers, calls, tokens and cost, and run nothing"),
    "--wait": (None, "hold the cell until the run ends"),
}


def _build_parser() -> _Parser:
    parser = _Parser(
        prog="sci_extract",
        usage="%%sci_extract NAME --from SOURCE --fields FIELDS [options]",
        description=(
            "Turn papers into a table. NAME is bound to the run, which goes on in the background; "
            "NAME.result() is the table. In the cell form, further lines that start with -- are options, "
            "and the rest is the prompt for the model. A value may be a Python variable: {name} or $name."
        ),
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=100, max_help_position=28),
        add_help=False,
    )
    parser.add_argument("name", metavar="NAME", help="the variable that holds the run")
    for option, (value, meaning) in _OPTIONS.items():
        if option == "--from":
            parser.add_argument(option, metavar=value, help=meaning, action="append", dest="sources")
        elif value:
            parser.add_argument(option, metavar=value, help=meaning)
        else:
            parser.add_argument(option, help=meaning, action="store_true")
    return parser


_PARSER = _build_parser()
HELP = _PARSER.format_help()


def split_cell(line: str, cell: str | None) -> tuple[list[str], str]:
    """The words of the options and the prompt. Options may go on in the first lines of the cell."""
    words, body = _words(line), (cell or "").splitlines()
    while body and (_OPTION_LINE.match(body[0]) or not body[0].strip()):
        words += _words(body.pop(0))
    for later in body:
        if (option := _OPTION_LINE.match(later)) and option["name"] in _OPTIONS:
            raise UsageError(
                f"{option['name']} would be read as part of the prompt. Move it above the prompt."
            )
    return words, "\n".join(body).strip()


def _words(line: str) -> list[str]:
    # Text copied from a web page or a word processor has curly quotes and no-break spaces.
    lexer = shlex.shlex(_CURLY_QUOTED.sub(r'"\1"', _CONTINUATION.sub("", line)), posix=True)
    lexer.whitespace += "\N{NO-BREAK SPACE}"
    lexer.whitespace_split = True
    # A backslash belongs to a Windows path or to LaTeX, and only a # on its own starts a comment.
    lexer.escape = lexer.commenters = ""
    try:
        return list(takewhile(lambda word: word != "#", lexer))
    except ValueError:
        raise UsageError(
            'A quotation mark is not closed. Put "double quotes" around a value with a space or apostrophe.'
        ) from None


def in_terms_of_options(message: str) -> str:
    """A message of `extract`, with its keyword arguments spelled as the magic's options."""
    message = re.sub(r"(?<!\S)(price|budget|fields|model|passages)=", r"--\1 ", message)
    return re.sub(r"(?<!\S)(?:api_key|base_url)\b", lambda name: _RENAMED[name[0]], message)


def parse_options(words: list[str]) -> argparse.Namespace:
    """The options by name, still as text. Raises `UsageError` with what to change."""
    _check_option_names([word.partition("=")[0] for word in words if re.match(r"--?[A-Za-z]", word)])
    options, stray = _PARSER.parse_known_args(words)
    if _KEY_IN_URL.search(options.base_url or ""):
        raise UsageError(_TYPED_KEY)
    if stray:
        raise UsageError(
            f'{stray[0]!r} belongs to no option. Put "double quotes" around a value with spaces, '
            "and repeat --from for each source."
        )
    if not options.name.isidentifier() or keyword.iskeyword(options.name):
        raise UsageError(f"{options.name!r} cannot name a variable. For example: {EXAMPLE}")
    if not options.sources:
        raise UsageError(f"Say where the papers are with --from. For example: {EXAMPLE}")
    if (options.fields is None) == (options.schema is None):
        raise UsageError(f"Name the columns with either --fields or --schema. For example: {EXAMPLE}")
    return options


def _check_option_names(names: list[str]) -> None:
    """Runs before anything that could repeat a value in a message, since the value may be a key."""
    for name in names:
        if _KEY_OPTION.fullmatch(name):
            raise UsageError(_TYPED_KEY)
        if name not in _OPTIONS:
            close = difflib.get_close_matches(name, _OPTIONS, n=1)
            hint = f"Did you mean {close[0]}?" if close else "%sci_extract --help lists the options."
            raise UsageError(f"There is no option {name}. {hint}")
        if name != "--from" and names.count(name) > 1:
            raise UsageError(f"{name} is given twice. Keep one.")
