"""The options of `%sci_extract`, as typed."""

from __future__ import annotations

import argparse
import difflib
import keyword
import re
import shlex
from typing import NoReturn

from IPython.core.error import UsageError

EXAMPLE = '%sci_extract galaxies --from papers/ --fields "name, radius[kpc]"'

_OPTION_LINE = re.compile(r"\s*--[a-z]")
_CONTINUATION = re.compile(r"(?:^|\s)\\\s*$")
_KEY_OPTION = re.compile(r"--?(?:api[-_]?)?(?:key|token)", re.IGNORECASE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. For example: {EXAMPLE}")


def _build_parser() -> _Parser:
    parser = _Parser(
        prog="%sci_extract",
        usage="%%sci_extract NAME --from SOURCE --fields FIELDS [options]",
        description=(
            "Turn papers into a table. NAME is bound to the run, which goes on in the background; "
            "NAME.result() is the table. In the cell form, further lines that start with -- are options, "
            "and the rest is the prompt for the model. Any value may be a Python variable: {name} or $name."
        ),
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=100, max_help_position=28),
        add_help=False,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("name", metavar="NAME", help="the variable that holds the run")
    add("--from", dest="sources", metavar="SOURCE", action="append", help="file, folder or glob; repeatable")
    add("--fields", help='the columns, such as "name, radius|R_e[kpc], count[]"')
    add("--schema", metavar="CLASS", help="a Pydantic model of this notebook, in place of --fields")
    add("--model", help="a model to ask; without one, the built-in extractor reads the papers")
    add("--base-url", metavar="URL", help="the OpenAI-compatible server that has the model")
    add("--api-key-env", metavar="NAME", help="the environment variable that holds that server's key")
    add("--limit", metavar="N", help="take at most N papers")
    add("--sample", metavar="N", help="try N papers; the full run reuses them")
    add("--concurrency", metavar="N", help="papers in flight at once")
    add("--workspace", metavar="FILE", help="where finished work is kept (sciwidgets.db)")
    add("--passages", metavar="WHICH", help="what the model is sent: relevant (the default) or all")
    add("--keywords", metavar="WORDS", help="skip papers with none of these words in title or abstract")
    add("--to", metavar="FILE", help="also write the rows to a .csv or .jsonl file")
    add("--budget", metavar="LIMIT", help="stop at this many tokens (50k) or dollars ($2.50)")
    add("--price", metavar="IN,OUT", help="dollars a million prompt and completion tokens (0.15,0.60)")
    add("--estimate", action="store_true", help="show papers, calls, tokens and cost, and run nothing")
    add("--wait", action="store_true", help="hold the cell until the run ends")
    return parser


_PARSER = _build_parser()
HELP = _PARSER.format_help()


def split_cell(line: str, cell: str | None) -> tuple[list[str], str]:
    """The words of the options and the prompt. Options may go on in the first lines of the cell."""
    option_lines, body = [line], (cell or "").strip().splitlines()
    while body and _OPTION_LINE.match(body[0]):
        option_lines.append(body.pop(0))
    lexer = shlex.shlex(" ".join(_CONTINUATION.sub("", part) for part in option_lines), posix=True)
    # A backslash belongs to a Windows path or to LaTeX, and # may be part of a name.
    lexer.escape = lexer.commenters = ""
    lexer.whitespace_split = True
    # Text copied from a web page often has no-break spaces between its words.
    lexer.whitespace += "\N{NO-BREAK SPACE}"
    try:
        return list(lexer), "\n".join(body).strip()
    except ValueError:
        raise UsageError(
            'A quotation mark is not closed. Put "double quotes" around a value with a space or apostrophe.'
        ) from None


def parse_options(words: list[str]) -> argparse.Namespace:
    """The options by name, still as text. Raises `UsageError` with what to change."""
    _check_option_names([word.partition("=")[0] for word in words if re.match(r"--?[A-Za-z]", word)])
    options, stray = _PARSER.parse_known_args(words)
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
    known = re.findall(r"^  (--[\w-]+)", HELP, re.MULTILINE)
    for name in names:
        if _KEY_OPTION.fullmatch(name):
            raise UsageError(
                "A key typed into a cell is saved with the notebook, so delete it from this one. "
                "Put it in an environment variable, and name that with --api-key-env NAME."
            )
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean {close[0]}?" if close else "%sci_extract --help lists the options."
            raise UsageError(f"There is no option {name}. {hint}")
        if name != "--from" and names.count(name) > 1:
            raise UsageError(f"{name} is given twice. Keep one.")
