import glob
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import sqlalchemy as sa

import sciwidgets as sw
from sciwidgets.processors.sinks import ParquetSink, SqlTableSink
from tests.cleaning.tables import galaxies

NAMES = ["=1+1", "<img src=x onerror=alert(1)>", "<r>&</r>", "{=SUM(A1)}", "http://example.org", "-5.3", "NA"]


@pytest.fixture(scope="module")
def postgres():
    """A real server that listens only on a socket in a private folder."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    if not found:
        pytest.skip("PostgreSQL's server (initdb) is not installed")
    pytest.importorskip("psycopg")
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(found).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses= -F", "-w", "start")
        try:
            yield f"postgresql+psycopg://tester@/postgres?host={folder}"
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    if request.param == "sqlite":
        return "sqlite:///catalogue.db"
    address = request.getfixturevalue("postgres")
    sql(address, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
    return address


def sql(url, *statements):
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        result = [connection.execute(sa.text(statement)) for statement in statements][-1]
        return [tuple(row) for row in result] if result.returns_rows else None


def test_writing_twice_leaves_one_copy_and_a_new_column_is_added(url):
    table = galaxies().sci.dedupe()
    SqlTableSink(url, "galaxies").write(table)
    table.flag().save(url, "galaxies")
    assert sql(url, "SELECT name, radius, quality_flag FROM galaxies") == [
        ("DF44", 4.6, "Confirmed"),
        ("DF2", 2.2, "Needs Review"),
        ("VCC 1287", 2.9, "Confirmed"),
        ("DGSAT I", None, "Low Confidence"),
    ]


def test_a_users_table_keeps_its_rules_and_a_failed_write_changes_nothing(url):
    sql(url, "CREATE TABLE mine (name TEXT PRIMARY KEY, r FLOAT CHECK (r > 0), note TEXT)")
    good = pd.DataFrame({"name": ["a", "b"], "r": [1.0, 2.0]})
    good.sci.save(url, "mine").save(url, table="mine")
    with pytest.raises(sw.ExportError, match="as it was"):
        good.assign(r=[3.0, -1.0], added=1).sci.save(url, "mine")
    assert sql(url, "SELECT * FROM mine") == [("a", 1, None), ("b", 2, None)]
    sql(url, "UPDATE mine SET note = 'checked'")
    with pytest.raises(sw.ExportError, match="values in 'note'"):
        good.sci.save(url, "mine")
    with pytest.raises(sw.ExportError, match="none of the frame's columns"):
        pd.DataFrame({"x": [1]}).sci.save(url, "mine")


def test_rows_that_another_table_hangs_on_are_not_deleted(url):
    sql(
        url,
        "CREATE TABLE mine (name TEXT PRIMARY KEY)",
        "CREATE TABLE notes (name TEXT, FOREIGN KEY (name) REFERENCES mine (name) ON DELETE CASCADE)",
    )
    with pytest.raises(sw.ExportError, match="would change 'notes'"):
        pd.DataFrame({"name": ["a"]}).sci.save(url, "mine")


def test_other_modes(url):
    frame = pd.DataFrame({"x": [1]})
    frame.sci.save(url, "t").save(url, "t", if_exists="append")
    assert sql(url, "SELECT * FROM t") == [(1,), (1,)]
    with pytest.raises(sw.ExportError, match="exists"):
        frame.sci.save(url, "t", if_exists="fail")
    pd.DataFrame({"y": ["a"]})[:0].sci.save(url, "t", if_exists="replace")
    assert sql(url, "SELECT y FROM t") == []


def test_odd_names_and_cells_reach_the_database_as_they_are(url):
    frame = pd.DataFrame(
        {
            'a "b" %s; --': ["'); DROP TABLE t; --\t\\N\n"],
            "list": [[1, 2]],
            "flux": [1e-300],
            "big": pd.array([2**62], "Int64"),
            "kind": pd.Categorical(["dwarf"]),
            "yes": [True],
            "seen": pd.to_datetime(["2020-01-02 03:04"]),
        }
    )
    frame[["list"]].sci.save(url, "50% t")
    frame.sci.save(url, "50% t")
    (row,) = sql(url, 'SELECT * FROM "50% t"')
    assert row[:-1] == ("[1, 2]", frame.iloc[0, 0], 1e-300, 2**62, "dwarf", True)
    assert str(row[-1]) == "2020-01-02 03:04:00"


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet", ".jsonl"])
def test_a_saved_file_reads_back(suffix):
    frame = pd.DataFrame(
        {"name": NAMES, "=r": [1e-20, -4.6, None, 1 / 4, 3e8, 1, 2], "n": range(7), "ok": True}
    )
    frame.set_index("name").sci.save(f"out/table{suffix}")
    pd.testing.assert_frame_equal(sw.read_table(f"out/table{suffix}"), frame)
    mixed = pd.DataFrame({"x": pd.Series([1, "a\ud800", None], dtype=object), 0: [1.5, 2, 3]})
    mixed.sci.save(f"mixed{suffix}")[:0].save(f"empty{suffix}")
    assert list(sw.read_table(f"mixed{suffix}")["x"][:2]) == ["1", "a\\ud800"]
    assert sw.read_table(f"empty{suffix}").empty


def test_text_is_never_a_formula():
    pd.DataFrame({"name": NAMES}).sci.save("t.csv").save("t.xlsx")
    assert list(pd.read_csv("t.csv")["name"][[0, 5]]) == ["'=1+1", "-5.3"]
    cells = [cell for (cell,) in openpyxl.load_workbook("t.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(n, "s", None) for n in NAMES]


def test_parquet_keeps_the_units():
    ParquetSink("t.parquet").write(galaxies().sci.dedupe())
    assert sw.read_table("t.parquet").sci.plot3d().layout.scene.xaxis.title.text == "radius (kpc)"


def test_a_failed_write_leaves_the_old_file():
    galaxies().sci.save("t.xlsx").save("plot.html").save("t.db", "galaxies")
    with pytest.raises(sw.ExportError, match="would lose"):
        pd.DataFrame({"name": ["x" * 40_000]}).sci.save("t.xlsx")
    with pytest.raises(sw.ExportError, match="Cannot write"):
        galaxies().sci.save("t.xlsx/inside.csv")
    assert len(sw.read_table("t.xlsx")) == 6
    assert sorted(os.listdir()) == ["plot.html", "t.db", "t.xlsx"]


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("t.docx", {}, r"\.csv"),
        ("t.csv", {"if_exists": "append"}, "no option"),
        ("sqlite:///t.db", {}, "Name the SQL table"),
        ("sqlite:///t.db", {"table": "t", "if_exists": "merge"}, "if_exists"),
        ("nothing://me:secret@/db", {"table": "t"}, "no database URL"),
    ],
)
def test_a_bad_target_is_refused(target, options, message):
    with pytest.raises(sw.ConfigError, match=message) as caught:
        galaxies().sci.save(target, **options)
    assert "secret" not in str(caught.value) and not os.listdir()
