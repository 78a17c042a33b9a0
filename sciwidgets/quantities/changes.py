"""Numbers that tell of a change: "rose by 5 °C" is no temperature."""

from __future__ import annotations

import re

from sciwidgets.quantities.values import Reading

_CHANGED = "(?:(?:in|de)creas|reduc|improv|ris|ros|rais|f[ae]ll|drop|shift|chang|lower|warm|cool|heat|differ)"
_CHANGE = r"(?<!phase )(?:(?:in|de)crease|rise|drop|change|difference|step|increment|shift|warming|anomaly)s?"
_OPENINGS = (
    rf"{_CHANGED}\w*(?: [a-z]+){{0,3}} by",
    rf"{_CHANGE}(?: in [a-z]+)? (?:of|was|is)",
    r"ΔT\S{0,9} ?(?:=|of)",
)
_BEFORE = re.compile(rf"\b(?:{'|'.join(_OPENINGS)}) ?(?:only )?\Z")
_AFTER = re.compile(rf" (?:{_CHANGE}|higher|lower|warmer|cooler|colder|hotter|above|below)\b")
_REACH = 50


def is_difference(text: str, reading: Reading) -> bool:
    before = _BEFORE.search(text, max(0, reading.start - _REACH), reading.start)
    return bool(before or _AFTER.match(text, reading.end))
