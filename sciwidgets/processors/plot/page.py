"""A plot as one HTML file, with Plotly.js inside it."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.files import replacing
from sciwidgets.processors.cells import TEXT, literal, replaced

# With no "<" in the script, no text can close it.
_JSON_ESCAPES = {"\\": "\\\\", '"': '\\"'} | {chr(code): f"\\u{code:04x}" for code in [*range(32), ord("<")]}


def write_page(plot: dict[str, Any], path: Path) -> None:
    before, between, after = files(__package__).joinpath("page.html").read_bytes().split(b"/* insert */")
    library = files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()
    with replacing(path) as scratch, scratch.open("wb") as page:
        page.writelines([before, library, between, b"["])
        for number, trace in enumerate(plot["data"]):
            page.write(b"," if number else b"")
            page.writelines(_trace_json(trace))
        page.writelines([b"],", _json(plot["layout"]), after])


def _trace_json(trace: dict[str, Any]) -> Iterator[bytes]:
    """A property at a time, so that a large trace is never in memory as one text."""
    for number, (name, value) in enumerate(trace.items()):
        yield f'{"," if number else "{"}"{name}":'.encode()
        if isinstance(value, pa.RecordBatch | pa.Array):
            yield from _list_json(value)
        else:
            yield _json(value)
    yield b"}"


def _json(value: Any) -> bytes:
    return msgspec.json.encode(value, enc_hook=_encoded).replace(b"<", b"\\u003c")


def _encoded(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype == np.float64 and value.ndim == 1:
        # Plotly.js reads typed arrays from base64, which is how msgspec writes bytes.
        return {"dtype": "f8", "bdata": np.ascontiguousarray(value, dtype="<f8").data}
    return value.tolist()


def _list_json(rows: pa.RecordBatch | pa.Array) -> Iterator[bytes]:
    """Texts, or rows of texts and numbers, joined in Arrow: a million Python lists would take seconds."""
    nested = isinstance(rows, pa.RecordBatch)
    parts, punctuation = [], ",[" if nested else ","
    for column in rows.columns if nested else [rows]:
        quote = '"' if column.type == TEXT else ""
        cells = replaced(column, _JSON_ESCAPES) if quote else pc.fill_null(column.cast(TEXT), literal("null"))
        parts += [literal(punctuation + quote), cells]
        punctuation = quote + ","
    items = pc.binary_join_element_wise(*parts, literal(quote + ("]" if nested else "")), literal(""))
    # The items lie end to end in the buffer, each after its comma.
    yield from (b"[", items.buffers()[2][1 : pc.sum(pc.binary_length(items)).as_py()], b"]")
