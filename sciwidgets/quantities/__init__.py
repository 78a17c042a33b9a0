"""Numbers with units, as papers write them."""

from sciwidgets.quantities.columns import parse_column
from sciwidgets.quantities.conversion import compatible, convert
from sciwidgets.quantities.finding import find_quantities
from sciwidgets.quantities.headings import Heading, parse_heading
from sciwidgets.quantities.measurement import Measurement
from sciwidgets.quantities.parsing import is_blank, parse_quantity, printed_step
from sciwidgets.quantities.units import check_unit

__all__ = [
    "Heading",
    "Measurement",
    "check_unit",
    "compatible",
    "convert",
    "find_quantities",
    "is_blank",
    "parse_column",
    "parse_heading",
    "parse_quantity",
    "printed_step",
]
