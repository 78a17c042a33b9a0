"""The review widget."""

from sciwidgets.notebook.review.widget import ReviewWidget

__all__ = ["ReviewWidget"]
