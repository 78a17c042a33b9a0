"""The review magic."""

from IPython.core.magic import Magics, magics_class


@magics_class
class ReviewMagics(Magics):
    pass
