"""`df.sci` and `SciFrame`: the cleaning steps as chainable verbs."""

from sciwidgets.frame.verbs import SciAccessor, SciFrame

__all__ = ["SciAccessor", "SciFrame"]
