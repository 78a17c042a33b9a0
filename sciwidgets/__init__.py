"""Turn a pile of scientific papers into one trustworthy table."""

from types import ModuleType
from typing import Any

import lazy_loader
from wrapt import register_post_import_hook

from sciwidgets import views

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _sci_accessor(frame: Any) -> Any:
    from sciwidgets.frame import SciAccessor

    return SciAccessor(frame)


def _register_accessor(pandas: ModuleType) -> None:
    # %reload_ext runs this module again, and pandas warns of a second registration.
    if "sci" not in pandas.DataFrame._accessors:
        pandas.api.extensions.register_dataframe_accessor("sci")(_sci_accessor)


# pandas takes half a second to import, which a process that only reads papers should not pay.
register_post_import_hook(_register_accessor, "pandas")

views.register("review", "sciwidgets.notebook.review:ReviewWidget")
views.register("explore", "sciwidgets.notebook.explore:ExploreWidget")
