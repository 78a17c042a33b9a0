"""The contract of an exporter."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sciwidgets.exporters import Exporter
from sciwidgets.records import Record
from sciwidgets.testing.contract import Contract, expect

Writes = Sequence[tuple[str, Sequence[Any]]]


@dataclass
class _Named:
    name: str


class ExporterContract(Contract):
    """Each entity that the suite writes has one field, `name`."""

    def make(self, folder: Path) -> Exporter:
        """A new exporter. Two made for one folder share their destination."""
        raise NotImplementedError

    def read(self, folder: Path) -> Mapping[str, Sequence[str]]:
        """The names that the destination holds, by record id."""
        raise NotImplementedError

    def test_keeps_every_entity_in_order(self, tmp_path: Path) -> None:
        held = self._run(tmp_path, [("a", _rows("y", "x", "x")), ("b", _rows("z")), ("c", [])])
        expect(held, {"a": ["y", "x", "x"], "b": ["z"]}, "Every entity is kept")

    def test_a_record_written_again_replaces_its_entities(self, tmp_path: Path) -> None:
        held = self._run(tmp_path, [("a", _rows("x")), ("b", _rows("y")), ("a", _rows("z")), ("b", [])])
        expect(held, {"a": ["z"]}, "The last write of a record holds")

    def test_a_later_run_keeps_what_it_does_not_write(self, tmp_path: Path) -> None:
        self._run(tmp_path, [("a", _rows("x")), ("b", _rows("y"))])
        held = self._run(tmp_path, [("b", _rows("z"))])
        expect(held, {"a": ["x"], "b": ["z"]}, "A second run replaces only its own records")

    def test_text_stays_as_it_came(self, tmp_path: Path) -> None:
        names = ["=1+1", "NA", "007", 'a,"b"\nc', "α-pinene", "'); DROP TABLE x; --", "x" * 200_000]
        held = self._run(tmp_path, [("2401.00010", _rows(*names)), ("NA", _rows("x"))])
        expect(held, {"2401.00010": names, "NA": ["x"]}, "Ids and values are not reinterpreted")

    def test_takes_dataclasses(self, tmp_path: Path) -> None:
        expect(self._run(tmp_path, [("a", [_Named("x")])]), {"a": ["x"]}, "An entity may be a dataclass")

    def test_takes_writes_at_the_same_time(self, tmp_path: Path) -> None:
        ids = [str(number) for number in range(50)]
        held = self._run(tmp_path, [(each, _rows(each)) for each in ids], together=True)
        expect(held, {each: [each] for each in ids}, "Writes and flushes may overlap")

    def _run(self, folder: Path, writes: Writes, *, together: bool = False) -> dict[str, list[str]]:
        async def run() -> None:
            exporter = self.make(folder)
            await exporter.open()
            try:
                if together:
                    pending = (exporter.write(Record(record_id), rows) for record_id, rows in writes)
                    await asyncio.gather(*pending, exporter.flush())
                else:
                    for record_id, rows in writes:
                        await exporter.write(Record(record_id), rows)
                await exporter.flush()
            finally:
                await exporter.aclose()

        self._await(run())
        return {record_id: list(names) for record_id, names in self.read(folder).items() if len(names)}


def _rows(*names: str) -> list[dict[str, str]]:
    return [{"name": name} for name in names]
