"""Advice for a name that is not known."""

import difflib
from collections.abc import Iterable


def advice(name: object, known: Iterable[object], plural: str) -> str:
    """The nearest right spelling, or else all the choices."""
    choices = {str(choice).casefold(): choice for choice in known}
    if close := difflib.get_close_matches(str(name).casefold(), choices, n=1):
        return f"Did you mean {choices[close[0]]!r}?"
    return f"The {plural} are: {', '.join(map(str, choices.values())) or 'none'}."
