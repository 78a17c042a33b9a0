"""Lets `run.review()` and its kin open a widget without importing the notebook layer above them."""

from pkgutil import resolve_name
from typing import Any

_VIEWS: dict[str, str] = {}


def register(name: str, target: str) -> None:
    """`target` reads "module:Class", and is imported when the view is first opened."""
    _VIEWS[name] = target


def open_view(name: str, *arguments: Any, **options: Any) -> Any:
    return resolve_name(_VIEWS[name])(*arguments, **options)
