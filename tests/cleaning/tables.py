"""Small tables in the shape of a run's result."""

import pandas as pd

import sciwidgets  # noqa: F401  (registers df.sci)


def value(number, error=None, text=None):
    if error is None:
        return number, None, None, text or f"{number}"
    return number, number - error, number + error, text or f"{number} ± {error}"


def below(limit):
    return None, None, limit, f"< {limit}"


def above(limit):
    return None, limit, None, f"> {limit}"


def between(low, high):
    return None, low, high, f"{low}–{high}"


def table(rows, **units):
    """Each row is (record_id, name, {field: cells}); `units` names the quantities."""
    units = units or {"radius": "kpc"}
    parts = [f"{name}{part}" for name in units for part in ("", "_lo", "_hi", "_text")]
    frame = pd.DataFrame(
        [
            [paper, name, *(c for f in units for c in cells.get(f, [None] * 4)), cells.get("context", "")]
            for paper, name, cells in rows
        ],
        columns=["record_id", "name", *parts, "context"],
    )
    frame = frame.astype({part: "str" if part.endswith("_text") else float for part in parts})
    fields = [{"name": name, "unit": unit} for name, unit in {"name": None, **units}.items()]
    frame.attrs["sciwidgets"] = {"fields": fields}
    return frame


def galaxies():
    """Four objects from three papers: one agreed on, one disputed, one with a limit, one nearly empty."""
    return table(
        [
            (
                "a",
                "DF44",
                {"radius": value(4.6, 0.2), "distance": value(100), "mass": value(3e8, text="3 × 10^8")},
            ),
            ("b", "DF 44", {"radius": value(4.7, 0.3)}),
            (
                "a",
                "DF2",
                {"radius": value(2.2, text="2200 pc"), "distance": value(20, 1), "mass": value(2e6)},
            ),
            ("c", "DF-2", {"distance": value(13, 0.5)}),
            ("c", "VCC 1287", {"radius": value(2.9), "distance": value(16.5), "mass": below(4e7)}),
            ("c", "DGSAT I", {}),
        ],
        radius="kpc",
        distance="Mpc",
        mass="Msun",
    )


def without_attrs(frame):
    bare = frame.copy()
    bare.attrs = {}
    return bare
