import asyncio
import codecs
import csv
import json
import os
from dataclasses import dataclass
from datetime import date

import numpy as np
import pydantic
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sciwidgets as sw
from sciwidgets.records import Place


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.csv"


async def export(path, records, columns=("name",), **options):
    exporter = sw.AsyncCsvExporter(path, columns, **options)
    await exporter.open()
    for record_id, entities in records:
        await exporter.write(sw.Record(record_id), entities)
    await exporter.flush()
    await exporter.aclose()


def rows(path):
    csv.field_size_limit(10**6)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


async def test_a_row_an_entity_sorted_by_record(path):
    records = [
        ("b", [{"name": "Z", "r": 0.1 + 0.2, "note": "α"}, {"name": "A"}]),
        ("c", []),
        ("a", [{"r": 3}]),
    ]
    await export(path, records, ["name", "r"])
    assert path.read_text(encoding="utf-8").splitlines() == [
        "record_id,name,r,extra",
        "a,,3,",
        'b,Z,0.30000000000000004,"{""note"":""α""}"',
        "b,A,,",
    ]


async def test_the_file_appears_only_at_the_end(path):
    exporter = sw.AsyncCsvExporter(path, ["name"])
    await exporter.open()
    await exporter.write(sw.Record("a"), [{"name": "DF44"}])
    journal = path.with_name("out.csv.journal")
    assert (path.exists(), journal.exists()) == (False, True)
    await exporter.aclose()
    await exporter.aclose()
    assert (rows(path), journal.exists()) == ([["a", "DF44", ""]], False)


async def test_a_record_written_again_replaces_its_rows(path):
    ids = ["2401.00010", "2401.0001", "NA", "-x", "bad\udc80"]
    await export(path, [(record_id, [{"name": "old"}] * 2) for record_id in [*ids, "gone", "kept"]])
    await export(path, [("gone", []), *((record_id, [{"name": name}]) for name in "12" for record_id in ids)])
    assert [row[:2] for row in rows(path)] == [
        ["'-x", "2"],
        ["2401.0001", "2"],
        ["2401.00010", "2"],
        ["NA", "2"],
        ["bad\\udc80", "2"],
        ["kept", "old"],
        ["kept", "old"],
    ]


async def test_entities_of_every_kind(path):
    class Model(pydantic.BaseModel):
        value: date

    @dataclass
    class Plain:
        value: list

    claim = sw.Claim(field="r", text="3", evidence="It is 3.", place=Place(6, 7), value=3.0)
    entities = [
        Model(value=date(2020, 1, 2)),
        Plain([1, "a"]),
        {"value": np.int64(4)},
        {"value": np.nan},
        claim,
    ]
    await export(path, [("a", entities)], ["value"])
    assert [row[1] for row in rows(path)] == ["2020-01-02", '[1,"a"]', "4", "", "3.0"]
    extra = json.loads(rows(path)[-1][2])
    assert (extra["linked"], extra["place"]["start"]) == (True, 6)
    with pytest.raises(sw.ExportError, match="must be a dict"):
        await export(path, [("a", ["DF44"])], ["value"])


@pytest.mark.parametrize(
    ("cell", "saved"),
    [
        *((cell, f"'{cell}") for cell in ["=1+1", "+a", "-1+2", "@SUM(A1)", "\tx", "\rx", "'=x", "-1\n=x"]),
        *((cell, cell) for cell in ["-5.361", "+1e8", "-.5", "'quoted", "a\0b", 'a,"b"\r\nc', "007"]),
        pytest.param("x" * 200_000, "x" * 200_000, id="long"),
        pytest.param("a\ud800b", "a\\ud800b", id="surrogate"),
    ],
)
async def test_a_cell_survives_export_and_reload_as_text(path, cell, saved):
    await export(path, [("a", [{"name": cell}])])
    assert rows(path) == [["a", saved, ""]]
    csv.field_size_limit(131_072)
    await export(path, [])
    assert rows(path) == [["a", saved, ""]]


async def test_escaping_can_be_turned_off(path):
    await export(path, [("a", [{"name": "=1+1"}, {"name": "'=x"}])], escape_formulas=False)
    await export(path, [], escape_formulas=False)
    assert [row[1] for row in rows(path)] == ["=1+1", "'=x"]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.text("'=-a1\r\n,\" ", min_size=1).filter(str.strip), st.text(), max_size=4))
def test_exporting_again_changes_no_byte(path, names):
    path.unlink(missing_ok=True)
    records = [(record_id, [{"name": name}]) for record_id, name in names.items()]
    asyncio.run(export(path, records))
    first = path.read_bytes()
    asyncio.run(export(path, records[:0:-1]))
    assert path.read_bytes() == first


async def test_a_file_that_excel_saved_again_loads_and_keeps_its_bom(path):
    path.write_bytes(codecs.BOM_UTF8 + "record_id,name,extra\r\na,α,\r\n,,\r\n\r\nb,=1+1,".encode())
    await export(path, [("c", [{"name": "new"}])])
    assert rows(path) == [["a", "α", ""], ["b", "'=1+1", ""], ["c", "new", ""]]
    assert path.read_bytes().startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("record_id,name,extra\na,é,\n".encode("cp1252"), "not UTF-8"),
        ("record_id,name,extra\n".encode("utf-16"), "not UTF-8"),
        (b"id,name\n1,a\n", "has the header 'id,name'"),
        (b"record_id;name;extra\n", "separated by ';'"),
        (b"record_id,name,extra\na,b,c,d\n", "Line 2 .* 4 cells"),
        (b'record_id,name,extra\na,"b', "Line 2"),
    ],
)
async def test_another_file_stops_the_run_untouched(path, content, cause):
    path.write_bytes(content)
    exporter = sw.AsyncCsvExporter(path, ["name"])
    with pytest.raises(sw.ExportError, match=cause):
        await exporter.open()
    await exporter.flush()
    await exporter.aclose()
    assert path.read_bytes() == content


async def test_a_blocked_rename_is_retried_and_loses_nothing(path, monkeypatch):
    replace, refusals = os.replace, [PermissionError(13, "in use")] * 2

    def blocked(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", blocked)
    await export(path, [("a", [{"name": "first"}])])
    refusals += [PermissionError(13, "in use")] * 100
    with pytest.raises(sw.ExportError, match="close it there"):
        await export(path, [("b", [{"name": "second"}])])
    assert rows(path) == [["a", "first", ""]]
    refusals.clear()
    await export(path, [])
    assert [row[1] for row in rows(path)] == ["first", "second"]


def test_wrong_arguments_are_refused(path):
    with pytest.raises(sw.ConfigError, match="two columns named 'extra'"):
        sw.AsyncCsvExporter(path, ["extra"])
    with pytest.raises(sw.ConfigError, match="as a list"):
        sw.AsyncCsvExporter(path, "name")
    with pytest.raises(sw.ExportError, match="is a folder"):
        sw.AsyncCsvExporter(path.parent, ["name"])
