"""`Workspace`: the stored papers and results, as users meet them."""

from sciwidgets.workspace import Store


class Workspace(Store):
    """One SQLite file. A newer or foreign file is refused untouched."""
