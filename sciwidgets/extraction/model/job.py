"""`Job`: what is asked of each paper, and how the answers become its rows. It makes no request."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from sciwidgets.errors import ConfigError, FieldError
from sciwidgets.extraction import fields as field_list
from sciwidgets.extraction.entities import build_entity
from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.model import prompts
from sciwidgets.extraction.model.evidence import EvidenceCheck
from sciwidgets.extraction.model.free import free_entity, free_label, free_slots
from sciwidgets.extraction.model.mapping import Columns
from sciwidgets.extraction.model.properties import Vocabulary
from sciwidgets.extraction.model.replies import shown, slot_values
from sciwidgets.extraction.model.rows import Row, marked_context, merged
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.tables import read_mapped_table
from sciwidgets.papers.model import Paper
from sciwidgets.records import Entity, Extraction, Rejection

if TYPE_CHECKING:
    from sciwidgets.extraction.model.schema import Schema

Checked = tuple[list[Row], list[Rejection]]


class Job:
    def __init__(
        self,
        model: str,
        instruction: str,
        fields: str | Iterable[str | Field] | None,
        schema: Any,
        label: str | None,
    ) -> None:
        if fields is not None and schema is not None:
            raise ConfigError("Pass fields or schema, not both.")
        self.schema: Schema | None = None
        self.slots: tuple[Slot, ...] = ()
        if schema is not None:
            from sciwidgets.extraction.model import schema as pydantic_schema

            self.schema = pydantic_schema.Schema(schema)
            self.slots = self.schema.slots
        elif fields is not None:
            self.slots = tuple(map(Slot, field_list.parse_fields(fields)))
        elif not instruction:
            raise ConfigError('Say what to extract: pass fields="name, radius[kpc]", a schema or a prompt.')
        self.fields = tuple(slot.field for slot in self.slots)
        self._arguments = (model, instruction, None if fields is None else self.fields, schema, label)
        self.label = self._label_of(label)
        self.vocabulary = Vocabulary(self.fields)
        self.prompt = prompts.items_prompt(instruction, self.slots)
        self.reply_schema = prompts.items_schema(self.slots) if self.slots else None
        self.mapping_prompt = prompts.mapping_prompt(instruction, self.slots)
        self.mapping_schema = prompts.mapping_schema(self.slots)
        self.stamp: dict[str, Any] = {
            "extractor": model,
            "prompt_fingerprint": prompts.fingerprint_of(self.prompt),
            "schema_fingerprint": prompts.fingerprint_of(self.slots, self.schema and self.schema.description),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        # A cluster's worker builds its own, with its own caches.
        return Job, self._arguments

    @property
    def columns(self) -> list[str]:
        if self.schema:
            return list(self.schema.columns)
        return field_list.table_columns(self.fields) if self.fields else []

    def check(self, paper: Paper, replies: Sequence[Sequence[Any]]) -> Checked:
        """The rows that the paper bears out, given the items of each reply."""
        everything = [(part, item) for part, items in enumerate(replies) for item in items]
        objects = [
            (part, item) for part, item in everything if isinstance(item, dict) and self._is_usable(item)
        ]
        rejections = [
            Rejection(
                rule="malformed", reason="The item is not an object with these fields.", value=shown(item)
            )
            for _, item in everything
            if not (isinstance(item, dict) and self._is_usable(item))
        ]
        if not objects:
            return [], rejections
        label = self.label or (None if self.slots else free_label([item for _, item in objects]))
        values = [self._values(item) for _, item in objects]
        slots = [self.slots or free_slots(each, label) for each in values]
        vocabulary = self.vocabulary
        if not self.slots:
            vocabulary = Vocabulary(list(dict.fromkeys(slot.field for each in slots for slot in each)))
        check = EvidenceCheck(paper, [each.get(label or "") for each in values], vocabulary, self.stamp)
        rows = []
        for (part, item), given, its_slots in zip(objects, values, slots, strict=True):
            if row := check.row(given, its_slots, label, item.get("context")):
                row.part = part
                row.numeric = frozenset(key for key, value in given.items() if isinstance(value, int | float))
                rows.append(row)
        return rows, rejections + check.rejections

    def read_table(self, paper: Paper, block: int, columns: Columns) -> Checked:
        # The table reader takes the first text field for the name.
        fields = sorted(self.fields, key=lambda field: field.name != self.label)
        read = read_mapped_table(paper, block, fields, columns, self.stamp["extractor"])
        rows = [
            Row(
                claims=[replace(claim, **self.stamp) for claim in entity.claims],
                context=entity["context"] or "",
                label_field=self.label,
                part=-1 - block,
            )
            for entity in read
        ]
        return rows, read.rejections

    def extraction(self, rows: Sequence[Row], rejections: Iterable[Rejection]) -> Extraction:
        extraction = Extraction((), dict.fromkeys(rejections))
        for row in merged(rows):
            row.context = marked_context(row)
            if self.schema:
                made = self.schema.entity(row)
            else:
                made = build_entity(self.fields, row.claims, row.context) if self.fields else free_entity(row)
            if isinstance(made, Entity):
                extraction.append(made)
            else:
                extraction.rejections += made
        judged = {name for row in rows for name in row.choices.keys() - {claim.field for claim in row.claims}}
        if judged:
            extraction.notes.append(f"The model's judgement, with no evidence: {', '.join(sorted(judged))}.")
        return extraction

    def _values(self, item: dict[str, Any]) -> dict[str, Any]:
        if self.slots:
            return slot_values(item, self.slots)
        return {key: value for key, value in item.items() if key not in ("context", "record_id")}

    def _is_usable(self, item: dict[str, Any]) -> bool:
        return not item or bool(self._values(item))

    def _label_of(self, given: str | None) -> str | None:
        words = [slot.name for slot in self.slots if slot.field.is_text and not (slot.choices or slot.many)]
        if given is None:
            return next(iter(words), None)
        if self.slots and given not in words:
            raise FieldError(
                f"label_field={given!r} must be one of the text fields: {', '.join(words) or 'none'}."
            )
        return given
