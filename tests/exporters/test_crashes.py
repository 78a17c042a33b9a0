"""Real processes that are killed, run out of space or share a file."""

import csv
import subprocess
import sys

import pytest

import sciwidgets as sw

WRITER = """
import asyncio, sys
import sciwidgets as sw

async def main(path, prefix, count, room):
    if int(room):
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), int(room)))
    exporter = sw.AsyncCsvExporter(path, ["name"]) if path.endswith("csv") else sw.AsyncJsonlExporter(path)
    await exporter.open()
    for number in range(int(count)):
        await exporter.write(sw.Record(f"{prefix}{number}"), [{"name": "α" * 3000}])
        if number % 25 == 24:
            await exporter.flush()
        print(f"{prefix}{number}", flush=True)
        if number % 50 == 49:
            await exporter.aclose()
            await exporter.open()
    await exporter.aclose()

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture(params=["out.csv", "out.jsonl"])
def path(request, tmp_path):
    return tmp_path / request.param


def start(path, prefix, count, room=0):
    command = [sys.executable, "-c", WRITER, path, prefix, str(count), str(room)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def saved_ids(path):
    if path.suffix == ".jsonl":
        return set(sw.read_jsonl_export(path))
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["name"] for row in rows} == {"α" * 3000}
    return {row["record_id"] for row in rows}


@pytest.mark.parametrize("written", [7, 50])
def test_what_was_flushed_or_written_outside_a_burst_survives_a_kill(path, written):
    with start(path, "a", 10**6) as writer:
        finished = {writer.stdout.readline().strip() for _ in range(written)}
        writer.kill()
    start(path, "b", 1).communicate()
    assert saved_ids(path) >= finished | {"b0"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_is_an_export_error_and_the_next_run_recovers(path):
    output, errors = start(path, "a", 40, room=20_000).communicate()
    assert "ExportError: Cannot write" in errors
    assert output.split() == ["a0", "a1", "a2"]
    start(path, "b", 1).communicate()
    assert saved_ids(path) == {"a0", "a1", "a2", "b0"}


def test_two_runs_on_one_file_keep_each_others_rows(path):
    writers = [start(path, prefix, 200) for prefix in "ab"]
    assert [writer.communicate()[1] for writer in writers] == ["", ""]
    assert saved_ids(path) == {f"{prefix}{number}" for prefix in "ab" for number in range(200)}
