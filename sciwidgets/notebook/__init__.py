"""The notebook surface: `%load_ext sciwidgets`, its magics and the progress widget."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Register the `%sci_` magics. Loading again changes nothing."""
    from sciwidgets.notebook.completion import install_completion
    from sciwidgets.notebook.defaults import ConfigMagics
    from sciwidgets.notebook.magics import SciMagics
    from sciwidgets.notebook.pipeline_magic import PipelineMagics
    from sciwidgets.notebook.review_magic import ReviewMagics
    from sciwidgets.notebook.runs_magic import RunsMagics
    from sciwidgets.notebook.search_magic import SearchMagics
    from sciwidgets.notebook.transformer import CellTransformer

    if SciMagics.__name__ not in shell.magics_manager.registry:
        shell.register_magics(SciMagics, ConfigMagics, RunsMagics, PipelineMagics, ReviewMagics, SearchMagics)
        CellTransformer(shell).install()
        install_completion(shell)
