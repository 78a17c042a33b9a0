"""The widget behind `Workspace.explore` and `%sci_search`."""

from sciwidgets.notebook.explore.widget import ExploreWidget

__all__ = ["ExploreWidget"]
