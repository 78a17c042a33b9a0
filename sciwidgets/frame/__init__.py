"""`df.sci` and `SciFrame`: the cleaning steps as chainable verbs."""

from sciwidgets.frame.frames import SciAccessor, SciFrame

__all__ = ["SciAccessor", "SciFrame"]
