"""The search magic."""

from IPython.core.magic import Magics, magics_class


@magics_class
class SearchMagics(Magics):
    pass
