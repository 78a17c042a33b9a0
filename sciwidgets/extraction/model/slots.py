"""`Slot`: one key of the reply, and how its value is checked."""

from __future__ import annotations

import re

from msgspec import Struct

from sciwidgets.extraction.fields import Field

_LOGARITHM = re.compile(r"(?i:log)(?![a-z]{2})")


class Slot(Struct, frozen=True):
    field: Field
    description: str = ""
    # A number with no declared unit keeps the paper's, unless it converts to `hinted_unit`.
    any_unit: bool = False
    hinted_unit: str = ""
    # The answers allowed for an enum or a boolean.
    choices: tuple[str | int | bool, ...] = ()
    many: bool = False

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def is_logarithm(self) -> bool:
        return any(map(_LOGARITHM.match, self.field.words))

    @property
    def is_quantity(self) -> bool:
        return not self.field.is_text
