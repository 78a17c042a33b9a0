"""`read_table`: one reader for the files that tables come in."""

from __future__ import annotations

import io
import json
import os
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from sciwidgets.errors import ConfigError, PaperError, TableError
from sciwidgets.papers.decoding import decode
from sciwidgets.tables.delimited import delimited_rows
from sciwidgets.tables.grid import columns_of
from sciwidgets.tables.numbers import as_text, is_id_name, typed, units_row
from sciwidgets.tables.versions import STRINGS, unsliced

_MAX_BYTES = 2 * 2**30
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_STARTS = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
    b"<!doctype": "a web page",
    b"<html": "a web page",
}


def read_table(
    path: str | os.PathLike[str],
    *,
    text: bool = False,
    sheet: str | int | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, a workbook, Parquet or JSON Lines. Ids stay text, and with `text=True` all cells do.

    The encoding, separator, decimal mark and header row are found from the file.
    """
    if decimal not in (None, ".", ",") or (sep is not None and (len(sep) != 1 or sep in ' "\r\n')):
        raise ConfigError('decimal is "." or ",", and sep is one character such as ";".')
    file = Path(path).expanduser()
    try:
        if file.stat().st_size > _MAX_BYTES:
            raise TableError("It is larger than 2 GB. Split it.")
        data = file.read_bytes()
        return _read(
            data.decode(encoding).encode() if encoding else data,
            file.suffix.lower(),
            text,
            sheet,
            decimal,
            sep,
        )
    except OSError as error:
        raise TableError(f"Cannot read {file}: {error.strerror or error}.") from error
    except (TableError, PaperError, pa.ArrowException, UnicodeError, LookupError) as error:
        raise TableError(f"Cannot read {file}. {error}") from error


def _read(
    data: bytes, suffix: str, text: bool, sheet: str | int | None, decimal: str | None, separator: str | None
) -> pd.DataFrame:
    if data.startswith(b"PAR1") or suffix == ".parquet":
        frame = pd.read_parquet(io.BytesIO(data))
        return frame.astype(STRINGS) if text else frame
    if data.startswith(_WORKBOOK_STARTS):
        from sciwidgets.tables.sheets import sheet_rows

        rows, separator, decimal = sheet_rows(data, sheet), "", "."
    else:
        for start, kind in _OTHER_STARTS.items():
            if data[:20].lstrip().lower().startswith(start.lower()):
                raise TableError(f"It is {kind}, not CSV, TSV, xlsx, Parquet or JSON Lines.")
        content = decode(data).lstrip("\ufeff")
        if suffix in (".jsonl", ".ndjson", ".json") or content.startswith('{"'):
            return _json_table(content, text)
        rows, separator = delimited_rows(content, separator)
    columns = columns_of(rows)
    if text:
        return pd.DataFrame({name: as_text(cells) for name, cells in columns.items()})
    if (units := units_row(columns)) is not None:
        columns = {name: unsliced(cells[1:]) for name, cells in columns.items()}
    frame = pd.DataFrame(typed(columns, decimal, separator), copy=False)
    if units:
        frame.attrs["sciwidgets"] = {"units": units}
    return frame


def _json_table(content: str, text: bool) -> pd.DataFrame:
    is_list = content.lstrip().startswith("[")
    rows: list[dict[str, Any]] = []
    for number, line in enumerate([content] if is_list else io.StringIO(content, newline=None), 1):
        try:
            found = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError) as error:
            place = getattr(error, "lineno", 1) if is_list else number
            raise TableError(f"Line {place} is not JSON. Each line must hold one whole object.") from error
        rows += found if isinstance(found, list) else [found]
    if not all(isinstance(row, dict) for row in rows):
        raise TableError('Each row must be an object, such as {"name": "DF44"}.')
    if rows and all("record_id" in row and _is_rows(row.get("entities")) for row in rows):
        # A run's export, in which a record's last line counts.
        records = {str(row["record_id"]): row["entities"] for row in rows}
        rows = [{"record_id": key, **entity} for key, entities in records.items() for entity in entities]
    names = dict.fromkeys(name for row in rows for name in row)
    return pd.DataFrame(
        {name: _json_column([row.get(name) for row in rows], text or is_id_name(name)) for name in names}
    )


def _is_rows(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _json_column(cells: list[Any], text: bool) -> pd.Series[Any]:
    if text:
        cells = [cell if cell is None or isinstance(cell, str) else json.dumps(cell) for cell in cells]
    try:
        return pd.Series(cells)
    except UnicodeEncodeError:
        # Arrow strings cannot hold a lone surrogate.
        return pd.Series(cells, dtype=object)
