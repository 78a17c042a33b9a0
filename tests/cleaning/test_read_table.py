import csv
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets.errors import ConfigError, TableError
from sciwidgets.tables import read_table

CLEAN = "id,name,radius,n\n007,Müller ± 1,4.6,3\n2401.00010,NA,,1200\n"
EXPECTED = pd.DataFrame(
    {"id": ["007", "2401.00010"], "name": ["Müller ± 1", "NA"], "radius": [4.6, None], "n": [3, 1200]}
)
EUROPEAN = "id;name;radius;n\n007;Müller ± 1;4,6;3\n2401.00010;NA;n/a;1.200\n"


def read(content, encoding="utf-8", name="table.csv", **options):
    with open(name, "w", encoding=encoding, newline="") as file:
        file.write(content)
    return read_table(name, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        EUROPEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", ", ").replace("\n", "\r"),
        "sep=;\n" + EUROPEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace(",n\n", ",n\n,,(kpc),-\n"),
        "Table 1, radii\n\n" + EUROPEAN,
        "Radii,,,\nExported:,2024,,\n,,,\n" + CLEAN.replace("3\n", "3\n\n,,,\n"),
        "# made by a, b, c, d\n# on Monday\n" + CLEAN,
        "".join(f",{line},\n" for line in CLEAN.splitlines()),
        CLEAN.replace("3\n", "3\nid,name,radius,n\n").replace("1200", '"1,200"'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content, encoding):
    pd.testing.assert_frame_equal(read(content, encoding), EXPECTED)


def test_a_workbook_with_a_title_and_an_empty_first_sheet(caplog):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("data")
    rows = [
        ["Radii"],
        [],
        list(EXPECTED),
        ["007", "Müller ± 1", 4.6, 3],
        [],
        ["2401.00010", "NA", None, 1200],
    ]
    for row in rows:
        sheet.append(row)
    book.save("table.xlsx")
    pd.testing.assert_frame_equal(read_table("table.xlsx"), EXPECTED)
    assert "Read the sheet 'data'" in caplog.text
    assert list(read_table("table.xlsx", sheet=1, text=True)["n"]) == ["3", "1200"]
    with pytest.raises(TableError, match="no sheet 'Data'"):
        read_table("table.xlsx", sheet="Data")
    sheet["XFD1048576"] = "stray"
    book.save("table.xlsx")
    with pytest.raises(TableError, match="XFD1048576"):
        read_table("table.xlsx")


def test_parquet_and_json():
    EXPECTED.to_parquet("table.parquet")
    pd.testing.assert_frame_equal(read_table("table.parquet"), EXPECTED)
    for lines in (True, False):
        content = EXPECTED.to_json(orient="records", lines=lines) + "\n"
        pd.testing.assert_frame_equal(read(content, "utf-8-sig", "table.jsonl"), EXPECTED)
    assert (
        read('{"id": 9007199254740993}\n{"name": "\\ud800"}', name="t.jsonl")["id"][0] == "9007199254740993"
    )


def test_a_runs_jsonl_export_gives_a_row_an_entity():
    lines = [{"record_id": "a", "entities": [{"r": r}, {"r": 2}]} for r in (0, 1)]
    table = read("\n".join(map(json.dumps, lines)), name="run.jsonl")
    assert table.to_dict("list") == {"record_id": ["a", "a"], "r": [1, 2]}


@pytest.mark.parametrize(
    ("content", "cells"),
    [
        ("x\n4,6\n3,2\n", [4.6, 3.2]),
        ("x,y\n−1.5e3,a\n+.5,b\n", [-1500, 0.5]),
        ("x;y\n1 234,5;a\n", [1234.5]),
        ("x;y\n1,234;a\n", [1.234]),
        ("x\ty\n1.234\ta\n", [1.234]),
        ("x,y\n0012,a\n13,b\n", ["0012", "13"]),
        ("x,y\n2401.00010,a\n", ["2401.00010"]),
        ("x,y\n12345678901234567,a\n", ["12345678901234567"]),
        ("x,y\n3.2 ± 0.4,a\n5,b\n", ["3.2 ± 0.4", "5"]),
        ("x,y\n'=1+1,a\n'tis,b\n", ["=1+1", "'tis"]),
        ("x,y\nTRUE,a\nfalse,b\n", [True, False]),
        ("x,y,z\n1\n2,b,c\n", [1, 2]),
        (",x\n0,a\n", ["a"]),
        ("x,y\n", []),
    ],
)
def test_cells(content, cells):
    assert list(read(content)["x"]) == cells


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header"),
        ("x;y\n1.234;a\n", r"'1\.234' in column 'x'.*decimal="),
        ("x,y\n1,2\n3,4\n3,4,5\n", "Row 4 has 3 cells"),
        ('x,y\n1,"2\n3,4\n', "never closed"),
        ("x,x\n1,2\n", "Two columns are named 'x'"),
        ("<!DOCTYPE html>", "web page"),
        ("PK\x03\x04 cut", "damaged"),
        ("PAR1 cut", "Parquet"),
        ('{"x": 1}\n{"x": ', "Line 2 is not JSON"),
        ('{"x": 1}\n5', "must be an object"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, message):
    with pytest.raises(TableError, match=message):
        read(content)


def test_a_row_of_units_is_kept_for_convert():
    assert list(read("name,r\n-,kpc\nDF44,4.6\n").sci.convert(r="pc")["r"]) == [4600]
    assert len(read("kind,r\ng,n/a\nm,4.6\n")) == 2


def test_options_and_a_missing_file():
    assert read("name\nЗвезда\n", "cp1251", name="t.csv").shape == (1, 1)
    assert read_table("t.csv", encoding="cp1251")["name"][0] == "Звезда"
    assert read("x;y\n1.234;a\n", decimal=",")["x"][0] == 1234
    assert read("x:y\n1:2\n", sep=":", text=True)["y"][0] == "2"
    with pytest.raises(ConfigError, match="decimal"):
        read(CLEAN, decimal=";")
    with pytest.raises(TableError, match="No such file"):
        read_table("absent.csv")


@given(
    st.lists(st.tuples(st.text('ab,;"\t\n|é', max_size=6), st.floats(-1e9, 1e9)), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, rows, separator):
    rows = [(f"x{name}x", number) for name, number in rows]
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("name", "r"), *rows])
    table = read(content.getvalue(), name=tmp_path_factory.getbasetemp() / "any.csv", decimal=".")
    assert list(table.itertuples(index=False, name=None)) == rows
