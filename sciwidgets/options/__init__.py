"""The flags of a job, defined once for `%sci_extract` and `sciwidgets extract`. They import quickly."""

from sciwidgets.options.flags import FLAGS, Flag, flags_named
from sciwidgets.options.layers import layered
from sciwidgets.options.parsing import Parser, in_terms_of_flags, job_arguments

__all__ = ["FLAGS", "Flag", "Parser", "flags_named", "in_terms_of_flags", "job_arguments", "layered"]
