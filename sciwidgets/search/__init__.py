"""Finding papers in a workspace."""

from sciwidgets.search.workspace import Workspace

__all__ = ["Workspace"]
