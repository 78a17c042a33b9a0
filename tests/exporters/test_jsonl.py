import json

import pytest

import sciwidgets as sw

LINE = '{"record_id": "a", "entities": [{"name": "α"}]}'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.jsonl"


async def export(path, *records):
    exporter = sw.AsyncJsonlExporter(path)
    await exporter.open()
    for record_id, entities in records:
        await exporter.write(sw.Record(record_id, title="Title", source_url="file.pdf"), entities)
    await exporter.aclose()


async def test_a_line_a_record_and_the_last_one_counts(tmp_path):
    path = tmp_path / "new folder" / "out.jsonl"
    await export(path, ("a", [{"r": 1}]), ("b", []))
    await export(path, ("a", [{"r": float("nan")}]))
    first, *others = map(json.loads, path.read_text().splitlines())
    assert first == {"record_id": "a", "title": "Title", "source_url": "file.pdf", "entities": [{"r": 1}]}
    assert len(others) == 2
    assert sw.read_jsonl_export(path) == {"a": [{"r": None}], "b": []}


async def test_awkward_text_and_ids_come_back_exactly(path):
    entities = [
        {"text": text} for text in ["x" * 200_000, "a\ud800b", "\\\udc80", "a\0b", "a\u2028b\r\n", "=1"]
    ]
    records = dict.fromkeys(["2401.00010", "NA"], entities)
    await export(path, *records.items())
    assert sw.read_jsonl_export(path) == records


@pytest.mark.parametrize("earlier", [[], [("z", [])]])
@pytest.mark.parametrize("cut", [1, 9, LINE.index("α") + 1, -1])
async def test_a_torn_last_line_is_left_out_and_then_removed(path, caplog, earlier, cut):
    await export(path, *earlier)
    path.write_bytes(path.read_bytes() + LINE.encode()[:cut])
    assert sw.read_jsonl_export(path) == dict(earlier)
    assert "cut short" in caplog.text
    await export(path, ("b", []))
    assert sw.read_jsonl_export(path) == {**dict(earlier), "b": []}


@pytest.mark.parametrize("text", [LINE, f"\ufeff{LINE}", f"\ufeff{LINE}\r\n\r\n", f"\n {LINE} \n "])
async def test_a_file_that_an_editor_saved_is_continued(path, text):
    path.write_bytes(text.encode())
    await export(path, ("b", []))
    assert sw.read_jsonl_export(path) == {"a": [{"name": "α"}], "b": []}


async def test_utf16_is_read_but_not_appended_to(path):
    path.write_text(f"{LINE}\r\n", encoding="utf-16")
    assert sw.read_jsonl_export(path) == {"a": [{"name": "α"}]}
    with pytest.raises(sw.ExportError, match="not UTF-8"):
        await export(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"my notes", "Line 1 .* not one JSON object"),
        (b'{"a": 1}', "Line 1 .* needs a text record_id"),
        (f"{LINE}\n{LINE[:9]}\n{LINE}\n".encode(), "Line 2"),
        (f"{LINE}\n".encode("cp1253"), "not UTF-8"),
        (LINE.encode("cp1253"), "not UTF-8"),
        (f"{LINE}\r{LINE}\r".encode(), "Line 1"),
    ],
)
async def test_another_file_is_refused_untouched(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(sw.ExportError, match=cause):
        await export(path, ("b", []))
    assert path.read_bytes() == content


def test_a_missing_file_is_named(path):
    with pytest.raises(sw.ExportError, match=r"out\.jsonl: No such file"):
        sw.read_jsonl_export(path)


async def test_a_burst_of_writes_is_all_there_after_a_flush(path):
    exporter = sw.AsyncJsonlExporter(path)
    await exporter.open()
    for number in range(500):
        await exporter.write(sw.Record(str(number % 400)), [{"n": number}])
    await exporter.flush()
    assert sw.read_jsonl_export(path) == {str(number % 400): [{"n": number}] for number in range(500)}


async def test_every_line_is_strict_json(path):
    await export(path, ("a", [{"NaN": "NaN", "r": [float("inf"), float("nan")]}]))
    assert '[{"NaN":"NaN","r":["inf",null]}]' in path.read_text()
