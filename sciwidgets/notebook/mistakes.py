"""A mistake in a magic gives one line and no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from IPython.core.error import UsageError

from sciwidgets.errors import SciwidgetsError
from sciwidgets.options import in_terms_of_flags


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except SciwidgetsError as error:
        raise UsageError(in_terms_of_flags(str(error))) from None
