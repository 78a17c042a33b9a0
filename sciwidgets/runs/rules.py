"""A job's validator: built from settings, written back as settings, and checked against the fields."""

from __future__ import annotations

import difflib
import math
from collections.abc import Mapping, Sequence
from typing import Any

from sciwidgets.errors import ConfigError, FieldError
from sciwidgets.extraction.builtin import BuiltinExtractor
from sciwidgets.extraction.fields import label_field
from sciwidgets.extraction.validation import check_validator, screen
from sciwidgets.papers.model import Paper
from sciwidgets.processors.validators import (
    CompositeValidator,
    KeywordExclusionValidator,
    NumericRangeValidator,
)
from sciwidgets.records import Extraction

_EXAMPLE = "{ranges: {radius: [0, 50]}, exclude: {name: [mock]}}"


def build_validator(rules: Any) -> Any:
    """A validator stays as it is. Rules read like `_EXAMPLE`."""
    if isinstance(rules, str) and rules.lstrip().startswith("{"):
        from sciwidgets.yamltext import parse_yaml

        rules = parse_yaml(rules, "The validator")
    if not isinstance(rules, Mapping):
        check_validator(rules)
        return rules
    if set(rules) - {"ranges", "exclude"} or not all(isinstance(each, Mapping) for each in rules.values()):
        raise ConfigError(f"Write the validator like {_EXAMPLE}.")
    validators: list[Any] = [NumericRangeValidator(rules.get("ranges", {}))]
    for field, words in rules.get("exclude", {}).items():
        listed = words if isinstance(words, list | tuple) else [words]
        if not all(isinstance(word, str) for word in listed):
            raise ConfigError(f"The words to exclude from {field} must be text. Put them in quotes.")
        validators.append(KeywordExclusionValidator(field, listed))
    return CompositeValidator(validators)


def written_rules(validator: Any) -> dict[str, Any]:
    """Raises TypeError for a validator that is code."""
    rules: dict[str, dict[str, Any]] = {"ranges": {}, "exclude": {}}
    for each in validator.validators if type(validator) is CompositeValidator else [validator]:
        if type(each) is NumericRangeValidator and not each.ranges.keys() & rules["ranges"].keys():
            for field, bounds in each.ranges.items():
                rules["ranges"][field] = [bound if math.isfinite(bound) else None for bound in bounds]
        elif type(each) is KeywordExclusionValidator:
            rules["exclude"].setdefault(each.field, []).extend(each.keywords)
        else:
            raise TypeError
    return {kind: named for kind, named in rules.items() if named}


def check_field_names(validator: Any, columns: Sequence[str]) -> None:
    """A rule about a field that no row has would pass everything."""
    for name in getattr(validator, "checked_fields", ()):
        if columns and name not in columns:
            known = {column.casefold(): column for column in columns}
            close = difflib.get_close_matches(str(name).casefold(), known, n=1)
            advice = f"Did you mean {known[close[0]]!r}?" if close else f"It has: {', '.join(columns)}."
            raise FieldError(f"The validator checks {name!r}, which the job does not extract. {advice}")


class ValidatedExtractor:
    """The built-in extractor behind a validator."""

    # A validator's code cannot be fingerprinted, so its verdicts are never taken from the workspace.
    reusable = False

    def __init__(self, extractor: BuiltinExtractor, validator: Any) -> None:
        self._extractor, self.validator = extractor, validator
        self.fields, self.columns = extractor.fields, extractor.columns
        self.fingerprint = f"validated {extractor.fingerprint}"

    async def extract(self, paper: Paper) -> Extraction:
        label = label_field(self.fields)
        return screen(await self._extractor.extract(paper), self.validator, label.name if label else None)
