"""From the words of a command to the arguments of `extract`."""

from __future__ import annotations

import argparse
import difflib
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from sciwidgets.errors import ConfigError
from sciwidgets.options.flags import FLAGS, Flag

_KEY_FLAG = re.compile(r"--?(?:api[-_]?)?(?:key|token)", re.IGNORECASE)
_KEY_IN_URL = re.compile(r"://[^/?#]*@|[?&][\w-]*(?:key|token)=", re.IGNORECASE)
_TYPED_KEY = (
    "A key that is typed here is saved with the notebook or the shell's history, so delete it there. "
    "Put it in an environment variable, and name that with --api-key-env NAME."
)
_AS_FLAGS = {flag.keyword: flag.name for flag in FLAGS} | {"api_key": "--api-key-env"}
_KEYWORD = re.compile(
    r"(?<!\S)(?:(?P<assigned>[a-z_]+)=(?!=)|(?P<bare>[a-z]+_[a-z_]+|sinks)(?![^\s.,])(?!\.\w))"
)


class Parser(argparse.ArgumentParser):
    """Its mistakes are one-line `ConfigError`s, which repeat no value that might be a key."""

    def __init__(
        self, prog: str, *, example: str, flags: Iterable[Flag] = (), many: bool = False, **more: Any
    ) -> None:
        """`many` lets --from take several places at once, as a shell makes of `--from *.pdf`."""
        # The help is also a magic's docstring, where colour codes would show.
        super().__init__(
            prog,
            epilog=f"example: {example}",
            formatter_class=_Formatter,
            add_help=False,
            color=False,
            **more,
        )
        self.example = example
        self.flags = {flag.name: flag for flag in flags}
        for flag in self.flags.values():
            how: dict[str, Any] = {"action": "store_true", "default": None}
            if flag.kind != "switch":
                how = {"metavar": flag.placeholder, "action": "append" if flag.kind == "places" else "store"}
            if many and flag.keyword == "source":
                how |= {"action": "extend", "nargs": "+"}
            self.add_argument(flag.name, dest=flag.keyword, help=flag.meaning, **how)

    def error(self, message: str) -> NoReturn:
        raise ConfigError(f"{message[0].upper()}{message[1:]}. For example: {self.example}")

    def parse(self, words: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
        """The flags, still as text, and the words that belong to none."""
        words = [self._checked_name(word) for word in words]
        names = [word.partition("=")[0] for word in words]
        for name, flag in self.flags.items():
            if flag.kind != "places" and names.count(name) > 1:
                raise ConfigError(f"{name} is given twice. Keep one.")
        options, rest = self.parse_known_args(words)
        if _KEY_IN_URL.search(getattr(options, "base_url", None) or ""):
            raise ConfigError(_TYPED_KEY)
        return options, [word for word in rest if word != "--"]

    def _checked_name(self, word: str) -> str:
        typed, equals, value = word.partition("=")
        if not re.fullmatch(r"--?[A-Za-z][\w-]*", typed):
            return word
        name = typed.replace("_", "-")
        if _KEY_FLAG.fullmatch(name):
            raise ConfigError(_TYPED_KEY)
        if name not in self.flags:
            known = {f"--{flag.keyword}": flag.name for flag in self.flags.values()} | {
                each: each for each in self.flags
            }
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean {known[close[0]]}?" if close else f"{self.prog} --help lists the options."
            raise ConfigError(f"There is no option {typed}. {hint}")
        return name + equals + value


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=100, max_help_position=26)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        # An example must stay on one line to be copied.
        return text if text.startswith("example:") else super()._fill_text(text, width, indent)


def job_arguments(
    options: argparse.Namespace,
    flags: Iterable[Flag],
    fill: Callable[[Flag, str], Any] = lambda _, text: text,
) -> dict[str, Any]:
    """The flags that were given, by the name of their argument. `fill` may put a value in place of a text."""
    arguments = {}
    for flag in flags:
        value = getattr(options, flag.keyword)
        if value is None:
            continue
        if flag.kind == "places":
            value = _joined([fill(flag, text) for text in value])
        elif flag.kind != "switch":
            value = fill(flag, value)
        arguments[flag.keyword] = _whole_number(flag, value) if flag.kind == "count" else value
    return arguments


def in_terms_of_flags(message: str) -> str:
    """A message of `extract` on one line, with its keyword arguments spelled as flags."""

    def as_flag(use: re.Match[str]) -> str:
        flag = _AS_FLAGS.get(use["assigned"] or use["bare"])
        return use[0] if flag is None else f"{flag} " if use["assigned"] else flag

    return _KEYWORD.sub(as_flag, " ".join(message.splitlines()))


def _joined(places: list[Any]) -> Any:
    if len(places) == 1:
        return places[0]
    return [each for place in places for each in (place if isinstance(place, list | tuple) else [place])]


def _whole_number(flag: Flag, value: Any) -> Any:
    try:
        return int(value) if isinstance(value, str) else value
    except ValueError:
        raise ConfigError(f"{flag.name} takes a whole number, not {value!r}.") from None
