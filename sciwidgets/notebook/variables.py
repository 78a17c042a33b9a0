"""`$variable` and `{expression}` in a magic's arguments."""

from __future__ import annotations

import os
import re
from typing import Any

from IPython.core.error import UsageError

from sciwidgets.options import Flag

_NAME = r"[^\W\d]\w*"
_WHOLE = re.compile(rf"\$?\{{(?P<expression>(?:[^{{}}]|\{{[^{{}}]*\}})+)\}}|\$(?P<name>{_NAME})")
_PART = rf"\$?\{{(?P<expression>[^{{}}]+)\}}|\$(?P<name>{_NAME})"
_IN_PLACE = re.compile(_PART)
# In text, R_{e}, \mathrm{H} and $M$ are LaTeX.
_IN_TEXT = re.compile(
    rf"(?<![\w^\\}}$])(?:\$?\{{(?P<expression>{_NAME}[^{{}}]*)\}}|\$(?P<name>{_NAME})(?![\w${{]))"
)
_YAML_MAPPING = re.compile(rf"\{{\s*{_NAME}\s*:")

Variables = dict[str, Any]


def fill(flag: Flag, text: str, variables: Variables) -> Any:
    """The value of a flag as typed. One that is only a variable or an expression is that Python object."""
    if flag.kind in ("place", "places"):
        return resolve(flag.name, text, variables)
    if flag.name == "--api-key-env" or _YAML_MAPPING.match(text):
        return text
    if whole := _WHOLE.fullmatch(text):
        return _evaluate(flag.name, whole, variables)
    if flag.kind == "code":
        is_variable = text in variables or (text.isidentifier() and flag.name != "--processors")
        return fill(flag, f"{{{text}}}", variables) if is_variable else text
    if flag.kind == "prose":
        return text

    def filled(use: re.Match[str]) -> str:
        return (
            use[0]
            if use["name"] and use["name"] not in variables
            else str(_evaluate(flag.name, use, variables))
        )

    return _IN_TEXT.sub(filled, text)


def resolve(flag: str, text: str, variables: Variables) -> Any:
    """A path or query with its variables filled in, unless a file really has that name."""
    if os.path.exists(text):
        return text
    if whole := _WHOLE.fullmatch(text):
        return _evaluate(flag, whole, variables)

    def filled(use: re.Match[str]) -> str:
        # A shard fills in its own number.
        is_own = use[0] == "{shard}" and "shard" not in variables
        return use[0] if is_own else str(_evaluate(flag, use, variables))

    return _IN_PLACE.sub(filled, text)


def variables_read(text: str) -> set[str]:
    """The names with which the `$variable`s and `{expression}`s of a text begin."""
    return set(re.findall(rf"(?<![_^\w])[${{]+({_NAME})", text))


def _evaluate(flag: str, use: re.Match[str], variables: Variables) -> Any:
    expression = use["expression"] or use["name"]
    try:
        return eval(expression.strip(), variables)
    except Exception as error:
        raise UsageError(f"{flag} cannot use {{{expression}}}: {error}.") from None
