"""A plot as one HTML file, with Plotly.js inside it."""

from __future__ import annotations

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
        page.writelines([before, library, between, _json(plot["data"]), b",", _json(plot["layout"]), after])


def _json(value: Any) -> bytes:
    return msgspec.json.encode(value, enc_hook=_encoded).replace(b"<", b"\\u003c")


def _encoded(value: Any) -> Any:
    if isinstance(value, pa.RecordBatch):
        return _json_list(_json_rows(value.columns))
    if isinstance(value, pa.Array):
        return _json_list(replaced(value, _JSON_ESCAPES), quote='"')
    if isinstance(value, np.ndarray) and value.dtype == np.float64 and value.ndim == 1:
        # Plotly.js reads typed arrays from base64, which is how msgspec writes bytes.
        return {"dtype": "f8", "bdata": np.ascontiguousarray(value, dtype="<f8").data}
    return value.tolist()


def _json_rows(columns: list[pa.Array]) -> pa.Array:
    """Each row as a JSON list, built in Arrow: a million Python lists would take seconds."""
    parts, punctuation = [], "["
    for column in columns:
        quote = '"' if column.type == TEXT else ""
        cells = replaced(column, _JSON_ESCAPES) if quote else pc.fill_null(column.cast(TEXT), literal("null"))
        parts += [literal(punctuation + quote), cells]
        punctuation = quote + ","
    return pc.binary_join_element_wise(*parts, literal(punctuation[:-1] + "]"), literal(""))


def _json_list(cells: pa.Array, quote: str = "") -> msgspec.Raw:
    one_list = pa.LargeListArray.from_arrays([0, len(cells)], cells)
    joined = pc.binary_join(one_list, literal(f"{quote},{quote}"))[0].as_buffer()
    return msgspec.Raw(b"".join([f"[{quote}".encode(), joined, f"{quote}]".encode()]))
